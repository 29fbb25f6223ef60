apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: guard
  namespace: argocd
spec:
  source:
    repoURL: https://example.com/fleet.git
    path: policies
  destination:
    server: https://kubernetes.default.svc
    namespace: policies
