"""The way back from a field of a predicted object to the value that decides it."""

from collections.abc import Mapping, Sequence

from vaplint.model.documents import Place, Provenance
from vaplint.model.locations import KeyPath, Location
from vaplint.model.records import record
from vaplint.model.releases import ChartRelease


@record
class Source:
    keys: tuple[str, ...]  # of a chart value
    is_copy: bool = True  # False when the value only switches the field on, or is a part of its text


@record(eq=False)
class CatalogOrigin:
    release: ChartRelease
    sources: Mapping[KeyPath, Source]
    at_run_time: bool = False  # the chart's controller registers the object
    provenance: Provenance = "helm"

    def sources_of(self, keys: KeyPath) -> list[tuple[Source, KeyPath]]:
        """Returns the values that decide a field, nearest first, each with the field's keys below that value."""
        depths = (depth for depth in range(len(keys), -1, -1) if keys[:depth] in self.sources)
        return [(self.sources[keys[:depth]], keys[depth:]) for depth in depths]

    def written_at(self, keys: KeyPath) -> Place:
        for source, below in self.sources_of(keys):
            if self.release.value(*source.keys) is not None:
                return self.release.place_of(*source.keys).at(*(below if source.is_copy else ()))
        return self.release.version_place

    def switches(self, gate: KeyPath) -> list[Place]:
        names = (source.keys for source, _ in self.sources_of((*gate, "failurePolicy")))
        return [self.release.place_of(*keys) for keys in names if self.release.value(*keys) is not None]

    def locate(self, keys: KeyPath) -> Location:
        return self.written_at(keys).locate()

    def comments(self) -> Sequence[tuple[str, Location]]:
        return self.release.document.origin.comments()
