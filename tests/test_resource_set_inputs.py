"""The inputs of a Flux Operator ResourceSet: its own, those of providers, and those that are not known."""

import pytest

from tests.support import (
    binding,
    by_label,
    checked,
    flux,
    kustomize,
    need,
    obj,
    policy,
    resource_set,
    text_of,
    verdicts,
    write,
)

UNKNOWN = "the inputs of this ResourceSet are not known, and were taken as placeholders"
BY_NAME = [{"name": "one"}]
BY_LABEL = [{"selector": {"matchLabels": {"team": "a"}}}]


@pytest.fixture(autouse=True)
def _helm():
    need("helm")


def provider(name="one", namespace="flux-system", team="a", source="Static", **values):
    spec = {"type": source, "defaultValues": values}
    return obj("fluxcd.controlplane.io/v1", "ResourceSetInputProvider", name, namespace, {"team": team}, spec=spec)


def gate(name="<< inputs.name >>", mode="<< inputs.mode >>"):
    return [policy(name, failurePolicy=mode), binding(name)]


def outcome():
    report = checked()
    return sorted(own[:2] for own in verdicts(report)), [entry.reason for entry in report.unread]


@pytest.mark.parametrize(
    ("inputs_from", "failing"),
    [
        (BY_NAME, ["one"]),
        (BY_LABEL, ["one", "two"]),
        ([{"selector": by_label("team", "NotIn", "a")}], ["three"]),
        ([{"selector": {}}], ["one", "three", "two"]),
        ([{"name": "open"}], []),
    ],
)
def test_static_providers_give_their_values(inputs_from, failing):
    write("set.yaml", resource_set(inputsFrom=inputs_from, resources=gate("<< inputs.provider.name >>")))
    write(
        "inputs/providers.yaml",
        provider(mode="Fail"),
        provider("two", mode="Fail"),
        provider("three", team="b", mode="Fail"),
        provider("open", mode="Ignore"),
        provider("foreign", "elsewhere", mode="Fail"),
    )
    assert outcome() == ([("error", name) for name in failing], [])


@pytest.mark.parametrize(
    ("inputs_from", "found"),
    [
        (BY_NAME, provider("another", mode="Ignore")),
        (BY_NAME, provider(namespace="elsewhere", mode="Ignore")),
        (BY_NAME, provider(source="GitHubPullRequest", mode="Ignore")),
        (BY_LABEL, provider(team="b", mode="Ignore")),
        ([{"selector": by_label("team", "NotIn", "a")}], provider(team="${TEAM}", mode="Ignore")),
        ([{"kind": "ResourceSetInputProvider"}], provider(mode="Ignore")),
        ("${PROVIDERS}", provider(mode="Ignore")),
    ],
    ids=["name", "namespace", "type", "none selected", "unknown label", "no choice", "no list"],
)
@pytest.mark.parametrize("strategy", ["Flatten", "Permute"])
def test_the_inputs_of_any_other_provider_are_unknown(inputs_from, found, strategy):
    spec = {"inputsFrom": inputs_from, "inputStrategy": {"name": strategy}, "resources": gate("guard")}
    write("a.yaml", resource_set(**spec), found)
    assert outcome() == ([("warning", "guard")], [UNKNOWN])


@pytest.mark.parametrize("inputs", ["${INPUTS}", ["${INPUT}"]])
def test_its_own_inputs_may_be_a_variable(inputs):
    write("a.yaml", resource_set(inputs=inputs, resources=gate("guard")))
    assert outcome() == ([("warning", "guard")], [UNKNOWN])


def test_permuted_inputs_stand_below_the_names_of_their_providers():
    resources = gate("<< inputs.set.name >>-<< inputs.gate_mode_v1.suffix >>", "<< inputs.gate_mode_v1.mode >>")
    spec = {"inputs": [{"name": "a"}, {"name": "b"}], "inputsFrom": BY_LABEL, "inputStrategy": {"name": "Permute"}}
    write("a.yaml", resource_set(**spec, resources=resources), provider("gate-mode.v1", mode="Fail", suffix="x"))
    assert outcome() == ([("error", "a-x"), ("error", "b-x")], [])


def test_each_cluster_has_its_own_provider():
    need("kustomize")
    write("base/set.yaml", resource_set(inputsFrom=BY_NAME, resources=gate("guard")))
    kustomize("base", "set.yaml")
    for cluster, mode in (("prod", "Fail"), ("dev", "Ignore")):
        write(f"clusters/{cluster}/all.yaml", flux("base", "./base"), provider(mode=mode))
    report = checked()
    assert (verdicts(report), report.unread) == ([("error", "guard", "base/set.yaml", "prod")], ())


CHOICE = "<< if CONDITION >>Fail<< else >>Ignore<< end >>"


@pytest.mark.parametrize(
    ("inputs", "mode", "severities"),
    [
        ({"mode": "${MODE}"}, CHOICE.replace("CONDITION", "eq inputs.mode `strict`"), ["warning"]),
        ({"mode": "ENC[AES256_GCM,data:x]"}, CHOICE.replace("CONDITION", "eq inputs.mode `strict`"), ["warning"]),
        ({"gate": {"closed": "${CLOSED}"}}, CHOICE.replace("CONDITION", "inputs.gate.closed"), ["warning"]),
        ({"modes": ["${MODE}"]}, CHOICE.replace("CONDITION", "has `strict` inputs.modes"), ["warning"]),
        ({"mode": "${MODE}"}, "<< $m := inputs.mode >>" + CHOICE.replace("CONDITION", "eq $m `strict`"), ["warning"]),
        ({}, CHOICE.replace("CONDITION", "eq `${MODE}` `strict`"), ["warning"]),
        ({"mode": "strict", "host": "${HOST}"}, CHOICE.replace("CONDITION", "eq inputs.mode `strict`"), ["error"]),
        ({"mode": "lax", "host": "${HOST}"}, CHOICE.replace("CONDITION", "eq inputs.mode `strict`"), []),
    ],
)
def test_a_condition_on_an_unknown_value_is_not_decided(inputs, mode, severities):
    write("a.yaml", resource_set(inputs=[inputs], resources=gate("guard", mode)))
    assert outcome()[0] == [(severity, "guard") for severity in severities]


@pytest.mark.parametrize("condition", ["inputs.mode", "eq inputs.mode `strict`"])
def test_a_gate_that_an_unknown_value_switches_is_possible(condition):
    text = f"<<- if {condition} >>\n---\n{text_of(*gate('guard', 'Fail'))}<<- end >>\n"
    write("a.yaml", resource_set(inputs=[{"mode": "${MODE}"}], resourcesTemplate=text))
    assert outcome() == ([("warning", "guard")], ["this template was read without its conditions and loops"])
