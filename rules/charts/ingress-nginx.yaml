# F5's and Bitnami's charts have other names: nginx-ingress and nginx-ingress-controller.
names: [ingress-nginx]
repositories: [kubernetes.github.io/ingress-nginx, kubernetes/ingress-nginx, registry.k8s.io/ingress-nginx]
other_projects: [bitnami, nginx.com, nginxinc, ghcr.io/nginx/, truecharts]
upstream: https://github.com/kubernetes/ingress-nginx
checked: [4.0.1, 4.9.0, 4.15.1]
since: 4.0.0
check: {path: charts/ingress-nginx, tag: "helm-chart-${Chart.Version}"}

values:
  nameOverride: {try: [edge]}
  fullnameOverride: {try: [edge]}
  namespaceOverride: {versions: ">=4.9.0", try: [edge]}
  commonLabels: {versions: ">=4.6.0", try: [{team: a}]}
  controller.name: {default: controller, try: [proxy]}
  controller.kind: {default: Deployment, try: [DaemonSet]}
  controller.replicaCount: {default: 1, try: [0]}
  controller.hostNetwork: {try: [true]}
  controller.labels: {versions: ">=4.0.9", try: [{team: a}]}
  controller.podLabels: {try: [{team: a}]}
  controller.admissionWebhooks.enabled: {default: true, try: [false]}
  controller.admissionWebhooks.name: {versions: ">=4.9.0", default: admission, try: [check]}
  controller.admissionWebhooks.failurePolicy: {default: Fail, try: [Ignore]}
  controller.admissionWebhooks.timeoutSeconds: {try: [5]}
  controller.admissionWebhooks.namespaceSelector: {try: [{matchLabels: {team: a}}]}
  controller.admissionWebhooks.objectSelector: {try: [{matchLabels: {team: a}}]}
  controller.admissionWebhooks.certManager.enabled: {versions: ">=4.5.0", try: [true]}

define:
  namespace: ${namespaceOverride|Release.Namespace}
  suffix: {$first: ["${controller.admissionWebhooks.name}", admission]}
  admission: ${Fullname}-${suffix}
  workload: ${Fullname}-${controller.name}
  selector:
    app.kubernetes.io/name: ${Name}
    app.kubernetes.io/instance: ${Release.Name}
    app.kubernetes.io/component: controller

objects:
  - $if: ${controller.admissionWebhooks.enabled}
    then:
      - apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingWebhookConfiguration
        metadata: {name: "${admission}"}
        webhooks:
          - name: validate.nginx.ingress.kubernetes.io
            clientConfig: {service: {name: "${workload}-admission", namespace: "${namespace}"}}
            rules:
              - {apiGroups: [networking.k8s.io], apiVersions: [v1], resources: [ingresses], operations: [CREATE, UPDATE]}
            failurePolicy: {$first: ["${controller.admissionWebhooks.failurePolicy}", Fail]}
            timeoutSeconds: {$int: "${controller.admissionWebhooks.timeoutSeconds}"}
            namespaceSelector: ${controller.admissionWebhooks.namespaceSelector}
            objectSelector: ${controller.admissionWebhooks.objectSelector}
      - apiVersion: v1
        kind: Service
        metadata: {name: "${workload}-admission", namespace: "${namespace}"}
        spec: {selector: "${selector}"}
      - apiVersion: apps/v1
        kind: {$if: {$eq: ["${controller.kind}", DaemonSet]}, then: DaemonSet, else: Deployment}
        metadata: {name: "${workload}", namespace: "${namespace}"}
        spec:
          replicas: {$if: {$eq: ["${controller.kind}", DaemonSet]}, else: "${controller.replicaCount}"}
          template:
            metadata:
              labels:
                $merge:
                  - ${selector}
                  - {$version: ">=4.6.0", then: {app.kubernetes.io/part-of: "${Name}"}}
                  - ${commonLabels}
                  - ${controller.labels}
                  - ${controller.podLabels}
            spec:
              hostNetwork: ${controller.hostNetwork}
              serviceAccountName: ${Fullname}
              containers: [{name: controller, image: registry.k8s.io/ingress-nginx/controller}]
              volumes: [{name: webhook-cert, secret: {secretName: "${admission}"}}]
      - $if: ${controller.admissionWebhooks.certManager.enabled}
        then:
          apiVersion: cert-manager.io/v1
          kind: Certificate
          metadata: {name: "${admission}", namespace: "${namespace}"}
          spec: {secretName: "${admission}"}
