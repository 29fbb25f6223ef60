apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop
spec:
  source:
    repoURL: https://example.com/fleet
    path: apps/shop
  destination:
    server: https://kubernetes.default.svc
