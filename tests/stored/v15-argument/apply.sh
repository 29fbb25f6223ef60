kubectl apply -f "$1"
