apiVersion: ran.openshift.io/v1
kind: PolicyGenTemplate
metadata:
  name: common
  namespace: policies
spec:
  sourceFiles:
    - fileName: guard.yaml
      policyName: config
