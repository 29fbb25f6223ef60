# What Kyverno registers at run time. From kyverno/kyverno v1.19.
namespace: kyverno
service: kyverno-svc
deployment: kyverno-admission-controller
pod_labels: {app.kubernetes.io/component: admission-controller, app.kubernetes.io/instance: kyverno}
timeout: 10
excluded_namespaces: [kube-system] # besides its own
since_chart: {excludes_namespaces: "3.2", generates_policies: "3.5"}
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
cel_policies: {ValidatingPolicy: validate, ImageValidatingPolicy: validate, MutatingPolicy: mutate}

# For `vaplint recover`: the workloads that put a gate back in a stock installation, and how its gates' names start.
recovery:
  namespace: kyverno
  workloads: [deployment/kyverno-admission-controller]
  gate_names: "[cv]pol-|.*kyverno\\.svc"
