"""What a reviewer of a fix relies on: it gives up little, says what, and keeps the source as it is written."""

import os
import re
from pathlib import Path

import pytest

from tests.support import (
    binding,
    checked,
    cli,
    constraint,
    dump,
    flux,
    kustomize,
    lint,
    local_chart,
    need,
    obj,
    policy,
    release,
    rule,
    template,
    text_of,
    webhook,
    write,
)
from tests.test_gatekeeper import pod
from tests.test_webhooks import kyverno

UPSTREAM = "--distribution=kubernetes"


def fix(*flags):
    result = cli("fix", "--write", UPSTREAM, *flags)
    assert result.exit_code == 0, result.output
    assert checked(distributions=("kubernetes",)).exit_code() == 0
    return result.stdout


def test_a_policy_that_would_check_nothing_is_changed_only_by_name():
    write("a.yaml", policy(rules=[rule("clusterrolebindings", operations=["*"])]), binding())
    result = cli("fix", "--write")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "--strategy exclude is written only by name, since it leaves policy guard checking nothing" in result.stderr
    assert "no longer checks CREATE and UPDATE of clusterrolebindings by anyone" in fix("--strategy=exclude")


def test_a_guessed_distribution_gets_no_exemption():
    write("a.yaml", webhook(rules=[rule()]))
    result = cli("fix", "--write")
    assert not re.search("etcdmembers|openshift|k3s", Path("a.yaml").read_text())
    assert (result.exit_code, "with --distribution" in result.stderr) == (0, True)
    assert "'etcdmembers'" in cli("fix", "--distribution=k0s").stdout


@pytest.mark.parametrize("gate", [[webhook()], [webhook(rules=[rule("nodes")])], [policy(rules=[rule()]), binding()]])
def test_the_first_advice_is_what_fix_does(gate):
    advice = {finding.remedies[0] for finding in lint(*gate, distributions=("kubernetes",)).findings}
    assert advice == set(re.findall(r"(?m)^# (?:policy|webhook) [^:]+: (.*) \[\w+\]$", fix()))


def test_a_loss_in_another_cluster_is_printed():
    need("kustomize")
    write("base/hook.yaml", webhook(rules=[rule("leases")]))
    kustomize("base", "hook.yaml")
    for name in "ab":
        write(f"clusters/{name}/sync.yaml", flux("hook", "./base"))
    said = fix()
    assert "hook in a and b" in said
    assert re.findall(r"(?m)^\+\+\+ b/(.*)", said) == ["base/hook.yaml"]


def test_a_cluster_without_match_conditions_gets_none():
    write("a.yaml", webhook(rules=[rule("nodes")]))
    result = cli("fix", "--write", "--kubernetes-version=1.27")
    assert (result.exit_code, result.stdout) == (1, "")


@pytest.mark.parametrize(
    ("version", "values", "written"),
    [
        ("3.0.5", {}, "webhooks:\n        - namespaceSelector"),
        (
            "3.1.4",
            {"config": {"webhooks": [{"objectSelector": {}}]}},
            "objectSelector: {}\n          namespaceSelector",
        ),
    ],
)
def test_an_old_kyverno_is_fixed_in_its_chart(version, values, written):
    write("a.yaml", kyverno(["Pod"]), release(version, "kyverno", **values))
    fix()
    assert written in Path("a.yaml").read_text()


def test_a_template_that_fails_open_also_opens_the_webhook():
    write("a.yaml", template(), constraint())
    assert "Gatekeeper's webhook admit on CEL errors" in fix("--strategy=ignore")


def test_a_policy_that_no_pod_generates_is_patched_itself():
    param = {"apiVersion": "constraints.gatekeeper.sh/v1beta1", "kind": "NoRoot"}
    own = policy("gatekeeper-noroot", paramKind=param), binding("gatekeeper-noroot")
    write("a.yaml", dump(pod("audit", "--operation=audit"), template(), constraint(), *own))
    result = cli("fix", UPSTREAM)
    assert re.findall(r"(?m)^kubectl patch (\w+)", result.stdout) == ["validatingadmissionpolicy"]
    assert not any("generateVAP" in text for finding in checked().findings for text in finding.remedies)


HOOK = text_of(webhook(clientConfig={"service": {"name": "hook", "namespace": "NAMESPACE"}}))


def test_a_charts_namespace_stays_an_expression():
    need("helm")
    local_chart("chart", HOOK.replace("NAMESPACE", "{{ .Release.Namespace | quote }}"))
    fix()
    assert "- '{{ .Release.Namespace }}'" in Path("chart/templates/all.yaml").read_text()


def test_a_flux_variable_stays_a_variable():
    need("kustomize")
    write("infra/hook.yaml", HOOK.replace("NAMESPACE", "${HOME_NS}"))
    write("clusters/a/sync.yaml", flux("infra", "./infra", postBuild={"substitute": {"HOME_NS": "shop"}}))
    fix()
    text = Path("infra/hook.yaml").read_text()
    assert (text.count("${HOME_NS}"), "shop" in text) == (2, False)


@pytest.mark.parametrize(
    "lines",
    [
        "{{- with .Values.hook.selector }}\n    namespaceSelector:\n      {{- toYaml . | nindent 6 }}\n    {{- end }}",
        "{{- with .Values.hook.selector }}\n    namespaceSelector: {{- toYaml . | nindent 6 }}\n    {{- end }}",
        "{{- with .Values.hook.selector }}\n    # why\n    namespaceSelector: {{ toJson . }}\n    {{- end }}",
        "{{- with .Values.hook }}\n    namespaceSelector:\n      {{- .selector | toYaml | nindent 6 }}\n    {{- end }}",
        "namespaceSelector:\n    {{- with .Values.hook.selector }}\n      {{- toYaml . | nindent 6 }}\n    {{- end }}",
    ],
)
@pytest.mark.parametrize("selector", [{}, {"matchExpressions": [{"key": "skip", "operator": "DoesNotExist"}]}])
def test_a_selector_under_with_is_fixed_in_the_values(lines, selector):
    need("helm")
    text = f"{text_of(webhook())}    {lines}\n"
    local_chart("chart", text, {"hook": {"selector": selector}})
    fix()
    assert "kube-system" in Path("chart/values.yaml").read_text()
    assert Path("chart/templates/all.yaml").read_text() == text


@pytest.mark.parametrize(
    "rules",
    [
        "\n      # one\n      - {apiGroups: ['*'], apiVersions: ['*'], operations: ['*'], resources: ['*']} # two"
        "\n      # three\n      - {apiGroups: [''], apiVersions: ['*'], operations: ['*'], resources: [nodes]} # four",
        "\n      - apiGroups: ['*'] # one\n        apiVersions: ['*']"
        "\n        operations: [CREATE, # two\n          UPDATE]"
        "\n        resources:\n          - jobs # three\n          - nodes # four",
    ],
)
def test_comments_stay_in_a_narrowed_list(rules):
    text = text_of(policy(match={"resourceRules": "RULES"})).replace(" RULES", rules)
    write("a.yaml", text, binding(matchResources={"resourceRules": [rule("jobs", "batch", ["CREATE"])]}))
    assert "gives up: nothing" in fix()
    assert re.findall(r"# (\w+)", Path("a.yaml").read_text()) == ["one", "two", "three", "four"]


def test_a_file_keeps_its_owner():
    write("a.yaml", policy(), binding())
    owner = (4321, 4321) if os.getuid() == 0 else (os.getuid(), os.getgroups()[-1] if os.getgroups() else os.getgid())
    os.chown("a.yaml", *owner)
    fix()
    assert (os.stat("a.yaml").st_uid, os.stat("a.yaml").st_gid) == owner


def test_a_patch_beside_a_secret_generator_shows_no_literal():
    need("kustomize")
    write("base/hook.yaml", webhook(rules=[rule("nodes")]))
    kustomize("base", "hook.yaml")
    kustomize("overlays/a", "../../base", secretGenerator=[{"name": "s", "literals": ["pin=917"]}])
    result = cli("fix", "overlays/a")
    assert "+patches:" in result.stdout
    assert "917" not in result.output


def test_a_password_among_chart_values_is_no_context():
    write("a.yaml", template(), constraint(), template("B"), constraint("B"), release(adminPassword="hunter2"))
    said = cli("fix").stdout
    assert "+    defaultCreateVAPForTemplates: false" in said
    assert "hunter2" not in said


def test_a_file_that_vaplint_dumped_gets_commands_and_is_never_written():
    record = {"apiVersion": "vaplint.io/v1", "kind": "VaplintDump", "serverVersion": "v1.34.3", "complete": []}
    write("a.yaml", record, dump(policy(), binding()))
    before = Path("a.yaml").read_bytes()
    result = cli("fix", "--write", UPSTREAM)
    commands = [line.split()[:2] for line in result.stdout.splitlines() if not line.startswith("#")]
    assert commands == [["kubectl", "patch"]]
    assert Path("a.yaml").read_bytes() == before


def test_a_live_object_among_manifests_is_both_written_and_printed():
    exported = policy("exported")
    exported["metadata"]["resourceVersion"] = "7"
    write("a.yaml", policy(), binding(), exported, binding("exported"), obj("v1", "ConfigMap", "a"))
    assert len(re.findall(r"(?m)^kubectl patch .*/exported ", fix())) == 1
