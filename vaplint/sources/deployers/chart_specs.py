"""The objects that a remote chart makes from entries of its values, such as the Applications of argocd-apps."""

from collections.abc import Mapping, Sequence

from vaplint.model.documents import Document, Place, dig
from vaplint.model.locations import KeyPath
from vaplint.model.records import record
from vaplint.model.releases import ChartRelease, ValuesLayer, without_nulls
from vaplint.sources.apply import Edits
from vaplint.sources.inner import Contents
from vaplint.sources.render.origins import DerivedOrigin
from vaplint.sources.render.patches import patches_of
from vaplint.sources.wrapper_table import TABLE


@record(eq=False)
class EntryOrigin(DerivedOrigin):
    """`place` is the entry, whose fields become the object's spec."""

    entry: KeyPath = ()  # where it is in the values
    layers: tuple[ValuesLayer, ...] = ()

    def written_at(self, keys: KeyPath) -> Place:
        """Returns the field in the last layer that has most of its path."""
        if keys[:1] != ("spec",):
            return self.place
        path = (*self.entry, *keys[1:])
        for depth in range(len(path), 0, -1):
            for layer in reversed(self.layers):
                if dig(layer.values, *path[:depth]) is not None:
                    return layer.place.at(*path)
        return self.place


def read(release: ChartRelease, edits: Sequence[Edits], contents: Contents) -> None:
    chart = TABLE["chart_specs"].get(release.chart)
    if not chart:
        return
    for key, made in chart["values"].items():
        for position, entry, place in release.entries_of(key):
            # An entry of a list states its own name.
            name = position if isinstance(position, str) else dig(entry, "name") or None
            if name is None or not isinstance(entry, Mapping):
                continue
            data = {
                "apiVersion": made["apiVersion"],
                "kind": made["kind"],
                "metadata": {"name": str(name), "namespace": entry.get("namespace") or release.namespace},
                "spec": {field: without_nulls(entry[field]) for field in made["spec"] if entry.get(field)},
            }
            origin = EntryOrigin(place, entry=(key, position), layers=release.layers)
            contents.documents.append(Document(data, origin, doubt=place.document.doubt))
    is_all_known = all(map(release.is_known, chart["values"]))
    is_patched = any(patch.may_change_deployers_of(release.chart) for patch in patches_of(edits))
    contents.open_ended |= not is_all_known or is_patched or any(map(release.value, chart["templates"]))
