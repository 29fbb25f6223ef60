# What `vaplint rehearse` needs to know of a real API server.
# The API version of MutatingAdmissionPolicy, from each release on.
mutating_policy_api: {"1.32": v1alpha1, "1.34": v1beta1, "1.36": v1}
shared:
  - &template
    metadata: {labels: {app: rehearsal}}
    spec: &pod {containers: [{name: main, image: none}]}
  - &workload {spec: {selector: {matchLabels: {app: rehearsal}}, template: *template}}
  - &role {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
# Validation comes before validating admission, so each request needs a valid object. A resource that is not
# listed needs only metadata. `metadata.name` is used where the request's name varies.
bodies:
  apiservices:
    metadata: {name: v1.rehearsal.example}
    spec: {group: rehearsal.example, version: v1, groupPriorityMinimum: 1, versionPriority: 1}
  certificatesigningrequests:
    spec:
      signerName: example.com/rehearsal
      usages: [client auth]
      request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHVE1FY0NBUUF3RkRFU01CQUdBMVVFQXd3SmNtVm9aV0Z5YzJGc01Db3dCUVlESzJWd0F5RUFPZ045NjBnVQorSElpaFBoMW5UbHRuWFRKdXhQZy91c2gxWUsvWVNCV3ZGT2dBREFGQmdNclpYQURRUUM1dnNWa24yVlp3dEdzCnhBdHFNM0R1d2p2TW5OMzV4WEpxY0s1amlJMkZWT01VN25NNEtFeWx4OUQ0Y2pHL243MlBZNXhBV1FFbXoyOEwKUUVBUWFQd0YKLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
  clusterrolebindings: {roleRef: *role}
  controllerrevisions: {revision: 1, data: {}}
  csinodes: {spec: {drivers: []}}
  daemonsets: *workload
  deployments: *workload
  endpointslices: {addressType: IPv4}
  flowschemas: {spec: {priorityLevelConfiguration: {name: catch-all}}}
  horizontalpodautoscalers: {spec: {maxReplicas: 1, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: none}}}
  ipaddresses:
    metadata: {name: 198.51.100.77}
    spec: {parentRef: {group: "", resource: services, namespace: default, name: rehearsal}}
  jobs: {spec: {template: {spec: {<<: *pod, restartPolicy: Never}}}}
  networkpolicies: {spec: {podSelector: {}}}
  pods: {spec: *pod}
  pods/binding: {kind: Binding, target: {name: rehearsal}}
  pods/eviction: {apiVersion: policy/v1, kind: Eviction}
  priorityclasses: {metadata: {name: system-cluster-critical}, value: 2000000000}
  prioritylevelconfigurations: {spec: {type: Limited, limited: {limitResponse: {type: Reject}}}}
  replicasets: *workload
  rolebindings: {roleRef: *role}
  serviceaccounts/token: {apiVersion: authentication.k8s.io/v1, kind: TokenRequest, spec: {}}
  servicecidrs: {spec: {cidrs: [10.0.0.0/24]}}
  services: {spec: {clusterIP: None}}
  statefulsets: *workload
  subjectaccessreviews: {spec: {user: rehearsal, nonResourceAttributes: {path: /, verb: get}}}
  tokenreviews: {kind: TokenReview, spec: {token: none}}
