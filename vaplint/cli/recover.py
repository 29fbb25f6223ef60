"""`vaplint recover`."""

import os
import sys

import click

from vaplint.boot.plan import check_options
from vaplint.cli.options import reads_manifests, run_lint, say_unread
from vaplint.cli.terminal import emit, say
from vaplint.model.config import Options
from vaplint.parse.source import decode
from vaplint.recover.logs import from_log
from vaplint.recover.output import as_json, as_text
from vaplint.recover.runbook import Runbook
from vaplint.recover.situation import from_analysis
from vaplint.sources.files import STDIN, Files


@click.command("recover")
@click.option("--log", metavar="FILE", help="Find the gates in this log text, and read no manifests; - is stdin.")
@click.option("--format", "format_name", type=click.Choice(["text", "json"]), default="text", help="Default: text.")
@reads_manifests
def command(paths: tuple[str, ...], options: Options, log: str | None, format_name: str) -> None:
    """Print the commands that get a stuck cluster going again. Nothing is run.

    Exits with 0, or with 2 on wrong usage, broken input, or a log that names no gate.
    """
    if log and (paths or options.cluster):
        raise click.UsageError("give either --log or manifests")
    if log:
        check_options(options)
        content = Files().read(STDIN if log == "-" else os.path.abspath(log), named=True)
        situations = [from_log(decode(log, content).content.decode(errors="replace"), options.distributions)]
        failed = situations == [None]
    else:
        run = run_lint(paths, options)
        situations, failed = list(map(from_analysis, run.analyses)), say_unread(run.report)
    runbooks = [(situation, Runbook(situation, options.context).steps()) for situation in situations if situation]
    emit(as_json(runbooks) if format_name == "json" else as_text(runbooks))
    if not runbooks:
        where = (
            "the log names no policy or webhook that failed" if log else "no gate in the input denies a boot request"
        )
        say(f"vaplint: nothing to recover: {where}")
    sys.exit(2 if failed else 0)
