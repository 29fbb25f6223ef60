"""A command in a script or a pipeline that installs or changes a gate is listed as not read."""

import json
from pathlib import Path

import pytest

from tests.support import (
    checked,
    cli,
    deployer_of_another_folder,
    exported,
    local_chart,
    need,
    obj,
    switched_chart,
    text_of,
    unread,
    webhook,
    write,
)

FAILURE_POLICY = "this helm command sets a failurePolicy"
VALUE = "this helm command sets a value that the chart's gates may depend on"
CLOSES = "it sets a failurePolicy to Fail, and vaplint does not see what applies it"
KYVERNO = "this helm command installs the chart kyverno, which may have webhooks or policies"
MANIFESTS = "this command applies remote manifests of gatekeeper, which may have webhooks or policies"
PATCHES = "this command patches a gate's failurePolicy"
URL = "https://example.com/open-policy-agent/gatekeeper/v3.22.0/deploy/all.yaml"
HOSTNAME = "apiVersion: v1alpha1\nkind: HostnameConfig\nauto: stable\n"
PATCH = """kubectl patch validatingwebhookconfiguration a -p '[{"path": "/webhooks/0/failurePolicy", "value": "%s"}]'"""


@pytest.fixture(autouse=True)
def an_object():
    write("settings.yaml", obj("v1", "ConfigMap", "settings"))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("helm upgrade --install k kyverno/kyverno", KYVERNO),
        ("helm -n kyverno install k kyverno --repo https://kyverno.github.io/kyverno", KYVERNO),
        ("kubectl create namespace a && helm install k oci://ghcr.io/kyverno/charts/kyverno", KYVERNO),
        ('echo "now"; "${HELM}" install k \\\n  kyverno/kyverno', KYVERNO),
        ("helm template k kyverno/kyverno | kubectl apply -f -", KYVERNO),
        ("helm upgrade \\\n  a shop/shop --set a=b,webhook.failurePolicy=Fail", FAILURE_POLICY),
        ("helm install a shop/shop --set failurePolicy=Fail,b=Ignore", FAILURE_POLICY),
        ('helm install a shop/shop --set-string "validatingWebhookFailurePolicy=$POLICY"', FAILURE_POLICY),
        (PATCH % "Fail", PATCHES),
        (f"{PATCH % 'Fail'}; {PATCH % 'Ignore'}", PATCHES),
        (f"{PATCH % 'Ignore'} && {PATCH % 'Fail'} || {PATCH % 'Fail'}", PATCHES),
        (f"kubectl apply -f {URL}", MANIFESTS),
        (f"$K apply -f {URL}", MANIFESTS),
        ((PATCH % "Fail").replace("kubectl", "k"), PATCHES),
        ("$H upgrade -i k kyverno/kyverno", KYVERNO),
        (f"curl -sL {URL} | sed s/a/b/ | oc apply -f -", MANIFESTS),
        (f"wget {URL} -O all.yaml\nkubectl apply -f all.yaml", MANIFESTS),
        (f'kubectl apply -f "$URL"\nexport URL="{URL}"', MANIFESTS),
        ("kubectl apply -k github.com/open-policy-agent/gatekeeper/config/default?ref=v3.22.0", MANIFESTS),
        ("kustomize build https://example.com/open-policy-agent/gatekeeper?ref=v3 | kubectl apply -f -", MANIFESTS),
        ('$HELM_BIN install k "${CHART}"\nCHART=kyverno/kyverno', KYVERNO),
        ("curl https://example.com/values.yaml | helm.exe install k kyverno/kyverno -f -", KYVERNO),
        ('[ "$#" = 0 ] && echo "Step # 1" && helm install k kyverno/kyverno', KYVERNO),
        ("flux create hr k --source=HelmRepository/a --chart=kyverno", KYVERNO.replace("helm", "flux")),
        ("flux create helmrelease k --chart kyverno --export | kubectl apply -f -", KYVERNO.replace("helm", "flux")),
        ("argocd app create k --helm-chart kyverno", KYVERNO.replace("helm", "argocd")),
        ("argocd app set k --helm-set failurePolicy=Fail", FAILURE_POLICY.replace("helm", "argocd")),
        ("sed -i 's#failurePolicy: Ignore#failurePolicy: Fail#' all.yaml", CLOSES),
        ("echo 'failurePolicy: Fail' >> values.yaml", CLOSES),
        ("sed -i 's/failurePolicy: Ignore/failurePolicy: Fail/' all.yaml", CLOSES),
        ("""yq -i '.webhooks[].failurePolicy = "Fail"' all.yaml""", CLOSES),
        ('SET=(--set validatingWebhookFailurePolicy=Fail)\nhelm install a "$CHART" "${SET[@]}"', CLOSES),
    ],
)
def test_a_command_is_listed_at_its_line(text, reason):
    write("install.sh", f"set -e\n{text}\n")
    assert unread() == [("install.sh:2", reason)]
    assert (cli("check").exit_code, cli("check", "--strict").exit_code) == (0, 2)


@pytest.mark.parametrize(
    "text",
    [
        "# helm install k kyverno/kyverno",
        'echo "Run helm install k kyverno/kyverno first."',
        "helm repo add kyverno https://kyverno.github.io/kyverno && helm install a shop/shop",
        "helm uninstall kyverno",
        "helm template k kyverno/kyverno",
        "helm install a shop/shop --namespace kyverno --set webhook.failurePolicy=Ignore",
        "kubectl apply -f https://example.com/shop/all.yaml",
        PATCH % "Ignore",
        "# The chart has failurePolicy: Fail.",
        "sed 's#a#b#' all.yaml # It keeps failurePolicy: Fail.",
        "\t@# helm install k kyverno/kyverno",
        f"curl -O {URL}",
        f"curl -sLo settings.yaml {URL}; kubectl apply -f settings.yaml",
        "curl -L https://example.com/kyverno/kyverno/cli.tar.gz | tar x; kubectl apply -f shop.yaml",
        "flux create hr k --chart=kyverno --export > kyverno.yaml",
        "flux create hr kyverno --namespace kyverno --chart=shop",
        'helm template . --api-versions admissionregistration.k8s.io/v1 | grep "kind: $KIND"',
    ],
)
def test_other_commands_are_not(text):
    write("install.sh", f"{text}\nhelm install a shop/shop\n")
    assert unread() == []


@pytest.mark.parametrize(
    ("path", "text", "is_listed"),
    [
        ("Makefile", "install:\n\t$(HELM) install k kyverno/kyverno\n", True),
        ("install.ps1", "$a = 1\r\nhelm install k `\r\n  kyverno/kyverno\r\n", True),
        (".github/workflows/deploy.yml", "run: >\n  helm upgrade k\n  --install kyverno/kyverno\n", True),
        (".gitlab-ci.yml", "script:\n- $HELM install k kyverno/kyverno\n", True),
        (".gitlab-ci.yml", "script:\n- helm3 install k $CHART\nvariables:\n  CHART: kyverno/kyverno\n", True),
        ("install.ps1", "# Run it once.\rhelm install k kyverno/kyverno\r", True),
        ("Makefile.deploy", "install:\n\thelm install k kyverno/kyverno\n", True),
        ("node.tftpl", "#!/bin/bash\nhelm install k kyverno/kyverno\n", True),
        ("Taskfile.yml", "cmds:\n- '{{.HELM}} install k {{.CHART}}'\nvars:\n  CHART: kyverno/kyverno\n", True),
        ("tasks.yaml", "apiVersion: v2\nrun: $HELM install k kyverno/kyverno\n", True),
        ("up.py", "import os\nos.system('helm install k kyverno/kyverno')\n", True),
        ("up.py", "import os\nprint('helm install k kyverno/kyverno')\n", False),
        ("hack/kind.sh", "set -e\nhelm install k kyverno/kyverno\n", False),
        ("README.md", "Run:\nhelm install k kyverno/kyverno\n", False),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_which_files_are_searched(path, text, is_listed, encoding):
    write(path, "")
    Path(path).write_bytes(text.encode(encoding))
    assert unread() == [(f"{path}:2", KYVERNO)] * is_listed


@pytest.mark.parametrize(
    ("patch", "is_listed"),
    [
        ('{"spec": {"enforcementAction": "deny"}}', True),
        ('[{"op": "replace", "path": "/spec/enforcementAction", "value": "deny"}]', True),
        ('[{"op": "remove", "path": "/spec/enforcementAction"}]', True),
        ('{"spec": {"enforcementAction": "dryrun"}}', False),
        ('[{"op": "replace", "path": "/spec/enforcementAction", "value": "warn"}]', False),
    ],
)
@pytest.mark.parametrize("path", ["enforce.sh", "job.yaml"])
def test_a_patch_that_lets_a_constraint_deny_is_listed(path, patch, is_listed):
    command = f"kubectl patch k8srequiredlabels owner -p '{patch}'"
    job = f"apiVersion: batch/v1\nkind: Job\nmetadata: {{name: a}}\nscript: |\n  {command}\n"
    write(path, job if path == "job.yaml" else f"\n\n\n\n{command}\n")
    assert unread() == [(f"{path}:5", "this command patches a gate's enforcementAction")] * is_listed


def test_a_variable_has_the_value_that_it_was_given_last():
    write("install.sh", "".join(f"CHART={own}/{own}\nhelm install a $CHART\n" for own in ("shop", "kyverno", "bank")))
    assert unread() == [("install.sh:4", KYVERNO)]


@pytest.mark.parametrize(
    ("start", "is_listed"),
    [("#!/bin/sh", True), ("#!/usr/bin/env bash -e", True), ("#!/usr/bin/env python3", False), ("Run this:", False)],
)
def test_a_script_with_no_ending_is_known_by_its_first_line(start, is_listed):
    write("bin/deploy", f"{start}\nhelm install k kyverno/kyverno\n")
    assert unread() == [("bin/deploy:2", KYVERNO)] * is_listed


@pytest.mark.parametrize(
    ("text", "is_listed"),
    [
        ("helm install a charts/kyverno --set image=a,guard=true", True),
        ("helm install a ../charts/kyverno --set=guard=true", True),
        ('helm install a "$CHART" --set guard=true\nCHART="$TOP/charts/kyverno"', True),
        ("helm install a charts/kyverno --set image=a", False),
        ("helm install a shop/shop --set guard=true", False),
    ],
)
def test_a_value_for_a_local_chart_is_listed_if_its_gates_read_it(text, is_listed):
    need("helm")
    switched_chart("charts/kyverno")
    write("bin/install.sh", text)
    assert unread() == [("bin/install.sh:1", VALUE)] * is_listed


def job(policy):
    container = {"name": "patch", "command": ["sh", "-c", f"helm install a shop/shop\n{PATCH % policy}\n"]}
    return obj("batch/v1", "Job", "close", spec={"template": {"spec": {"containers": [container]}}})


@pytest.mark.parametrize(
    ("item", "paths"), [(job("Fail"), ["job.yaml"]), (job("Ignore"), []), (exported(job("Fail")), [])]
)
def test_a_job_that_closes_a_webhook_is_listed(item, paths):
    write("job.yaml", json.dumps(item))
    assert [entry.location.path for entry in checked().unread] == paths


@pytest.mark.parametrize("policy", ["Fail", "Ignore"])
@pytest.mark.parametrize(
    "arguments",
    [
        "[patch, validatingwebhookconfiguration, a, -p, '%s']",
        "\n    - patch\n    - MutatingWebhookConfiguration/a\n    - -p\n    - '%s'",
        """["sh", "-c", 'oc -n a patch --type merge validatingwebhookconfiguration a -p %s']""",
    ],
)
def test_its_arguments_may_be_a_list(arguments, policy):
    patch = json.dumps({"webhooks": [{"name": "a", "failurePolicy": policy}]})
    write("job.yaml", f"{text_of(obj('v1', 'Pod', 'close'))}spec:\n  containers:\n  - args: {arguments % patch}\n")
    assert [reason for _, reason in unread()] == [PATCHES] * (policy == "Fail")


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("helm install k kyverno/kyverno", KYVERNO),
        (f"kubectl apply -f {URL}", MANIFESTS),
        (f'kubectl apply --server-side -f "{URL}"', MANIFESTS),
        (f"kubectl create -f {URL}", MANIFESTS),
        (f"curl -L {URL} | kubectl apply -f -", MANIFESTS),
        ("kubectl apply -k https://example.com/open-policy-agent/gatekeeper/config", MANIFESTS),
    ],
)
@pytest.mark.parametrize(
    ("version", "kind", "is_listed"),
    [("bootstrap.cluster.x-k8s.io/v1beta1", "KubeadmConfig", True), ("kuttl.dev/v1beta1", "TestStep", False)],
)
def test_a_command_in_an_object_is_listed(version, kind, is_listed, command, reason):
    write("node.yaml", f"apiVersion: {version}\nkind: {kind}\nmetadata: {{name: a}}\ncommands:\n- {command}\n")
    assert unread() == [("node.yaml:5", reason)] * is_listed


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["helm", "upgrade", "--install", "k", "kyverno/kyverno"], KYVERNO),
        (["helm", "install", "k", "kyverno", "--repo", "https://kyverno.github.io/kyverno"], KYVERNO),
        (["helm", "install", "a", "shop/shop", "--set", "a=b,failurePolicy=Fail"], FAILURE_POLICY),
        (["kubectl", "apply", "-f", URL], MANIFESTS),
        (["flux", "create", "helmrelease", "k", "--chart=kyverno"], KYVERNO.replace("helm", "flux")),
        (["argocd", "app", "create", "k", "--helm-chart", "kyverno"], KYVERNO.replace("helm", "argocd")),
        (["flux", "create", "hr", "k", "--chart", "kyverno", "--export"], None),
        (["argocd", "app", "create", "kyverno", "--helm-chart", "shop"], None),
        (["helm", "uninstall", "k", "kyverno/kyverno"], None),
        (["helm", "install", "a", "shop/shop", "--namespace", "kyverno"], None),
        (["kubectl", "delete", "-f", URL], None),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("path", "form"),
    [
        ("cloudbuild.yaml", "steps:\n- {{name: builders/{program}, args: {arguments}}}\n"),
        ("cloud-init.yaml", "runcmd:\n- {words}\n"),
        ("pod.yaml", "apiVersion: v1\nargs: {arguments}\nimage: tools/{program}:3\nkind: Pod\nmetadata: {{name: a}}\n"),
        ("steps.yaml", "args:\n{block}image: {program}\n"),
        ("hooks.hcl", 'after_hook "a" {{\nexecute = {words}\n}}\n'),
        ("node.tf", 'locals {{\nuser_data = "{line}"\n}}\n'),
    ],
)
def test_a_command_may_be_a_list_or_stand_in_a_program(path, form, newline, words, reason):
    parts = {"program": words[0], "words": json.dumps(words), "arguments": json.dumps(words[1:])}
    text = form.format(**parts, block="".join(f"- {word}\n" for word in words[1:]), line=" ".join(words))
    Path(path).write_text(text, newline=newline)
    line_of_verb = 3 if "{block}" in form and words[1] == "app" else 2
    assert unread() == ([(f"{path}:{line_of_verb}", reason)] if reason else [])


@pytest.mark.parametrize(
    ("arguments", "is_listed"),
    [
        ("\n- install # once\n\n# its name\n- k\n\n# its chart\n- kyverno/kyverno", True),
        ("# to install\n- 'install'\n- k\n- kyverno/kyverno", True),
        ("[install, # once\n  k,\n  # its chart\n  kyverno/kyverno]", True),
        ("\n- install\n- k\n# - kyverno/kyverno\n- shop/shop", False),
        ("[install, k,\n  # kyverno/kyverno,\n  shop/shop]", False),
        ("[install, k, shop/shop]\nnext: [kyverno/kyverno]", False),
    ],
)
def test_a_list_of_arguments_may_have_comments(arguments, is_listed):
    write("step.yaml", f"image: helm\nargs: {arguments}\n")
    assert [reason for _, reason in unread()] == [KYVERNO] * is_listed


@pytest.mark.parametrize("verb", ["apply", "create"])
@pytest.mark.parametrize(
    "form",
    ["[oc, {}, -f, {}]", '["oc", "{}", "-f", "{}"]', "[/usr/bin/oc, {}, -f, {}]", "\n- oc\n- {}\n- -f\n- {}"],
)
def test_the_program_of_a_list_may_be_oc(form, verb):
    write("pod.yaml", f"{text_of(obj('v1', 'Pod', 'setup'))}command: {form.format(verb, URL)}\n")
    assert [reason for _, reason in unread()] == [MANIFESTS]


@pytest.mark.parametrize("rest", ["", f"; {PATCH % 'Ignore'}", f"; {PATCH % 'Fail'}"])
def test_a_job_in_a_chart_is_listed_too(rest):
    need("helm")
    script = f"script: |\n  {PATCH % '{{ .Values.policy }}'}{rest}\n"
    local_chart("hook", text_of(obj("batch/v1", "Job", "close")) + script)
    assert unread() == [("hook/templates/all.yaml:6", PATCHES)]


@pytest.mark.parametrize("path", ["install.sh", "user-data", "Tiltfile", "up.py"])
def test_a_gate_in_the_text_of_a_script_is_listed(path):
    write(path, f"cat > /var/lib/rancher/k3s/server/manifests/hook.yaml <<END\n{text_of(webhook())}END\n")
    assert unread() == [(f"{path}:2", "it writes a gate, and vaplint does not see what applies it")]


@pytest.mark.parametrize(
    ("path", "text", "is_listed"),
    [
        ("gatekeeper.yaml", "replicas: 1\nvalidatingWebhookFailurePolicy: Fail\n", True),
        ("pipeline.yml", "task: HelmDeploy@0\noverrideValues: validatingWebhookFailurePolicy=Fail\n", True),
        ("gatekeeper.yaml", "replicas: 1\nvalidatingWebhookFailurePolicy: Ignore\n", False),
        ("examples/gatekeeper.yaml", "replicas: 1\nvalidatingWebhookFailurePolicy: Fail\n", False),
        ("gates.py", 'hook = {\n"failurePolicy": "Fail"}', True),
        ("schema.json", '{\n"description": "With failurePolicy=Fail, it denies."}', False),
    ],
)
def test_a_setting_that_nothing_reads_is_listed_if_it_closes_a_gate(path, text, is_listed):
    write(path, text)
    assert unread() == [(f"{path}:2", CLOSES)] * is_listed


@pytest.mark.parametrize(
    ("path", "text", "sign"),
    [
        ("install.sh", "kubectl apply -f - <<END\n  chart: kyverno\nEND\n", "the chart kyverno"),
        ("pipeline.yml", "task: HelmDeploy@0\nchartName: 'kyverno/kyverno'\n", "the chart kyverno"),
        ("talos.yaml", f"cluster:\n  extraManifests: [{URL}]\n", "remote manifests of gatekeeper"),
        ("talos.yaml", f"cluster:\n  extraManifests: [{URL}]\n---\n{HOSTNAME}", "remote manifests of gatekeeper"),
        ("k3s.nix", "{\nservices.k3s.autoDeployCharts.kyverno = {};\n}", "the chart kyverno"),
        ("stack.ts", 'new HelmChart(this, "k", {\nchart: "kyverno"})', "the chart kyverno"),
        ("releases.yaml", "releases:\n- chart:\n    name: kyverno/kyverno\n", "the chart kyverno"),
        ("course.yml", "namespace: a\ncharts:\n  kyverno: {}\n", "the chart kyverno"),
        ("release.yaml", "apiVersion: v2\nchart: kyverno\n", "the chart kyverno"),
        ("talos.yaml", f"a:\n  chart: kyverno\nextraManifests: [{URL}]\n", "the chart kyverno"),
        ("notes.sh", "cd charts/kyverno\necho the chart kyverno\n", None),
        ("cluster.yml", f"addons_include:\n- {URL}\n", "remote manifests of gatekeeper"),
        ("pipeline.yml", "task: HelmDeploy@0\nchartName: shop/shop\n", None),
        ("pipeline.yml", "task: HelmDeploy@0\n# chartName: kyverno/kyverno\n", None),
        ("links.yaml", f"links:\n- {URL}\n", None),
    ],
)
def test_a_file_that_nothing_reads_is_listed_if_it_names_a_known_chart(path, text, sign):
    write(path, text)
    assert unread() == ([(f"{path}:2", f"it names {sign}, and vaplint does not see what applies it")] if sign else [])


@pytest.mark.parametrize("chart", ["kyverno", "shop"])
@pytest.mark.parametrize(
    ("version", "kind", "text"),
    [
        ("kubeone.k8c.io/v1beta2", "KubeOneCluster", "helmReleases: [{chart: %s, repoURL: https://example.com}]"),
        (
            "kubekey.kubesphere.io/v1alpha2",
            "Cluster",
            "spec: {addons: [sources: {chart: {name: %s, repo: https://a}}]}",
        ),
        ("apps.clusternet.io/v1alpha1", "HelmChart", "spec: {chart: %s, repo: https://example.com}"),
    ],
)
def test_an_installer_that_names_a_known_chart_is_listed(version, kind, text, chart):
    write("cluster.yaml", f"apiVersion: {version}\nkind: {kind}\nmetadata: {{name: a}}\n{text % chart}\n")
    reason = "it names the chart kyverno, and vaplint does not see what applies it"
    assert unread() == [("cluster.yaml:4", reason)] * (chart == "kyverno")


def test_the_schema_of_a_crd_has_no_commands_and_keeps_its_lines():
    deployer_of_another_folder()
    schema = "  openAPIV3Schema:\n    description: |\n\n      helm install a kyverno/kyverno"
    crd = f"kubectl apply -f - <<END\nkind: CustomResourceDefinition\nspec:\n{schema}\nEND"
    write("up.sh", f"{crd}\nhelm install a kyverno/kyverno\n")
    assert [place for place, _ in unread()] == ["up.sh:9"]
