apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: hook
webhooks:
  - name: hook.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig:
      service: {name: hook, namespace: hook}
    rules:
      - {apiGroups: ["*"], apiVersions: ["*"], operations: ["*"], resources: [pods, leases]}
