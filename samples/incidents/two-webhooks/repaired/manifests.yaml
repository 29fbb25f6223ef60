# One of them exempts the other's namespace too.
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
      matchExpressions:
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, mesh-system, serving-system]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: serving
webhooks:
  - name: serving.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig:
      service: {name: serving, namespace: serving-system}
    failurePolicy: Fail
    timeoutSeconds: 3
    rules:
      - {apiGroups: [""], apiVersions: ["*"], operations: [CREATE], resources: [pods]}
    namespaceSelector:
      matchExpressions:
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, serving-system]}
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
kind: Service
metadata: {name: serving, namespace: serving-system}
spec:
  selector: {app: serving}
  ports: [{port: 443}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: serving, namespace: serving-system}
spec:
  selector:
    matchLabels: {app: serving}
  template:
    metadata:
      labels: {app: serving}
    spec:
      containers:
        - {name: serving, image: example/serving}
