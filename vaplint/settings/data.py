"""The data files that ship in `rules/`. The tests hold each to its schema, so they are trusted here."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from vaplint.parse import load_data

# importlib.resources would add a tenth to the start-up time.
RULES = Path(import_module("vaplint.rules").__path__[0])
UPSTREAM = "kubernetes"
NETWORKS = "networks"
Tables = Callable[[str], Any]  # returns a data file by its name, as `read_rules` does


@cache
def read_rules(name: str) -> Any:
    return load_data((RULES / f"{name}.yaml").read_text(encoding="utf-8"))


def rule_ids() -> list[str]:
    return list(read_rules("checks"))


def earlier_rules(name: str) -> Any:
    """Returns a data file as it was when baselines of format versions 1 and 2 were written."""
    return read_rules("baseline-tables").get(name, {"id": name.removeprefix("profiles/"), "requests": []})


@cache
def distribution_ids() -> list[str]:
    return sorted({path.stem for path in (RULES / "profiles").glob("*.yaml")} - {UPSTREAM, NETWORKS})


def profile_signals() -> Iterator[Mapping[str, str]]:
    """Yields each sign that a built-in profile looks for in the input."""
    for profile in (read_rules(f"profiles/{name}") for name in (UPSTREAM, NETWORKS, *distribution_ids())):
        yield from profile.get("detect", ())
        for entry in profile["requests"]:
            yield from (signal for key in ("unless", "only_with", "certain_with") for signal in entry.get(key, ()))


def system_namespaces() -> list[str]:
    return list(read_rules("kubernetes")["system_namespaces"])
