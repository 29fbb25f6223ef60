names: [istiod]
repositories: [istio-release, istio/istio, istio.io]
other_projects: [bitnami]
upstream: https://github.com/istio/istio
note: >-
  The validating webhook is given as it is rendered. Once istiod is ready, it changes Ignore to Fail
  (pkg/webhooks/validation/controller/controller.go). That webhook matches only Istio's own resources.
checked: [1.21.0, 1.24.0, 1.30.3]
check: {path: manifests/charts/istio-control/istio-discovery, tag: "${Chart.Version}", namespace: istio-system}

values:
  revision: {try: [canary]}
  global.istioNamespace: {default: istio-system, try: [mesh]}
  global.configValidation: {default: {$version: ">=1.22.0"}, try: [false]}
  global.operatorManageWebhooks: {try: [true]}
  sidecarInjectorWebhook.enableNamespacesByDefault: {try: [true]}
  base.validationFailurePolicy: {versions: ">=1.30.0", try: [Fail]}
  podLabels: {versions: ">=1.24.0", try: [{team: a}]}
  pilot.podLabels: {try: [{team: a}]}
unmodelled:
  - defaults
  - revisionTags
  - istiodRemote.enabled
  - istiodRemote.injectionURL
  - global.resourceScope
  - base.validationURL
  - base.validationCABundle
  - experimental.stableValidationPolicy

define:
  suffix: {$if: "${revision}", then: "-${revision}", else: ""}
  rev: {$first: ["${revision}", default]}
  elsewhere: {$if: {$eq: ["${Release.Namespace}", istio-system]}, then: "", else: "-${Release.Namespace}"}
  ownRevision: {key: istio.io/rev, operator: In, values: ["${rev}"]}
  noRevision: {key: istio.io/rev, operator: DoesNotExist}
  noInjection: {key: istio-injection, operator: DoesNotExist}
  notRefused: {key: sidecar.istio.io/inject, operator: NotIn, values: ["false"]}

objects:
  - $if: ${global.operatorManageWebhooks}
    else:
      apiVersion: admissionregistration.k8s.io/v1
      kind: MutatingWebhookConfiguration
      metadata: {name: "istio-sidecar-injector${suffix}${elsewhere}"}
      webhooks:
        $each:
          - {name: rev.namespace, namespaces: ["${ownRevision}", "${noInjection}"], pods: ["${notRefused}"]}
          - {name: rev.object, namespaces: ["${noRevision}", "${noInjection}"], pods: ["${notRefused}", "${ownRevision}"]}
          - $if: ${revision}
            else:
              name: namespace
              namespaces: [{key: istio-injection, operator: In, values: [enabled]}]
              pods: ["${notRefused}"]
          - $if: ${revision}
            else:
              name: object
              namespaces: ["${noInjection}", "${noRevision}"]
              pods: [{key: sidecar.istio.io/inject, operator: In, values: ["true"]}, "${noRevision}"]
          - $if: {$and: ["${sidecarInjectorWebhook.enableNamespacesByDefault}", {$not: "${revision}"}]}
            then:
              name: auto
              namespaces:
                - ${noInjection}
                - ${noRevision}
                - key: kubernetes.io/metadata.name
                  operator: NotIn
                  values: [kube-system, kube-public, kube-node-lease, local-path-storage]
              pods: [{key: sidecar.istio.io/inject, operator: DoesNotExist}, "${noRevision}"]
        as: hook
        do:
          name: ${hook.name}.sidecar-injector.istio.io
          clientConfig: {service: {name: "istiod${suffix}", namespace: "${Release.Namespace}"}}
          rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]
          namespaceSelector: {matchExpressions: "${hook.namespaces}"}
          objectSelector: {matchExpressions: "${hook.pods}"}
  - $if: ${global.configValidation}
    then:
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      metadata: {name: "istio-validator${suffix}-${global.istioNamespace}"}
      webhooks:
        - name: rev.validation.istio.io
          clientConfig: {service: {name: "istiod${suffix}", namespace: "${global.istioNamespace}"}}
          rules:
            - apiGroups: [security.istio.io, networking.istio.io, telemetry.istio.io, extensions.istio.io]
              apiVersions: ["*"]
              resources: ["*"]
              operations: [CREATE, UPDATE]
          failurePolicy: {$first: ["${base.validationFailurePolicy}", Ignore]}
          objectSelector: {matchExpressions: ["${ownRevision}"]}
  - apiVersion: v1
    kind: Service
    metadata: {name: "istiod${suffix}", namespace: "${Release.Namespace}"}
    spec:
      selector: {$if: "${revision}", then: {app: istiod, istio.io/rev: "${rev}"}, else: {app: istiod, istio: pilot}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: "istiod${suffix}", namespace: "${Release.Namespace}"}
    spec:
      template:
        metadata:
          labels:
            $merge:
              - app: istiod
                istio: {$if: "${revision}", then: istiod, else: pilot}
                istio.io/rev: ${rev}
                istio.io/dataplane-mode: {$version: ">=1.22.0", then: none}
                sidecar.istio.io/inject: "false"
                install.operator.istio.io/owning-resource: unknown
                operator.istio.io/component: Pilot
              - $version: ">=1.24.0"
                then:
                  app.kubernetes.io/name: istiod
                  app.kubernetes.io/instance: ${Release.Name}
                  app.kubernetes.io/part-of: istio
              - ${podLabels}
              - ${pilot.podLabels}
        spec:
          serviceAccountName: istiod${suffix}
          containers: [{name: discovery, image: docker.io/istio/pilot}]
