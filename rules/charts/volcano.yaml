names: [volcano]
repositories: [volcano-sh]
upstream: https://github.com/volcano-sh/volcano
checked: [1.7.0, 1.9.0, 1.15.1]
check: {path: installer/helm/chart/volcano, dependencies: []}

values:
  custom.admission_enable: {default: true, try: [false]}
  custom.admission_replicas: {versions: ">=1.9.0", default: 1, try: [0]}
  custom.admission_podLabels: {versions: ">=1.8.2", try: [{team: a}]}
  custom.webhooks_namespace_selector_expressions: {versions: ">=1.9.0", try: [[{key: batch, operator: Exists}]]}
  custom.enabled_admissions:
    default:
      $first:
        - $version: ">=1.13.0"
          then: "/jobs/mutate,/jobs/validate,/podgroups/validate,/queues/mutate,/queues/validate,/hypernodes/validate,/cronjobs/validate"
        - $version: ">=1.12.0"
          then: "/jobs/mutate,/jobs/validate,/podgroups/validate,/queues/mutate,/queues/validate,/hypernodes/validate"
        - $version: ">=1.7.0"
          then: "/jobs/mutate,/jobs/validate,/podgroups/mutate,/pods/validate,/pods/mutate,/queues/mutate,/queues/validate"
    try: ["/pods/mutate,/pods/validate,/podgroups/mutate,/jobflows/validate"]
unmodelled: [custom.common_labels]

define:
  selector: {app: volcano-admission}
  # Before 1.8.0 the chart spares volcano-system, wherever it is installed.
  spared: [{$version: ">=1.8.0", then: "${Release.Namespace}", else: volcano-system}, kube-system]
  webhook:
    $if: {$in: ["${hook.path}", "${custom.enabled_admissions}"]}
    then:
      apiVersion: admissionregistration.k8s.io/v1
      kind: ${kind}
      metadata: {name: "volcano-admission-service${hook.suffix}"}
      webhooks:
        - name: ${hook.name}
          rules: ${hook.rules}
          clientConfig: {service: {name: "${Release.Name}-admission-service", namespace: "${Release.Namespace}"}}
          failurePolicy: Fail
          namespaceSelector:
            $if: ${hook.everywhere}
            else:
              matchExpressions:
                $concat:
                  - [{key: kubernetes.io/metadata.name, operator: NotIn, values: "${spared}"}]
                  - ${custom.webhooks_namespace_selector_expressions}
  mutating:
    - name: mutatejob.volcano.sh
      path: /jobs/mutate
      suffix: -jobs-mutate
      rules: [{apiGroups: [batch.volcano.sh], apiVersions: [v1alpha1], resources: [jobs], operations: [CREATE]}]
    - name: mutatepod.volcano.sh
      path: /pods/mutate
      suffix: -pods-mutate
      rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]
    - name: mutatepodgroup.volcano.sh
      path: /podgroups/mutate
      suffix: -podgroups-mutate
      rules: [{apiGroups: [scheduling.volcano.sh], apiVersions: [v1beta1], resources: [podgroups], operations: [CREATE]}]
    - name: mutatequeue.volcano.sh
      path: /queues/mutate
      suffix: -queues-mutate
      rules: [{apiGroups: [scheduling.volcano.sh], apiVersions: [v1beta1], resources: [queues], operations: [CREATE]}]
  validating:
    - $version: ">=1.13.0"
      then:
        name: validatecronjob.volcano.sh
        path: /cronjobs/validate
        suffix: -cronjobs-validate
        rules: [{apiGroups: [batch.volcano.sh], apiVersions: [v1alpha1], resources: [cronjobs], operations: [CREATE, UPDATE]}]
    - $version: ">=1.12.0"
      then:
        name: validatehypernodes.volcano.sh
        path: /hypernodes/validate
        suffix: -hypernodes-validate
        rules: [{apiGroups: [topology.volcano.sh], apiVersions: [v1alpha1], resources: [hypernodes], operations: [CREATE, UPDATE]}]
        everywhere: true
    - name: validatejob.volcano.sh
      path: /jobs/validate
      suffix: -jobs-validate
      rules: [{apiGroups: [batch.volcano.sh], apiVersions: [v1alpha1], resources: [jobs], operations: [CREATE, UPDATE]}]
    - $version: ">=1.12.0"
      then:
        name: validatejob.volcano.sh
        path: /jobflows/validate
        suffix: -jobflows-validate
        rules: [{apiGroups: [flow.volcano.sh], apiVersions: [v1alpha1], resources: [jobflows], operations: [CREATE, UPDATE]}]
    - name: validatepod.volcano.sh
      path: /pods/validate
      suffix: -pods-validate
      rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]
    - $version: ">=1.12.0"
      then:
        name: validatepodgroup.volcano.sh
        path: /podgroups/validate
        suffix: -podgroups-validate
        rules: [{apiGroups: [scheduling.volcano.sh], apiVersions: [v1beta1], resources: [podgroups], operations: [CREATE]}]
    - name: validatequeue.volcano.sh
      path: /queues/validate
      suffix: -queues-validate
      rules: [{apiGroups: [scheduling.volcano.sh], apiVersions: [v1beta1], resources: [queues], operations: [CREATE, UPDATE, DELETE]}]

objects:
  - $if: ${custom.admission_enable}
    then:
      - {$let: {kind: MutatingWebhookConfiguration}, do: {$each: "${mutating}", as: hook, do: "${webhook}"}}
      - {$let: {kind: ValidatingWebhookConfiguration}, do: {$each: "${validating}", as: hook, do: "${webhook}"}}
      - apiVersion: v1
        kind: Service
        metadata: {name: "${Release.Name}-admission-service", namespace: "${Release.Namespace}"}
        spec: {selector: "${selector}"}
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: "${Release.Name}-admission", namespace: "${Release.Namespace}"}
        spec:
          replicas: ${custom.admission_replicas}
          template:
            metadata: {labels: {$merge: ["${selector}", "${custom.admission_podLabels}"]}}
            spec:
              containers: [{name: webhook, image: volcanosh/vc-webhook-manager}]
              serviceAccountName: ${Release.Name}-admission
