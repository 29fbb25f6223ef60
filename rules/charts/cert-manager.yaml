names: [cert-manager]
repositories: [jetstack, cert-manager/cert-manager]
other_projects: [bitnami, truecharts]
upstream: https://github.com/cert-manager/cert-manager
note: Older tags have Chart.template.yaml in place of Chart.yaml. To check one, unpack it and rename that file.
checked: [1.9.0, 1.21.1]
check: {path: deploy/charts/cert-manager}

values:
  nameOverride: {try: [certs]}
  fullnameOverride: {try: [certs]}
  namespace: {try: [certs]}
  global.commonLabels: {versions: ">=1.10.0", try: [{team: a}]}
  podLabels: {try: [{team: a}]}
  webhook.replicaCount: {default: 1, try: [0]}
  webhook.hostNetwork: {try: [true]}
  webhook.podLabels: {try: [{team: a}]}
  webhook.timeoutSeconds: {default: {$version: ">=1.14.0", then: 30, else: 10}, try: [5]}
  webhook.url.host: {try: [certs.example.com]}
  webhook.mutatingWebhookConfiguration.namespaceSelector: {versions: ">=1.14.0", try: [{matchLabels: {team: a}}]}
  webhook.validatingWebhookConfiguration.namespaceSelector:
    versions: ">=1.14.0"
    default: {matchExpressions: ["${notDisabled}"]}
    try: [{matchLabels: {team: a}}]

define:
  home: ${namespace|Release.Namespace}
  notDisabled: {key: cert-manager.io/disable-validation, operator: NotIn, values: ["true"]}
  client:
    $if: ${webhook.url.host}
    then: {url: "https://${webhook.url.host}/${path}"}
    else: {service: {name: "${Fullname}-webhook", namespace: "${home}"}}
  everything:
    apiGroups: [cert-manager.io, acme.cert-manager.io]
    apiVersions: [v1]
    resources: ["*/*"]
    operations: [CREATE, UPDATE]
  selector:
    app.kubernetes.io/name: webhook
    app.kubernetes.io/instance: ${Release.Name}
    app.kubernetes.io/component: webhook

objects:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: MutatingWebhookConfiguration
    metadata: {name: "${Fullname}-webhook"}
    webhooks:
      - name: webhook.cert-manager.io
        clientConfig: {$let: {path: mutate}, do: "${client}"}
        rules:
          - $version: ">=1.14.0"
            then: {apiGroups: [cert-manager.io], apiVersions: [v1], resources: [certificaterequests], operations: [CREATE]}
            else: ${everything}
        timeoutSeconds: {$int: "${webhook.timeoutSeconds}"}
        namespaceSelector: ${webhook.mutatingWebhookConfiguration.namespaceSelector}
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata: {name: "${Fullname}-webhook"}
    webhooks:
      - name: webhook.cert-manager.io
        clientConfig: {$let: {path: validate}, do: "${client}"}
        rules: ["${everything}"]
        timeoutSeconds: {$int: "${webhook.timeoutSeconds}"}
        namespaceSelector:
          $version: ">=1.14.0"
          then: ${webhook.validatingWebhookConfiguration.namespaceSelector}
          else:
            matchExpressions:
              - ${notDisabled}
              - {$version: "<1.13.0", then: {key: name, operator: NotIn, values: ["${home}"]}}
  - apiVersion: v1
    kind: Service
    metadata: {name: "${Fullname}-webhook", namespace: "${home}"}
    spec: {selector: "${selector}"}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: "${Fullname}-webhook", namespace: "${home}"}
    spec:
      replicas: ${webhook.replicaCount}
      template:
        metadata: {labels: {$merge: [{app: webhook}, "${selector}", "${global.commonLabels}", "${webhook.podLabels}"]}}
        spec:
          hostNetwork: ${webhook.hostNetwork}
          serviceAccountName: ${Fullname}-webhook
          containers: [{name: cert-manager-webhook, image: quay.io/jetstack/cert-manager-webhook}]
  # Other webhooks wait for the certificates that this controller issues.
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: "${Fullname}", namespace: "${home}"}
    spec:
      template:
        metadata:
          labels:
            $merge:
              - app: ${Name}
                app.kubernetes.io/name: ${Name}
                app.kubernetes.io/instance: ${Release.Name}
                app.kubernetes.io/component: controller
              - ${global.commonLabels}
              - ${podLabels}
        spec:
          serviceAccountName: ${Fullname}
          containers: [{name: cert-manager-controller, image: quay.io/jetstack/cert-manager-controller}]
