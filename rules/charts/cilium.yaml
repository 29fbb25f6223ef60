names: [cilium]
repositories: [cilium]
upstream: https://github.com/cilium/charts
has_gates: false
note: A preflight release runs no agent, so its pods are left out.
checked: [1.13.0, 1.16.0, 1.17.4, 1.20.0]
check: {tag: HEAD, path: "cilium-${Chart.Version}.tgz"}

values:
  namespaceOverride: {versions: ">=1.17.0", try: [network]}
  agent: {default: true, try: [false]}
  preflight.enabled: {try: [false]}
  podLabels: {try: [{team: a}]}
  commonLabels: {versions: ">=1.17.0", try: [{team: a}]}
  envoy.enabled: {versions: ">=1.14.0", default: {$version: ">=1.16.0"}, try: [false]}
  envoy.podLabels: {try: [{team: a}]}

define:
  namespace: ${namespaceOverride|Release.Namespace}
  shared_labels: {$merge: [{app.kubernetes.io/part-of: cilium}, "${commonLabels}"]}

objects:
  - $if: {$and: ["${agent}", {$not: "${preflight.enabled}"}]}
    then:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: cilium, namespace: "${namespace}"}
      spec:
        template:
          metadata:
            labels:
              $merge: [{k8s-app: cilium, app.kubernetes.io/name: cilium-agent}, "${shared_labels}", "${podLabels}"]
          spec:
            hostNetwork: true
            serviceAccountName: cilium
            containers: [{name: cilium-agent, image: cilium/cilium}]
  - $if: {$and: ["${envoy.enabled}", {$not: "${preflight.enabled}"}]}
    then:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: cilium-envoy, namespace: "${namespace}"}
      spec:
        template:
          metadata:
            labels:
              $merge:
                - {k8s-app: cilium-envoy, name: cilium-envoy, app.kubernetes.io/name: cilium-envoy}
                - ${shared_labels}
                - ${envoy.podLabels}
          spec:
            hostNetwork: true
            serviceAccountName: cilium-envoy
            containers: [{name: cilium-envoy, image: cilium/cilium-envoy}]
  - $version: ">=1.17.0"
    then: {apiVersion: v1, kind: Namespace, metadata: {name: cilium-secrets, labels: "${shared_labels}"}}
