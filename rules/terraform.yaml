# What vaplint knows of Terraform's providers.
followed: [helm_release, kubernetes_manifest, kubectl_manifest, kubernetes_namespace, kubernetes_namespace_v1]
data: [kubectl_path_documents, kubectl_file_documents, kubectl_filename_list, template_file, local_file]
# Patterns for other resources that may make gates, and for provisioners that may. They are listed as not read.
listed: ['kubernetes_\w*(?:webhook|admission)\w*', kustomization_resource, k8s_manifest, argocd_application\w*,
  flux_bootstrap_git, rancher2_app\w*, azurerm_\w*flux_configuration, google_gke_hub_feature_membership]
commands: '\b(?:kubectl\b.*\b(?:apply|create|patch)|helm +(?:install|upgrade))\b'
# The settings of a helm_release, in the order in which they are applied.
settings: [set, set_list, set_string, set_sensitive, set_wo]
# The chart values that get a placeholder when they are unknown. Any other is left out, and marked as unknown.
kept_in_remote_charts: (?i).*failurePolicy
kept_in_local_charts: (?i).*failurePolicy|enabled?|create|name|namespace
# The fields of an object that take a text, or a collection of texts, and so can hold a placeholder.
text_fields: [name, namespace, failurePolicy, enforcementAction, policyName, image, key, value, url, path]
text_collections: [labels, matchLabels, values, namespaces, excludedNamespaces, args]
# The fields of an object that change no verdict.
idle_fields: [annotations, caBundle, port, message, messageExpression, parameters, sideEffects, admissionReviewVersions]
# The names of .tfvars files that Terraform does not read unasked. An example is passed over. A file that is no
# environment may be given beside one. A file with a generic name is known by its folder.
examples: example|sample
not_environments: backend|secret
generic_names: [terraform, variables, vars, main, values, inputs]
