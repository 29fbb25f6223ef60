names: [kruise]
repositories: [openkruise]
upstream: https://github.com/openkruise/charts
note: Versions before 1.5.0, whose pod webhook fails open by default, are not covered.
checked: [1.5.0, 1.5.2, 1.8.3]
check:
  tag: HEAD
  path: {$version: "<1.5.1", then: versions/kruise/1.5, else: "versions/kruise/${Chart.Version}"}

values:
  installation.namespace: {default: kruise-system, try: [kruise]}
  installation.createNamespace: {default: true, try: [false]}
  featureGates: {try: [PodWebhook=false]}
  manager.replicas: {default: 2, try: [0]}
  manager.hostNetwork: {try: [true]}
  webhookConfiguration.timeoutSeconds: {versions: ">=1.6.0", default: 30, try: [5]}

define:
  selector: {control-plane: controller-manager}
  not_system:
    $version: ">=1.5.2"
    then: {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}
  not_own:
    $version: ">=1.5.1"
    then: {key: control-plane, operator: NotIn, values: [openkruise]}
    else: {key: control-plane, operator: DoesNotExist}
  webhook:
    $if: {$and: ["${hook.on_pods}", {$version: ">=1.6.0"}, {$in: [PodWebhook=false, "${featureGates}"]}]}
    else:
      name: ${hook.name}
      rules: ${hook.rules}
      clientConfig:
        service:
          name: kruise-webhook-service
          namespace: {$version: ">=1.5.3", then: "${installation.namespace}", else: kruise-system}
      failurePolicy: {$if: {$and: ["${hook.protects}", {$version: ">=1.7.0"}]}, then: Ignore, else: Fail}
      timeoutSeconds: ${webhookConfiguration.timeoutSeconds}
      namespaceSelector:
        $if: ${hook.on_pods}
        then: {matchExpressions: ["${not_own}", "${not_system}"]}
        else: {$if: "${hook.protects}", then: {matchExpressions: ["${not_system}"]}, else: "${hook.namespaceSelector}"}
      objectSelector:
        $if: ${hook.protects}
        then: {matchExpressions: [{key: policy.kruise.io/delete-protection, operator: Exists}]}
  mutating:
    - name: madvancedcronjob.kb.io
      rules: [{apiGroups: [apps.kruise.io], apiVersions: [v1alpha1], resources: [advancedcronjobs], operations: [CREATE, UPDATE]}]
    - name: mbroadcastjob.kb.io
      rules: [{apiGroups: [apps.kruise.io], apiVersions: [v1alpha1], resources: [broadcastjobs], operations: [CREATE, UPDATE]}]
    - name: mcloneset.kb.io
      rules: [{apiGroups: [apps.kruise.io], apiVersions: [v1alpha1], resources: [clonesets], operations: [CREATE, UPDATE]}]
    - name: mcontainerrecreaterequest.kb.io
      rules: [{apiGroups: [apps.kruise.io], apiVersions: [v1alpha1], resources: [containerrecreaterequests], operations: [CREATE, UPDATE]}]
    - name: mdaemonset.kb.io
      rules: [{apiGroups: [apps.kruise.io], apiVersions: [v1alpha1], resources: [daemonsets], operations: [CREATE, UPDATE]}]
    - name: mimagelistpulljob.kb.io
      rules: [{apiGroups: [apps.kruise.io], apiVersions: [v1alpha1], resources: [imagelistpulljobs], operations: [CREATE, UPDATE]}]
    - name: mimagepulljob.kb.io
      rules: [{apiGroups: [apps.kruise.io], apiVersions: [v1alpha1], resources: [imagepulljobs], operations: [CREATE, UPDATE]}]
    - name: mnodeimage.kb.io
      rules: [{apiGroups: [apps.kruise.io], apiVersions: [v1alpha1], resources: [nodeimages], operations: [CREATE, UPDATE]}]
    - name: mpod.kb.io
      rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]
      on_pods: true
    - name: msidecarset.kb.io
      rules: [{apiGroups: [apps.kruise.io], apiVersions: [v1alpha1], resources: [sidecarsets], operations: [CREATE, UPDATE]}]
    - name: mstatefulset.kb.io
      rules: [{apiGroups: [apps.kruise.io], apiVersions: [v1alpha1, v1beta1], resources: [statefulsets], operations: [CREATE, UPDATE]}]
    - name: muniteddeployment.kb.io
      rules: [{apiGroups: [apps.kruise.io], apiVersions: [v1alpha1], resources: [uniteddeployments], operations: [CREATE, UPDATE]}]
  validating:
    - name: vadvancedcronjob.kb.io
      rules: [{apiGroups: [apps.kruise.io], apiVersions: [v1alpha1], resources: [advancedcronjobs], operations: [CREATE, UPDATE]}]
    - name: vbroadcastjob.kb.io
      rules: [{apiGroups: [apps.kruise.io], apiVersions: [v1alpha1], resources: [broadcastjobs], operations: [CREATE, UPDATE]}]
    - name: vbuiltindeployment.kb.io
      rules: [{apiGroups: [apps], apiVersions: [v1], resources: [deployments], operations: [DELETE]}]
      protects: true
    - name: vbuiltinreplicaset.kb.io
      rules: [{apiGroups: [apps], apiVersions: [v1], resources: [replicasets], operations: [DELETE]}]
      protects: true
    - name: vbuiltinstatefulset.kb.io
      rules: [{apiGroups: [apps], apiVersions: [v1], resources: [statefulsets], operations: [DELETE]}]
      protects: true
    - name: vcloneset.kb.io
      rules: [{apiGroups: [apps.kruise.io], apiVersions: [v1alpha1], resources: [clonesets], operations: [CREATE, UPDATE, DELETE]}]
    - name: vcustomresourcedefinition.kb.io
      rules: [{apiGroups: [apiextensions.k8s.io], apiVersions: [v1, v1beta1], resources: [customresourcedefinitions], operations: [DELETE]}]
      protects: true
    - name: vdaemonset.kb.io
      rules: [{apiGroups: [apps.kruise.io], apiVersions: [v1alpha1], resources: [daemonsets], operations: [CREATE, UPDATE]}]
    - name: vimagelistpulljob.kb.io
      rules: [{apiGroups: [apps.kruise.io], apiVersions: [v1alpha1], resources: [imagelistpulljobs], operations: [CREATE, UPDATE]}]
    - name: vimagepulljob.kb.io
      rules: [{apiGroups: [apps.kruise.io], apiVersions: [v1alpha1], resources: [imagepulljobs], operations: [CREATE, UPDATE]}]
    - $version: ">=1.6.0"
      then:
        name: vingress.kb.io
        rules: [{apiGroups: [networking.k8s.io], apiVersions: [v1, v1beta1], resources: [ingresses], operations: [DELETE]}]
        protects: true
    - name: vnamespace.kb.io
      rules: [{apiGroups: [""], apiVersions: [v1], resources: [namespaces], operations: [DELETE]}]
      protects: true
    - name: vnodeimage.kb.io
      rules: [{apiGroups: [apps.kruise.io], apiVersions: [v1alpha1], resources: [nodeimages], operations: [CREATE, UPDATE]}]
    - name: vpersistentpodstate.kb.io
      rules: [{apiGroups: [apps.kruise.io], apiVersions: [v1alpha1], resources: [persistentpodstates], operations: [CREATE, UPDATE]}]
    - name: vpod.kb.io
      rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [UPDATE, DELETE]}]
      on_pods: true
    - name: vpodeviction.kb.io
      rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods/eviction], operations: [CREATE]}]
      on_pods: true
    - name: vpodprobemarker.kb.io
      rules: [{apiGroups: [apps.kruise.io], apiVersions: [v1alpha1], resources: [podprobemarkers], operations: [CREATE, UPDATE]}]
    - name: vpodunavailablebudget.kb.io
      rules: [{apiGroups: [policy.kruise.io], apiVersions: [v1alpha1], resources: [podunavailablebudgets], operations: [CREATE, UPDATE]}]
    - name: vresourcedistribution.kb.io
      rules: [{apiGroups: [apps.kruise.io], apiVersions: [v1alpha1], resources: [resourcedistributions], operations: [CREATE, UPDATE]}]
    - $version: ">=1.6.0"
      then:
        name: vservice.kb.io
        rules: [{apiGroups: [""], apiVersions: [v1], resources: [services], operations: [DELETE]}]
        protects: true
    - name: vsidecarset.kb.io
      rules: [{apiGroups: [apps.kruise.io], apiVersions: [v1alpha1], resources: [sidecarsets], operations: [CREATE, UPDATE]}]
    - name: vstatefulset.kb.io
      rules: [{apiGroups: [apps.kruise.io], apiVersions: [v1alpha1, v1beta1], resources: [statefulsets], operations: [CREATE, UPDATE, DELETE]}]
    - name: vuniteddeployment.kb.io
      rules: [{apiGroups: [apps.kruise.io], apiVersions: [v1alpha1], resources: [uniteddeployments], operations: [CREATE, UPDATE, DELETE]}]
    - name: vworkloadspread.kb.io
      rules: [{apiGroups: [apps.kruise.io], apiVersions: [v1alpha1], resources: [workloadspreads], operations: [CREATE, UPDATE]}]

objects:
  - {$version: ">=1.5.2", then: {apiVersion: v1, kind: Namespace, metadata: {name: kruise-daemon-config}}}
  # Only this label keeps the pod webhooks from Kruise's own pods.
  - $if: ${installation.createNamespace}
    then:
      apiVersion: v1
      kind: Namespace
      metadata:
        name: ${installation.namespace}
        labels: {control-plane: {$version: ">=1.5.1", then: openkruise, else: controller-manager}}
  - apiVersion: admissionregistration.k8s.io/v1
    kind: MutatingWebhookConfiguration
    metadata: {name: "kruise-mutating-webhook-configuration"}
    webhooks: {$each: "${mutating}", as: hook, do: "${webhook}"}
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata: {name: "kruise-validating-webhook-configuration"}
    webhooks: {$each: "${validating}", as: hook, do: "${webhook}"}
  - apiVersion: v1
    kind: Service
    metadata: {name: "kruise-webhook-service", namespace: "${installation.namespace}"}
    spec: {selector: "${selector}"}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: "kruise-controller-manager", namespace: "${installation.namespace}"}
    spec:
      replicas: ${manager.replicas}
      template:
        metadata: {labels: "${selector}"}
        spec:
          containers: [{name: webhook, image: openkruise/kruise-manager}]
          hostNetwork: ${manager.hostNetwork}
          serviceAccountName: kruise-manager
