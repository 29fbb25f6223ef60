about: 'An error: the wildcard denies calico-node''s IPAMHandle create, so the backend gets no address. The report names
  Multus, and this case uses Calico. https://github.com/open-policy-agent/gatekeeper/issues/2423'
exit: 1
files:
  all.yaml: |
    apiVersion: v1
    kind: Namespace
    metadata:
      name: gatekeeper-system
      labels:
        kubernetes.io/metadata.name: gatekeeper-system
        admission.gatekeeper.sh/ignore: no-self-managing
    ---
    apiVersion: v1
    kind: Service
    metadata:
      name: gatekeeper-webhook-service
      namespace: gatekeeper-system
    spec:
      selector:
        app: gatekeeper-controller-manager
      ports:
      - port: 443
        targetPort: 9443
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: gatekeeper-controller-manager
      namespace: gatekeeper-system
    spec:
      selector:
        matchLabels:
          app: gatekeeper-controller-manager
      template:
        metadata:
          labels:
            app: gatekeeper-controller-manager
        spec:
          containers:
          - name: main
            image: registry.example/gatekeeper-controller-manager:1
    ---
    apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      name: kube-multus-ds
      namespace: kube-system
    spec:
      selector:
        matchLabels:
          app: kube-multus-ds
      template:
        metadata:
          labels:
            app: kube-multus-ds
        spec:
          containers:
          - name: main
            image: ghcr.io/k8snetworkplumbingwg/multus-cni:v3.9
          hostNetwork: true
    ---
    apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      name: calico-node
      namespace: kube-system
    spec:
      selector:
        matchLabels:
          k8s-app: calico-node
      template:
        metadata:
          labels:
            k8s-app: calico-node
        spec:
          containers:
          - name: main
            image: docker.io/calico/node:v3.24.0
          hostNetwork: true
    ---
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata:
      name: gatekeeper-validating-webhook-configuration
    webhooks:
    - name: validation.gatekeeper.sh
      admissionReviewVersions:
      - v1
      sideEffects: None
      clientConfig:
        service:
          name: gatekeeper-webhook-service
          namespace: gatekeeper-system
      failurePolicy: Fail
      timeoutSeconds: 3
      rules:
      - apiGroups:
        - '*'
        apiVersions:
        - '*'
        operations:
        - CREATE
        - UPDATE
        resources:
        - '*'
      namespaceSelector:
        matchExpressions:
        - key: admission.gatekeeper.sh/ignore
          operator: DoesNotExist
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: [kube-node-lease, kube-public, kube-system]
      matchConditions:
        - name: not-the-control-plane
          expression: "!(request.resource.resource in ['apiservices', 'clusterroles', 'csinodes', 'endpoints', 'endpointslices', 'flowschemas', 'ipaddresses', 'machines', 'namespaces', 'priorityclasses', 'prioritylevelconfigurations', 'serviceaccounts', 'servicecidrs', 'services'] && (request.userInfo.username.startsWith('system:node:') || request.userInfo.username in ['system:apiserver', 'system:rke2-supervisor', 'system:serviceaccount:openshift-machine-api:machine-api-controllers']))"
        - name: not-a-boot-resource
          expression: "!(request.resource.resource in ['certificatesigningrequests', 'clusterrolebindings', 'controlnodes', 'customresourcedefinitions', 'etcdmembers', 'nodes'])"
