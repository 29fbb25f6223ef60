"""Runs each small repository in `tests/cases/*/`, with and without `--exhaustive`.

A case is a YAML file with these keys.

about       what it shows
files       the repository, as paths and their contents; $PORT is a port on loopback that nothing may call
links       symbolic links, as paths and their targets
origin      commits the files to a git repository with this remote
run         a bash script; the default is `vaplint check`
exit        the exit code, or a list of those allowed
has, lacks  patterns for the output, in which each run of white space is one space
"""

import os
import re
import select
import shlex
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support import ROOT, checked, cli, commit_all, need

CASES = sorted((ROOT / "tests" / "cases").glob("*/*.yaml"))
ONLY_CHECK = re.compile(r"vaplint check( --strict| --format \w+)*")


def unpack(case, root, port, monkeypatch):
    root.mkdir(parents=True)
    monkeypatch.chdir(root)
    for name in (*case["files"], *case.get("links", {})):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
    for name, content in case["files"].items():
        Path(name).write_bytes(content if isinstance(content, bytes) else content.replace("$PORT", str(port)).encode())
    for name, target in case.get("links", {}).items():
        Path(name).symlink_to(target)
    if "origin" in case:
        commit_all(case["origin"])


def run_script(script, flags):
    """Returns the exit code and the output. Each `vaplint check` in the script gets `flags` too."""
    program = f"{shlex.quote(sys.executable)} -m vaplint"
    function = f'vaplint() {{ if [ "$1" = check ]; then {program} "$@" {flags}; else {program} "$@"; fi; }}'
    command = ["bash", "-c", f"set -o pipefail\n{function}\nexport -f vaplint\n{script}"]
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=300, check=False
    )
    return done.returncode, done.stdout.decode(errors="replace").replace(os.path.dirname(os.getcwd()), "")


@pytest.mark.parametrize("path", CASES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_case(path, tmp_path, monkeypatch):
    need("kustomize", "helm", "git")
    case = yaml.safe_load(path.read_text(encoding="utf-8"))
    script = case.get("run", "vaplint check")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        unpack(case, tmp_path / "fast" / "repo", port, monkeypatch)
        if ONLY_CHECK.fullmatch(script):
            checked()
            result = cli(*script.split()[1:])
            code, output = result.exit_code, result.output
        else:
            code, output = run_script(script, "")
            unpack(case, tmp_path / "plain" / "repo", port, monkeypatch)
            assert run_script(script, "--exhaustive") == (code, output)
        assert not select.select([listener], [], [], 0)[0], "a connection was opened"
    output = " ".join(output.split())
    assert "Traceback (most recent" not in output
    assert code in (case["exit"] if isinstance(case["exit"], list) else [case["exit"]]), output
    assert re.search(case.get("has", ""), output)
    assert "lacks" not in case or not re.search(case["lacks"], output)
