envsubst < bootstrap/prod/all.yaml > /tmp/all.yaml
kubectl apply -f /tmp/all.yaml
