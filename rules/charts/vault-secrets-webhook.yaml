names: [vault-secrets-webhook]
repositories: [banzaicloud, bank-vaults]
upstream: https://github.com/bank-vaults/vault-secrets-webhook
note: Versions before 1.20.0 are in bank-vaults/bank-vaults, so the check needs a folder of charts by version.
checked: [1.19.0, 1.20.0, 1.23.1]
since: 1.16.0

values:
  nameOverride: {try: [safe]}
  fullnameOverride: {try: [safe]}
  replicaCount: {default: 2, try: [0]}
  hostNetwork: {try: [true]}
  labels: {try: [{team: a}]}
  timeoutSeconds: {try: [5]}
  certificate.useCertManager: {try: [true], with: {certificate.generate: false}}
  ignoreReleaseNamespace: {versions: ">=1.22.1", default: true, try: [false]}
  secretsMutation: {default: true, try: [false]}
  configMapMutation: {try: [true]}
  customResourceMutations: {try: [[ingresses]]}
  podsFailurePolicy: {default: Ignore, try: [Fail]}
  secretsFailurePolicy: {default: Ignore, try: [Fail]}
  configMapFailurePolicy: {default: Ignore, try: [Fail], with: {configMapMutation: true}}
  configmapFailurePolicy: {try: [Fail], with: {configMapMutation: true}}
  customResourcesFailurePolicy: {default: Ignore, try: [Fail], with: {customResourceMutations: [ingresses]}}
  namespaceSelector:
    default:
      matchExpressions:
        - {$version: "<1.20.0", then: {key: name, operator: NotIn, values: [kube-system]}}
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}
    try: [&team {matchLabels: {team: a}}]
  objectSelector: {try: [*team]}
  matchConditions: {versions: ">=1.22.1", try: [[{name: never, expression: "false"}]]}
  pods: {try: [&own {namespaceSelector: *team, objectSelector: *team, matchConditions: [{name: never, expression: "false"}]}]}
  secrets: {try: [*own]}
  configMaps: {try: [*own], with: {configMapMutation: true}}
  customResources: {try: [*own], with: {customResourceMutations: [ingresses]}}
unmodelled: [webhookClientConfig.useUrl, certificate.servingCertificate]

define:
  selector: {app.kubernetes.io/name: "${Name}", app.kubernetes.io/instance: "${Release.Name}"}
  namespaces: ${hook.own.namespaceSelector|namespaceSelector}
  selected: ${hook.own.objectSelector|objectSelector}
  # Before 1.20.0 the chart spares its namespace by the label `name`, which Kubernetes does not set.
  not_own:
    $if: {$or: [{$version: "<1.22.1"}, "${ignoreReleaseNamespace}"]}
    then:
      key: {$version: ">=1.20.0", then: kubernetes.io/metadata.name, else: name}
      operator: NotIn
      values: ["${Release.Namespace}"]
  webhook:
    name: ${hook.name}.${Name}.admission.banzaicloud.com
    clientConfig: {service: {name: "${Fullname}", namespace: "${Release.Namespace}"}}
    rules:
      - apiGroups: ["*"]
        apiVersions: ["*"]
        resources: {$first: ["${hook.resources}", ["${hook.name}"]]}
        operations: {$first: ["${hook.operations}", [CREATE, UPDATE]]}
    failurePolicy: ${hook.policy}
    timeoutSeconds: {$if: "${timeoutSeconds}", then: {$int: "${timeoutSeconds}"}}
    matchConditions: {$version: ">=1.22.1", then: {$first: ["${hook.own.matchConditions}", "${matchConditions}", []]}}
    namespaceSelector:
      matchLabels: ${namespaces.matchLabels}
      matchExpressions: {$concat: ["${namespaces.matchExpressions}", ["${not_own}"]]}
    objectSelector:
      matchLabels: ${selected.matchLabels}
      matchExpressions:
        $concat:
          - ${selected.matchExpressions}
          - - {$if: "${hook.spares_helm}", then: {key: owner, operator: NotIn, values: [helm]}}
            - {key: security.banzaicloud.io/mutate, operator: NotIn, values: [skip]}
  hooks:
    - {name: pods, operations: [CREATE], policy: "${podsFailurePolicy}", own: "${pods}"}
    - $if: ${secretsMutation}
      then: {name: secrets, spares_helm: true, policy: "${secretsFailurePolicy}", own: "${secrets}"}
    - $if: ${configMapMutation}
      then: {name: configmaps, spares_helm: true, policy: "${configmapFailurePolicy|configMapFailurePolicy}", own: "${configMaps}"}
    - $if: ${customResourceMutations}
      then: {name: objects, resources: "${customResourceMutations}", policy: "${customResourcesFailurePolicy}", own: "${customResources}"}

objects:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: MutatingWebhookConfiguration
    metadata: {name: "${Fullname}"}
    webhooks: {$each: "${hooks}", as: hook, do: "${webhook}"}
  - $if: ${certificate.useCertManager}
    then:
      apiVersion: cert-manager.io/v1
      kind: Certificate
      metadata: {name: "${Fullname}-webhook-tls", namespace: "${Release.Namespace}"}
      spec: {secretName: "${Fullname}-webhook-tls"}
  - apiVersion: v1
    kind: Service
    metadata: {name: "${Fullname}", namespace: "${Release.Namespace}"}
    spec: {selector: "${selector}"}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: "${Fullname}", namespace: "${Release.Namespace}"}
    spec:
      replicas: ${replicaCount}
      template:
        metadata: {labels: {$merge: ["${selector}", {security.banzaicloud.io/mutate: skip}, "${labels}"]}}
        spec:
          containers: [{name: webhook, image: bank-vaults/vault-secrets-webhook}]
          hostNetwork: ${hostNetwork}
          serviceAccountName: ${Fullname}
          volumes: [{name: certs, secret: {secretName: "${Fullname}-webhook-tls"}}]
