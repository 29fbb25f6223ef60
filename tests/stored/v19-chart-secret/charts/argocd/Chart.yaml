apiVersion: v2
name: argocd
version: 1.0.0
