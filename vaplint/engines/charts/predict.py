"""Turns an entry and a release into the objects that the cluster gets."""

from collections.abc import Iterator
from typing import Any

from vaplint.engines.charts.entries import Match
from vaplint.engines.charts.expressions import Result, Scope
from vaplint.engines.charts.origin import CatalogOrigin
from vaplint.model.documents import Document
from vaplint.model.engines import Prediction
from vaplint.model.locations import Unread
from vaplint.model.releases import ChartRelease

_ADVICE = "render the chart with --allow-network"


def predict(match: Match, release: ChartRelease) -> Prediction:
    entry = match.entry
    scope = Scope(entry, match.version, release)
    everywhere = scope.touched(entry.get("unmodelled", ()))

    def documents(forms: Any, at_run_time: bool = False) -> tuple[Document, ...]:
        results = (scope.decided_by(own, [everywhere]) for own in _flattened(scope.evaluate(forms)))
        return tuple(
            Document(
                own.value,
                CatalogOrigin(release, own.sources, at_run_time),
                doubt=release.doubt or min((why for _, why in own.doubts), default=""),
            )
            for own in results
        )

    rendered = documents(entry.get("objects", []))
    at_run_time = documents([part["objects"] for part in entry.get("runtime", ())], at_run_time=True)
    unread = tuple(
        Unread(
            release.place_of(*key.split(".")).locate(),
            f"the value {key} of the chart {release.chart} may change its gates, and is not modelled",
            advice=_ADVICE,
        )
        for key in sorted(scope.unmodelled)
    )
    return Prediction(rendered, at_run_time, match.assumptions, unread, has_gates=entry.get("has_gates", True))


def _flattened(result: Result) -> Iterator[Result]:
    if isinstance(result.value, list):
        for item in result.items():
            yield from _flattened(item)
    elif isinstance(result.value, dict):
        yield result
