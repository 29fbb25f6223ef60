"""The APIs that a chart may ask `.Capabilities` about. helm is told which of them the cluster serves."""

import re
from functools import cache, lru_cache

from vaplint.settings.builtin_kinds import built_in_kinds
from vaplint.sources.render.chart_files import ChartFiles

_API_VERSION = re.compile(rb"""["`]([a-z][\w-]*(?:\.[\w-]+)+/v\d\w*(?:/[A-Z]\w+)?)["`]""")


@lru_cache(maxsize=256)
def asked_apis(chart: ChartFiles) -> frozenset[str]:
    if b"APIVersions" not in chart.templates:
        return frozenset()
    return frozenset(map(bytes.decode, _API_VERSION.findall(chart.templates))) - built_in_apis()


@cache
def built_in_apis() -> frozenset[str]:
    """A cluster tells helm of each API version, and of each kind in it."""
    kinds = (
        (f"{group}/{version}".lstrip("/"), kind)
        for (group, kind), info in built_in_kinds().items()
        for version in info.versions
    )
    return frozenset(name for api, kind in kinds for name in (api, f"{api}/{kind}"))
