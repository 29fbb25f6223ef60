# What Kyverno registers at run time. From kyverno/kyverno v1.10 to v1.19: pkg/controllers/webhook,
# pkg/admissionpolicy and charts/kyverno.
namespace: kyverno
service: kyverno-svc
deployment: kyverno-admission-controller
pod_labels: {app.kubernetes.io/component: admission-controller, app.kubernetes.io/instance: kyverno}
timeout: 10
excluded_namespaces: [kube-system] # besides its own
config_map: kyverno
# The version of Kyverno that a chart installs, up to the next entry. X.Y stands for its latest patch.
charts: {"2.6": "1.8", "2.7": "1.9", "3.0": "1.10", "3.1": "1.11", "3.2": "1.12", "3.3": "1.13.0", "3.3.3": "1.13",
  "3.4": "1.14", "3.5": "1.15", "3.6": "1.16", "3.7": "1.17", "3.8": "1.18", "3.9": "1.19"}
# The first version of Kyverno with each flag, field and behaviour. "1.0" means before 1.10, the oldest that was read.
since:
  autoUpdateWebhooks: "1.0"
  forceFailurePolicyIgnore: "1.0"
  generateValidatingAdmissionPolicy: "1.11"
  generateMutatingAdmissionPolicy: "1.15"
  excludeBootstrapResources: "1.19"
  admission: "1.11"
  config.matchConditions: "1.11"
  webhookConfiguration.matchConditions: "1.12"
  webhookConfiguration.failurePolicy: "1.13"
  webhookConfiguration.timeoutSeconds: "1.13"
  validate.cel.generate: "1.14" # before, every eligible ClusterPolicy gives a policy of its own name
  excludes_namespaces: "1.12"
  webhook_operations: "1.12" # a rule's operations reach the webhook
  webhook_exclusions: "1.13" # so does an exclusion by kind and operation
  webhooks_map: "1.13.1" # `webhooks` in the ConfigMap is a map, and no longer a list
  generated_replaces_webhook: "1.14"
  generates_policies: "1.15" # generateValidatingAdmissionPolicy is on by default
  cel_selectors: "1.16" # the selectors in matchConstraints reach the webhook
  cel_force_ignore: "1.17" # forceFailurePolicyIgnore covers policies.kyverno.io
  cel_selectors_apart: "1.19" # policies with different selectors no longer share a webhook
  cel_own_namespace: "1.19" # the webhook of a namespaced policy selects its namespace
  cel_drops_namespace_object: "1.19"
  cel_conditions_on_create: "1.19"
  mutates_only_for_digest: "1.19"
# The first version of the chart with each value and behaviour.
since_chart:
  features.autoUpdateWebhooks: "3.0"
  features.forceFailurePolicyIgnore: "3.0"
  features.generateValidatingAdmissionPolicy: "3.1"
  features.generateMutatingAdmissionPolicy: "3.5"
  features.excludeBootstrapResources: "3.9"
  config.matchConditions: "3.1"
  excludes_namespaces: "3.2"
  webhooks_map: "3.3.3"
  renders_webhooks_list: "3.8" # from webhooks_map until then, a list stops Helm
# Patterns for the chart's values that switch a gate or a part of one, and for the mappings that hold them.
chart_switches: [config, config.create, config.excludeKyvernoNamespace, config.webhooks, features, admissionController,
  admissionController.hostNetwork, admissionController.featuresOverride, admissionController.container.extraArgs,
  "*features*.autoUpdateWebhooks*", "*features*.forceFailurePolicyIgnore*", "*features*.generate*AdmissionPolicy*",
  "*features*.excludeBootstrapResources*"]
# Flags that are on or off. `on_with` names the entry of `since` from which one is on by default.
switches:
  autoUpdateWebhooks: {on_with: autoUpdateWebhooks}
  forceFailurePolicyIgnore: {env: FLAG_FORCE_FAILURE_POLICY_IGNORE}
  generateValidatingAdmissionPolicy: {on_with: generates_policies, env: FLAG_GENERATE_VALIDATING_ADMISSION_POLICY}
  generateMutatingAdmissionPolicy: {env: FLAG_GENERATE_MUTATING_ADMISSION_POLICY}
  excludeBootstrapResources: {}
subresources: [approval, attach, binding, ephemeralcontainers, eviction, exec, finalize, portforward, proxy, resize,
  scale, status, token]
# Names in Kyverno's CEL that the API server's CEL lacks.
own_cel_names: [variables, exceptions, resource, http, globalContext, image, images, isImage, parseImageReference,
  parseServiceAccount, json, yaml, x509, time, random, md5, sha1, sha256, listObjToMap]
cel_controllers: [daemonsets, deployments, jobs, statefulsets, replicasets, cronjobs]
pod_controllers: [DaemonSet, Deployment, Job, StatefulSet, ReplicaSet, ReplicationController, CronJob]
webhooks:
  validate:
    kind: ValidatingWebhookConfiguration
    configuration: kyverno-resource-validating-webhook-cfg
    name: validate.kyverno.svc
    operations: [CREATE, UPDATE, DELETE, CONNECT]
  mutate:
    kind: MutatingWebhookConfiguration
    configuration: kyverno-resource-mutating-webhook-cfg
    name: mutate.kyverno.svc
    operations: [CREATE, UPDATE]
# Kinds in policies.kyverno.io, which state their own matchConstraints.
cel_policies:
  ValidatingPolicy: {webhooks: {validate: vpol.validate.kyverno.svc}}
  NamespacedValidatingPolicy: {webhooks: {validate: nvpol.validate.kyverno.svc}}
  ImageValidatingPolicy: {webhooks: {validate: ivpol.validate.kyverno.svc, mutate: ivpol.mutate.kyverno.svc}}
  NamespacedImageValidatingPolicy: {webhooks: {validate: ivpol.validate.kyverno.svc, mutate: ivpol.mutate.kyverno.svc}}
  MutatingPolicy: {webhooks: {mutate: mpol.validate.kyverno.svc}}
  NamespacedMutatingPolicy: {webhooks: {mutate: nmpol.validate.kyverno.svc}}
  # The webhook of a kind that generates takes every operation and fails open.
  GeneratingPolicy: {webhooks: {validate: gpol.validate.kyverno.svc}, generates: true}
  NamespacedGeneratingPolicy: {webhooks: {validate: ngpol.validate.kyverno.svc}, generates: true}

# For `vaplint recover`: the workloads that put a gate back in a stock installation, and how its gates' names start.
recovery:
  namespace: kyverno
  workloads: [deployment/kyverno-admission-controller]
  gate_names: "[cv]pol-|.*kyverno\\.svc"
