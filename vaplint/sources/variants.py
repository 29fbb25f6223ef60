"""A local chart with the values that no deployer gives it: its own, one environment's, or the config's."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from vaplint.model.documents import Place
from vaplint.sources.apply import Apply, Chart
from vaplint.sources.layout import cluster_named_by
from vaplint.sources.render import chart_folder
from vaplint.sources.render.chart_files import ChartFiles
from vaplint.sources.setup import Setup
from vaplint.sources.values import Values
from vaplint.sources.values_names import WORD_VALUES, has_word_values
from vaplint.sources.walk import CHART_NAME, Listing, is_beside_chart


def chart_apply(
    folder: str, files: Sequence[str], setup: Setup, name: str = "", namespace: str = "", *, has_variants: bool = False
) -> Apply:
    """Returns the chart in `folder` with these values files."""
    show, values = setup.files.show, Values(setup.files)
    definition = Place(setup.files.stub(os.path.join(folder, CHART_NAME)))
    for path in files:
        values.file(Place(setup.files.stub(path)), path)
    release = values.release(
        chart=os.path.basename(folder),
        repository="",
        version=definition,
        name=name or os.path.basename(folder),
        namespace=namespace,
        values_place=values.layers[-1].place if values.layers else definition,
    )
    label = f"chart {show(folder)}" + (f" with {', '.join(map(show, files))}" if files else "")
    source = Chart(
        replace(release, document=definition.document), folder, has_deployer=False, has_variants=has_variants
    )
    return Apply(source=source, label=label, uses=tuple(files), unread=tuple(values.unread))


def values_files(listing: Listing, charts: Mapping[str, ChartFiles], setup: Setup) -> Iterator[tuple[str, str]]:
    """Yields each values file with the folder of the chart that it belongs to. `charts` are by their folders."""
    yield from (own for chart in charts.values() for own in chart_folder.values_of_dependencies(chart).items())
    inside = {path: folder for folder, chart in charts.items() for path in chart_folder.values_files(chart, setup).own}
    by_name: dict[str, list[str]] = {}
    for folder in charts:
        by_name.setdefault(os.path.basename(folder), []).append(folder)
    for path in listing.manifests if charts else ():
        if path in inside:
            yield path, inside[path]
            continue
        # Elsewhere, a file belongs to the chart that its path names, as envs/prod/guard/values.yaml does.
        parts = os.path.splitext(path[len(listing.root) :])[0].split(os.sep)
        is_named_after_chart = parts[-1] in by_name and cluster_named_by(tuple(parts[:-1]))  # envs/prod/guard.yaml
        if (is_named_after_chart or has_word_values(parts)) and chart_folder.may_hold_values(path):
            named = {folder for part in parts[-2:] for folder in by_name.get(WORD_VALUES.sub("", part), ())}
            outside = (folder for folder in sorted(named) if path not in charts[folder].paths)
            own = [folder for folder in outside if chart_folder.takes_values(charts[folder], path, setup)]
            is_defaults = is_beside_chart(path)
            yield from ((path, folder) for folder in own if not is_defaults)
