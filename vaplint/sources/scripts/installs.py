"""Tells which commands of one script install or change a gate that vaplint does not see."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from vaplint.model.locations import Unread
from vaplint.sources.deployers.deployer import UNFOLLOWED_ADVICE
from vaplint.sources.gate_keys import first_known_chart, keys_of_gates
from vaplint.sources.render.chart_files import ChartFiles
from vaplint.sources.scripts.arguments import applies
from vaplint.sources.scripts.gate_patches import gate_patches, may_fail_closed, patches_gate
from vaplint.sources.scripts.output import AppliedOutput
from vaplint.sources.scripts.text import Command
from vaplint.sources.setup import Setup

_INSTALLS = re.compile(r"\s(?:install|upgrade)\s")
_RENDERS = re.compile(r"\stemplate\s")
_CREATES_DEPLOYER = re.compile(r"\s(?:create\s+(?:helmrelease|hr)|app\s+(?:create|set))\s")
_SETTING = re.compile(r"--(?:helm-)?set[\w-]*[=\s]+(\S+)")
_TOP_KEY = re.compile(r"(?:^|,)[\"']?([\w-]+)")
_CHART_OPTION = re.compile(r"--(?:helm-)?chart[=\s]+(\S+)")
# kustomize also takes a repository on GitHub with no scheme.
_URL_PATH = re.compile(r"(?:https?://[^\s/]+|(?<![\w./])github\.com)/([^\s?\"']+)")
_OUTPUT = re.compile(r"\s(?:-\w*[oO]\s|--output[\w-]*[=\s]|>)\s*(\S+)")
_VARIABLE = re.compile(r"\$\w+")
_WORD = re.compile(r"[\w./:@-]+")


class Installs:
    def __init__(self, output: AppliedOutput, path: str, charts: Mapping[str, ChartFiles], setup: Setup) -> None:
        self._script, self._path, self._charts, self._setup = output.script, path, charts, setup
        self._output = output

    def unread(self) -> Iterator[Unread]:
        yield from gate_patches(self._script, self._names_file)
        for command in self._output.reading.commands:
            if command.program == "helm":
                yield from self._of_helm(command)
            elif command.program in ("flux", "argocd"):
                yield from self._of_deployer(command)
            else:
                yield from self._of_manifests(command)

    def _of_manifests(self, command: Command) -> Iterator[Unread]:
        paths = _URL_PATH.findall(self._script.with_variables(command.text.partition("|")[0], command))
        if command.program in ("curl", "wget"):
            # They also fetch the project's own programs.
            paths = [path for path in paths if path.endswith((".yaml", ".yml"))]
        if not paths or not self._is_applied(command):
            return
        if name := self._first_known((name for path in paths for name in path.split("/")), ""):
            reason = f"this command applies remote manifests of {name}, which may have webhooks or policies"
            yield Unread(command.location, reason, advice=UNFOLLOWED_ADVICE, shows_gate=False)

    def _is_applied(self, command: Command) -> bool:
        """Says whether what a command fetches goes to a cluster. A copy that the repository keeps is judged instead."""
        if command.program == "kubectl":
            return (applies(command.text) and not patches_gate(command)) or self._is_output_applied(command)
        return self._applies_any and not self._is_kept(command)

    def _is_output_applied(self, command: Command) -> bool:
        return self._output.includes(command.start) and not self._is_kept(command)

    def _is_kept(self, command: Command) -> bool:
        return self._names_file(" ".join(_OUTPUT.findall(command.text)))

    @cached_property
    def _applies_any(self) -> bool:
        return any(not patches_gate(command) for command in self._output.applying)

    def _of_deployer(self, command: Command) -> Iterator[Unread]:
        # With --export, Flux only prints the object, which is then read from the file that keeps it.
        is_only_printed = "--export" in command.text and not self._is_output_applied(command)
        if _CREATES_DEPLOYER.search(command.text) and not is_only_printed:
            options = self._script.with_variables(" ".join(_CHART_OPTION.findall(command.text)), command)
            charts = (word for word in _WORD.findall(options) if not self._charts_in(word))
            yield from self._of_release(command, self._first_known(charts, ""))

    def _of_helm(self, command: Command) -> Iterator[Unread]:
        if _INSTALLS.search(command.text) or (_RENDERS.search(command.text) and self._is_output_applied(command)):
            yield from self._of_release(command, self._remote_chart(self._script.with_variables(command.text, command)))

    def _of_release(self, command: Command, known_chart: str) -> Iterator[Unread]:
        settings, location = _SETTING.findall(command.text), command.location
        subject = f"this {command.program} command"
        keys = {key for setting in settings for key in _TOP_KEY.findall(setting)}
        if any(map(may_fail_closed, settings)):
            yield Unread(location, f"{subject} sets a failurePolicy", advice=UNFOLLOWED_ADVICE)
        elif keys and any(keys & keys_of_gates(chart, self._setup) for chart in self._local_charts(command.text)):
            reason = f"{subject} sets a value that the chart's gates may depend on"
            yield Unread(location, reason, advice="give the value in a file that the config names", shows_gate=False)
        elif known_chart:
            reason = f"{subject} installs the chart {known_chart}, which may have webhooks or policies"
            yield Unread(location, reason, advice=UNFOLLOWED_ADVICE, shows_gate=False)

    def _local_charts(self, command: str) -> list[ChartFiles]:
        """Returns the charts that a command may install. If it has a variable, any path in the script may be meant."""
        return self._charts_in_script if "$" in command else self._charts_in(command)

    @cached_property
    def _charts_in_script(self) -> list[ChartFiles]:
        return self._charts_in(self._script.text)

    def _charts_in(self, text: str) -> list[ChartFiles]:
        folders = self._paths_in(text)
        return [chart for folder, chart in self._charts.items() if folder in folders]

    def _names_file(self, text: str) -> bool:
        return any(map(self._setup.files.is_file, self._paths_in(text)))

    def _paths_in(self, text: str) -> set[str]:
        """Returns where each word would lead, from the script's folder and from the top of the repository."""
        own, words = os.path.dirname(self._path), set(_WORD.findall(_VARIABLE.sub("", text)))
        starts = (own, self._setup.repository.top_of(own))
        return {os.path.normpath(os.path.join(start, word.lstrip("/"))) for start in starts for word in words}

    def _remote_chart(self, command: str) -> str:
        words = _WORD.findall(command)
        repository = words[words.index("--repo") + 1] if "--repo" in words[:-1] else ""
        charts = (word for word in words if (repository or "/" in word) and not self._charts_in(word))
        return self._first_known(charts, repository)

    def _first_known(self, charts: Iterable[str], repository: str) -> str:
        return first_known_chart(charts, repository, self._path, self._setup)
