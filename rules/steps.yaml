# Steps of pipelines and playbooks that run kubectl or helm, each with the command line that does the same.
# A step has its inputs under one of the keys in `inputs`. With `named_by`, it also has that key with that text in it.
# Each line of an input gives the words in `arguments`, with the line in the place of `{}`.
# Of an input with a pattern in `parts`, only what the pattern's group matches counts.
# An input in `lists` may also be a list. Of a mapping there, the key that `lists` names counts.
# A step with an `output` counts only if its file names that output, and has a step or a command that applies.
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
- name: Azure's k8s-bake action, for a chart
  named_by: {uses: /k8s-bake@}
  inputs: [with]
  output: manifestsBundle
  command: helm install
  arguments: {helmChart: "{}", overrideFiles: "-f {}", overrides: "--set {}", arguments: "{}"}
  unless: {renderEngine: [kompose, kustomize]}
- name: Azure's k8s-bake action, for a kustomization
  named_by: {uses: /k8s-bake@}
  inputs: [with]
  output: manifestsBundle
  command: kubectl apply
  arguments: {kustomizationPath: "-k {}"}
  unless: {renderEngine: [helm, helm2, kompose]}
- name: The manifest task of Azure Pipelines, when it bakes a chart
  named_by: {task: KubernetesManifest@}
  inputs: [inputs]
  output: manifestsBundle
  command: helm install
  arguments: {helmChart: "{}", overrideFiles: "-f {}", overrides: "--set {}"}
  unless: {renderType: [kompose, kustomize]}
- name: The manifest task of Azure Pipelines, when it bakes a kustomization
  named_by: {task: KubernetesManifest@}
  inputs: [inputs]
  output: manifestsBundle
  command: kubectl apply
  arguments: {kustomizationPath: "-k {}"}
  unless: {renderType: [helm, helm2, kompose]}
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
- name: The kubectl pipes of Bitbucket Pipelines
  named_by: {pipe: kubectl-run}
  inputs: [variables]
  command: kubectl
  arguments: {KUBECTL_COMMAND: "{}", RESOURCE_PATH: "-f {}"}
- name: Ansible's k8s module
  inputs: &k8s_modules [k8s, kubernetes.core.k8s, community.kubernetes.k8s, community.okd.k8s, redhat.openshift.k8s]
  command: kubectl apply
  arguments:
    src: -f {} -f files/{}
    template: -f {} -f templates/{}
    definition: -f {} -f files/{} -f templates/{}
  lists: {template: path}
  parts:
    # The path is between quotes, follows a variable that holds a folder, or is the entry of a loop.
    definition: >-
      (?x) \A\s*\{\{\s*\w+\(\s*['"][\w.]*?(?:file|template)['"],\s* (?:\w+\s*[+~]\s*['"]/ | ['"] | (?=\S+\.ya?ml\)))
      ([^'"(),]+) ['"]?\s*[,)]
  unless: {state: [absent]}
  loops: [loop, with_items, with_fileglob]
- name: Ansible's k8s module, with the kustomize lookup
  inputs: *k8s_modules
  command: kubectl apply
  arguments: {definition: "-k {}"}
  parts:
    definition: >-
      (?x) kustomize['"],[^()]{0,500}? \bdir\s*=\s* (?:\w+\s*[+~]\s*['"]/ | ['"]) ([^'"(),]+) ['"]\s*[,)]
  unless: {state: [absent]}
  loops: [loop, with_items]
- name: Ansible's helm module
  inputs: [helm, kubernetes.core.helm, community.kubernetes.helm]
  command: helm install release
  arguments: {chart_ref: "{}", chart_repo_url: "--repo {}", values_files: "-f {}", set_values: "--set {}"}
  lists: {values_files: path, set_values: value}
  unless: {state: [absent], release_state: [absent]}
  loops: [loop, with_items]
