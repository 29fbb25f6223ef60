"""`vaplint dump`."""

import click

from vaplint.cli.terminal import emit_to, say, status_line
from vaplint.engines.inputs import engine_inputs
from vaplint.model.text import printable
from vaplint.parse import open_source
from vaplint.sources import dump_info
from vaplint.sources.live import read_cluster


@click.command("dump")
@click.option("--context", metavar="NAME", help="The kubectl context. Default: the current one.")
@click.option("--output", "-o", metavar="FILE", help="Default: stdout.")
def command(context: str | None, output: str | None) -> None:
    """Save what `check --cluster` reads, for later. It holds no Secret."""
    with status_line() as progress:
        content = read_cluster(context, progress, engine_inputs())
    emit_to(output, content)
    for record in open_source("", content).find([dump_info.KIND]):
        for entry in record.data["unread"]:
            say(printable(f"vaplint: not read: {entry['resource']}: {entry['reason']}"))
