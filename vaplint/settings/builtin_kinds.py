"""The kinds that Kubernetes serves without a CRD."""

from dataclasses import dataclass
from functools import cache

from vaplint.settings.data import read_rules


@dataclass(frozen=True)
class BuiltInKind:
    plural: str
    namespaced: bool
    versions: tuple[str, ...]


@cache
def built_in_kinds() -> dict[tuple[str, str], BuiltInKind]:
    """By group and kind."""
    kinds: dict[tuple[str, str], BuiltInKind] = {}
    for api_version, scopes in read_rules("kubernetes")["kinds"].items():
        group, _, version = api_version.rpartition("/")
        for scope, plurals in scopes.items():
            for kind, plural in plurals.items():
                earlier = kinds[group, kind].versions if (group, kind) in kinds else ()
                kinds[group, kind] = BuiltInKind(plural, scope == "namespaced", (*earlier, version))
    return kinds


@cache
def kind_of_resource(group: str, resource: str) -> str:
    found = (kind for (own, kind), info in built_in_kinds().items() if (own, info.plural) == (group, resource))
    return next(found, "")
