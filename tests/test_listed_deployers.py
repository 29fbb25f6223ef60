"""A deployer is followed in a List that someone wrote, and wherever the repository applies it. One in a dump is not."""

import pytest

from tests.support import (
    argo,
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
    policy,
    release,
    template,
    text_of,
    verdicts,
    write,
)

FOUND = [("error", "guard", "app/templates/all.yaml")]
SWITCHING_ON = {
    "Argo CD": argo("app", path="app", helm={"valuesObject": {"guard": True}}),
    "Flux": local_release("app", values={"guard": True}),
}
deployers = pytest.mark.parametrize("deployer", SWITCHING_ON.values(), ids=list(SWITCHING_ON))


@pytest.fixture
def chart():
    need("helm")
    local_chart("app", f"{{{{ if .Values.guard }}}}\n{text_of(policy(), binding())}{{{{ end }}}}\n")


@deployers
def test_a_deployer_in_a_written_list_is_followed(chart, deployer):
    write("apps.yaml", dump(deployer))
    assert verdicts(checked()) == FOUND


@pytest.mark.parametrize(
    ("saved", "remote", "found"),
    [(dump, "fleet", []), (text_of, "backups", []), (text_of, "fleet", FOUND)],
    ids=["in a dump", "in another repository", "in its own repository"],
)
def test_an_exported_application_is_followed_only_in_its_own_repository(chart, saved, remote, found):
    write("apps.yaml", saved(exported(SWITCHING_ON["Argo CD"])))
    commit_all(f"https://example.com/{remote}.git")
    assert verdicts(checked()) == found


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
