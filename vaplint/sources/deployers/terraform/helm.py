"""The resource helm_release."""

import json
import os
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from vaplint.model.documents import Place, items_at, value_at
from vaplint.model.locations import InputError, Keys, Unread
from vaplint.model.releases import ValuesLayer, as_text
from vaplint.sources.apply import Apply, Chart
from vaplint.sources.deployers.paths import local_chart
from vaplint.sources.deployers.terraform.decoding import decode
from vaplint.sources.deployers.terraform.folders import RULES
from vaplint.sources.deployers.terraform.reading import Reader
from vaplint.sources.deployers.terraform.terms import UNKNOWN, Map, holds_unknown, is_unknown, place_at, source_of
from vaplint.sources.files import Files
from vaplint.sources.values import Values

_ADVICE = "check the cluster with --cluster"


def release_of(body: Map, place: Place, label: str, doubt: str, reader: Reader) -> Apply:
    fields, chart = source_of(body, place), _known(body, "chart")
    if not chart:
        unread = Unread(fields.at("chart").locate(), "the chart of this release is not known", advice=_ADVICE)
        return Apply(source=None, label=label, place=place, unread=(unread,), open_ended=True)
    repository = _known(body, "repository")
    folder = None if "://" in repository + chart else reader.inside(os.path.join(repository, chart))
    path = local_chart(folder) if folder else ""
    values = _Values(reader.setup.files, is_local=bool(path))
    given = body.get("values") or []
    for text in given if isinstance(given, list) else [UNKNOWN]:
        values.text(text, fields.at("values"))
    # A new value belongs in the last of the values, unless a setting wins over it.
    target = next((layer.place for layer in reversed(values.layers) if layer.unknown is None), fields.at("values"))
    for kind in RULES["settings"]:
        for entry in items_at(fields, kind) if not is_unknown(body.get(kind)) else [fields.at(kind)]:
            values.entry(entry, kind)
    release = values.release(
        chart=chart,
        repository=repository,
        version=fields.at("version"),
        name=_known(body, "name") or os.path.basename(chart),
        namespace=_known(body, "namespace") if body.get("namespace") else "default",
        values_place=target,
    )
    if body.get("postrender"):
        doubt = "a post-renderer may change what the chart renders"
        values.unread.append(Unread(fields.at("postrender").locate(), "the post-renderer was not run", advice=_ADVICE))
    version = "" if is_unknown(release.version) else release.version
    release = replace(release, document=fields.document, version=version, doubt=doubt)
    source = Chart(release, path, skip_crds=body.get("skip_crds") is True)
    created = release.namespace if body.get("create_namespace") is True else ""
    return Apply(source=source, label=label, place=place, creates_namespace=created, unread=tuple(values.unread))


def _known(body: Map, key: str) -> str:
    return "" if is_unknown(body.get(key)) else str(as_text(body.get(key)))


class _Values(Values):
    def __init__(self, files: Files, *, is_local: bool) -> None:
        super().__init__(files)
        self._kept = re.compile(RULES["kept_in_local_charts" if is_local else "kept_in_remote_charts"])

    def text(self, text: Any, place: Place) -> None:
        if getattr(text, "file", ""):
            self.file(place, text.file)
            return
        try:
            value = decode(text, self._files) if isinstance(text, str) else text
        except InputError as error:
            self.unknown(place_at(error.location) if error.location else place, "this text, which is not valid YAML,")
            return
        if isinstance(value, dict):
            self._add(ValuesLayer(value, source_of(value, place)))
        elif value is not None:
            self.unknown(place, "this expression")

    def entry(self, entry: Place, kind: str) -> None:
        name, value = value_at(entry, "name"), value_at(entry, "value")
        if not isinstance(name, str) or is_unknown(name):
            self.unknown(entry, f"this {kind}")
            return
        place = place_at(entry.at("value").locate())
        if kind in ("set_sensitive", "set_wo"):
            value = UNKNOWN
        if isinstance(value, list) and kind == "set_list":
            value = "{" + ",".join(map(as_text, value)) + "}" if not holds_unknown(value) else value
        if holds_unknown(value) or value_at(entry, "type") == "literal":
            self.literal(place, name, value)
            self._add(self.layers.pop())
        else:
            as_string = kind == "set_string" or value_at(entry, "type") == "string"
            self.setting(place, name, "null" if value is None else str(as_text(value)), as_string=as_string)

    def _add(self, layer: ValuesLayer) -> None:
        """Adds what is known of a layer, and marks each key whose value is not."""
        gaps: list[Keys] = []
        self.layers.append(replace(layer, values=self._without_gaps(layer.values, (), gaps)))
        self.layers += (ValuesLayer({}, layer.place, unknown=keys) for keys in gaps)
        if gaps:
            names = ", ".join(".".join(keys) or "further keys" for keys in gaps)
            reason = f"only Terraform can work out the chart values for {names}"
            self.unread.append(Unread(layer.place.at(*gaps[0]).locate(), reason, advice=_ADVICE))

    def _without_gaps(self, values: Mapping[str, Any], above: Keys, gaps: list[Keys]) -> dict[str, Any]:
        result = {}
        for key, value in values.items():
            if is_unknown(key):
                gaps.append(above)
            elif isinstance(value, dict):
                result[key] = self._without_gaps(value, (*above, key), gaps)
            else:
                gaps += [(*above, key)] if holds_unknown(value) else []
                # A placeholder would pass for `true` in a switch, and does not fit where a map or a list belongs.
                is_gap = value == UNKNOWN or (isinstance(value, list) and UNKNOWN in value)
                if not is_gap or self._kept.fullmatch(key):
                    result[key] = json.loads(json.dumps(value))
        return result
