# Sources are paths in siderolabs/talos.
id: talos
title: Talos
detect:
  - {kind: Node, annotation: "talos.dev/*"}
  - {kind: Node, field: status.nodeInfo.osImage, value: "Talos*"}
  - {group: talos.dev}
  - {file: talconfig.yaml}
  - {file: talconfig.yml}
  - {file: talenv.yaml}
  - {file: topf.yaml}
  - {version: "*+talos"} # see version_texts in ../kubernetes.yaml
# Its kubelet ends every pod at a shutdown (pkg/machinery/constants/constants.go).
restart_includes: [pods-lost]
recovery:
  kubectl: kubectl
  where: with the kubeconfig from `talosctl kubeconfig`
  api_server_flag: cluster.apiServer.extraArgs in the machine configuration
shared:
  - &talos {user: "talos:admin", groups: ["system:masters"], version: v1, labels: {}, impact: delay}
requests:
  - <<: *talos
    id: talos-bootstrap-manifest
    operation: CREATE
    group: apps
    resource: daemonsets
    namespace: kube-system
    name: kube-flannel
    labels: {k8s-app: flannel, tier: node}
    when: restore
    effect: a missing CNI is not installed
    source: internal/app/machined/pkg/controllers/k8s/manifest_apply.go
  - <<: *talos
    id: talos-inventory
    operation: UPDATE
    group: ""
    resource: configmaps
    namespace: kube-system
    name: talos-bootstrap-manifests-inventory
    when: [upgrade, restore]
    effect: Talos does not record the manifests that it applied, and tries again
    source: internal/app/machined/pkg/controllers/k8s/manifest_apply.go
  - &node
    <<: *talos
    id: talos-node
    operation: UPDATE
    group: ""
    resource: nodes
    varying_labels: ["*kubernetes.io/*"]
    effect: nodes are not labelled or uncordoned
    source: internal/app/machined/pkg/controllers/k8s/node_apply.go
  - {<<: *node, id: talos-worker-node, user: "system:node:*", groups: ["system:nodes"]}
