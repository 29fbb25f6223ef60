# How Gatekeeper behaves, by version. From open-policy-agent/gatekeeper.
# The latest patch of each minor release; the last is the newest known.
releases: ["3.14.2", "3.15.1", "3.16.3", "3.17.2", "3.18.3", "3.19.3", "3.20.1", "3.21.1", "3.22.2", "3.23.0"]
behaves_like: {3.24.0-beta.0: "3.23.0"}
# What a distributor adds to the version in its git tags, as in Big Bang's 3.22.0-bb.1.
package_suffix: '-bb\.\d+$'
# Each entry changes the one before it.
behaviour:
  - since: "0.0"
    generation: none
    failure_policy: Ignore
    generate_operation: false
    dryrun_binds: false
    kind_in_binding_name: false
    withdraws_bindings: false
    driver_off_unbinds: false # whether turning the CEL driver off is known to remove a CEL-only template's binding
    own_namespace_by_name: false
    chart_takes_conditions: false
    flags: {} # those that exist, with their defaults
  - {since: "3.11", own_namespace_by_name: true}
  - {since: "3.16", generation: label, chart_takes_conditions: true, flags: {vap-enforcement: GATEKEEPER_DEFAULT}}
  - since: "3.17"
    generation: flags
    flags:
      default-create-vap-for-templates: "false"
      default-create-vap-binding-for-constraints: "false"
      enable-k8s-native-validation: "true"
  - {since: "3.18", failure_policy: Fail, generate_operation: true}
  - since: "3.20"
    dryrun_binds: true
    flags: {default-create-vap-for-templates: "true", default-create-vap-binding-for-constraints: "true"}
  - {since: "3.21", flags: {sync-vap-enforcement-scope: "false"}}
  - {since: "3.22", driver_off_unbinds: true, flags: {sync-vap-enforcement-scope: "true"}}
  - {since: "3.22.1", kind_in_binding_name: true, withdraws_bindings: true}
  - {since: "3.24", flags: {default-k8s-native-validation-failure-policy: Fail}}
# A word after one of these flags is not its value, and ends the flags.
boolean_flags:
  - default-create-vap-for-templates
  - default-create-vap-binding-for-constraints
  - enable-k8s-native-validation
  - sync-vap-enforcement-scope
  - log-denies
  - logtostderr
chart:
  names: [gatekeeper, rancher-gatekeeper]
  repositories: [open-policy-agent, openpolicyagent]
  other_projects: [gogatekeeper]
  namespace: gatekeeper-system
  service: gatekeeper-webhook-service
  deployment: gatekeeper-controller-manager
  pod_labels:
    app: gatekeeper
    chart: gatekeeper
    control-plane: controller-manager
    gatekeeper.sh/operation: webhook
    gatekeeper.sh/system: "yes"
  ignore_label: admission.gatekeeper.sh/ignore
  flags:
    defaultCreateVAPForTemplates: default-create-vap-for-templates
    defaultCreateVAPBindingForConstraints: default-create-vap-binding-for-constraints
    defaultK8sNativeValidationFailurePolicy: default-k8s-native-validation-failure-policy
    enableK8sNativeValidation: enable-k8s-native-validation
    syncVAPEnforcementScope: sync-vap-enforcement-scope
    vapEnforcement: vap-enforcement
  # Patterns for the values that switch a webhook, the generation of policies, or a part of those. Flags are apart.
  switches: [disableValidatingWebhook, disableMutation, experimentalEnableMutation, enableDeleteOperations,
    enableConnectOperations, disableAudit, "audit.disable*Operation", controllerManager.disableGenerateOperation,
    controllerManager.hostNetwork, "post*.labelNamespace.enabled"]
  audit_only_flags: [sync-vap-enforcement-scope] # the chart does not pass these to the controller manager
  subresources:
    - pods/ephemeralcontainers
    - pods/exec
    - pods/log
    - pods/eviction
    - pods/portforward
    - pods/proxy
    - pods/attach
    - pods/binding
    - deployments/scale
    - replicasets/scale
    - statefulsets/scale
    - replicationcontrollers/scale
    - services/proxy
    - nodes/proxy
    - services/status
  # `values` starts the name of each value that shapes the webhook.
  webhooks:
    - name: validation.gatekeeper.sh
      kind: ValidatingWebhookConfiguration
      configuration: gatekeeper-validating-webhook-configuration
      values: validatingWebhook
      disabled_by: disableValidatingWebhook
      failure_policy: [validatingWebhookFailurePolicy, Ignore]
      timeout: 3
      extra_operations: {enableDeleteOperations: DELETE, enableConnectOperations: CONNECT}
    - name: check-ignore-label.gatekeeper.sh
      kind: ValidatingWebhookConfiguration
      configuration: gatekeeper-validating-webhook-configuration
      values: validatingWebhook
      disabled_by: disableValidatingWebhook
      failure_policy: [validatingWebhookCheckIgnoreFailurePolicy, Fail]
      timeout: 3
      only_resource: namespaces
    - name: mutation.gatekeeper.sh
      kind: MutatingWebhookConfiguration
      configuration: gatekeeper-mutating-webhook-configuration
      values: mutatingWebhook
      disabled_by: disableMutation
      failure_policy: [mutatingWebhookFailurePolicy, Ignore]
      timeout: 1
      # The first entry that fits the chart's version applies. With `enabled_by`, no value sets the timeout.
      older:
        - {before: "3.4", absent: true}
        - {before: "3.5.2", enabled_by: experimentalEnableMutation, timeout: 30} # the default of v1beta1
        - {before: "3.7", enabled_by: experimentalEnableMutation, timeout: 3}

# From gatekeeper/gatekeeper-operator and its successor stolostron/gatekeeper-operator.
# It installs the chart's stock objects. It ignores spec.image.image, and runs the image that it was released with.
operator:
  name: gatekeeper # it acts on no resource of another name
  package: gatekeeper-operator
  openshift_namespace: openshift-gatekeeper-system
  openshift_signs: [openshift-]
  namespace_variable: GATEKEEPER_TARGET_NAMESPACE
  image_variable: RELATED_IMAGE_GATEKEEPER
  # `switch` is the field of the spec that disables a webhook. The first of `settings` that is present shapes it.
  webhooks:
    validation.gatekeeper.sh: {switch: validatingWebhook, settings: [webhook]}
    check-ignore-label.gatekeeper.sh: {switch: validatingWebhook, settings: []}
    mutation.gatekeeper.sh: {switch: mutatingWebhook, settings: [mutatingWebhookConfig, webhook]}

# For `vaplint recover`: the workloads that put a gate back in a stock installation, and how its gates' names start.
recovery:
  namespace: gatekeeper-system
  workloads: [deployment/gatekeeper-audit]
  gate_names: "gatekeeper-"
  warnings:
    - "Deleting a generated policy alone is useless: Gatekeeper puts it back at once."
    - "Do not delete a ConstraintTemplate: that deletes all its Constraints."
    - "Do not delete Gatekeeper's webhook: its policies then widen to everything."
