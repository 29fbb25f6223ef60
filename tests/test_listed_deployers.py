"""A deployer is followed in a List that someone wrote, and wherever the repository applies it. One in a dump is not."""

import pytest

from tests.support import (
    argo,
    backend,
    binding,
    checked,
    commit_all,
    constraint,
    dump,
    exported,
    flux,
    kustomize,
    local_chart,
    local_release,
    need,
    obj,
    policy,
    release,
    template,
    text_of,
    verdicts,
    webhook,
    write,
)

FOUND = [("error", "guard", "app/templates/all.yaml")]
SWITCHING_ON = {
    "Argo CD": argo("app", path="app", helm={"valuesObject": {"guard": True}}),
    "Flux": local_release("app", values={"guard": True}),
}
URL = "https://example.com/fleet.git"
APPLICATION_SET = obj(
    "argoproj.io/v1alpha1",
    "ApplicationSet",
    "apps",
    spec={"generators": [{"list": {"elements": [{}]}}], "template": {"spec": SWITCHING_ON["Argo CD"]["spec"]}},
)
deployers = pytest.mark.parametrize("deployer", SWITCHING_ON.values(), ids=list(SWITCHING_ON))


@pytest.fixture
def chart():
    need("helm")
    local_chart("app", f"{{{{ if .Values.guard }}}}\n{text_of(policy(), binding())}{{{{ end }}}}\n")


@deployers
def test_a_deployer_in_a_written_list_is_followed(chart, deployer):
    write("apps.yaml", dump(deployer))
    assert verdicts(checked()) == FOUND


places = pytest.mark.parametrize(
    ("saved", "remote", "is_followed"),
    [(dump, "fleet", False), (text_of, "backups", False), (text_of, "fleet", True)],
    ids=["in a dump", "in another repository", "in its own repository"],
)


@places
@pytest.mark.parametrize("deployer", [SWITCHING_ON["Argo CD"], APPLICATION_SET], ids=["Application", "ApplicationSet"])
def test_an_exported_application_is_followed_only_in_its_own_repository(chart, deployer, saved, remote, is_followed):
    write("apps.yaml", saved(exported(deployer)))
    commit_all(f"https://example.com/{remote}.git")
    assert verdicts(checked()) == (FOUND if is_followed else [])


@places
def test_an_exported_application_labels_its_namespace_only_in_its_own_repository(saved, remote, is_followed):
    write("mesh/all.yaml", webhook(namespaceSelector={"matchLabels": {"inject": "yes"}}), *backend())
    application = argo("mesh", path="mesh")
    application["spec"]["destination"]["namespace"] = "hook"
    application["spec"]["syncPolicy"] = {
        "syncOptions": ["CreateNamespace=true"],
        "managedNamespaceMetadata": {"labels": {"inject": "yes"}},
    }
    write("apps.yaml", saved(exported(application)))
    commit_all(f"https://example.com/{remote}.git")
    assert verdicts(checked()) == ([("error", "hook", "mesh/all.yaml")] if is_followed else [])


@places
def test_the_remote_chart_of_an_export_counts_when_its_values_are_in_this_repository(saved, remote, is_followed):
    application = argo("app")
    application["spec"]["sources"] = [
        {"repoURL": "https://charts.example.com", "chart": "other", "targetRevision": "1.0.0"},
        {"repoURL": URL, "ref": "values"},
    ]
    write("apps.yaml", saved(exported(application)))
    commit_all(f"https://example.com/{remote}.git")
    reasons = [entry.reason for entry in checked().unread]
    assert ("the chart other is remote, and may install webhooks or policies" in reasons) == is_followed


@places
def test_an_exported_flux_kustomization_is_followed_only_in_its_own_repository(saved, remote, is_followed):
    need("kustomize")
    write("policies/guard.yaml", policy(failurePolicy="Ignore"), binding())
    write("source.yaml", obj("source.toolkit.fluxcd.io/v1", "GitRepository", "fleet", "flux-system", spec={"url": URL}))
    patches = [{"patch": text_of(policy(failurePolicy="Fail"))}]
    write("sync.yaml", saved(exported(flux("policies", "policies", "fleet", patches=patches))))
    commit_all(f"https://example.com/{remote}.git")
    assert verdicts(checked()) == ([("error", "guard", "policies/guard.yaml")] if is_followed else [])


@places
@pytest.mark.parametrize(
    "deployer",
    [
        obj("fluxcd.controlplane.io/v1", "FluxInstance", "flux", spec={"sync": {"url": URL, "path": "gone"}}),
        obj("fleet.cattle.io/v1alpha1", "GitRepo", "apps", spec={"repo": URL, "paths": ["gone"]}),
    ],
    ids=["FluxInstance", "GitRepo"],
)
def test_the_missing_path_of_an_export_is_reported_only_in_its_own_repository(deployer, saved, remote, is_followed):
    write("root.yaml", saved(exported(deployer)))
    commit_all(f"https://example.com/{remote}.git")
    unread = [(entry.location.path, entry.reason) for entry in checked().unread]
    assert unread == ([("root.yaml", "gone is not in the input")] if is_followed else [])


@deployers
@pytest.mark.parametrize("root", [argo("root", path="apps"), flux("root", "apps")], ids=["directory", "path"])
@pytest.mark.parametrize("stamps", [{"uid": "1"}, {"creationTimestamp": "2026-01-01T00:00:00Z"}], ids=["uid", "time"])
def test_an_exported_deployer_is_followed_when_another_applies_it(chart, deployer, root, stamps):
    write("root.yaml", root)
    write("apps/app.yaml", exported(deployer, **stamps))
    assert verdicts(checked()) == FOUND


@deployers
def test_an_exported_deployer_is_followed_when_a_kustomization_lists_it(chart, deployer):
    need("kustomize")
    write("apps/app.yaml", exported(deployer))
    kustomize("apps", "app.yaml")
    assert verdicts(checked()) == FOUND


def test_the_patches_of_a_listed_flux_kustomization_are_applied():
    need("kustomize")
    write("policies/guard.yaml", policy(failurePolicy="Ignore"), binding())
    patch = text_of(policy(failurePolicy="Fail"))
    write("sync.yaml", dump(flux("policies", "policies", patches=[{"patch": patch}])))
    assert [verdict[:2] for verdict in verdicts(checked())] == [("error", "guard")]


def test_a_listed_release_of_a_known_chart_gives_the_plain_files_result():
    write("policy.yaml", template(), constraint())
    write("release.yaml", release())
    plain = verdicts(checked())
    write("release.yaml", dump(release()))
    assert verdicts(checked()) == plain != []


def test_a_listed_release_of_an_unknown_chart_is_reported():
    write("release.yaml", dump(release(chart="other")))
    assert [entry.reason for entry in checked().unread] == [
        "the chart other is remote, and may install webhooks or policies"
    ]
