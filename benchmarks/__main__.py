"""Runs whole processes side by side, and prints each ratio beside its target, if it has one."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import click

from benchmarks import inputs

Command = Sequence[str | Path]
POLICY = Path(__file__).with_name("policy.rego")


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


@dataclass(frozen=True)
class Row:
    what: str
    ratio: float
    at_least: float = 0
    at_most: float = float("inf")
    detail: str = ""

    @property
    def has_target(self) -> bool:
        return self.at_least > 0 or self.at_most < float("inf")


def once(command: Command, expected: int) -> Cost:
    """A wrong exit code would mean that the work was not done."""
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != expected:
        raise click.ClickException(f"{command} exited with {child.returncode}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10))


def side_by_side(runs: int, *commands: tuple[Command, int]) -> list[Cost]:
    """Medians, with the commands taking turns."""
    rounds = [[once(*command) for command in commands] for _ in range(runs)]
    return [
        Cost(statistics.median(c.seconds for c in costs), statistics.median(c.megabytes for c in costs))
        for costs in zip(*rounds, strict=True)
    ]


def vaplint(path: Path, expected: int = 1) -> tuple[Command, int]:
    return [Path(sys.executable).with_name("vaplint"), "check", path], expected


def against_conftest(what: str, path: Path, target: float, memory: bool = False) -> Iterator[Row]:
    grep = ["grep", "-rlF", "ValidatingAdmissionPolicy.none", path]
    ours, theirs, floor = side_by_side(3, vaplint(path), (["conftest", "test", "--policy", POLICY, path], 1), (grep, 1))
    detail = f"{ours.seconds:.2f} s, {theirs.seconds:.1f} s; {ours.seconds / floor.seconds:.0f}x grep"
    yield Row(f"{what}: times faster than conftest", theirs.seconds / ours.seconds, at_least=target, detail=detail)
    if memory:
        detail = f"{ours.megabytes:.0f} MB, {theirs.megabytes:.0f} MB"
        yield Row(f"{what}: share of conftest's memory", ours.megabytes / theirs.megabytes, at_most=0.5, detail=detail)


def repository(folder: Path) -> Iterator[Row]:
    inputs.repository(folder)
    size = sum(path.stat().st_size for path in folder.rglob("*.yaml"))
    yield from against_conftest(f"5,000 files, {size / 1e6:.0f} MB", folder, 20)


def small(folder: Path) -> Iterator[Row]:
    inputs.small(folder / "clean", at_fault=False)
    inputs.small(folder / "faulty", at_fault=True)
    base = [sys.executable, "-c", "import click, yaml"], 0
    floor, *costs = side_by_side(21, base, vaplint(folder / "clean", 0), vaplint(folder / "faulty"))
    for what, cost in zip(("no gate at fault", "a finding"), costs, strict=True):
        detail = f"{cost.seconds:.3f} s, {floor.seconds:.3f} s"
        yield Row(f"small repo, {what}: times the imports", cost.seconds / floor.seconds, detail=detail)


def dumps(folder: Path) -> Iterator[Row]:
    for suffix, target in (("yaml", 15), ("json", 3)):
        inputs.dump(folder / f"dump.{suffix}", 100_000_000)
        yield from against_conftest(f"100 MB {suffix.upper()} dump", folder / f"dump.{suffix}", target, memory=True)


def scaling(folder: Path) -> Iterator[Row]:
    for scale in (1, 10):
        inputs.many_gates(folder / str(scale), scale)
    tenth, whole = side_by_side(3, vaplint(folder / "1"), vaplint(folder / "10"))
    detail = f"{whole.seconds:.2f} s, {tenth.seconds:.2f} s"
    yield Row("ten times the gates: time", whole.seconds / tenth.seconds, at_most=12, detail=detail)
    yield Row("ten times the gates: memory", whole.megabytes / tenth.megabytes, at_most=12)


def overlays(folder: Path) -> Iterator[Row]:
    in_turn = ["sh", "-ec", 'for folder; do kustomize build "$folder"; done', "sh", *inputs.overlays(folder)]
    ours, all_built = side_by_side(3, vaplint(folder), (in_turn, 0))
    detail = f"{ours.seconds:.2f} s, {all_built.seconds:.1f} s"
    yield Row("200 overlays: share of building all", ours.seconds / all_built.seconds, detail=detail)


BENCHMARKS: dict[str, Callable[[Path], Iterator[Row]]] = {
    benchmark.__name__: benchmark for benchmark in (small, repository, dumps, scaling, overlays)
}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(BENCHMARKS)))
def main(names: tuple[str, ...]) -> None:
    """Needs conftest and kustomize on PATH. Exits with 1 if a target is missed."""
    missed = False
    for name in names or BENCHMARKS:
        with tempfile.TemporaryDirectory() as folder:
            for row in BENCHMARKS[name](Path(folder)):
                holds = row.at_least <= row.ratio <= row.at_most
                target = f">= {row.at_least:g}" if row.at_least else f"<= {row.at_most:g}"
                verdict = f"{target:<8}{'ok' if holds else 'MISSED'}" if row.has_target else ""
                print(f"{row.what:<54}{row.ratio:7.2f}  {verdict:<16}{row.detail}", flush=True)
                missed |= not holds
    sys.exit(missed)


main()
