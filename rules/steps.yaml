# Steps of pipelines and playbooks that run kubectl or helm, each with the command line that does the same.
# A step has its inputs under one of the keys in `inputs`. With `named_by`, it also has that key with that text in it.
# Each line of an input gives the words in `arguments`, with the line in the place of `{}`.
# A step whose input has one of the values in `unless` applies nothing.
# `loops` are the keys of the lists that a step is repeated for, with each entry in the place of `{{ item }}`.
- name: Azure's k8s-deploy action
  named_by: {uses: /k8s-deploy@}
  inputs: [with]
  command: kubectl apply -R
  arguments: {manifests: "-f {}"}
  unless: {action: [reject]}
- name: The manifest task of Azure Pipelines
  named_by: {task: KubernetesManifest@}
  inputs: [inputs]
  command: kubectl apply
  arguments: {manifests: "-f {}"}
  unless: {action: [bake, createSecret, delete, patch, reject, scale]}
- name: The kubectl task of Azure Pipelines
  named_by: {task: Kubernetes@}
  inputs: [inputs]
  command: kubectl
  arguments: {command: "{}", configuration: "-f {}", arguments: "{}"}
- name: The Helm task of Azure Pipelines
  named_by: {task: HelmDeploy@}
  inputs: [inputs]
  command: helm
  arguments:
    command: "{}"
    releaseName: "{}"
    chartPath: "{}"
    chartName: "{}"
    valueFile: "-f {}"
    overrideValues: "--set {}"
    arguments: "{}"
- name: Ansible's k8s module
  inputs: [k8s, kubernetes.core.k8s, community.kubernetes.k8s, community.okd.k8s, redhat.openshift.k8s]
  command: kubectl apply
  arguments: {src: "-f {} -f files/{}"}
  unless: {state: [absent]}
  loops: [loop, with_items, with_fileglob]
