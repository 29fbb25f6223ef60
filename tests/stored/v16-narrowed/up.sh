case $1 in
  dev) ENV=dev ;;
esac
kubectl apply -f "bootstrap/$ENV"
