# Sources are paths in k3s-io/k3s, or with kubernetes/ in front, in kubernetes/kubernetes.
id: k3s
title: k3s
detect:
  - {version: "*+k3s*"}
  - {kind: Node, annotation: "k3s.io/*"}
  # RKE2 serves these groups too. With no other sign of either, both profiles apply.
  - {group: helm.cattle.io, unless_detected: rke2}
  - {group: k3s.cattle.io, unless_detected: rke2}
  - {kind: CustomResourceDefinition, name: "*.k3s.cattle.io", unless_detected: rke2}
# k3s runs kube-proxy and flannel in its own process, so only DNS waits for pods in kube-system.
removes: [network-pod, network-pod-delete, network-daemon-set, network-revision, system-pod-binding, system-pod-token]
recovery:
  kubectl: k3s kubectl
  where: on a server node
  api_server_flag: kube-apiserver-arg in /etc/rancher/k3s/config.yaml
shared:
  - &k3s {user: "system:k3s-supervisor", groups: ["system:masters"], labels: {}, version: v1}
  - &crd
    <<: *k3s
    operation: UPDATE
    group: apiextensions.k8s.io
    resource: customresourcedefinitions
    name: addons.k3s.cattle.io
    impact: fatal
    effect: k3s exits, and its API server with it
    source: pkg/server/context.go
  - &dns {operation: CREATE, group: "", version: v1, namespace: kube-system, labels: {}, impact: delay, provides: [dns]}
requests:
  # Each start updates the CRDs since k3s-io/api v0.1.2. The versions are those of RKE2's tags that embed it.
  - {<<: *crd, id: k3s-crd, since: "1.30.14", until: "1.31"}
  - {<<: *crd, id: k3s-crd, since: "1.31.11", until: "1.32"}
  - {<<: *crd, id: k3s-crd, since: "1.32.7", until: "1.33"}
  - {<<: *crd, id: k3s-crd, since: "1.33.3"}
  - <<: *dns
    id: k3s-dns-binding
    resource: pods/binding
    user: "system:kube-scheduler"
    groups: []
    when: pods-lost
    effect: DNS pods stay Pending
    source: kubernetes/pkg/scheduler/framework/plugins/defaultbinder/default_binder.go
  - <<: *dns
    id: k3s-dns-token
    resource: serviceaccounts/token
    user: "system:node:*"
    groups: ["system:nodes"]
    when: [restart, pods-lost]
    effect: DNS pods cannot mount their tokens, and do not start
    source: kubernetes/pkg/kubelet/token/token_manager.go
  - <<: *k3s
    id: k3s-leader-lease
    operation: UPDATE
    group: coordination.k8s.io
    resource: leases
    namespace: kube-system
    name: k3s
    # A server on SQLite elects no leader. Only its nodes show that it uses another datastore.
    rare: it is sent only with etcd or an external datastore
    certain_with:
      - {kind: Node, label: node-role.kubernetes.io/etcd}
      - {kind: Node, annotation: k3s.io/node-args, value: "*--datastore-endpoint*"}
    impact: outage
    effect: the packaged controllers do not start, and a leader that loses its lease exits
    source: pkg/server/server.go
  - &service-lb
    <<: *k3s
    id: k3s-service-lb-namespace
    until: "1.26.2"
    operation: CREATE
    group: ""
    resource: namespaces
    name: kube-system
    impact: fatal
    effect: k3s exits
    source: pkg/cloudprovider/servicelb.go
  - {<<: *service-lb, id: k3s-service-lb-account, resource: serviceaccounts, namespace: kube-system, name: svclb}
  - <<: *k3s
    id: k3s-addon
    operation: UPDATE
    group: k3s.cattle.io
    resource: addons
    kind: Addon
    namespace: kube-system
    impact: delay
    when: upgrade
    effect: packaged components are not applied
    source: pkg/deploy/controller.go
