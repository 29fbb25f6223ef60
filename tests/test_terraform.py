"""Terraform is evaluated from its files."""

from pathlib import Path

import pytest

import vaplint
from tests.support import checked, cli, local_chart, need, rule, text_of, webhook, write
from vaplint.sources.deployers.terraform import environments

GATE = "gatekeeper-validating-webhook-configuration"
KEY = "validatingWebhookFailurePolicy"
HOOK = webhook(rules=[rule()], failurePolicy="Fail")


def release(body):
    return f"""resource "helm_release" "gatekeeper" {{
  name = "gatekeeper"
  namespace = "gatekeeper-system"
  chart = "gatekeeper"
  version = "3.22.0"
  {body}
}}
"""


def blocks(report=None):
    own = (f for f in (report or checked()).findings if f.rule == "webhook-blocks-boot")
    own = (f for f in own if f.gate.webhook != "check-ignore-label.gatekeeper.sh")
    return sorted((f.severity, f.gate.name, str(f.location), *filter(None, f.clusters)) for f in own)


@pytest.mark.parametrize(
    ("body", "line"),
    [
        (f'set {{\nname = "{KEY}"\nvalue = "Fail"\n}}', 8),
        (f'set = [{{ name = "{KEY}", value = 1 + 1 == 2 ? "Fail" : "Ignore" }}]', 6),
        (
            f'dynamic "set" {{\nfor_each = {{ {KEY} = "Fail" }}\ncontent {{\nname = set.key\nvalue = set.value\n}}\n}}',
            10,
        ),
        (f'values = [yamlencode(merge({{ replicas = aws_x.y.z }}, {{\n{KEY} = try({{}}.a, "Fail") }}))]', 7),
        (f'values = [<<-EOT\n    replicas: ${{var.n}}\n    {KEY}: ${{format("F%s", "ail")}}\n  EOT\n]', 8),
        (f'values = [for p in ["Ignore", "Fail"] : "{KEY}: ${{p}}"]', 6),
    ],
)
def test_each_form_of_values(body, line):
    write("main.tf", release(body))
    assert blocks() == [("error", GATE, f"main.tf:{line}")]


def test_a_template_keeps_its_lines_and_its_doubt_stays_local():
    write("main.tf", release('values = [templatefile("v.tpl", { on = var.on, all = ["a", "b"], p = "Fail" })]'))
    loop = "x:\n%{ for n in all ~}\n- ${n}\n%{ endfor ~}\n"
    write("v.tpl", loop + "%{ if on ~}\nreplicas: 1\n%{ endif ~}\n" + KEY + ": ${p}\n")
    assert blocks() == [("error", GATE, "v.tpl:8")]
    assert "v.tpl:8" in cli("fix", ".").output


@pytest.mark.parametrize(
    "body",
    [
        f"values = [yamlencode({{ {KEY} = var.policy }})]",
        f'values = [yamlencode({{ {KEY} = "Fail", disableValidatingWebhook = var.off }})]',
        f'values = ["%{{ if var.on }}{KEY}: Fail%{{ endif }}"]',
        f'set_sensitive {{\nname = "{KEY}"\nvalue = "hunter2"\n}}',
        f'values = [var.on ? yamlencode({{}}) : "{KEY}: Fail"]',
        f'set = [{{ name = "{KEY}", value = "%{{ if var.on }}Fail%{{ else }}Ignore%{{ endif }}" }}]',
        f'count = tolist([]) == [] ? 0 : 1\nvalues = ["{KEY}: Fail"]',
        f'count = var.n\nvalues = ["{KEY}: Fail"]',
    ],
)
def test_an_unknown_value_is_not_harmless(body):
    write(
        "main.tf",
        release(body),
    )
    write("variables.tf", 'variable "policy" {\nsensitive = true\ndefault = "hunter2"\n}\n')
    assert [own[:2] for own in blocks()] == [("warning", GATE)]
    assert "hunter2" not in cli("check", "--format", "json", ".").output


def test_modules_and_environments():
    write("modules/gk/main.tf", release(f"values = [yamlencode({{ {KEY} = var.policy }})]"))
    write("modules/gk/variables.tf", 'variable "policy" { default = "Fail" }\n')
    write("main.tf", 'variable "p" {}\nmodule "gk" {\nsource = "./modules/gk"\npolicy = var.p\n}\n')
    write("dev.tfvars", 'p = "Ignore"\n')
    write("vars/prod.tfvars", 'p = "Fail"\n')
    assert blocks() == [("error", GATE, "modules/gk/main.tf:6", "prod")]


def with_a_policy_variable():
    write("main.tf", release(f"values = [yamlencode({{ {KEY} = var.p }})]"))
    write("variables.tf", 'variable "p" { default = "Ignore" }\n')


@pytest.mark.parametrize("stem", ["a", "secret", "backend", "sample"])
def test_an_automatic_file_counts_whatever_its_name(stem):
    with_a_policy_variable()
    write(f"{stem}.auto.tfvars", 'p = "Fail"\n')
    assert blocks() == [("error", GATE, "main.tf:6")]


@pytest.mark.parametrize(
    ("path", "text", "clusters"),
    [
        ("secrets.tfvars", 'p = "Fail"', ["dev", "preprod", "prod"]),
        ("prod-secrets.tfvars", 'p = "Fail"', ["prod"]),
        ("backend_prod.tfvars", 'p = "Fail"', ["prod"]),
        ("prod/secrets.tfvars", 'p = "Fail"', ["prod"]),
        ("secrets.tfvars", 'p = "Ignore"', []),
        ("backend.tfvars", 'bucket = "state"', []),
        ("example.tfvars", 'p = "Fail"', []),
    ],
)
def test_a_file_that_may_be_given_beside_an_environment(path, text, clusters):
    with_a_policy_variable()
    for name in ("dev", "preprod", "prod"):
        write(f"{name}.tfvars", 'p = "Ignore"\n')
    write(path, text)
    assert blocks() == ([("warning", GATE, "main.tf:6", *clusters)] if clusters else [])


def test_such_a_file_is_listed_when_it_cannot_be_read():
    with_a_policy_variable()
    write("terraform.tfvars", 'p = "Fail"\n')
    write("secrets.tfvars", "\0GITCRYPT\0abc")
    report = checked()
    assert blocks(report) == [("error", GATE, "main.tf:6")]
    assert "secrets.tfvars" in {entry.location.path for entry in report.unread}


def test_each_root_module_is_a_cluster():
    write("east/main.tf", release(f'values = ["{KEY}: Fail"]'))
    write("west/main.tf", release(""))
    assert blocks() == [("error", GATE, "east/main.tf:6", "east")]


@pytest.mark.parametrize(
    "text",
    [
        'resource "kubectl_manifest" "a" {\nfor_each = fileset(path.module, "k/*.{yaml,yml}")\n'
        "yaml_body = file(each.value)\n}\n",
        'data "kubectl_path_documents" "d" { pattern = "${path.module}/k/*.yaml" }\nresource "kubectl_manifest" "a" {\n'
        "for_each = toset(data.kubectl_path_documents.d.documents)\nyaml_body = each.value\n}\n",
        'data "kubectl_file_documents" "d" { content = file("k/hook.yaml") }\nresource "kubectl_manifest" "a" {\n'
        "for_each = data.kubectl_file_documents.d.manifests\nyaml_body = each.value\n}\n",
        'resource "kubernetes_manifest" "a" { manifest = yamldecode(file("k/hook.yaml")) }\n',
    ],
)
def test_manifest_files_are_followed_and_fixed(text):
    write("main.tf", text)
    write("prod.tfvars", "")
    write("k/hook.yaml", HOOK)
    [(severity, gate, place, cluster)] = blocks()
    assert (severity, gate, place.split(":")[0], cluster) == ("error", "hook", "k/hook.yaml", "prod")
    assert "+++ b/k/hook.yaml" in cli("fix", ".").output


def test_a_resource_with_no_instance_applies_nothing():
    write("main.tf", 'resource "kubectl_manifest" "a" {\ncount = 0\nyaml_body = file("hook.yaml")\n}\n')
    write("hook.yaml", HOOK)
    assert blocks() == []


def test_a_local_chart_gets_its_values():
    need("helm")
    local_chart("chart", "{{ if .Values.hook }}\n" + text_of(HOOK) + "{{ end }}\n")
    write("main.tf", 'resource "helm_release" "a" {\nchart = "./chart"\nset = [{ name = "hook", value = true }]\n}\n')
    assert [own[:2] for own in blocks()] == [("error", "hook")]


def test_what_is_not_followed_is_listed(monkeypatch):
    write("outside.yaml", f"{KEY}: Fail\n")
    write("repo/main.tf", release('values = [file("../outside.yaml")]'))
    write("repo/broken.tf", "locals {\n a = = 1\n}\n")
    write(
        "repo/more.tf", 'module "m" { source = "a/b/c" }\nresource "kubernetes_mutating_webhook_configuration" "w" {}\n'
    )
    monkeypatch.chdir(Path("repo"))
    report = checked()
    assert all(finding.severity != "error" for finding in report.findings)
    assert {str(entry.location) for entry in report.unread} == {
        "main.tf:5",
        "main.tf:6",
        "broken.tf:2",
        "more.tf:1",
        "more.tf:2",
    }


def test_a_manifest_in_hcl_is_judged_at_its_line():
    write(
        "main.tf",
        """resource "kubernetes_manifest" "a" {
  manifest = {
    apiVersion = "admissionregistration.k8s.io/v1"
    kind       = "ValidatingWebhookConfiguration"
    metadata   = { name = "hook" }
    webhooks = [{
      failurePolicy = "Fail"
      name          = "hook.example.com"
      clientConfig  = { caBundle = tls_cert.a.pem, service = { name = "hook", namespace = "hook" } }
      rules         = [{ apiGroups = ["*"], apiVersions = ["*"], operations = ["*"], resources = ["*"] }]
    }]
  }
}
""",
    )
    report = checked()
    assert blocks(report) == [("error", "hook", "main.tf:7")]
    assert not report.unread


def test_any_file_of_a_module_stands_for_it():
    write("a.tf", 'locals { policy = "Fail" }\n')
    write("main.tf", release(f'values = ["{KEY}: ${{local.policy}}"]'))
    assert blocks(checked("main.tf")) == blocks() == [("error", GATE, "main.tf:6")]


def test_a_module_is_evaluated_once_however_many_files_it_has(monkeypatch):
    evaluations, applies_of = [], environments.applies_of
    monkeypatch.setattr(
        environments, "applies_of", lambda module: evaluations.append(module.folder) or applies_of(module)
    )
    for number in range(5):
        write(f"a{number}.tf", f'locals {{ policy{number} = "Fail" }}\n')
    write("main.tf", release(f'values = ["{KEY}: ${{local.policy3}}"]'))
    assert (blocks(vaplint.check()), len(evaluations)) == ([("error", GATE, "main.tf:6")], 1)


def test_the_post_renderer_of_a_remote_chart_has_an_entry_of_its_own():
    body = 'name = "shop"\nchart = "shop"\npostrender = { binary_path = "./patch.sh" }'
    write("main.tf", f'resource "helm_release" "shop" {{\n{body}\n}}\n')
    assert [(entry.location.line, entry.reason) for entry in checked().unread] == [
        (1, "the chart shop is remote, and may install webhooks or policies"),
        (4, "the post-renderer was not run"),
    ]


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ('basename("a/b/")', "b"),
        ('basename("")', "."),
        ('basename("/")', "/"),
        ('dirname("a")', "."),
        ('dirname("/a/b/../c")', "/a"),
        ('abspath("/a/b/..")', "/a"),
        ('[for key, _ in toset(["b", "a"]) : key][0]', "a"),
        ('[for key, _ in tolist(toset(["a"])) : "${key}!"][0]', "0!"),
        ("[for key, _ in var.names : key][0]", "a"),
        ('try(["a"][1], "none")', "none"),
        ('try(["a"][-1], "none")', "none"),
        ('try(tobool("yes"), "none")', "none"),
        ('(true == 1 ? "equal" : "not")', "not"),
        ('(true ? false : "a")', "false"),
        ('(false ? "a" : 1)', "1"),
        ('(true ? { a = false, b = "x" } : {}).a', "false"),
        ('((true ? { a = false, b = "x" } : { a = true, b = "y" }).a == false ? "kept" : "text")', "kept"),
        ('(true ? [false] : ["x"])[0]', "false"),
        ('tomap({ a = { on = false }, b = { on = "x" } }).a.on', "false"),
        ('tolist([1, "a"])[0]', "1"),
        ('coalesce(false, "a")', "false"),
        ("var.mixed.a", "false"),
        ("sort([9, 10])[0]", "10"),
    ],
)
def test_an_expression_has_terraforms_value(expression, value):
    """OpenTofu 1.11.5 gives these values."""
    write("mixed.tf", 'variable "mixed" {\n  type = map(any)\n  default = { a = false, b = "x" }\n}\n')
    write("variables.tf", 'variable "names" {\n  type = set(string)\n  default = ["a"]\n}\n')
    write("main.tf", release(f'values = [yamlencode({{ {KEY} = {expression} == "{value}" ? "Fail" : "Ignore" }})]'))
    assert blocks() == [("error", GATE, "main.tf:6")]
