id: gke-autopilot
title: GKE Autopilot
# Dynatrace/dynatrace-operator issue 2194 shows the selector, and open-policy-agent/gatekeeper issue 2380 the refusal.
note: >-
  GKE Autopilot is assumed to keep webhooks off its own namespaces, such as kube-system.
  It refuses a webhook whose rule names every group and resource.
webhooks:
  spared_namespaces: [kube-system, gke-gmp-system, gke-managed-cim]
detect:
  - {kind: Node, name: "gk3-*"}
recovery:
  kubectl: kubectl
  where: from wherever you reach the cluster
requests: []
