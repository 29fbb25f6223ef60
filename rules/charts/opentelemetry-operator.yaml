names: [opentelemetry-operator]
repositories: [open-telemetry]
other_projects: [bitnami]
upstream: https://github.com/open-telemetry/opentelemetry-helm-charts
note: The pods of `helm test` are left out. To check a version, unpack it and remove templates/tests.
checked: [0.43.0, 0.58.0, 0.122.0]
since: 0.42.2
check:
  path: charts/opentelemetry-operator
  tag: opentelemetry-operator-${Chart.Version}
  values: {manager: {collectorImage: {repository: otel/opentelemetry-collector-k8s}}}

values:
  nameOverride: {try: [otel]}
  fullnameOverride: {try: [otel]}
  namespaceOverride: {versions: ">=0.92.1", try: [otel]}
  replicaCount: {default: 1, try: [0]}
  hostNetwork: {try: [true]}
  manager.podLabels: {try: [{team: a}]}
  admissionWebhooks.create: {default: true, try: [false]}
  admissionWebhooks.namePrefix: {try: [a]}
  admissionWebhooks.secretName: {try: [own]}
  admissionWebhooks.failurePolicy: {default: Fail, try: [Ignore]}
  admissionWebhooks.pods.failurePolicy: {default: Ignore, try: [Fail]}
  admissionWebhooks.timeoutSeconds: {default: 10, try: [5]}
  admissionWebhooks.namespaceSelector: {try: [{matchLabels: {team: a}}]}
  admissionWebhooks.objectSelector: {try: [{matchLabels: {team: a}}]}
  admissionWebhooks.certManager.enabled: {default: true, try: [false], with: {admissionWebhooks.autoGenerateCert.enabled: true}}

define:
  namespace: ${namespaceOverride|Release.Namespace}
  prefix: {$if: "${admissionWebhooks.namePrefix}", then: "${admissionWebhooks.namePrefix}-", else: ""}
  secret: {$first: ["${admissionWebhooks.secretName}", "${Fullname}-controller-manager-service-cert"]}
  selector: {app.kubernetes.io/name: "${Name}", app.kubernetes.io/component: controller-manager}
  beta: {$version: ">=0.58.0", then: beta, else: ""}
  instrumentations: {group: opentelemetry.io, version: v1alpha1, name: instrumentations}
  collectors:
    group: opentelemetry.io
    version: {$version: ">=0.58.0", then: v1beta1, else: v1alpha1}
    name: opentelemetrycollectors
  webhook:
    name: ${hook.name}.kb.io
    clientConfig: {service: {name: "${Fullname}-webhook", namespace: "${namespace}"}}
    rules:
      - apiGroups: ["${hook.resource.group}"]
        apiVersions: ["${hook.resource.version}"]
        resources: ["${hook.resource.name}"]
        operations: {$first: ["${hook.operations}", [CREATE, UPDATE]]}
        scope: Namespaced
    failurePolicy: ${hook.failurePolicy|admissionWebhooks.failurePolicy}
    timeoutSeconds: {$int: "${admissionWebhooks.timeoutSeconds}"}
    namespaceSelector: ${admissionWebhooks.namespaceSelector}
    objectSelector: ${admissionWebhooks.objectSelector}

objects:
  - $if: ${admissionWebhooks.create}
    then:
      - apiVersion: admissionregistration.k8s.io/v1
        kind: MutatingWebhookConfiguration
        metadata: {name: "${prefix}${Fullname}-mutation"}
        webhooks:
          $each:
            - {name: minstrumentation, resource: "${instrumentations}"}
            - {name: "mopentelemetrycollector${beta}", resource: "${collectors}"}
            - name: mpod
              resource: {group: "", version: v1, name: pods}
              operations: {$version: ">=0.51.0", then: [CREATE]}
              failurePolicy: ${admissionWebhooks.pods.failurePolicy}
          as: hook
          do: ${webhook}
      - apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingWebhookConfiguration
        metadata: {name: "${Fullname}-validation"}
        webhooks:
          $each:
            - {name: vinstrumentationcreateupdate, resource: "${instrumentations}"}
            - {name: vinstrumentationdelete, resource: "${instrumentations}", operations: [DELETE], failurePolicy: Ignore}
            - {name: "vopentelemetrycollectorcreateupdate${beta}", resource: "${collectors}"}
            - name: vopentelemetrycollectordelete${beta}
              resource: ${collectors}
              operations: [DELETE]
              failurePolicy: Ignore
          as: hook
          do: ${webhook}
      - apiVersion: v1
        kind: Service
        metadata: {name: "${Fullname}-webhook", namespace: "${namespace}"}
        spec: {selector: "${selector}"}
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: "${Fullname}", namespace: "${namespace}"}
        spec:
          replicas: ${replicaCount}
          template:
            metadata:
              labels:
                $merge:
                  - ${selector}
                  - $version: ">=0.82.1"
                    then:
                      app.kubernetes.io/instance: ${Release.Name}
                      app.kubernetes.io/part-of: opentelemetry-operator
                  - ${manager.podLabels}
            spec:
              hostNetwork: ${hostNetwork}
              serviceAccountName: opentelemetry-operator
              containers: [{name: manager, image: ghcr.io/open-telemetry/opentelemetry-operator/opentelemetry-operator}]
              volumes: [{name: cert, secret: {secretName: "${secret}"}}]
      - $if: ${admissionWebhooks.certManager.enabled}
        then:
          apiVersion: cert-manager.io/v1
          kind: Certificate
          metadata: {name: "${Fullname}-serving-cert", namespace: "${namespace}"}
          spec: {secretName: "${secret}"}
