# The tenant selector cannot exempt Nodes, which the CNI and the controllers must update.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: tenancy
webhooks:
  - name: tenancy.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig:
      service: {name: tenancy, namespace: tenancy-system}
    failurePolicy: Fail
    timeoutSeconds: 3
    rules:
      - {apiGroups: [""], apiVersions: ["*"], operations: [UPDATE], resources: [nodes]}
    namespaceSelector:
      matchExpressions:
        - {key: example.com/tenant, operator: Exists}
---
apiVersion: v1
kind: Service
metadata: {name: tenancy, namespace: tenancy-system}
spec:
  selector: {app: tenancy}
  ports: [{port: 443}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: tenancy, namespace: tenancy-system}
spec:
  selector:
    matchLabels: {app: tenancy}
  template:
    metadata:
      labels: {app: tenancy}
    spec:
      containers:
        - {name: tenancy, image: example/tenancy}
