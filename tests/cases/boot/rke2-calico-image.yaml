about: A cycle through calico-node, under the name that RKE2 gives its image.
exit: 1
files:
  .vaplint.yaml: |
    version: 1
    distributions: [rke2]
    kubernetes_version: '1.35'
  cluster.yaml: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata: {name: guard}
    webhooks:
    - name: guard.example.com
      admissionReviewVersions: [v1]
      sideEffects: None
      failurePolicy: Fail
      timeoutSeconds: 3
      clientConfig:
        service: {namespace: guard, name: guard}
      rules:
      - apiGroups: ['']
        apiVersions: ['*']
        resources: [pods]
        operations: [CREATE]
      namespaceSelector:
        matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: [kube-system, guard]
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: guard, namespace: guard}
    spec:
      selector: {app: guard}
      ports:
      - {port: 443}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: guard, namespace: guard}
    spec:
      selector:
        matchLabels: {app: guard}
      template:
        metadata:
          labels: {app: guard}
        spec:
          containers:
          - {name: guard, image: 'example.com/guard:1'}
    ---
    apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: calico-node, namespace: calico-system}
    spec:
      selector:
        matchLabels: {app: calico-node}
      template:
        metadata:
          labels: {app: calico-node}
        spec:
          containers:
          - {name: calico-node, image: 'docker.io/rancher/mirrored-calico-node:v3.32.1'}
          hostNetwork: true
