"""Finds the lines in a script, a program or a file of settings that write, close or name a gate."""

import re
from collections.abc import Iterator

from vaplint.model.locations import Location, Unread
from vaplint.sources.deployers.deployer import UNFOLLOWED_ADVICE
from vaplint.sources.gate_keys import first_known_chart
from vaplint.sources.scripts.gate_patches import closing_settings
from vaplint.sources.scripts.text import ScriptText
from vaplint.sources.setup import Setup

_TYPE = re.compile(r"(?m)^[ \t]*(?:apiVersion|kind):.*\n[ \t]*(?:apiVersion|kind):.*")
# Such as `chart: NAME`, `chartName = "NAME"`, `chart: {name: NAME}` and `charts.NAME`.
_CHART = re.compile(
    r"""hart(?<=[cC]hart)(?:s|Name|[_-]name)?["']?(?: *[:=][\s"'{]+(?:name *[:=][ "']+)?|\.)([\w./:@-]*\w)"""
)
_URL_PATH = re.compile(r"""https?://[^\s/]+/([^\s"':]+\.ya?ml)\b""")


def signs_in(path: str, setup: Setup) -> Iterator[Unread]:
    """The strongest sign comes first."""
    script = ScriptText.of_file(path, setup.files)
    for match, location in script.search(_TYPE) if "apiVersion:" in script.text else ():
        if setup.gates.shown_in(match[0].encode()):
            yield _unseen(location, "it writes a gate", shows_gate=True)
    yield from closing_settings(script)
    yield from _named_charts(script, path, setup)


def _named_charts(script: ScriptText, path: str, setup: Setup) -> Iterator[Unread]:
    for match, location in script.search(_CHART):
        if name := first_known_chart([match[1]], "", path, setup):
            yield _unseen(location, f"it names the chart {name}", shows_gate=False)


def installed_by(path: str, setup: Setup) -> Iterator[Unread]:
    script = ScriptText.of_file(path, setup.files)
    yield from _named_charts(script, path, setup)
    yield from named_manifests(script, path, setup)


def named_manifests(script: ScriptText, path: str, setup: Setup) -> Iterator[Unread]:
    for match, location in script.search(_URL_PATH):
        if name := first_known_chart(match[1].split("/"), "", path, setup):
            yield _unseen(location, f"it names remote manifests of {name}", shows_gate=False)


def _unseen(location: Location, sign: str, *, shows_gate: bool) -> Unread:
    reason = f"{sign}, and vaplint does not see what applies it"
    return Unread(location, reason, advice=UNFOLLOWED_ADVICE, shows_gate=shows_gate)
