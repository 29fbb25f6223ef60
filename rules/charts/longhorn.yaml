names: [longhorn]
repositories: [longhorn]
upstream: https://github.com/longhorn/longhorn
note: >-
  The mutating webhook and most rules on Longhorn's own resources are left out, because no boot request matches them.
  Rancher's build of the chart has other version numbers, and is not covered.
checked: [1.5.0, 1.7.3, 1.11.0, 1.11.1, 1.12.1]
check: {path: chart}

values:
  namespaceOverride: {try: [storage]}
  image.longhorn.manager.tag: {default: "v${Chart.Version}", try: [v1.11.0-hotfix-1]}

define:
  namespace: ${namespaceOverride|Release.Namespace}
  # Only the manager v1.11.0 validates Nodes, and its hotfix image does not. Any other tag follows the chart.
  validates_nodes:
    $and:
      - $not: {$in: [hotfix, "${image.longhorn.manager.tag}"]}
      - $if: {$in: [v1., "${image.longhorn.manager.tag}"]}
        then: {$in: [v1.11.0, "${image.longhorn.manager.tag}"]}
        else: {$version: "1.11.0"}
  ready_label: {$version: ">=1.7.0", then: {longhorn.io/admission-webhook: longhorn-admission-webhook}}
  manager:
    apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: longhorn-manager, namespace: "${namespace}"}
    spec:
      template:
        metadata:
          labels:
            $merge:
              - {app: longhorn-manager, app.kubernetes.io/name: longhorn, app.kubernetes.io/instance: "${Release.Name}"}
              - ${ready_label}
        spec:
          serviceAccountName: longhorn-service-account
          containers: [{name: longhorn-manager, image: longhornio/longhorn-manager}]

objects:
  - apiVersion: v1
    kind: Service
    metadata: {name: longhorn-admission-webhook, namespace: "${namespace}"}
    spec: {selector: {$first: ["${ready_label}", {app: longhorn-manager}]}}
  - {$version: "<1.7.0", then: "${manager}"}

runtime:
  # Each manager gives its own pod the label that the Service selects, so no rendering links the two.
  - source: https://github.com/longhorn/longhorn-manager/blob/v1.11.0/app/daemon.go
    objects: [{$version: ">=1.7.0", then: "${manager}"}]
  # validation.go, beside this file, lists the validators.
  - source: https://github.com/longhorn/longhorn-manager/blob/v1.11.0/webhook/server/server.go
    objects:
      - apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingWebhookConfiguration
        metadata: {name: longhorn-webhook-validator}
        webhooks:
          - name: validator.longhorn.io
            clientConfig: {service: {name: longhorn-admission-webhook, namespace: "${namespace}", port: 9502}}
            failurePolicy: Fail
            matchPolicy: Exact
            rules:
              - {apiGroups: [longhorn.io], apiVersions: [v1beta2], resources: [volumes], operations: [CREATE, UPDATE]}
              - $version: ">=1.6.4 <1.7.0 || >=1.7.3"
                then: {apiGroups: [""], apiVersions: [v1], resources: [persistentvolumeclaims], operations: [UPDATE]}
              - $if: ${validates_nodes}
                then: {apiGroups: [""], apiVersions: [v1], resources: [nodes], operations: [UPDATE], scope: Cluster}
