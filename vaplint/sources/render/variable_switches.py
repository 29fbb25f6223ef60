"""Finds the chart values that switch a gate or a deployer, and are encrypted or variables such as `${ENABLED}`.

helm would take such a text for true.
"""

from collections.abc import Iterable
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple

from vaplint.model.documents import dig
from vaplint.model.locations import Keys, Unread
from vaplint.model.matching import is_encrypted, is_unknown_value
from vaplint.model.releases import ChartRelease, ValuesLayer
from vaplint.sources.apply import Apply, Chart
from vaplint.sources.deployers import FOLLOWED_KINDS
from vaplint.sources.gate_keys import dependency_switches, deploying_dependency_switches
from vaplint.sources.kinds import Kinds
from vaplint.sources.render.chart_files import ChartFiles
from vaplint.sources.render.chart_gates import gate_files, subcharts_of
from vaplint.sources.render.chart_helpers import helpers_of, templates_of, with_only
from vaplint.sources.render.values_read import conditions_in, is_named_by, is_tested_by
from vaplint.sources.setup import Setup
from vaplint.sources.values import leaves_of


def with_unknown_switches(apply: Apply, source: Chart, chart: ChartFiles | None, setup: Setup) -> tuple[Apply, Chart]:
    """Marks each such value as unknown, and lists it as not read. `chart` is None when it is not at hand."""
    release = source.release
    patterns = [own for engine in setup.engines if engine.models_chart(release) for own in engine.chart_switches()]
    if not (patterns or (chart and _may_have_switches(chart, setup))):
        return apply, source
    values = release.value()
    variables = [keys for keys in leaves_of(values) if is_unknown_value(dig(values, *keys))]
    in_chart = _switches_among(variables, setup.gates, chart, dependency_switches(chart, setup)) if chart else []
    switches = [
        keys
        for keys in variables
        if keys in in_chart or any(fnmatchcase(".".join(keys), pattern) for pattern in patterns)
    ]
    others = [keys for keys in variables if keys not in switches]
    # The chart's own gates do not depend on these, so they stay known to them.
    of_deployers = _switches_among(others, FOLLOWED_KINDS, chart, deploying_dependency_switches(chart)) if chart else []
    if not switches and not of_deployers:
        return apply, source
    layers = (ValuesLayer({}, release.place_of(*keys), unknown=keys) for keys in switches)
    unread = [_not_read(release, keys, "gate") for keys in switches]
    unread += (_not_read(release, keys, "deployer") for keys in of_deployers)
    source = replace(source, release=replace(release, layers=(*release.layers, *layers)))
    return replace(apply, source=source, unread=(*apply.unread, *unread)), source


def _may_have_switches(chart: ChartFiles, setup: Setup) -> bool:
    has_dependencies = chart.dependencies or chart.subcharts
    return bool(has_dependencies or gate_files(chart, setup.gates) or gate_files(chart, FOLLOWED_KINDS))


def _switches_among(
    variables: list[Keys], kinds: Kinds, chart: ChartFiles, of_dependencies: Iterable[Keys]
) -> list[Keys]:
    """Returns those that switch one of the dependencies, or a file that may put out an object of these kinds."""
    if not variables:
        return []
    switches, texts = set(of_dependencies), _gate_texts(chart, kinds)
    return [keys for keys in variables if keys in switches or any(own.is_switched_by(keys) for own in texts)]


class _GateText(NamedTuple):
    name: str  # of a file that may put out a gate
    text: str  # its own, and that of the helpers on the way to the gate
    tested: str  # the helpers that its conditions call; any value that they print can decide those

    def is_switched_by(self, keys: Keys) -> bool:
        own = _as_seen_by(self.name, keys)
        if not own:
            return False
        return is_tested_by(self.text, own) or is_tested_by(self.tested, own) or is_named_by(self.tested, own)


@lru_cache(maxsize=256)  # a chart may have many releases
def _gate_texts(chart: ChartFiles, gates: Kinds) -> list[_GateText]:
    if not (with_gates := gate_files(chart, gates)):
        return []
    helpers = helpers_of(chart)
    gate_helpers = helpers.making(gates)
    found = []
    for name, file in (templates_of(chart) | with_gates).items():
        called = [text for helper, text in helpers.called_by(file.text).items() if helper in gate_helpers]
        if called or name in with_gates:
            text = "\n".join((with_only(gate_helpers, file.text), *called))
            found.append(_GateText(name, text, "\n".join(helpers.called_by(conditions_in(text)).values())))
    return found


def _as_seen_by(name: str, keys: Keys) -> Keys:
    """Returns the keys by which the file of this name knows a value, or none if it belongs to another subchart."""
    subcharts = subcharts_of(name)
    if keys[:1] == ("global",):
        return keys
    return keys[len(subcharts) :] if keys[: len(subcharts)] == subcharts else ()


def _not_read(release: ChartRelease, keys: Keys, what: str) -> Unread:
    why, advice = "is a variable that is not in the input", "check the cluster with --cluster"
    if is_encrypted(release.value(*keys)):
        why, advice = "is encrypted", "check a decrypted copy"
    reason = f"the chart value {'.'.join(keys)} may switch a {what}, and {why}"
    return Unread(release.place_of(*keys).locate(), reason, advice=advice)
