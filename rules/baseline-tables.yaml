# The tables by which baselines of format versions 1 and 2 were written. They must never change.
# A finding stays accepted if these tables would give nothing worse than the baseline records.
profiles/kubernetes:
  id: kubernetes
  requests:
    - {id: ip-address, user: 'system:apiserver', groups: ['system:masters'], since: '1.33', operation: CREATE, group: networking.k8s.io, version: v1, resource: ipaddresses, labels: {ipaddress.kubernetes.io/managed-by: ipallocator.k8s.io}, varying_labels: [ipaddress.kubernetes.io/ip-family], impact: fatal, when: upgrade}
    - {id: service-cidr, user: 'system:apiserver', groups: ['system:masters'], since: '1.33', operation: CREATE, group: networking.k8s.io, version: v1, resource: servicecidrs, name: kubernetes, labels: {}, impact: fatal, when: upgrade, patience: 60}
    - {id: cluster-role, user: 'system:apiserver', groups: ['system:masters'], group: rbac.authorization.k8s.io, version: v1, name: 'system:*', labels: {kubernetes.io/bootstrapping: rbac-defaults}, impact: fatal, when: upgrade, patience: 30, operation: CREATE, resource: clusterroles}
    - {id: cluster-role-update, user: 'system:apiserver', groups: ['system:masters'], group: rbac.authorization.k8s.io, version: v1, name: 'system:*', labels: {kubernetes.io/bootstrapping: rbac-defaults}, impact: fatal, when: upgrade, patience: 30, operation: UPDATE, resource: clusterroles}
    - {id: cluster-role-binding, user: 'system:apiserver', groups: ['system:masters'], group: rbac.authorization.k8s.io, version: v1, name: 'system:*', labels: {kubernetes.io/bootstrapping: rbac-defaults}, impact: fatal, when: upgrade, patience: 30, operation: CREATE, resource: clusterrolebindings}
    - {id: cluster-role-binding-update, user: 'system:apiserver', groups: ['system:masters'], group: rbac.authorization.k8s.io, version: v1, name: 'system:*', labels: {kubernetes.io/bootstrapping: rbac-defaults}, impact: fatal, when: upgrade, patience: 30, operation: UPDATE, resource: clusterrolebindings}
    - {id: system-role, user: 'system:apiserver', groups: ['system:masters'], group: rbac.authorization.k8s.io, version: v1, name: 'system:*', labels: {kubernetes.io/bootstrapping: rbac-defaults}, impact: fatal, when: upgrade, patience: 30, operation: CREATE, resource: roles, namespace: kube-system}
    - {id: system-role-update, user: 'system:apiserver', groups: ['system:masters'], group: rbac.authorization.k8s.io, version: v1, name: 'system:*', labels: {kubernetes.io/bootstrapping: rbac-defaults}, impact: fatal, when: upgrade, patience: 30, operation: UPDATE, resource: roles, namespace: kube-system}
    - {id: system-role-binding, user: 'system:apiserver', groups: ['system:masters'], group: rbac.authorization.k8s.io, version: v1, name: 'system:*', labels: {kubernetes.io/bootstrapping: rbac-defaults}, impact: fatal, when: upgrade, patience: 30, operation: CREATE, resource: rolebindings, namespace: kube-system}
    - {id: system-role-binding-update, user: 'system:apiserver', groups: ['system:masters'], group: rbac.authorization.k8s.io, version: v1, name: 'system:*', labels: {kubernetes.io/bootstrapping: rbac-defaults}, impact: fatal, when: upgrade, patience: 30, operation: UPDATE, resource: rolebindings, namespace: kube-system}
    - {id: public-role, user: 'system:apiserver', groups: ['system:masters'], group: rbac.authorization.k8s.io, version: v1, name: 'system:*', labels: {kubernetes.io/bootstrapping: rbac-defaults}, impact: fatal, when: restore, patience: 30, operation: CREATE, resource: roles, namespace: kube-public, rare: rare}
    - {id: public-role-binding, user: 'system:apiserver', groups: ['system:masters'], group: rbac.authorization.k8s.io, version: v1, name: 'system:*', labels: {kubernetes.io/bootstrapping: rbac-defaults}, impact: fatal, when: restore, patience: 30, operation: CREATE, resource: rolebindings, namespace: kube-public, rare: rare}
    - {id: priority-class, user: 'system:apiserver', groups: ['system:masters'], operation: CREATE, group: scheduling.k8s.io, version: v1, resource: priorityclasses, name: system-*, labels: {}, impact: fatal, when: restore, rare: rare}
    - {id: flow-schema, user: 'system:apiserver', groups: ['system:masters'], group: flowcontrol.apiserver.k8s.io, version: v1, labels: {}, impact: fatal, when: upgrade, patience: 300, operation: CREATE, resource: flowschemas}
    - {id: flow-schema-update, user: 'system:apiserver', groups: ['system:masters'], group: flowcontrol.apiserver.k8s.io, version: v1, labels: {}, impact: fatal, when: upgrade, patience: 300, operation: UPDATE, resource: flowschemas}
    - {id: priority-level, user: 'system:apiserver', groups: ['system:masters'], group: flowcontrol.apiserver.k8s.io, version: v1, labels: {}, impact: fatal, when: upgrade, patience: 300, operation: CREATE, resource: prioritylevelconfigurations}
    - {id: priority-level-update, user: 'system:apiserver', groups: ['system:masters'], group: flowcontrol.apiserver.k8s.io, version: v1, labels: {}, impact: fatal, when: upgrade, patience: 300, operation: UPDATE, resource: prioritylevelconfigurations}
    - {id: api-service, user: 'system:apiserver', groups: ['system:masters'], operation: CREATE, group: apiregistration.k8s.io, version: v1, resource: apiservices, labels: {kube-aggregator.kubernetes.io/automanaged: onstart}, impact: outage, when: upgrade}
    - {id: system-namespace, user: 'system:apiserver', groups: ['system:masters'], operation: CREATE, group: '', version: v1, resource: namespaces, name: kube-system, labels: {}, impact: delay, when: restore}
    - {id: public-namespace, user: 'system:apiserver', groups: ['system:masters'], operation: CREATE, group: '', version: v1, resource: namespaces, name: kube-public, labels: {}, impact: delay, when: restore}
    - {id: lease-namespace, user: 'system:apiserver', groups: ['system:masters'], operation: CREATE, group: '', version: v1, resource: namespaces, name: kube-node-lease, labels: {}, impact: delay, when: restore}
    - {id: default-namespace, user: 'system:apiserver', groups: ['system:masters'], operation: CREATE, group: '', version: v1, resource: namespaces, name: default, labels: {}, impact: delay, when: restore}
    - {id: api-cluster-ip, user: 'system:apiserver', groups: ['system:masters'], operation: CREATE, group: '', version: v1, resource: services, namespace: default, name: kubernetes, labels: {component: apiserver, provider: kubernetes}, impact: delay, when: restore}
    - {id: api-endpoints, user: 'system:apiserver', groups: ['system:masters'], operation: UPDATE, version: v1, namespace: default, name: kubernetes, impact: outage, group: '', resource: endpoints, labels: {endpointslice.kubernetes.io/skip-mirror: 'true'}}
    - {id: api-endpoint-slice, user: 'system:apiserver', groups: ['system:masters'], operation: UPDATE, version: v1, namespace: default, name: kubernetes, impact: outage, group: discovery.k8s.io, resource: endpointslices, labels: {kubernetes.io/service-name: kubernetes}, provides: [api-access]}
    - {id: authentication-config, user: 'system:apiserver', groups: ['system:masters'], operation: UPDATE, group: '', version: v1, resource: configmaps, namespace: kube-system, name: extension-apiserver-authentication, labels: {}, impact: delay, when: upgrade}
    - {id: crd, operation: CREATE, group: apiextensions.k8s.io, version: v1, resource: customresourcedefinitions, labels: {}, impact: outage, when: restore}
    - {id: crd-status, user: 'system:apiserver', groups: ['system:masters'], operation: UPDATE, group: apiextensions.k8s.io, version: v1, resource: customresourcedefinitions/status, labels: {}, impact: outage, when: restore}
    - {id: controller-manager-lease, group: coordination.k8s.io, version: v1, resource: leases, operation: UPDATE, labels: {}, namespace: kube-system, name: kube-controller-manager, user: 'system:kube-controller-manager', groups: [], impact: outage, deadline: 5, provides: [controller-manager]}
    - {id: scheduler-lease, group: coordination.k8s.io, version: v1, resource: leases, operation: UPDATE, labels: {}, namespace: kube-system, name: kube-scheduler, user: 'system:kube-scheduler', groups: [], impact: outage, deadline: 5, provides: [scheduler]}
    - {id: controller-token, operation: CREATE, group: '', version: v1, resource: serviceaccounts/token, namespace: kube-system, name: replicaset-controller, labels: {}, user: 'system:kube-controller-manager', groups: [], impact: outage, provides: [controller-manager]}
    - {id: controller-account, operation: CREATE, group: '', version: v1, resource: serviceaccounts, namespace: kube-system, name: '*', labels: {}, user: 'system:kube-controller-manager', groups: [], impact: outage, provides: [controller-manager], when: upgrade}
    - {id: node-lease, user: 'system:node:*', groups: ['system:nodes'], group: coordination.k8s.io, version: v1, resource: leases, operation: UPDATE, labels: {}, namespace: kube-node-lease, impact: outage, provides: [nodes]}
    - {id: node-lease-create, user: 'system:node:*', groups: ['system:nodes'], group: coordination.k8s.io, version: v1, resource: leases, operation: CREATE, labels: {}, namespace: kube-node-lease, impact: outage, provides: [nodes]}
    - {id: node-register, user: 'system:node:*', groups: ['system:nodes'], group: '', version: v1, labels: {}, varying_labels: ['*kubernetes.io/*'], impact: outage, provides: [nodes], operation: CREATE, resource: nodes}
    - {id: node-status, user: 'system:node:*', groups: ['system:nodes'], group: '', version: v1, labels: {}, varying_labels: ['*kubernetes.io/*'], impact: outage, provides: [nodes], operation: UPDATE, resource: nodes/status}
    - {id: node-update, user: 'system:serviceaccount:kube-system:node-controller', groups: ['system:serviceaccounts', 'system:serviceaccounts:kube-system'], group: '', version: v1, labels: {}, varying_labels: ['*kubernetes.io/*'], impact: outage, provides: [nodes], operation: UPDATE, resource: nodes}
    - {id: csi-node, user: 'system:node:*', groups: ['system:nodes'], operation: CREATE, group: storage.k8s.io, version: v1, resource: csinodes, labels: {}, impact: outage, provides: [nodes]}
    - {id: node-certificate, group: certificates.k8s.io, version: v1, labels: {}, impact: outage, provides: [nodes], operation: CREATE, resource: certificatesigningrequests, user: 'system:*'}
    - {id: node-certificate-approval, user: 'system:serviceaccount:kube-system:*', groups: ['system:serviceaccounts', 'system:serviceaccounts:kube-system'], group: certificates.k8s.io, version: v1, labels: {}, impact: outage, provides: [nodes], operation: UPDATE, resource: certificatesigningrequests/approval}
    - {id: node-certificate-status, user: 'system:serviceaccount:kube-system:*', groups: ['system:serviceaccounts', 'system:serviceaccounts:kube-system'], group: certificates.k8s.io, version: v1, labels: {}, impact: outage, provides: [nodes], operation: UPDATE, resource: certificatesigningrequests/status}
    - {id: network-pod, user: 'system:serviceaccount:kube-system:daemon-set-controller', groups: ['system:serviceaccounts', 'system:serviceaccounts:kube-system'], operation: CREATE, group: '', version: v1, resource: pods, namespace: kube-system, impact: delay, name: kube-proxy-*, labels: {k8s-app: kube-proxy}, varying_labels: [controller-revision-hash, pod-template-generation], provides: [pod-network]}
    - {id: dns-pod, user: 'system:serviceaccount:kube-system:replicaset-controller', groups: ['system:serviceaccounts', 'system:serviceaccounts:kube-system'], operation: CREATE, group: '', version: v1, resource: pods, namespace: kube-system, impact: delay, name: coredns-*, labels: {k8s-app: kube-dns}, varying_labels: [pod-template-hash], provides: [dns]}
    - {id: dns-replica-set, user: 'system:serviceaccount:kube-system:deployment-controller', groups: ['system:serviceaccounts', 'system:serviceaccounts:kube-system'], operation: CREATE, group: apps, version: v1, resource: replicasets, namespace: kube-system, impact: delay, name: coredns-*, labels: {k8s-app: kube-dns}, varying_labels: [pod-template-hash], when: upgrade}
    - {id: system-pod-binding, user: 'system:kube-scheduler', groups: [], operation: CREATE, group: '', version: v1, resource: pods/binding, namespace: kube-system, impact: delay, labels: {}, provides: [pod-network, dns]}
    - {id: system-pod-status, user: 'system:node:*', groups: ['system:nodes'], operation: UPDATE, group: '', version: v1, resource: pods/status, namespace: kube-system, impact: delay, labels: {k8s-app: kube-dns}, provides: [dns]}
    - {id: system-pod-token, user: 'system:node:*', groups: ['system:nodes'], operation: CREATE, group: '', version: v1, resource: serviceaccounts/token, namespace: kube-system, impact: delay, labels: {}, provides: [pod-network, dns]}
    - {id: dns-endpoint-slice, user: 'system:serviceaccount:kube-system:endpointslice-controller', groups: ['system:serviceaccounts', 'system:serviceaccounts:kube-system'], operation: UPDATE, group: discovery.k8s.io, version: v1, resource: endpointslices, namespace: kube-system, impact: delay, name: kube-dns-*, labels: {k8s-app: kube-dns, kubernetes.io/service-name: kube-dns}, varying_labels: ['*kubernetes.io/*'], provides: [dns]}
profiles/aks:
  id: aks
  detect:
    - {kind: Node, label: kubernetes.azure.com/*}
    - {kind: MutatingWebhookConfiguration, name: aks-*}
  requests:
    - {id: aks-konnectivity-agent, operation: CREATE, group: '', version: v1, resource: pods, namespace: kube-system, name: konnectivity-agent-*, labels: {app: konnectivity-agent}, user: 'system:serviceaccount:kube-system:replicaset-controller', groups: ['system:serviceaccounts', 'system:serviceaccounts:kube-system'], impact: delay, when: upgrade, provides: [pod-network]}
profiles/eks:
  id: eks
  detect:
    - {version: '*-eks-*'}
    - {kind: Node, label: eks.amazonaws.com/*}
    - {group: eksctl.io}
    - {kind: ConfigMap, name: aws-auth}
  requests:
    - {id: eks-aws-node, operation: CREATE, group: '', version: v1, resource: pods, namespace: kube-system, name: aws-node-*, labels: {k8s-app: aws-node, app.kubernetes.io/name: aws-node}, user: 'system:serviceaccount:kube-system:daemon-set-controller', groups: ['system:serviceaccounts', 'system:serviceaccounts:kube-system'], impact: delay, when: upgrade, provides: [pod-network]}
profiles/gke:
  id: gke
  detect:
    - {version: '*-gke.*'}
    - {kind: Node, label: cloud.google.com/gke-*}
  requests:
    - {id: gke-konnectivity-agent, operation: CREATE, group: '', version: v1, resource: pods, namespace: kube-system, name: konnectivity-agent-*, labels: {k8s-app: konnectivity-agent}, user: 'system:serviceaccount:kube-system:replicaset-controller', groups: ['system:serviceaccounts', 'system:serviceaccounts:kube-system'], impact: delay, when: upgrade, provides: [pod-network]}
profiles/k0s:
  id: k0s
  detect:
    - {version: '*+k0s*'}
    - {group: k0s.k0sproject.io}
    - {group: k0sctl.k0sproject.io}
    - {group: helm.k0sproject.io}
    - {group: etcd.k0sproject.io}
    - {group: autopilot.k0sproject.io}
    - {kind: CustomResourceDefinition, name: '*.k0sproject.io'}
    - {kind: Node, label: node.k0sproject.io/*}
    - {kind: Lease, name: k0s-ctrl-*}
    - {file: k0sctl.yaml}
  requests:
    - {id: k0s-etcd-member, user: kubernetes-admin, groups: ['system:masters'], labels: {}, group: etcd.k0sproject.io, version: v1beta1, resource: etcdmembers, kind: EtcdMember, since: 1.34.4, unless: [{kind: ClusterConfig, field: spec.storage.type, value: kine}, {kind: Cluster, field: spec.k0s.config.spec.storage.type, value: kine}], impact: fatal, operation: CREATE}
    - {id: k0s-etcd-member-update, user: kubernetes-admin, groups: ['system:masters'], labels: {}, group: etcd.k0sproject.io, version: v1beta1, resource: etcdmembers, kind: EtcdMember, since: 1.34.4, unless: [{kind: ClusterConfig, field: spec.storage.type, value: kine}, {kind: Cluster, field: spec.k0s.config.spec.storage.type, value: kine}], impact: fatal, operation: UPDATE}
    - {id: k0s-etcd-member-status, user: kubernetes-admin, groups: ['system:masters'], labels: {}, group: etcd.k0sproject.io, version: v1beta1, resource: etcdmembers/status, kind: EtcdMember, since: 1.34.4, unless: [{kind: ClusterConfig, field: spec.storage.type, value: kine}, {kind: Cluster, field: spec.k0s.config.spec.storage.type, value: kine}], impact: fatal, operation: UPDATE}
    - {id: k0s-etcd-member, user: kubernetes-admin, groups: ['system:masters'], labels: {}, group: etcd.k0sproject.io, version: v1beta1, resource: etcdmembers, kind: EtcdMember, since: '1.30', unless: [{kind: ClusterConfig, field: spec.storage.type, value: kine}, {kind: Cluster, field: spec.k0s.config.spec.storage.type, value: kine}], impact: delay, until: 1.34.4, operation: CREATE}
    - {id: k0s-etcd-member-update, user: kubernetes-admin, groups: ['system:masters'], labels: {}, group: etcd.k0sproject.io, version: v1beta1, resource: etcdmembers, kind: EtcdMember, since: '1.30', unless: [{kind: ClusterConfig, field: spec.storage.type, value: kine}, {kind: Cluster, field: spec.k0s.config.spec.storage.type, value: kine}], impact: delay, until: 1.34.4, operation: UPDATE}
    - {id: k0s-leader-lease, user: kubernetes-admin, groups: ['system:masters'], labels: {}, operation: UPDATE, group: coordination.k8s.io, version: v1, resource: leases, namespace: kube-node-lease, impact: outage, name: k0s-endpoint-reconciler}
    - {id: k0s-controller-lease, user: kubernetes-admin, groups: ['system:masters'], labels: {}, operation: UPDATE, group: coordination.k8s.io, version: v1, resource: leases, namespace: kube-node-lease, impact: delay, name: k0s-ctrl-*}
    - {id: k0s-worker-config-lease, user: kubernetes-admin, groups: ['system:masters'], labels: {}, operation: CREATE, group: coordination.k8s.io, version: v1, resource: leases, namespace: kube-node-lease, impact: outage, name: k0s-worker-config-*, when: upgrade}
    - {id: k0s-system-rbac, user: kubernetes-admin, groups: ['system:masters'], labels: {k0s.k0sproject.io/stack: bootstraprbac}, since: 1.33.1, group: rbac.authorization.k8s.io, version: v1, resource: clusterrolebindings, impact: fatal, when: upgrade, patience: 50, operation: CREATE}
    - {id: k0s-system-rbac-update, user: kubernetes-admin, groups: ['system:masters'], labels: {k0s.k0sproject.io/stack: bootstraprbac}, since: 1.33.1, group: rbac.authorization.k8s.io, version: v1, resource: clusterrolebindings, impact: fatal, when: upgrade, patience: 50, operation: UPDATE}
    - {id: k0s-cluster-config, user: kubernetes-admin, groups: ['system:masters'], labels: {}, operation: CREATE, group: k0s.k0sproject.io, version: v1beta1, resource: clusterconfigs, kind: ClusterConfig, namespace: kube-system, name: k0s, impact: outage, rare: rare, provides: [controller-manager, scheduler]}
    - {id: k0s-control-node, user: kubernetes-admin, groups: ['system:masters'], labels: {}, operation: UPDATE, group: autopilot.k0sproject.io, version: v1beta2, resource: controlnodes, kind: ControlNode, impact: delay}
profiles/k3s:
  id: k3s
  detect:
    - {version: '*+k3s*'}
    - {kind: Node, annotation: k3s.io/*}
    - {group: helm.cattle.io, unless_detected: rke2}
    - {group: k3s.cattle.io, unless_detected: rke2}
    - {kind: CustomResourceDefinition, name: '*.k3s.cattle.io', unless_detected: rke2}
  requests:
    - {id: k3s-crd, user: 'system:k3s-supervisor', groups: ['system:masters'], labels: {}, version: v1, since: 1.32.3, operation: UPDATE, group: apiextensions.k8s.io, resource: customresourcedefinitions, name: addons.k3s.cattle.io, impact: fatal}
    - {id: k3s-leader-lease, user: 'system:k3s-supervisor', groups: ['system:masters'], labels: {}, version: v1, operation: UPDATE, group: coordination.k8s.io, resource: leases, namespace: kube-system, name: k3s, impact: outage}
    - {id: k3s-service-lb-namespace, user: 'system:k3s-supervisor', groups: ['system:masters'], labels: {}, version: v1, until: 1.26.2, operation: CREATE, group: '', resource: namespaces, name: kube-system, impact: fatal}
    - {id: k3s-service-lb-account, user: 'system:k3s-supervisor', groups: ['system:masters'], labels: {}, version: v1, until: 1.26.2, operation: CREATE, group: '', resource: serviceaccounts, name: svclb, impact: fatal, namespace: kube-system}
    - {id: k3s-addon, user: 'system:k3s-supervisor', groups: ['system:masters'], labels: {}, version: v1, operation: UPDATE, group: k3s.cattle.io, resource: addons, kind: Addon, namespace: kube-system, impact: delay, when: upgrade}
profiles/kubeadm:
  id: kubeadm
  detect:
    - {group: kubeadm.k8s.io}
    - {kind: ConfigMap, name: kubeadm-config}
    - {kind: ClusterRoleBinding, name: 'kubeadm:*'}
    - {kind: Node, annotation: kubeadm.*}
  requests:
    - {id: kubeadm-health-check, user: kubernetes-admin, groups: ['kubeadm:cluster-admins'], group: batch, version: v1, labels: {}, impact: delay, when: upgrade, operation: CREATE, resource: jobs, namespace: kube-system, name: upgrade-health-check-*}
    - {id: kubeadm-mirror-pod, user: 'system:node:*', groups: ['system:nodes'], group: '', version: v1, labels: {component: kube-apiserver, tier: control-plane}, impact: delay, when: upgrade, operation: CREATE, resource: pods, namespace: kube-system, name: kube-apiserver-*}
    - {id: kubeadm-admin-binding, user: kubernetes-admin, groups: ['kubeadm:cluster-admins'], group: rbac.authorization.k8s.io, version: v1, labels: {}, impact: delay, when: restore, operation: CREATE, resource: clusterrolebindings, name: 'kubeadm:cluster-admins'}
    - {id: kubeadm-config, user: kubernetes-admin, groups: ['kubeadm:cluster-admins'], group: '', version: v1, labels: {}, impact: delay, when: upgrade, operation: CREATE, resource: configmaps, namespace: kube-system, name: kubeadm-config}
    - {id: kubeadm-config-update, user: kubernetes-admin, groups: ['kubeadm:cluster-admins'], group: '', version: v1, labels: {}, impact: delay, when: upgrade, operation: UPDATE, resource: configmaps, namespace: kube-system, name: kubeadm-config}
    - {id: kubeadm-mark-control-plane, user: kubernetes-admin, groups: ['kubeadm:cluster-admins'], group: '', version: v1, labels: {}, impact: delay, when: restore, operation: UPDATE, resource: nodes, varying_labels: ['*kubernetes.io/*']}
    - {id: kubeadm-dns, user: kubernetes-admin, groups: ['kubeadm:cluster-admins'], group: apps, version: v1, labels: {k8s-app: kube-dns}, impact: delay, when: upgrade, operation: UPDATE, resource: deployments, namespace: kube-system, name: coredns}
    - {id: kubeadm-dns-create, user: kubernetes-admin, groups: ['kubeadm:cluster-admins'], group: apps, version: v1, labels: {k8s-app: kube-dns}, impact: delay, when: upgrade, operation: CREATE, resource: deployments, namespace: kube-system, name: coredns}
    - {id: kubeadm-proxy, user: kubernetes-admin, groups: ['kubeadm:cluster-admins'], group: apps, version: v1, labels: {k8s-app: kube-proxy}, impact: delay, when: upgrade, operation: UPDATE, resource: daemonsets, namespace: kube-system, name: kube-proxy}
profiles/openshift:
  id: openshift
  detect:
    - {kind: ClusterVersion, name: version}
    - {kind: Namespace, name: openshift-kube-apiserver}
    - {kind: CustomResourceDefinition, name: clusterversions.config.openshift.io}
    - {kind: Node, label: node.openshift.io/*}
    - {group: config.openshift.io}
    - {group: machineconfiguration.openshift.io}
  requests:
    - {id: openshift-revision-config, user: 'system:serviceaccount:openshift-kube-apiserver-operator:kube-apiserver-operator', groups: ['system:serviceaccounts', 'system:serviceaccounts:openshift-kube-apiserver-operator'], operation: CREATE, group: '', version: v1, namespace: openshift-kube-apiserver, labels: {}, impact: delay, when: upgrade, resource: configmaps}
    - {id: openshift-revision-secret, user: 'system:serviceaccount:openshift-kube-apiserver-operator:kube-apiserver-operator', groups: ['system:serviceaccounts', 'system:serviceaccounts:openshift-kube-apiserver-operator'], operation: CREATE, group: '', version: v1, namespace: openshift-kube-apiserver, labels: {}, impact: delay, when: upgrade, resource: secrets}
    - {id: openshift-installer-pod, user: 'system:serviceaccount:openshift-kube-apiserver-operator:kube-apiserver-operator', groups: ['system:serviceaccounts', 'system:serviceaccounts:openshift-kube-apiserver-operator'], operation: CREATE, group: '', version: v1, namespace: openshift-kube-apiserver, labels: {app: installer}, impact: delay, when: upgrade, resource: pods, name: installer-*}
    - {id: openshift-operator-status, user: 'system:serviceaccount:openshift-kube-apiserver-operator:kube-apiserver-operator', groups: ['system:serviceaccounts', 'system:serviceaccounts:openshift-kube-apiserver-operator'], operation: UPDATE, group: operator.openshift.io, version: v1, namespace: '', labels: {}, impact: delay, when: upgrade, resource: kubeapiservers/status, kind: KubeAPIServer, name: cluster}
    - {id: openshift-operator-lease, user: 'system:serviceaccount:openshift-kube-apiserver-operator:kube-apiserver-operator', groups: ['system:serviceaccounts', 'system:serviceaccounts:openshift-kube-apiserver-operator'], operation: UPDATE, group: coordination.k8s.io, version: v1, namespace: openshift-kube-apiserver-operator, labels: {}, impact: delay, when: restart, resource: leases, name: kube-apiserver-operator-lock}
    - {id: openshift-machine, operation: UPDATE, group: machine.openshift.io, version: v1beta1, resource: machines, kind: Machine, namespace: openshift-machine-api, labels: {}, varying_labels: [machine.openshift.io/*], user: 'system:serviceaccount:openshift-machine-api:machine-api-controllers', groups: ['system:serviceaccounts', 'system:serviceaccounts:openshift-machine-api'], impact: outage}
profiles/rke2:
  id: rke2
  detect:
    - {version: '*+rke2*'}
    - {kind: Node, annotation: rke2.io/*}
    - {kind: HelmChart, name: rke2-*}
    - {kind: HelmChartConfig, name: rke2-*}
  requests:
    - {id: rke2-crd, user: 'system:rke2-supervisor', groups: ['system:masters'], labels: {}, version: v1, since: 1.32.3, operation: UPDATE, group: apiextensions.k8s.io, resource: customresourcedefinitions, name: addons.k3s.cattle.io, impact: outage, provides: [nodes]}
    - {id: rke2-leader-lease, user: 'system:rke2-supervisor', groups: ['system:masters'], labels: {}, version: v1, operation: UPDATE, group: coordination.k8s.io, resource: leases, namespace: kube-system, name: rke2, impact: outage}
    - {id: rke2-serving-secret, user: 'system:rke2-supervisor', groups: ['system:masters'], labels: {}, version: v1, operation: CREATE, group: '', resource: secrets, namespace: kube-system, name: rke2-serving, impact: outage, when: restore}
    - {id: rke2-cluster-role, user: 'system:rke2-supervisor', groups: ['system:masters'], labels: {}, version: v1, operation: UPDATE, group: rbac.authorization.k8s.io, resource: clusterroles, name: 'system:rke2-controller', impact: outage, when: upgrade}
    - {id: rke2-default-account, user: 'system:rke2-supervisor', groups: ['system:masters'], labels: {}, version: v1, operation: UPDATE, group: '', resource: serviceaccounts, namespace: default, name: default, impact: outage, rare: rare, certain_with: [{kind: Node, annotation: rke2.io/node-args, value: '*cis*'}]}
    - {id: rke2-chart-job, user: 'system:rke2-supervisor', groups: ['system:masters'], labels: {}, version: v1, operation: CREATE, group: batch, resource: jobs, namespace: kube-system, name: helm-install-rke2-*, varying_labels: [helmcharts.helm.cattle.io/*], impact: delay, when: upgrade}
profiles/talos:
  id: talos
  detect:
    - {kind: Node, annotation: talos.dev/*}
    - {kind: Node, field: status.nodeInfo.osImage, value: Talos*}
    - {group: talos.dev}
    - {file: talconfig.yaml}
    - {file: talconfig.yml}
    - {file: talenv.yaml}
  requests:
    - {id: talos-bootstrap-manifest, user: 'talos:admin', groups: ['system:masters'], version: v1, labels: {k8s-app: flannel, tier: node}, impact: delay, operation: CREATE, group: apps, resource: daemonsets, namespace: kube-system, name: kube-flannel, when: restore}
    - {id: talos-node, user: 'talos:admin', groups: ['system:masters'], version: v1, labels: {}, impact: delay, operation: UPDATE, group: '', resource: nodes, varying_labels: ['*kubernetes.io/*']}
providers:
  pod-network: [cilium/cilium, calico/node, flannel/flannel, flannel-io/flannel, coreos/flannel, siderolabs/flannel, kube-router, kube-proxy, amazon-k8s-cni, antrea-agent, weave-kube, kindnetd, kube-ovn, ovn-kubernetes, multus-cni, azure-cns, hardened-calico]
  dns: [coredns, k8s-dns-kube-dns]
  certificates: [cert-manager-controller]
workloads:
  pod_labels: [pod-template-*, controller-revision-hash, statefulset.kubernetes.io/*, apps.kubernetes.io/*]
  service_labels: ['*']
  requests:
    - {id: pod, about: pod, kinds: [Deployment, ReplicaSet], operation: CREATE, group: '', version: v1, resource: pods, impact: delay, user: 'system:serviceaccount:kube-system:replicaset-controller', groups: ['system:serviceaccounts', 'system:serviceaccounts:kube-system']}
    - {id: pod, about: pod, kinds: [DaemonSet], operation: CREATE, group: '', version: v1, resource: pods, impact: delay, user: 'system:serviceaccount:kube-system:daemon-set-controller', groups: ['system:serviceaccounts', 'system:serviceaccounts:kube-system']}
    - {id: pod, about: pod, kinds: [StatefulSet], operation: CREATE, group: '', version: v1, resource: pods, impact: delay, user: 'system:serviceaccount:kube-system:statefulset-controller', groups: ['system:serviceaccounts', 'system:serviceaccounts:kube-system']}
    - {id: pod, about: pod, kinds: [Pod], operation: CREATE, group: '', version: v1, resource: pods, impact: delay}
    - {id: pod, about: pod, kinds: [unseen], operation: CREATE, group: '', version: v1, resource: pods, impact: delay, user: 'system:serviceaccount:kube-system:*', groups: ['system:serviceaccounts', 'system:serviceaccounts:kube-system']}
    - {id: replica-set, about: pod, kinds: [Deployment], operation: CREATE, group: apps, version: v1, resource: replicasets, impact: delay, user: 'system:serviceaccount:kube-system:deployment-controller', groups: ['system:serviceaccounts', 'system:serviceaccounts:kube-system']}
    - {id: replica-set, about: pod, kinds: [unseen], operation: CREATE, group: apps, version: v1, resource: replicasets, impact: delay, user: 'system:serviceaccount:kube-system:deployment-controller', rare: rare, groups: ['system:serviceaccounts', 'system:serviceaccounts:kube-system']}
    - {id: binding, about: binding, operation: CREATE, group: '', version: v1, resource: pods/binding, impact: delay, user: 'system:kube-scheduler', groups: []}
    - {id: status, about: pod, operation: UPDATE, group: '', version: v1, resource: pods/status, impact: delay, user: 'system:node:*', groups: ['system:nodes']}
    - {id: token, about: account, operation: CREATE, group: '', version: v1, resource: serviceaccounts/token, impact: delay, user: 'system:node:*', groups: ['system:nodes']}
    - {id: endpoint-slice, about: service, operation: UPDATE, group: discovery.k8s.io, version: v1, resource: endpointslices, impact: delay, user: 'system:serviceaccount:kube-system:endpointslice-controller', labels: {endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io}, groups: ['system:serviceaccounts', 'system:serviceaccounts:kube-system']}
    - {id: certificate, about: certificate, operation: CREATE, group: '', version: v1, resource: secrets, impact: delay, user: 'system:serviceaccount:*', labels: {}, varying_labels: ['*cert-manager.io/*'], when: restore}
# Parts of CEL that were unknown then, and that may be decided now.
undecided_cel: '\bnull\b|namespaceObject|oldObject|sets\.|\.(find|findAll|matches|contains|indexOf|lastIndexOf|isSorted|substring|charAt|min|max|sum)\('
