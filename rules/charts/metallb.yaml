names: [metallb]
repositories: [metallb.github.io, metallb/metallb, quay.io/metallb]
other_projects: [bitnami, truecharts, charts.helm.sh/stable]
upstream: https://github.com/metallb/metallb
note: The webhook of the frr-k8s subchart is modelled from 0.16.0, where it is on by default.
checked: [0.13.6, 0.14.3, 0.15.3, 0.16.1]
check: {path: charts/metallb, tag: "metallb-chart-${Chart.Version}"}

values:
  nameOverride: {try: [balancer]}
  fullnameOverride: {try: [balancer]}
  crds.validationFailurePolicy: {default: Fail, try: [Ignore]}
  controller.enabled: {default: true, try: [false]}
  controller.labels: {versions: ">=0.13.10", try: [{team: a}]}
  frrk8s.enabled: {versions: ">=0.16.0", default: true, try: [false]}

define:
  selector:
    app.kubernetes.io/name: ${Name}
    app.kubernetes.io/instance: ${Release.Name}
    app.kubernetes.io/component: controller
  cleaner: {app.kubernetes.io/component: statuscleaner}
  subchart: {$if: {$in: [frr-k8s, "${Release.Name}"]}, then: "${Release.Name}", else: "${Release.Name}-frr-k8s"}

objects:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata: {name: metallb-webhook-configuration}
    webhooks:
      $each:
        - {$version: "<0.14.3", then: {name: addresspool, resource: addresspools}}
        - {name: bgppeer, resource: bgppeers, version: v1beta2}
        - {name: ipaddresspool, resource: ipaddresspools}
        - {name: bgpadvertisement, resource: bgpadvertisements}
        - {name: community, resource: communities}
        - {name: bfdprofile, resource: bfdprofiles, operations: [CREATE, DELETE]}
        - {name: l2advertisement, resource: l2advertisements}
      as: hook
      do:
        name: ${hook.name}validationwebhook.metallb.io
        clientConfig: {service: {name: metallb-webhook-service, namespace: "${Release.Namespace}"}}
        rules:
          - apiGroups: [metallb.io]
            apiVersions: [{$first: ["${hook.version}", v1beta1]}]
            resources: ["${hook.resource}"]
            operations: {$first: ["${hook.operations}", [CREATE, UPDATE]]}
        failurePolicy: ${crds.validationFailurePolicy}
  - apiVersion: v1
    kind: Service
    metadata: {name: metallb-webhook-service, namespace: "${Release.Namespace}"}
    spec: {selector: "${selector}"}
  - $if: ${controller.enabled}
    then:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: "${Fullname}-controller", namespace: "${Release.Namespace}"}
      spec:
        template:
          metadata: {labels: {$merge: ["${selector}", "${controller.labels}"]}}
          spec:
            serviceAccountName: ${Fullname}-controller
            containers: [{name: controller, image: quay.io/metallb/controller}]
  - $if: ${frrk8s.enabled}
    then:
      - apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingWebhookConfiguration
        metadata: {name: frr-k8s-validating-webhook-configuration}
        webhooks:
          - $unmodelled: [frr-k8s.crds.validationFailurePolicy]
            name: frrconfigurationsvalidationwebhook.metallb.io
            clientConfig: {service: {name: frr-k8s-webhook-service, namespace: "${Release.Namespace}"}}
            rules:
              - apiGroups: [frrk8s.metallb.io]
                apiVersions: [v1beta1]
                resources: [frrconfigurations]
                operations: [CREATE, UPDATE]
      - apiVersion: v1
        kind: Service
        metadata: {name: frr-k8s-webhook-service, namespace: "${Release.Namespace}"}
        spec: {selector: "${cleaner}"}
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: "${subchart}-statuscleaner", namespace: "${Release.Namespace}"}
        spec:
          template:
            metadata: {labels: "${cleaner}"}
            spec:
              hostNetwork: true
              containers: [{name: statuscleaner, image: quay.io/metallb/frr-k8s}]
