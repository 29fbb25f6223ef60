apiVersion: v1
kind: Secret
metadata:
  name: demo
  namespace: argocd
  labels:
    argocd.argoproj.io/secret-type: cluster
stringData:
  name: demo
  server: https://demo.example.com
