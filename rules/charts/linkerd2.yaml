# Linkerd up to 2.11. Later releases are the chart linkerd-control-plane.
names: [linkerd2]
repositories: [linkerd]
upstream: https://github.com/linkerd/linkerd2
checked: [2.11.1, 2.11.2, 2.11.5]
since: 2.11.0
before: 2.12.0
check:
  path: charts/linkerd2
  tag: stable-${Chart.Version}
  dependencies: [charts/partials]
  namespace: linkerd
  # The proxy is the first container in some releases, and the controller in others.
  ignore: [images]
  # These spare helm from making keys. No gate depends on them.
  values:
    identityTrustAnchorsPEM: none
    identity: {issuer: {scheme: kubernetes.io/tls}}
    proxyInjector: {externalSecret: true, caBundle: none}
    profileValidator: {externalSecret: true, caBundle: none}
    policyValidator: {externalSecret: true, caBundle: none}

values:
  webhookFailurePolicy: {default: Ignore, try: [Fail]}
  controllerReplicas: {default: 1, try: [0]}
  podLabels: {try: [{team: a}]}
  profileValidator.namespaceSelector:
    default: {matchExpressions: ["${opted_in}"]}
    try: [{matchLabels: {mesh: "yes"}}]
  policyValidator.namespaceSelector:
    default: {matchExpressions: ["${opted_in}"]}
    try: [{matchLabels: {mesh: "yes"}}]
  proxyInjector.namespaceSelector:
    default: {matchExpressions: ["${opted_in}"]}
    try: [{matchLabels: {mesh: "yes"}}, {matchExpressions: [{key: mesh, operator: Exists}]}]
  namespace: {default: linkerd, try: [mesh]}
  installNamespace: {default: true, try: [false]}

define:
  opted_in: {key: config.linkerd.io/admission-webhooks, operator: NotIn, values: [disabled]}
  policy_rules:
    - apiGroups: [policy.linkerd.io]
      apiVersions: [v1alpha1, v1beta1]
      operations: [CREATE, UPDATE]
      resources: [servers, {$version: ">=2.11.2", then: serverauthorizations}]

objects:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: MutatingWebhookConfiguration
    metadata: {name: linkerd-proxy-injector-webhook-config}
    webhooks:
      - name: linkerd-proxy-injector.linkerd.io
        clientConfig: {service: {name: linkerd-proxy-injector, namespace: "${namespace}"}}
        rules:
          - apiGroups: [""]
            apiVersions: [v1]
            operations: [CREATE]
            resources: [pods, services]
        failurePolicy: ${webhookFailurePolicy}
        namespaceSelector: ${proxyInjector.namespaceSelector}
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata: {name: linkerd-sp-validator-webhook-config}
    webhooks:
      - name: linkerd-sp-validator.linkerd.io
        clientConfig: {service: {name: linkerd-sp-validator, namespace: "${namespace}"}}
        rules:
          - apiGroups: [linkerd.io]
            apiVersions: [v1alpha1, v1alpha2]
            operations: [CREATE, UPDATE]
            resources: [serviceprofiles]
        failurePolicy: ${webhookFailurePolicy}
        namespaceSelector: ${profileValidator.namespaceSelector}
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata: {name: linkerd-policy-validator-webhook-config}
    webhooks:
      - name: linkerd-policy-validator.linkerd.io
        clientConfig: {service: {name: linkerd-policy-validator, namespace: "${namespace}"}}
        rules: ${policy_rules}
        failurePolicy: ${webhookFailurePolicy}
        namespaceSelector: ${policyValidator.namespaceSelector}
  - $each: {proxy-injector: proxy-injector, sp-validator: destination, policy-validator: destination}
    as: service
    do:
      apiVersion: v1
      kind: Service
      metadata: {name: "linkerd-${service.key}", namespace: "${namespace}"}
      spec: {selector: {linkerd.io/control-plane-component: "${service.value}"}}
  - $each: [proxy-injector, destination]
    as: component
    do:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: "linkerd-${component}", namespace: "${namespace}"}
      spec:
        replicas: ${controllerReplicas}
        template:
          metadata:
            labels:
              $merge:
                - linkerd.io/control-plane-component: ${component}
                  linkerd.io/control-plane-ns: ${namespace}
                  linkerd.io/workload-ns: ${namespace}
                  linkerd.io/proxy-deployment: linkerd-${component}
                - ${podLabels}
          spec:
            serviceAccountName: linkerd-${component}
            containers: [{name: "${component}", image: cr.l5d.io/linkerd/controller}]
  - $if: ${installNamespace}
    then:
      apiVersion: v1
      kind: Namespace
      metadata:
        name: ${namespace}
        labels:
          linkerd.io/is-control-plane: "true"
          config.linkerd.io/admission-webhooks: disabled
          linkerd.io/control-plane-ns: ${namespace}
