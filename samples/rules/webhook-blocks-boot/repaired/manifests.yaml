apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: tenancy}
webhooks:
  - name: tenancy.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {service: {name: tenancy, namespace: tenancy}}
    failurePolicy: Fail
    timeoutSeconds: 3
    rules:
      - {apiGroups: [""], apiVersions: ["*"], operations: [UPDATE], resources: [nodes]}
    matchConditions:
      - {name: only-tenants, expression: "'tenants' in request.userInfo.groups"}
