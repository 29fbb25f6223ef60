apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: guard
  namespace: guard-system
spec:
  chart:
    spec:
      chart: guard
      version: 1.0.0
      sourceRef:
        kind: HelmRepository
        name: guard
  values: {}
