# RKE2 cannot write its serving Secret, so its servers do not share a certificate.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: secrets
webhooks:
  - name: secrets.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig:
      service: {name: secrets, namespace: secrets-system}
    failurePolicy: Fail
    timeoutSeconds: 3
    rules:
      - {apiGroups: [""], apiVersions: ["*"], operations: [CREATE], resources: [secrets]}
---
apiVersion: v1
kind: Node
metadata: {name: server-1}
status:
  nodeInfo: {kubeletVersion: v1.33.4+rke2r1}
