import json
import shlex
import subprocess
from pathlib import Path

import pytest

import vaplint
from tests.support import (
    backend,
    binding,
    cli,
    constraint,
    crd,
    dump,
    need,
    not_in,
    obj,
    policy,
    release,
    rule,
    template,
    text_of,
    webhook,
    write,
)
from tests.test_gatekeeper import AUDIT, charts, pod, scoped
from vaplint.fix.writing import write_all
from vaplint.model.changes import Change, Remedy
from vaplint.parse import open_source


def fixed(*objects, flags=("--distribution=kubernetes",)):
    """What fix said, and the objects afterwards."""
    write("a.yaml", *objects)
    result = cli("fix", "--write", *flags)
    assert (result.exit_code, vaplint.check().exit_code()) == (0, 0), result.output
    return result.stdout, [document.data for document in open_source("a.yaml", Path("a.yaml").read_bytes()).find(None)]


def test_narrowing_to_the_bindings_gives_up_nothing():
    said, (guard, _) = fixed(
        policy(rules=[rule()]), binding(matchResources={"resourceRules": [rule("ingresses", "networking.k8s.io")]})
    )
    assert guard["spec"]["matchConstraints"] == {"resourceRules": [rule("ingresses", "networking.k8s.io")]}
    assert "gives up: nothing" in said


def test_an_existing_exclusion_is_extended():
    said, (guard, _) = fixed(policy(match={"namespaceSelector": not_in("kube-system")}), binding())
    assert guard["spec"]["matchConstraints"]["namespaceSelector"] == not_in("kube-system", "kube-node-lease")
    assert "no longer checks anything in kube-node-lease" in said


def test_a_wrongly_scoped_reference_is_corrected():
    bound = binding(paramRef={"name": "a", "namespace": "x", "parameterNotFoundAction": "Allow"})
    _, (_, repaired) = fixed(policy(paramKind={"apiVersion": "v1", "kind": "Namespace"}), bound)
    assert repaired["spec"]["paramRef"] == {"name": "a", "parameterNotFoundAction": "Allow"}


def test_a_webhook_excludes_only_the_control_planes_own_writes():
    _, (hook,) = fixed(webhook(rules=[rule("flowschemas")]))
    (condition,) = hook["webhooks"][0]["matchConditions"]
    assert "system:apiserver" in condition["expression"]
    assert "failurePolicy" not in hook["webhooks"][0]


def test_a_cycle_of_many_webhooks_is_undone():
    assert (
        fixed(*(webhook(name, namespaceSelector=not_in("kube-system", name)) for name in "abc"))[0].count("[selector]")
        == 2
    )


def test_each_of_several_webhooks_on_all_pods_spares_the_backends_that_are_left():
    _, after = fixed(*(own for name in "abc" for own in (webhook(name), *backend(name))))
    spared = [own["webhooks"][0]["namespaceSelector"]["matchExpressions"][0]["values"] for own in after[::3]]
    assert list(map(set, spared)) == [{"kube-system", *names} for names in ("abc", "bc", "c")]


def test_fail_open_is_written_only_by_name():
    assert "failurePolicy" not in fixed(policy(), binding())[1][0]["spec"]
    assert fixed(policy(), binding(), flags=["--strategy=ignore"])[1][0]["spec"]["failurePolicy"] == "Ignore"


@pytest.mark.parametrize(
    "objects", [[release(disableValidatingWebhook=True), constraint()], [release(), scoped("vap.k8s.io")]]
)
def test_generation_stays_on_when_nothing_else_enforces(objects):
    write("a.yaml", template(), *objects)
    result = cli("fix", "--write")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "nothing else enforces" in fixed(template(), *objects, flags=["--strategy=generate-vap"])[0]


def test_the_cel_entry_is_found_wherever_it_stands():
    code = fixed(template(), constraint())[1][0]["spec"]["targets"][0]["code"]
    assert [entry["source"].get("generateVAP") for entry in code] == [None, False]


@pytest.mark.parametrize("values", [{}, {"defaultCreateVAPForTemplates": True}])
@pytest.mark.parametrize("way", range(8))
def test_chart_values_in_every_shape(way, values):
    before = charts("3.22.0", values)[way]
    _, after = fixed(*before, constraint("K8sRequiredLabels"))
    assert text_of(*after).count("defaultCreateVAPForTemplates") == 1


def test_values_that_must_be_text_stay_text():
    chart = obj("helm.cattle.io/v1", "HelmChart", "g", spec={"chart": "gatekeeper", "version": "3.22.0"})
    assert isinstance(fixed(chart, constraint("K8sRequiredLabels"))[1][0]["spec"]["valuesContent"], str)


def test_without_write_the_diff_applies_with_git():
    need("git")
    Path("a.yaml").write_bytes(text_of(binding(), policy()).replace("\n", "\r\n").rstrip().encode())
    diff = cli("fix").stdout_bytes
    assert vaplint.check().exit_code() == 1
    subprocess.run(["git", "apply"], input=diff, check=True)
    assert vaplint.check().exit_code() == 0


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig"])
def test_encoding_and_mode_are_kept(encoding):
    path = Path("a.json")
    path.write_text(json.dumps([policy(), binding()], indent=2), encoding=encoding)
    path.chmod(0o640)
    start = path.read_bytes()[:3]
    assert cli("fix", "--write").exit_code == 0
    assert "namespaceSelector" in json.loads(path.read_text(encoding=encoding))[0]["spec"]["matchConstraints"]
    assert (path.read_bytes()[:3], path.stat().st_mode & 0o777) == (start, 0o640)


def test_a_dump_gets_commands_and_is_not_written():
    write("a.yaml", dump(policy("a'b"), binding("a'b"), crd()))
    before = Path("a.yaml").read_text()
    (command,) = [line for line in cli("fix", "--write").stdout.splitlines() if not line.startswith("#")]
    words = shlex.split(command)
    assert words[:3] == ["kubectl", "patch", "validatingadmissionpolicy.admissionregistration.k8s.io/a'b"]
    assert json.loads(words[-1])[0]["path"] == "/spec/matchConstraints/namespaceSelector"
    assert Path("a.yaml").read_text() == before


def test_an_anchor_is_not_edited_through():
    write("a.yaml", text_of(policy(), binding()).replace("matchConstraints:", "matchConstraints: &shared"))
    result = cli("fix", "--write")
    assert (result.exit_code, "anchor" in result.stderr) == (1, True)


def test_nothing_is_written_outside_the_given_paths():
    write("outside/a.yaml", policy(), binding())
    write(
        "repo/sync.yaml",
        obj(
            "kustomize.toolkit.fluxcd.io/v1",
            "Kustomization",
            "a",
            spec={"path": "outside", "sourceRef": {"name": "flux-system"}},
        ),
    )
    result = cli("fix", "--write", "repo")
    assert (result.exit_code, "outside the given paths" in result.stderr) == (1, True)


def test_a_file_that_changed_meanwhile_stops_every_write():
    write("a", "old")
    write("b", "changed")
    with pytest.raises(vaplint.InputError, match="changed while"):
        write_all({"a": (b"old", b"new"), "b": (b"old", b"new")})
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"a": "old", "b": "changed"}


def test_the_diff_shows_no_neighbouring_secret():
    secret = "stringData: {password: hunter2}\napiVersion: v1\nkind: Secret\n"
    write("a.yaml", webhook(rules=[rule("nodes")]), secret)
    diff = cli("fix").stdout
    assert "+    matchConditions" in diff
    assert "hunter2" not in diff


@pytest.mark.parametrize(
    ("kinds", "patched"),
    [(["A"], "constrainttemplate.templates.gatekeeper.sh/a"), (["A", "B"], "deployment.apps/gatekeeper-audit")],
)
def test_for_a_generated_policy_in_a_dump_its_source_is_patched(kinds, patched):
    items = [pod("audit", *AUDIT)]
    for kind in kinds:
        name, param = f"gatekeeper-{kind.lower()}", {"apiVersion": "constraints.gatekeeper.sh/v1beta1", "kind": kind}
        items += [template(kind), constraint(kind), policy(name, paramKind=param), binding(name)]
    write("a.yaml", dump(*items))
    result = cli("fix")
    commands = [shlex.split(line)[2] for line in result.stdout.splitlines() if not line.startswith("#")]
    assert (result.exit_code, commands) == (0, [patched])


def test_a_selector_that_only_one_binding_has_stays_off_the_policy():
    shared = {"key": "tier", "operator": "In", "values": ["web"]}
    own = {"key": "team", "operator": "In", "values": ["a"]}
    first = binding(matchResources={"objectSelector": {"matchExpressions": [shared, own]}})
    second = binding("other", policyName="guard", matchResources={"objectSelector": {"matchExpressions": [shared]}})
    _, (guard, *_) = fixed(policy(), first, second)
    assert guard["spec"]["matchConstraints"]["objectSelector"] == {"matchExpressions": [shared]}


def test_a_written_condition_excludes_only_that_sender_on_that_resource():
    _, (hook,) = fixed(webhook(rules=[rule("flowschemas")]))
    assert [condition["expression"] for condition in hook["webhooks"][0]["matchConditions"]] == [
        "!(request.resource.resource in ['flowschemas'] && request.userInfo.username in ['system:apiserver'])"
    ]


def test_a_remedy_that_brings_a_new_finding_is_not_written(monkeypatch):
    def open_one_and_close_the_other(gate, *_):
        ignore = Change(gate.place.at("failurePolicy"), "set", "Ignore")
        fail = Change(gate.place.parent().at(1, "failurePolicy"), "set", "Fail")
        yield Remedy("exclude", [ignore, fail], "swapped them", "nothing")

    monkeypatch.setattr("vaplint.remedies.webhooks.remedies", open_one_and_close_the_other)
    hooks = webhook(rules=[rule("nodes")])
    hooks["webhooks"].append({**hooks["webhooks"][0], "name": "other.example.com", "failurePolicy": "Ignore"})
    write("a.yaml", hooks)
    result = cli("fix", "--write")
    assert (result.exit_code, Path("a.yaml").read_text()) == (1, text_of(hooks))
    assert "the change would bring a new finding" in result.output
