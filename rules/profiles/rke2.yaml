# Sources are paths in rancher/rke2, or with k3s/ in front, in k3s-io/k3s, which RKE2 embeds.
# helm-controller/ is k3s-io/helm-controller.
id: rke2
title: RKE2
detect:
  - {version: "*+rke2*"}
  - {kind: Node, annotation: "rke2.io/*"}
  - {kind: HelmChart, name: "rke2-*"}
  - {kind: HelmChartConfig, name: "rke2-*"}
  - {group: helm.cattle.io, unless_detected: k3s}
  - {group: k3s.cattle.io, unless_detected: k3s}
  - {kind: CustomResourceDefinition, name: "*.k3s.cattle.io", unless_detected: k3s}
# kube-proxy is a static pod (pkg/executor/staticpod/staticpod.go).
removes: [network-pod, network-pod-delete]
recovery:
  kubectl: /var/lib/rancher/rke2/bin/kubectl --kubeconfig /etc/rancher/rke2/rke2.yaml
  where: on a server node
  api_server_flag: kube-apiserver-arg in /etc/rancher/rke2/config.yaml
shared:
  - &rke2 {user: "system:rke2-supervisor", groups: ["system:masters"], labels: {}, version: v1}
  - &crd
    <<: *rke2
    operation: UPDATE
    group: apiextensions.k8s.io
    resource: customresourcedefinitions
    name: addons.k3s.cattle.io
    impact: outage
    provides: [nodes]
    effect: the supervisor exits, though the API server outlives it
    source: k3s/pkg/server/context.go
requests:
  # Each start updates the CRDs since k3s-io/api v0.1.2, which go.mod names from these versions on.
  - {<<: *crd, id: rke2-crd, since: "1.30.14", until: "1.31"}
  - {<<: *crd, id: rke2-crd, since: "1.31.11", until: "1.32"}
  - {<<: *crd, id: rke2-crd, since: "1.32.7", until: "1.33"}
  - {<<: *crd, id: rke2-crd, since: "1.33.3"}
  # Canal, the default network, runs in kube-system. Calico has a namespace of its own.
  - &network
    id: rke2-network-pod
    operation: CREATE
    group: ""
    version: v1
    resource: pods
    namespace: kube-system
    labels: {}
    varying_labels: [k8s-app, controller-revision-hash, pod-template-generation]
    user: "system:serviceaccount:kube-system:daemon-set-controller"
    groups: ["system:serviceaccounts", "system:serviceaccounts:kube-system"]
    unless: [{kind: DaemonSet, name: calico-node}]
    impact: delay
    when: [pods-lost, new-node]
    provides: [pod-network]
    effect: lost CNI pods are not replaced
    source: charts/build-chart.sh
  - {<<: *network, id: rke2-network-pod-delete, operation: DELETE, when: pods-lost}
  - <<: *rke2
    id: rke2-leader-lease
    operation: UPDATE
    group: coordination.k8s.io
    resource: leases
    namespace: kube-system
    name: rke2
    impact: outage
    effect: the packaged controllers do not start
    source: k3s/pkg/server/server.go
  - <<: *rke2
    id: rke2-serving-secret
    operation: CREATE
    group: ""
    resource: secrets
    namespace: kube-system
    name: rke2-serving
    impact: delay
    when: restore
    effect: the serving certificate is not shared with other servers; the failure is only logged
    source: k3s/pkg/cluster/https.go
  - &rbac
    <<: *rke2
    id: rke2-cluster-role
    operation: UPDATE
    group: rbac.authorization.k8s.io
    resource: clusterroles
    labels: {rke2.io/bootstrapping: rbac-defaults}
    impact: outage
    when: upgrade
    effect: the supervisor exits after 30 s
    source: pkg/rke2/clusterrole.go
  - {<<: *rbac, id: rke2-cluster-role-binding, resource: clusterrolebindings}
  - {<<: *rbac, id: rke2-role-binding, resource: rolebindings, namespace: kube-system}
  - &account
    <<: *rke2
    id: rke2-default-account
    operation: UPDATE
    group: ""
    resource: serviceaccounts
    namespace: default
    name: default
    impact: outage
    rare: it is sent only under the CIS profile
    certain_with:
      - {kind: Node, annotation: rke2.io/node-args, value: '*"--profile","cis*'}
      - {kind: Node, annotation: rke2.io/node-args, value: '*"--profile", "cis*'}
      - {kind: Node, annotation: rke2.io/node-args, value: "*--profile=cis*"}
      # An older dump keeps no more of the arguments than this.
      - {kind: Node, annotation: rke2.io/node-args, value: cis}
    effect: the supervisor exits
    source: pkg/rke2/serviceaccount.go
  - {<<: *account, id: rke2-system-account, namespace: kube-system}
  - {<<: *account, id: rke2-public-account, namespace: kube-public}
  - {<<: *account, id: rke2-lease-account, namespace: kube-node-lease}
  - <<: *rke2
    id: rke2-chart-job
    operation: CREATE
    group: batch
    resource: jobs
    namespace: kube-system
    name: "helm-install-rke2-*"
    varying_labels: ["helmcharts.helm.cattle.io/*"]
    impact: delay
    when: upgrade
    effect: packaged charts, the CNI among them, are not applied
    source: helm-controller/pkg/controllers/chart/chart.go
