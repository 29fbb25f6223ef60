names: [rancher]
repositories: [rancher]
upstream: https://github.com/rancher/rancher
note: >-
  The chart renders no gate. Rancher installs the chart rancher-webhook when it starts, so this entry has the webhooks
  of rancher-webhook.yaml, by Rancher's version.
checked: [2.9.0, 2.13.0, 2.15.0]
# The repository's chart has placeholders that the release job fills in, so give the command a folder of charts.
check: {namespace: cattle-system, kube_version: 1.30.0, values: {hostname: rancher.example.com}}

values:
  features: {try: [multi-cluster-management=false]}
  extraEnv: {try: [[{name: CATTLE_FEATURES, value: multi-cluster-management=false}]]}
# Values that Rancher hands to the webhook's chart.
unmodelled: [webhook]

define:
  client: {service: {name: rancher-webhook, namespace: cattle-system}}
  environment: {$join: [{$each: "${extraEnv}", as: variable, do: "${variable.value}"}, ","]}
  manages_clusters: {$not: {$in: [multi-cluster-management=false, "${features},${environment}"]}}

runtime:
  - source: https://github.com/rancher/rancher/blob/v2.13.0/pkg/controllers/dashboard/systemcharts/controller.go
    objects:
      - apiVersion: v1
        kind: Service
        metadata: {name: rancher-webhook, namespace: cattle-system}
        spec: {selector: {app: rancher-webhook}}
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: rancher-webhook, namespace: cattle-system}
        spec:
          template:
            metadata: {labels: {app: rancher-webhook}}
            spec:
              serviceAccountName: rancher-webhook
              containers: [{name: rancher-webhook, image: rancher/rancher-webhook}]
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
          - $if: ${manages_clusters}
            then:
              name: rancher.cattle.io.secrets
              clientConfig: ${client}
              failurePolicy: Fail
              rules:
                - apiGroups: [""]
                  apiVersions: [v1]
                  resources: [secrets]
                  operations: {$version: ">=2.15.0", then: [CREATE, UPDATE, DELETE], else: [DELETE]}
      - $if: ${manages_clusters}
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
                  operations: {$version: ">=2.13.0", then: [CREATE, UPDATE, DELETE], else: [CREATE, DELETE]}
              matchConditions:
                $version: ">=2.12.0"
                then:
                  - name: filter-by-secret-type-cloud-credential
                    expression:
                      $version: ">=2.13.0"
                      then: >-
                        request.operation == 'DELETE' || object != null && (
                        object.metadata.namespace == 'cattle-local-user-passwords' ||
                        request.operation == 'CREATE' && object.type == 'provisioning.cattle.io/cloud-credential')
                      else: >-
                        request.operation == 'DELETE' ||
                        object != null && object.type == 'provisioning.cattle.io/cloud-credential'
