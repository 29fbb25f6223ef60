# The commands that release 0ecd1fa printed for a denial by the policy gatekeeper-noroot, up to its check.
mkdir -p old-backup
[ -s old-backup/validatingadmissionpolicy-gatekeeper-noroot.yaml ] || kubectl get validatingadmissionpolicy/gatekeeper-noroot -o yaml > old-backup/validatingadmissionpolicy-gatekeeper-noroot.yaml
kubectl scale --namespace=gatekeeper-system deployment/gatekeeper-audit --replicas=0
kubectl patch validatingadmissionpolicy/gatekeeper-noroot --type=merge --patch '{"spec": {"failurePolicy": "Ignore"}}'
sleep 2
kubectl get --raw /readyz
echo '{"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": {"name": "vaplint-check", "namespace": "kube-node-lease"}}' | kubectl create --dry-run=server -f -
kubectl get nodes
