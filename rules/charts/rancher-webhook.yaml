names: [rancher-webhook]
repositories: [rancher]
upstream: https://github.com/rancher/webhook
note: >-
  The webhooks on Rancher's own resources, on the RBAC objects that it labels as its own, and on the deletion of
  Namespaces are left out, because no boot request matches them. The chart was rendered from the webhook's repository,
  at the tag that Rancher's build.yaml gives for each version. rancher.yaml has the same webhooks.
checked: [104.0.0, 107.0.0, 108.0.1, 110.0.0]
check:
  path: charts/rancher-webhook
  revisions: {104.0.0: v0.5.0, 107.0.0: v0.8.0, 108.0.1: v0.9.1, 110.0.0: v0.11.0}
  namespace: cattle-system

values:
  global.hostNetwork: {try: [true]}
  mcm.enabled: {default: true, try: [false]}

define:
  client: {service: {name: rancher-webhook, namespace: cattle-system}}

objects:
  - apiVersion: v1
    kind: Service
    metadata: {name: rancher-webhook, namespace: cattle-system}
    spec: {selector: {app: rancher-webhook}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: rancher-webhook, namespace: "${Release.Namespace}"}
    spec:
      template:
        metadata: {labels: {app: rancher-webhook}}
        spec:
          hostNetwork: ${global.hostNetwork}
          serviceAccountName: rancher-webhook
          containers: [{name: rancher-webhook, image: rancher/rancher-webhook}]

runtime:
  - source: https://github.com/rancher/webhook/blob/v0.9.0/pkg/server/handlers.go
    objects:
      - apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingWebhookConfiguration
        metadata: {name: rancher.cattle.io}
        webhooks:
          - name: rancher.cattle.io.namespaces
            clientConfig: ${client}
            failurePolicy: Fail
            rules: [{apiGroups: [""], apiVersions: [v1], resources: [namespaces], operations: [UPDATE]}]
          - name: rancher.cattle.io.namespaces.create-non-kubesystem
            clientConfig: ${client}
            failurePolicy: Fail
            rules: [{apiGroups: [""], apiVersions: [v1], resources: [namespaces], operations: [CREATE]}]
            namespaceSelector:
              matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}]
          - name: rancher.cattle.io.namespaces.create-kubesystem-only
            clientConfig: ${client}
            failurePolicy: Ignore
            rules: [{apiGroups: [""], apiVersions: [v1], resources: [namespaces], operations: [CREATE]}]
            namespaceSelector:
              matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [kube-system]}]
          - $if: ${mcm.enabled}
            then:
              name: rancher.cattle.io.secrets
              clientConfig: ${client}
              failurePolicy: Fail
              rules:
                - apiGroups: [""]
                  apiVersions: [v1]
                  resources: [secrets]
                  operations: {$version: ">=110.0.0", then: [CREATE, UPDATE, DELETE], else: [DELETE]}
      - $if: ${mcm.enabled}
        then:
          apiVersion: admissionregistration.k8s.io/v1
          kind: MutatingWebhookConfiguration
          metadata: {name: rancher.cattle.io}
          webhooks:
            - name: rancher.cattle.io.secrets
              clientConfig: ${client}
              failurePolicy: Fail
              timeoutSeconds: 15
              rules:
                - apiGroups: [""]
                  apiVersions: [v1]
                  resources: [secrets]
                  operations: {$version: ">=108.0.0", then: [CREATE, UPDATE, DELETE], else: [CREATE, DELETE]}
              matchConditions:
                $version: ">=107.0.0"
                then:
                  - name: filter-by-secret-type-cloud-credential
                    expression:
                      $version: ">=108.0.0"
                      then: >-
                        request.operation == 'DELETE' || object != null && (
                        object.metadata.namespace == 'cattle-local-user-passwords' ||
                        request.operation == 'CREATE' && object.type == 'provisioning.cattle.io/cloud-credential')
                      else: >-
                        request.operation == 'DELETE' ||
                        object != null && object.type == 'provisioning.cattle.io/cloud-credential'
