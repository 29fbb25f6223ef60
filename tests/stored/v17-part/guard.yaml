apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: guard
spec:
  source:
    repoURL: https://example.com/fleet
    path: apps/bootstrap/prod
  destination:
    server: https://kubernetes.default.svc
