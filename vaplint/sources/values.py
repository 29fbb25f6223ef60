"""A chart's values, in each shape that they come in: a map, a string, a file, an object or a single setting."""

import base64
import os
import re
from typing import Any

from vaplint.model.documents import Inventory, Place, text_at, value_at
from vaplint.model.locations import InputError, Unread
from vaplint.model.matching import has_placeholder
from vaplint.model.releases import ValuesLayer
from vaplint.parse import load_data
from vaplint.sources.files import Files


class Values:
    """Collects layers, later ones winning, and says which were not read."""

    def __init__(self, workspace: Files) -> None:
        self._workspace = workspace
        self.layers: list[ValuesLayer] = []
        self.faults: list[Unread] = []

    def unseen(self, place: Place, what: str) -> None:
        advice = "check the cluster with --cluster"
        self.faults.append(Unread(place.locate(), f"the chart values in {what} were not read", advice=advice))

    def inline(self, place: Place) -> None:
        self._add(value_at(place), place)

    def _add(self, value: Any, place: Place) -> None:
        if isinstance(value, str):
            if value.startswith("ENC["):
                return self.unseen(place, "this encrypted field")
            text = value
            try:
                value = load_data(text)
            except InputError as error:
                if has_placeholder(text):
                    return self.unseen(place, "this template")
                return self.faults.append(Unread(place.locate(), f"the chart values are {error.reason}", True))
        if isinstance(value, dict):
            self.layers.append(ValuesLayer(value, place))
        elif value is not None:
            self.unseen(place, "this field")
        return None

    def file(self, place: Place, folder: str | None, name: str) -> None:
        path = os.path.normpath(os.path.join(folder or "", name))
        if folder is None or not os.path.isfile(path):
            return self.unseen(place, name)
        try:
            document = self._workspace.value(path)
        except InputError as error:
            return self.faults.append(error.as_unread())
        return self.unseen(place, name) if "sops" in document.data else self.inline(Place(document))

    def setting(self, place: Place, path: str, value: Any) -> None:
        """As `helm --set`."""
        value = {"true": True, "false": False, "null": None}.get(value, value) if isinstance(value, str) else value
        for key in reversed(re.split(r"(?<!\\)\.", path)):
            name, indexed, _ = key.replace("\\.", ".").partition("[")
            value = {name: [value] if indexed else value}
        self.layers.append(ValuesLayer(value, place))

    def reference(self, place: Place, inventory: Inventory) -> None:
        """An entry of a HelmRelease's valuesFrom."""
        kind, name = text_at(place, "kind"), text_at(place, "name")
        key = text_at(place, "valuesKey") or "values.yaml"
        found = data_of(inventory, kind, name, place.document.namespace)
        if found is None or key not in found:
            if not value_at(place, "optional") or found is not None or kind == "Secret":
                self.unseen(place, f"{kind} {name}")
        elif target := text_at(place, "targetPath"):
            self.setting(place, target, found[key][0])
        else:
            self._add(*found[key])


def data_of(inventory: Inventory, kind: str, name: str, namespace: str) -> dict[str, tuple[str, Place]] | None:
    """A ConfigMap's or a Secret's entries. None when it is out of sight or encrypted."""
    # A generator adds a hash to the name.
    named = re.compile(rf"{re.escape(name)}(-[2456789bcdfghkmt]{{10}})?")
    stem = re.sub(r"-[2456789bcdfghkmt]{10}$", "", name)
    for document in inventory.find([kind], [stem]):
        elsewhere = namespace and document.namespace and namespace != document.namespace
        if not named.fullmatch(document.name) or elsewhere or "sops" in document.data:
            continue
        entries = {}
        for field in ("data", "stringData"):
            for key, text in document.strings_at(field).items():
                try:
                    plain = base64.b64decode(text).decode() if (kind, field) == ("Secret", "data") else text
                except ValueError:
                    return None
                entries[key] = (plain, Place(document, (field, key)))
        return entries
    return None
