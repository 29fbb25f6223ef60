about: An error, in cluster prod/00, and no "not read ... pass --allow-network" for a path that is in the repository
exit: 1
lacks: allow-network
origin: https://github.com/example/platform.git
files:
  apps/admin/prod/00/kustomization.yaml: |
    resources: [owner.yaml]
  apps/admin/prod/00/owner.yaml: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata:
      name: require-owner
    spec:
      failurePolicy: Fail
      paramKind:
        apiVersion: policy.example.com/v1
        kind: OwnerRule
      matchConstraints:
        resourceRules:
          - apiGroups: ["*"]
            apiVersions: ["*"]
            operations: [CREATE, UPDATE]
            resources: ["*"]
      validations:
        - expression: "true"
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata:
      name: require-owner
    spec:
      policyName: require-owner
      validationActions: [Deny]
      paramRef:
        name: default
        parameterNotFoundAction: Allow
  clusters/prod/00/kustomization.yaml: |
    resources: [sync.yaml]
  clusters/prod/00/sync.yaml: |
    apiVersion: source.toolkit.fluxcd.io/v1
    kind: GitRepository
    metadata: {name: config, namespace: flux-system}
    spec: {interval: 1m, url: "https://github.com/example/platform.git"}
    ---
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata: {name: flux-system, namespace: flux-system}
    spec:
      path: ./clusters/prod/00
      sourceRef: {kind: GitRepository, name: config}
      postBuild: {substitute: {ENVIRONMENT: prod, CLUSTER: "00"}}
    ---
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata: {name: admin, namespace: flux-system}
    spec:
      path: ./apps/admin/${ENVIRONMENT}/${CLUSTER}
      sourceRef: {kind: GitRepository, name: config}
