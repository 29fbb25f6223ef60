"""Runs whole processes side by side, and prints each ratio beside its target, if it has one."""

import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import click

from benchmarks import inputs, repositories
from benchmarks.measure import Row, side_by_side, vaplint

POLICY = Path(__file__).with_name("policy.rego")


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
    for (what, target), cost in zip((("no gate at fault", 3), ("a finding", 5)), costs, strict=True):
        detail = f"{cost.seconds:.3f} s, {floor.seconds:.3f} s"
        yield Row(f"small repo, {what}: times the imports", cost.seconds / floor.seconds, at_most=target, detail=detail)


def dumps(folder: Path) -> Iterator[Row]:
    for suffix, target in (("yaml", 15), ("json", 3)):
        inputs.dump(folder / f"dump.{suffix}", 100_000_000)
        yield from against_conftest(f"100 MB {suffix.upper()} dump", folder / f"dump.{suffix}", target, memory=True)


def tenfold(
    what: str, folder: Path, write: Callable[[Path, int], None], count: int, command: str, expected: int
) -> Iterator[Row]:
    sizes = [folder / f"{what}-{scale}" for scale in (1, 10)]
    for path, scale in zip(sizes, (1, 10), strict=True):
        write(path, count * scale)
    tenth, whole = side_by_side(3, *(vaplint(path, expected, command) for path in sizes))
    detail = f"{whole.seconds:.2f} s, {tenth.seconds:.2f} s"
    yield Row(f"{command}, ten times the {what}: time", whole.seconds / tenth.seconds, at_most=12, detail=detail)
    yield Row(f"{command}, ten times the {what}: memory", whole.megabytes / tenth.megabytes, at_most=12)


def scaling(folder: Path) -> Iterator[Row]:
    yield from tenfold("gates", folder, inputs.many_gates, 1, "check", 1)


def webhooks(folder: Path) -> Iterator[Row]:
    yield from tenfold("webhooks", folder, inputs.conditional_webhooks, 20, "check", 1)
    yield from tenfold("webhooks", folder, inputs.conditional_webhooks, 20, "graph", 0)


def helmfiles(folder: Path) -> Iterator[Row]:
    yield from tenfold("helmfiles", folder, inputs.helmfiles, 10, "check", 1)


def releases(folder: Path) -> Iterator[Row]:
    yield from tenfold("releases", folder, inputs.releases, 100, "check", 1)


def fix(folder: Path) -> Iterator[Row]:
    yield from tenfold("policies", folder, inputs.policies, 5, "fix", 0)
    yield from tenfold("overlays", folder, inputs.overlays_of_a_faulty_base, 3, "fix", 0)


def overlays(folder: Path) -> Iterator[Row]:
    in_turn = ["sh", "-ec", 'for folder; do kustomize build "$folder"; done', "sh", *inputs.overlays(folder)]
    ours, all_built = side_by_side(3, vaplint(folder), (in_turn, 0))
    detail = f"{ours.seconds:.2f} s, {all_built.seconds:.1f} s"
    yield Row("200 overlays: share of building all", ours.seconds / all_built.seconds, detail=detail)


def fleet(folder: Path) -> Iterator[Row]:
    first, edited = repositories.install_first_release(folder / "first"), inputs.fleet(folder / "fleet")
    yield from repositories.cold_and_warm("generated fleet", folder / "fleet", edited, first, folder / "cache")


def checkouts(parent: Path, folder: Path) -> Iterator[Row]:
    first = repositories.install_first_release(folder / "first")
    for checkout in sorted(filter(Path.is_dir, parent.iterdir())):
        copy = Path(shutil.copytree(checkout, folder / "copies" / checkout.name, symlinks=True))
        edited = repositories.an_application_of(copy)
        yield from repositories.cold_and_warm(checkout.name, copy, edited, first, folder / "cache")


BENCHMARKS: dict[str, Callable[[Path], Iterator[Row]]] = {
    benchmark.__name__: benchmark
    for benchmark in (small, repository, dumps, scaling, webhooks, helmfiles, releases, fix, overlays, fleet)
}


@click.command()
@click.option("--checkouts", "parent", type=click.Path(exists=True, path_type=Path), help="A folder of repositories.")
@click.argument("names", nargs=-1, type=click.Choice(list(BENCHMARKS)))
def main(names: tuple[str, ...], parent: Path | None) -> None:
    """Needs conftest, kustomize, helm and helmfile on PATH. Exits with 1 if a target is missed."""
    missed = False
    for benchmark in [
        *(BENCHMARKS[name] for name in names or BENCHMARKS),
        *([partial(checkouts, parent)] if parent else ()),
    ]:
        with tempfile.TemporaryDirectory() as folder:
            for row in benchmark(Path(folder)):
                holds = row.at_least <= row.ratio <= row.at_most
                target = f">= {row.at_least:g}" if row.at_least else f"<= {row.at_most:g}"
                verdict = f"{target:<8}{'ok' if holds else 'MISSED'}" if row.has_target else ""
                print(f"{row.what:<64}{row.ratio:7.2f}  {verdict:<16}{row.detail}", flush=True)
                missed |= not holds
    sys.exit(missed)


main()
