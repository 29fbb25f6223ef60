"""What a deployer names is applied, even if that deployer could not be read as an object."""

from pathlib import Path
from textwrap import indent

import pytest

from tests.support import (
    argo,
    checked,
    flux,
    kustomize,
    local_chart,
    need,
    obj,
    text_of,
    unreached_hazard,
    verdicts,
    write,
)

GUARD = "apps/guard/all.yaml"
APPLIED = ([("error", "guard", GUARD)], False)
NOT_APPLIED = ([("warning", "guard", GUARD)], True)


def outcome():
    """The findings, and whether the gate's file is listed as not applied."""
    report = checked()
    return [verdict[:3] for verdict in verdicts(report)], GUARD in [own.location.path for own in report.not_applied]


@pytest.fixture(autouse=True)
def other_deployer():
    unreached_hazard(GUARD)


def application(path):
    return text_of(argo("guard", path="PATH")).replace("PATH", path)


def in_a_template(path, name="boot/app.yaml.j2"):
    write(name, f"{{% if enabled %}}\n{application(path)}{{% endif %}}\n")


def in_a_config_map(path):
    write("other/first.yaml", obj("v1", "ConfigMap", "first", data={"sync.yaml": text_of(flux("guard", f"./{path}"))}))


def in_a_playbook(path):
    write("boot/play.yaml", [{"hosts": "all", "tasks": [{"k8s": {"definition": argo("guard", path=path)}}]}])


def in_a_machine_config(path):
    write("talos/patch.yaml", {"cluster": {"inlineManifests": [{"name": "guard", "contents": application(path)}]}})


def in_a_program(path, quote='"'):
    source = f'source: {{repoURL: "https://example.com/fleet.git", path: {quote}{path}{quote}}}'
    write("boot/app.cue", f'app: {{apiVersion: "argoproj.io/v1alpha1", kind: "Application", spec: {source}}}\n')


def in_a_failing_chart(path):
    need("helm")
    local_chart("boot", '{{ required "a cluster is required" .Values.cluster }}\n' + application(path))


def in_the_values_of_a_failing_chart(path):
    need("helm")
    text = text_of(obj("argoproj.io/v1alpha1", "Application", "guard")) + "spec: {{ toJson .Values.spec }}\n"
    local_chart("boot", '{{ fail "no cluster" }}\n' + text, {"spec": argo("guard", path=path)["spec"]})


def in_an_applied_failing_chart(path):
    in_a_failing_chart(path)
    write("root.yaml", argo("root", path="boot"))


HOLDERS = [
    in_a_template,
    in_a_config_map,
    in_a_playbook,
    in_a_machine_config,
    in_a_program,
    in_a_failing_chart,
    in_the_values_of_a_failing_chart,
    in_an_applied_failing_chart,
]


@pytest.mark.parametrize("holder", HOLDERS)
@pytest.mark.parametrize(("path", "expected"), [("apps/guard", APPLIED), ("other", NOT_APPLIED)])
def test_only_the_path_that_it_names_is_applied(holder, path, expected):
    holder(path)
    assert outcome() == expected


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("{{ path }}", APPLIED),
        ("apps/{{ name }}", APPLIED),
        ("./apps/gu${rest}", APPLIED),
        ("apps/gu[[ rest ]]", APPLIED),
        ("apps/gu#{ rest }#", APPLIED),
        ("apps/", APPLIED),
        ("&path apps/guard # the policies", APPLIED),
        (">-\n      apps/guard", APPLIED),
        ("other/{{ name }}", NOT_APPLIED),
        ("apps/shop-{{ name }}", NOT_APPLIED),
        ("apps/gu", NOT_APPLIED),
        ("./", NOT_APPLIED),
    ],
)
def test_a_computed_path_may_be_any_with_its_fixed_start(path, expected):
    in_a_template(path)
    assert outcome() == expected


@pytest.mark.parametrize("holder", [in_a_template, in_a_program])
@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")])
def test_the_way_in_which_the_file_is_saved_changes_nothing(holder, encoding, line_end):
    holder("apps/guard")
    (path,) = Path("boot").iterdir()
    comment = "//" if path.suffix == ".cue" else "#"
    path.write_text(f"{comment} The first Application.\n{path.read_text()}", encoding=encoding, newline=line_end)
    assert outcome() == APPLIED
    assert [entry.location.path for entry in checked().unread] == [str(path)]


def test_an_expression_in_a_program_may_be_any_path():
    in_a_program("other", quote="")
    assert outcome() == APPLIED


@pytest.mark.parametrize(
    ("holder", "path"), [(in_a_template, "boot/app.yaml.j2"), (in_a_failing_chart, "boot/Chart.yaml")]
)
def test_its_file_is_listed_as_not_read(holder, path):
    holder("apps/guard")
    assert [entry.location.path for entry in checked().unread] == [path]


def test_a_deployer_or_a_path_that_is_commented_out_applies_nothing():
    write("other/guard.yaml", indent(application("apps/guard"), "# "))
    in_a_template("other\n    # path: apps/guard")
    assert outcome() == NOT_APPLIED


def test_an_example_applies_nothing():
    in_a_template("apps/guard", "examples/app.yaml.j2")
    assert outcome() == NOT_APPLIED


def test_an_application_that_was_switched_off_stays_so_beside_a_template_for_new_ones():
    need("kustomize")
    in_a_template("apps/{{ name }}")
    kustomize("other", "settings.yaml")
    write("other/guard.yaml", argo("guard", path="apps/guard"))
    assert outcome() == NOT_APPLIED


def test_a_chart_that_renders_with_its_deployers_values_hides_nothing():
    need("helm")
    local_chart("boot", application('{{ required "a path is required" .Values.path }}'))
    write("boot/values-broken.yaml", {"unused": False})
    write("root.yaml", argo("root", path="boot", helm={"valuesObject": {"path": "other"}}))
    assert outcome() == NOT_APPLIED


def test_a_template_that_terraform_fills_in_hides_nothing():
    write("boot/app.yaml.tpl", application("${path}"))
    body = 'yaml_body = templatefile("app.yaml.tpl", {path = "other"})'
    write("boot/main.tf", f'resource "kubectl_manifest" "app" {{\n{body}\n}}\n')
    assert outcome() == NOT_APPLIED
