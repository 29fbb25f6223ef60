case $1 in
  prod) DIR=bootstrap/prod ;;
esac
kubectl apply -f "$DIR"
