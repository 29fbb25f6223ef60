apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: one
  namespace: argocd
spec:
  source:
    repoURL: https://example.com/fleet.git
    path: other
    plugin:
      name: secrets
  destination:
    server: https://kubernetes.default.svc
    namespace: gatekeeper-system
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: two
  namespace: argocd
spec:
  source:
    repoURL: https://example.com/fleet.git
    path: other
    plugin:
      name: secrets
  destination:
    server: https://kubernetes.default.svc
    namespace: gatekeeper-system
