names: [linkerd-control-plane]
repositories: [linkerd]
upstream: https://github.com/linkerd/linkerd2
note: >-
  The policy validator's list of Linkerd's own resources is exact for the checked versions only.
  No boot request writes any of them.
checked: [1.1.0-edge, 1.1.4-edge, 1.9.6, 1.16.11, 2026.8.3]
since: 1.0.0
check:
  path: charts/linkerd-control-plane
  revisions:
    1.1.0-edge: edge-22.1.1
    1.1.4-edge: edge-22.2.1
    1.9.6: stable-2.12.4
    1.16.11: stable-2.14.10
    2026.8.3: edge-26.8.3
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
    default:
      matchExpressions:
        - ${opted_in}
        - $version: ">=1.1.4"
          then: {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, cert-manager]}
    try: [{matchLabels: {mesh: "yes"}}, {matchExpressions: [{key: mesh, operator: Exists}]}]
  proxyInjector.objectSelector:
    versions: ">=1.1.4"
    default:
      matchExpressions:
        - {key: linkerd.io/control-plane-component, operator: DoesNotExist}
        - {key: linkerd.io/cni-resource, operator: DoesNotExist}
    try: [{matchExpressions: []}]
  proxyInjector.timeoutSeconds: {versions: ">=1.18.11", default: 10, try: [3]}

define:
  opted_in: {key: config.linkerd.io/admission-webhooks, operator: NotIn, values: [disabled]}
  policy_rules:
    - apiGroups: [policy.linkerd.io]
      apiVersions: {$version: ">=1.16.2", then: ["*"], else: [v1alpha1, v1beta1]}
      operations: [CREATE, UPDATE]
      resources:
        $concat:
          - [servers]
          - $version: ">=1.9.0"
            then:
              - authorizationpolicies
              - httproutes
              - meshtlsauthentications
              - networkauthentications
              - serverauthorizations
          - {$version: ">=2024.10.5", then: [egressnetworks, httplocalratelimitpolicies]}
    - $version: ">=1.18.7"
      then:
        apiGroups: [gateway.networking.k8s.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources: {$version: ">=2024.10.5", then: [grpcroutes, httproutes, tcproutes, tlsroutes], else: [httproutes]}

objects:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: MutatingWebhookConfiguration
    metadata: {name: linkerd-proxy-injector-webhook-config}
    webhooks:
      - name: linkerd-proxy-injector.linkerd.io
        clientConfig: {service: {name: linkerd-proxy-injector, namespace: "${Release.Namespace}"}}
        rules:
          - apiGroups: [""]
            apiVersions: [v1]
            operations: [CREATE]
            resources: [pods, services]
            scope: {$version: ">=2024.4.1", then: Namespaced}
        failurePolicy: ${webhookFailurePolicy}
        namespaceSelector: ${proxyInjector.namespaceSelector}
        objectSelector: ${proxyInjector.objectSelector}
        timeoutSeconds: {$int: "${proxyInjector.timeoutSeconds}"}
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata: {name: linkerd-sp-validator-webhook-config}
    webhooks:
      - name: linkerd-sp-validator.linkerd.io
        clientConfig: {service: {name: linkerd-sp-validator, namespace: "${Release.Namespace}"}}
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
        clientConfig: {service: {name: linkerd-policy-validator, namespace: "${Release.Namespace}"}}
        rules: ${policy_rules}
        failurePolicy: ${webhookFailurePolicy}
        namespaceSelector: ${policyValidator.namespaceSelector}
  - $each: {proxy-injector: proxy-injector, sp-validator: destination, policy-validator: destination}
    as: service
    do:
      apiVersion: v1
      kind: Service
      metadata: {name: "linkerd-${service.key}", namespace: "${Release.Namespace}"}
      spec: {selector: {linkerd.io/control-plane-component: "${service.value}"}}
  - $each: [proxy-injector, destination]
    as: component
    do:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: "linkerd-${component}", namespace: "${Release.Namespace}"}
      spec:
        replicas: ${controllerReplicas}
        template:
          metadata:
            labels:
              $merge:
                - linkerd.io/control-plane-component: ${component}
                  linkerd.io/control-plane-ns: ${Release.Namespace}
                  linkerd.io/workload-ns: ${Release.Namespace}
                  linkerd.io/proxy-deployment: linkerd-${component}
                - ${podLabels}
          spec:
            serviceAccountName: linkerd-${component}
            containers: [{name: "${component}", image: cr.l5d.io/linkerd/controller}]
