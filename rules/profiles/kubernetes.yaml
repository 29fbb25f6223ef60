# Every cluster. Sources are paths in kubernetes/kubernetes.
id: kubernetes
title: Kubernetes
# staging/src/k8s.io/apiserver/pkg/endpoints/handlers/rest.go. tests/test_live_timeouts.py measures it.
admission_limits: {request: 34}
shared:
  - &apiserver {user: "system:apiserver", groups: ["system:masters"]}
  - &kubelet {user: "system:node:*", groups: ["system:nodes"]}
  - &controller
    user: "system:serviceaccount:kube-system:*"
    groups: ["system:serviceaccounts", "system:serviceaccounts:kube-system"]
  - &rbac
    <<: *apiserver
    group: rbac.authorization.k8s.io
    version: v1
    name: "system:*"
    labels: {kubernetes.io/bootstrapping: rbac-defaults}
    impact: fatal
    when: upgrade
    patience: 30
    effect: the API server exits after 30 s (rbac/bootstrap-roles)
    source: pkg/registry/rbac/rest/storage_rbac.go
  - &flowcontrol
    <<: *apiserver
    group: flowcontrol.apiserver.k8s.io
    version: v1
    labels: {}
    impact: fatal
    patience: 300
    effect: the API server is not ready, and exits after 5 min
    source: pkg/registry/flowcontrol/rest/storage_flowcontrol.go
  # No upgrade since 1.30 has added or changed a default of API Priority and Fairness.
  - &flowcontrol-repair
    <<: *flowcontrol
    when: restore
    rare: it is sent only if a default object was deleted or changed
  - &lease {group: coordination.k8s.io, version: v1, resource: leases, operation: UPDATE, labels: {}}
  # A lease is renewed all the time, so a denial costs it without any restart.
  - &always {when: [restart, pods-lost]}
  - &node
    <<: *kubelet
    group: ""
    version: v1
    labels: {}
    varying_labels: ["*kubernetes.io/*"]
    impact: outage
    provides: [nodes]
  - &system-pod
    <<: *controller
    operation: CREATE
    group: ""
    version: v1
    resource: pods
    namespace: kube-system
    impact: delay
    source: pkg/controller/controller_utils.go
  - &api-endpoints
    <<: *apiserver
    operation: UPDATE
    version: v1
    namespace: default
    name: kubernetes
    impact: outage
    effect: pods lose the address of the API server
    source: pkg/controlplane/reconcilers/endpointsadapter.go
  - &csr
    group: certificates.k8s.io
    version: v1
    labels: {}
    impact: outage
    when: new-node
    effect: a new node, or one whose certificate has expired, cannot join
    provides: [nodes]
  # Webhooks see token and access reviews up to 1.36. Policies never do.
  - &review {operation: CREATE, version: v1, labels: {}, until: "1.37"}
  # The pods of the old version keep running, so nothing waits for these.
  - &rollout {operation: UPDATE, group: apps, version: v1, namespace: kube-system, impact: delay, when: upgrade}
requests:
  # Repair starts once the ServiceCIDR exists, and gives up at its first denial. A policy that also denies
  # the ServiceCIDR holds it back on an upgrade's first start, and kills it on any start after that one.
  - <<: *apiserver
    id: ip-address
    since: "1.33"
    upgrades_to: ["1.33"]
    operation: CREATE
    group: networking.k8s.io
    version: v1
    resource: ipaddresses
    labels: {ipaddress.kubernetes.io/managed-by: ipallocator.k8s.io}
    varying_labels: [ipaddress.kubernetes.io/ip-family]
    impact: fatal
    when: upgrade
    # IP repair gives up at its first denial, but starts only once the ServiceCIDR exists. So a policy that also denies
    # the ServiceCIDR survives the first start of an upgrade, and kills any later start that still lacks an IPAddress.
    # `make conformance` runs both kinds of fatal start on 1.33.
    effect: IP repair stops for good, and the API server exits after 60 s (start-service-ip-repair-controllers)
    source: pkg/registry/core/service/ipallocator/controller/repairip.go
  - <<: *apiserver
    id: service-cidr
    since: "1.33"
    upgrades_to: ["1.33"]
    operation: CREATE
    group: networking.k8s.io
    version: v1
    resource: servicecidrs
    name: kubernetes
    labels: {}
    impact: fatal
    when: upgrade
    patience: 60
    effect: IP repair cannot start, and the API server exits after 60 s
    source: pkg/controlplane/controller/defaultservicecidr/default_servicecidr_controller.go
  - {<<: *rbac, id: cluster-role, operation: CREATE, resource: clusterroles}
  - {<<: *rbac, id: cluster-role-update, operation: UPDATE, resource: clusterroles}
  - {<<: *rbac, id: cluster-role-binding, operation: CREATE, resource: clusterrolebindings}
  - {<<: *rbac, id: cluster-role-binding-update, operation: UPDATE, resource: clusterrolebindings}
  - {<<: *rbac, id: system-role, operation: CREATE, resource: roles, namespace: kube-system}
  - {<<: *rbac, id: system-role-update, operation: UPDATE, resource: roles, namespace: kube-system}
  - {<<: *rbac, id: system-role-binding, operation: CREATE, resource: rolebindings, namespace: kube-system}
  - {<<: *rbac, id: system-role-binding-update, operation: UPDATE, resource: rolebindings, namespace: kube-system}
  - &public-rbac
    <<: *rbac
    id: public-role
    operation: CREATE
    resource: roles
    namespace: kube-public
    when: restore
    rare: it is sent only if the object was deleted
  - {<<: *public-rbac, id: public-role-binding, resource: rolebindings}
  - <<: *apiserver
    id: priority-class
    operation: CREATE
    group: scheduling.k8s.io
    version: v1
    resource: priorityclasses
    name: "system-*"
    labels: {}
    impact: fatal
    when: restore
    rare: it is sent only if etcd lacks a system priority class
    effect: the API server exits at once (scheduling/bootstrap-system-priority-classes)
    source: pkg/registry/scheduling/rest/storage_scheduling.go
  - {<<: *flowcontrol-repair, id: flow-schema, operation: CREATE, resource: flowschemas}
  - {<<: *flowcontrol-repair, id: flow-schema-update, operation: UPDATE, resource: flowschemas}
  - {<<: *flowcontrol-repair, id: priority-level, operation: CREATE, resource: prioritylevelconfigurations}
  - {<<: *flowcontrol-repair, id: priority-level-update, operation: UPDATE, resource: prioritylevelconfigurations}
  # 1.34 retires default FlowSchemas, endpoint-controller among them.
  - <<: *flowcontrol
    id: flow-schema-delete
    since: "1.34"
    upgrades_to: ["1.34"]
    operation: DELETE
    resource: flowschemas
    when: upgrade
  - <<: *apiserver
    id: api-service
    operation: CREATE
    group: apiregistration.k8s.io
    version: v1
    resource: apiservices
    labels: {kube-aggregator.kubernetes.io/automanaged: onstart}
    impact: outage
    when: upgrade
    effect: an API server that serves a new API version does not become ready
    source: staging/src/k8s.io/kube-aggregator/pkg/controllers/autoregister/autoregister_controller.go
  - <<: *apiserver
    id: api-service-status
    operation: UPDATE
    group: apiregistration.k8s.io
    version: v1
    resource: apiservices/status
    labels: {}
    impact: delay
    effect: an aggregated API, such as metrics, stays marked as unavailable
    source: staging/src/k8s.io/kube-aggregator/pkg/controllers/status/remote/remote_available_controller.go
  - &system-namespace
    <<: *apiserver
    id: system-namespace
    operation: CREATE
    group: ""
    version: v1
    resource: namespaces
    name: kube-system
    labels: {}
    impact: delay
    when: restore
    effect: a missing system namespace is created late
    source: pkg/controlplane/controller/systemnamespaces/system_namespaces_controller.go
  - {<<: *system-namespace, id: public-namespace, name: kube-public}
  - {<<: *system-namespace, id: lease-namespace, name: kube-node-lease}
  - {<<: *system-namespace, id: default-namespace, name: default}
  - <<: *apiserver
    id: api-cluster-ip
    operation: CREATE
    group: ""
    version: v1
    resource: services
    namespace: default
    name: kubernetes
    labels: {component: apiserver, provider: kubernetes}
    impact: delay
    when: restore
    effect: a missing `kubernetes` Service is created late
    source: pkg/controlplane/controller/kubernetesservice/controller.go
  - <<: *api-endpoints
    id: api-endpoints
    group: ""
    resource: endpoints
    labels: {endpointslice.kubernetes.io/skip-mirror: "true"}
  - <<: *api-endpoints
    id: api-endpoint-slice
    group: discovery.k8s.io
    resource: endpointslices
    labels: {kubernetes.io/service-name: kubernetes}
    provides: [api-access]
  - <<: *apiserver
    id: authentication-config
    operation: UPDATE
    group: ""
    version: v1
    resource: configmaps
    namespace: kube-system
    name: extension-apiserver-authentication
    labels: {}
    impact: delay
    when: upgrade
    effect: aggregated API servers keep old trust data
    source: pkg/controlplane/controller/clusterauthenticationtrust/cluster_authentication_trust_controller.go
  # The sender is whatever installs or restores the cluster's CRDs, such as kubectl.
  - id: crd
    operation: CREATE
    group: apiextensions.k8s.io
    version: v1
    resource: customresourcedefinitions
    labels: {}
    impact: outage
    when: restore
    effect: no CRD can be installed or restored
    source: staging/src/k8s.io/kubectl/pkg/cmd/apply/apply.go
  - <<: *apiserver
    id: crd-status
    operation: UPDATE
    group: apiextensions.k8s.io
    version: v1
    resource: customresourcedefinitions/status
    labels: {}
    impact: outage
    when: restore
    effect: a new CRD is not established
    source: staging/src/k8s.io/apiextensions-apiserver/pkg/controller/establish/establishing_controller.go
  - &leader
    <<: [*lease, *always]
    id: controller-manager-lease
    namespace: kube-system
    name: kube-controller-manager
    user: "system:kube-controller-manager"
    groups: []
    impact: outage
    deadline: 5
    provides: [controller-manager]
    effect: the controller manager loses its lease, and no controller runs
    source: staging/src/k8s.io/client-go/tools/leaderelection/resourcelock/leaselock.go
  - <<: *leader
    id: scheduler-lease
    name: kube-scheduler
    user: "system:kube-scheduler"
    provides: [scheduler]
    effect: the scheduler loses its lease, and no pod is scheduled
  - &controller-token
    id: controller-token
    operation: CREATE
    group: ""
    version: v1
    resource: serviceaccounts/token
    namespace: kube-system
    name: replicaset-controller
    labels: {}
    user: "system:kube-controller-manager"
    groups: []
    impact: outage
    provides: [controller-manager]
    effect: controllers get no credentials
    source: staging/src/k8s.io/controller-manager/pkg/clientbuilder/client_builder_dynamic.go
  - <<: *controller-token
    id: controller-account
    resource: serviceaccounts
    name: "*"
    when: upgrade
    effect: a controller that is new in this version gets no account, and the controller manager exits
  - &node-lease
    <<: [*lease, *kubelet, *always]
    id: node-lease
    namespace: kube-node-lease
    impact: outage
    provides: [nodes]
    effect: nodes miss their heartbeats
    source: staging/src/k8s.io/component-helpers/apimachinery/lease/controller.go
  - {<<: *node-lease, id: node-lease-create, operation: CREATE, when: new-node, effect: a new node has no heartbeat}
  - <<: *node
    id: node-register
    operation: CREATE
    resource: nodes
    when: [restart, new-node]
    effect: a kubelet that starts cannot register its node
    source: pkg/kubelet/kubelet_node_status.go
  - <<: *node
    id: node-status
    operation: UPDATE
    resource: nodes/status
    effect: nodes cannot turn Ready
    source: pkg/kubelet/kubelet_node_status.go
  - <<: *node
    id: node-update
    operation: UPDATE
    resource: nodes
    user: "system:serviceaccount:kube-system:node-controller"
    groups: ["system:serviceaccounts", "system:serviceaccounts:kube-system"]
    effect: nodes keep their not-ready taints and get no pod address range
    source: pkg/controller/controller_utils.go
  - &csi-node
    <<: *kubelet
    id: csi-node
    operation: CREATE
    group: storage.k8s.io
    version: v1
    resource: csinodes
    labels: {}
    impact: outage
    when: new-node
    provides: [nodes]
    effect: the kubelet of a new node exits
    source: pkg/volume/csi/nodeinfomanager/nodeinfomanager.go
  - <<: *csi-node
    id: csi-node-update
    operation: UPDATE
    when: [new-node, upgrade]
    rare: it is sent only if a CSI driver registers or the node's migrated plugins change
    provides: []
    effect: a CSI driver cannot register, and a kubelet whose migrated plugins changed exits
  - <<: *csr
    id: node-certificate
    operation: CREATE
    resource: certificatesigningrequests
    user: "system:*"
    source: staging/src/k8s.io/client-go/util/certificate/csr/csr.go
  - <<: [*review, *csr, *controller]
    id: node-certificate-review
    group: authorization.k8s.io
    resource: subjectaccessreviews
    kind: SubjectAccessReview
    source: pkg/controller/certificates/approver/sarapprove.go
  - <<: [*csr, *controller]
    id: node-certificate-approval
    operation: UPDATE
    resource: certificatesigningrequests/approval
    source: pkg/controller/certificates/approver/sarapprove.go
  - <<: [*csr, *controller]
    id: node-certificate-status
    operation: UPDATE
    resource: certificatesigningrequests/status
    source: pkg/controller/certificates/signer/signer.go
  - <<: [*review, *kubelet]
    id: access-review
    group: authorization.k8s.io
    resource: subjectaccessreviews
    kind: SubjectAccessReview
    impact: delay
    effect: kubelets refuse requests for logs, exec and metrics
    source: staging/src/k8s.io/apiserver/plugin/pkg/authorizer/webhook/webhook.go
  - <<: [*review, *kubelet]
    id: token-review
    group: authentication.k8s.io
    resource: tokenreviews
    kind: TokenReview
    impact: delay
    effect: kubelets refuse clients that use a token, such as the metrics server
    source: staging/src/k8s.io/apiserver/plugin/pkg/authenticator/token/webhook/webhook.go
  - &network-pod
    <<: *system-pod
    id: network-pod
    name: "kube-proxy-*"
    labels: {k8s-app: kube-proxy}
    varying_labels: [controller-revision-hash, pod-template-generation]
    user: "system:serviceaccount:kube-system:daemon-set-controller"
    when: [pods-lost, new-node]
    provides: [pod-network]
    effect: lost kube-proxy and CNI pods are not replaced
  # A DaemonSet replaces a pod that has ended, as in a graceful node shutdown, only after it has deleted that pod.
  - <<: *network-pod
    id: network-pod-delete
    operation: DELETE
    when: pods-lost
    effect: kube-proxy and CNI pods that have ended are not replaced
    source: pkg/controller/daemon/daemon_controller.go
  - <<: *rollout
    id: network-daemon-set
    resource: daemonsets
    name: kube-proxy
    labels: {k8s-app: kube-proxy}
    effect: kube-proxy, the CNI and other system DaemonSets cannot be upgraded
    source: cmd/kubeadm/app/phases/addons/proxy/proxy.go
  - <<: [*controller, *rollout]
    id: network-revision
    operation: CREATE
    resource: controllerrevisions
    name: "kube-proxy-*"
    labels: {k8s-app: kube-proxy}
    varying_labels: [controller-revision-hash]
    user: "system:serviceaccount:kube-system:daemon-set-controller"
    effect: a system DaemonSet that was changed is not synced at all
    source: pkg/controller/daemon/update.go
  - <<: *system-pod
    id: dns-pod
    name: "coredns-*"
    labels: {k8s-app: kube-dns}
    varying_labels: [pod-template-hash]
    user: "system:serviceaccount:kube-system:replicaset-controller"
    when: pods-lost
    provides: [dns]
    effect: lost DNS pods are not replaced
  - <<: *rollout
    id: dns-deployment
    resource: deployments
    name: coredns
    labels: {k8s-app: kube-dns}
    effect: DNS and other system Deployments cannot be upgraded
    source: cmd/kubeadm/app/phases/addons/dns/dns.go
  - <<: *system-pod
    id: dns-replica-set
    group: apps
    resource: replicasets
    name: "coredns-*"
    labels: {k8s-app: kube-dns}
    varying_labels: [pod-template-hash]
    user: "system:serviceaccount:kube-system:deployment-controller"
    when: upgrade
    effect: new versions of DNS and other system Deployments do not roll out
    source: pkg/controller/deployment/sync.go
  - <<: *system-pod
    id: system-pod-binding
    resource: pods/binding
    labels: {}
    user: "system:kube-scheduler"
    groups: []
    when: [pods-lost, new-node]
    provides: [pod-network, dns]
    effect: system pods stay Pending
    source: pkg/scheduler/framework/plugins/defaultbinder/default_binder.go
  - <<: [*kubelet, *system-pod]
    id: system-pod-status
    operation: UPDATE
    resource: pods/status
    when: [restart, pods-lost]
    labels: {k8s-app: kube-dns}
    provides: [dns]
    effect: system pods never show Ready
    source: pkg/kubelet/status/status_manager.go
  - <<: [*kubelet, *system-pod]
    id: system-pod-token
    when: [restart, pods-lost]
    resource: serviceaccounts/token
    labels: {}
    provides: [pod-network, dns]
    effect: system pods cannot mount their tokens, and do not start
    source: pkg/kubelet/token/token_manager.go
  - <<: *system-pod
    id: dns-endpoint-slice
    when: [restart, pods-lost]
    operation: UPDATE
    group: discovery.k8s.io
    resource: endpointslices
    name: "kube-dns-*"
    labels: {k8s-app: kube-dns, kubernetes.io/service-name: kube-dns}
    varying_labels: ["*kubernetes.io/*"]
    user: "system:serviceaccount:kube-system:endpointslice-controller"
    provides: [dns]
    effect: the DNS Service keeps dead addresses
    source: staging/src/k8s.io/endpointslice/reconciler.go
