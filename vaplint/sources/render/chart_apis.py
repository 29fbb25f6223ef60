"""The APIs that a chart may ask `.Capabilities` about. helm is told which of them the cluster serves."""

import re
from functools import cache, lru_cache

from vaplint.parse.clues import contains
from vaplint.settings.builtin_kinds import built_in_kinds
from vaplint.sources.render.chart_files import ChartFiles

_API_VERSION = re.compile(rb"""["`]([a-z][\w-]*(?:\.[\w-]+)+/v\d\w*(?:/[A-Z]\w+)?)\\?["`]""")
_ASKING = b"APIVersions"
_ASKING_BY_NAME = re.compile(rb"""APIVersions(?!\.Has +\\?["`])""")  # the argument is a value or a variable


def asked_apis(chart: ChartFiles, values: bytes) -> frozenset[str]:
    """`values` are the deployer's, as JSON. They can name an API, or be templates that ask for one."""
    own, asks_by_name = _asked_by(chart)
    return own | _named_in(values) if asks_by_name or _ASKING in values else own


@lru_cache(maxsize=256)
def _asked_by(chart: ChartFiles) -> tuple[frozenset[str], bool]:
    """Returns the APIs that the chart names, and whether it may ask for one that its values name."""
    if not contains(chart.text, _ASKING):
        return frozenset(), False
    # With `tpl`, any file can be a template.
    files = (file for _, own in chart.walk() for name, file in own.files.items() if not name.startswith("templates/"))
    texts = [chart.templates, *(file.content for file in files if contains(file.content, _ASKING))]
    if asks_by_name := any(map(_ASKING_BY_NAME.search, texts)):
        texts.append(chart.default_values)
    return frozenset[str]().union(*map(_named_in, texts)), asks_by_name


def _named_in(text: bytes) -> frozenset[str]:
    return frozenset(map(bytes.decode, _API_VERSION.findall(text))) - built_in_apis()


@cache
def built_in_apis() -> frozenset[str]:
    """A cluster tells helm of each API version, and of each kind in it."""
    kinds = (
        (f"{group}/{version}".lstrip("/"), kind)
        for (group, kind), info in built_in_kinds().items()
        for version in info.versions
    )
    return frozenset(name for api, kind in kinds for name in (api, f"{api}/{kind}"))
