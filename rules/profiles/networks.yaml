# The writes of pod networks, for clusters whose input shows that network. Each source starts with its repository.
id: networks
title: Pod networks
shared:
  - &network {user: "system:serviceaccount:*", impact: delay, provides: [pod-network]}
  - &calico
    <<: *network
    group: crd.projectcalico.org
    version: v1
    labels: {}
    when: [restart, pods-lost]
    only_with:
      - {kind: DaemonSet, field: spec.template.spec.containers.*.image, value: "*calico/node*"}
      - {kind: DaemonSet, field: spec.template.spec.containers.*.image, value: "*calico-node*"}
      - {kind: Installation, group: operator.tigera.io}
      - {kind: HelmRelease, field: spec.chart.spec.chart, value: tigera-operator}
      - {kind: Application, field: spec.source.chart, value: tigera-operator}
    # Here Calico only enforces network policies, and another plugin gives out the addresses.
    unless:
      - {kind: DaemonSet, name: "*canal"}
      - {kind: DaemonSet, name: aws-node}
      - {kind: Node, label: "kubernetes.azure.com/*"}
      - {kind: Node, label: "cloud.google.com/gke-*"}
      - {kind: Installation, field: spec.cni.type, value: "[AG]*"}
      - {kind: Installation, field: spec.cni.ipam.type, value: HostLocal}
    effect: Calico gives no pod an address, even after a plain reboot
    source: projectcalico/calico/libcalico-go/lib/ipam/ipam_block_reader_writer.go
  - &cilium
    <<: *network
    group: cilium.io
    version: v2
    resource: ciliumnodes
    kind: CiliumNode
    labels: {}
    varying_labels: ["*kubernetes.io/*"]
    only_with:
      - {kind: DaemonSet, field: spec.template.spec.containers.*.image, value: "*cilium[/-]cilium[:@]*"}
      - {kind: HelmRelease, field: spec.chart.spec.chart, value: cilium}
      - {kind: HelmRelease, field: spec.chartRef.name, value: cilium}
      - {kind: Application, field: spec.source.chart, value: cilium}
    effect: the Cilium agent exits at its start
    source: cilium/cilium/pkg/nodediscovery/nodediscovery.go
requests:
  - {<<: *calico, id: calico-block, operation: UPDATE, resource: ipamblocks, kind: IPAMBlock}
  - {<<: *calico, id: calico-handle, operation: CREATE, resource: ipamhandles, kind: IPAMHandle}
  - {<<: *calico, id: calico-new-block, operation: CREATE, resource: ipamblocks, kind: IPAMBlock, when: new-node}
  - {<<: *calico, id: calico-affinity, operation: CREATE, resource: blockaffinities, kind: BlockAffinity, when: new-node}
  - {<<: *cilium, id: cilium-node, operation: UPDATE}
  - {<<: *cilium, id: cilium-new-node, operation: CREATE, when: new-node}
