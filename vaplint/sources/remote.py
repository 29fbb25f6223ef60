"""What a deployer can say about a source in another repository, beyond its address."""

from collections.abc import Callable

from vaplint.model.records import record
from vaplint.model.releases import ChartRelease
from vaplint.sources.apply import Apply, Chart, Objects, Remote


@record(eq=False, kw_only=True)
class GitChart(Chart):
    """A chart at a path of another git repository."""

    remote: Remote


@record(kw_only=True)
class RemoteFolder(Remote):
    """A path whose contents decide how it is applied."""

    chart: Apply | None = None  # what is applied if it holds a chart
    # Says, of a path below it, whether that file is applied. With None, all are, and so are its kustomizations.
    selects: Callable[[str], bool] | None = None
    components: tuple[str, ...] = ()


@record(kw_only=True)
class Installed(Objects):
    """A chart whose objects are part of another rendering. An engine still reads its values."""

    release: ChartRelease
