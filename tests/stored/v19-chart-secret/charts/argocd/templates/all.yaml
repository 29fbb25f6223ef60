apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  name: edge
spec:
  target:
    template:
      metadata:
        labels:
          argocd.argoproj.io/secret-type: cluster
          guarded: "yes"
