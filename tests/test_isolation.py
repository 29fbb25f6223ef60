"""Judging does no I/O, no result holds a Secret, and no staged copy is left behind."""

import base64
import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import vaplint
from tests.support import (
    binding,
    checked,
    cli,
    flux,
    install_fake,
    kustomize,
    local_chart,
    local_release,
    need,
    obj,
    policy,
    rule,
    text_of,
    verdicts,
    webhook,
    write,
)

PASSWORD = "hunter2swordfish"
# An audit hook cannot be removed, so it gets a process of its own.
AUDITED = """
import os, sys
from vaplint import lint

events, phase, judge = set(), "load", lint.judge

def hook(event, arguments):
    if event in ("subprocess.Popen", "os.posix_spawn", "os.fork", "os.exec", "os.system"):
        events.add(f"{phase}:process")
    elif event in ("open", "os.listdir", "os.scandir") and not isinstance(arguments[0], int):
        if os.path.abspath(os.fsdecode(arguments[0] or ".")).startswith(os.getcwd()):
            events.add(f"{phase}:file")

def audited_judge(*arguments):
    global phase
    phase = "judge"
    return judge(*arguments)

lint.judge = audited_judge
sys.addaudithook(hook)
report = lint.check()
print(phase, *sorted(events), *sorted(finding.gate.name for finding in report.findings))
"""


@pytest.fixture(autouse=True)
def renderers():
    need("kustomize", "helm")


def overlay_and_chart():
    write("base/policy.yaml", policy("built"), binding("built"))
    kustomize("base", "policy.yaml", commonAnnotations={"a": "b"})
    local_chart("charts/guard", text_of(policy("templated"), binding("templated")))
    write("clusters/a/sync.yaml", flux("base", "./base"), local_release("charts/guard"))


def test_judging_starts_no_process_and_opens_no_file_of_the_repository():
    overlay_and_chart()
    done = subprocess.run([sys.executable, "-P", "-c", AUDITED], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["judge", "load:file", "load:process", "built", "templated"]


def test_two_runs_give_the_same_report():
    overlay_and_chart()
    report = vaplint.check()
    assert len(report.findings) == 2
    assert report == vaplint.check() == pickle.loads(pickle.dumps(report))


def hook_in(namespace):
    return webhook(clientConfig={"service": {"name": "hook", "namespace": namespace}}, rules=[rule()])


def secret(**data):
    encoded = {key: base64.b64encode(value.encode()).decode() for key, value in data.items()}
    return obj("v1", "Secret", "private", "flux-system", data=encoded)


def substitute_from():
    write("infra/hook.yaml", hook_in("${home}"))
    sync = flux("infra", "./infra", postBuild={"substituteFrom": [{"kind": "Secret", "name": "private"}]})
    write("clusters/a/sync.yaml", sync, secret(home=PASSWORD))


def values_from():
    local_chart("charts/hook", text_of(hook_in("HOME")).replace("HOME", "{{ .Values.home }}"), {"home": "hook"})
    release = local_release("charts/hook", valuesFrom=[{"kind": "Secret", "name": "private"}])
    write("clusters/a/sync.yaml", release, secret(**{"values.yaml": f"home: {PASSWORD}"}))


def secret_generator():
    substitute_from()
    sync = flux("infra", "./infra", postBuild={"substituteFrom": [{"kind": "Secret", "name": "private"}]})
    write("clusters/a/sync.yaml", sync)
    generator = {"name": "private", "namespace": "flux-system", "literals": [f"home={PASSWORD}"]}
    kustomize("clusters/a", "sync.yaml", secretGenerator=[generator], generatorOptions={"disableNameSuffixHash": True})


def same_file():
    write("all.yaml", obj("v1", "Secret", "private", stringData={"home": PASSWORD}), hook_in("hook"))


@pytest.mark.parametrize("repository", [substitute_from, values_from, secret_generator, same_file])
def test_no_result_holds_a_secret(repository):
    repository()
    report = checked()
    assert ("error", "hook") in [verdict[:2] for verdict in verdicts(report)]
    outputs = {"report": pickle.dumps(report).decode("latin-1")}
    for command in (
        *(f"check --format {name}" for name in ("text", "json", "sarif")),
        *("graph --format html", "recover", "fix", "inventory", "inventory --format json"),
    ):
        outputs[command] = cli(*command.split()).output
    forms = PASSWORD, base64.b64encode(PASSWORD.encode()).decode()
    assert [name for name, text in outputs.items() if "hook" not in text or any(form in text for form in forms)] == []


def test_sigterm_leaves_no_staged_copy(monkeypatch):
    write("repo/policy.yaml", policy(), binding())
    kustomize("repo", "policy.yaml", commonAnnotations={"a": "b"})
    temporary, seen = Path("temporary").absolute(), Path("seen").absolute()
    temporary.mkdir()
    script = f"""
import os, pathlib, signal, sys, time
if "build" not in sys.argv:
    sys.exit(print("v5.0.0"))
pathlib.Path({str(seen)!r}).write_text(" ".join(os.listdir({str(temporary)!r})))
parent = os.getppid()
os.kill(parent, signal.SIGTERM)
while os.getppid() == parent:
    time.sleep(0.05)
"""
    install_fake("kustomize", script, monkeypatch)
    command = [sys.executable, "-m", "vaplint", "check", "repo"]
    done = subprocess.run(command, env=os.environ | {"TMPDIR": str(temporary)}, timeout=60, check=False)
    assert (done.returncode, bool(seen.read_text()), list(temporary.iterdir())) == (143, True, [])
