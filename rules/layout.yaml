# How repositories are usually laid out.
# The folder below one of these names a cluster. Earlier lists win.
cluster_parents: [clusters, cluster]
environment_parents: [environments, envs, env, overlays, overlay]
# A folder named like this is an environment wherever it stands.
environments: "(.*[-_])?(prod|production|staging|stage|dev|development|qa|uat|preprod|sandbox)([-_].*)?"
# These name a part of a cluster, and not a cluster.
parts: [addons, apps, base, bases, common, components, config, configs, constraints, controllers, core, crds,
  flux-system, gatekeeper, gatekeeper-system, infra, infrastructure, kyverno, manifests, namespaces, platform,
  policies, policy, shared, system, templates]
# A chart's values under one of these names, as in values-common.yaml, may be given before those of each environment.
shared_values: [base, common, default, defaults, global, shared]
skipped_folders: [.archive, .git, .hg, .terraform, .terragrunt-cache, .tox, .venv, __pycache__, node_modules]
# No folder below one of these names a cluster.
fixture_folders: [test, tests, unittests, testdata, fixtures, e2e, ci, hack, docs, example, examples, samples, vendor,
  upstream, third_party]
# A file with one of these words in its name is an example wherever it stands.
example_words: [example, sample]
# A script in one of these may deploy all the same, unless its path from there on has a word of a test.
tooling_folders: [ci, hack]
test_words: [e2e, kind, lint, smoke, test, tests, validate, verify]
# The files from which an installer makes a cluster, by their names or by the API groups of their objects. So is a
# file that matches `version_texts` in kubernetes.yaml.
cluster_definitions:
  files: [talconfig.yaml, talconfig.yml, talenv.yaml, topf.yaml]
  groups: [eksctl.io, k0s.k0sproject.io, k0sctl.k0sproject.io, kubeadm.k8s.io]
# Programs and templates that make manifests. One that shows a gate is listed as not read.
program_suffixes: [.jsonnet, .libsonnet, .cue, .tf, .tofu, .hcl, .nix, .k, .pkl, .dhall, .ts, .ncl, .star, .bicep,
  .tfvars]
template_suffixes: [.j2, .jinja, .tpl, .tftpl, .tmpl, .gotmpl, .erb, .template, .in, .jinja2, .envsubst, .njk, .hbs,
  .mustache, .liquid, .sls, .bu]
# Scripts, which are searched for commands that install or change a gate.
script_endings: [.sh, .bash, .zsh, .fish, .ps1, .bat, .cmd, .mk, .just, .groovy, Makefile, makefile, Justfile, justfile,
  Jenkinsfile, Vagrantfile, mise.toml, mise/config.toml, .nu, Earthfile, .sh.j2, .sh.tpl, .sh.tftpl, .sh.tmpl, user-data]
script_starts: [Makefile., Jenkinsfile.]
# Code that mostly does other work. It is searched for commands as a program is, and for gates as a script is.
code_endings: [.py, .mjs, /magefile.go, /Rakefile, /Tiltfile]
# A file with one of these words may name remote manifests or charts to install. The first two are keys of Talos and
# of RKE, and the rest are API groups.
installer_words: [extraManifests, addons_include, kubeone.k8c.io/, kubekey.kubesphere.io/, apps.clusternet.io/]
# A build writes the files with these endings, so a checkout may lack one that a kustomization names.
# operator-sdk scaffolds config/manifests without its base, which `make bundle` adds.
generated_suffixes: [.clusterserviceversion.yaml]
# A controller makes Secrets from the objects of these kinds, so one of them may register a cluster with Argo CD.
secret_makers: [SealedSecret, ExternalSecret, ClusterExternalSecret, SopsSecret, VaultStaticSecret, OnePasswordItem,
  InfisicalSecret, ClusterPolicy, GeneratingPolicy, Composition]
# Those of them that state all the labels of their Secret in one place, unless they have a `templateFrom`.
secret_makers_with_all_labels: [SealedSecret, ExternalSecret]
# The API groups of test definitions. The objects in them are not deployed.
test_groups: [chainsaw.kyverno.io, cli.kyverno.io, kuttl.dev, test.gatekeeper.sh]
