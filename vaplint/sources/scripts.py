"""Lists the commands in scripts and pipelines that install or change a gate. They are searched, and never run."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import islice

from vaplint.model.documents import Place
from vaplint.model.locations import Location, Unread
from vaplint.parse import Index
from vaplint.parse.clues import contains
from vaplint.sources.deployers.deployer import UNFOLLOWED_ADVICE
from vaplint.sources.gate_keys import is_known_to_an_engine, keys_of_gates
from vaplint.sources.layout import is_in_fixture, is_script
from vaplint.sources.render.chart_files import ChartFiles
from vaplint.sources.setup import Setup
from vaplint.sources.walk import Listing

# A command goes on after a line that ends in a backslash or a backtick, and, as in folded YAML, before an option.
_REST = r"(?:[^\n;&|\\`]+|[\\`][ \t]*\r?\n|\n(?=[ \t]*--?\w)|(?!&&|\|\|)[^\n;])*"
_PROGRAMS = (b"helm ", b"kubectl ")
_PATCH = b"kubectl patch "
_VERBS = (b" install", b" upgrade", b" apply", b" create", b" replace", b" patch")
_COMMAND = re.compile(rf"(?:helm3?|HELM|kubectl|KUBECTL|oc(?<![\w-]oc))[\"')}}]*[ \t]{_REST}")
_ONLY_QUOTED = re.compile(r"(?:^|\s)(?:#|//)|\b(?:echo|printf|Write-Host)\b[^|;&]*$")
_INSTALLS = re.compile(r"\s(?:install|upgrade|template\s.*\|.*\sapply)\s", re.DOTALL)
_APPLIES = re.compile(r"\s(?:apply|create|replace)\s")
_PATCHES_GATE = re.compile(r"\spatch\s.*(?:webhookconfiguration|admissionpolic)", re.DOTALL | re.IGNORECASE)
_MAY_FAIL_CLOSED = re.compile(r"failurePolicy(?!\W*(?:value\W*)?Ignore)", re.IGNORECASE)
_SETTING = re.compile(r"--set[\w-]*[=\s]+(\S+)")
_TOP_KEY = re.compile(r"(?:^|,)[\"']?([\w-]+)")
_URL_PATH = re.compile(r"https?://[^\s/]+/(\S+)")
_VARIABLE = re.compile(r"\$\w+")
_WORD = re.compile(r"[\w./:@-]+")


def script_commands(listing: Listing, charts: Mapping[str, ChartFiles], setup: Setup) -> Iterator[Unread]:
    """`charts` are by their folders. A pipeline is any YAML file that holds no Kubernetes object."""
    files = setup.files
    scripts = (path for path in listing.others if is_script(path) and _has_any(files.as_utf8(path), _VERBS))
    candidates = (path for path in listing.manifests if _has_any(files.as_utf8(path), _PROGRAMS))
    in_objects = list(_templates_that_patch(charts))
    for path in (path for path in (*scripts, *candidates) if not is_in_fixture(path, listing.root)):
        if is_script(path) or not files.index(path).has_objects():
            yield from _Script(path, charts, setup).unread()
        elif contains(files.as_utf8(path), _PATCH) and not _is_dump(files.index(path)):
            in_objects.append(path)
    # A webhook may be installed failing open, and closed by a Job once its backend is ready.
    for path in (path for path in in_objects if not is_in_fixture(path, listing.root)):
        yield from _Script(path, charts, setup).patches()


def _templates_that_patch(charts: Mapping[str, ChartFiles]) -> Iterator[str]:
    for _, own in (pair for chart in charts.values() for pair in chart.walk()):
        templates = (file for name, file in own.files.items() if name.startswith("templates/") and not file.is_packed)
        yield from (file.path for file in templates if contains(file.content, _PATCH))


def _is_dump(objects: Index) -> bool:
    """A dump already has the outcome of what its Jobs ran."""
    return any(document.stored for document in islice(objects.find(None), 1))


def _has_any(content: bytes, words: Iterable[bytes]) -> bool:
    return any(contains(content, word) for word in words)


class _Script:
    def __init__(self, path: str, charts: Mapping[str, ChartFiles], setup: Setup) -> None:
        self._path, self._charts, self._setup = path, charts, setup
        self._text = setup.files.as_utf8(path).decode(errors="replace")

    def unread(self) -> Iterator[Unread]:
        yield from self.patches()
        for command, location in self._commands:
            read = self._of_helm if command.startswith(("helm", "HELM")) else self._of_kubectl
            yield from read(command, location)

    def patches(self) -> Iterator[Unread]:
        for command, location in self._commands:
            if _PATCHES_GATE.search(command) and _MAY_FAIL_CLOSED.search(command):
                yield Unread(location, "this command patches a gate's failurePolicy", advice=UNFOLLOWED_ADVICE)

    @cached_property
    def _commands(self) -> list[tuple[str, Location]]:
        commands, text, shown, line, counted = [], self._text, self._setup.files.show(self._path), 1, 0
        for match in _COMMAND.finditer(text):
            line, counted = line + text.count("\n", counted, match.start()), match.start()
            if not _ONLY_QUOTED.search(text[text.rfind("\n", 0, counted) + 1 : counted]):
                commands.append((match[0], Location(shown, line)))
        return commands

    def _of_kubectl(self, command: str, location: Location) -> Iterator[Unread]:
        if not _APPLIES.search(command) or _PATCHES_GATE.search(command):
            return
        names = (name for path in _URL_PATH.findall(command) for name in path.split("/"))
        if name := self._first_known(names, ""):
            reason = f"this command applies remote manifests of {name}, which may have webhooks or policies"
            yield Unread(location, reason, advice=UNFOLLOWED_ADVICE, shows_gate=False)

    def _of_helm(self, command: str, location: Location) -> Iterator[Unread]:
        if not _INSTALLS.search(command):
            return
        settings = _SETTING.findall(command)
        keys = {key for setting in settings for key in _TOP_KEY.findall(setting)}
        if any(map(_MAY_FAIL_CLOSED.search, settings)):
            yield Unread(location, "this helm command sets a failurePolicy", advice=UNFOLLOWED_ADVICE)
        elif keys and any(keys & keys_of_gates(chart, self._setup) for chart in self._local_charts(command)):
            reason = "this helm command sets a value that the chart's gates may depend on"
            yield Unread(location, reason, advice="give the value in a file that the config names", shows_gate=False)
        elif name := self._remote_chart(command):
            reason = f"this helm command installs the chart {name}, which may have webhooks or policies"
            yield Unread(location, reason, advice=UNFOLLOWED_ADVICE, shows_gate=False)

    def _local_charts(self, command: str) -> list[ChartFiles]:
        """Returns the charts that a command may install. If it has a variable, any path in the script may be meant."""
        return self._charts_in_script if "$" in command else self._charts_in(command)

    @cached_property
    def _charts_in_script(self) -> list[ChartFiles]:
        return self._charts_in(self._text)

    def _charts_in(self, text: str) -> list[ChartFiles]:
        own, words = os.path.dirname(self._path), set(_WORD.findall(_VARIABLE.sub("", text)))
        starts = (own, self._setup.repository.top_of(own))
        folders = {os.path.normpath(os.path.join(start, word.lstrip("/"))) for start in starts for word in words}
        return [chart for folder, chart in self._charts.items() if folder in folders]

    def _remote_chart(self, command: str) -> str:
        words = _WORD.findall(command)
        repository = words[words.index("--repo") + 1] if "--repo" in words[:-1] else ""
        charts = (word for word in words if (repository or "/" in word) and not self._charts_in(word))
        return self._first_known(charts, repository)

    def _first_known(self, charts: Iterable[str], repository: str) -> str:
        """Returns the name of the first chart that vaplint would judge offline, if there is one."""
        place = Place(self._setup.files.stub(self._path))
        known = (own for own in charts if is_known_to_an_engine(own, repository, place, self._setup))
        return next(known, "").rpartition("/")[2]
