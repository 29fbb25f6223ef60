# Workloads that others wait for, known by a part of an image's name, or by their own whole name.
pod-network:
  - cilium/cilium
  - calico/node
  - flannel/flannel
  - flannel-io/flannel
  - coreos/flannel
  - siderolabs/flannel
  - kube-router
  - kube-proxy
  - amazon-k8s-cni
  - antrea-agent
  - weave-kube
  - kindnetd
  - kube-ovn
  - ovn-kubernetes
  - multus-cni
  - azure-cns
  - hardened-calico
  - hardened-flannel
  - mirrored-cilium-cilium
  - calico-node
  - ovnkube-node # OpenShift's images have only digests
dns: [coredns, k8s-dns-kube-dns, dns-default]
certificates: [cert-manager-controller]
