"""Finds the chart values that switch a gate and are variables such as `${ENABLED}`, which helm would take for true."""

from dataclasses import replace
from fnmatch import fnmatchcase

from vaplint.model.documents import dig
from vaplint.model.locations import Unread
from vaplint.model.matching import is_variable
from vaplint.model.releases import ChartRelease, ValuesLayer
from vaplint.sources.apply import Apply, Chart
from vaplint.sources.render.chart_files import ChartFiles
from vaplint.sources.render.chart_gates import gate_files, subcharts_of
from vaplint.sources.render.values_read import is_tested_by
from vaplint.sources.setup import Setup
from vaplint.sources.values import leaves_of

Keys = tuple[str, ...]


def with_unknown_switches(apply: Apply, source: Chart, chart: ChartFiles | None, setup: Setup) -> tuple[Apply, Chart]:
    """Marks each such value as unknown, and lists it as not read. `chart` is None when it is not at hand."""
    release = source.release
    patterns = [own for engine in setup.engines if engine.models_chart(release) for own in engine.chart_switches()]
    files = gate_files(chart, setup.gates) if chart else {}
    if not (patterns or files):
        return apply, source

    def is_switch(keys: Keys) -> bool:
        if any(fnmatchcase(".".join(keys), pattern) for pattern in patterns):
            return True
        return any(is_tested_by(file.text, own) for name, file in files.items() if (own := _as_seen_by(name, keys)))

    values = release.value()
    switches = [keys for keys in leaves_of(values) if is_variable(dig(values, *keys)) and is_switch(keys)]
    if not switches:
        return apply, source
    layers = (ValuesLayer({}, release.place_of(*keys), unknown=keys) for keys in switches)
    unread = (_not_read(release, keys) for keys in switches)
    source = replace(source, release=replace(release, layers=(*release.layers, *layers)))
    return replace(apply, source=source, unread=(*apply.unread, *unread)), source


def _as_seen_by(name: str, keys: Keys) -> Keys:
    """Returns the keys by which the file of this name knows a value, or none if it belongs to another subchart."""
    subcharts = subcharts_of(name)
    if keys[:1] == ("global",):
        return keys
    return keys[len(subcharts) :] if keys[: len(subcharts)] == subcharts else ()


def _not_read(release: ChartRelease, keys: Keys) -> Unread:
    reason = f"the chart value {'.'.join(keys)} may switch a gate, and is a variable that is not in the input"
    return Unread(release.place_of(*keys).locate(), reason, advice="check the cluster with --cluster")
