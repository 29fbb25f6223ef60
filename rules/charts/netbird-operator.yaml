names: [kubernetes-operator, netbird-operator]
repositories: [netbird]
common_name: true
upstream: https://github.com/netbirdio/kubernetes-operator
note: The webhooks that ingress.enabled adds are left out. They match only NetBird's own kinds.
checked: [0.2.2, 0.8.0]
since: 0.1.15
check:
  path: {$version: ">=0.4.0", then: charts/netbird-operator, else: helm/kubernetes-operator}
  revisions: {0.1.15: helm-v0.1.15, 0.2.2: helm-kubernetes-operator-v0.2.2}
  # The chart was renamed in 0.4.0.
  values: {nameOverride: kubernetes-operator}

values:
  nameOverride: {try: [mesh]}
  fullnameOverride: {try: [mesh]}
  operator.replicaCount: {default: 1, try: [0]}
  operator.podLabels: {try: [{team: a}]}
  webhook.enableCertManager: {default: true, try: [false]}
  webhook.failurePolicy: {default: Fail, try: [Ignore]}
  webhook.namespaceSelectors: {try: [[{key: mesh, operator: Exists}]]}
  webhook.objectSelector.matchExpressions: {try: [[{key: mesh, operator: Exists}]]}
  webhook.objectSelector.matchLabels: {try: [{mesh: "yes"}]}

define:
  selector: {app.kubernetes.io/name: "${Name}", app.kubernetes.io/instance: "${Release.Name}"}
  client: {service: {name: "${Fullname}-webhook-service", namespace: "${Release.Namespace}"}}

objects:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: MutatingWebhookConfiguration
    metadata: {name: "${Fullname}-mpod-webhook"}
    webhooks:
      - name: mpod-v1.netbird.io
        rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]
        clientConfig: ${client}
        failurePolicy: ${webhook.failurePolicy}
        namespaceSelector: {matchExpressions: "${webhook.namespaceSelectors}"}
        objectSelector:
          matchLabels: ${webhook.objectSelector.matchLabels}
          matchExpressions:
            $concat:
              - [{key: app.kubernetes.io/name, operator: NotIn, values: ["${Name}"]}]
              - ${webhook.objectSelector.matchExpressions}
  - $version: "<0.3.0"
    then:
      - apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingWebhookConfiguration
        metadata: {name: "${Fullname}-vnbsetupkey-webhook"}
        webhooks:
          - name: vnbsetupkey-v1.netbird.io
            rules: [{apiGroups: [netbird.io], apiVersions: [v1], resources: [nbsetupkeys], operations: [CREATE, UPDATE]}]
            clientConfig: ${client}
            failurePolicy: ${webhook.failurePolicy}
            namespaceSelector: {matchExpressions: "${webhook.namespaceSelectors}"}
  - $if: ${webhook.enableCertManager}
    then:
      apiVersion: cert-manager.io/v1
      kind: Certificate
      metadata: {name: "${Fullname}-serving-cert", namespace: "${Release.Namespace}"}
      spec: {secretName: "${Fullname}-tls"}
  - apiVersion: v1
    kind: Service
    metadata: {name: "${Fullname}-webhook-service", namespace: "${Release.Namespace}"}
    spec: {selector: "${selector}"}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: "${Fullname}", namespace: "${Release.Namespace}"}
    spec:
      replicas: ${operator.replicaCount}
      template:
        metadata: {labels: {$merge: ["${selector}", {app.kubernetes.io/component: operator}, "${operator.podLabels}"]}}
        spec:
          containers: [{name: webhook, image: {$version: ">=0.4.0", then: netbirdio/netbird-operator, else: netbirdio/kubernetes-operator}}]
          serviceAccountName: ${Fullname}
          volumes: [{name: certs, secret: {secretName: "${Fullname}-tls"}}]
