names: [vault]
repositories: [hashicorp]
other_projects: [bitnami, banzaicloud, bank-vaults, incubator]
upstream: https://github.com/hashicorp/vault-helm
checked: [0.12.0, 0.19.0, 0.20.1, 0.28.1, 0.34.1]
since: 0.10.0

values:
  global.enabled: {default: true, try: [false]}
  global.namespace: {versions: ">=0.26.0", try: [secrets]}
  global.openshift: {try: [true], with: {injector.hostNetwork: true}}
  nameOverride: {try: [safe]}
  fullnameOverride: {try: [safe]}
  injector.enabled:
    default: {$version: ">=0.20.0", then: "-", else: true}
    try: [false, true]
    with: {global.enabled: false}
  injector.replicas: {default: 1, try: [0]}
  injector.hostNetwork: {try: [true]}
  injector.extraLabels: {try: [{team: a}]}
  injector.failurePolicy: {default: Ignore, try: [Fail]}
  injector.namespaceSelector: {try: [{matchLabels: {inject: "yes"}}]}
  injector.objectSelector: {try: [{matchLabels: {inject: "yes"}}]}
  injector.webhook.failurePolicy: {versions: ">=0.20.0", default: Ignore, try: [Fail]}
  injector.webhook.matchPolicy: {versions: ">=0.20.0", default: Exact, try: [Equivalent]}
  injector.webhook.timeoutSeconds: {versions: ">=0.20.0", default: 30, try: [5]}
  injector.webhook.namespaceSelector: {versions: ">=0.20.0", try: [{matchLabels: {inject: "yes"}}]}
  injector.webhook.objectSelector:
    versions: ">=0.20.0"
    # The default is text, so a map replaces it and is not merged with it.
    default:
      $version: ">=0.20.1"
      then: "matchExpressions: [{key: app.kubernetes.io/name, operator: NotIn, values: [${Name}-agent-injector]}]"
    try: [{matchLabels: {inject: "yes"}}]

define:
  namespace: ${global.namespace|Release.Namespace}
  injects:
    $if: {$and: [{$version: ">=0.20.0"}, {$not: {$eq: ["${injector.enabled}", "-"]}}]}
    then: {$eq: ["${injector.enabled}", true]}
    else: {$and: [{$eq: ["${global.enabled}", true]}, {$in: ["${injector.enabled}", [true, "true", "-"]]}]}
  selector:
    app.kubernetes.io/name: ${Name}-agent-injector
    app.kubernetes.io/instance: ${Release.Name}
    component: webhook

objects:
  - $if: ${injects}
    then:
      - apiVersion: admissionregistration.k8s.io/v1
        kind: MutatingWebhookConfiguration
        metadata: {name: "${Fullname}-agent-injector-cfg"}
        webhooks:
          - name: vault.hashicorp.com
            clientConfig: {service: {name: "${Fullname}-agent-injector-svc", namespace: "${namespace}"}}
            rules:
              - apiGroups: [""]
                apiVersions: [v1]
                resources: [pods]
                operations: {$version: ">=0.28.1", then: [CREATE], else: [CREATE, UPDATE]}
                scope: {$version: ">=0.28.1", then: Namespaced}
            failurePolicy: ${injector.webhook.failurePolicy|injector.failurePolicy}
            matchPolicy: ${injector.webhook.matchPolicy}
            timeoutSeconds: {$int: "${injector.webhook.timeoutSeconds}"}
            namespaceSelector: ${injector.webhook.namespaceSelector|injector.namespaceSelector}
            objectSelector: {$yaml: "${injector.webhook.objectSelector|injector.objectSelector}"}
      - apiVersion: v1
        kind: Service
        metadata: {name: "${Fullname}-agent-injector-svc", namespace: "${namespace}"}
        spec: {selector: "${selector}"}
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: "${Fullname}-agent-injector", namespace: "${namespace}"}
        spec:
          replicas: ${injector.replicas}
          template:
            metadata: {labels: {$merge: ["${selector}", "${injector.extraLabels}"]}}
            spec:
              hostNetwork: {$and: ["${injector.hostNetwork}", {$not: "${global.openshift}"}]}
              serviceAccountName: ${Fullname}-agent-injector
              containers: [{name: sidecar-injector, image: hashicorp/vault-k8s}]
