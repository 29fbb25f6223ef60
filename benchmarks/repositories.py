"""Repositories that need rendering: with an empty cache, and after an edit, against the first release."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import VAPLINT, Cost, Row, medians, once

FIRST_RELEASE = "0ecd1fa"
_WORKLOADS = r"^kind: (Deployment|HelmRelease)"


def install_first_release(folder: Path) -> Path:
    """Installs it from this checkout's history, and returns its command."""
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    source = f"git+{Path(__file__).parent.parent.as_uri()}@{FIRST_RELEASE}"
    subprocess.run([folder / "bin" / "pip", "install", "--quiet", source], check=True, capture_output=True)
    return folder / "bin" / "vaplint"


def an_application_of(checkout: Path) -> Path:
    """Returns the middle one of the files that hold a workload."""
    command = ["grep", "-rlE", "--include=*.yaml", _WORKLOADS, checkout]
    paths = sorted(subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines())
    return Path(paths[len(paths) // 2])


def cold_and_warm(name: str, checkout: Path, edited: Path, first: Path, cache: Path) -> Iterator[Row]:
    """The file `edited` is changed, so `checkout` must be a copy."""

    def run(program: Path) -> Cost:
        return once(["env", "-C", checkout, f"XDG_CACHE_HOME={cache}", program, "check"], None)

    def one_round() -> list[Cost]:
        shutil.rmtree(cache, ignore_errors=True)
        before = [run(VAPLINT), run(first)]
        edited.write_bytes(edited.read_bytes() + b"\n# edited\n")
        return [*before, run(VAPLINT)]

    cold, old, warm = medians([one_round() for _ in range(3)])
    for state, cost, target in (("empty cache", cold, 1), ("one edit", warm, 10)):
        detail = f"{cost.seconds:.1f} s, {old.seconds:.1f} s"
        yield Row(f"{name}, {state}: times faster", old.seconds / cost.seconds, at_least=target, detail=detail)
    yield Row(f"{name}, one edit: MB", warm.megabytes, at_most=300)
