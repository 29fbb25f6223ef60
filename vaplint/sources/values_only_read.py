"""Tells the values files that a deployer gives to a chart from those that it only reads."""

import os
from collections.abc import Iterable, Iterator, Sequence

from vaplint.model.matching import has_placeholder
from vaplint.sources.applied import Applied
from vaplint.sources.apply import Chart
from vaplint.sources.entries import Entry
from vaplint.sources.gate_keys import keys_of_gates
from vaplint.sources.render.chart_files import ChartFiles
from vaplint.sources.render.prepare import Preparer
from vaplint.sources.setup import Setup
from vaplint.sources.values_keys import values_keys


def only_read(
    variants: Iterable[Entry], deployed: Sequence[Applied], preparer: Preparer, setup: Setup
) -> Iterator[str]:
    """Yields the files that may switch a gate of their chart, and that the deployers give to no chart that is known.

    Terraform may take a host name from such a file, and an ApplicationSet may take its chart's path from a cluster.
    """
    charts = [(own.apply, own.apply.source.release.chart) for own in deployed if isinstance(own.apply.source, Chart)]
    given = {path for apply, name in charts if not has_placeholder(name) for path in apply.uses}
    # A deployer of the same chart may work its values out from the file.
    names = {os.path.basename(name) for _, name in charts}
    for variant in (own for own in variants if own.path not in given and os.path.basename(own.chart) not in names):
        chart = preparer.chart_files(variant.chart)
        if isinstance(chart, ChartFiles) and chart.name not in names:
            keys, _ = values_keys(variant.path, setup.files)
            yield from [variant.path] if keys & keys_of_gates(chart, setup) else ()
