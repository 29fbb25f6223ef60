# The deployers that put a gate back after it is opened, and the workloads that do it in a stock installation.
# `groups` and `marks` (label and annotation prefixes) show one in manifests.
Flux:
  namespace: flux-system
  workloads: [deployment/kustomize-controller, deployment/helm-controller]
  groups: [kustomize.toolkit.fluxcd.io, helm.toolkit.fluxcd.io]
  marks: [kustomize.toolkit.fluxcd.io/, helm.toolkit.fluxcd.io/]
Argo CD:
  namespace: argocd
  workloads: [statefulset/argocd-application-controller]
  groups: [argoproj.io]
  marks: [argocd.argoproj.io/]
