objects:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata:
      name: hook
    webhooks:
      - name: hook.example.com
        clientConfig:
          service:
            name: hook
            namespace: hook
        timeoutSeconds: 2
        sideEffects: None
        admissionReviewVersions: [v1]
