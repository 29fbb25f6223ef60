cp -r bootstrap /tmp/
kubectl apply -f /tmp/bootstrap/prod
