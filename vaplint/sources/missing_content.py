"""Programs, templates and a chart's data whose content is not in the checkout, so that no search could show a gate."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import replace

from vaplint.model.locations import InputError, Unread
from vaplint.parse.withheld import is_withheld
from vaplint.sources.files import Files
from vaplint.sources.layout import is_in_fixture, is_program_or_template
from vaplint.sources.render.chart_files import ChartFiles
from vaplint.sources.walk import Listing, leads_out, parents


def missing_content(
    listing: Listing, charts: Mapping[str, ChartFiles], consumed: Container[str], files: Files
) -> Iterator[Unread]:
    """`charts` are by their folders. A deployer may have read a link that stays in the repository: it is `consumed`."""
    links = (path for path in listing.links_out if is_program_or_template(path) and path not in consumed)
    yield from (replace(leads_out(path, files), shows_gate=False) for path in links)
    programs = filter(is_program_or_template, listing.others)
    withheld = (path for path in listing.manifests if charts and is_withheld(files.content(path)))
    beside_charts = (path for path in withheld if not charts.keys().isdisjoint(parents(path, listing.root)))
    data = (path for chart in charts.values() for path in _withheld_data(chart))
    for path in (*programs, *beside_charts, *data):
        if (faults := _faults_of(path, files)) and not is_in_fixture(path, listing.root):
            yield from (replace(fault, broken=False, shows_gate=False) for fault in faults)


def _withheld_data(chart: ChartFiles) -> Iterator[str]:
    for _, own in chart.walk():
        yield from (file.path for name, file in own.files.items() if is_withheld(file.content) and own.may_read(name))


def _faults_of(path: str, files: Files) -> list[Unread]:
    try:
        content = files.read(path)
    except InputError as error:
        return [error.as_unread()]
    return list(files.index(path).file_faults) if is_withheld(content) else []
