apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: guard
spec:
  paramKind:
    apiVersion: policy.example.com/v1
    kind: Limit
  matchConstraints:
    resourceRules:
      - apiGroups: [etcd.k0sproject.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources: [etcdmembers]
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
