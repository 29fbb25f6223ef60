"""A chart's values, in each shape that they come in: a map, a string, a file, an object or a single setting."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from typing import Any

from vaplint.model.documents import Place, dig, text_at, value_at
from vaplint.model.locations import InputError, Location, Unread
from vaplint.model.matching import has_placeholder, is_encrypted
from vaplint.model.releases import ChartRelease, ValuesLayer, merged_value
from vaplint.parse import TemplateError, load_all_data
from vaplint.sources.files import Files

ARCHIVE_NAME = re.compile(r"(.+?)-v?(\d+\.\d+\.\d+.*)\.tgz")  # the chart and its version
_LONGEST_LIST = 65536  # helm's own limit for an index
# A comma parts two settings, unless it is escaped or stands in a list.
_SETTING = re.compile(r"([^=,]+)=(\{[^}]*\}|(?:\\,|[^,])*)")
# In the order in which helm applies them, wherever they stand.
SETTING_FLAGS = ("--set-json", "--set", "--set-string", "--set-file", "--set-literal")


class Values:
    """Collects layers in the order in which the deployer gives them to helm, and says which were not read."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self.layers: list[ValuesLayer] = []
        self.unread: list[Unread] = []
        self.paths: list[str] = []

    def unknown(self, place: Place, what: str, below: tuple[str, ...] = ()) -> None:
        self.layers.append(ValuesLayer({}, place, unknown=below))
        reason = f"the chart values in {what} were not read"
        self.unread.append(Unread(place.locate(), reason, advice="check the cluster with --cluster"))

    def inline(self, place: Place) -> None:
        self.add(value_at(place), place)

    def add(self, value: Any, place: Place) -> None:
        if isinstance(value, str):
            self.file_text(value, place)
        else:
            self._add_mapping(value, place)

    def file_text(self, text: str, place: Place, conceal: Callable[[Any], Any] = lambda value: value) -> None:
        """Adds a text that the deployer gives to helm as a values file."""
        self._add_documents([(conceal(value), place) for value in self._documents_in(text, place)])

    def _add_documents(self, documents: Sequence[tuple[Any, Place]]) -> None:
        for number, (value, place) in enumerate(documents):
            self._add_mapping(value, place)
            if number:
                self.doubt_later_document(value, place)

    def doubt_later_document(self, value: Any, place: Place) -> None:
        """Only some versions of helm read the documents after the first, so each value that they set is in doubt."""
        if value:
            self.layers += (ValuesLayer({}, place, unknown=keys) for keys in leaves_of(value))
            self.unread.append(later_document(place.locate()))

    def _add_mapping(self, value: Any, place: Place) -> None:
        if isinstance(value, dict):
            self.layers.append(ValuesLayer(value, place))
        elif value is not None:
            self.unknown(place, "this field")

    def parsed(self, text: str, place: Place) -> Any:
        """Returns the first YAML document of a text, for a deployer that reads no other."""
        return next(iter(self._documents_in(text, place)), None)

    def _documents_in(self, text: str, place: Place) -> list[Any]:
        """Returns the value of each YAML document in a text, or records why there is none."""
        if is_encrypted(text):
            self.unknown(place, "this encrypted field")
            return []
        try:
            return load_all_data(text)
        except InputError as error:
            if has_placeholder(text):
                self.unknown(place, "this template")
            else:
                self._broken(place, Unread(place.locate(), f"the chart values are {error.reason}", True))
            return []

    def _broken(self, place: Place, fault: Unread) -> None:
        self.layers.append(ValuesLayer({}, place, unknown=()))
        self.unread.append(fault)

    def file(self, place: Place, path: str | None, *, optional: bool = False, name: str = "") -> None:
        """`path` is None when the file is in another repository. `name` is needed if `place` has more than that."""
        if path is None or not os.path.isfile(path):
            if path is None or not optional or has_placeholder(text_at(place)):
                self.unknown(place, name or text_at(place) or "this file")
            return
        self.paths.append(path)
        try:
            documents = self._files.mappings(path)
        except TemplateError:
            self.unknown(place, f"the template {self._files.show(path)}")
        except InputError as error:
            self._broken(place, error.as_unread())
        else:
            if any("sops" in document.data for document in documents):
                self.unknown(place, f"the encrypted file {self._files.show(path)}")
            else:
                self._add_documents([(document.data, Place(document)) for document in documents])

    def setting(self, place: Place, path: str, text: str, *, as_string: bool = False) -> None:
        """Adds one value, as `helm --set` or `--set-string` does. A comma in `text` is part of the value."""
        is_list = text.startswith("{") and text.endswith("}") and not has_placeholder(text)
        escaped = text if is_list else re.sub(r"(?<!\\),", r"\\,", text)
        items = [_typed(item, as_string) for item in (re.split(r"(?<!\\),", text[1:-1]) if is_list else [text])]
        flag = "" if has_placeholder(text) else f"--set{'-string' * as_string}={path}={escaped}"
        self._set(place, path, items if is_list else items[0], flag)

    def literal(self, place: Place, path: str, value: Any) -> None:
        """Adds one value as it is, as `helm --set-file` does."""
        self._set(place, path, value)

    def _set(self, place: Place, path: str, value: Any, flag: str = "") -> None:
        keys, names = _keys_in(path), names_in(path)
        if has_placeholder(path):
            known = () if is_encrypted(path) else takewhile(lambda name: not has_placeholder(name), names)
            self.unknown(place, "this setting, whose name is not known,", tuple(known))
            return
        # An index changes one item of the list that the earlier layers give.
        whole = _with(merged_value(self.layers, *names), keys[len(names) :], value)
        self.layers.append(ValuesLayer(_with(None, list(names), whole), place, flag))

    def release(
        self, *, chart: str, repository: str, version: Place, name: str, namespace: str, values_place: Place
    ) -> ChartRelease:
        """`chart` may also be a path, a URL, or `repository/chart`."""
        prefix, _, chart = chart.rstrip("/").rpartition("/")
        archive = ARCHIVE_NAME.fullmatch(chart)
        return ChartRelease(
            chart=archive[1] if archive else chart,
            repository=repository or prefix,
            version=archive[2] if archive else text_at(version),
            name=name,
            namespace=namespace,
            document=values_place.document,
            version_place=version,
            values_place=values_place,
            layers=tuple(self.layers),
        )


def later_document(location: Location) -> Unread:
    reason = "these chart values have several YAML documents; helm 4 merges them, and helm 3 reads only the first"
    return Unread(location, reason, advice="join them into one")


def leaves_of(value: Any, above: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    """Yields the keys of each value that is not a mapping."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from leaves_of(inner, (*above, key))
    else:
        yield above


def settings_in(argument: str) -> list[tuple[str, str]]:
    """Returns the path and the text of each setting in the argument of one `--set`."""
    return _SETTING.findall(argument)


def names_in(path: str) -> tuple[str, ...]:
    """Returns the keys of a setting's path, up to its first index."""
    return tuple(map(str, takewhile(lambda key: isinstance(key, str), _keys_in(path))))


def _keys_in(path: str) -> list[str | int]:
    keys: list[str | int] = []
    for part in re.split(r"(?<!\\)\.", path):
        keys.append(part.partition("[")[0].replace("\\.", "."))
        keys += (min(int(index), _LONGEST_LIST) for index in re.findall(r"\[(\d{1,9})\]", part))
    return keys


def _typed(text: str, as_string: bool) -> Any:
    text = re.sub(r"\\([{},])", r"\1", text)
    if as_string:
        return text
    if re.fullmatch(r"0|-?[1-9]\d{0,17}", text):
        return int(text)
    return {"true": True, "false": False, "null": None}.get(text.lower(), text)


def _with(holder: Any, keys: list[str | int], value: Any) -> Any:
    if not keys:
        return value
    key, inner = keys[0], _with(dig(holder, keys[0]), keys[1:], value)
    if isinstance(key, str):
        return {**(holder if isinstance(holder, dict) else {}), key: inner}
    items = [*(holder if isinstance(holder, list) else ())]
    return [*items[:key], *[None] * (key - len(items)), inner, *items[key + 1 :]]
