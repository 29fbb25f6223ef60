"""Lists the commands in scripts and pipelines that install or change a gate. They are searched, and never run."""

import os
import re
from collections.abc import Container, Iterable, Iterator, Mapping
from functools import cached_property

from vaplint.model.locations import Unread
from vaplint.sources.deployers.deployer import UNFOLLOWED_ADVICE
from vaplint.sources.gate_keys import first_known_chart, keys_of_gates
from vaplint.sources.gate_patches import gate_patches, may_fail_closed, patches_gate
from vaplint.sources.pipeline_steps import faults_of_steps
from vaplint.sources.render.chart_files import ChartFiles
from vaplint.sources.script_arguments import applies
from vaplint.sources.script_files import Scripts, manifests_with_commands, programs_with_commands
from vaplint.sources.script_output import AppliedOutput
from vaplint.sources.script_text import Command, ScriptText
from vaplint.sources.setup import Setup
from vaplint.sources.walk import Listing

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


def script_commands(
    scripts: Scripts, listing: Listing, charts: Mapping[str, ChartFiles], listed: Container[str], setup: Setup
) -> Iterator[Unread]:
    """`charts` are by their folders. `listed` has the files that are already not read, as they are shown."""
    # Terraform's reader lists a provisioner itself.
    programs = (path for path in programs_with_commands(listing, setup.files) if setup.files.show(path) not in listed)
    for path in dict.fromkeys((*scripts.with_commands, *manifests_with_commands(listing, setup.files), *programs)):
        output = scripts.with_commands.get(path) or AppliedOutput(ScriptText.of_file(path, setup.files))
        yield from dict.fromkeys(_Script(output, path, charts, setup).unread())
    for path in (path for path in scripts.with_commands if setup.files.show(path) not in listed):
        yield from faults_of_steps(path, setup.files)


def unread_commands(script: ScriptText, path: str, charts: Mapping[str, ChartFiles], setup: Setup) -> Iterable[Unread]:
    """`path` is that of the file with the text, or of the archive that holds it."""
    return dict.fromkeys(_Script(AppliedOutput(script), path, charts, setup).unread())


class _Script:
    def __init__(self, output: AppliedOutput, path: str, charts: Mapping[str, ChartFiles], setup: Setup) -> None:
        self._script, self._path, self._charts, self._setup = output.script, path, charts, setup
        self._output = output

    def unread(self) -> Iterator[Unread]:
        yield from gate_patches(self._script, self._names_file)
        for command in self._script.commands:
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
