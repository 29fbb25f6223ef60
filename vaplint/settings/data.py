"""The data files that ship in `rules/`. The tests hold each to its schema, so they are trusted here."""

from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from vaplint.parse import load_data

# importlib.resources would add a tenth to the start-up time.
RULES = Path(import_module("vaplint.rules").__path__[0])


@cache
def read_rules(name: str) -> Any:
    return load_data((RULES / f"{name}.yaml").read_text(encoding="utf-8"))


def rule_ids() -> list[str]:
    return list(read_rules("checks"))


def distribution_ids() -> list[str]:
    return sorted(path.stem for path in (RULES / "profiles").glob("*.yaml") if path.stem != "kubernetes")


def system_namespaces() -> list[str]:
    return list(read_rules("kubernetes")["system_namespaces"])
