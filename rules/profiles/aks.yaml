# Sources are paths in MicrosoftDocs/azure-aks-docs.
id: aks
title: AKS
# `az aks stop` drains every node, and `az aks start` brings new ones (articles/aks/start-stop-cluster.md).
restart_includes: [pods-lost, new-node]
note: >-
  AKS is assumed to keep webhooks off kube-system, unless they are marked admissions.enforcer/disabled.
  That exempts no cluster-scoped write.
# articles/aks/faq.yml describes the enforcer. kubernetes/autoscaler issue 7392 lists AKS's own webhook.
webhooks:
  spared_namespaces: [kube-system]
  unless_marked: admissions.enforcer/disabled
  hosted_services: [ccp-webhook]
namespace_labels:
  kube-system: {control-plane: "true", kubernetes.azure.com/managedby: aks}
detect:
  - {kind: Node, label: "kubernetes.azure.com/*"}
  - {kind: MutatingWebhookConfiguration, name: "aks-*"}
recovery:
  kubectl: kubectl
  where: from wherever you reach the cluster
requests:
  - id: aks-konnectivity-agent
    operation: CREATE
    group: ""
    version: v1
    resource: pods
    namespace: kube-system
    name: "konnectivity-agent-*"
    labels: {app: konnectivity-agent}
    varying_labels: [pod-template-hash, "kubernetes.azure.com/*"]
    user: "system:serviceaccount:kube-system:replicaset-controller"
    groups: ["system:serviceaccounts", "system:serviceaccounts:kube-system"]
    impact: delay
    when: pods-lost
    provides: [pod-network]
    effect: the control plane has no tunnel to webhooks in the cluster
    source: articles/aks/core-aks-concepts.md
