names: [flannel]
repositories: [flannel-io]
upstream: https://github.com/flannel-io/flannel
has_gates: false
checked: [0.22.0, 0.26.0, 0.28.9]
check: {path: chart/kube-flannel}

objects:
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: kube-flannel-ds, namespace: "${Release.Namespace}"}
    spec:
      template:
        metadata: {labels: {app: flannel, tier: node}}
        spec:
          hostNetwork: true
          serviceAccountName: flannel
          containers: [{name: kube-flannel, image: flannel-io/flannel}]
