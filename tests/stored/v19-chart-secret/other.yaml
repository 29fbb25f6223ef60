apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: other
  namespace: argocd
spec:
  source:
    repoURL: https://example.com/fleet.git
    path: other
  destination:
    server: https://kubernetes.default.svc
    namespace: gatekeeper-system
