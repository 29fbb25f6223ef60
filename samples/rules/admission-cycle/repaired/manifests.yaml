apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: mesh}
webhooks:
  - name: mesh.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {service: {name: mesh, namespace: mesh}}
    failurePolicy: Fail
    timeoutSeconds: 3
    rules:
      - {apiGroups: [""], apiVersions: ["*"], operations: [CREATE], resources: [pods]}
    namespaceSelector:
      matchLabels: {injection: enabled}
---
apiVersion: v1
kind: Namespace
metadata: {name: mesh}
