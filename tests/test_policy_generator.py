"""The Policies of a PolicyGenerator are judged as if the plugin had put them out."""

import threading
from pathlib import Path

import pytest

import vaplint
from tests.support import (
    ADMISSION,
    OCM,
    argo,
    binding,
    checked,
    cli,
    constraint,
    deployer_of_another_folder,
    flux,
    kustomize,
    kyverno_policy,
    need,
    obj,
    policy,
    release,
    template,
    text_of,
    unread,
    verdicts,
    write,
)
from vaplint.sources.render import stage

GATE = "policies/gate.yaml"
ERROR = [("error", "guard", GATE)]
CLOSING = {"spec": {"failurePolicy": "Fail"}}
NAMED_CLOSING = obj(ADMISSION, "ValidatingAdmissionPolicy", "guard", **CLOSING)


@pytest.fixture(autouse=True)
def _kustomize():
    need("kustomize")


def generate(*manifests, defaults=None, own=None, **fields):
    """Writes a generator with one policy, which enforces unless it is told otherwise."""
    listed = [{"path": entry} if isinstance(entry, str) else entry for entry in manifests]
    config = obj(
        OCM,
        "PolicyGenerator",
        "all",
        policyDefaults={"namespace": "policies", "remediationAction": "enforce", **(defaults or {})},
        policies=[{"name": "guards", "manifests": listed, **(own or {})}],
        **fields,
    )
    write("policies/generator.yaml", config)
    kustomize("policies", generators=["generator.yaml"])


def spell(word):
    config = Path("policies/generator.yaml")
    config.write_text(config.read_text().replace("SPELLING", word))
    return config


def gates():
    return [own[:3] for own in verdicts(checked())]


@pytest.mark.parametrize(
    "deployer", [None, argo("policies", path="policies"), flux("policies", "./policies", targetNamespace="own")]
)
@pytest.mark.parametrize(("named", "path"), [("gate.yaml", GATE), ("input/", "policies/input/gate.yml")])
def test_an_enforced_manifest_gives_an_error_in_its_own_file(deployer, named, path):
    write(path, policy(), binding())
    generate(named)
    if deployer:
        write("sync.yaml", deployer)
    assert verdicts(checked()) == [("error", "guard", path)]
    assert checked().findings[0].location == checked(path).findings[0].location
    assert not unread()


@pytest.mark.parametrize(
    ("defaults", "own", "manifest", "expected"),
    [
        ({"remediationAction": ""}, {}, {}, []),
        ({"remediationAction": "inform"}, {"remediationAction": "enforce"}, {}, ERROR),
        ({}, {"remediationAction": "inform"}, {}, []),
        ({}, {"remediationAction": "InformOnly"}, {}, []),
        ({"remediationAction": "inform", "consolidateManifests": False}, {}, {"remediationAction": "enforce"}, ERROR),
        ({"remediationAction": "inform"}, {"orderManifests": True}, {"remediationAction": "enforce"}, ERROR),
        ({"consolidateManifests": False}, {}, {"remediationAction": "inform"}, []),
        ({"disabled": True}, {}, {}, []),
        ({"disabled": True}, {"disabled": False}, {}, ERROR),
        ({"complianceType": "mustnothave"}, {}, {}, []),
        ({"complianceType": "mustnothave"}, {}, {"complianceType": "mustonlyhave"}, ERROR),
        ({"remediationAction": "inform"}, {"policyAnnotations": {"ran.openshift.io/ztp-deploy-wave": "2"}}, {}, ERROR),
        ({"remediationAction": "${ACTION}"}, {}, {}, [("warning", "guard", GATE)]),
    ],
)
def test_the_innermost_setting_decides_whether_a_manifest_is_enforced(defaults, own, manifest, expected):
    write(GATE, policy(), binding())
    generate({"path": "gate.yaml", **manifest}, defaults=defaults, own=own)
    assert gates() == expected


@pytest.mark.parametrize(
    ("defaults", "own", "spelling", "expected"),
    [
        ({}, {"disabled": "SPELLING"}, "yes", ERROR),
        ({}, {"disabled": "SPELLING"}, "'on'", ERROR),
        ({}, {"disabled": "SPELLING"}, "True", []),
        ({"disabled": "SPELLING"}, {}, "yes", []),
        ({"disabled": "SPELLING"}, {}, "'yes'", []),
        ({"disabled": "SPELLING"}, {}, "'no'", ERROR),
        ({"disabled": True}, {"disabled": "SPELLING"}, "no", []),
        ({}, {"disabled": "SPELLING"}, "${OFF}", [("warning", "guard", GATE)]),
        ({"generatePolicyPlacement": "SPELLING"}, {}, "no", ERROR),
        ({"generatePolicyPlacement": "SPELLING"}, {}, "FALSE", [(*ERROR[0], "policies with no placement")]),
    ],
)
def test_a_switch_that_is_spelt_yes_or_no_counts_only_where_the_plugin_takes_it(defaults, own, spelling, expected):
    write(GATE, policy(), binding())
    generate("gate.yaml", defaults=defaults, own=own)
    spell(spelling)
    assert verdicts(checked()) == expected


@pytest.mark.parametrize(
    ("defaults", "own", "spelling"),
    [
        ({}, {"orderManifests": True, "consolidateManifests": "SPELLING"}, "yes"),
        ({"orderManifests": True, "consolidateManifests": "SPELLING"}, {}, "yes"),
        ({"consolidateManifests": False}, {"consolidateManifests": "SPELLING"}, "on"),
        ({"orderManifests": True}, {"orderManifests": "SPELLING"}, "false"),
        ({}, {"orderManifests": "SPELLING"}, "yes"),
        ({"consolidateManifests": True}, {"orderManifests": "SPELLING"}, "true"),
    ],
)
def test_a_manifest_that_the_plugin_keeps_apart_has_its_own_action(defaults, own, spelling):
    write(GATE, policy(), binding())
    manifest = {"path": "gate.yaml", "remediationAction": "enforce"}
    generate(manifest, defaults={"remediationAction": "inform", **defaults}, own=own)
    spell(spelling)
    assert gates() == ERROR


@pytest.mark.parametrize(("spelling", "expected"), [("yes", ERROR), ("true", [])])
def test_a_generator_that_is_written_in_the_kustomization_is_read_like_one_in_a_file(spelling, expected):
    write(GATE, policy(), binding())
    generate("gate.yaml", own={"disabled": "SPELLING"})
    config = spell(spelling)
    kustomize("policies", generators=[config.read_text()])
    config.unlink()
    assert gates() == expected


@pytest.mark.parametrize("patch", [CLOSING, NAMED_CLOSING])
@pytest.mark.parametrize("is_built", [False, True])
def test_a_patch_closes_the_only_object_of_a_manifest(patch, is_built):
    write("policies/input/gate.yaml", policy(failurePolicy="Ignore"))
    write("policies/binding.yaml", binding())
    if is_built:
        kustomize("policies/input", "gate.yaml")
    generate("input", "binding.yaml")
    assert gates() == []
    generate({"path": "input", "patches": [patch]}, "binding.yaml")
    assert gates() == [("error", "guard", "policies/input/gate.yaml")]


def test_a_patch_opens_the_object_that_it_names_and_no_other():
    write(GATE, policy(), binding(), policy("second"), binding("second"))
    generate({"path": "gate.yaml", "patches": [NAMED_CLOSING | {"spec": {"failurePolicy": "Ignore"}}]})
    assert gates() == [("error", "second", GATE)]


def test_patched_manifests_are_built_at_the_same_time_and_once(monkeypatch):
    both, run, runs = threading.Barrier(2, timeout=60), stage._run, []

    def in_pairs(own):
        runs.append(own)
        if len(runs) <= 2:
            both.wait()
        return run(own)

    monkeypatch.setattr(stage, "_run", in_pairs)
    for name in ("first", "second"):
        write(f"policies/{name}.yaml", policy(name, failurePolicy="Ignore"))
    write("policies/bindings.yaml", binding("first"), binding("second"))
    generate(*({"path": f"{name}.yaml", "patches": [CLOSING]} for name in ("first", "second")), "bindings.yaml")
    assert verdicts(vaplint.check()) == [("error", name, f"policies/{name}.yaml") for name in ("first", "second")]
    assert len(runs) == 3  # the last builds the generator's own kustomization


def test_a_patch_renames_the_only_object_of_a_file():
    write(GATE, policy())
    write("policies/binding.yaml", binding("renamed"))
    generate({"path": "gate.yaml", "patches": [{"metadata": {"name": "renamed"}}]}, "binding.yaml")
    assert gates() == [("error", "renamed", GATE)]


def test_a_patch_that_fails_leaves_a_broken_input():
    write(GATE, policy(), binding())
    generate({"path": "gate.yaml", "patches": [obj("v1", "ConfigMap", "absent")]})
    assert gates() == ERROR
    assert [(entry.location.path, entry.broken) for entry in checked().unread] == [("policies/generator.yaml", True)]


def test_a_file_of_raw_templates_is_judged_at_its_own_line():
    templates = [{"complianceType": "musthave", "objectDefinition": own} for own in (binding(), policy())]
    write(GATE, "object-templates-raw: |\n" + "".join(f"  {line}\n" for line in text_of(templates).splitlines()))
    generate("gate.yaml")
    assert gates() == ERROR
    assert "matchConstraints" in Path(GATE).read_text().splitlines()[checked().findings[0].location.line - 1]


@pytest.mark.parametrize(("action", "expected"), [("enforce", ERROR), ("inform", [])])
def test_a_configuration_policy_keeps_its_own_action(action, expected):
    templates = [{"complianceType": "musthave", "objectDefinition": own} for own in (policy(), binding())]
    write(
        GATE, obj(OCM, "ConfigurationPolicy", "own", spec={"remediationAction": action, "object-templates": templates})
    )
    generate("gate.yaml", defaults={"remediationAction": "inform" if expected else "enforce"})
    assert gates() == expected


@pytest.mark.parametrize(
    ("defaults", "others", "is_denying"),
    [
        ({}, [], False),
        ({"gatekeeperEnforcementAction": "deny"}, [], True),
        ({"informGatekeeperPolicies": False}, [], False),
        # The Policy takes the action of all its templates, and gives it to a constraint that is one of them.
        ({"informGatekeeperPolicies": False}, [obj("v1", "ConfigMap", "map")], True),
        ({"informGatekeeperPolicies": False}, [kyverno_policy("Widget")], False),
    ],
)
def test_a_constraint_that_only_audits_may_come_to_deny(defaults, others, is_denying):
    generating = {"defaultCreateVAPForTemplates": True, "defaultCreateVAPBindingForConstraints": True}
    write("policies/gatekeeper.yaml", release("3.19.0", **generating))  # later ones bind such a constraint too
    write(GATE, template(), constraint(enforcementAction="dryrun"), *others)
    generate("gate.yaml", defaults=defaults)
    kustomize("policies", "gatekeeper.yaml", generators=["generator.yaml"])
    assert (("error", "gatekeeper-noroot", GATE) in gates()) == is_denying


def test_an_overlay_patches_the_policy_for_its_cluster_alone():
    write(GATE, policy(), binding())
    generate("gate.yaml", defaults={"remediationAction": "inform"})
    enforcing = {
        "target": {"kind": "Policy"},
        "patch": "- {op: replace, path: /spec/remediationAction, value: enforce}",
    }
    kustomize("overlays/prod", "../../policies", patches=[enforcing])
    kustomize("overlays/dev", "../../policies")
    assert verdicts(checked()) == [("error", "guard", GATE, "prod")]


def test_the_objects_of_a_kustomization_stay_in_its_order():
    write("policies/input/gate.yaml", policy(failurePolicy="Ignore"), binding(), obj("v1", "Namespace", "first"))
    kustomize("policies/input", "gate.yaml")
    generate("input")
    path = "/spec/policy-templates/0/objectDefinition/spec/object-templates/0/objectDefinition/spec/failurePolicy"
    closing = {"target": {"kind": "Policy"}, "patch": text_of([{"op": "replace", "path": path, "value": "Fail"}])}
    kustomize("policies", generators=["generator.yaml"], patches=[closing])
    assert gates() == [("error", "guard", "policies/input/gate.yaml")]


@pytest.mark.parametrize(("name", "severity"), [("binding-guards", "error"), ("shared", "warning")])
def test_a_patch_of_a_binding_enforces_the_policy(name, severity):
    write(GATE, policy(), binding())
    in_set = {"policySets": ["all"]} if name == "shared" else {}
    generate("gate.yaml", defaults={"remediationAction": "inform"}, own=in_set, placementBindingDefaults={"name": name})
    patch = obj(OCM, "PlacementBinding", name, "policies", bindingOverrides={"remediationAction": "enforce"})
    kustomize("policies", generators=["generator.yaml"], patches=[{"patch": text_of(patch)}])
    assert gates() == [(severity, "guard", GATE)]


@pytest.mark.parametrize(
    ("own", "fields", "is_placed"),
    [
        ({"generatePolicyPlacement": False}, {}, False),
        ({"policySets": ["all"]}, {}, True),
        ({"generatePolicyPlacement": False}, {"policySets": [{"name": "all", "policies": ["guards"]}]}, True),
        ({"policySets": ["all"]}, {"policySetDefaults": {"generatePolicySetPlacement": False}}, False),
    ],
)
def test_a_policy_that_nothing_binds_is_judged_apart(own, fields, is_placed):
    write(GATE, policy(), binding())
    generate("gate.yaml", own=own, placementBindingDefaults={"name": "all"}, **fields)
    assert verdicts(checked()) == [("error", "guard", GATE, *([] if is_placed else ["policies with no placement"]))]


@pytest.mark.parametrize("order", [("open", "closed"), ("closed", "open")])
def test_two_policies_may_hold_two_forms_of_one_gate(order):
    write("policies/open.yaml", policy(failurePolicy="Ignore"), binding())
    write("policies/closed.yaml", policy(), binding())
    policies = [{"name": name, "manifests": [{"path": f"{name}.yaml"}]} for name in order]
    defaults = {"namespace": "policies", "remediationAction": "enforce"}
    write("policies/generator.yaml", obj(OCM, "PolicyGenerator", "all", policyDefaults=defaults, policies=policies))
    kustomize("policies", generators=["generator.yaml"])
    assert gates() == [("error", "guard", "policies/closed.yaml")]


@pytest.mark.parametrize("is_built", [False, True])
def test_a_comment_suppresses_its_own_gate_and_no_other_of_the_policy(is_built):
    write("policies/input/known.yaml", "# vaplint: ignore param-crd-at-boot accepted\n" + text_of(policy("known")))
    write("policies/input/rest.yaml", binding("known"), policy(), binding())
    if is_built:
        kustomize("policies/input", "known.yaml", "rest.yaml")
    generate("input")
    assert gates() == [("error", "guard", "policies/input/rest.yaml")]
    assert ([own.finding.gate.name for own in checked().suppressed], checked().notices) == (["known"], ())


def test_a_subfolder_is_no_part_of_a_manifest():
    write("policies/input/map.yaml", obj("v1", "ConfigMap", "map"))
    write("policies/input/old/gate.yaml", policy(), binding())
    generate("input")
    write("sync.yaml", argo("policies", path="policies"))
    assert verdicts(checked()) == [("warning", "guard", "policies/input/old/gate.yaml", "(not applied)")]


def test_a_generator_that_no_deployer_reaches_applies_nothing():
    write(GATE, policy(), binding())
    generate("gate.yaml")
    deployer_of_another_folder()
    assert verdicts(checked()) == [("warning", "guard", GATE, "(not applied)")]


@pytest.mark.parametrize("has_deployer", [False, True])
@pytest.mark.parametrize("action", ["inform", "enforce"])
@pytest.mark.parametrize("command", ["apply -f policies/input/gate.yaml", "apply -k policies/input"])
def test_a_script_applies_a_manifest_whatever_its_policy_does(command, action, has_deployer):
    write("policies/input/gate.yaml", policy(), binding())
    if "-k" in command:
        kustomize("policies/input", "gate.yaml")
    generate("input", defaults={"remediationAction": action})
    if has_deployer:
        write("sync.yaml", argo("policies", path="policies"))
    write("deploy.sh", f"kubectl {command}\n")
    assert gates() == [("error", "guard", "policies/input/gate.yaml")]


def test_a_script_that_applies_the_policies_does_not_enforce_them():
    write(GATE, policy(), binding())
    generate("gate.yaml", defaults={"remediationAction": "inform"})
    write("deploy.sh", "kustomize build --enable-alpha-plugins policies | oc apply -f -\n")
    assert gates() == []


@pytest.mark.parametrize(("name", "expected"), [("guards", ERROR), ("guards-of-another", [])])
def test_an_upgrade_enforces_the_policy_that_it_names(name, expected):
    write(GATE, policy(), binding())
    generate("gate.yaml", defaults={"remediationAction": "inform"})
    write(
        "upgrade.yaml", obj("ran.openshift.io/v1alpha1", "ClusterGroupUpgrade", "all", spec={"managedPolicies": [name]})
    )
    assert gates() == expected


def test_a_missing_manifest_is_listed_and_the_others_are_judged():
    write(GATE, policy(), binding())
    generate("source-crs/absent.yaml", "gate.yaml")
    assert gates() == ERROR
    [entry] = checked().unread
    assert (entry.reason, entry.broken) == ("source-crs/absent.yaml is not in this checkout", False)
    assert "source-crs" in Path(entry.location.path).read_text().splitlines()[entry.location.line - 1]


def test_a_gate_that_does_not_parse_is_broken_input():
    write(GATE, text_of(policy()) + "  rules: [\n")
    generate("gate.yaml")
    assert [(entry.location.path, entry.broken) for entry in checked().unread] == [(GATE, True)]


@pytest.mark.parametrize("path", [".", "inner"])
def test_a_generator_among_its_own_manifests_is_still_judged(path):
    write(GATE, policy(), binding())
    kustomize("policies/inner", "..")
    generate("gate.yaml", path)
    assert gates() == ERROR
    assert "this PolicyGenerator is among its own manifests" in dict(unread()).values()


@pytest.mark.parametrize(
    "manifests", ["gate.yaml", ["gate.yaml"], [{"file": "gate.yaml"}], [{"path": "gate.yaml", "patches": "${PATCHES}"}]]
)
def test_a_config_of_another_shape_is_listed_and_what_it_names_is_judged(manifests):
    write(GATE, policy(), binding())
    generate(own={"manifests": manifests})
    assert gates() == ERROR
    assert [reason[:22] for _, reason in unread()] == ["this plugin is not run"]


@pytest.mark.parametrize("is_built", [False, True])
def test_fix_edits_the_manifest(is_built):
    write("policies/input/gate.yaml", policy(), binding())
    if is_built:
        kustomize("policies/input", "gate.yaml")
    generate("input")
    before = {path: path.read_text() for path in Path().rglob("*.yaml")}
    cli("fix", "--write")
    assert [str(path) for path, text in before.items() if path.read_text() != text] == ["policies/input/gate.yaml"]
    assert ("error", "guard", "policies/input/gate.yaml") not in gates()


def test_fix_edits_the_patch_that_closes_a_gate():
    write(GATE, policy(failurePolicy="Ignore"), binding())
    generate({"path": "gate.yaml", "patches": [NAMED_CLOSING]})
    before = {path: path.read_text() for path in Path().rglob("*.yaml")}
    assert cli("fix", "--write", "--strategy", "ignore").exit_code == 0
    assert {path: text.replace("Fail\n", "Ignore\n") for path, text in before.items()} == {
        path: path.read_text() for path in before
    }
    assert gates() == []


def test_fix_leaves_a_manifest_that_a_cluster_without_the_fault_shares():
    write(GATE, policy(), binding())
    generate("gate.yaml")
    informing = {"target": {"kind": "Policy"}, "patch": "- {op: replace, path: /spec/remediationAction, value: inform}"}
    kustomize("overlays/prod", "../../policies")
    kustomize("overlays/dev", "../../policies", patches=[informing])
    result = cli("fix", "overlays/prod")
    assert (result.exit_code, "+++" in result.output) == (1, False)
    assert "PolicyGenerator" in result.output


def test_without_kustomize_a_patched_gate_is_in_doubt(monkeypatch):
    write(GATE, policy(), binding())
    monkeypatch.setenv("PATH", "")
    generate("gate.yaml")
    assert gates() == ERROR
    generate({"path": "gate.yaml", "patches": [NAMED_CLOSING | {"spec": {"failurePolicy": "Ignore"}}]})
    assert gates() == [("warning", "guard", GATE)]
    assert {entry.lacks_tool for entry in checked().unread} == {True}
