"""The files that a kustomization or a chart includes. They are judged as its parts, and not on their own."""

from collections.abc import Mapping

from vaplint.sources.render.chart_files import ChartFiles
from vaplint.sources.render.kustomization import Kustomization
from vaplint.sources.render.prepare import Preparer


def included_files(
    parts: Mapping[str, Kustomization], charts: Mapping[str, ChartFiles], preparer: Preparer
) -> set[str]:
    """`parts` and `charts` are by the files that define them."""
    used = {path for p in parts.values() for path in (*p.includes, *p.resources, *p.patches, *p.other_files)}
    used -= _in_a_ring({path: part.includes for path, part in parts.items()})
    used |= {path for path, part in parts.items() if part.is_component}
    for apply in (apply for part in parts.values() for apply in part.charts):
        used.update(*(job.paths for job in preparer.jobs(apply)))
    for chart in charts.values():
        used.update(*(subchart.paths for subchart in chart.subcharts.values()))
    return used


def _in_a_ring(includes: dict[str, list[str]]) -> set[str]:
    """Kustomizations that include each other have no top, and must not go unjudged for that."""
    included = {path for own in includes.values() for path in own}
    reached = [path for path in includes if path not in included]
    seen = set(reached)
    for path in reached:
        reached += (child for child in includes.get(path, ()) if child not in seen)
        seen.update(includes.get(path, ()))
    return includes.keys() - seen
