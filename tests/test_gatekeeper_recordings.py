"""Holds the predictions to what a running Gatekeeper generated from the same set-ups."""

import json
from pathlib import Path

import pytest

from tests.support import binding, constraint, found, lint, policy, release, rule, template, webhook, workload
from vaplint.engines.gatekeeper import ENGINE
from vaplint.sources.slim import slim

FOLDER = Path(__file__).parent / "gatekeeper"
GENERATED = json.loads((FOLDER / "generated.json").read_text())
AUDIT = ("--operation=generate", "--operation=audit", "--operation=status")
OFF = "--default-create-vap-for-templates=false"
CONFIGURATION = "gatekeeper-validating-webhook-configuration"
PLAIN = (template("Plain"), constraint("Plain"))


def severities(*objects):
    return found(lint(*objects, distributions=("k0s",)), "param-crd-at-boot")


def at_fault(*objects):
    return {name for name, severity in severities(*objects).items() if severity == "error"}


def recorded(name):
    for made in GENERATED[name]["policies"]:
        yield policy(made["name"], **{key: made[key] for key in ("failurePolicy", "paramKind", "matchConstraints")})
        for own in made["bindings"]:
            yield binding(own["name"], policyName=made["name"], validationActions=own["actions"])


def pod(*args, name="audit"):
    return workload(f"gatekeeper-{name}", "gatekeeper-system", "openpolicyagent/gatekeeper:v3.22.0", args=list(args))


def pods_only(configuration=CONFIGURATION, entry="validation.gatekeeper.sh"):
    written = webhook(configuration, failurePolicy="Ignore")
    written["webhooks"][0]["name"] = entry
    return written


# The set-ups that the chart cannot express, and those in which the pods' operations differ.
MANIFESTS = {
    "configuration-renamed-no-flag": [pod(*AUDIT), pods_only("team-gatekeeper")],
    "webhook-entry-renamed": [pod(*AUDIT), pods_only(entry="validate.example.com")],
    "flag-after-stray-word": [pod(*AUDIT, "--log-denies", "true", OFF)],
    "flag-value-apart": [pod(*AUDIT, *OFF.split("="))],
    "flags-on-wrong-pod": [pod(*AUDIT), pod("--operation=webhook", OFF, name="manager")],
    "go-flag-spellings": [pod("--operation", "audit,status,generate", "-default-create-vap-for-templates=0")],
    "no-operation-flag": [pod()],
    "generate-alone": [pod("--operation=generate", "--operation=mutation-status")],
    "manager-generates": [
        pod("--operation=audit", "--sync-vap-enforcement-scope=false"),
        pod("--operation=webhook", "--operation=generate", name="manager"),
        pods_only(),
    ],
}


@pytest.mark.parametrize("name", GENERATED)
def test_a_set_up_gets_the_errors_of_what_it_generated(name):
    chart, manifests = FOLDER / "releases" / f"{name}.yaml", MANIFESTS.get(name.removeprefix("3.22.0-"))
    forms = [*([[chart.read_text()]] if chart.exists() else ()), *([[*manifests, *PLAIN]] if manifests else ())]
    assert forms
    expected = at_fault(*recorded(name)) if GENERATED[name]["policies"] else set()
    assert [at_fault(*form) for form in forms] == [expected] * len(forms)


@pytest.mark.parametrize(
    ("before", "fails"),
    [(["--log-level", "INFO"], False), (["--audit-from-cache", "true"], True), (["--log-level=INFO", "word"], True)],
)
def test_only_a_stray_word_ends_the_flags(before, fails):
    assert bool(at_fault(pod(*AUDIT, *before, OFF), *PLAIN)) == fails


def test_a_dump_keeps_a_stray_boolean():
    assert at_fault(slim(pod(*AUDIT, "--log-denies", "true", OFF), [ENGINE.inputs()]), *PLAIN)


def test_when_both_pods_generate_the_wider_policy_counts():
    values = {
        "validatingWebhookCustomRules": [rule("ingresses")],
        "controllerManager": {"disableGenerateOperation": False},
    }
    assert at_fault(release("3.21.1", syncVAPEnforcementScope=True, **values), *PLAIN) == {"gatekeeper-plain"}


LEFTOVERS = {
    "the driver off": (release(enableK8sNativeValidation=False), template(rego=False), None),
    "an opt-out": (release(), template(generateVAP=False), None),
    "an opt-out that no pod acts on": (release(disableAudit=True), template(generateVAP=False), "warning"),
    "a stale binding": (release(defaultCreateVAPBindingForConstraints=False), template(), "warning"),
}


@pytest.mark.parametrize(("chart", "own", "severity"), LEFTOVERS.values(), ids=LEFTOVERS)
def test_a_leftover_is_reported_only_where_one_stays(chart, own, severity):
    assert severities(chart, own, constraint()).get("gatekeeper-noroot") == severity


@pytest.mark.parametrize(
    ("version", "enabled", "stalls"), [("3.4.0", True, True), ("3.4.0", False, False), ("3.7.0", True, False)]
)
def test_an_old_charts_mutating_webhook_has_no_timeout(version, enabled, stalls):
    report = lint(release(version, experimentalEnableMutation=enabled))
    assert ("mutation.gatekeeper.sh" in found(report, "webhook-stalls-leases")) == stalls
