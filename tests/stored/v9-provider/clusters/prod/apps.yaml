apiVersion: fluxcd.controlplane.io/v1
kind: ResourceSetInputProvider
metadata: {name: guard, namespace: flux-system}
spec:
  type: Static
  defaultValues: {app: guard}
---
apiVersion: fluxcd.controlplane.io/v1
kind: ResourceSet
metadata: {name: apps, namespace: flux-system}
spec:
  inputsFrom: [{name: guard}]
  resources:
    - apiVersion: kustomize.toolkit.fluxcd.io/v1
      kind: Kustomization
      metadata: {name: << inputs.app >>, namespace: flux-system}
      spec:
        path: ./overlays/<< inputs.app >>
        sourceRef: {kind: GitRepository, name: flux-system}
