names: [capsule]
repositories: [projectcapsule, clastix]
upstream: https://github.com/projectcapsule/capsule
note: >-
  From 0.13.0 the webhooks stand in a CapsuleConfiguration. The check compares them, but not the users and
  administrators to whom a webhook's `opts` may limit it, nor the other settings under `ignore`.
checked: [0.3.1, 0.7.0, 0.12.4, 0.13.0, 0.13.9, 0.14.0]
since: 0.2.0
check:
  path: charts/capsule
  revisions: {0.3.1: helm-v0.3.1}
  ignore:
    [administrators, admissionReviewVersions, allowServiceAccountPromotion, annotations, cacheInvalidation,
     enableTLSReconciler, forceTenantPrefix, ignoreUserWithGroups, impersonation, kind, nodeMetadata, overrides, path, port,
     protectedNamespaceRegex, rbac, reinvocationPolicy, serviceName, sideEffects, userGroups, userNames, users]

values:
  nameOverride: {try: [tenancy]}
  fullnameOverride: {try: [tenancy]}
  replicaCount: {default: 1, try: [0]}
  manager.hostNetwork: {try: [true]}
  certManager.generateCertificates: {default: {$version: ">=0.13.0"}, try: [true, false]}
  manager.options.createConfiguration: {versions: ">=0.13.0", default: true, try: [false]}
  manager.options.capsuleConfiguration: {versions: ">=0.13.0", default: default, try: [tenancy]}
  manager.options.administrators: {versions: ">=0.13.0", try: [[{kind: User, name: alice}]]}
  manager.options.users: {versions: ">=0.13.0", default: [{kind: Group, name: projectcapsule.dev}], try: [[{kind: User, name: alice}]]}
  manager.options.userNames: {versions: ">=0.13.0", try: [[alice]]}
  manager.options.capsuleUserGroups: {versions: ">=0.13.0", try: [[owners]]}
  mutatingWebhooksTimeoutSeconds: {versions: "<0.7.0", default: 30, try: [5]}
  validatingWebhooksTimeoutSeconds: {versions: "<0.7.0", default: 30, try: [5]}
  webhooks.mutatingWebhooksTimeoutSeconds: {versions: ">=0.7.0", default: 30, try: [5]}
  webhooks.validatingWebhooksTimeoutSeconds: {versions: ">=0.7.0", default: 30, try: [5]}
  webhooks:
    versions: "<0.7.0"
    default: ${hook_defaults}
    try: [{nodes: {failurePolicy: Ignore}, pods: {namespaceSelector: {matchExpressions: []}}}]
  webhooks.hooks:
    versions: ">=0.7.0"
    default: {$version: ">=0.13.0", then: "${declared_defaults}", else: "${hook_defaults}"}
    try:
      - nodes: {enabled: true, failurePolicy: Ignore, objectSelector: {matchLabels: {team: a}}}
        namespaces: {failurePolicy: Ignore, namespaceSelector: {matchLabels: {team: a}}}
        pods: {namespaceSelector: {matchExpressions: []}}
        services: {enabled: false}
      - namespaces: {opts: {capsuleUsers: true}, matchConditions: [{name: never, expression: "false"}]}
        managed: {enabled: false}
        replications: {failurePolicy: Ignore}
        calculations: {enabled: true, rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]}
unmodelled: [crds.exclusive, webhooks.exclusive, webhooks.service, manager.kind, customLabels, podLabels]

define:
  selector: {app.kubernetes.io/name: "${Name}", app.kubernetes.io/instance: "${Release.Name}"}
  tenants: {matchExpressions: [{key: capsule.clastix.io/tenant, operator: Exists}]}
  scoped: {namespaceSelector: "${tenants}"}
  hook_defaults:
    nodes: {enabled: {$version: "<0.11.0"}}
    config: {failurePolicy: Ignore}
    cordoning:
      namespaceSelector:
        matchExpressions:
          - {key: capsule.clastix.io/tenant, operator: Exists}
          - {$version: ">=0.9.0", then: {key: projectcapsule.dev/cordoned, operator: Exists}}
    defaults: {$version: "<0.10.7", then: {ingress: "${scoped}", pods: "${scoped}", pvc: "${scoped}"}}
    customresources: ${scoped}
    devices: ${scoped}
    gateways: ${scoped}
    ingresses: ${scoped}
    networkpolicies: ${scoped}
    persistentvolumeclaims: ${scoped}
    pods: ${scoped}
    serviceaccounts: ${scoped}
    services: ${scoped}
    tenantLabel: ${scoped}
    tenantResourceObjects: ${scoped}
  hooks: {$version: ">=0.7.0", then: "${webhooks.hooks}", else: "${webhooks}"}
  # From 0.10.7 every webhook has a switch and reads all these fields from its values.
  tuned: {$version: ">=0.10.7", then: "${hook.own}"}
  webhook:
    $if: {$eq: ["${tuned.enabled}", false]}
    else:
      name: {$version: ">=0.7.0", then: "${hook.name}.projectcapsule.dev", else: "${hook.name}.capsule.clastix.io"}
      clientConfig: {service: {name: "${Fullname}-webhook-service", namespace: "${Release.Namespace}"}}
      rules: ${tuned.rules|hook.rules}
      failurePolicy: {$first: ["${hook.own.failurePolicy}", Fail]}
      matchPolicy: ${tuned.matchPolicy|hook.matchPolicy}
      matchConditions: ${tuned.matchConditions}
      objectSelector: ${tuned.objectSelector|hook.objectSelector}
      namespaceSelector:
        $if: ${hook.unscoped}
        then: ${tuned.namespaceSelector}
        else: ${hook.namespaceSelector|hook.own.namespaceSelector}
      timeoutSeconds:
        $if: {$and: [{$version: "<0.7.0"}, {$or: [{$in: [defaults, "${hook.name}"]}, {$in: [resource-objects, "${hook.name}"]}]}]}
        else: ${timeout}
  mutating:
    - $version: ">=0.12.0"
      then:
        name: assignment.misc
        own: "${hooks.tenantLabel}"
        rules: [{apiGroups: ["*"], apiVersions: ["*"], resources: ["*"], operations: [CREATE, UPDATE], scope: Namespaced}]
    - $version: ">=0.10.0"
      then:
        name: gateway.defaults
        own: "${hooks.gateways}"
        rules: [{apiGroups: [gateway.networking.k8s.io], apiVersions: [v1], resources: [gateways], operations: [CREATE, UPDATE], scope: Namespaced}]
    - $version: ">=0.3.0 <0.7.0"
      then:
        name: ingress.defaults
        own: "${hooks.defaults.ingress}"
        rules: [{apiGroups: [networking.k8s.io], apiVersions: [v1beta1, v1], resources: [ingresses], operations: [CREATE, UPDATE]}]
    - $version: ">=0.7.0 <0.7.3"
      then:
        name: ingress.defaults
        own: "${hooks.defaults.ingress}"
        rules: [{apiGroups: [networking.k8s.io], apiVersions: [v1beta1, v1], resources: [ingresses], operations: [CREATE, UPDATE]}]
    - $version: ">=0.7.3 <0.10.7"
      then:
        name: ingress.defaults
        own: "${hooks.defaults.ingress}"
        rules: [{apiGroups: [networking.k8s.io], apiVersions: [v1beta1, v1], resources: [ingresses], operations: [CREATE, UPDATE], scope: Namespaced}]
    - $version: ">=0.10.7"
      then:
        name: ingress.defaults
        own: "${hooks.ingresses}"
        rules: [{apiGroups: [networking.k8s.io], apiVersions: [v1beta1, v1], resources: [ingresses], operations: [CREATE, UPDATE], scope: Namespaced}]
    - $version: ">=0.9.0 <0.10.7"
      then:
        name: namespace-patching.tenants
        own: "${hooks.namespaceOwnerReference}"
        rules: [{apiGroups: [""], apiVersions: [v1], resources: [namespaces], operations: [CREATE, UPDATE]}]
        namespaceSelector: "${hooks.namespace.mutation.namespaceSelector}"
        objectSelector: "${hooks.namespace.mutation.objectSelector}"
    - $version: ">=0.10.7"
      then:
        name: namespaces.tenants
        own: "${hooks.namespaces}"
        rules: [{apiGroups: [""], apiVersions: [v1], resources: [namespaces], operations: [CREATE, UPDATE]}]
        unscoped: true
    - $version: "<0.7.0"
      then:
        name: owner.namespace
        own: "${hooks.namespaceOwnerReference}"
        rules: [{apiGroups: [""], apiVersions: [v1], resources: [namespaces], operations: [CREATE, UPDATE]}]
        unscoped: true
    - $version: ">=0.7.0 <0.9.0"
      then:
        name: owner.namespace
        own: "${hooks.namespaceOwnerReference}"
        rules: [{apiGroups: [""], apiVersions: [v1], resources: [namespaces], operations: [CREATE, UPDATE]}]
        unscoped: true
    - $version: ">=0.3.0 <0.7.0"
      then:
        name: pod.defaults
        own: "${hooks.defaults.pods}"
        rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]
    - $version: ">=0.7.0 <0.7.3"
      then:
        name: pod.defaults
        own: "${hooks.defaults.pods}"
        rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]
    - $version: ">=0.7.3 <0.10.7"
      then:
        name: pod.defaults
        own: "${hooks.defaults.pods}"
        rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE], scope: Namespaced}]
    - $version: ">=0.10.7"
      then:
        name: pod.defaults
        own: "${hooks.pods}"
        rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE], scope: Namespaced}]
        matchPolicy: Exact
    - $version: ">=0.10.0"
      then:
        name: resourcepoolclaims
        own: "${hooks.resourcepools.claims}"
        rules: [{apiGroups: [capsule.clastix.io], apiVersions: ["*"], resources: [resourcepoolclaims], operations: [CREATE, UPDATE]}]
    - $version: ">=0.10.0"
      then:
        name: resourcepools
        own: "${hooks.resourcepools.pools}"
        rules: [{apiGroups: [capsule.clastix.io], apiVersions: ["*"], resources: [resourcepools], operations: [CREATE, UPDATE]}]
    - $version: ">=0.3.0 <0.7.0"
      then:
        name: storage.defaults
        own: "${hooks.defaults.pvc}"
        rules: [{apiGroups: [""], apiVersions: [v1], resources: [persistentvolumeclaims], operations: [CREATE]}]
    - $version: ">=0.7.0 <0.7.3"
      then:
        name: storage.defaults
        own: "${hooks.defaults.pvc}"
        rules: [{apiGroups: [""], apiVersions: [v1], resources: [persistentvolumeclaims], operations: [CREATE]}]
    - $version: ">=0.7.3 <0.10.7"
      then:
        name: storage.defaults
        own: "${hooks.defaults.pvc}"
        rules: [{apiGroups: [""], apiVersions: [v1], resources: [persistentvolumeclaims], operations: [CREATE], scope: Namespaced}]
    - $version: ">=0.10.7"
      then:
        name: storage.defaults
        own: "${hooks.persistentvolumeclaims}"
        rules: [{apiGroups: [""], apiVersions: [v1], resources: [persistentvolumeclaims], operations: [CREATE], scope: Namespaced}]
    - $version: ">=0.11.0"
      then:
        name: tenants
        own: "${hooks.tenants}"
        rules: [{apiGroups: [capsule.clastix.io], apiVersions: [v1beta2], resources: [tenants], operations: [CREATE, UPDATE, DELETE], scope: Cluster}]
        matchPolicy: Exact
        unscoped: true
  validating:
    - $version: ">=0.12.0"
      then:
        name: config
        own: "${hooks.config}"
        rules: [{apiGroups: [capsule.clastix.io], apiVersions: [v1beta2], resources: [capsuleconfigurations], operations: [UPDATE], scope: Cluster}]
        matchPolicy: Exact
    - $version: "<0.7.0"
      then:
        name: cordoning.tenant
        own: "${hooks.cordoning}"
        rules: [{apiGroups: ["*"], apiVersions: ["*"], resources: ["*"], operations: [CREATE, UPDATE, DELETE], scope: Namespaced}]
    - $version: ">=0.7.0"
      then:
        name: cordoning.tenant
        own: "${hooks.cordoning}"
        rules: [{apiGroups: ["*"], apiVersions: ["*"], resources: ["*"], operations: [CREATE, UPDATE, DELETE], scope: Namespaced}]
    - $version: ">=0.9.0"
      then:
        name: customresources.tenant
        own: "${hooks.customresources}"
        rules: [{apiGroups: ["*"], apiVersions: ["*"], resources: ["*"], operations: [CREATE, UPDATE, DELETE], scope: Namespaced}]
    - $version: ">=0.12.0"
      then:
        name: devices
        own: "${hooks.devices}"
        rules: [{apiGroups: [resource.k8s.io], apiVersions: [v1], resources: [resourceclaimtemplates, resourceclaims], operations: [CREATE, UPDATE], scope: Namespaced}]
    - $version: ">=0.10.0"
      then:
        name: gateway
        own: "${hooks.gateways}"
        rules: [{apiGroups: [gateway.networking.k8s.io], apiVersions: [v1], resources: [gateways], operations: [CREATE, UPDATE], scope: Namespaced}]
    - $version: "<0.7.0"
      then:
        name: ingress
        own: "${hooks.ingresses}"
        rules: [{apiGroups: [networking.k8s.io, extensions], apiVersions: [v1, v1beta1], resources: [ingresses], operations: [CREATE, UPDATE], scope: Namespaced}]
    - $version: ">=0.7.0"
      then:
        name: ingress
        own: "${hooks.ingresses}"
        rules: [{apiGroups: [networking.k8s.io, extensions], apiVersions: [v1, v1beta1], resources: [ingresses], operations: [CREATE, UPDATE], scope: Namespaced}]
    - $version: "<0.7.0"
      then:
        name: namespaces
        own: "${hooks.namespaces}"
        rules: [{apiGroups: [""], apiVersions: [v1], resources: [namespaces], operations: [CREATE, UPDATE, DELETE]}]
        unscoped: true
    - $version: ">=0.7.0"
      then:
        name: namespaces
        own: "${hooks.namespaces}"
        rules: [{apiGroups: [""], apiVersions: [v1], resources: [namespaces], operations: [CREATE, UPDATE, DELETE]}]
        unscoped: true
    - $version: "<0.7.0"
      then:
        name: networkpolicies
        own: "${hooks.networkpolicies}"
        rules: [{apiGroups: [networking.k8s.io], apiVersions: [v1], resources: [networkpolicies], operations: [UPDATE, DELETE], scope: Namespaced}]
    - $version: ">=0.7.0"
      then:
        name: networkpolicies
        own: "${hooks.networkpolicies}"
        rules: [{apiGroups: [networking.k8s.io], apiVersions: [v1], resources: [networkpolicies], operations: [UPDATE, DELETE], scope: Namespaced}]
    - $version: "<0.7.0"
      then:
        name: nodes
        own: "${hooks.nodes}"
        rules: [{apiGroups: [""], apiVersions: [v1], resources: [nodes], operations: [UPDATE]}]
        matchPolicy: Exact
        unscoped: true
    - $version: ">=0.7.0"
      then:
        name: nodes
        own: "${hooks.nodes}"
        rules: [{apiGroups: [""], apiVersions: [v1], resources: [nodes], operations: [UPDATE]}]
        matchPolicy: Exact
        unscoped: true
    - $version: "<0.3.0"
      then:
        name: pods
        own: "${hooks.pods}"
        rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE], scope: Namespaced}]
        matchPolicy: Exact
    - $version: ">=0.3.0 <0.7.0"
      then:
        name: pods
        own: "${hooks.pods}"
        rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE, UPDATE], scope: Namespaced}]
        matchPolicy: Exact
    - $version: ">=0.7.0 <0.11.0"
      then:
        name: pods
        own: "${hooks.pods}"
        rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE, UPDATE], scope: Namespaced}]
        matchPolicy: Exact
    - $version: ">=0.11.0"
      then:
        name: pods
        own: "${hooks.pods}"
        rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods, pods/ephemeralcontainers], operations: [CREATE, UPDATE], scope: Namespaced}]
        matchPolicy: Exact
    - $version: "<0.7.0"
      then:
        name: pvc
        own: "${hooks.persistentvolumeclaims}"
        rules: [{apiGroups: [""], apiVersions: [v1], resources: [persistentvolumeclaims], operations: [CREATE], scope: Namespaced}]
    - $version: ">=0.7.0"
      then:
        name: pvc
        own: "${hooks.persistentvolumeclaims}"
        rules: [{apiGroups: [""], apiVersions: [v1], resources: [persistentvolumeclaims], operations: [CREATE], scope: Namespaced}]
    - $version: ">=0.4.1 <0.7.0"
      then:
        name: resource-objects.tenant
        own: "${hooks.tenantResourceObjects}"
        rules: [{apiGroups: ["*"], apiVersions: ["*"], resources: ["*"], operations: [UPDATE, DELETE], scope: Namespaced}]
        objectSelector: {matchExpressions: [{key: capsule.clastix.io/resources, operator: Exists}]}
        namespaceSelector: "${tenants}"
    - $version: ">=0.7.0 <0.10.7"
      then:
        name: resource-objects.tenant
        own: "${hooks.tenantResourceObjects}"
        rules: [{apiGroups: ["*"], apiVersions: ["*"], resources: ["*"], operations: [UPDATE, DELETE], scope: Namespaced}]
        objectSelector: {matchExpressions: [{key: capsule.clastix.io/resources, operator: Exists}]}
        namespaceSelector: "${tenants}"
    - $version: ">=0.10.7"
      then:
        name: resource-objects.tenant
        own: "${hooks.tenantResourceObjects}"
        rules: [{apiGroups: ["*"], apiVersions: ["*"], resources: ["*"], operations: [UPDATE, DELETE], scope: Namespaced}]
        matchPolicy: Exact
        objectSelector: {matchExpressions: [{key: capsule.clastix.io/tenant, operator: Exists}]}
    - $version: ">=0.10.0 <0.11.0"
      then:
        name: resourcepoolclaims
        own: "${hooks.resourcepools.pools}"
        rules: [{apiGroups: [capsule.clastix.io], apiVersions: ["*"], resources: [resourcepoolclaims], operations: [CREATE, UPDATE]}]
    - $version: ">=0.11.0"
      then:
        name: resourcepoolclaims
        own: "${hooks.resourcepools.pools}"
        rules: [{apiGroups: [capsule.clastix.io], apiVersions: ["*"], resources: [resourcepoolclaims], operations: [CREATE, UPDATE, DELETE]}]
    - $version: ">=0.10.0"
      then:
        name: resourcepools
        own: "${hooks.resourcepools.pools}"
        rules: [{apiGroups: [capsule.clastix.io], apiVersions: ["*"], resources: [resourcepools], operations: [CREATE, UPDATE]}]
    - $version: ">=0.11.0"
      then:
        name: serviceaccounts.tenant
        own: "${hooks.serviceaccounts}"
        rules: [{apiGroups: ["*"], apiVersions: ["*"], resources: [serviceaccounts], operations: [CREATE, UPDATE], scope: Namespaced}]
        matchPolicy: Exact
    - $version: "<0.7.0"
      then:
        name: services
        own: "${hooks.services}"
        rules: [{apiGroups: [""], apiVersions: [v1], resources: [services], operations: [CREATE, UPDATE], scope: Namespaced}]
        matchPolicy: Exact
    - $version: ">=0.7.0"
      then:
        name: services
        own: "${hooks.services}"
        rules: [{apiGroups: [""], apiVersions: [v1], resources: [services], operations: [CREATE, UPDATE], scope: Namespaced}]
        matchPolicy: Exact
    - $version: "<0.3.0"
      then:
        name: tenants
        own: "${hooks.tenants}"
        rules: [{apiGroups: [capsule.clastix.io], apiVersions: [v1beta1], resources: [tenants], operations: [CREATE, UPDATE, DELETE]}]
        matchPolicy: Exact
        unscoped: true
    - $version: ">=0.3.0 <0.7.0"
      then:
        name: tenants
        own: "${hooks.tenants}"
        rules: [{apiGroups: [capsule.clastix.io], apiVersions: [v1beta2], resources: [tenants], operations: [CREATE, UPDATE, DELETE]}]
        matchPolicy: Exact
        unscoped: true
    - $version: ">=0.7.0 <0.11.0"
      then:
        name: tenants
        own: "${hooks.tenants}"
        rules: [{apiGroups: [capsule.clastix.io], apiVersions: [v1beta2], resources: [tenants], operations: [CREATE, UPDATE, DELETE]}]
        matchPolicy: Exact
        unscoped: true
    - $version: ">=0.11.0"
      then:
        name: tenants
        own: "${hooks.tenants}"
        rules: [{apiGroups: [capsule.clastix.io], apiVersions: [v1beta2], resources: [tenants], operations: [CREATE, UPDATE, DELETE], scope: Cluster}]
        matchPolicy: Exact
        unscoped: true
  # From 0.13.0 the chart declares its webhooks in a CapsuleConfiguration, and Capsule registers them.
  declared_defaults:
    calculations:
      enabled: false
      failurePolicy: Fail
      matchPolicy: Equivalent
    config:
      enabled: true
      failurePolicy: Ignore
      matchPolicy: Exact
    cordoning:
      enabled: true
      failurePolicy: Fail
      matchPolicy: Equivalent
      namespaceSelector: {matchExpressions: [{key: capsule.clastix.io/tenant, operator: Exists}, {key: projectcapsule.dev/cordoned, operator: In, values: ["true"]}]}
      matchConditions: [{name: ignore-subresources, expression: "!has(request.subResource) || request.subResource == \"\""}, {name: ignore-events, expression: "request.resource.resource != \"events\""}]
      rules: [{apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE, UPDATE, DELETE], resources: ["*"], scope: Namespaced}]
    customquotas:
      enabled: true
      failurePolicy: Fail
      matchPolicy: Equivalent
      rules: [{apiGroups: [capsule.clastix.io], apiVersions: [v1beta2], operations: [CREATE, UPDATE, DELETE], resources: [customquotas], scope: Namespaced}]
    customresources:
      enabled: true
      failurePolicy: Fail
      matchPolicy: Equivalent
      namespaceSelector: {matchExpressions: [{key: capsule.clastix.io/tenant, operator: Exists}, {key: projectcapsule.dev/custom-resources, operator: Exists}]}
      matchConditions: [{name: ignore-subresources, expression: "!has(request.subResource) || request.subResource == \"\""}, {name: ignore-events, expression: "request.resource.resource != \"events\""}]
    devices:
      enabled: true
      failurePolicy: Fail
      matchPolicy: Equivalent
      namespaceSelector: "${tenants}"
    gateways:
      enabled: true
      failurePolicy: Fail
      matchPolicy: Equivalent
      namespaceSelector: "${tenants}"
    generic:
      enabled: true
      failurePolicy: Fail
      matchPolicy: Equivalent
      namespaceSelector: "${tenants}"
      matchConditions:
        $first:
          - {$version: "<0.13.11", then: [{name: ignore-subresources, expression: "!has(request.subResource) || request.subResource == \"\""}, {name: ignore-events, expression: "request.resource.resource != \"events\""}]}
          - {$version: ">=0.13.11", then: [{name: ignore-events, expression: "request.resource.resource != \"events\""}]}
      rules:
        $first:
          - {$version: "<0.13.11", then: [{apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: ["*"], scope: Namespaced}]}
          - {$version: ">=0.13.11", then: [{apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: ["*/*"], scope: Namespaced}]}
    globalcustomquotas:
      enabled: true
      failurePolicy: Fail
      matchPolicy: Equivalent
      rules: [{apiGroups: [capsule.clastix.io], apiVersions: [v1beta2], operations: [CREATE, UPDATE, DELETE], resources: [globalcustomquotas], scope: Cluster}]
    globalresourcequotas:
      enabled: true
      failurePolicy: Fail
      matchPolicy: Equivalent
      namespaceSelector: "${tenants}"
      rules: [{apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: ["*/*"], scope: Namespaced}, {apiGroups: [capsule.clastix.io], apiVersions: [v1beta2], operations: [CREATE, UPDATE], resources: [globalresourcequotas], scope: Cluster}]
    ingresses:
      enabled: true
      failurePolicy: Fail
      matchPolicy: Equivalent
      namespaceSelector: "${tenants}"
    managed:
      enabled: true
      failurePolicy: {$version: ">=0.13.10", then: Fail, else: Ignore}
      matchPolicy: Equivalent
      namespaceSelector:
        $version: "<0.13.8"
        then: "${tenants}"
      objectSelector: {matchExpressions: [{key: projectcapsule.dev/managed-by, operator: In, values: [controller]}]}
      rules:
        $first:
          - {$version: "<0.14.0", then: [{apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE, UPDATE, DELETE], resources: ["*"], scope: Namespaced}]}
          - {$version: ">=0.14.0", then: [{apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE, UPDATE, DELETE], resources: ["*"], scope: Namespaced}, {apiGroups: [capsule.clastix.io], apiVersions: [v1beta2], operations: [CREATE, UPDATE, DELETE], resources: [globalresourcequotas], scope: Cluster}]}
    metadata:
      enabled: true
      failurePolicy: Ignore
      matchPolicy: Equivalent
      namespaceSelector: "${tenants}"
      matchConditions: [{name: ignore-subresources, expression: "!has(request.subResource) || request.subResource == \"\""}, {name: ignore-events, expression: "request.resource.resource != \"events\""}]
      rules: [{apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: ["*"], scope: Namespaced}]
    namespaces:
      enabled: true
      failurePolicy: Fail
      matchPolicy: Equivalent
    nodes:
      enabled: false
      failurePolicy: Fail
      matchPolicy: Exact
    owners:
      enabled: true
      failurePolicy: Fail
      matchPolicy: Exact
    persistentvolumeclaims:
      enabled: true
      failurePolicy: Fail
      matchPolicy: Equivalent
      namespaceSelector: "${tenants}"
    pods:
      enabled: true
      failurePolicy: Fail
      matchPolicy: Exact
      namespaceSelector: "${tenants}"
    replications:
      enabled: true
      failurePolicy: Fail
      matchPolicy: Equivalent
      namespaceSelector:
        $version: "<0.13.8"
        then: "${tenants}"
      objectSelector: {matchExpressions: [{key: projectcapsule.dev/created-by, operator: In, values: [replications]}]}
      rules: [{apiGroups: ["*"], apiVersions: ["*"], operations: [UPDATE, DELETE], resources: ["*"], scope: "*"}]
    resourcepools:
      claims:
        enabled: true
        failurePolicy: Fail
        matchPolicy: Equivalent
      pools:
        enabled: true
        failurePolicy: Fail
        matchPolicy: Equivalent
    rulestatus:
      enabled: true
      failurePolicy: Fail
      matchPolicy: Equivalent
    serviceaccounts:
      enabled: true
      failurePolicy: Fail
      matchPolicy: Exact
      namespaceSelector: "${tenants}"
    services:
      enabled: true
      failurePolicy: Fail
      matchPolicy: Exact
      namespaceSelector: "${tenants}"
    tenants:
      enabled: true
      failurePolicy: Fail
      matchPolicy: Exact
  declared_webhook:
    $if: ${hook.own.enabled}
    then:
      name: ${hook.name}.projectcapsule.dev
      opts: ${hook.own.opts}
      rules: ${hook.rules|hook.own.rules}
      failurePolicy: ${hook.own.failurePolicy}
      matchPolicy: ${hook.own.matchPolicy}
      matchConditions: {$concat: ["${hook.own.matchConditions}", "${hook.conditions}"]}
      namespaceSelector: ${hook.own.namespaceSelector}
      objectSelector: ${hook.own.objectSelector}
      timeoutSeconds: ${hook.timeout|timeout}
  declared_validating:
    - $version: ">=0.13.8"
      then:
        name: generic.rules.validating
        own: "${hooks.generic}"
    - name: {$version: ">=0.13.2", then: namespaces.validating, else: namespaces}
      own: "${hooks.namespaces}"
      rules:
        $first:
          - {$version: "<0.13.6", then: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE, DELETE], resources: [namespaces, namespaces/status, namespace/finalize], scope: "*"}]}
          - {$version: ">=0.13.6", then: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE, DELETE], resources: [namespaces, namespaces/status, namespaces/finalize], scope: "*"}]}
    - $version: ">=0.13.7"
      then:
        name: rulestatus.validating
        own: "${hooks.rulestatus}"
        rules: [{apiGroups: [capsule.clastix.io], apiVersions: [v1beta2], operations: [CREATE, UPDATE, DELETE], resources: [rulestatuses], scope: Namespaced}]
    - name: {$version: ">=0.13.2", then: customresources.validating, else: customresources}
      own: "${hooks.customresources}"
      rules: [{apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE, UPDATE, DELETE], resources: ["*"], scope: Namespaced}]
    - name: {$version: ">=0.13.2", then: cordoning.validating, else: cordoning}
      own: "${hooks.cordoning}"
    - name: {$version: ">=0.13.2", then: devices.validating, else: devices}
      own: "${hooks.devices}"
      rules: [{apiGroups: [resource.k8s.io], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [resourceclaimtemplates, resourceclaims], scope: Namespaced}]
    - name: {$version: ">=0.13.2", then: gateway.validating, else: gateway}
      own: "${hooks.gateways}"
      rules: [{apiGroups: [gateway.networking.k8s.io], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [gateways], scope: Namespaced}]
    - name: {$version: ">=0.13.2", then: ingress.validating, else: ingress}
      own: "${hooks.ingresses}"
      rules: [{apiGroups: [networking.k8s.io, extensions], apiVersions: [v1, v1beta1], operations: [CREATE, UPDATE], resources: [ingresses], scope: Namespaced}]
    - name: {$version: ">=0.13.2", then: nodes.validating, else: nodes}
      own: "${hooks.nodes}"
      rules: [{apiGroups: [""], apiVersions: [v1], operations: [UPDATE], resources: [nodes]}]
    - name: {$version: ">=0.13.2", then: pods.validating, else: pods}
      own: "${hooks.pods}"
      rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods, pods/ephemeralcontainers], scope: Namespaced}]
    - name: {$version: ">=0.13.2", then: pvc.validating, else: pvc}
      own: "${hooks.persistentvolumeclaims}"
      rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [persistentvolumeclaims], scope: Namespaced}]
      conditions:
        $first:
          - {$version: ">=0.13.11 <0.14.0", then: [{name: requires-pvc-spec-validation, expression: "request.operation != \"UPDATE\" || !has(object.metadata.deletionTimestamp) || object.spec != oldObject.spec\n"}]}
          - {$version: ">=0.14.0", then: [{name: skip-bound-pvc-updates, expression: "request.operation != \"UPDATE\" || !has(oldObject.status.phase) || oldObject.status.phase != \"Bound\"\n"}, {name: requires-pvc-spec-validation, expression: "request.operation != \"UPDATE\" || !has(object.metadata.deletionTimestamp) || object.spec != oldObject.spec\n"}]}
    - name: {$version: ">=0.13.2", then: services.validating, else: services}
      own: "${hooks.services}"
      rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [services], scope: Namespaced}]
    - name: {$version: ">=0.13.2", then: managed.validating, else: managed.tenant}
      own: "${hooks.managed}"
    - name: {$version: ">=0.13.2", then: replications.validating, else: replications}
      own: "${hooks.replications}"
    - name: {$version: ">=0.13.2", then: tenants.validating, else: tenants}
      own: "${hooks.tenants}"
      rules: [{apiGroups: [capsule.clastix.io], apiVersions: [v1beta2], operations: [CREATE, UPDATE, DELETE], resources: [tenants], scope: Cluster}]
    - $version: ">=0.13.6"
      then:
        name: owners.validating
        own: "${hooks.owners}"
        rules: [{apiGroups: [capsule.clastix.io], apiVersions: [v1beta2], operations: [CREATE, UPDATE, DELETE], resources: [tenantowners], scope: Cluster}]
    - name: {$version: ">=0.13.2", then: resourcepools.validating, else: resourcepools}
      own: "${hooks.resourcepools.pools}"
      rules: [{apiGroups: [capsule.clastix.io], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [resourcepools], scope: "*"}]
    - name: {$version: ">=0.13.2", then: resourcepoolclaims.validating, else: resourcepoolclaims}
      own: "${hooks.resourcepools.pools}"
      rules: [{apiGroups: [capsule.clastix.io], apiVersions: ["*"], operations: [CREATE, UPDATE, DELETE], resources: [resourcepoolclaims], scope: "*"}]
    - name: {$version: ">=0.13.2", then: serviceaccounts.validating, else: serviceaccounts}
      own: "${hooks.serviceaccounts}"
      rules: [{apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [serviceaccounts], scope: Namespaced}]
      conditions:
        $version: ">=0.13.11"
        then: [{name: requires-promotion-label, expression: "has(object.metadata.labels) && (\n  \"projectcapsule.dev/promote\" in object.metadata.labels ||\n  \"owner.projectcapsule.dev/promote\" in object.metadata.labels\n)\n"}]
    - name: {$version: ">=0.13.2", then: config.validating, else: config}
      own: "${hooks.config}"
      rules:
        $first:
          - {$version: "<0.13.8", then: [{apiGroups: [capsule.clastix.io], apiVersions: [v1beta2], operations: [UPDATE], resources: [capsuleconfigurations], scope: Cluster}]}
          - {$version: ">=0.13.8", then: [{apiGroups: [capsule.clastix.io], apiVersions: [v1beta2], operations: [CREATE, UPDATE], resources: [capsuleconfigurations], scope: Cluster}]}
    - name: {$version: ">=0.13.2", then: namespaced.custom-quotas.validating, else: namespaced.custom-quotas}
      own: "${hooks.customquotas}"
    - name: {$version: ">=0.13.2", then: cluster.custom-quotas.validating, else: cluster.custom-quotas}
      own: "${hooks.globalcustomquotas}"
    - $version: ">=0.14.0"
      then:
        name: calculation.global-resource-quotas.validating
        own: "${hooks.globalresourcequotas}"
    - name: {$version: ">=0.13.2", then: calculation.custom-quotas.validating, else: calculation.custom-quotas}
      own: "${hooks.calculations}"
  declared_mutating:
    - $version: ">=0.13.10"
      then:
        name: generic.rules.mutating
        own: "${hooks.generic}"
        conditions:
          $version: ">=0.13.11"
          then: [{name: mutations-ignore-subresources, expression: "!has(request.subResource) || request.subResource == \"\""}]
    - name: {$version: ">=0.13.2", then: namespaces.mutating, else: namespaces.tenants}
      own: "${hooks.namespaces}"
      rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [namespaces], scope: "*"}]
    - name: {$version: ">=0.13.2", then: pvc.mutating, else: pvc}
      own: "${hooks.persistentvolumeclaims}"
      rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [persistentvolumeclaims], scope: Namespaced}]
      conditions:
        $first:
          - {$version: ">=0.13.11 <0.14.0", then: [{name: requires-pvc-spec-validation, expression: "request.operation != \"UPDATE\" || !has(object.metadata.deletionTimestamp) || object.spec != oldObject.spec\n"}, {name: requires-static-binding, expression: "has(object.spec.selector) || (\n  request.operation == \"CREATE\" &&\n  has(object.spec.volumeName) &&\n  object.spec.volumeName != \"\"\n)\n"}]}
          - {$version: ">=0.14.0", then: [{name: skip-bound-pvc-updates, expression: "request.operation != \"UPDATE\" || !has(oldObject.status.phase) || oldObject.status.phase != \"Bound\"\n"}, {name: requires-pvc-spec-validation, expression: "request.operation != \"UPDATE\" || !has(object.metadata.deletionTimestamp) || object.spec != oldObject.spec\n"}, {name: requires-static-binding, expression: "has(object.spec.selector) || (\n  request.operation == \"CREATE\" &&\n  has(object.spec.volumeName) &&\n  object.spec.volumeName != \"\"\n)\n"}]}
      timeout: "${webhooks.validatingWebhooksTimeoutSeconds}"
    - name: {$version: ">=0.13.2", then: pod.mutating, else: pod.defaults}
      own: "${hooks.pods}"
      rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods], scope: Namespaced}]
    - name: {$version: ">=0.13.2", then: storage.mutating, else: storage.defaults}
      own: "${hooks.persistentvolumeclaims}"
      rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [persistentvolumeclaims], scope: Namespaced}]
    - name: {$version: ">=0.13.2", then: ingress.mutating, else: ingress.defaults}
      own: "${hooks.ingresses}"
      rules: [{apiGroups: [networking.k8s.io], apiVersions: [v1beta1, v1], operations: [CREATE, UPDATE], resources: [ingresses], scope: Namespaced}]
    - name: {$version: ">=0.13.2", then: gateway.mutating, else: gateway.defaults}
      own: "${hooks.gateways}"
      rules: [{apiGroups: [gateway.networking.k8s.io], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [gateways], scope: Namespaced}]
    - name: {$version: ">=0.13.2", then: resourcepools.mutating, else: resourcepools}
      own: "${hooks.resourcepools.pools}"
      rules: [{apiGroups: [capsule.clastix.io], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [resourcepools], scope: "*"}]
    - name: {$version: ">=0.13.2", then: resourcepoolclaims.mutating, else: resourcepoolclaims}
      own: "${hooks.resourcepools.claims}"
      rules: [{apiGroups: [capsule.clastix.io], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [resourcepoolclaims], scope: "*"}]
    - name: {$version: ">=0.13.2", then: tenants.mutating, else: tenants}
      own: "${hooks.tenants}"
      rules: [{apiGroups: [capsule.clastix.io], apiVersions: ["*"], operations: [CREATE, UPDATE, DELETE], resources: [tenants], scope: Cluster}]
    - name: {$version: ">=0.13.2", then: metadata.mutating, else: metadata.misc}
      own: "${hooks.metadata}"

objects:
  - $version: "<0.13.0"
    then:
      - apiVersion: admissionregistration.k8s.io/v1
        kind: MutatingWebhookConfiguration
        metadata: {name: "${Fullname}-mutating-webhook-configuration"}
        webhooks:
          $let: {timeout: "${webhooks.mutatingWebhooksTimeoutSeconds|mutatingWebhooksTimeoutSeconds}"}
          do: {$each: "${mutating}", as: hook, do: "${webhook}"}
        # From 0.10.7 these older values are merged over the newer ones.
        $unmodelled: [webhooks.hooks.defaults, webhooks.hooks.namespaceOwnerReference]
      - apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingWebhookConfiguration
        metadata: {name: "${Fullname}-validating-webhook-configuration"}
        webhooks:
          $let: {timeout: "${webhooks.validatingWebhooksTimeoutSeconds|validatingWebhooksTimeoutSeconds}"}
          do: {$each: "${validating}", as: hook, do: "${webhook}"}
  - $if: {$and: [{$version: ">=0.13.0"}, "${manager.options.createConfiguration}"]}
    then:
      apiVersion: capsule.clastix.io/v1beta2
      kind: CapsuleConfiguration
      metadata: {name: "${manager.options.capsuleConfiguration}"}
      spec:
        administrators: ${manager.options.administrators}
        users:
          $concat:
            - ${manager.options.users}
            - {$each: "${manager.options.userNames}", as: user, do: {kind: User, name: "${user}"}}
            - {$each: "${manager.options.capsuleUserGroups}", as: group, do: {kind: Group, name: "${group}"}}
        admission:
          mutating:
            name: ${Fullname}-dynamic-webhook
            client: {service: {name: "${Fullname}-webhook-service", namespace: "${Release.Namespace}"}}
            webhooks:
              $let: {timeout: "${webhooks.mutatingWebhooksTimeoutSeconds}"}
              do: {$each: "${declared_mutating}", as: hook, do: "${declared_webhook}"}
          validating:
            name: ${Fullname}-dynamic-webhook
            client: {service: {name: "${Fullname}-webhook-service", namespace: "${Release.Namespace}"}}
            webhooks:
              $let: {timeout: "${webhooks.validatingWebhooksTimeoutSeconds}"}
              do: {$each: "${declared_validating}", as: hook, do: "${declared_webhook}"}
      $unmodelled:
        [webhooks.matchConditions, webhooks.hooks.defaults, webhooks.hooks.namespaceOwnerReference, webhooks.hooks.tenantResourceObjects]
  - $if: ${certManager.generateCertificates}
    then:
      apiVersion: cert-manager.io/v1
      kind: Certificate
      metadata: {name: "${Fullname}-webhook-cert", namespace: "${Release.Namespace}"}
      spec: {secretName: "${Fullname}-tls"}
  - apiVersion: v1
    kind: Service
    metadata: {name: "${Fullname}-webhook-service", namespace: "${Release.Namespace}"}
    spec: {selector: "${selector}"}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: "${Fullname}-controller-manager", namespace: "${Release.Namespace}"}
    spec:
      replicas: ${replicaCount}
      template:
        metadata: {labels: "${selector}"}
        spec:
          containers:
            - name: webhook
              image: projectcapsule/capsule
              args: {$version: ">=0.13.0", then: ["--configuration-name=${manager.options.capsuleConfiguration}"]}
          hostNetwork: ${manager.hostNetwork}
          serviceAccountName: {$version: ">=0.7.0", then: "${Fullname}", else: capsule}
          volumes: [{name: certs, secret: {secretName: "${Fullname}-tls"}}]
