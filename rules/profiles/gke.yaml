id: gke
title: GKE
detect:
  - {version: "*-gke.*", unless_detected: gke-autopilot}
  - {kind: Node, label: "cloud.google.com/gke-*", unless_detected: gke-autopilot}
recovery:
  kubectl: kubectl
  where: from wherever you reach the cluster
requests:
  # GKE's own manifest is not public. The source is upstream's add-on, so the controller that sends this is left open.
  - id: gke-konnectivity-agent
    operation: CREATE
    group: ""
    version: v1
    resource: pods
    namespace: kube-system
    name: "konnectivity-agent-*"
    labels: {k8s-app: konnectivity-agent}
    user: "system:serviceaccount:kube-system:*"
    groups: ["system:serviceaccounts", "system:serviceaccounts:kube-system"]
    impact: delay
    when: pods-lost
    provides: [pod-network]
    effect: the control plane has no tunnel to webhooks in the cluster
    source: kubernetes/kubernetes/cluster/gce/addons/konnectivity-agent/konnectivity-agent-ds.yaml
