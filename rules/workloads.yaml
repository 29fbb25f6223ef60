# The writes that bring a gate's backend up. Each entry is a profile's request, with these further fields.
#   about     the object that is written, which gives the request its namespace, name and labels
#   kinds     the kinds of workload that need it; `unseen` is one that the input lacks. The default is all.
#   backends  only a workload behind a gate needs it, and not one that provides the network or DNS
# Sources are paths in kubernetes/kubernetes.

# Controllers add these labels to a workload's pods.
pod_labels: ["pod-template-*", controller-revision-hash, "statefulset.kubernetes.io/*", "apps.kubernetes.io/*"]
# An EndpointSlice has its Service's labels, to which Kubernetes and deployers may add these.
service_labels: ["*.kubernetes.io/*", "*.fluxcd.io/*", "argocd.argoproj.io/*", "helm.sh/*", "objectset.rio.cattle.io/*"]
shared:
  - &controller {groups: ["system:serviceaccounts", "system:serviceaccounts:kube-system"], impact: delay, version: v1}
  - &replica-sets {user: "system:serviceaccount:kube-system:replicaset-controller", kinds: [Deployment, ReplicaSet]}
  - &daemon-sets {user: "system:serviceaccount:kube-system:daemon-set-controller", kinds: [DaemonSet]}
  - &stateful-sets {user: "system:serviceaccount:kube-system:statefulset-controller", kinds: [StatefulSet]}
  - &unseen {user: "system:serviceaccount:kube-system:*", kinds: [unseen]}
  - &kubelet
    user: "system:node:*"
    groups: ["system:nodes"]
    group: ""
    version: v1
    impact: delay
    when: [restart, pods-lost]
  - &pod
    id: pod
    about: pod
    operation: CREATE
    group: ""
    version: v1
    resource: pods
    impact: delay
    when: pods-lost
    effect: "{name} gets no pod"
    source: pkg/controller/controller_utils.go
  - &ended-pod
    <<: [*pod, *controller]
    id: pod-delete
    operation: DELETE
    effect: "a pod of {name} that has ended is not replaced"
    source: pkg/controller/daemon/daemon_controller.go
  - &stateful-source {source: pkg/controller/statefulset/stateful_pod_control.go}
  - &rollout
    <<: *controller
    about: pod
    backends: true
    operation: CREATE
    group: apps
    when: upgrade
    rare: only a rollout sends it
    effect: "{name} cannot roll out"
  - &repair
    id: repair
    about: workload
    backends: true
    operation: UPDATE
    group: apps
    version: v1
    impact: delay
    when: pods-lost
    rare: only a repair sends it
    effect: "{name} cannot be changed while its pods are down"
    source: staging/src/k8s.io/kubectl/pkg/cmd/apply/apply.go
requests:
  # After a reboot the kubelet starts the pods that are still bound to it. They need only these three writes.
  - <<: *kubelet
    id: status
    about: pod
    operation: UPDATE
    resource: pods/status
    effect: its pod never shows Ready
    source: pkg/kubelet/status/status_manager.go
  - <<: *kubelet
    id: token
    about: account
    operation: CREATE
    resource: serviceaccounts/token
    effect: its pod cannot mount its token
    source: pkg/kubelet/token/token_manager.go
  - <<: *controller
    id: endpoint-slice
    about: service
    operation: UPDATE
    group: discovery.k8s.io
    resource: endpointslices
    labels: {endpointslice.kubernetes.io/managed-by: endpointslice-controller.k8s.io}
    user: "system:serviceaccount:kube-system:endpointslice-controller"
    when: [restart, pods-lost]
    effect: "Service {name} keeps dead addresses"
    source: staging/src/k8s.io/endpointslice/reconciler.go
  - {<<: [*replica-sets, *pod, *controller]}
  - {<<: [*daemon-sets, *pod, *controller]}
  - {<<: [*stateful-sets, *stateful-source, *pod, *controller]}
  - {<<: [*unseen, *pod, *controller]}
  # Nothing replaces a bare Pod, but whoever made it must make it again.
  - {<<: *pod, kinds: [Pod]}
  - <<: *pod
    id: binding
    about: binding
    resource: pods/binding
    user: "system:kube-scheduler"
    groups: []
    effect: its pod stays Pending
    source: pkg/scheduler/framework/plugins/defaultbinder/default_binder.go
  # A graceful node shutdown ends pods and leaves them in place. These two controllers delete them first.
  - {<<: [*daemon-sets, *ended-pod]}
  - {<<: [*stateful-sets, *stateful-source, *ended-pod]}
  - {<<: [*unseen, *ended-pod], rare: it is needed only by a DaemonSet or a StatefulSet}
  - <<: *rollout
    id: replica-set
    kinds: [Deployment, unseen]
    resource: replicasets
    user: "system:serviceaccount:kube-system:deployment-controller"
    source: pkg/controller/deployment/sync.go
  - &revision
    <<: [*daemon-sets, *rollout]
    id: revision
    resource: controllerrevisions
    source: pkg/controller/daemon/update.go
  - {<<: [*stateful-sets, *revision], source: pkg/controller/history/controller_history.go}
  - {<<: *repair, kinds: [Deployment], resource: deployments}
  - {<<: *repair, kinds: [DaemonSet], resource: daemonsets}
  - {<<: *repair, kinds: [StatefulSet], resource: statefulsets}
  # cert-manager writes this when it first issues a backend's certificate.
  - id: certificate
    about: certificate
    operation: CREATE
    group: ""
    version: v1
    resource: secrets
    labels: {}
    varying_labels: ["*cert-manager.io/*"]
    user: "system:serviceaccount:*"
    impact: delay
    when: restore
    effect: "the certificate of {name} is not issued"
