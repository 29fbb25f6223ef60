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
    local_release,
    need,
    obj,
    policy,
    release,
    switched_chart,
    template,
    text_of,
    verdicts,
    webhook,
    write,
)
from vaplint.sources import dump_info

FOUND = [("error", "guard", "app/templates/all.yaml")]
SWITCHING_ON = {
    "Argo CD": argo("app", path="app", helm={"valuesObject": {"guard": True}}),
    "Flux": local_release("app", values={"guard": True}),
}
NOT_FOLLOWED = (
    "this {} was read from a cluster and is not followed, and the input has no list of a cluster's policies or webhooks"
)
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
    switched_chart("app")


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
    [entry] = checked().unread
    assert entry.location.path == "root.yaml"
    assert entry.reason == ("gone is not in the input" if is_followed else NOT_FOLLOWED.format(deployer["kind"]))


exports = pytest.mark.parametrize(
    "export",
    [
        exported(flux("policies", "policies", "absent")),
        exported(argo("app", path="app")),
        exported(APPLICATION_SET),
        exported(release(chart="cert-manager")),
        exported(release(chart="other")),
        exported(obj("helm.cattle.io/v1", "HelmChart", "mesh", spec={"chart": "mesh"})),
    ],
    ids=["Kustomization", "Application", "ApplicationSet", "known chart", "unknown chart", "HelmChart"],
)


@exports
@pytest.mark.parametrize("saved", [dump, text_of])
def test_exports_without_the_gates_of_their_cluster_are_reported_once_for_a_file(export, saved):
    write("exports.yaml", saved(export, exported(argo("second", path="second"))))
    write("written.yaml", policy(failurePolicy="Ignore"), binding())
    [entry] = checked().unread
    assert (entry.location.path, entry.reason) == ("exports.yaml", NOT_FOLLOWED.format(export["kind"]))
    assert entry.fails(strict=True) and not entry.fails(strict=False)


@exports
@pytest.mark.parametrize(
    "sign",
    [
        [dump(exported(policy(failurePolicy="Ignore")))],
        [exported(policy(name, failurePolicy="Ignore")) for name in ("first", "second")],
        [dump(dump_info.record("v1.34.0", [], [], {}))],
    ],
    ids=["a listed gate", "several gates of a kind", "the record of vaplint dump"],
)
def test_an_export_beside_the_gates_of_its_cluster_is_not_reported(export, sign):
    write("exports.yaml", dump(export))
    write("gates.yaml", *sign)
    assert not checked().unread


@exports
@pytest.mark.parametrize("copies", [["guard.yaml"], ["guard.yaml", "backup/guard.yaml"]], ids=["once", "twice"])
def test_a_gate_that_was_fetched_by_name_does_not_stand_for_what_an_export_made(export, copies):
    write("exports.yaml", export)
    for path in copies:
        write(path, exported(policy(failurePolicy="Ignore")), exported(binding()))
    [entry] = checked().unread
    assert (entry.location.path, entry.reason) == ("exports.yaml", NOT_FOLLOWED.format(export["kind"]))


def test_an_exported_release_that_is_judged_by_its_values_is_not_reported():
    write("policy.yaml", template(), constraint())
    write("release.yaml", release())
    written = checked()
    write("release.yaml", exported(release()))
    assert (verdicts(checked()), checked().unread) == (verdicts(written), written.unread)


def test_an_exported_release_whose_chart_is_rendered_is_not_reported(chart):
    write("release.yaml", exported(SWITCHING_ON["Flux"]))
    report = checked()
    assert (verdicts(report), list(report.unread)) == (FOUND, [])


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
