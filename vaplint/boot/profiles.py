"""Boot profiles: the built-in ones and the user's."""

from collections.abc import Mapping
from typing import Any

from vaplint.model.locations import InputError
from vaplint.model.requests import OCCASIONS, BootRequest, Occasion
from vaplint.settings.builtin_kinds import kind_of_resource
from vaplint.settings.data import Tables, read_rules
from vaplint.settings.validation import load_checked
from vaplint.settings.versions import Version, lower_bound

Profile = Mapping[str, Any]  # valid against rules/profiles/profile.schema.json


def built_in_profile(name: str, tables: Tables = read_rules) -> Profile:
    profile: Profile = tables(f"profiles/{name}")
    return profile


def load_profile(path: str) -> Profile:
    document = load_checked(path, "profiles/profile")
    seen = set()
    for index, entry in enumerate(document.data["requests"]):
        key = (entry["id"], entry.get("since"), entry.get("until"))
        if key in seen:
            raise InputError(f"the id {entry['id']!r} is used twice", document.locate("requests", index, "id"))
        seen.add(key)
    return document.data


def applies_to(entry: Mapping[str, Any], version: Version) -> bool:
    """`since` is the first version that sends the request, and `until` the first that does not."""
    return lower_bound(entry.get("since", "0.0")) <= version < lower_bound(entry.get("until", "9999.0"))


def occasions_in(entry: Mapping[str, Any]) -> tuple[Occasion, ...]:
    """Returns the occasions on which the request is sent, the most common first."""
    when = entry.get("when", "restart")
    named = [when] if isinstance(when, str) else when
    return tuple(occasion for occasion in OCCASIONS if occasion in named)


def boot_request(entry: Mapping[str, Any], profile: str, doubt: str = "", guessed: bool = False) -> BootRequest:
    resource, _, subresource = entry["resource"].partition("/")
    name, name_prefix = _exact_or_prefix(entry.get("name"))
    user, user_prefix = _exact_or_prefix(entry.get("user"))
    groups = entry.get("groups")
    occasions = occasions_in(entry)
    is_namespace = (entry["group"], resource) == ("", "namespaces")
    return BootRequest(
        id=entry["id"],
        operation=entry["operation"],
        group=entry["group"],
        version=entry["version"],
        resource=resource,
        subresource=subresource,
        kind=entry.get("kind") or kind_of_resource(entry["group"], resource),
        namespace="" if is_namespace else entry.get("namespace", ""),
        name=name,
        name_prefix=name_prefix,
        labels=entry.get("labels"),
        varying_labels=tuple(entry.get("varying_labels", ())),
        user=user,
        user_prefix=user_prefix,
        groups=None if groups is None else tuple(dict.fromkeys((*groups, "system:authenticated"))),
        impact=entry["impact"],
        when=occasions[0],
        also_when=occasions[1:],
        effect=entry.get("effect", ""),
        source=entry.get("source", ""),
        profile=profile,
        doubt=doubt,
        guessed=guessed,
        provides=tuple(entry.get("provides", ())),
        patience=entry.get("patience", 0),
        deadline=entry.get("deadline", 0),
        equivalent_versions=tuple(entry.get("equivalent_versions", ())),
    )


def _exact_or_prefix(text: str | None) -> tuple[str | None, str]:
    return (None, text[:-1]) if text and text.endswith("*") else (text, "")
