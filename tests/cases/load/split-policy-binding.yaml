about: 'An error: vap/ and bindings/ are one cluster'
exit: 1
files:
  bindings/b.yaml: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata:
      name: limits
    spec:
      policyName: limits
      validationActions: [Deny]
      paramRef:
        name: default
        parameterNotFoundAction: Deny
      matchResources:
        namespaceSelector:
          matchLabels:
            team: shop
  bindings/kustomization.yaml: |
    resources: [b.yaml]
  vap/kustomization.yaml: |
    resources: [p.yaml]
  vap/p.yaml: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata:
      name: limits
      annotations:
        description: Keeps teams within limits
    spec:
      failurePolicy: Fail
      paramKind:
        apiVersion: example.com/v1
        kind: Limit
      matchConstraints:
        resourceRules:
          - apiGroups: ["*"]
            apiVersions: ["*"]
            operations: [CREATE, UPDATE]
            resources: ["*"]
      validations:
        - expression: "true"
          message: over the limit
