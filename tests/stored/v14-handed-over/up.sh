kubectl apply -f guard.yaml
