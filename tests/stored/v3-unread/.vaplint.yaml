version: 1

# Fail on input that vaplint cannot read, unless the baseline accepts it.
strict: true
# The warnings and the unread input that you accept. To record them anew, and any errors with them:
#   vaplint check --write-baseline .vaplint-baseline.json
baseline: .vaplint-baseline.json

# State what vaplint cannot detect. It makes findings certain, and removes those about other distributions.
# distributions: [kubeadm] # aks, eks, gke, gke-autopilot, k0s, k3s, kubeadm, openshift, rke2, talos
# kubernetes_version: "1.36"
