# Tools that deploy to a cluster, and that vaplint lists as not read.
# `kinds` are by API group. `files` are globs for a file's name, and `containing` is a pattern for its text.
# A file that may have any name is one in YAML or TOML with this `top_key`.
# A file with one of the `endings`, and one of the `words` if there are any, is only listed. It suggests no cluster.
# Such a file is taken for a manifest if it has objects, unless one is of the tool's `own_group`.
# `applies_files` says that the tool may apply manifests of the repository, so that none can be called not applied.
- {name: Fleet, kinds: {fleet.cattle.io: [Bundle, HelmOp]}, applies_files: true}
- name: Terraform
  files: ["*.tf.json"]
  containing: helm_release|kubernetes_manifest|kubectl_manifest|kustomization_resource|kubernetes_\w*(webhook|admission)
  applies_files: true
- {name: Terraform's JSON syntax, endings: [.tf.json, .tofu.json], words: ['"module"', '"variable"', '"locals"'], applies_files: false}
- {name: Terraform Stacks, endings: [.tfcomponent.hcl, .tfcomponent.json], applies_files: false}
- {name: Terragrunt's stacks and JSON syntax, endings: [/terragrunt.stack.hcl, /terragrunt.hcl.json], applies_files: false}
- {name: Atmos, endings: [/atmos.yaml], applies_files: false}
- {name: Tofu Controller, kinds: {infra.contrib.fluxcd.io: [Terraform]}, applies_files: false}
- {name: Flux, kinds: {helm.fluxcd.io: [HelmRelease]}, applies_files: true}
- {name: Config Sync, kinds: {configsync.gke.io: [RootSync, RepoSync], configmanagement.gke.io: [ConfigManagement]}, applies_files: true}
- name: Open Cluster Management
  kinds: {apps.open-cluster-management.io: [Subscription], policy.open-cluster-management.io: [PolicyGenerator]}
  applies_files: true
- {name: Carvel, kinds: {kappctrl.k14s.io: [App], packaging.carvel.dev: [PackageInstall]}, applies_files: true}
- {name: Sveltos, kinds: {config.projectsveltos.io: [ClusterProfile, Profile]}, applies_files: true}
- {name: Kluctl, kinds: {gitops.kluctl.io: [KluctlDeployment]}, files: [.kluctl.yaml, .kluctl.yml], applies_files: true}
- {name: Tanka or jsonnet-bundler, files: [jsonnetfile.json], applies_files: true}
- {name: Pulumi, files: [Pulumi.yaml], applies_files: true}
- {name: Pulumi, endings: [/Pulumi.yml], applies_files: false}
- {name: cdk8s, files: [cdk8s.yaml], applies_files: true}
- {name: AWS CDK, endings: [.ts, .py], words: [.addHelmChart(, .add_helm_chart(], applies_files: false}
- {name: Ansible, files: ["*.yml"], containing: 'kubernetes\.core\.(k8s|helm):', applies_files: true}
- {name: Ansible, endings: [.yaml, .yml], words: ['chart_ref:', 'kubernetes.core.k8s:'], applies_files: false}
- {name: Plural, kinds: {deployments.plural.sh: [ServiceDeployment]}, applies_files: true}
- {name: PipeCD, kinds: {pipecd.dev: [KubernetesApp]}, applies_files: true}
- {name: Zarf, files: [zarf.yaml], containing: ZarfPackageConfig, applies_files: true}
- {name: Helmwave, files: [helmwave.yml, helmwave.yml.tpl], applies_files: true}
- {name: Helmsman, top_key: helmRepos, applies_files: true}
- {name: Skaffold, files: [skaffold.yaml], applies_files: false}
- {name: Skaffold, endings: [/skaffold.yml], own_group: skaffold, applies_files: false}
- {name: DevSpace, endings: [/devspace.yaml], words: ['helm:'], applies_files: false}
- {name: Crossplane, kinds: {helm.crossplane.io: [Release], helm.m.crossplane.io: [Release]}, applies_files: false}
- {name: Cluster API, kinds: {addons.cluster.x-k8s.io: [HelmChartProxy, ClusterResourceSet]}, applies_files: false}
- {name: Giant Swarm, kinds: {application.giantswarm.io: [App]}, applies_files: false}
- {name: Rancher, kinds: {management.cattle.io: [ManagedChart]}, applies_files: false}
- {name: k0rdent, kinds: {k0rdent.mirantis.com: [ClusterDeployment, MultiClusterService]}, applies_files: false}
- {name: Kubermatic, kinds: {apps.kubermatic.k8c.io: [ApplicationInstallation]}, applies_files: false}
- {name: Kommander, kinds: {apps.kommander.d2iq.io: [AppDeployment]}, applies_files: false}
- {name: Glasskube, kinds: {packages.glasskube.dev: [ClusterPackage, Package]}, applies_files: false}
- {name: KubeVela, kinds: {core.oam.dev: [Application]}, applies_files: false}
- name: Operator Lifecycle Manager
  kinds: {operators.coreos.com: [Subscription], olm.operatorframework.io: [ClusterExtension]}
  applies_files: false
