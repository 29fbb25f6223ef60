about: 'A deadlock: the Service and namespace are gone, and the webhook denies creating the namespace again. https://github.com/kubernetes-retired/multi-tenancy/issues/1276'
exit: 1
files:
  all.yaml: |
    apiVersion: v1
    kind: List
    items:
    - apiVersion: v1
      kind: Namespace
      metadata:
        name: default
        labels:
          kubernetes.io/metadata.name: default
        uid: 00000000-0000-0000-0000-000000000000
        resourceVersion: '100'
        creationTimestamp: '2026-01-01T00:00:00Z'
    - apiVersion: v1
      kind: Namespace
      metadata:
        name: kube-node-lease
        labels:
          kubernetes.io/metadata.name: kube-node-lease
        uid: 00000000-0000-0000-0000-000000000001
        resourceVersion: '101'
        creationTimestamp: '2026-01-01T00:00:00Z'
    - apiVersion: v1
      kind: Namespace
      metadata:
        name: kube-public
        labels:
          kubernetes.io/metadata.name: kube-public
        uid: 00000000-0000-0000-0000-000000000002
        resourceVersion: '102'
        creationTimestamp: '2026-01-01T00:00:00Z'
    - apiVersion: v1
      kind: Namespace
      metadata:
        name: kube-system
        labels:
          kubernetes.io/metadata.name: kube-system
        uid: 00000000-0000-0000-0000-000000000003
        resourceVersion: '103'
        creationTimestamp: '2026-01-01T00:00:00Z'
    - apiVersion: v1
      kind: Node
      metadata:
        name: node-a
        uid: 00000000-0000-0000-0000-000000000004
        resourceVersion: '104'
        creationTimestamp: '2026-01-01T00:00:00Z'
      status:
        nodeInfo:
          kubeletVersion: v1.33.4
    - apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: coredns
        namespace: kube-system
        uid: 00000000-0000-0000-0000-000000000005
        resourceVersion: '105'
        creationTimestamp: '2026-01-01T00:00:00Z'
      spec:
        selector:
          matchLabels:
            k8s-app: kube-dns
        template:
          metadata:
            labels:
              k8s-app: kube-dns
          spec:
            containers:
            - name: main
              image: registry.k8s.io/coredns/coredns:v1.12.0
    - apiVersion: v1
      kind: Service
      metadata:
        name: kube-dns
        namespace: kube-system
        uid: 00000000-0000-0000-0000-000000000006
        resourceVersion: '106'
        creationTimestamp: '2026-01-01T00:00:00Z'
      spec:
        selector:
          k8s-app: kube-dns
        ports:
        - port: 443
          targetPort: 9443
    - apiVersion: apps/v1
      kind: DaemonSet
      metadata:
        name: kube-proxy
        namespace: kube-system
        uid: 00000000-0000-0000-0000-000000000007
        resourceVersion: '107'
        creationTimestamp: '2026-01-01T00:00:00Z'
      spec:
        selector:
          matchLabels:
            k8s-app: kube-proxy
        template:
          metadata:
            labels:
              k8s-app: kube-proxy
          spec:
            containers:
            - name: main
              image: registry.k8s.io/kube-proxy:v1.33.4
            hostNetwork: true
    - apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      metadata:
        name: hnc-validating-webhook-configuration
        uid: 00000000-0000-0000-0000-000000000008
        resourceVersion: '108'
        creationTimestamp: '2026-01-01T00:00:00Z'
      webhooks:
      - name: namespaces.hnc.x-k8s.io
        admissionReviewVersions:
        - v1
        sideEffects: None
        clientConfig:
          service:
            name: hnc-webhook-service
            namespace: hnc-system
        failurePolicy: Fail
        timeoutSeconds: 30
        rules:
        - apiGroups:
          - ''
          apiVersions:
          - v1
          operations:
          - CREATE
          - UPDATE
          - DELETE
          resources:
          - namespaces
