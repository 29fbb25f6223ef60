"""Lists the commands in scripts and pipelines that install or change a gate. They are searched, and never run."""

from collections.abc import Container, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from vaplint.model.locations import Unread
from vaplint.sources.layout import is_in_fixture
from vaplint.sources.render.chart_files import ChartFiles
from vaplint.sources.scripts.pipeline_steps import faults_of_steps
from vaplint.sources.scripts.selection import Scripts, manifests_with_commands, programs_with_commands
from vaplint.sources.setup import Setup
from vaplint.sources.walk import Listing

if TYPE_CHECKING:
    from vaplint.sources.scripts.output import AppliedOutput
    from vaplint.sources.scripts.text import ScriptText


def script_commands(
    scripts: Scripts, listing: Listing, charts: Mapping[str, ChartFiles], listed: Container[str], setup: Setup
) -> Iterator[Unread]:
    """`charts` are by their folders. `listed` has the files that are already not read, as they are shown."""
    # Terraform's reader lists a provisioner itself.
    programs = (path for path in programs_with_commands(listing, setup.files) if setup.files.show(path) not in listed)
    # Most tools that install a chart set up a cluster for tests.
    own = [path for path in scripts.with_commands if not is_in_fixture(path, listing.root)]
    for path in dict.fromkeys((*own, *manifests_with_commands(listing, setup.files), *programs)):
        from vaplint.sources.scripts.text import ScriptText

        script = scripts.with_commands.get(path) or ScriptText.of_file(path, setup.files)
        yield from unread_commands(script, path, charts, setup)
    for path in (path for path in own if setup.files.show(path) not in listed):
        yield from faults_of_steps(path, setup.files)


def unread_commands(
    script: "ScriptText | AppliedOutput", path: str, charts: Mapping[str, ChartFiles], setup: Setup
) -> Iterable[Unread]:
    """`path` is that of the file with the text, or of the archive that holds it."""
    from vaplint.sources.scripts.installs import Installs
    from vaplint.sources.scripts.output import AppliedOutput
    from vaplint.sources.scripts.reading import Reading
    from vaplint.sources.scripts.text import ScriptText

    output = AppliedOutput(Reading(script)) if isinstance(script, ScriptText) else script
    return dict.fromkeys(Installs(output, path, charts, setup).unread())
