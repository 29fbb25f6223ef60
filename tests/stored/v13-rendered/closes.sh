helm template a shop/shop --set failurePolicy=Fail > /tmp/all.yaml
kubectl apply -f /tmp/all.yaml
