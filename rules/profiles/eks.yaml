id: eks
title: EKS
detect:
  - {version: "*-eks-*"}
  - {kind: Node, label: "eks.amazonaws.com/*"}
  - {group: eksctl.io}
  - {kind: ConfigMap, name: aws-auth}
recovery:
  kubectl: kubectl
  where: from wherever you reach the cluster
requests:
  - id: eks-aws-node
    operation: CREATE
    group: ""
    version: v1
    resource: pods
    namespace: kube-system
    name: "aws-node-*"
    labels: {k8s-app: aws-node, app.kubernetes.io/name: aws-node, app.kubernetes.io/instance: aws-vpc-cni}
    varying_labels: [controller-revision-hash, pod-template-generation]
    user: "system:serviceaccount:kube-system:daemon-set-controller"
    groups: ["system:serviceaccounts", "system:serviceaccounts:kube-system"]
    impact: delay
    when: [pods-lost, new-node]
    provides: [pod-network]
    effect: replaced nodes get no pod network
    source: aws/amazon-vpc-cni-k8s/config/master/aws-k8s-cni.yaml
