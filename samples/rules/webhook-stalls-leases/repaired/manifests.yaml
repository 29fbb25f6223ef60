apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: audit}
webhooks:
  - name: audit.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {service: {name: audit, namespace: audit}}
    failurePolicy: Ignore
    timeoutSeconds: 2
    rules:
      - {apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: ["*"]}
