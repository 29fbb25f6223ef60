names: [aws-load-balancer-controller]
repositories: [aws.github.io/eks-charts, aws/eks-charts, public.ecr.aws/eks]
upstream: https://github.com/aws/eks-charts
checked: [1.5.1, 1.12.0, 3.5.0]
since: 1.4.6
check:
  path: stable/aws-load-balancer-controller
  revisions: {1.5.1: "24e6f24", 1.12.0: "b08f678", 3.5.0: "5239609"}
  # With a given certificate, the chart does not spend time on making keys.
  values: {clusterName: demo, webhookTLS: {caCert: unused, cert: unused, key: unused}}
  namespace: kube-system

values:
  nameOverride: {try: [alb]}
  fullnameOverride: {try: [alb]}
  replicaCount: {default: 2, try: [0]}
  hostNetwork: {try: [true]}
  podLabels: {try: [{team: a}]}
  enableCertManager: {try: [true]}
  webhookNamespaceSelectors: {try: [[{key: team, operator: Exists}]]}
  objectSelector: {try: [{matchLabels: {team: a}, matchExpressions: [{key: tier, operator: Exists}]}]}
  podMutatorWebhookConfig.failurePolicy: {versions: ">=1.12.0", default: Ignore, try: [Fail]}
  enableServiceMutatorWebhook: {versions: ">=1.5.0", default: true, try: [false]}
  serviceMutatorWebhookConfig.failurePolicy: {versions: ">=1.8.0", default: Fail, try: [Ignore]}
  serviceMutatorWebhookConfig.operations: {versions: ">=1.8.0", default: [CREATE], try: [[CREATE, UPDATE]]}
  serviceMutatorWebhookConfig.objectSelector:
    versions: ">=1.8.0"
    try: [{matchLabels: {team: a}, matchExpressions: [{key: tier, operator: Exists}]}]
  serviceMutatorWebhookConfig.namespaceSelectors: {versions: ">=3.2.0", try: [[{key: team, operator: Exists}]]}
  webhookConfig.disableIngressValidation: {versions: ">=1.9.0", try: [true]}
  # The chart spells the key this way.
  webhookConfig.ingressValdationFailurePolicy: {versions: ">=3.2.0", default: Fail, try: [Ignore]}
  webhookConfig.ingressValidationObjectSelector: {versions: ">=3.2.0", try: [{matchLabels: {team: a}}]}
  webhookConfig.ingressValidationNamespaceSelector: {versions: ">=3.2.0", try: [{matchLabels: {team: a}}]}
  controllerConfig.featureGates.GlobalAcceleratorController: {versions: ">=1.17.0", try: [true]}

define:
  prefix: {$first: ["${nameOverride}", aws-load-balancer]}
  client: {service: {name: "${prefix}-webhook-service", namespace: "${Release.Namespace}"}}
  selector: {app.kubernetes.io/name: "${Name}", app.kubernetes.io/instance: "${Release.Name}"}
  notItself: {key: app.kubernetes.io/name, operator: NotIn, values: ["${Name}"]}
  newPods: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]
  pods:
    matchExpressions: {$concat: [["${notItself}"], "${objectSelector.matchExpressions}"]}
    matchLabels: ${objectSelector.matchLabels}
  bindings:
    - {apiGroups: [elbv2.k8s.aws], apiVersions: [v1beta1], resources: [targetgroupbindings], operations: [CREATE, UPDATE]}

objects:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: MutatingWebhookConfiguration
    metadata: {name: "${prefix}-webhook"}
    webhooks:
      - name: mpod.elbv2.k8s.aws
        clientConfig: ${client}
        rules: ${newPods}
        failurePolicy: {$first: ["${podMutatorWebhookConfig.failurePolicy}", Fail]}
        namespaceSelector:
          matchExpressions:
            $first:
              - ${webhookNamespaceSelectors}
              - [{key: elbv2.k8s.aws/pod-readiness-gate-inject, operator: In, values: [enabled]}]
        objectSelector: ${pods}
      - $version: ">=1.15.0"
        then:
          name: quicid.elbv2.k8s.aws
          clientConfig: ${client}
          rules: ${newPods}
          namespaceSelector:
            matchExpressions:
              $first:
                - ${webhookNamespaceSelectors}
                - [{key: elbv2.k8s.aws/quic-server-id-inject, operator: In, values: [enabled]}]
          objectSelector: ${pods}
      - $if: ${enableServiceMutatorWebhook}
        then:
          name: mservice.elbv2.k8s.aws
          clientConfig: ${client}
          rules:
            - apiGroups: [""]
              apiVersions: [v1]
              resources: [services]
              operations: {$first: ["${serviceMutatorWebhookConfig.operations}", [CREATE]]}
          failurePolicy: ${serviceMutatorWebhookConfig.failurePolicy}
          namespaceSelector: {matchExpressions: "${serviceMutatorWebhookConfig.namespaceSelectors}"}
          objectSelector:
            $version: ">=1.5.2"
            then:
              matchExpressions:
                $concat: [["${notItself}"], "${serviceMutatorWebhookConfig.objectSelector.matchExpressions}"]
              matchLabels: ${serviceMutatorWebhookConfig.objectSelector.matchLabels}
      - $version: ">=1.16.0"
        then:
          name: alb-target-control.namespace.elbv2.k8s.aws
          clientConfig: ${client}
          rules: ${newPods}
          namespaceSelector:
            matchExpressions: [{key: elbv2.k8s.aws/alb-target-control-agent-injection, operator: In, values: [enabled]}]
          objectSelector:
            matchExpressions:
              - ${notItself}
              - {key: elbv2.k8s.aws/alb-target-control-agent-inject, operator: NotIn, values: ["false"]}
      - $version: ">=1.16.0"
        then:
          name: alb-target-control.object.elbv2.k8s.aws
          clientConfig: ${client}
          rules: ${newPods}
          namespaceSelector:
            matchExpressions: [{key: elbv2.k8s.aws/alb-target-control-agent-injection, operator: DoesNotExist}]
          objectSelector:
            matchExpressions:
              - ${notItself}
              - {key: elbv2.k8s.aws/alb-target-control-agent-inject, operator: In, values: ["true"]}
      - {name: mtargetgroupbinding.elbv2.k8s.aws, clientConfig: "${client}", rules: "${bindings}"}
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata: {name: "${prefix}-webhook"}
    webhooks:
      - $version: ">=1.5.0"
        then:
          name: vingressclassparams.elbv2.k8s.aws
          clientConfig: ${client}
          rules:
            - apiGroups: [elbv2.k8s.aws]
              apiVersions: [v1beta1]
              resources: [ingressclassparams]
              operations: [CREATE, UPDATE]
          objectSelector: {$version: ">=1.5.2", then: {matchExpressions: ["${notItself}"]}}
      - {name: vtargetgroupbinding.elbv2.k8s.aws, clientConfig: "${client}", rules: "${bindings}"}
      - $if: ${webhookConfig.disableIngressValidation}
        else:
          name: vingress.elbv2.k8s.aws
          clientConfig: ${client}
          rules:
            - {apiGroups: [networking.k8s.io], apiVersions: [v1], resources: [ingresses], operations: [CREATE, UPDATE]}
          failurePolicy: ${webhookConfig.ingressValdationFailurePolicy}
          namespaceSelector: ${webhookConfig.ingressValidationNamespaceSelector}
          objectSelector: ${webhookConfig.ingressValidationObjectSelector}
      - $if: ${controllerConfig.featureGates.GlobalAcceleratorController}
        then:
          name: vglobalaccelerator.aga.k8s.aws
          clientConfig: ${client}
          rules:
            - apiGroups: [aga.k8s.aws]
              apiVersions: [v1beta1]
              resources: [globalaccelerators]
              operations: [CREATE, UPDATE]
  - apiVersion: v1
    kind: Service
    metadata:
      name: ${prefix}-webhook-service
      namespace: ${Release.Namespace}
      labels: ${selector}
    spec: {selector: "${selector}"}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: "${Fullname}", namespace: "${Release.Namespace}", labels: "${selector}"}
    spec:
      replicas: ${replicaCount}
      template:
        metadata: {labels: {$merge: ["${selector}", "${podLabels}"]}}
        spec:
          hostNetwork: ${hostNetwork}
          serviceAccountName: ${Fullname}
          containers: [{name: controller, image: public.ecr.aws/eks/aws-load-balancer-controller}]
          volumes: [{name: cert, secret: {secretName: "${prefix}-tls"}}]
  - $if: ${enableCertManager}
    then:
      apiVersion: cert-manager.io/v1
      kind: Certificate
      metadata: {name: "${prefix}-serving-cert", namespace: "${Release.Namespace}"}
      spec: {secretName: "${prefix}-tls"}
