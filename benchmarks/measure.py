"""Times whole processes."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import click

Command = Sequence[str | Path]
VAPLINT = Path(sys.executable).with_name("vaplint")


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


def once(command: Command, expected: int | None) -> Cost:
    """A wrong exit code would mean that the work was not done. None stands for either verdict."""
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in ((0, 1) if expected is None else (expected,)):
        raise click.ClickException(f"{command} exited with {child.returncode}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10))


def side_by_side(runs: int, *commands: tuple[Command, int]) -> list[Cost]:
    """Medians, with the commands taking turns."""
    return medians([[once(*command) for command in commands] for _ in range(runs)])


def medians(rounds: Sequence[Sequence[Cost]]) -> list[Cost]:
    return [
        Cost(statistics.median(c.seconds for c in costs), statistics.median(c.megabytes for c in costs))
        for costs in zip(*rounds, strict=True)
    ]


def vaplint(path: Path, expected: int = 1, command: str = "check") -> tuple[Command, int]:
    return [VAPLINT, command, "--no-cache", path], expected
