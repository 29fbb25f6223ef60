about: An error, since object != null is certainly true on CREATE and UPDATE.
exit: 1
files:
  w.yaml: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata: {name: w}
    webhooks:
    - name: w.example.com
      admissionReviewVersions: [v1]
      sideEffects: None
      clientConfig: {service: {name: w, namespace: w}}
      rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [nodes]}]
      matchConditions:
      - {name: c, expression: "object != null"}
