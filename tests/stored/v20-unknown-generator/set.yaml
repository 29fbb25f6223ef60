apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: guard
  namespace: argocd
spec:
  generators:
    - clusterDecisionResource:
        configMapRef: placement
  template:
    metadata:
      name: guard
    spec:
      source:
        repoURL: https://example.com/fleet.git
        path: guard
      destination:
        server: '{{server}}'
