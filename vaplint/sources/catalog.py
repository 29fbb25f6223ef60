"""Makes each unit once, however many clusters share it. A renderer is imported when it is first needed."""

import json
import os
from collections.abc import Sequence
from typing import Any

from vaplint.model.config import Options
from vaplint.model.documents import Document, Place
from vaplint.model.locations import InputError, Location, Unread
from vaplint.model.releases import ChartRelease
from vaplint.sources.files import Files
from vaplint.sources.pointers import Pointer
from vaplint.sources.render.kustomization import Kustomization, Reader, read_kustomization
from vaplint.sources.render.substitution import Variables
from vaplint.sources.units import Unit

# Where a pointer's own kustomization is staged. It is never on disk.
_WRAPPER = os.path.join(os.path.abspath(os.sep), "vaplint-wrapper")


class Catalog:
    def __init__(self, workspace: Files, options: Options) -> None:
        self.workspace = workspace
        self.options = options
        self.faults: list[Unread] = []
        self._kustomizations: dict[str, Kustomization | None] = {}
        self._units: dict[object, Unit] = {}

    def kustomization(self, folder: str) -> Kustomization | None:
        if folder not in self._kustomizations:
            self._kustomizations[folder] = None
            try:
                self._kustomizations[folder] = read_kustomization(folder, self.workspace, self.options.allow_network)
            except InputError as error:
                fault = error.as_unread()
                self.faults.append(Unread(fault.location, fault.reason, broken="template" not in fault.reason))
        return self._kustomizations[folder]

    def _unit(self, top: Kustomization, variables: Variables | None = None) -> Unit:
        from vaplint.sources.kustomize_unit import KustomizeUnit

        parts = [top]
        for part in parts:
            parts += (found for f in part.includes if (found := self.kustomization(f)) and found not in parts)
        return KustomizeUnit(parts, self.workspace, self.options.allow_network, variables)

    def kustomize(self, folder: str) -> Unit | None:
        if folder not in self._units and (top := self.kustomization(folder)):
            self._units[folder] = self._unit(top)
        return self._units.get(folder)

    def wrapped(self, pointer: Pointer, folder: str, members: Sequence[str]) -> Unit | None:
        """`members`, which are paths or URLs, with the pointer's patches and variables applied."""
        key = (tuple(members), json.dumps(pointer.edits), pointer.variables)
        if key not in self._units:
            data: dict[str, Any] = {**pointer.edits, "resources": list(map(_from_wrapper, members))}
            if isinstance(components := data.get("components"), list):
                data["components"] = [_from_wrapper(os.path.join(folder, str(name))) for name in components]
            try:
                top = Reader(_WRAPPER, pointer.place, data, self.workspace, self.options.allow_network).result
            except InputError as error:
                self.faults.append(error.as_unread())
                return None
            unit = self._unit(top, pointer.variables)
            unit.covers.discard(_WRAPPER)
            unit.label = self.workspace.show(folder)
            self._units[key] = unit
        return self._units[key]

    def chart(self, folder: str, release: ChartRelease) -> Unit:
        from vaplint.sources.chart_unit import ChartUnit

        layers = json.dumps([layer.values for layer in release.layers])
        key = (folder, release.chart, release.repository, release.version, release.name, release.namespace, layers)
        if key not in self._units:
            self._units[key] = ChartUnit(folder, release, self.workspace)
        return self._units[key]

    def bare_chart(self, folder: str) -> Unit | None:
        """A chart that nothing installs, with its default values."""
        try:
            document: Document = self.workspace.value(os.path.join(folder, "Chart.yaml"))
        except InputError as error:
            self.faults.append(Unread(error.location or Location(folder), error.reason))
            return None
        name, place = os.path.basename(folder), Place(document)
        return self.chart(folder, ChartRelease(name, "", "", name, "", document, place, place))


def _from_wrapper(member: str) -> str:
    return os.path.relpath(member, _WRAPPER) if os.path.isabs(member) else member
