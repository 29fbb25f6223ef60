about: The chart is installed on 1.32 (.vaplint.yaml), so it is rendered for 1.32; helm/helm pkg/action/action.go
  getCapabilities
exit: 1
files:
  .vaplint.yaml: |
    version: 1
    kubernetes_version: "1.32"
  charts/guards/Chart.yaml: |
    apiVersion: v2
    name: guards
    version: 1.0.0
  charts/guards/templates/vap.yaml: |
    {{- if semverCompare "<1.34-0" .Capabilities.KubeVersion.Version }}
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata:
      name: guard
    spec:
      failurePolicy: Fail
      paramKind:
        apiVersion: example.com/v1
        kind: Limit
      matchConstraints:
        resourceRules:
        - apiGroups: ["coordination.k8s.io"]
          apiVersions: ["*"]
          operations: [CREATE, UPDATE]
          resources: ["leases"]
      validations:
      - expression: "true"
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata:
      name: guard
    spec:
      policyName: guard
      validationActions: [Deny]
      paramRef:
        name: limit
        parameterNotFoundAction: Allow
    {{- end }}
  charts/guards/values.yaml: |
    guard:
      enabled: false
