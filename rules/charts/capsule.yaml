names: [capsule]
repositories: [projectcapsule, clastix]
upstream: https://github.com/projectcapsule/capsule
note: From 0.13.0 the webhooks stand in a CapsuleConfiguration, which is judged only when the chart is rendered.
checked: [0.7.0]
since: 0.2.0
before: 0.13.0
check: {path: charts/capsule, revisions: {0.3.1: helm-v0.3.1}}

values:
  nameOverride: {try: [tenancy]}
  fullnameOverride: {try: [tenancy]}
  replicaCount: {default: 1, try: [0]}
  manager.hostNetwork: {try: [true]}
  certManager.generateCertificates: {try: [true]}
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
    default: ${hook_defaults}
    try:
      - nodes: {enabled: true, failurePolicy: Ignore, objectSelector: {matchLabels: {team: a}}}
        namespaces: {failurePolicy: Ignore, namespaceSelector: {matchLabels: {team: a}}}
        pods: {namespaceSelector: {matchExpressions: []}}
        services: {enabled: false}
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

objects:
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
          containers: [{name: webhook, image: projectcapsule/capsule}]
          hostNetwork: ${manager.hostNetwork}
          serviceAccountName: {$version: ">=0.7.0", then: "${Fullname}", else: capsule}
          volumes: [{name: certs, secret: {secretName: "${Fullname}-tls"}}]
