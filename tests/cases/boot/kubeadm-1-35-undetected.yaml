about: No finding on kubeadm, which is detected although its nodes lose the kubeadm annotation from 1.34.
run: vaplint check --fail-on warning
exit: 0
files:
  cluster.yaml: |
    apiVersion: v1
    kind: Node
    metadata:
      name: node-1
      labels: {node-role.kubernetes.io/control-plane: ''}
      annotations: {node.alpha.kubernetes.io/ttl: '0'}
    status:
      nodeInfo: {kubeletVersion: v1.35.4}
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: limits}
    spec:
      failurePolicy: Fail
      matchConstraints:
        resourceRules:
        - apiGroups: [apiextensions.k8s.io]
          apiVersions: ['*']
          resources: [customresourcedefinitions]
          operations: [UPDATE]
      validations:
      - {expression: 'true'}
      paramKind: {apiVersion: example.com/v1, kind: Limit}
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    metadata: {name: limits}
    spec:
      policyName: limits
      validationActions: [Deny]
      paramRef: {name: default, parameterNotFoundAction: Allow}
    ---
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: limits.example.com}
    spec:
      group: example.com
      scope: Cluster
      names: {kind: Limit, plural: limits}
      versions:
      - name: v1
        served: true
        storage: true
        schema:
          openAPIV3Schema: {type: object}
