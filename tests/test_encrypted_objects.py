"""By default sops encrypts every value, the kind too. Such an object is listed as not read."""

import json
from pathlib import Path

import pytest

from tests.support import (
    argo,
    binding,
    checked,
    cli,
    constraint,
    dump,
    flux,
    kustomize,
    obj,
    policy,
    release,
    text_of,
    unreached_hazard,
    verdicts,
    webhook,
    write,
)

HIDDEN = "ENC[AES256_GCM,data:a/b+c=,iv:d/e,tag:f,type:str]"


def hidden(value):
    if isinstance(value, dict):
        return {key: hidden(item) for key, item in value.items()}
    return list(map(hidden, value)) if isinstance(value, list) else HIDDEN


def encrypted(item):
    return hidden(item) | {"sops": {"mac": HIDDEN, "version": "3.13.1"}}


def listed():
    return [(entry.location.path, entry.shows_gate) for entry in checked().unread if "encrypted" in entry.reason]


@pytest.mark.parametrize(
    ("item", "shows_gate"),
    [
        (policy(), True),
        (binding(), True),
        (webhook(), True),
        (constraint(), False),
        (release(), False),
        (dump(policy()), False),
    ],
    ids=["policy", "binding", "webhook", "Constraint", "release", "list"],
)
def test_it_is_listed_at_its_kind_and_fails_a_strict_run(item, shows_gate):
    write("a.yaml", obj("v1", "ConfigMap", "settings"), encrypted(item))
    (entry,) = checked().unread
    assert (entry.location.path, entry.shows_gate) == ("a.yaml", shows_gate)
    assert Path("a.yaml").read_text().splitlines()[entry.location.line - 1].startswith("kind: ENC[")
    assert (cli("check").exit_code, cli("check", "--strict").exit_code) == (0, 2)


@pytest.mark.parametrize(
    ("path", "form", "encoding"),
    [("a.json", json.dumps, "utf-8"), ("a.yaml", text_of, "utf-16"), ("a.yaml", text_of, "utf-8-sig")],
)
def test_it_is_listed_however_it_was_saved(path, form, encoding):
    Path(path).write_text(form(encrypted(policy())), encoding=encoding)
    assert listed() == [(path, True)]


@pytest.mark.parametrize(
    "item",
    [
        obj("v1", "Secret", "a", stringData={"password": "b"}),
        obj("v1", "ConfigMap", "a", data={"key": "b"}),
        {"apiVersion": "v1", "kind": "Config", "clusters": [{"name": "a"}]},
    ],
    ids=["Secret", "ConfigMap", "kubeconfig"],
)
def test_what_only_holds_data_is_not_listed(item):
    write("a.yaml", obj("v1", "ConfigMap", "settings"), encrypted(item))
    assert not checked().unread


@pytest.mark.parametrize(("resources", "expected"), [(["a.yaml"], [("apps/a.yaml", True)]), ([], [])])
def test_it_is_listed_only_if_its_kustomization_has_it(resources, expected):
    write("apps/a.yaml", encrypted(policy()))
    write("apps/settings.yaml", obj("v1", "ConfigMap", "settings"))
    kustomize("apps", "settings.yaml", *resources)
    assert listed() == expected


@pytest.mark.parametrize(
    ("item", "severity"),
    [(argo("guard", path="guard"), "error"), (flux("guard", "./guard"), "error"), (release(), "warning")],
    ids=["Argo CD", "Flux", "a remote chart"],
)
def test_one_with_the_keys_of_a_source_and_a_path_may_apply_any_folder(item, severity):
    unreached_hazard()
    write("boot/app.yaml", encrypted(item))
    assert {verdict[:3] for verdict in verdicts(checked())} == {(severity, "guard", "guard/all.yaml")}
    assert listed() == [("boot/app.yaml", False)]
