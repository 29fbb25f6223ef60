"""The chart catalog: its entries against recorded renderings, and releases that are judged by it."""

import json
from pathlib import Path

import pytest

from tests.catalog.facts import RECORDED, cases, digest, facts_of, predicted
from tests.catalog.table import DOCS, with_current_table
from tests.support import (
    checked,
    cli,
    dump,
    exported,
    local_chart,
    local_release,
    need,
    not_in,
    obj,
    release,
    webhook,
    write,
)
from vaplint.engines.charts.entries import entry_ids, read_entry

VAULT, INJECTOR = "vault.hashicorp.com", "linkerd-proxy-injector.linkerd.io"
CLOSED = {"injector": {"failurePolicy": "Fail"}}


def install(chart, version, url=None, spec=None, **values):
    url = url or f"https://helm.{'hashicorp.com' if chart == 'vault' else 'linkerd.io'}"
    source = obj("source.toolkit.fluxcd.io/v1", "HelmRepository", chart, f"{chart}-system", spec={"url": url})
    write("a.yaml", source, release(version, chart, spec, **values))
    return checked()


def errors(report):
    """The webhook and the text of the line of each error."""
    lines = Path("a.yaml").read_text().splitlines()
    own = (f for f in report.findings if f.severity == "error" and f.location.path == "a.yaml")
    return {(f.gate.webhook, lines[f.location.line - 1].strip()) for f in own}


@pytest.mark.parametrize("name", entry_ids())
def test_an_entry_gives_what_helm_rendered(name):
    entry = read_entry(name)
    recorded = json.loads((RECORDED / f"{name}.json").read_text()) if entry["checked"] else {}
    assert list(recorded) == entry["checked"]
    for version, digests in recorded.items():
        releases = cases(entry, version)
        assert list(digests) == list(releases), f"run python -m tests.catalog {name} CHECKOUT --record"
        for label, case in releases.items():
            own = digest(facts_of(entry, predicted(entry, case), case.namespace))
            assert digests[label] in (own, None), f"{version} {label}"


def test_the_docs_list_every_entry():
    assert DOCS.read_text() == with_current_table(DOCS.read_text()), "run python -m tests.catalog --docs"


@pytest.mark.parametrize(
    ("chart", "version", "values", "gate"),
    [
        ("vault", "0.12.0", CLOSED, VAULT),
        ("vault", "0.34.1", {"injector": {"webhook": {"failurePolicy": "Fail"}}}, VAULT),
        ("linkerd2", "2.11.1", {"webhookFailurePolicy": "Fail"}, INJECTOR),
        ("linkerd-control-plane", "1.1.0-edge", {"webhookFailurePolicy": "Fail"}, INJECTOR),
    ],
)
def test_a_reported_deadlock_is_an_error(chart, version, values, gate):
    assert not errors(install(chart, version))
    assert errors(install(chart, version, **values)) == {(gate, f"version: {version}")}


@pytest.mark.parametrize(
    ("version", "values"), [("0.12.0", CLOSED), ("0.34.1", {"injector": {"webhook": CLOSED["injector"]}})]
)
def test_fix_sets_the_value(version, values):
    install("vault", version, **values)
    assert cli("fix", "--write").exit_code == 0
    assert "kube-system" in Path("a.yaml").read_text()
    assert not checked().findings


def test_fix_names_the_value_and_keeps_the_items_of_its_default():
    install("linkerd2", "2.11.1", webhookFailurePolicy="Fail")
    said = cli("fix").output
    assert all(text in said for text in ("proxyInjector", "kube-system", "config.linkerd.io/admission-webhooks"))


@pytest.mark.parametrize(
    ("chart", "version", "values"),
    [
        ("vault", "0.12.0", {"injector": {"failurePolicy": "Fail", "enabled": False}}),
        (
            "vault",
            "0.12.0",
            {"injector": {"failurePolicy": "Fail", "namespaceSelector": not_in("kube-system", "vault-system")}},
        ),
        # From 0.20.0 on, the default of injector.webhook.failurePolicy wins.
        ("vault", "0.20.1", CLOSED),
        (
            "linkerd2",
            "2.11.1",
            {"webhookFailurePolicy": "Fail", "proxyInjector": {"namespaceSelector": not_in("kube-system", "linkerd")}},
        ),
        ("linkerd-control-plane", "1.9.6", {"webhookFailurePolicy": "Fail"}),
    ],
)
def test_a_repaired_release_passes(chart, version, values):
    report = install(chart, version, **values)
    assert (report.exit_code(), list(report.unread)) == (0, [])


@pytest.mark.parametrize(
    ("version", "url", "said"),
    [
        ("0.99.0", None, "0.99.0 is assumed to install the same as 0.34.1"),
        ("0.12.x", None, "(0.12.x) is assumed to be version 0.12.0"),
        ("0.12.0", "https://mirror.example.com", "is assumed to be that of https://github.com/hashicorp/vault-helm"),
    ],
)
def test_an_assumption_is_printed(version, url, said):
    assert errors(
        install("vault", version, url, injector={"failurePolicy": "Fail", "webhook": {"failurePolicy": "Fail"}})
    )
    assert said in " ".join(cli("check").stdout.split())


@pytest.mark.parametrize(("version", "url"), [("0.3.0", None), ("0.12.0", "https://charts.bitnami.com/bitnami")])
def test_an_old_version_or_another_project_is_not_read(version, url):
    report = install("vault", version, url, **CLOSED)
    assert not report.findings
    assert ["the chart vault is remote" in entry.reason for entry in report.unread] == [True]


@pytest.mark.parametrize(
    ("spec", "injector"),
    [
        ({"valuesFrom": [{"kind": "Secret", "name": "elsewhere"}]}, {}),
        ({}, {"objectSelector": '{{ include "own" . }}'}),
    ],
)
def test_a_value_that_cannot_be_followed_makes_the_verdict_only_possible(spec, injector):
    report = install("vault", "0.12.0", spec=spec, injector={"failurePolicy": "Fail", **injector})
    assert {(f.gate.webhook, f.severity) for f in report.findings} == {(VAULT, "warning")}
    assert report.unread


def test_a_finding_names_the_value_that_makes_its_gate_fail_closed():
    report = install("vault", "0.12.0", injector={"failurePolicy": "Fail", "replicas": 2})
    assert {own.excerpt.strip() for f in report.findings for own in f.switched_on_by} == {"failurePolicy: Fail"}


def test_a_value_that_is_not_modelled_is_listed_and_makes_the_verdict_only_possible(monkeypatch):
    entry = {**read_entry("vault"), "unmodelled": ["injector.extra"]}
    monkeypatch.setattr("vaplint.engines.charts.entries.read_entry", lambda _: entry)
    assert errors(install("vault", "0.12.0", **CLOSED))
    report = install("vault", "0.12.0", injector={"failurePolicy": "Fail", "extra": "on"})
    assert {(f.gate.webhook, f.severity) for f in report.findings} == {(VAULT, "warning")}
    assert ["injector.extra" in entry.reason for entry in report.unread] == [True]


def test_a_release_with_patches_makes_the_verdict_only_possible():
    patch = {"target": {"kind": "MutatingWebhookConfiguration"}, "patch": "[{op: remove, path: /webhooks/0}]"}
    report = install("vault", "0.12.0", spec={"postRenderers": [{"kustomize": {"patches": [patch]}}]}, **CLOSED)
    assert {(f.gate.webhook, f.severity) for f in report.findings} == {(VAULT, "warning")}


def test_a_release_in_a_dump_adds_no_gates():
    vault = release("0.12.0", "vault", **CLOSED)
    write("a.yaml", dump(exported(vault)))
    assert not checked().findings
    write("a.yaml", dump(vault))
    assert {finding.gate.webhook for finding in checked().findings} == {VAULT}


def test_a_rendered_chart_gets_the_gates_that_its_controller_registers(monkeypatch):
    need("helm")
    entry = {**read_entry("vault"), "runtime": [{"source": "main.go", "objects": [webhook("late")]}]}
    monkeypatch.setattr("vaplint.engines.charts.entries.read_entry", lambda _: entry)
    local_chart("vault", obj("v1", "ConfigMap", "settings"))
    write("vault/Chart.yaml", {"apiVersion": "v2", "name": "vault", "version": "0.34.1"})
    write("a.yaml", local_release("vault"))
    assert {(f.gate.webhook, f.location.path) for f in checked().findings} == {("late.example.com", "a.yaml")}
