# What Kubewarden registers. From kubewarden/kubewarden-controller: api/policies/v1/*_types.go, and in
# internal/controller, policy_subreconciler_webhook.go and policyserver_controller_service.go.
namespace: kubewarden
controller_images: [kubewarden-controller, adm-controller/controller]
webhook_suffix: .kubewarden.admission
timeout: 10
# Each policy gets a webhook configuration of its own. A prediction has the first name; newer versions use the second.
policies:
  ClusterAdmissionPolicy:
    {namespaced: false, may_mutate: true, names: ["clusterwide-{name}", "kw.cap.{name}"]}
  ClusterAdmissionPolicyGroup:
    {namespaced: false, may_mutate: false, names: ["clusterwide-group-{name}", "kw.capg.{name}"]}
  AdmissionPolicy:
    {namespaced: true, may_mutate: true, names: ["namespaced-{namespace}-{name}", "kw.ap.{namespace}.{name}"]}
  AdmissionPolicyGroup:
    {namespaced: true, may_mutate: false, names: ["namespaced-group-{namespace}-{name}", "kw.apg.{namespace}.{name}"]}
# A PolicyServer's Service and Deployment have its name after `prefix`. Their label `app` has `label_prefix` before that.
server: {default: default, prefix: policy-server-, label_prefix: kubewarden-}

# For `vaplint recover`: the workloads that put a gate back in a stock installation, and how its gates' names start.
recovery:
  namespace: kubewarden
  workloads: [deployment/kubewarden-controller]
  gate_names: ".*\\.kubewarden\\.admission"
