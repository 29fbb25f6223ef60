# What Capsule registers from 0.13. From projectcapsule/capsule: internal/controllers/admission/validating.go, and in
# pkg/runtime/admission, webhook.go, dynamic.go and conditions.go.
controller_images: [capsule]
configuration: default # the CapsuleConfiguration that it reads without --configuration-name
# The keys of spec.admission, and the kind that each becomes.
sections: {validating: ValidatingWebhookConfiguration, mutating: MutatingWebhookConfiguration}
user_condition: capsule-user-gate
# A webhook with opts.capsuleUsers is called for these groups, whatever the configuration lists.
user_groups: ["system:serviceaccounts"]

# For `vaplint recover`: the workloads that put a gate back in a stock installation, and how its gates' names start.
recovery:
  namespace: capsule-system
  workloads: [deployment/capsule-controller-manager]
  gate_names: ".*\\.projectcapsule\\.dev"
