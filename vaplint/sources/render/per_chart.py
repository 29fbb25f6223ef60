"""Keeps what is worked out for a chart, which may have many releases and values files."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from vaplint.sources.render.chart_files import ChartFiles
from vaplint.sources.setup import Setup

T = TypeVar("T")


def once_per_chart(work: Callable[[ChartFiles, Setup], T]) -> Callable[[ChartFiles, Setup], T]:
    """Each load reads its own charts, so the chart alone is the key, and the result goes when the chart does."""
    results: WeakKeyDictionary[ChartFiles, T] = WeakKeyDictionary()

    @wraps(work)
    def kept(chart: ChartFiles, setup: Setup) -> T:
        if chart not in results:
            results[chart] = work(chart, setup)
        return results[chart]

    return kept
