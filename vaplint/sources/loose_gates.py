"""Lists the scripts, programs and settings that write, close or name a gate, where vaplint does not follow them."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import islice

from vaplint.model.locations import Location, Unread
from vaplint.parse.clues import contains, contains_any, looks_like_manifest
from vaplint.settings.data import read_rules
from vaplint.sources.deployers.deployer import UNFOLLOWED_ADVICE
from vaplint.sources.gate_keys import first_known_chart
from vaplint.sources.layout import is_in_fixture, is_other_code, is_program_or_template
from vaplint.sources.scripts.gate_patches import closing_settings
from vaplint.sources.scripts.text import ScriptText
from vaplint.sources.setup import Setup
from vaplint.sources.walk import Listing

_POLICY_KEY = b"ailurePolicy"  # as in `failurePolicy` and `validatingWebhookFailurePolicy`
_TYPE = re.compile(r"(?m)^[ \t]*(?:apiVersion|kind):.*\n[ \t]*(?:apiVersion|kind):.*")
# Such as `chart: NAME`, `chartName = "NAME"`, `chart: {name: NAME}` and `charts.NAME`.
_CHART = re.compile(
    r"""hart(?<=[cC]hart)(?:s|Name|[_-]name)?["']?(?: *[:=][\s"'{]+(?:name *[:=][ "']+)?|\.)([\w./:@-]*\w)"""
)
_INSTALLER_WORDS = read_rules("layout")["installer_words"]
_URL_PATH = re.compile(r"""https?://[^\s/]+/([^\s"':]+\.ya?ml)\b""")


def loose_gates(
    scripts: Sequence[str], listing: Listing, used: Container[str], listed: Container[str], setup: Setup
) -> Iterator[Unread]:
    """`used` has the files that a deployer reads. `listed` has those that are already not read, as they are shown."""
    files = setup.files

    def is_wanted(path: str) -> bool:
        return files.show(path) not in listed and not is_in_fixture(path, listing.root)

    for path in filter(is_wanted, dict.fromkeys((*scripts, *_settings_and_programs(listing, used, setup)))):
        yield from islice(_signs(path, setup), 1)
    # An installer's configuration may have documents that are, or look like, objects.
    for path in (*scripts, *listing.manifests):
        if is_for_installer(files.as_utf8(path)) and path not in used and is_wanted(path):
            yield from islice(_installed(path, setup), 1)


def _settings_and_programs(listing: Listing, used: Container[str], setup: Setup) -> Iterator[str]:
    files = setup.files
    # A key in a JSON file is usually a schema's.
    texts = (path for path in listing.manifests if _may_have_sign(files.as_utf8(path)) and not path.endswith(".json"))
    # A YAML file that shows a whole gate is accounted for by that gate.
    unused = (path for path in texts if path not in used and not setup.shows_gate(path))
    yield from (path for path in unused if not files.index(path).has_objects())
    programs = (path for path in listing.others if is_program_or_template(path) and path not in used)
    yield from (path for path in programs if _may_have_sign(files.as_utf8(path)))
    # No other search looks for a whole gate in this code.
    code = (path for path in listing.others if is_other_code(path) and path not in used)
    yield from (path for path in code if _may_have_sign(text := files.as_utf8(path)) or contains(text, b"apiVersion:"))


def _may_have_sign(content: bytes) -> bool:
    return contains(content, _POLICY_KEY) or (not looks_like_manifest(content) and contains(content, b"hart"))


def is_for_installer(content: bytes) -> bool:
    return contains(content, b"://") and contains_any(content, _INSTALLER_WORDS)


def _signs(path: str, setup: Setup) -> Iterator[Unread]:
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


def _installed(path: str, setup: Setup) -> Iterator[Unread]:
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
