"""Tells the values files that a deployer gives to a chart from those that it only reads."""

import os
from collections.abc import Iterable, Iterator, Sequence

from vaplint.model.locations import InputError
from vaplint.model.matching import has_placeholder
from vaplint.model.releases import ChartRelease, merge
from vaplint.sources.applied import Applied
from vaplint.sources.apply import Chart
from vaplint.sources.entries import Entry
from vaplint.sources.follow import Follower
from vaplint.sources.gate_keys import keys_of_gates
from vaplint.sources.render.chart_files import ChartFiles
from vaplint.sources.values_keys import KEYS_OF_ANY_FILE


def only_read(variants: Iterable[Entry], deployed: Sequence[Applied], follower: Follower) -> Iterator[str]:
    """Yields the files that may switch a gate of their chart, and with which the deployers have no chart judged.

    Terraform may take a host name from such a file, and an ApplicationSet may take its chart's path from a cluster.
    """
    releases = [(own, own.apply.source.release) for own in deployed if isinstance(own.apply.source, Chart)]
    for variant in variants:
        chart = follower.preparer.chart_files(variant.chart)
        if isinstance(chart, ChartFiles) and (values := _values_of_gates(variant.path, chart, follower)):
            names = chart.name, os.path.basename(variant.chart)
            if not _is_spent(variant.path, values, names, releases):
                yield variant.path


def _values_of_gates(path: str, chart: ChartFiles, follower: Follower) -> dict[str, object]:
    keys = keys_of_gates(chart, follower.setup) - KEYS_OF_ANY_FILE
    try:
        documents = follower.setup.files.mappings(path) if keys else []
    except InputError:
        return {}
    return {key: value for document in documents for key, value in document.data.items() if key in keys}


def _is_spent(
    path: str, values: dict[str, object], names: Sequence[str], releases: Sequence[tuple[Applied, ChartRelease]]
) -> bool:
    """A remote chart of the same name is probably the local one as it was published, and is not read."""
    namesakes = [(applied, release) for applied, release in releases if release.chart in names]
    others = ((applied, release) for applied, release in releases if release.chart not in names)
    if any(path in applied.apply.uses and not has_placeholder(release.chart) for applied, release in others):
        return True
    if not all(applied.job.lists_only for applied, _ in namesakes):
        return True
    given = [{key: value for key in values if (value := release.value(key)) is not None} for _, release in namesakes]
    is_kept = any(merge(own, values) == own for own in given)
    return not is_kept and any(merge(values, own) != merge(own, values) for own in given)
