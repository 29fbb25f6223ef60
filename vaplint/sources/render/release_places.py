"""Tells apart releases that have the same settings and are written in different places."""

from collections.abc import Hashable, Iterator

from vaplint.model.documents import Place, dig
from vaplint.model.objects import IGNORE_ANNOTATION
from vaplint.model.releases import ChartRelease
from vaplint.parse import FileOrigin
from vaplint.sources.render.origins import DerivedOrigin, KustomizeOrigin


def places_of(release: ChartRelease) -> Hashable:
    """Two releases share a job only if this is equal, since findings point at these places and are suppressed there."""
    places = dict.fromkeys((*(layer.place for layer in release.layers), release.values_place))
    written = tuple(tuple(_written_at(place)) for place in places)
    document = release.document
    return written, tuple(document.origin.comments()), document.annotations.get(IGNORE_ANNOTATION)


def _written_at(place: Place) -> Iterator[Hashable]:
    """Yields where a mapping stands, and each patch that sets values in it."""
    origin = place.document.origin
    if isinstance(origin, FileOrigin):
        # Its line would take another reading of the file.
        yield origin.chunk.source.path, origin.chunk.start, origin.document, origin.prefix, place.keys
    elif isinstance(origin, DerivedOrigin):
        yield from _written_at(origin.written_at(place.keys))
    elif isinstance(origin, KustomizeOrigin) and origin.source:
        yield from _written_at(Place(origin.source, place.keys))
        yield from (patch for patch in origin.patches if dig(patch.data, *place.keys) is not None)
    else:
        yield place.locate()
