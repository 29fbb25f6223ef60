# The policy engine exempts the mesh.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: engine
webhooks:
  - name: engine.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig:
      service: {name: engine, namespace: engine-system}
    failurePolicy: Fail
    timeoutSeconds: 3
    rules:
      - {apiGroups: [""], apiVersions: ["*"], operations: [CREATE], resources: [pods]}
    namespaceSelector:
      matchExpressions:
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, engine-system, mesh-system]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: mesh
webhooks:
  - name: mesh.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig:
      service: {name: mesh, namespace: mesh-system}
    failurePolicy: Fail
    timeoutSeconds: 3
    rules:
      - {apiGroups: [""], apiVersions: ["*"], operations: [CREATE], resources: [pods]}
    namespaceSelector:
      matchLabels: {injection: enabled}
---
apiVersion: v1
kind: Service
metadata: {name: engine, namespace: engine-system}
spec:
  selector: {app: engine}
  ports: [{port: 443}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: engine, namespace: engine-system}
spec:
  selector:
    matchLabels: {app: engine}
  template:
    metadata:
      labels: {app: engine}
    spec:
      containers:
        - {name: engine, image: example/engine}
---
apiVersion: v1
kind: Service
metadata: {name: mesh, namespace: mesh-system}
spec:
  selector: {app: mesh}
  ports: [{port: 443}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: mesh, namespace: mesh-system}
spec:
  selector:
    matchLabels: {app: mesh}
  template:
    metadata:
      labels: {app: mesh}
    spec:
      containers:
        - {name: mesh, image: example/mesh}
---
apiVersion: v1
kind: Namespace
metadata:
  name: engine-system
  labels: {injection: enabled}
