about: --set resources[0]=.. and resources[1]=.. build one list; helm/helm pkg/strvals/parser.go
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
          parameters:
          - {name: "resources[0]", value: leases}
          - {name: "resources[1]", value: widgets}
  charts/guards/Chart.yaml: |
    apiVersion: v2
    name: guards
    version: 1.0.0
  charts/guards/templates/vap.yaml: |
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
          resources: {{ toJson .Values.resources }}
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
  charts/guards/values.yaml: |
    resources: [widgets]
