"""The commands: flags in, exit code out. Each is imported only when it is run."""

from importlib import import_module
from typing import Any

import click

from vaplint.cli.terminal import say
from vaplint.model.locations import InputError
from vaplint.model.text import printable
from vaplint.model.version import VERSION

_COMMANDS = ("init", "check", "inventory", "fix", "graph", "rehearse", "recover", "dump", "rules", "explain")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"vaplint.cli.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            say(f"vaplint: {printable(str(error))}")
            ctx.exit(2)
        except MemoryError:
            say("vaplint: out of memory; check the input in parts")
            ctx.exit(2)
        except KeyboardInterrupt:
            ctx.exit(130)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, message="vaplint %(version)s")
def main() -> None:
    """Find Kubernetes admission deadlocks before a restart does."""
