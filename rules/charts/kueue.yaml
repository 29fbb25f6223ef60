names: [kueue]
repositories: [registry.k8s.io/kueue, k8s-staging-images, kubernetes-sigs/kueue]
upstream: https://github.com/kubernetes-sigs/kueue
checked: [0.11.0, 0.15.0, 0.16.0, 0.19.2]
check: {path: charts/kueue, namespace: kueue-system}

values:
  nameOverride: {try: [queue]}
  fullnameOverride: {try: [queue]}
  enableCertManager: {try: [true]}
  controllerManager.replicas: {default: 1, try: [0]}
  controllerManager.hostNetwork: {versions: ">=0.18.5 <0.19.0 || >=0.19.1", try: [true]}
  managerConfig.controllerManagerConfigYaml:
    # Only the integrations that change a webhook are listed.
    default:
      $version: ">=0.16.0"
      then: "integrations: {frameworks: [pod, deployment, statefulset]}"
      else: "integrations: {frameworks: []}"
    try:
      - "integrations: {frameworks: [pod]}"
      - "{integrations: {frameworks: [deployment]}, managedJobsNamespaceSelector: {}}"
      - "{integrations: {frameworks: [statefulset]}, managedJobsNamespaceSelector: {matchLabels: {team: a}}}"

define:
  selector:
    app.kubernetes.io/name: ${Name}
    app.kubernetes.io/instance: ${Release.Name}
    control-plane: controller-manager
  api: {$version: ">=0.15.0", then: v1beta2, else: v1beta1}
  # Kueue's own kinds are matched `everywhere`. A `switch` is the integration without which the webhook fails open.
  kinds:
    - {name: pod, group: "", switch: pod}
    - {name: deployment, group: apps, switch: deployment, mutatesUpdates: true}
    - {name: statefulset, group: apps, switch: statefulset, mutatesUpdates: true}
    - {name: job, group: batch}
    - {name: appwrapper, group: workload.codeflare.dev, version: v1beta2}
    - {name: jobset, group: jobset.x-k8s.io, version: v1alpha2}
    - {name: leaderworkerset, group: leaderworkerset.x-k8s.io, mutatesUpdates: true}
    - {name: mpijob, group: kubeflow.org, version: v2beta1}
    - {name: paddlejob, group: kubeflow.org}
    - {name: pytorchjob, group: kubeflow.org}
    - {name: tfjob, group: kubeflow.org}
    - {name: xgboostjob, group: kubeflow.org}
    - {name: raycluster, group: ray.io}
    - {name: rayjob, group: ray.io}
    - {$version: ">=0.12.0", then: {name: jaxjob, group: kubeflow.org}}
    - {$version: ">=0.17.0", then: {name: rayservice, group: ray.io}}
    - $version: ">=0.14.0"
      then: {name: trainjob, group: trainer.kubeflow.org, version: v1alpha1, everywhere: {$version: "<0.18.0"}}
    - $version: ">=0.17.0"
      then: {name: sparkapplication, group: sparkoperator.k8s.io, version: v1beta2, everywhere: {$version: "<0.18.0"}}
    - {name: clusterqueue, group: kueue.x-k8s.io, version: "${api}", everywhere: true}
    - {name: resourceflavor, group: kueue.x-k8s.io, version: "${api}", everywhere: true}
    - name: workload
      group: kueue.x-k8s.io
      version: ${api}
      everywhere: true
      status: {$if: "${validates}", then: workloads/status}
    - $if: ${validates}
      then:
        name: cohort
        group: kueue.x-k8s.io
        version: {$version: ">=0.13.0", then: "${api}", else: v1alpha1}
        everywhere: true
  namespaces:
    $if: {$and: [{$in: [managedJobsNamespaceSelector, "${config}"]}, {$or: ["${kind.switch}", {$version: ">=0.12.0"}]}]}
    then: ${config.managedJobsNamespaceSelector}
    else:
      $if: {$or: ["${kind.switch}", {$version: ">=0.18.0"}]}
      then:
        matchExpressions:
          - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, "${Release.Namespace}"]}
  webhooks:
    $let:
      config: {$yaml: "${managerConfig.controllerManagerConfigYaml}"}
      client: {service: {name: "${Fullname}-webhook-service", namespace: "${Release.Namespace}"}}
      letter: {$if: "${validates}", then: v, else: m}
    do:
      $each: ${kinds}
      as: kind
      do:
        name: ${letter}${kind.name}.kb.io
        clientConfig: ${client}
        rules:
          - apiGroups: ["${kind.group}"]
            apiVersions: [{$first: ["${kind.version}", v1]}]
            resources: ["${kind.name}s", "${kind.status}"]
            operations: {$if: "${validates|kind.mutatesUpdates}", then: [CREATE, UPDATE], else: [CREATE]}
        failurePolicy:
          $if: ${kind.switch}
          then: {$if: {$in: ["${kind.switch}", "${config.integrations.frameworks}"]}, then: Fail, else: Ignore}
        namespaceSelector: {$if: "${kind.everywhere}", else: "${namespaces}"}
  secrets: [webhook-server-cert, metrics-server-cert, {$version: ">=0.14.0", then: visibility-server-cert}]

objects:
  - apiVersion: admissionregistration.k8s.io/v1
    kind: MutatingWebhookConfiguration
    metadata: {name: "${Fullname}-mutating-webhook-configuration"}
    webhooks: {$let: {validates: false}, do: "${webhooks}"}
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata: {name: "${Fullname}-validating-webhook-configuration"}
    webhooks: {$let: {validates: true}, do: "${webhooks}"}
  - apiVersion: v1
    kind: Service
    metadata: {name: "${Fullname}-webhook-service", namespace: "${Release.Namespace}"}
    spec: {selector: "${selector}"}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: "${Fullname}-controller-manager", namespace: "${Release.Namespace}"}
    spec:
      replicas: ${controllerManager.replicas}
      template:
        metadata: {labels: "${selector}"}
        spec:
          hostNetwork: ${controllerManager.hostNetwork}
          serviceAccountName: ${Fullname}-controller-manager
          containers: [{name: manager, image: registry.k8s.io/kueue/kueue}]
          volumes: {$each: "${secrets}", do: {name: "${item}", secret: {secretName: "${Fullname}-${item}"}}}
  - $if: ${enableCertManager}
    then:
      $each: ${secrets}
      do:
        apiVersion: cert-manager.io/v1
        kind: Certificate
        metadata: {name: "${Fullname}-${item}", namespace: "${Release.Namespace}"}
        spec: {secretName: "${Fullname}-${item}"}
