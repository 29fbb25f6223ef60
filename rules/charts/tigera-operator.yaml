names: [tigera-operator]
repositories: [tigera, projectcalico]
upstream: https://github.com/projectcalico/calico
has_gates: false
note: >-
  With installation.enabled off, an Installation is taken to be applied separately. The webhooks of the operator's
  optional components are left out.
checked: [3.25.0, 3.29.0, 3.32.1]
# The repository's chart links to CRDs outside its folder, so give the command a folder of charts.

values:
  podLabels: {try: [{team: a}]}
  installation.kubernetesProvider: {try: [AKS]}
  installation.cni.type: {try: [AmazonVPC]}
  installation.azure.policyMode: {try: [Manual]}
  installation.calicoNodeDaemonSet.spec.template.metadata.labels: {try: [{team: a}]}

define:
  provider: ${installation.kubernetesProvider}
  # Beside a cloud's own plugin, Calico only enforces network policy, and pods start without it.
  is_pod_network:
    $if: ${installation.cni.type}
    then: {$eq: ["${installation.cni.type}", Calico]}
    else: {$not: {$in: ["${provider}", [AKS, EKS, GKE]]}}

objects:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: tigera-operator, namespace: "${Release.Namespace}"}
    spec:
      template:
        metadata: {labels: {$merge: [{name: tigera-operator, k8s-app: tigera-operator}, "${podLabels}"]}}
        spec:
          hostNetwork: true
          serviceAccountName: tigera-operator
          containers: [{name: tigera-operator, image: tigera/operator}]

runtime:
  - source: https://github.com/tigera/operator/blob/v1.36.0/pkg/render/namespaces.go
    objects:
      - apiVersion: v1
        kind: Namespace
        metadata:
          name: calico-system
          labels:
            name: calico-system
            pod-security.kubernetes.io/enforce: privileged
            pod-security.kubernetes.io/enforce-version: latest
            openshift.io/run-level: {$if: {$eq: ["${provider}", OpenShift]}, then: "0"}
            control-plane:
              $if: {$and: [{$eq: ["${provider}", AKS]}, {$not: {$eq: ["${installation.azure.policyMode}", Manual]}}]}
              then: "true"
  - source: https://github.com/tigera/operator/blob/v1.36.0/pkg/render/node.go
    objects:
      - $if: ${is_pod_network}
        then:
          apiVersion: apps/v1
          kind: DaemonSet
          metadata: {name: calico-node, namespace: calico-system}
          spec:
            template:
              metadata:
                labels:
                  $merge:
                    - ${installation.calicoNodeDaemonSet.spec.template.metadata.labels}
                    - {k8s-app: calico-node, app.kubernetes.io/name: calico-node}
              spec:
                hostNetwork: true
                serviceAccountName: calico-node
                containers: [{name: calico-node, image: calico/node}]
