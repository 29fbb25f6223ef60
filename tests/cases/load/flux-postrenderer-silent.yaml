about: postRenderers patches are applied; this one widens the policy to all resources;
  fluxcd/helm-controller internal/postrender/kustomize.go
exit: 1
files:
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
        - apiGroups: ["example.com"]
          apiVersions: ["*"]
          operations: [CREATE, UPDATE]
          resources: ["widgets"]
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
    guard:
      enabled: false
  clusters/prod/r.yaml: |
    apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata: {name: guards, namespace: flux-system}
    spec:
      interval: 1h
      chart:
        spec:
          chart: ./charts/guards
          sourceRef: {kind: GitRepository, name: flux-system}
      postRenderers:
      - kustomize:
          patches:
          - target: {kind: ValidatingAdmissionPolicy}
            patch: |
              - {op: add, path: /spec/matchConstraints/resourceRules/-, value: {apiGroups: ["*"], apiVersions: ["*"], operations: ["*"], resources: ["*"]}}
