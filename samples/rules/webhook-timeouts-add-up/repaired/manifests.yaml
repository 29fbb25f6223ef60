apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: mesh}
webhooks:
  - name: mesh.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {service: {name: mesh, namespace: mesh}}
    failurePolicy: Ignore
    timeoutSeconds: 5
    rules:
      - {apiGroups: [""], apiVersions: ["*"], operations: [CREATE], resources: [pods]}
  - name: vault.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {service: {name: vault, namespace: vault}}
    failurePolicy: Ignore
    timeoutSeconds: 5
    rules:
      - {apiGroups: [""], apiVersions: ["*"], operations: [CREATE], resources: [pods]}
