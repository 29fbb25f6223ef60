apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: apps
  namespace: argocd
spec:
  source:
    repoURL: https://example.com/fleet.git
    path: apps
  destination:
    server: https://kubernetes.default.svc
    namespace: gatekeeper-system
