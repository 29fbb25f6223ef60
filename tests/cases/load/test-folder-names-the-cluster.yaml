about: An error, but not in a cluster named after the fixture folder test/suite/allow_non_prod_domain
run: vaplint check --format json
exit: 1
lacks: '"(name|clusters)": \[? ?"[^"]*allow_non_prod'
origin: https://github.com/example/platform.git
files:
  resources/constraint.yaml: |
    apiVersion: constraints.gatekeeper.sh/v1beta1
    kind: K8sRequireOwner
    metadata:
      name: require-owner
    spec:
      match:
        kinds:
          - apiGroups: [apps]
            kinds: [Deployment]
  resources/template.yaml: |
    apiVersion: templates.gatekeeper.sh/v1
    kind: ConstraintTemplate
    metadata:
      name: k8srequireowner
    spec:
      crd:
        spec:
          names:
            kind: K8sRequireOwner
      targets:
        - target: admission.k8s.gatekeeper.sh
          code:
            - engine: K8sNativeValidation
              source:
                validations:
                  - expression: "has(variables.anyObject.metadata.labels)"
  test/suite/allow_non_prod_domain/case.yaml: |
    apiVersion: v1
    kind: Namespace
    metadata:
      name: shop
