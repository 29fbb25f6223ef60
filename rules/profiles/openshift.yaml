# Each source starts with its repository in the openshift organisation.
id: openshift
title: OpenShift
detect:
  - {kind: ClusterVersion, name: version}
  - {kind: Namespace, name: openshift-kube-apiserver}
  - {kind: CustomResourceDefinition, name: clusterversions.config.openshift.io}
  - {kind: Node, label: "node.openshift.io/*"}
  - {group: config.openshift.io}
  - {group: machineconfiguration.openshift.io}
# Its network, DNS and scheduler lease are not in kube-system.
removes:
  - scheduler-lease
  - network-pod
  - network-pod-delete
  - network-daemon-set
  - network-revision
  - dns-pod
  - dns-deployment
  - dns-replica-set
  - dns-endpoint-slice
  - system-pod-binding
  - system-pod-status
  - system-pod-token
# kubernetes/openshift-kube-apiserver/admission/admissionenablement/admission_config.go
admission_limits: {plugin: 13}
namespace_labels:
  openshift-kube-apiserver: &run-level {openshift.io/run-level: "0"}
  openshift-kube-apiserver-operator: *run-level
  openshift-kube-scheduler: *run-level
  openshift-ovn-kubernetes: *run-level
  openshift-dns: *run-level
recovery:
  kubectl: oc
  where: on a control plane node, with KUBECONFIG set to its localhost-recovery.kubeconfig
shared:
  - &operator
    user: "system:serviceaccount:openshift-kube-apiserver-operator:kube-apiserver-operator"
    groups: ["system:serviceaccounts", "system:serviceaccounts:openshift-kube-apiserver-operator"]
    operation: CREATE
    group: ""
    version: v1
    namespace: openshift-kube-apiserver
    labels: {}
    impact: delay
    when: upgrade
    effect: no new revision of the API server rolls out
    source: library-go/pkg/operator/revisioncontroller/revision_controller.go
  - &daemon
    operation: CREATE
    group: ""
    version: v1
    resource: pods
    varying_labels: [controller-revision-hash, pod-template-generation]
    user: "system:serviceaccount:kube-system:daemon-set-controller"
    groups: ["system:serviceaccounts", "system:serviceaccounts:kube-system"]
    impact: delay
    when: [pods-lost, new-node]
  - &network
    namespace: openshift-ovn-kubernetes
    name: "ovnkube-node-*"
    labels: {app: ovnkube-node, component: network, type: infra, openshift.io/component: network}
    provides: [pod-network]
    effect: the pod network does not come up
    source: cluster-network-operator/bindata/network/ovn-kubernetes/self-hosted/ovnkube-node.yaml
  - &dns
    namespace: openshift-dns
    name: "dns-default-*"
    labels: {dns.operator.openshift.io/daemonset-dns: default}
    provides: [dns]
    effect: cluster DNS does not come up
    source: microshift/assets/components/openshift-dns/dns/daemonset.yaml
  - &delete {operation: DELETE, when: pods-lost}
  - &binding {resource: pods/binding, labels: {}, varying_labels: [], user: "system:kube-scheduler", groups: []}
  - &kubelet {user: "system:node:*", groups: ["system:nodes"], when: [restart, pods-lost]}
  - &token {<<: *kubelet, resource: serviceaccounts/token, name: "*", labels: {}, varying_labels: []}
  - &revision {<<: *operator, varying_labels: ["operator.openshift.io/*"]}
requests:
  - {<<: [*network, *daemon], id: openshift-network-pod}
  - {<<: [*delete, *network, *daemon], id: openshift-network-pod-delete}
  - {<<: [*binding, *network, *daemon], id: openshift-network-binding}
  - {<<: [*token, *network, *daemon], id: openshift-network-token}
  - {<<: [*dns, *daemon], id: openshift-dns-pod}
  - {<<: [*delete, *dns, *daemon], id: openshift-dns-pod-delete}
  - {<<: [*binding, *dns, *daemon], id: openshift-dns-binding}
  - {<<: [*token, *dns, *daemon], id: openshift-dns-token}
  - {<<: [*kubelet, *dns, *daemon], id: openshift-dns-status, operation: UPDATE, resource: pods/status}
  - id: openshift-scheduler-lease
    operation: UPDATE
    group: coordination.k8s.io
    version: v1
    resource: leases
    namespace: openshift-kube-scheduler
    name: kube-scheduler
    labels: {}
    user: "system:kube-scheduler"
    groups: []
    impact: outage
    when: [restart, pods-lost]
    deadline: 53 # half of its renewDeadline of 107 s
    provides: [scheduler]
    effect: the scheduler loses its lease, and no pod is scheduled
    source: cluster-kube-scheduler-operator/bindata/assets/config/defaultconfig.yaml
  - {<<: *revision, id: openshift-revision-config, resource: configmaps}
  - {<<: *revision, id: openshift-revision-secret, resource: secrets}
  - <<: *operator
    id: openshift-installer-pod
    resource: pods
    name: "installer-*"
    labels: {app: installer}
    source: library-go/pkg/operator/staticpod/controller/installer/installer_controller.go
  - <<: *operator
    id: openshift-operator-status
    operation: UPDATE
    group: operator.openshift.io
    resource: kubeapiservers/status
    kind: KubeAPIServer
    namespace: ""
    name: cluster
  - <<: *operator
    id: openshift-operator-lease
    operation: UPDATE
    group: coordination.k8s.io
    resource: leases
    namespace: openshift-kube-apiserver-operator
    name: kube-apiserver-operator-lock
    when: restart
    effect: the API server's operator does nothing
    source: library-go/pkg/controller/controllercmd/cmd.go
  - &machine
    id: openshift-machine
    operation: UPDATE
    group: machine.openshift.io
    version: v1beta1
    resource: machines
    kind: Machine
    namespace: openshift-machine-api
    labels: {}
    varying_labels: ["machine.openshift.io/*"]
    user: "system:serviceaccount:openshift-machine-api:machine-api-controllers"
    groups: ["system:serviceaccounts", "system:serviceaccounts:openshift-machine-api"]
    impact: outage
    when: new-node
    effect: new machines never finish provisioning
    source: machine-api-operator/pkg/controller/machine/controller.go
  - {<<: *machine, id: openshift-machine-status, resource: machines/status}
