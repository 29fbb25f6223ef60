"""A Terragrunt unit gives its inputs to the module that it names."""

from pathlib import Path

import pytest

from tests.support import argo, binding, checked, commit_all, need, policy, switched_chart, unread, verdicts, write

UNIT = "live/prod/guard/terragrunt.hcl"
SOURCE = 'terraform {\n  source = "../../../modules//guard"\n}\n'
INCLUDE = 'include "root" {\n  path = find_in_parent_folders("root.hcl")\n  %s\n}\n'
MODULE = """variable "on" {
  type = bool
  nullable = false
  default = %s
}
variable "settings" {
  type = any
  default = {}
}
locals {
  on = var.on || (try(var.settings.on, false) && try(length(var.settings.zones), 0) == 2)
}
"""
UNTYPED = 'variable "on" {}\nlocals {\n  on = var.on == "true"\n}\n'
RESOURCE = 'resource "kubernetes_manifest" "%s" {\n  count = %s\n  manifest = yamldecode(file("%s.yaml"))\n}\n'
ERROR = [("error", "guard", "modules/guard/policy.yaml", "prod")]


def module(default="false"):
    write("modules/guard/variables.tf", MODULE % default)
    write("modules/guard/main.tf", RESOURCE % ("policy", 1, "policy"))
    write("modules/guard/binding.tf", RESOURCE % ("binding", "local.on ? 1 : 0", "binding"))
    write("modules/guard/policy.yaml", policy())
    write("modules/guard/binding.yaml", binding())


def arguments(setting, commands="get_terraform_commands_that_need_vars()"):
    block = f'extra_arguments "variables" {{\n  commands = {commands}\n  {setting}\n}}\n'
    return SOURCE.replace("}", block + "}")


DEEP = INCLUDE % 'merge_strategy = "deep"'
HALF = "inputs = { settings = { on = true, zones = [1] } }\n"
OTHER_HALF = "inputs = { settings = { zones = [2] } }\n"
# The files of each repository, and whether they switch the gate on.
REPOSITORIES = {
    "no input": ({UNIT: SOURCE}, False),
    "an input": ({UNIT: SOURCE + "inputs = { on = true }"}, True),
    "an included input": ({UNIT: SOURCE + INCLUDE % "", "root.hcl": "inputs = { on = true }"}, True),
    "an input over an included one": (
        {UNIT: SOURCE + INCLUDE % "" + "inputs = { on = false }", "root.hcl": "inputs = { on = true }"},
        False,
    ),
    "a later include over an earlier one": (
        {
            UNIT: SOURCE + INCLUDE % "" + 'include "own" {\n  path = "../own.hcl"\n}\n',
            "root.hcl": "inputs = { on = false }",
            "live/prod/own.hcl": "inputs = { on = true }",
        },
        True,
    ),
    "an include that is not merged": (
        {UNIT: SOURCE + INCLUDE % 'merge_strategy = "no_merge"', "root.hcl": "inputs = { on = true }"},
        False,
    ),
    "a shallow merge": ({UNIT: SOURCE + INCLUDE % "" + OTHER_HALF, "root.hcl": HALF}, False),
    "a deep merge": ({UNIT: SOURCE + DEEP + OTHER_HALF, "root.hcl": HALF}, True),
    "an exposed local": (
        {
            UNIT: SOURCE + INCLUDE % "expose = true" + "inputs = { on = include.root.locals.strict }",
            "root.hcl": 'locals {\n  strict = path_relative_to_include() == "live/prod/guard"\n}',
        },
        True,
    ),
    "a parent of the same name": (
        {
            UNIT: "include {\n  path = find_in_parent_folders()\n}\n",
            "live/terragrunt.hcl": "terraform {\n"
            '  source = "${get_parent_terragrunt_dir()}/../modules/${basename(path_relative_to_include())}"\n'
            "}\ninputs = { on = true }",
        },
        True,
    ),
    "a file that an include finds from the unit": (
        {
            UNIT: INCLUDE % "",
            "root.hcl": 'terraform {\n  source = "${get_repo_root()}/modules/guard"\n}\n'
            'inputs = merge(read_terragrunt_config(find_in_parent_folders("env.hcl")).locals, {})',
            "live/prod/env.hcl": 'locals {\n  on = yamldecode(file("switch.txt")).on\n}',
            "live/prod/switch.txt": '"on": true',
        },
        True,
    ),
    "a file that is missing": (
        {UNIT: SOURCE + 'inputs = read_terragrunt_config("none.hcl", { inputs = { on = true } }).inputs'},
        True,
    ),
    "a file that is not found": (
        {UNIT: SOURCE + 'inputs = { on = !can(find_in_parent_folders("none.hcl")) }'},
        True,
    ),
    "variables over an input": (
        {UNIT: SOURCE + "inputs = { on = false }", "live/prod/guard/a.auto.tfvars": "on = true"},
        True,
    ),
    "variables that replace the module's": (
        {UNIT: SOURCE, "modules/guard/terraform.tfvars": "on = true", "live/prod/guard/terraform.tfvars": ""},
        False,
    ),
    "variables that are not named": ({UNIT: SOURCE, "modules/guard/strict.tfvars": "on = true"}, False),
    "required variables": (
        {UNIT: arguments('required_var_files = ["${get_repo_root()}/a.tfvars"]'), "a.tfvars": "on = true"},
        True,
    ),
    "variables in an argument": (
        {UNIT: arguments('arguments = ["-var-file=a.tfvars"]'), "live/prod/guard/a.tfvars": "on = true"},
        True,
    ),
    "variables for another command": (
        {UNIT: arguments('arguments = ["-var-file=a.tfvars"]', '["import"]'), "modules/guard/a.tfvars": "on = true"},
        False,
    ),
    "optional variables that are missing": ({UNIT: arguments('optional_var_files = ["a.tfvars"]')}, False),
    "an input without a type, which is text": (
        {UNIT: SOURCE + "inputs = { on = true }", "live/prod/guard/variables.tf": UNTYPED},
        True,
    ),
    "an input in JSON, which is parsed": (
        {UNIT: SOURCE + 'inputs = { settings = jsonencode({ on = true, zones = ["a", "b"] }) }'},
        True,
    ),
    "a file that replaces the module's": ({UNIT: SOURCE, "live/prod/guard/variables.tf": MODULE % "true"}, True),
}


@pytest.mark.parametrize("name", REPOSITORIES)
def test_the_module_gets_what_terragrunt_gives_it(name):
    files, is_on = REPOSITORIES[name]
    module()
    for path, text in files.items():
        write(path, text)
    commit_all("https://example.com/fleet.git")
    assert (verdicts(checked()), unread()) == (ERROR * is_on, [])


@pytest.mark.parametrize(("value", "expected"), [("false", []), ("null", ERROR)])
def test_the_modules_default_counts_only_without_an_input(value, expected):
    module("true")
    write(UNIT, f"{SOURCE}inputs = {{ on = {value} }}")
    assert verdicts(checked()) == expected


@pytest.mark.parametrize(
    "text",
    [
        SOURCE + "inputs = { on = dependency.cluster.outputs.strict }",
        SOURCE + 'inputs = { on = get_env("ON", false) }',
        SOURCE + 'inputs = merge({ on = false }, yamldecode(sops_decrypt_file("a.yaml")))',
        SOURCE + 'inputs = { on = run_cmd("touch", "ran") }',
        SOURCE + 'inputs = read_terragrunt_config("terragrunt.hcl").inputs',
        SOURCE + 'include "root" {\n  path = "/etc/root.hcl"\n}\n',
        SOURCE + 'generate "variables" {\n  path = "a.auto.tfvars"\n  contents = "on = true"\n}\n',
        arguments('arguments = ["-var", "on=true"]'),
        arguments("env_vars = { TF_VAR_on = true }"),
    ],
)
def test_an_unknown_input_gives_a_warning(text):
    module()
    write(UNIT, text)
    assert [own[:3] for own in verdicts(checked())] == [("warning", "guard", "modules/guard/policy.yaml")]
    assert not list(Path().rglob("ran"))


@pytest.mark.parametrize("use", [INCLUDE % "", 'inputs = read_terragrunt_config("../../../root.hcl").inputs'])
def test_a_shared_file_that_does_not_parse_is_named(use):
    module()
    write("root.hcl", "locals {}\ninputs = { on = }")
    write(UNIT, SOURCE + use)
    assert unread() == [("root.hcl:2", "it could not be parsed as HCL")]
    assert [own[0] for own in verdicts(checked())] == ["warning"]


@pytest.mark.parametrize(
    ("units", "clusters"),
    [
        (("live/prod/guard", "live/dev/guard"), ["prod"]),
        (("prod/north/guard", "prod/south/guard"), ["prod/north"]),
        (("sites/north/guard", "sites/south/guard"), ["sites/north"]),
        (("guard/north", "guard/south"), []),
    ],
)
def test_each_cluster_has_its_own_inputs(units, clusters):
    module()
    for folder, value in zip(units, ("true", "false"), strict=True):
        source = 'terraform {\n  source = "${get_repo_root()}/modules/guard"\n}\n'
        write(f"{folder}/terragrunt.hcl", f"{source}inputs = {{ on = {value} }}")
    assert verdicts(checked()) == [("error", "guard", "modules/guard/policy.yaml", *clusters)]


@pytest.mark.parametrize("strict", ["north", "south"])
def test_of_two_releases_of_one_name_both_are_judged(strict):
    release = 'resource "helm_release" "own" {\n  name = "gatekeeper"\n  chart = "gatekeeper"\n  version = "3.22.0"\n'
    setting = '  set = [{ name = "validatingWebhookFailurePolicy", value = var.policy }]\n}\n'
    write("modules/guard/main.tf", f'variable "policy" {{}}\n{release}{setting}')
    for name in ("north", "south"):
        value = "Fail" if name == strict else "Ignore"
        write(f"live/guard/{name}/terragrunt.hcl", f'{SOURCE}inputs = {{ policy = "{value}" }}')
    assert ("error", "gatekeeper-validating-webhook-configuration") in [own[:2] for own in verdicts(checked())]


@pytest.mark.parametrize("environment", ["prod", "sites/north"])
def test_the_units_of_a_cluster_are_judged_together(environment):
    manifest = 'variable "text" {}\nresource "kubectl_manifest" "own" {\n  yaml_body = var.text\n}\n'
    write("modules/manifest/main.tf", manifest)
    unit = 'terraform {\n  source = "${get_repo_root()}/modules/manifest"\n}\ninputs = { text = file("own.yaml") }'
    for folder, own in ((f"{environment}/a", policy()), (f"{environment}/b", binding()), ("dev/a", policy())):
        write(f"{folder}/terragrunt.hcl", unit)
        write(f"{folder}/own.yaml", own)
    assert verdicts(checked()) == [("error", "guard", f"{environment}/a/own.yaml", environment)]


def test_the_units_values_file_replaces_the_modules():
    need("helm")
    switched_chart("modules/guard/chart")
    body = '  name = "guard"\n  chart = "./chart"\n  values = [file("${path.module}/own.yaml")]\n'
    write("modules/guard/main.tf", f'resource "helm_release" "guard" {{\n{body}}}\n')
    write("modules/guard/own.yaml", {"guard": False})
    write("live/prod/guard/own.yaml", {"guard": True})
    write(UNIT, SOURCE)
    assert verdicts(checked()) == [("error", "guard", "modules/guard/chart/templates/all.yaml", "prod")]


def test_an_example_is_judged_apart_and_does_not_stand_for_the_module():
    module("true")
    write("examples/guard/on/terragrunt.hcl", SOURCE)
    write("examples/guard/off/terragrunt.hcl", SOURCE + "inputs = { on = false }")
    (finding,) = checked().findings
    assert (finding.severity, finding.clusters) == ("error", ("examples/guard/on",))
    assert any("the unnamed cluster is affected too" in note for note in finding.notes)


def test_a_unit_without_a_source_is_its_own_module():
    module()
    write("modules/guard/terragrunt.hcl", "inputs = { on = true }")
    assert verdicts(checked()) == [("error", "guard", "modules/guard/policy.yaml")]


def test_a_gate_that_a_shared_file_reads_for_another_unit_is_judged_on_its_own():
    module()
    write("live/all.yaml", policy("other"), binding("other"))
    write("root.hcl", 'inputs = { text = file("live/all.yaml") }')
    write(UNIT, SOURCE + INCLUDE % "")
    assert [own[:3] for own in verdicts(checked())] == [("error", "other", "live/all.yaml")]


def test_a_unit_is_judged_although_another_reads_it():
    module()
    write(UNIT, SOURCE + "inputs = { on = true }")
    write(
        "live/dev/guard/terragrunt.hcl",
        SOURCE + 'inputs = { on = !read_terragrunt_config("../../prod/guard").inputs.on }',
    )
    assert verdicts(checked()) == ERROR


def test_a_deployer_that_a_shared_file_reads_for_another_unit_is_followed():
    need("helm")
    module()
    switched_chart("chart")
    write("live/application.yaml", argo("chart", path="chart", helm={"valuesObject": {"guard": True}}))
    write("root.hcl", 'inputs = { text = file("live/application.yaml") }')
    write(UNIT, SOURCE + INCLUDE % "")
    assert [own[:3] for own in verdicts(checked())] == [("error", "guard", "chart/templates/all.yaml")]


def test_the_copies_in_terragrunts_cache_change_nothing():
    module()
    text = 'terraform {\n  source = "${get_repo_root()}/modules/guard"\n}\ninputs = { on = true }'
    for folder in ("", "/.terragrunt-cache/a/guard"):
        write(f"live/prod/guard{folder}/terragrunt.hcl", text)
    assert verdicts(checked()) == ERROR


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            'terraform {\n  source = "tfr:///a/b/c?version=1"\n}',
            (2, "the module of this Terragrunt unit is not in the input"),
        ),
        (
            'terraform {\n  source = "../../../../guard"\n}',
            (2, "the module of this Terragrunt unit is not in the input"),
        ),
        ('terraform {\n  source = get_env("SOURCE")\n}', (2, "the module of this Terragrunt unit is not known")),
        ("locals {}\ninputs = { on = }", (2, "it could not be parsed as HCL")),
        (
            '\ngenerate "a" {\n  path = "a.tf"\n  contents = <<EOF\nresource "helm_release" "a" {}\nEOF\n}',
            (2, "the Terraform that this block generates was not evaluated"),
        ),
    ],
)
def test_what_cannot_be_followed_is_listed_and_names_no_cluster(text, expected):
    write("guard.yaml", policy(), binding())
    write(UNIT, text)
    assert unread() == [(f"{UNIT}:{expected[0]}", expected[1])]
    assert verdicts(checked()) == [("error", "guard", "guard.yaml")]
