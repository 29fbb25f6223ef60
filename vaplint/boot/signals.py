"""Looks in the input for the signs that profiles list, such as a distribution's node labels."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any

from vaplint.boot.profiles import built_in_profile
from vaplint.model.documents import Document, dig
from vaplint.model.snapshot import Snapshot
from vaplint.settings.data import Tables, distribution_ids

Signal = Mapping[str, str]


def detect_distributions(source: Snapshot, version: str, tables: Tables) -> tuple[str, ...]:
    signs = {
        name: [signal for signal in built_in_profile(name, tables).get("detect", ()) if shows(signal, source, version)]
        for name in distribution_ids()
    }
    # A sign that several distributions share gives way only to one that is a distribution's own.
    sure = [name for name, signals in signs.items() if any("unless_detected" not in signal for signal in signals)]

    def counts(signal: Signal) -> bool:
        rival = signal.get("unless_detected", "")
        return not any(fnmatchcase(name, rival) for name in sure)

    return tuple(name for name, signals in signs.items() if any(map(counts, signals)))


def shows(signal: Signal, source: Snapshot, version: str = "") -> bool:
    if "version" in signal:
        return fnmatchcase(version, signal["version"])
    if "file" in signal:
        return bool(source.paths_ending_in(signal["file"]))
    return any(_fits(signal, document) for document in _candidates(signal, source))


def _candidates(signal: Signal, source: Snapshot) -> Iterator[Document]:
    found: Iterable[Document]
    if "group" in signal:
        found = source.objects.in_group(signal["group"])
    else:
        pattern = next((signal[key] for key in ("name", "label", "annotation", "value") if key in signal), "")
        word = max(pattern.partition("[")[0].split("*"), key=len) or signal.get("field", "").rpartition(".")[2]
        found = source.objects.find([signal["kind"]], [word] if word else ())
    for document in found:
        if signal.get("kind", document.kind) == document.kind:
            yield document


def _fits(signal: Signal, document: Document) -> bool:
    if "lacks" in signal and any(_values_at(document.data, signal["lacks"].split("."))):
        return False
    values = [""]
    if "field" in signal:
        values = list(_values_at(document.data, signal["field"].split(".")))
    for key, entries in (("label", document.labels), ("annotation", document.annotations)):
        if key in signal:
            values = [value for name, value in entries.items() if fnmatchcase(name, signal[key])]
    named = fnmatchcase(document.name, signal.get("name", "*"))
    return named and any(fnmatchcase(value, signal.get("value", "*")) for value in values)


def _values_at(data: Any, keys: Sequence[str]) -> Iterator[str]:
    """Yields the field's value as text, if it is set. The key `*` stands for each item of a list."""
    if not keys:
        yield from [str(data)] if data else ()
    elif keys[0] == "*":
        for item in data if isinstance(data, list) else ():
            yield from _values_at(item, keys[1:])
    else:
        yield from _values_at(dig(data, keys[0]), keys[1:])
