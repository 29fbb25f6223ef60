"""What is not read in a file that a cluster gets is listed, wherever that file stands."""

import json
from pathlib import Path

import pytest

from tests.charts import helm_release
from tests.support import (
    argo,
    checked,
    cli,
    flux,
    git,
    job_running,
    kustomize,
    local_chart,
    need,
    obj,
    release,
    text_of,
    write,
)

SYNC = "clusters/prod/sync.yaml"
PATCH = json.dumps({"webhooks": [{"name": "guard.example.com", "failurePolicy": "Fail"}]})
CLOSES = f"kubectl patch validatingwebhookconfiguration guard -p '{PATCH}'"
CLOSING = "this command patches a gate's failurePolicy"
HIDDEN = "ENC[AES256_GCM,data:YQ==,iv:YQ==,tag:YQ==,type:str]"

# Each with the line and the reason of its entry.
CONTENTS = {
    "patch": (job_running(CLOSES), 6, CLOSING),
    "helm": (
        job_running("helm install gatekeeper gatekeeper/gatekeeper"),
        6,
        "this helm command installs the chart gatekeeper, which may have webhooks or policies",
    ),
    "encrypted": (
        text_of(obj(HIDDEN, HIDDEN, HIDDEN, webhooks=[{"name": HIDDEN}])),
        2,
        "the kind of this object is encrypted, so it may be a gate or a deployer",
    ),
    "wrapped": (
        f"{text_of(obj('v1', 'ConfigMap', 'addons'))}data:\n  a.yaml: '{json.dumps(release())}'\n",
        6,
        "the HelmRelease gatekeeper stands inside this ConfigMap, which was not followed",
    ),
}


def by_base(folder):
    kustomize(folder, "all.yaml")
    kustomize("clusters/prod", f"../../{folder}")


DEPLOYERS = {
    "kustomize": by_base,
    "Flux": lambda folder: write(SYNC, flux("app", f"./{folder}")),
    "Argo CD": lambda folder: write(SYNC, argo("app", path=folder)),
}
# The folder of the files, and the path that is checked.
PLACES = [("app", "."), ("app", "clusters/prod"), ("vendor/app", "."), ("app/upstream", "."), ("ignored/app", ".")]


@pytest.fixture(autouse=True)
def repository():
    need("helm", "kustomize", "git")
    git("init")
    git("remote", "add", "origin", "https://example.com/fleet.git")
    write(".gitignore", "ignored/\n")


def unread(*arguments, **options):
    return [(entry.location.path, entry.location.line, entry.reason) for entry in checked(*arguments, **options).unread]


@pytest.mark.parametrize(("folder", "named"), PLACES)
@pytest.mark.parametrize("deployer", DEPLOYERS)
@pytest.mark.parametrize("content", CONTENTS)
def test_a_manifest(content, deployer, folder, named):
    text, line, reason = CONTENTS[content]
    write(f"{folder}/all.yaml", text)
    DEPLOYERS[deployer](folder)
    assert unread(named) == [(f"{folder}/all.yaml", line, reason)]


@pytest.mark.parametrize(("folder", "named"), PLACES)
def test_a_script_that_a_generator_packs(folder, named):
    write(f"{folder}/close.sh", f"{CLOSES}\n")
    kustomize(folder, configMapGenerator=[{"name": "scripts", "files": ["close.sh"]}])
    kustomize("clusters/prod", f"../../{folder}")
    assert unread(named) == [(f"{folder}/close.sh", 1, CLOSING)]


@pytest.mark.parametrize(("folder", "named"), PLACES)
def test_what_a_chart_uses_and_not_its_tests(folder, named):
    local_chart(folder, job_running(CLOSES) + '  {{ .Files.Get "close.sh" | trim }}\n')
    for name in ("close.sh", "hack/try.sh"):
        write(f"{folder}/{name}", f"{CLOSES}\n")
    write(f"{folder}/templates/tests/try.yaml", job_running(CLOSES))
    write(SYNC, helm_release(f"./{folder}"))
    assert unread(named) == [(f"{folder}/close.sh", 1, CLOSING), (f"{folder}/templates/all.yaml", 6, CLOSING)]


@pytest.mark.parametrize("named", [".", "clusters/prod"])
def test_nothing_is_listed_that_only_an_example_deploys(named):
    write(SYNC, obj("v1", "ConfigMap", "settings"))
    for folder in ("examples/plain", "vendor/app"):
        write(f"{folder}/all.yaml", job_running(CLOSES))
    kustomize("vendor/app", "all.yaml")
    kustomize("examples/overlay", "../../vendor/app")
    assert unread(named) == []


@pytest.mark.parametrize("pattern", ["app/", "all.yaml"])
def test_nothing_is_listed_that_the_config_excludes(pattern):
    write("app/all.yaml", job_running(CLOSES))
    by_base("app")
    write(".vaplint.yaml", {"version": 1, "exclude": [pattern]})
    assert unread() == []


@pytest.mark.parametrize("content", CONTENTS)
@pytest.mark.parametrize("way", ["base", "file", "Flux"])
def test_a_pulled_manifest_is_listed_where_its_source_is_named(content, way, server):
    text, _, reason = CONTENTS[content]
    write("other/app/all.yaml", text)
    kustomize("other/app", "all.yaml")
    for arguments in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "files"]):
        git("-C", "other", *arguments)
    url = Path("other").absolute().as_uri()
    if way == "Flux":
        source = obj("source.toolkit.fluxcd.io/v1", "GitRepository", "other", "flux-system", spec={"url": url})
        write(SYNC, source, flux("app", "./app", "other"))
    elif way == "file":
        server.files["/all.yaml"] = text.encode()
        kustomize("clusters/prod", f"{server.url}/all.yaml")
    else:
        kustomize("clusters/prod", f"{url}//app")
    path = SYNC if way == "Flux" else "clusters/prod/kustomization.yaml"
    listed = [(own[0], own[2]) for own in unread("clusters", allow_network=True)]
    file = "a pulled file" if way == "file" else "the pulled file all.yaml"
    assert listed == [(path, f"in {file}, {reason}")]
    assert "-cache" not in cli("check", "clusters", "--format", "json").stdout
