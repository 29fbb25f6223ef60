"""Holds a deployer's object to the fields that vaplint knows, which `rules/deployers/` lists."""

from collections.abc import Iterator
from functools import cache

from vaplint.model.documents import Place, items_at, value_at
from vaplint.model.locations import Unread
from vaplint.settings.data import read_rules


def unknown_fields(place: Place, deployer: str, kind: str) -> Iterator[Unread]:
    """Yields an entry for each field that is neither followed nor known to leave the objects as they are."""
    known, parents = _known(deployer, kind)
    pending = [(place, "")]
    for holder, prefix in pending:
        pending += ((item, prefix) for item in items_at(holder))
        fields = value_at(holder)
        for key, value in fields.items() if isinstance(fields, dict) else ():
            if prefix + key in parents:
                pending.append((holder.at(key), f"{prefix}{key}."))
            elif value and prefix + key not in known:
                reason = f"vaplint does not follow the field {prefix}{key}, which may change what is applied"
                yield Unread(holder.at(key).locate(), reason, advice="check the rendered output", shows_gate=False)


def known_fields(deployer: str, kind: str) -> frozenset[str]:
    return _known(deployer, kind)[0]


@cache
def _known(deployer: str, kind: str) -> tuple[frozenset[str], frozenset[str]]:
    lists = read_rules(f"deployers/{deployer}")[kind]
    known = frozenset((*lists["followed"], *lists["harmless"]))
    return known, frozenset(path[:at] for path in known for at, letter in enumerate(path) if letter == ".")
