"""The fields of Flux's objects that change what is applied."""

from pathlib import Path

import pytest

from tests.charts import IGNORE, TEMPLATE, TO_FAIL, chart, chart_files, config_map, errors, helm_release, packed, unread
from tests.support import binding, constraint, flux, need, obj, policy, release, template, write
from vaplint.sources.apply import Variables
from vaplint.sources.render.substitution import substitute

SYNC = "clusters/prod/sync.yaml"
IN_CHART, IN_INFRA = [("guard", TEMPLATE, "prod")], [("guard", "infra/a/policy.yaml", "prod")]


@pytest.fixture(autouse=True)
def renderers():
    need("kustomize", "helm")


def source(**spec):
    return obj("source.toolkit.fluxcd.io/v1", "GitRepository", "flux-system", "flux-system", spec=spec)


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("${A}", "aB.c.aB"),
        ("${A^}", "AB.c.aB"),
        ("${A,,}", "ab.c.ab"),
        ("${#A}", "7"),
        ("${A:1:3}", "B.c"),
        ("${A#*.}", "c.aB"),
        ("${A##*.}", "aB"),
        ("${A%.*}", "aB.c"),
        ("${A%%.*}", "aB"),
        ("${A/aB/x}", "x.c.aB"),
        ("${A//aB/x}", "x.c.x"),
        ("${A/%aB/x}", "aB.c.x"),
        ("${A:+x}", "aB.c.aB"),
        ("${U:=${A:3}}", "c.aB"),
        ("<${U}>", "<>"),
        ("$${A}", "${A}"),
        ("$A", "$A"),
    ],
)
def test_each_form_of_a_variable(text, result):
    assert substitute(text.encode(), Variables((("A", "aB.c.aB"),), True)).decode() == result


@pytest.mark.parametrize("variables", [Variables((("A", "a"),), False), Variables((), True)])
def test_a_default_needs_variables_that_were_all_read(variables):
    assert substitute(b"${U:=x}", variables) == b"${U:=x}"


@pytest.mark.parametrize(("strategy", "expected"), [("Always", IN_INFRA), ("WithVariables", [])])
def test_the_strategy_says_whether_defaults_apply_with_no_variable(strategy, expected):
    write("infra/a/policy.yaml", policy(failurePolicy="${MODE:=Fail}"), binding())
    write(SYNC, flux("infra", "./infra", postBuild={"substituteStrategy": strategy}))
    assert errors() == expected
    assert unread("the field") == []


def test_a_variable_loses_its_newlines():
    write("infra/a/policy.yaml", policy(failurePolicy="${MODE}il"), binding())
    post_build = {"substituteFrom": [{"kind": "ConfigMap", "name": "v"}]}
    write(SYNC, config_map("v", MODE="Fa\n"), flux("infra", "./infra", postBuild=post_build))
    assert errors() == IN_INFRA


EXEMPT = {"kustomize.toolkit.fluxcd.io/substitute": "disabled"}


@pytest.mark.parametrize(
    ("metadata", "values", "expected"),
    [({"annotations": EXEMPT}, {}, []), ({"labels": EXEMPT}, {}, []), ({}, {"annotations": EXEMPT}, IN_CHART)],
    ids=["annotation", "label", "in its values"],
)
def test_only_its_own_metadata_exempts_an_object_from_substitution(metadata, values, expected):
    chart()
    own = helm_release(values={"mode": "${MODE}", **values})
    write("infra/release.yaml", own | {"metadata": own["metadata"] | metadata})
    write(SYNC, flux("infra", "./infra", postBuild={"substitute": {"MODE": "Fail"}}))
    assert errors() == expected


def test_a_path_is_substituted_by_the_kustomization_that_applies_it():
    write("infra/a/policy.yaml", policy(), binding())
    root = flux("flux-system", "./clusters/prod", postBuild={"substitute": {"PART": "a"}})
    write(SYNC, root, flux("infra", "./infra/${PART}"))
    assert errors() == IN_INFRA


def test_flux_objects_may_be_in_a_file_named_kustomization():
    write("infra/a/policy.yaml", policy(), binding())
    write("clusters/prod/kustomization.yaml", flux("infra", "./infra"), flux("again", "./infra"))
    assert errors() == IN_INFRA


@pytest.mark.parametrize(
    ("ignored", "spec", "expected"),
    [
        ("/infra/a/", {}, []),
        ("*\n!/clusters\n!/infra\n", {}, IN_INFRA),
        ("", {"ignore": "*.yaml\n!/clusters/\n!/infra/\n"}, IN_INFRA),
        ("", {"ignore": "!/infra/\n/infra/a/*.yaml\n"}, []),
        ("", {"sparseCheckout": ["clusters", "infra/b"]}, []),
        ("", {"sparseCheckout": ["clusters", "./infra/a"]}, IN_INFRA),
    ],
)
def test_only_the_files_of_the_artifact_are_applied(ignored, spec, expected):
    write(".sourceignore", ignored)
    write("infra/a/policy.yaml", policy(), binding())
    write("infra/b/other.yaml", config_map("other"))
    write(SYNC, source(**spec), flux("infra", "./infra"))
    assert errors() == expected


@pytest.mark.parametrize(("target", "expected"), [("infra/more", [SYNC]), ("apps", [])])
def test_a_repository_that_is_included_in_the_applied_folder_is_not_read(target, expected):
    write("infra/a/policy.yaml", policy(), binding())
    write(SYNC, source(include=[{"repository": {"name": "more"}, "toPath": target}]), flux("infra", "./infra"))
    assert unread("GitRepository more") == expected


def test_a_packaged_chart_is_rendered():
    Path("guard-1.0.0.tgz").write_bytes(packed(chart_files("Fail")))
    write(SYNC, helm_release("./guard-1.0.0.tgz"))
    assert errors() == [("guard", SYNC, "prod")]


def test_a_post_renderer_patches_the_chart():
    chart()
    write(SYNC, helm_release(postRenderers=[{"kustomize": {"patches": [TO_FAIL]}}]))
    assert errors() == IN_CHART


def test_a_target_path_wins_over_inline_values():
    chart("Fail", ".Values.guard.enabled")
    reference = {"kind": "ConfigMap", "name": "v", "valuesKey": "k", "targetPath": "guard.enabled"}
    write(SYNC, config_map("v", k="true"), helm_release(valuesFrom=[reference], values={"guard": {"enabled": False}}))
    assert errors() == IN_CHART


@pytest.mark.parametrize(("literal", "expected"), [(True, IN_CHART), (False, [])])
def test_a_literal_value_is_text_and_so_true(literal, expected):
    chart("Fail", condition=".Values.enabled")
    reference = {"kind": "ConfigMap", "name": "v", "valuesKey": "k", "targetPath": "enabled", "literal": literal}
    write(SYNC, config_map("v", k="false"), helm_release(valuesFrom=[reference]))
    assert errors() == expected
    assert unread("the field") == []


@pytest.mark.parametrize(("first", "last", "expected"), [("'Ignore'", "Fail", IN_CHART), ("'Fail'", "Ignore", [])])
def test_the_last_target_path_wins_also_over_a_quoted_value(first, last, expected):
    chart()
    references = [{"kind": "ConfigMap", "name": "v", "valuesKey": key, "targetPath": "mode"} for key in ("a", "b")]
    write(SYNC, config_map("v", a=first, b=last), helm_release(valuesFrom=references))
    assert errors() == expected


def test_a_later_reference_from_a_sibling_wins_over_a_target_path():
    chart()
    first = {"kind": "ConfigMap", "name": "first", "valuesKey": "k", "targetPath": "mode"}
    later = {"kind": "ConfigMap", "name": "later", "optional": True}
    write("settings/later.yaml", config_map("later", **{"values.yaml": "mode: Fail"}))
    write(SYNC, config_map("first", k="Ignore"), helm_release(valuesFrom=[first, later]), flux("s", "./settings"))
    assert errors() == IN_CHART


@pytest.mark.parametrize(
    ("files", "expected"), [(["prod.yaml"], IN_CHART), (["charts/guard/values.yaml", "prod.yaml"], [])]
)
def test_values_files_replace_the_defaults_of_the_chart(files, expected):
    chart()
    write("prod.yaml", {"replicas": 2})
    write(SYNC, helm_release(chart_spec={"valuesFiles": files}))
    assert errors() == expected


def test_fields_that_change_no_gate_are_not_listed():
    write("infra/a/policy.yaml", policy(), binding())
    write(SYNC, flux("infra", "./infra", buildMetadata=["originAnnotations"], ignore=[{"paths": ["/spec/replicas"]}]))
    assert errors() == IN_INFRA
    assert unread("the field") == []


def test_a_field_that_is_not_followed_is_listed():
    chart()
    write(SYNC, helm_release(values=IGNORE, install={"disableHooks": True, "createNamespace": True}))
    assert unread("the field install.") == [SYNC]


@pytest.mark.parametrize("generates", [True, False])
def test_a_release_with_a_kube_config_is_installed_on_that_cluster(generates):
    edge = {"kubeConfig": {"secretRef": {"name": "edge"}}}
    write("policies/all.yaml", template(), constraint())
    write(SYNC, release(spec=edge, defaultCreateVAPForTemplates=generates), flux("policies", "./policies", **edge))
    assert ["edge" in error[-1] for error in errors()] == [True] * generates
