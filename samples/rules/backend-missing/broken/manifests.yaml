apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: edge, resourceVersion: "7"}
webhooks:
  - name: edge.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {service: {name: edge, namespace: edge}}
    failurePolicy: Fail
    timeoutSeconds: 3
    rules:
      - {apiGroups: [networking.k8s.io], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [ingresses]}
---
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Service
    metadata: {name: kubernetes, namespace: default, resourceVersion: "7"}
    spec: {clusterIP: 10.96.0.1}
