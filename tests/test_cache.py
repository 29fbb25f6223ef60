"""The render cache saves work, and never changes a report."""

import base64
import json
import os
import shutil
import stat
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from threading import Event, current_thread, main_thread

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import vaplint
from tests.support import (
    argo,
    binding,
    commit_all,
    flux,
    install_fake,
    kustomize,
    local_chart,
    local_release,
    need,
    obj,
    policy,
    process,
    rule,
    switched_chart,
    text_of,
    verdicts,
    webhook,
    write,
)
from vaplint.sources.follow import Follower
from vaplint.sources.render import cache, stage


def entries():
    return sorted(Path(cache.cache_folder(), "renders").iterdir())


def wrap_kustomize(monkeypatch, real, version="v1"):
    """Counts the builds, in a file outside the repository."""
    script = f"""import os, sys
if sys.argv[1] == "version":
    sys.exit(print({version!r}))
print("build", file=open({os.path.abspath("builds")!r}, "a"), flush=True)
os.execv({real!r}, sys.argv)"""
    install_fake("kustomize", script, monkeypatch)


@pytest.fixture
def builds(monkeypatch):
    need("kustomize")
    real = shutil.which("kustomize")
    write("repo/gate.yaml", policy(), binding())
    kustomize("repo", "gate.yaml", secretGenerator=[{"name": "s", "literals": ["password=hunter2hunter2"]}])

    def count(version="v1", **options):
        wrap_kustomize(monkeypatch, real, version)
        Path("builds").write_text("")
        found = verdicts(vaplint.check("repo", vaplint.Options(**options)))
        assert found == [("error", "guard", "repo/gate.yaml")]
        return len(Path("builds").read_text().split())

    return count


def test_a_build_is_repeated_only_when_its_input_or_its_tool_changes(builds):
    assert [builds(), builds(), builds(cache=False), builds("v2")] == [1, 0, 1, 1]
    os.utime("repo/gate.yaml", (0, 0))
    assert builds() == 0
    write("repo/gate.yaml", policy(rules=[rule("nodes")]), binding())
    os.utime("repo/gate.yaml", (0, 0))
    assert builds() == 1


def write_overlay():
    write("base/gate.yaml", policy(), binding())
    kustomize("base", "gate.yaml", configMapGenerator=[{"name": "settings", "literals": ["a=b"]}])
    kustomize("overlay", "../base", namespace="apps")
    return "base/gate.yaml", "overlay"


def write_flux_edits():
    write("clusters/prod/sync.yaml", flux("apps", "./overlay", commonMetadata={"labels": {"a": "b"}}))
    write("clusters/test/sync.yaml", flux("apps", "./base", targetNamespace="apps"))
    write_overlay()
    return "base/gate.yaml", "prod", "test"


def write_file_without_marks():
    write("base/gate.json", json.dumps({"apiVersion": "v1", "kind": "List", "items": [policy(), binding()]}))
    kustomize("base", "gate.json")
    write("clusters/prod/sync.yaml", flux("apps", "./base", targetNamespace="apps"))
    return "base/gate.json", "prod"


def write_jsonnet():
    need("jsonnet")
    write("vendor/guard.libsonnet", json.dumps([policy(), binding()]))
    write("guard/a.jsonnet", "import 'guard.libsonnet'")
    write("guard/b.jsonnet", "[]")
    write("app.yaml", argo("guard", path="guard", directory={"jsonnet": {"libs": ["vendor"]}}))
    return ("guard/a.jsonnet",)


@pytest.mark.parametrize("write_repository", [write_overlay, write_flux_edits, write_file_without_marks, write_jsonnet])
def test_a_checkout_in_another_place_renders_nothing_again(write_repository, tmp_path, monkeypatch):
    need("kustomize")
    os.mkdir("first")
    monkeypatch.chdir("first")
    file_and_clusters = write_repository()
    first = vaplint.check()
    monkeypatch.chdir(shutil.move(tmp_path / "first", tmp_path / "runner" / "second"))
    monkeypatch.setattr(stage, "_run", lambda own: pytest.fail(f"{own.command[0]} was run again"))
    assert (vaplint.check(), verdicts(first)) == (first, [("error", "guard", *file_and_clusters)])


def test_a_kept_failure_names_its_file_as_seen_from_the_present_folder(monkeypatch):
    need("kustomize")
    write("repo/base/gate.yaml", policy(), binding())
    kustomize("repo/base", "gate.yaml", unknownField=True)
    kustomize("repo/overlay", "../base")
    commit_all("https://example.com/fleet.git")
    assert "'repo/base'" in vaplint.check("repo").unread[0].reason
    monkeypatch.chdir("repo")
    monkeypatch.setattr(stage, "_run", lambda _: pytest.fail("kustomize was run again"))
    assert "'base'" in vaplint.check().unread[0].reason


@pytest.mark.parametrize(("path", "renderings"), [("values-prod.yaml", 1), ("README.md", 0), ("values.yaml", 3)])
def test_an_edit_beside_a_chart_renders_only_the_releases_that_it_can_change(path, renderings, monkeypatch):
    need("helm")
    switched_chart("guard", {"guard": False})
    write("guard/values-prod.yaml", {"guard": False, "size": 1})
    write("guard/values-staging.yaml", {"guard": False, "size": 2})
    assert verdicts(vaplint.check()) == []
    runs, run = [], stage._run
    monkeypatch.setattr(stage, "_run", lambda own: runs.append(own) or run(own))
    write(f"guard/{path}", {"guard": True})
    report = vaplint.check()
    assert (len(runs), bool(report.findings)) == (renderings, bool(renderings))
    assert report == vaplint.check(".", vaplint.Options(exhaustive=True))


READS_A_FILE = '{{ .Files.Get "switch.txt" }}'


@pytest.mark.parametrize(
    ("expression", "defaults", "given"),
    [
        ('.Files.Get "switch.txt"', {}, {}),
        ('(index . "Files").Get "switch.txt"', {}, {}),
        ('(get $ `Files`).Get "switch.txt"', {}, {}),
        ("tpl .Values.text .", {"text": READS_A_FILE}, {}),
        ("tpl .Values.text .", {}, {"text": READS_A_FILE}),
    ],
)
def test_an_edit_of_a_file_that_a_chart_reads_is_seen(expression, defaults, given):
    need("helm")
    local_chart("guard", f'{{{{ if eq ({expression}) "on" }}}}\n{text_of(policy(), binding())}{{{{ end }}}}', defaults)
    write("release.yaml", local_release("guard", values=given))
    write("guard/switch.txt", "off")
    assert verdicts(vaplint.check()) == []
    write("guard/switch.txt", "on")
    assert verdicts(vaplint.check()) == [("error", "guard", "guard/templates/all.yaml")]


def test_no_cache_writes_nothing(builds):
    assert process("check", "--no-cache", "repo").returncode == 1
    assert not os.path.exists(cache.cache_folder())


@pytest.mark.parametrize("damage", [lambda _: b"", lambda old: old[:-1], lambda old: old[:60] + b"?" * 9 + old[69:]])
def test_a_damaged_entry_is_rendered_again(builds, damage):
    builds()
    for entry in entries():
        entry.write_bytes(damage(entry.read_bytes()))
    assert [builds(), builds()] == [1, 0]


def test_a_cache_that_cannot_be_written_costs_only_time(builds, monkeypatch):
    write("file", "")
    monkeypatch.setenv("XDG_CACHE_HOME", os.path.abspath("file"))
    assert [builds(), builds()] == [1, 1]


def test_an_entry_is_private_and_shows_nothing_of_a_secret(builds):
    builds()
    assert len(entries()) == 3  # the build, and the lists of needed builds and tools
    for entry in entries():
        assert [stat.S_IMODE(path.stat().st_mode) for path in (entry, *entry.parents[:2])] == [0o600, 0o700, 0o700]
        content = entry.read_bytes()
        assert not any(word in content for word in (b"hunter2", base64.b64encode(b"hunter2hunter2"), b"Secret"))
        with pytest.raises(zlib.error):
            zlib.decompress(content[48:])


def test_the_entries_that_were_used_longest_ago_go_first(monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 2500)
    store = cache.RenderCache()
    for key in (b"a", b"b", b"c"):
        store.put(key, os.urandom(1000))
    for entry in entries():
        os.utime(entry, (0, 0))
    assert store.get(b"a") and store.get(b"c")
    store.trim()
    assert [bool(store.get(key)) for key in (b"a", b"b", b"c")] == [True, False, True]


def run_that_adds(key, size):
    store = cache.RenderCache()
    store.put(key, os.urandom(size))
    store.trim()
    return sum(entry.stat().st_size for entry in entries())


@pytest.mark.parametrize("loses_tally", [False, True])
def test_many_small_runs_keep_the_cache_within_its_bound(loses_tally, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 50_000)
    sizes = []
    for number in range(200):
        sizes.append(run_that_adds(str(number).encode(), 500))
        if loses_tally:
            Path(cache.cache_folder(), "renders.growth").unlink()
    assert 45_000 < min(sizes[100:]) <= max(sizes) <= 50_000


def test_a_run_that_fits_into_the_room_that_the_last_trim_left_measures_no_entry(monkeypatch):
    run_that_adds(b"first", 500)
    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", lambda _: pytest.fail("the cache was measured"))
        store = cache.RenderCache()
        store.put(b"second", b"output")
        store.trim()
    assert store.get(b"first") and store.get(b"second")


def test_runs_can_share_the_cache_at_the_same_time(builds):
    with ThreadPoolExecutor(4) as pool:
        outputs = {(done.returncode, done.stdout) for done in pool.map(lambda _: process("check", "repo"), range(4))}
    assert ([code for code, _ in outputs], len(entries())) == ([1], 3)


def follow_once_it_exists(path, monkeypatch):
    """Holds back the following of deployers until a build has written to the file."""
    follow = Follower.follow

    def held_back(*arguments):
        for _ in range(3000):
            if os.path.exists(path) and os.path.getsize(path):
                return follow(*arguments)
            time.sleep(0.01)
        pytest.fail("no build was started")

    monkeypatch.setattr(Follower, "follow", held_back)


def test_an_outdated_build_starts_before_deployers_are_followed_and_runs_once(builds, monkeypatch):
    builds()
    write("repo/gate.yaml", policy(rules=[rule("nodes")]), binding())
    follow_once_it_exists("builds", monkeypatch)
    assert builds() == 1


def test_a_look_into_the_cache_does_not_wait_for_a_build_on_another_thread(monkeypatch):
    started, may_end = Event(), Event()

    def build(_):
        started.set()
        return b"built" if may_end.wait(10) else b"was waited for"

    monkeypatch.setattr(stage, "_run", build)
    runner = stage.Runner(None)
    run = partial(runner.run, stage.Stage(("kustomize",), {}))
    with ThreadPoolExecutor() as pool:
        ahead = pool.submit(run)
        started.wait()
        assert isinstance(runner.without_running(run), stage.NotCached)
        may_end.set()
    assert ahead.result() == runner.without_running(run) == b"built"


def test_the_tools_of_the_last_run_are_asked_for_their_versions_on_another_thread(builds, monkeypatch):
    asked, ask = [], stage.Runner.ask_version

    def recorded(runner, tool):
        asked.append((tool, current_thread() is main_thread()))
        ask(runner, tool)

    monkeypatch.setattr(stage.Runner, "ask_version", recorded)
    assert (builds(), asked) == (1, [])
    assert (builds("v2"), asked) == (1, [("kustomize", False)])


def test_a_build_that_is_no_longer_needed_is_stopped_and_forgotten(builds, monkeypatch):
    builds()
    write("repo/gate.yaml", obj("v1", "ConfigMap", "plain"))
    script = f"""import os, sys, time
if sys.argv[1] == "build":
    print(os.getpid(), file=open({os.path.abspath("started")!r}, "a"), flush=True)
    time.sleep(100)"""
    install_fake("kustomize", script, monkeypatch)
    with monkeypatch.context() as first_run:
        follow_once_it_exists("started", first_run)
        assert vaplint.check("repo") == vaplint.check("repo", vaplint.Options(cache=False))
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path("started").read_text()), 0)
    monkeypatch.setattr(Follower, "render_from_cache", lambda *_: pytest.fail("the build is still on the list"))
    assert verdicts(vaplint.check("repo")) == []


FILES = st.sampled_from(["apps/a.yaml", "apps/b.yaml", "chart/templates/all.yaml", "chart/templates/b.yaml"])
TEXTS = st.sampled_from(
    [
        text_of(policy(), binding()),
        text_of(policy(rules=[rule("ingresses")]), binding()),
        text_of(webhook()),
        text_of(webhook(failurePolicy="Ignore")),
        "kind: [",
    ]
)
EDITS = st.tuples(st.sampled_from(["write", "write", "delete", "rename"]), FILES, FILES, TEXTS)


@settings(max_examples=settings().max_examples // 10)
@given(st.lists(EDITS, min_size=2, max_size=4))
def test_a_cached_report_equals_a_fresh_one_after_any_edit(edits):
    need("kustomize", "helm")
    for folder in ("apps", "chart"):
        shutil.rmtree(folder, ignore_errors=True)
    write("apps/a.yaml", policy(), binding())
    local_chart("chart", text_of(webhook("other")))
    write("clusters/prod/sync.yaml", flux("apps", "./apps", targetNamespace="apps"), local_release("chart"))
    kustomize("overlay", "../apps/a.yaml")
    write("clusters/test/sync.yaml", flux("overlay", "./overlay"))
    vaplint.check()
    for action, path, other, text in edits:
        if action == "write" or not os.path.exists(path):
            write(path, text)
            os.utime(path, (0, 0))
        elif action == "delete":
            os.remove(path)
        else:
            os.replace(path, other)
        twins = (vaplint.Options(cache=False), vaplint.Options(exhaustive=True))
        assert [vaplint.check()] * 2 == [vaplint.check(".", options) for options in twins]


@pytest.mark.parametrize(
    ("message", "is_kept"),
    [
        ("no field resources.limits.memory", True),
        ("ResourceQuota is unknown", True),
        ("no space left on device", False),
    ],
)
def test_a_failure_is_kept_unless_it_is_the_machines(builds, monkeypatch, message, is_kept):
    install_fake("kustomize", f"import sys\nsys.exit(0 if sys.argv[1] == 'version' else {message!r})", monkeypatch)
    runs, run = [], stage._run
    monkeypatch.setattr(stage, "_run", lambda own: runs.append(own) or run(own))
    first = vaplint.check("repo")
    runs.clear()
    assert message in first.unread[0].reason
    assert (vaplint.check("repo"), not runs) == (first, is_kept)
