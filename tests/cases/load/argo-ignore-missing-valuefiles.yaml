about: With ignoreMissingValueFiles a missing file is simply skipped; argoproj/argo-cd
  reposerver/repository/repository.go getResolvedValueFiles
exit: 1
files:
  apps/a.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: guards, namespace: argocd}
    spec:
      project: default
      destination: {server: "https://kubernetes.default.svc", namespace: guards}
      source:
        repoURL: https://git.example.com/org/fleet.git
        targetRevision: HEAD
        path: charts/guards
        helm:
          ignoreMissingValueFiles: true
          valueFiles: [values-prod.yaml]
  charts/guards/Chart.yaml: |
    apiVersion: v2
    name: guards
    version: 1.0.0
  charts/guards/templates/vap.yaml: |
    {{- if .Values.guard.enabled }}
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
      enabled: true
