names: [kyverno-policies]
repositories: [kyverno]
upstream: https://github.com/kyverno/kyverno
note: >-
  What each policy checks, its action, policyExclude and policyPreconditions are left out. Kyverno applies them after
  its webhook is called, so they do not change which requests wait for it.
checked: [2.7.0, 3.0.4, 3.3.4, 3.8.0, 3.9.0]
check:
  path: charts/kyverno-policies
  tag: kyverno-policies-chart-${Chart.Version}
  ignore: [validate, validations, variables, context, preconditions, background, skipBackgroundRequests,
    validationFailureAction, validationActions, auditAnnotations]

values:
  failurePolicy: {default: Fail, try: [Ignore]}
  podSecurityStandard: {default: baseline, try: [restricted, privileged]}
  podSecurityPolicies: {try: [[disallow-host-path, restrict-volume-types]], with: {podSecurityStandard: custom}}
  includeRestrictedPolicies: {try: [[restrict-volume-types]]}
  includeOtherPolicies: {try: [[require-non-root-groups]]}
  autogenControllers: {try: [none]}
  policyKind: {versions: ">=3.1.1", try: [Policy]}
  policyType:
    versions: ">=3.7.0"
    default: {$version: ">=3.9.0", then: ValidatingPolicy, else: ClusterPolicy}
    try: [ClusterPolicy, ValidatingPolicy]
  vpolExclude.excludeNamespaces:
    versions: ">=3.8.0"
    try: [[kube-system, network]]
    with: {policyType: ValidatingPolicy}
  customPolicies:
    versions: ">=3.3.0"
    try: [[{apiVersion: kyverno.io/v1, kind: ClusterPolicy, metadata: {name: own}, spec: {failurePolicy: Ignore}}]]

define:
  # The names of each policy's rules.
  baseline:
    disallow-capabilities: [adding-capabilities]
    disallow-host-namespaces: [host-namespaces]
    disallow-host-path: [host-path]
    disallow-host-ports: [host-ports-none]
    disallow-host-process: [host-process-containers]
    disallow-privileged-containers: [privileged-containers]
    disallow-proc-mount: [check-proc-mount]
    disallow-selinux: [selinux-type, selinux-user-role]
    restrict-apparmor-profiles: [app-armor]
    restrict-seccomp: [check-seccomp]
    restrict-sysctls: [check-sysctls]
  restricted:
    disallow-capabilities-strict: [require-drop-all, adding-capabilities-strict]
    disallow-privilege-escalation: [privilege-escalation]
    require-run-as-non-root-user: [run-as-non-root-user]
    require-run-as-nonroot: [run-as-non-root]
    restrict-seccomp-strict: [check-seccomp-strict]
    restrict-volume-types: [restricted-volumes]
  other:
    require-non-root-groups: [check-runasgroup, check-supplementalgroups, check-fsgroup]
  is_listed: {$and: [{$eq: ["${podSecurityStandard}", custom]}, {$in: ["${policy.key}", "${podSecurityPolicies}"]}]}
  manifest: {$if: {$eq: ["${policyType}", ValidatingPolicy]}, then: "${cel_policy}", else: "${rule_policy}"}
  rule_policy:
    apiVersion: kyverno.io/v1
    kind: {$first: ["${policyKind}", ClusterPolicy]}
    metadata:
      name: ${policy.key}
      namespace: {$if: {$eq: ["${policyKind}", Policy]}, then: "${Release.Namespace}"}
      annotations:
        pod-policies.kyverno.io/autogen-controllers: {$if: "${autogenControllers}", then: "${autogenControllers}"}
    spec:
      failurePolicy: ${failurePolicy}
      rules:
        $each: ${policy.value}
        as: rule
        do: {name: "${rule}", match: {any: [{resources: {kinds: [Pod]}}]}, validate: {pattern: {spec: {}}}}
  namespace_field: {$version: ">=3.9.0", then: request.namespace, else: object.metadata.namespace}
  quoted_namespaces: {$join: ["${vpolExclude.excludeNamespaces}", "', '"]}
  cel_policy:
    $unmodelled:
      [vpolExclude.excludeResourceRules, vpolExclude.excludeSubjects, vpolExclude.matchConditions, vpolExcludeByPolicy]
    apiVersion: policies.kyverno.io/v1beta1
    kind: ValidatingPolicy
    metadata: {name: "${policy.key}"}
    spec:
      failurePolicy: ${failurePolicy}
      matchConstraints:
        resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE, UPDATE]}]
      matchConditions:
        $if: ${vpolExclude.excludeNamespaces}
        then: [{name: exclude-namespaces, expression: "!(${namespace_field} in ['${quoted_namespaces}'])"}]
      validations: [{expression: "true"}]

objects:
  - $each: ${baseline}
    as: policy
    do:
      $if: {$or: [{$in: ["${podSecurityStandard}", [baseline, restricted]]}, "${is_listed}"]}
      then: ${manifest}
  - $each: ${restricted}
    as: policy
    do:
      $if:
        $or:
          - $eq: ["${podSecurityStandard}", restricted]
          - $in: ["${policy.key}", "${includeRestrictedPolicies}"]
          - ${is_listed}
      then: ${manifest}
  - $each: ${other}
    as: policy
    do: {$if: {$in: ["${policy.key}", "${includeOtherPolicies}"]}, then: "${manifest}"}
  - {$each: "${customPolicies}", as: policy, do: {$yaml: "${policy}"}}
