"""Looks in the input for the signs that profiles list, such as a distribution's node labels."""

import os
from collections.abc import Iterable, Iterator, Mapping
from fnmatch import fnmatchcase

from vaplint.boot.profiles import built_in_profile
from vaplint.model.documents import Document
from vaplint.model.snapshot import Snapshot
from vaplint.settings.data import distribution_ids

Signal = Mapping[str, str]


def detect_distributions(source: Snapshot, version: str) -> tuple[str, ...]:
    signs = {
        name: [signal for signal in built_in_profile(name)["detect"] if shows(signal, source, version)]
        for name in distribution_ids()
    }
    return tuple(
        name
        for name, signals in signs.items()
        if any(not signs.get(signal.get("unless_detected", "")) for signal in signals)
    )


def shows(signal: Signal, source: Snapshot, version: str = "") -> bool:
    if "version" in signal:
        return fnmatchcase(version, signal["version"])
    if "file" in signal:
        return any(path.endswith(os.sep + signal["file"]) for path in source.paths)
    return any(_fits(signal, document) for document in _candidates(signal, source))


def _candidates(signal: Signal, source: Snapshot) -> Iterator[Document]:
    found: Iterable[Document]
    if "group" in signal:
        found = source.objects.in_group(signal["group"])
    else:
        pattern = next((signal[key] for key in ("name", "label", "annotation", "value") if key in signal), "")
        pattern = pattern or signal["field"].rpartition(".")[2]
        found = source.objects.find([signal["kind"]], [max(pattern.split("*"), key=len)])
    for document in found:
        if signal.get("kind", document.kind) == document.kind:
            yield document


def _fits(signal: Signal, document: Document) -> bool:
    values = [""]
    if "field" in signal:
        values = [document.text_at(*signal["field"].split("."))]
    for key, entries in (("label", document.labels), ("annotation", document.annotations)):
        if key in signal:
            values = [value for name, value in entries.items() if fnmatchcase(name, signal[key])]
    named = fnmatchcase(document.name, signal.get("name", "*"))
    return named and any(fnmatchcase(value, signal.get("value", "*")) for value in values)
