# `kubeadm upgrade`, and `kubeadm init` over restored data. Sources are paths in kubernetes/kubernetes.
id: kubeadm
title: kubeadm
detect:
  - {group: kubeadm.k8s.io}
  - {kind: ConfigMap, name: kubeadm-config}
  - {kind: ClusterRoleBinding, name: "kubeadm:*"}
  - {kind: Node, annotation: "kubeadm.*"}
  # Nodes lose that annotation from 1.34. Talos and OpenShift set this label too; k0s, k3s and RKE2 set it to "true".
  - {kind: Node, label: node-role.kubernetes.io/control-plane, value: "", unless_detected: "*"}
# The requests of this profile that upgrade DNS and kube-proxy name their sender.
removes: [dns-deployment, network-daemon-set]
recovery:
  kubectl: kubectl --kubeconfig /etc/kubernetes/admin.conf
  where: on a control plane node; add --server with that node's own address if the shared one is down
  api_server_flag: the command in /etc/kubernetes/manifests/kube-apiserver.yaml
shared:
  - &kubeadm
    user: kubernetes-admin
    groups: ["kubeadm:cluster-admins"]
    group: ""
    version: v1
    labels: {}
    impact: delay
    when: upgrade
    effect: kubeadm retries, and then gives up; the cluster keeps running
requests:
  - <<: *kubeadm
    id: kubeadm-health-check
    operation: CREATE
    group: batch
    resource: jobs
    namespace: kube-system
    name: "upgrade-health-check-*"
    source: cmd/kubeadm/app/phases/upgrade/health.go
  - <<: *kubeadm
    id: kubeadm-mirror-pod
    operation: CREATE
    resource: pods
    namespace: kube-system
    name: "kube-apiserver-*"
    labels: {component: kube-apiserver, tier: control-plane}
    user: "system:node:*"
    groups: ["system:nodes"]
    effect: kubeadm does not see the new API server, and rolls back
    source: cmd/kubeadm/app/util/apiclient/wait.go
  - <<: *kubeadm
    id: kubeadm-admin-binding
    operation: CREATE
    group: rbac.authorization.k8s.io
    resource: clusterrolebindings
    name: "kubeadm:cluster-admins"
    when: restore
    source: cmd/kubeadm/app/phases/kubeconfig/kubeconfig.go
  - &config
    <<: *kubeadm
    id: kubeadm-config
    operation: CREATE
    resource: configmaps
    namespace: kube-system
    name: kubeadm-config
    source: cmd/kubeadm/app/phases/uploadconfig/uploadconfig.go
  - {<<: *config, id: kubeadm-config-update, operation: UPDATE}
  - <<: *kubeadm
    id: kubeadm-mark-control-plane
    operation: UPDATE
    resource: nodes
    varying_labels: ["*kubernetes.io/*"]
    when: [new-node, upgrade, restore]
    source: cmd/kubeadm/app/phases/markcontrolplane/markcontrolplane.go
  - &dns
    <<: *kubeadm
    id: kubeadm-dns
    operation: UPDATE
    group: apps
    resource: deployments
    namespace: kube-system
    name: coredns
    labels: {k8s-app: kube-dns}
    source: cmd/kubeadm/app/phases/addons/dns/dns.go
  - {<<: *dns, id: kubeadm-dns-create, operation: CREATE}
  - &proxy
    <<: *dns
    id: kubeadm-proxy
    operation: UPDATE
    resource: daemonsets
    name: kube-proxy
    labels: {k8s-app: kube-proxy}
    source: cmd/kubeadm/app/phases/addons/proxy/proxy.go
  # kubeadm always tries CREATE first, and updates the object only when it exists.
  - {<<: *proxy, id: kubeadm-proxy-create, operation: CREATE}
  - {<<: *proxy, id: kubeadm-account, operation: CREATE, group: "", resource: serviceaccounts, labels: {}}
  - &kubelet-config
    <<: *config
    id: kubeadm-kubelet-config
    name: kubelet-config
    source: cmd/kubeadm/app/phases/kubelet/config.go
  - &role
    <<: *kubelet-config
    id: kubeadm-role
    group: rbac.authorization.k8s.io
    resource: roles
    name: "kubeadm:*"
  - {<<: *role, id: kubeadm-role-binding, resource: rolebindings}
  - &cluster-role
    <<: *role
    id: kubeadm-cluster-role
    resource: clusterroles
    namespace: ""
    source: cmd/kubeadm/app/phases/bootstraptoken/node/tlsbootstrap.go
  - {<<: *cluster-role, id: kubeadm-cluster-role-binding, resource: clusterrolebindings}
