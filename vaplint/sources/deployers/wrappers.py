"""Objects and chart values that hold other objects. `rules/wrappers.yaml` lists them."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from vaplint.model.documents import Document, Place, dig, items_at, text_at, value_at
from vaplint.model.locations import InputError
from vaplint.parse import load_data
from vaplint.sources.apply import Apply, Chart, Objects
from vaplint.sources.deployers import chart_manifests, chart_sources, chart_specs, ocm, resource_sets
from vaplint.sources.deployers.deployer import Context, Deployer, label_of
from vaplint.sources.inner import Contents, each_text, with_field
from vaplint.sources.wrapper_table import WRAPPERS, held_in, misshapen_in


def _template(document: Document, contents: Contents, context: Context) -> None:
    """A parameter with no value stays a placeholder, since it is given when the Template is processed."""
    parameters = items_at(Place(document), "parameters")
    given = {text_at(entry, "name"): text_at(entry, "value") for entry in parameters if text_at(entry, "value")}

    def fill(text: str) -> Any:
        if (whole := re.fullmatch(r"\$\{\{(\w+)\}\}", text)) and whole[1] in given:
            try:
                return load_data(given[whole[1]])
            except InputError:
                return given[whole[1]]
        return re.sub(r"\$\{(\w+)\}", lambda match: given.get(match[1], match[0]), text)

    for place in held_in(document):
        data = value_at(place)
        if isinstance(data, dict) and (labels := document.strings_at("labels")):
            own = dig(data, "metadata", "labels")
            data = with_field(data, "metadata", "labels", (own if isinstance(own, dict) else {}) | labels)
        contents.add(each_text(data, fill), place)


def _provider_object(document: Document, contents: Contents, context: Context) -> None:
    spec = Place(document, ("spec",))
    actions = {text_at(item) for item in items_at(spec, "managementPolicies")}
    if text_at(spec, "managementPolicy") in ("Observe", "ObserveDelete") or (
        actions and actions <= {"Observe", "Delete", "LateInitialize"}
    ):
        return
    name = text_at(spec, "providerConfigRef", "name") or "default"
    for config in context.find(text_at(spec, "providerConfigRef", "kind") or "ProviderConfig", name):
        is_own = (config.group, config.name) == (document.group, name)
        if is_own and config.text_at("spec", "credentials", "source") == "Secret":
            contents.destination = name
    patched = any(
        value_at(entry, "patchesFrom") and not text_at(entry, "toFieldPath").startswith("metadata.")
        for entry in items_at(spec, "references")
        if "caBundle" not in text_at(entry, "toFieldPath")
    )
    for place in held_in(document):
        data = value_at(place)
        if isinstance(data, dict) and not dig(data, "metadata", "name"):
            data = with_field(data, "metadata", "name", document.name)
        contents.add(data, place, "Crossplane patches it from another object" if patched else "")


_READERS: dict[str, Callable[[Document, Contents, Context], None]] = {
    "policy": ocm.read_policy,
    "configuration-policy": ocm.read_configuration_policy,
    "resource-set": resource_sets.read,
    "template": _template,
    "provider-object": _provider_object,
}


def _read(document: Document, context: Context) -> Iterator[Apply]:
    if document.listed and document.text_at("metadata", "uid"):
        return  # a dump has the inner objects themselves
    entry, contents = WRAPPERS[document.group, document.kind], Contents(context.setup.gates)
    _READERS[entry["reader"]](document, contents, context)
    for place in misshapen_in(document):
        contents.skip(value_at(place), place, "this is neither a mapping nor a list, so it was not followed")
    yield from _applies(contents, label_of(entry["tool"], document), Place(document))


def _read_release(apply: Apply, context: Context) -> Iterator[Apply]:
    if isinstance(apply.source, Chart) and not apply.source.release.document.stored:
        release, contents = apply.source.release, Contents(context.setup.gates)
        chart_manifests.read(release, apply.edits, contents, context)
        chart_specs.read(release, apply.edits, contents)
        contents.open_ended |= chart_sources.may_apply_files(release, context.setup.repository)
        yield from _applies(contents, f"the manifests in the values of {release.name}", release.values_place)


def _applies(contents: Contents, label: str, place: Place) -> Iterator[Apply]:
    if contents.documents or contents.unread or contents.open_ended:
        yield Apply(
            source=Objects(tuple(contents.documents)) if contents.documents else None,
            label=label,
            place=place,
            destination=contents.destination,
            unread=tuple(dict.fromkeys(contents.unread)),
            open_ended=contents.open_ended,
        )


DEPLOYER = Deployer(read=_read, read_release=_read_release)
