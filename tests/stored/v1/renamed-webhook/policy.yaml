apiVersion: policies.kyverno.io/v1alpha1
kind: ValidatingPolicy
metadata: {name: nodes}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [nodes]}]
  validations: [{expression: "true"}]
