about: 'A warning: aggregated APIs stay unavailable while their status cannot be written.'
run: vaplint check --fail-on warning
exit: 1
files:
  .vaplint.yaml: |
    version: 1
    distributions: [kubeadm]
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
      - apiGroups: [apiregistration.k8s.io]
        apiVersions: ['*']
        resources: [apiservices/status]
        operations: [UPDATE]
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
