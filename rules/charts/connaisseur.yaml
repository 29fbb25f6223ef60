names: [connaisseur]
repositories: [sse-secure-systems]
upstream: https://github.com/sse-secure-systems/connaisseur
note: The webhook is the one that the post-install hook applies. Redis is left out.
checked: [2.4.0, 2.10.0]
check: {path: charts/connaisseur, revisions: {2.4.0: v3.4.0, 2.10.0: v3.10.0}}

values:
  kubernetes.deployment.replicasCount: {default: 3, try: [0]}
  kubernetes.deployment.podLabels: {try: [{team: a}]}
  kubernetes.webhook.failurePolicy: {default: Fail, try: [Ignore]}
  application.features.namespacedValidation: {default: {mode: ignore}, try: [{mode: validate}, false]}
unmodelled: [nameOverride]

define:
  selector:
    $merge:
      - {app.kubernetes.io/name: connaisseur, app.kubernetes.io/instance: connaisseur}
      - ${kubernetes.deployment.podLabels}
  label: securesystemsengineering.connaisseur/webhook
  writes: [CREATE, UPDATE]

objects:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: MutatingWebhookConfiguration
    metadata: {name: "connaisseur-webhook"}
    webhooks:
      - name: connaisseur-svc.${Release.Namespace}.svc
        clientConfig: {service: {name: connaisseur-svc, namespace: "${Release.Namespace}"}}
        rules:
          - {apiGroups: [apps], apiVersions: [v1], resources: [deployments, replicasets, daemonsets, statefulsets], operations: "${writes}"}
          - {apiGroups: [""], apiVersions: [v1], resources: [pods, pods/ephemeralcontainers, replicationcontrollers], operations: "${writes}"}
          - {apiGroups: [batch], apiVersions: [v1], resources: [jobs, cronjobs], operations: "${writes}"}
        failurePolicy: ${kubernetes.webhook.failurePolicy}
        timeoutSeconds: 30
        namespaceSelector:
          $if: ${application.features.namespacedValidation}
          then:
            matchExpressions:
              - $if: {$eq: ["${application.features.namespacedValidation.mode}", validate]}
                then: {key: "${label}", operator: In, values: [validate]}
                else: {key: "${label}", operator: NotIn, values: [ignore]}
  - apiVersion: v1
    kind: Service
    metadata: {name: "connaisseur-svc", namespace: "${Release.Namespace}"}
    spec: {selector: "${selector}"}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: "connaisseur", namespace: "${Release.Namespace}"}
    spec:
      replicas: ${kubernetes.deployment.replicasCount}
      template:
        metadata: {labels: "${selector}"}
        spec:
          containers: [{name: webhook, image: securesystemsengineering/connaisseur}]
          serviceAccountName: connaisseur-serviceaccount
