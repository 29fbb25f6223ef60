"""Tells apart releases that have the same settings and are written in different places."""

from collections.abc import Hashable, Iterator

from vaplint.model.documents import Document, Place, dig
from vaplint.model.objects import IGNORE_ANNOTATION
from vaplint.model.releases import ChartRelease
from vaplint.sources.render.origins import DerivedOrigin, KustomizeOrigin


def places_of(release: ChartRelease) -> Hashable:
    """Two releases share a job only if this is equal, since findings point at these places and are suppressed there."""
    places = dict.fromkeys((*(layer.place for layer in release.layers), release.values_place))
    written = tuple((place.locate(), *_patches_below(place)) for place in places)
    document = release.document
    return written, tuple(document.origin.comments()), document.annotations.get(IGNORE_ANNOTATION)


def _patches_below(place: Place) -> Iterator[Document]:
    """A mapping is located in its base, although an overlay's patch may set the values in it."""
    origin = place.document.origin
    if isinstance(origin, DerivedOrigin):
        yield from _patches_below(origin.written_at(place.keys))
    elif isinstance(origin, KustomizeOrigin):
        yield from (patch for patch in origin.patches if dig(patch.data, *place.keys) is not None)
        if origin.source:
            yield from _patches_below(Place(origin.source, place.keys))
