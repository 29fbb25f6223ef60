# What Kubernetes itself serves.
newest: "1.36"
match_conditions_since: "1.28" # before, a webhook's matchConditions are dropped unless a feature gate is on
static_gates_since: "1.36" # gates can be loaded from files on the control plane's disks
system_namespaces: [kube-system, kube-node-lease, kube-public, default]
# By API version, then scope: kind and plural.
kinds:
  v1:
    namespaced:
      Binding: bindings
      ConfigMap: configmaps
      Endpoints: endpoints
      Event: events
      LimitRange: limitranges
      PersistentVolumeClaim: persistentvolumeclaims
      Pod: pods
      PodTemplate: podtemplates
      ReplicationController: replicationcontrollers
      ResourceQuota: resourcequotas
      Secret: secrets
      Service: services
      ServiceAccount: serviceaccounts
    cluster: {Namespace: namespaces, Node: nodes, PersistentVolume: persistentvolumes}
  admissionregistration.k8s.io/v1:
    cluster:
      MutatingAdmissionPolicy: mutatingadmissionpolicies
      MutatingAdmissionPolicyBinding: mutatingadmissionpolicybindings
      MutatingWebhookConfiguration: mutatingwebhookconfigurations
      ValidatingAdmissionPolicy: validatingadmissionpolicies
      ValidatingAdmissionPolicyBinding: validatingadmissionpolicybindings
      ValidatingWebhookConfiguration: validatingwebhookconfigurations
  apiextensions.k8s.io/v1:
    cluster: {CustomResourceDefinition: customresourcedefinitions}
  apiregistration.k8s.io/v1:
    cluster: {APIService: apiservices}
  apps/v1:
    namespaced:
      ControllerRevision: controllerrevisions
      DaemonSet: daemonsets
      Deployment: deployments
      ReplicaSet: replicasets
      StatefulSet: statefulsets
  autoscaling/v1:
    namespaced: {HorizontalPodAutoscaler: horizontalpodautoscalers}
  autoscaling/v2:
    namespaced: {HorizontalPodAutoscaler: horizontalpodautoscalers}
  batch/v1:
    namespaced: {CronJob: cronjobs, Job: jobs}
  certificates.k8s.io/v1:
    namespaced: {PodCertificateRequest: podcertificaterequests}
    cluster: {CertificateSigningRequest: certificatesigningrequests, ClusterTrustBundle: clustertrustbundles}
  coordination.k8s.io/v1:
    namespaced: {Lease: leases}
  discovery.k8s.io/v1:
    namespaced: {EndpointSlice: endpointslices}
  events.k8s.io/v1:
    namespaced: {Event: events}
  flowcontrol.apiserver.k8s.io/v1:
    cluster: {FlowSchema: flowschemas, PriorityLevelConfiguration: prioritylevelconfigurations}
  networking.k8s.io/v1:
    namespaced: {Ingress: ingresses, NetworkPolicy: networkpolicies}
    cluster: {IPAddress: ipaddresses, IngressClass: ingressclasses, ServiceCIDR: servicecidrs}
  node.k8s.io/v1:
    cluster: {RuntimeClass: runtimeclasses}
  policy/v1:
    namespaced: {PodDisruptionBudget: poddisruptionbudgets}
  rbac.authorization.k8s.io/v1:
    namespaced: {Role: roles, RoleBinding: rolebindings}
    cluster: {ClusterRole: clusterroles, ClusterRoleBinding: clusterrolebindings}
  resource.k8s.io/v1:
    namespaced: {ResourceClaim: resourceclaims, ResourceClaimTemplate: resourceclaimtemplates}
    cluster: {DeviceClass: deviceclasses, DeviceTaintRule: devicetaintrules, ResourceSlice: resourceslices}
  scheduling.k8s.io/v1:
    cluster: {PriorityClass: priorityclasses}
  storage.k8s.io/v1:
    namespaced: {CSIStorageCapacity: csistoragecapacities}
    cluster:
      CSIDriver: csidrivers
      CSINode: csinodes
      StorageClass: storageclasses
      VolumeAttachment: volumeattachments
      VolumeAttributesClass: volumeattributesclasses
  storagemigration.k8s.io/v1:
    cluster: {StorageVersionMigration: storageversionmigrations}
# The first version that serves a kind in its stable API version, from the tags of kubernetes/api.
since:
  "1.33": [IPAddress, ServiceCIDR]
  "1.34": [DeviceClass, ResourceClaim, ResourceClaimTemplate, ResourceSlice, VolumeAttributesClass]
  "1.36": [MutatingAdmissionPolicy, MutatingAdmissionPolicyBinding]
  "1.37": [ClusterTrustBundle, DeviceTaintRule, PodCertificateRequest, StorageVersionMigration]
# Alpha and beta kinds, which are served only where they are switched on: by API version, the first version with
# the kind and, after a dash, the last.
optional_kinds:
  admissionregistration.k8s.io/v1alpha1: {MutatingAdmissionPolicy: "1.32", MutatingAdmissionPolicyBinding: "1.32"}
  admissionregistration.k8s.io/v1beta1: {MutatingAdmissionPolicy: "1.34", MutatingAdmissionPolicyBinding: "1.34"}
  certificates.k8s.io/v1alpha1: {ClusterTrustBundle: "1.30", PodCertificateRequest: 1.34-1.34}
  certificates.k8s.io/v1beta1: {ClusterTrustBundle: "1.33", PodCertificateRequest: "1.35"}
  coordination.k8s.io/v1alpha1: {LeaseCandidate: 1.31-1.31}
  coordination.k8s.io/v1alpha2: {LeaseCandidate: "1.32"}
  coordination.k8s.io/v1beta1: {LeaseCandidate: "1.33"}
  lifecycle.k8s.io/v1alpha1: {Eviction: "1.37", EvictionRequest: "1.37"}
  networking.k8s.io/v1beta1: {IPAddress: "1.31", ServiceCIDR: "1.31"}
  resource.k8s.io/v1alpha3: {DeviceClass: 1.31-1.33, DeviceTaintRule: "1.33", ResourceClaim: 1.31-1.33}
  resource.k8s.io/v1beta1: {DeviceClass: "1.32", ResourceClaim: "1.32", ResourceClaimTemplate: "1.32", ResourceSlice: "1.32"}
  resource.k8s.io/v1beta2:
    DeviceClass: "1.33"
    DeviceTaintRule: "1.36"
    ResourceClaim: "1.33"
    ResourceClaimTemplate: "1.33"
    ResourceSlice: "1.33"
  scheduling.k8s.io/v1alpha1: {Workload: 1.35-1.35}
  scheduling.k8s.io/v1alpha2: {PodGroup: 1.36-1.36, Workload: 1.36-1.36}
  scheduling.k8s.io/v1alpha3: {CompositePodGroup: "1.37", PodGroup: "1.37", Workload: "1.37"}
  scheduling.k8s.io/v1beta1: {PodGroup: "1.37", Workload: "1.37"}
  storage.k8s.io/v1beta1: {VolumeAttributesClass: "1.31"}
  storagemigration.k8s.io/v1alpha1: {StorageVersionMigration: 1.30-1.34}
  storagemigration.k8s.io/v1beta1: {StorageVersionMigration: "1.35"}
# Where a file states the cluster's version.
version_fields:
  - {kind: Node, field: status.nodeInfo.kubeletVersion}
  - {kind: Cluster, group: k0sctl.k0sproject.io, field: spec.k0s.version}
  - {kind: ClusterConfiguration, group: kubeadm.k8s.io, field: kubernetesVersion}
  - {kind: ClusterConfig, group: eksctl.io, field: metadata.version}
# Where a file with no kind states it. `word` must be in the file, and `suffix` tells the profiles whose version it is.
version_texts:
  # A Talos machine configuration.
  - {word: siderolabs/kubelet, pattern: 'siderolabs/kubelet:v(\d+\.\d+\.\d+)', suffix: +talos}
  # talconfig.yaml, talenv.yaml and topf.yaml.
  - {word: talosVersion, pattern: '(?m)^kubernetesVersion: *["'']?v?(\d+\.\d+\.\d+)', suffix: +talos}
