"""The kinds that Kubernetes serves without a CRD."""

from functools import cache

from vaplint.model.records import record
from vaplint.settings.data import read_rules
from vaplint.settings.versions import Version, lower_bound, version_of


@record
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


def is_served(group: str, version: str, kind: str, kubernetes: Version) -> bool | None:
    """Says whether that release of Kubernetes can serve the kind in this API version.

    It returns None for a kind that no release has, which only a CRD or an aggregated API can bring.
    """
    data = read_rules("kubernetes")
    optional = {api: kinds[kind] for api, kinds in data["optional_kinds"].items() if kind in kinds}
    if span := optional.get(f"{group}/{version}"):
        first, _, last = span.partition("-")
        return lower_bound(first) <= kubernetes <= version_of(last or "9999.0")
    if stable := built_in_kinds().get((group, kind)):
        first = next((text for text, kinds in data["since"].items() if kind in kinds), "1.0")
        return version in stable.versions and lower_bound(first) <= kubernetes
    return False if any(api.startswith(f"{group}/") for api in optional) else None
