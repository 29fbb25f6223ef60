"""helmfile: its layering is held to the real tool, and nothing of the repository runs or connects."""

import os
import shutil
import socket
from pathlib import Path

import pytest

import vaplint
from tests.support import (
    behind,
    binding,
    checked,
    constraint,
    helmfile_deploys_a_policy,
    kustomize,
    local_chart,
    need,
    policy,
    switched_chart,
    template,
    text_of,
    verdicts,
    write,
)
from vaplint.sources.render import stage

TEMPLATE = "charts/guard/templates/all.yaml"
RELEASE = "releases:\n- name: guard\n  chart: ./charts/guard\n"


@pytest.fixture(autouse=True)
def chart(tmp_path, monkeypatch):
    need("helm", "helmfile")
    monkeypatch.chdir(tmp_path)
    switched_chart("charts/guard", {"guard": False})


def severities():
    return [verdict[0] for verdict in verdicts(checked())]


def test_layers_agree_with_helmfile():
    environments = {name: {"values": [{"wanted": name != "dev", "app": {"enabled": name != "test"}}]}
                    for name in ("dev", "test", "prod")}  # fmt: skip
    write("environments.yaml", {"environments": environments})
    write("helmfile.yaml", "bases: [environments.yaml]\n---\nhelmfiles: [apps.yaml.gotmpl]\n")
    write("_helpers.tpl", 'A: remark: here\n{{ define "wanted" }}{{ .Values.wanted }}{{ end }}')
    write("guard.yaml.gotmpl", 'guard: {{ include "wanted" . }}\n')
    write(
        "apps.yaml.gotmpl",
        "bases: [environments.yaml]\n---\ntemplates:\n"
        "  first: {chart: ./none, values: [{guard: false}]}\n"
        "  second: {chart: ./charts/guard, values: ['{{`{{ .Release.Name }}`}}.yaml.gotmpl']}\n"
        "releases:\n- {name: guard, condition: app.enabled, inherit: [{template: first}, {template: second}]}\n",
    )
    assert [name for name in environments if helmfile_deploys_a_policy(name, check=False)] == ["prod"]
    assert verdicts(checked()) == [("error", "guard", TEMPLATE, "prod")]


ON_AND_OFF = "templates: {enabling: {values: [{guard: true}]}, disabling: {values: [{guard: false}]}}\n"


@pytest.mark.parametrize(
    ("text", "has_gate"),
    [
        (f"{ON_AND_OFF}defaultInherit: enabling\n{RELEASE}", True),
        (f"{ON_AND_OFF}defaultInherit: [disabling, enabling]\n{RELEASE}", True),
        (f"{ON_AND_OFF}defaultInherit: [enabling]\n{RELEASE}  inherit: [{{template: disabling}}]", False),
        (
            f"{ON_AND_OFF}defaultInherit: enabling\n{RELEASE}  inherit: [{{template: enabling, except: [values]}}]",
            False,
        ),
        ("chart: ./charts/guard\nreleases: [{name: guard, chart: ./other, values: [{guard: true}]}]", True),
        (f"helmDefaults: {{args: [--set, guard=true]}}\n{RELEASE}", True),
        (f"helmDefaults: {{args: ['--set=a=b,guard=true']}}\n{RELEASE}", True),
        (f"helmDefaults: {{args: [--set-string guard=false]}}\n{RELEASE}", True),
        (f"helmDefaults: {{args: [--set guard=false]}}\n{RELEASE}  set: [{{name: guard, value: true}}]", False),
    ],
)
def test_what_the_top_level_gives_to_every_release_agrees_with_helmfile(text, has_gate):
    write("helmfile.yaml", text)
    assert helmfile_deploys_a_policy() == has_gate
    report = checked()
    assert (verdicts(report), report.unread) == ([("error", "guard", TEMPLATE)] * has_gate, ())


@pytest.mark.parametrize(
    ("strategy", "layers", "has_gate"),
    [
        ("override", [True, False], False),
        ("fallback", [True, False], True),
        ("fallback", [False, True], False),
        ("fallback", [None, True], True),
    ],
)
def test_the_merge_strategy_of_an_environment_agrees_with_helmfile(strategy, layers, has_gate):
    environment = {"mergeStrategy": strategy, "values": [{"wanted": value} for value in layers]}
    top = text_of({"values": [{"wanted": False}], "environments": {"default": environment}})
    write("helmfile.yaml.gotmpl", f"{top}---\n{RELEASE}  values:\n  - guard: {{{{ .Values.wanted }}}}\n")
    assert helmfile_deploys_a_policy() == has_gate
    assert verdicts(checked()) == [("error", "guard", TEMPLATE)] * has_gate


@pytest.mark.parametrize(
    ("line", "severity"),
    [
        ("condition: true", "error"),
        ("condition: 'True'", "error"),
        ("condition: 'false'", None),
        ("conditionTemplate: '{{ .Values.wanted }}'", "error"),
        ("conditionTemplate: '{{ not .Values.wanted }}'", None),
        ("conditionTemplate: '{{ .Values.wanted }}'\n  condition: absent.enabled", "error"),
        ("conditionTemplate: '{{ requiredEnv \"WANTED\" }}'", "warning"),
    ],
)
def test_a_condition_may_be_a_boolean_as_in_helmfile_1_7(line, severity):
    write("helmfile.yaml", f"values: [{{wanted: true}}]\n---\n{RELEASE}  values: [{{guard: true}}]\n  {line}\n")
    report = checked()
    assert verdicts(report) == [(severity, "guard", TEMPLATE)] * bool(severity)
    assert not [entry for entry in report.unread if "the field" in entry.reason]


def test_what_a_nested_helmfile_inherits_is_unknown():
    nested = {"path": "guard.yaml.gotmpl", "inherits": ["environments"]}
    write("helmfile.yaml", {"environments": {"default": {"values": [{"wanted": True}]}}, "helmfiles": [nested]})
    write("guard.yaml.gotmpl", f"{RELEASE}  condition: wanted.enabled\n  values: [{{guard: true}}]\n")
    report = checked()
    assert verdicts(report) == [("warning", "guard", TEMPLATE)]
    assert [entry.reason.partition(",")[0] for entry in report.unread] == ["vaplint does not follow the field inherits"]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("charts: [{name: old}]", "vaplint does not follow the field charts"),
        ("environments: {default: {later: 1}}", "vaplint does not follow the field later"),
        ("helmDefaults: {syncArgs: [--values, more.yaml]}", "the chart values in the argument --values were not read"),
        ("helmDefaults: {args: ['--set-json=guard=true']}", "the chart values in the argument --set-json were not"),
        ("helmDefaults: {args: [--post-renderer, ./patch.sh]}", "this command is not run"),
    ],
)
def test_a_top_level_field_that_is_not_followed_is_reported(line, reason):
    write("helmfile.yaml", f"{RELEASE}{line}\n")
    (entry,) = checked().unread
    assert (entry.location.path, entry.location.line, entry.reason[: len(reason)]) == ("helmfile.yaml", 4, reason)


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ("set: [{name: guard, value: true}]", ["error"]),
        ("set: [{name: guard, value: true}]\n  installed: false", []),
        ('values: [{guard: true}]\n  installed: {{ env "ON" }}', ["warning"]),
        (
            'values: [{guard: true, other: {{ requiredEnv "ON" }} }]',
            ["error"],
        ),
        ("values: [{guard: true}, missing.yaml]", ["warning"]),
    ],
)
def test_unknown_values_weaken_only_what_they_could_change(fields, expected, monkeypatch):
    monkeypatch.setenv("ON", "false")
    write("helmfile.d/a.yaml.gotmpl", RELEASE.replace("./", "../") + f"  {fields}\n")
    assert severities() == expected


@pytest.mark.parametrize("is_kustomization", [False, True])
def test_a_folder_is_a_chart_and_patches_apply(is_kustomization):
    write("raw/gate.yaml", policy(failurePolicy="Ignore"), binding(validationActions=["Audit"]))
    if is_kustomization:
        kustomize("raw", "gate.yaml")
    release = {"name": "raw", "chart": "./raw"}
    write("helmfile.yaml", {"releases": [release]})
    assert severities() == []
    patch = [{"op": "replace", "path": "/spec/failurePolicy", "value": "Fail"}]
    release["jsonPatches"] = [{"target": {"kind": "ValidatingAdmissionPolicy"}, "patch": patch}]
    write("helmfile.yaml", {"releases": [release | {"strategicMergePatches": [binding()]}]})
    assert [verdict[:3] for verdict in verdicts(checked())] == [("error", "guard", "raw/gate.yaml")]


def test_nothing_runs_or_connects(tmp_path):
    marker, script = tmp_path / "marker", tmp_path / "run.sh"
    write(script, f"#!/bin/sh\ntouch {marker}\n")
    script.chmod(0o755)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"127.0.0.1:{listener.getsockname()[1]}"
        reference = f"ref+httpjson://{address}/a?insecure=true#/a"
        calls = [f'exec "{script}" (list)', f'envExec (dict) "{script}" (list)', f'fetchSecretValue "{reference}"']
        calls.append(f"tpl `{{{{ {calls[2]} }}}}` .")
        write("values.gotmpl", "guard: true\n" + "".join(f"k{n}: {{{{ {call} }}}}\n" for n, call in enumerate(calls)))
        write("secrets.yaml", {"password": "ENC[x]", "sops": {"version": "3"}})
        hooks = [{"events": ["prepare"], "command": str(script)}]
        own = {
            "values": [f"http://{address}/v.yaml", "values.gotmpl", {"token": reference}],
            "secrets": ["secrets.yaml"],
        }
        releases = [
            {"name": "guard", "chart": "./charts/guard", "hooks": hooks, "postRenderer": str(script), **own},
            {"name": "remote", "chart": f"git::http://{address}/a.git@chart"},
        ]
        remote = {"bases": [f"http://{address}/b.yaml"], "helmfiles": [f"git::http://{address}/a.git@h.yaml"]}
        write("helmfile.yaml.gotmpl", {"helmBinary": str(script), "hooks": hooks, "releases": releases, **remote})
        assert severities() == ["error"]
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert not marker.exists()


def test_read_file_stays_in_the_repository(tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "switch"
    write(outside, "true")
    write("switch", "true")
    os.symlink(outside, "link")
    write("helmfile.yaml", RELEASE + "  values: [values.gotmpl]\n")
    for name, expected in (("switch", ["error"]), (outside, []), ("link", [])):
        write("values.gotmpl", f'guard: {{{{ readFile "{name}" }}}}\n')
        assert severities() == expected
        assert expected or "values.gotmpl:1" in [str(entry.location) for entry in checked().unread]


def test_without_helmfile_the_file_is_listed(monkeypatch):
    write("helmfile.yaml", RELEASE)
    Path("bin").mkdir()
    os.symlink(shutil.which("helm"), "bin/helm")
    monkeypatch.setenv("PATH", str(Path("bin").absolute()))
    assert [entry.location.path for entry in checked().unread if "install helmfile" in entry.advice] == [
        "helmfile.yaml"
    ]


@pytest.mark.parametrize(
    ("arguments", "fields"),
    [
        ("--set-string KEY=WINS --set KEY=LOSES", ""),
        ("--set KEY=LOSES", "setString: [{name: KEY, value: WINS}]"),
        ("--set KEY=LOSES", "set: [{name: KEY, file: mode.txt}]"),
        ("", "set: [{name: KEY, file: mode.txt}], setString: [{name: KEY, value: LOSES}]"),
    ],
)
@pytest.mark.parametrize(("wins", "loses"), [("Fail", "Ignore"), ("Ignore", "Fail")])
def test_the_flag_of_a_setting_decides_which_one_wins(arguments, fields, wins, loses):
    def deploy(chart, key):
        text = f"helmDefaults: {{args: [{arguments}]}}\nreleases: [{{name: own, chart: {chart}, {fields}}}]\n"
        write("helmfile.yaml", text.replace("KEY", key).replace("WINS", wins).replace("LOSES", loses))

    write("mode.txt", wins)
    local_chart("charts/guard", behind('eq .Values.mode "Fail"'), {"mode": loses})
    deploy("./charts/guard", "mode")
    assert helmfile_deploys_a_policy() == (wins == "Fail")
    assert verdicts(checked()) == [("error", "guard", TEMPLATE)] * (wins == "Fail")
    shutil.rmtree("charts")
    deploy("gatekeeper/gatekeeper, version: 3.22.0", "validatingWebhookFailurePolicy")
    closed = ("error", "gatekeeper-validating-webhook-configuration", "helmfile.yaml")
    assert (closed in verdicts(checked())) == (wins == "Fail")


@pytest.mark.parametrize(
    ("arguments", "fields", "is_certain"),
    [
        ("-f off.yaml --set guard=true", "", True),
        ("--set guard=true --values=off.yaml", "", True),
        ("-f off.yaml", "set: [{name: guard, value: true}]", True),
        ("--set-json guard=false", "set: [{name: guard, value: true}]", True),
        ("-f off.yaml", "values: [{guard: true}]", False),
        ("-foff.yaml", "values: [{guard: true}]", False),
        ("--set-file guard=empty.txt --set guard=true", "", False),
    ],
)
def test_an_unread_argument_puts_in_doubt_only_what_it_could_override(arguments, fields, is_certain):
    write("off.yaml", {"guard": False})
    write("empty.txt", "")
    write("helmfile.yaml", f"helmDefaults: {{args: [{arguments}]}}\n{RELEASE}  {fields}\n")
    report = checked()
    assert helmfile_deploys_a_policy() == is_certain
    assert verdicts(report) == [("error" if is_certain else "warning", "guard", TEMPLATE)]
    assert report.unread[0].reason.startswith("the chart values in the argument -")


def test_the_secrets_of_a_remote_chart_are_not_listed_as_unused_values():
    write("values/app/secrets.yaml", {"password": "ENC[x]", "sops": {"version": "3"}})
    write("helmfile.yaml", {"releases": [{"name": "app", "chart": "far/app", "secrets": ["values/app/secrets.yaml"]}]})
    assert [entry.location.path for entry in checked().unread] == ["helmfile.yaml"]


def test_manifests_beside_a_helmfile_meet_each_environments_gatekeeper():
    write(
        "helmfile.yaml.gotmpl",
        "environments:\n  old: {values: [{version: 3.19.0}]}\n  new: {values: [{version: 3.22.0}]}\n---\n"
        "releases:\n  - {name: gatekeeper, chart: gatekeeper/gatekeeper, version: '{{ .Values.version }}'}\n",
    )
    write("policies/all.yaml", template(), constraint())
    errors = [verdict for verdict in verdicts(checked()) if verdict[0] == "error"]
    assert errors == [("error", "gatekeeper-noroot", "policies/all.yaml", "new")]


def test_an_older_helmfile_that_takes_any_environment_has_one_for_each_values_file():
    text = text_of(policy(failurePolicy="MODE"), binding()).replace("MODE", "{{ .Values.mode }}")
    local_chart("charts/guard", text, {"mode": "Ignore"})
    write("envs/common.yaml", "mode: Ignore\n")
    write("envs/edge.yaml", "mode: Fail\n")
    write("envs/lab.yaml", "mode: Ignore\n")
    write(
        "helmfile.d/core/guard.yaml",
        '{{- $top := env "PWD" }}\nenvironments:\n  {{ .Environment.Name }}:\n'
        '    values: ["{{ $top }}/envs/common.yaml", "{{ $top }}/envs/{{ .Environment.Name }}.yaml"]\n---\n'
        "releases:\n  - name: guard\n    chart: ../../charts/guard\n    values:\n      - mode: {{ .Values.mode }}\n",
    )
    assert [(severity, gate, *names) for severity, gate, _, *names in verdicts(checked())] == [
        ("error", "guard", "edge")
    ]


def test_commands_that_apply_to_every_release_are_listed():
    write("helmfile.yaml", "hooks: [{command: ./apply.sh}]\nhelmDefaults: {postRenderer: ./patch.sh}\nreleases: []\n")
    assert [(entry.location.line, entry.reason[:23]) for entry in checked().unread] == [
        (line, "this command is not run") for line in (1, 2)
    ]


def test_what_helmfile_evaluated_is_kept_until_its_input_changes(monkeypatch):
    tools, run = [], stage._run
    monkeypatch.setattr(stage, "_run", lambda own: tools.append(own.command[0]) or run(own))

    def outcome(guard):
        tools.clear()
        write("helmfile.yaml.gotmpl", RELEASE + "  values:\n  - guard: {{ not " + str(not guard).lower() + " }}\n")
        return [verdict[0] for verdict in verdicts(vaplint.check())], "helmfile" in tools

    assert [outcome(True), outcome(True), outcome(False)] == [(["error"], True), (["error"], False), ([], True)]


def test_a_file_that_a_template_reads_is_not_judged_as_a_manifest():
    write("examples/gate.yaml", policy(), binding())
    write("helmfile.yaml", RELEASE + "  values: [values.gotmpl]\n")
    write("values.gotmpl", 'example: {{ readFile "examples/gate.yaml" | quote }}\n')
    assert severities() == []
    write("values.gotmpl", "example: none\n")
    assert severities() == ["error"]


@pytest.mark.parametrize("name", ["{{`{{ .Release.Name }}`}}", '{{ "{{" }} .Release.Name }}'])
def test_an_action_that_is_escaped_for_helmfile_0_names_a_values_file(name):
    write("helmfile.yaml", f"{RELEASE}  missingFileHandler: Warn\n  values:\n  - apps/{name}/east.yaml\n")
    write("apps/guard/east.yaml", {"guard": True})
    report = checked()
    assert (verdicts(report), report.unread) == ([("error", "guard", TEMPLATE)], ())


@pytest.mark.parametrize("path", ["helmfile.yaml", "shop.yaml", "shop.yaml.gotmpl"])
def test_a_gate_in_the_values_of_a_remote_chart_is_judged(path):
    values = {"extraObjects": [policy(), binding()]}
    write(path, values)
    entry = values if path == "helmfile.yaml" else path
    write("helmfile.yaml", {"releases": [{"name": "shop", "chart": "example/shop", "values": [entry]}]})
    report = checked()
    assert verdicts(report) == [("error", "guard", path)]
    assert [entry.chart for entry in report.unread] == ["shop of example"]


def test_the_applications_in_the_values_of_argocd_apps_are_followed():
    source = {"repoURL": "https://charts.example.com", "chart": "gatekeeper", "targetRevision": "3.22.0"}
    source["helm"] = {"valuesObject": {"validatingWebhookFailurePolicy": "Fail"}}
    write("apps.yaml", {"applications": {"gatekeeper": {"source": source}}})
    write("helmfile.yaml", {"releases": [{"name": "apps", "chart": "argo/argocd-apps", "values": ["apps.yaml"]}]})
    assert ("error", "gatekeeper-validating-webhook-configuration", "apps.yaml") in verdicts(checked())
