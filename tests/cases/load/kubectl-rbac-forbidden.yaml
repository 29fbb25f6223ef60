about: 'Real `vaplint dump` by a user who may list no policy, binding or webhook, of a cluster that has the hazard: nothing
  was judged, so it must not pass; kube-apiserver 1.34.3'
exit: 2
files:
  dump.yaml: |
    apiVersion: vaplint.io/v1
    kind: VaplintDump
    serverVersion: v1.34.3
    complete: [DaemonSet, Deployment, MutatingAdmissionPolicy, MutatingAdmissionPolicyBinding, Namespace, Service, StatefulSet]
    unread:
      - resource: apiservices.apiregistration.k8s.io
        reason: 'Error from server (Forbidden): apiservices.apiregistration.k8s.io is forbidden: User "viewer" cannot list resource "apiservices" in API group "apiregistration.k8s.io" at the cluster scope'
      - resource: customresourcedefinitions.apiextensions.k8s.io
        reason: 'Error from server (Forbidden): customresourcedefinitions.apiextensions.k8s.io is forbidden: User "viewer" cannot list resource "customresourcedefinitions" in API group "apiextensions.k8s.io" at the cl'
      - resource: mutatingwebhookconfigurations.admissionregistration.k8s.io
        reason: 'Error from server (Forbidden): mutatingwebhookconfigurations.admissionregistration.k8s.io is forbidden: User "viewer" cannot list resource "mutatingwebhookconfigurations" in API group "admissionregist'
      - resource: nodes
        reason: 'Error from server (Forbidden): nodes is forbidden: User "viewer" cannot list resource "nodes" in API group "" at the cluster scope'
      - resource: validatingadmissionpolicies.admissionregistration.k8s.io
        reason: 'Error from server (Forbidden): validatingadmissionpolicies.admissionregistration.k8s.io is forbidden: User "viewer" cannot list resource "validatingadmissionpolicies" in API group "admissionregistrati'
      - resource: validatingadmissionpolicybindings.admissionregistration.k8s.io
        reason: 'Error from server (Forbidden): validatingadmissionpolicybindings.admissionregistration.k8s.io is forbidden: User "viewer" cannot list resource "validatingadmissionpolicybindings" in API group "admissi'
      - resource: validatingwebhookconfigurations.admissionregistration.k8s.io
        reason: 'Error from server (Forbidden): validatingwebhookconfigurations.admissionregistration.k8s.io is forbidden: User "viewer" cannot list resource "validatingwebhookconfigurations" in API group "admissionre'
    ---
    apiVersion: v1
    kind: List
    items:
      - apiVersion: v1
        kind: Namespace
        metadata:
          name: default
          uid: 352f5720-fc95-4c69-b947-edd159b87a18
          labels:
            kubernetes.io/metadata.name: default
      - apiVersion: v1
        kind: Namespace
        metadata:
          name: kube-node-lease
          uid: 08177f5e-f201-4e1a-8dc0-c902b663b365
          labels:
            kubernetes.io/metadata.name: kube-node-lease
      - apiVersion: v1
        kind: Namespace
        metadata:
          name: kube-public
          uid: 9abd6723-7780-48ab-8346-a47899b83f65
          labels:
            kubernetes.io/metadata.name: kube-public
      - apiVersion: v1
        kind: Namespace
        metadata:
          name: kube-system
          uid: 70a33880-03f6-48d0-89d3-4419724cce84
          labels:
            kubernetes.io/metadata.name: kube-system
      - apiVersion: v1
        kind: Service
        metadata:
          name: kubernetes
          namespace: default
          uid: ac9e364a-25b0-4795-b346-0e3db1c4239e
          labels:
            component: apiserver
            provider: kubernetes
        spec:
          type: ClusterIP
