apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: a
  namespace: flux-system
spec:
  path: ./infra
  sourceRef:
    kind: GitRepository
    name: flux-system
