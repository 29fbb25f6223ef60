# Sources are paths in k0sproject/k0s.
id: k0s
title: k0s
detect:
  - {version: "*+k0s*"}
  - {group: k0s.k0sproject.io}
  - {group: k0sctl.k0sproject.io}
  - {group: helm.k0sproject.io}
  - {group: etcd.k0sproject.io}
  - {group: autopilot.k0sproject.io}
  - {kind: CustomResourceDefinition, name: "*.k0sproject.io"}
  - {kind: Node, label: "node.k0sproject.io/*"}
  - {kind: Lease, name: "k0s-ctrl-*"}
  - {file: k0sctl.yaml}
recovery:
  kubectl: k0s kubectl
  where: on a controller
  api_server_flag: spec.api.extraArgs in the controller's k0s.yaml
shared:
  - &k0s {user: kubernetes-admin, groups: ["system:masters"], labels: {}}
  - &kine {kind: ClusterConfig, field: spec.storage.type, value: kine}
  - &k0sctl-kine {kind: Cluster, field: spec.k0s.config.spec.storage.type, value: kine}
  - &single {kind: Cluster, field: spec.hosts.*.role, value: single}
  - &member
    <<: *k0s
    group: etcd.k0sproject.io
    version: v1beta1
    resource: etcdmembers
    kind: EtcdMember
    varying_labels: [k0s.k0sproject.io/controller-lease, k0s.k0sproject.io/shutdown-on-leave]
    since: "1.34.4"
    # Only a controller that runs its own etcd has a member. A single node uses kine unless it is told otherwise.
    unless:
      - *kine
      - *k0sctl-kine
      - {<<: *single, lacks: spec.k0s.config.spec.storage.type}
      - {kind: ClusterConfig, field: spec.storage.etcd.externalCluster}
      - {kind: Cluster, field: spec.k0s.config.spec.storage.etcd.externalCluster}
    impact: fatal
    effect: k0s exits, and stops its API server
    source: pkg/component/controller/etcd_member_reconciler.go
  - &logged {since: "1.30", until: "1.34.4", impact: delay, effect: k0s logs the error and goes on}
  - &lease
    <<: *k0s
    operation: UPDATE
    group: coordination.k8s.io
    version: v1
    resource: leases
    namespace: kube-node-lease
    impact: outage
  - &rbac
    <<: *k0s
    since: "1.33.1"
    group: rbac.authorization.k8s.io
    version: v1
    resource: clusterrolebindings
    labels: {k0s.k0sproject.io/stack: bootstraprbac}
    impact: fatal
    when: upgrade
    patience: 50
    effect: k0s exits once its retries run out
    source: pkg/component/controller/systemrbac.go
requests:
  - <<: *member
    id: k0s-etcd-member
    operation: CREATE
    when: new-node
    effect: k0s exits on a controller that has no EtcdMember yet
  - {<<: *member, id: k0s-etcd-member-update, operation: UPDATE}
  - {<<: *member, id: k0s-etcd-member-status, operation: UPDATE, resource: etcdmembers/status}
  - {<<: [*logged, *member], id: k0s-etcd-member, operation: CREATE, when: new-node}
  - {<<: [*logged, *member], id: k0s-etcd-member-update, operation: UPDATE}
  - <<: *lease
    id: k0s-leader-lease
    name: k0s-endpoint-reconciler
    unless: [*single]
    effect: k0s has no leader, and applies no manifests
    source: pkg/component/controller/leaderelector/leasepool.go
  - <<: *lease
    id: k0s-controller-lease
    name: "k0s-ctrl-*"
    unless: [*single]
    impact: delay
    effect: k0s miscounts its controllers
    source: pkg/component/controller/controllersleasecounter.go
  - <<: *lease
    id: k0s-worker-config-lease
    operation: CREATE
    name: "k0s-worker-config-*"
    when: upgrade
    effect: workers get no configuration for the new version
    source: cmd/controller/controller.go
  - <<: *k0s
    id: k0s-worker-config
    operation: CREATE
    group: ""
    version: v1
    resource: configmaps
    namespace: kube-system
    name: "worker-config-*"
    labels: {app.kubernetes.io/name: k0s, app.kubernetes.io/component: worker-config, app.kubernetes.io/managed-by: k0s}
    varying_labels: [app.kubernetes.io/version, "k0s.k0sproject.io/*"]
    impact: delay
    when: upgrade
    effect: workers get no configuration for the new version
    source: pkg/component/controller/workerconfig/reconciler.go
  - id: k0s-konnectivity-agent
    operation: CREATE
    group: ""
    version: v1
    resource: pods
    namespace: kube-system
    name: "konnectivity-agent-*"
    labels: {k8s-app: konnectivity-agent}
    varying_labels: [controller-revision-hash, pod-template-generation]
    user: "system:serviceaccount:kube-system:daemon-set-controller"
    groups: ["system:serviceaccounts", "system:serviceaccounts:kube-system"]
    unless: [*single]
    impact: delay
    when: [pods-lost, new-node]
    provides: [pod-network]
    effect: the control plane has no tunnel to webhooks in the cluster
    source: pkg/component/controller/konnectivityagent.go
  - {<<: *rbac, id: k0s-system-role, operation: CREATE, resource: clusterroles, name: "system:nodes:autopilot"}
  - {<<: *rbac, id: k0s-system-role-update, operation: UPDATE, resource: clusterroles, name: "system:nodes:autopilot"}
  - {<<: *rbac, id: k0s-system-rbac, operation: CREATE}
  - {<<: *rbac, id: k0s-system-rbac-update, operation: UPDATE}
  - <<: *k0s
    id: k0s-cluster-config
    operation: CREATE
    group: k0s.k0sproject.io
    version: v1beta1
    resource: clusterconfigs
    kind: ClusterConfig
    namespace: kube-system
    name: k0s
    impact: outage
    rare: it is sent only with dynamic configuration
    provides: [controller-manager, scheduler]
    effect: k0s does not start the scheduler or the controller manager
    source: pkg/component/controller/clusterconfig.go
  - &control-node
    <<: *k0s
    id: k0s-control-node
    operation: UPDATE
    group: autopilot.k0sproject.io
    version: v1beta2
    resource: controlnodes/status
    kind: ControlNode
    impact: delay
    effect: automatic updates stall
    source: pkg/autopilot/controller/setup.go
  - {<<: *control-node, id: k0s-new-control-node, operation: CREATE, resource: controlnodes, when: new-node}
