about: An error on a restart, since az aks stop and start loses every pod.
run: vaplint check --format json
exit: 1
has: '"when": \[[^]]*"restart"'
files:
  .vaplint.yaml: |
    version: 1
    distributions: [aks]
    kubernetes_version: '1.34'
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
        resources: [nodes]
        operations: [CREATE]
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
