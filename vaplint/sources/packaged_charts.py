"""Accounts for the chart archives that nothing in the input installs."""

import os
from collections.abc import Container, Iterator, Sequence

from vaplint.model.locations import Location, Unread
from vaplint.sources.clusters import NO_DEPLOYER, is_deployed_from_within
from vaplint.sources.follow import Follower
from vaplint.sources.layout import is_in_fixture
from vaplint.sources.render.chart_files import ChartFiles
from vaplint.sources.render.chart_gates import gate_files
from vaplint.sources.roots import Root
from vaplint.sources.values import ARCHIVE_NAME
from vaplint.sources.walk import Listing, is_dependency_folder


def unused_archives(
    listing: Listing, used: Container[str], roots: Sequence[Root], follower: Follower
) -> dict[str, str]:
    """Returns each with the reason that it is not applied, or with "" when someone may install it by hand."""
    paths = (path for path in listing.others if path.endswith(".tgz") and path not in used)
    named = {path: match[1] for path in paths if (match := ARCHIVE_NAME.fullmatch(os.path.basename(path)))}
    if named and is_deployed_from_within(roots):
        return dict.fromkeys(named, NO_DEPLOYER)
    sources = {chart.name for chart in follower.preparer.readable_charts(listing).values()} if named else set()

    def reason(path: str) -> str:
        folder = os.path.dirname(path)
        if is_dependency_folder(folder):
            return "it is a dependency of a chart that no cluster gets"
        if named[path] in sources:
            return "it is a package of a chart whose source is in the input"
        if follower.setup.files.is_file(os.path.join(folder, "index.yaml")):
            return "it is published in a chart repository"
        return "it belongs to a test or an example" if is_in_fixture(path, listing.root) else ""

    return {path: reason(path) for path in named}


def unread_archive(path: str, follower: Follower) -> Iterator[Unread]:
    """Several versions may lie side by side, so an archive is not judged as a chart's folder is."""
    setup, chart = follower.setup, follower.preparer.chart_files(path)
    # Other tools name their archives in the same way.
    if isinstance(chart, ChartFiles) and gate_files(chart, setup.gates):
        reason = "it is a packaged chart that shows a gate, and nothing in the input installs it"
        yield Unread(
            Location(setup.files.show(path)), reason, advice="name it under a cluster's `charts` in the config"
        )
