"""Tells whether `helm package` makes, of a chart, an archive that a script installs."""

import re
from collections.abc import Sequence

from vaplint.model.locations import InputError
from vaplint.sources.files import Files
from vaplint.sources.scripts.words import UNKNOWN


def may_become(chart: str, archives: Sequence[str], files: Files) -> bool:
    """`chart` is a Chart.yaml. helm names an archive after the chart and its version, which an option may replace."""
    try:
        name = files.value(chart).text_at("name")
    except InputError:
        return True  # and the fault is reported when the chart is rendered
    with_version = re.compile(rf"{re.escape(name)}-v?\d")
    stated = (re.split(f"[{UNKNOWN}*]", archive)[0] for archive in archives)
    return any(f"{name}-v".startswith(start) or with_version.match(start) for start in stated)
