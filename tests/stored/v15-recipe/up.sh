make render | kubectl apply -f -
