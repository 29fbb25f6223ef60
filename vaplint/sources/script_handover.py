"""Follows output that one script prints or writes, and another applies."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from vaplint.sources.script_output import AppliedOutput
from vaplint.sources.script_text import ScriptText
from vaplint.sources.script_words import UNKNOWN
from vaplint.sources.walk import Listing, parents

_UNSTATED_START = re.compile(rf"^(?:(?:{UNKNOWN}|\.\.?)/)+")
_FIRST_NAME = re.compile(r"\w[\w.-]*")


def outputs_of(scripts: Mapping[str, ScriptText], listing: Listing) -> dict[str, AppliedOutput]:
    """Both the scripts and their outputs are by the paths of the scripts."""
    outputs = {path: AppliedOutput(script) for path, script in scripts.items()}
    if len(outputs) < 2:
        return outputs
    runnable, kept = _Paths(scripts), _Paths(listing.manifests)
    awaited: set[str] = set()
    for path, output in outputs.items():
        for word in output.input_words():
            for other in runnable.named_by(word, path):
                outputs[other].apply_what_is_printed()
    for path, output in outputs.items():
        # A file that the repository keeps is judged as it stands.
        awaited.update(own for own in output.unwritten_paths() if not kept.named_by(own, path))
    _hand_over(awaited, outputs.values())
    return outputs


def _hand_over(paths: Iterable[str], outputs: Iterable[AppliedOutput]) -> None:
    """A script that writes a path has at least its first name. It may put a variable before that."""
    by_first_name: dict[str, list[str]] = defaultdict(list)
    for path in (_UNSTATED_START.sub("", own) for own in paths):
        if name := _FIRST_NAME.search(path):
            by_first_name[name[0]] += (path, f"{UNKNOWN}/{path}")
    for output in outputs:
        output.apply_files([path for name, own in by_first_name.items() if name in output.script.text for path in own])


class _Paths:
    def __init__(self, paths: Iterable[str]) -> None:
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in paths:
            self._by_name[path.rpartition(os.sep)[2]].append(path)

    def named_by(self, word: str, script: str) -> list[str]:
        """A word counts from the script's folder or from one above it. If none has it, it counts from any."""
        same_name = self._by_name.get(word.rpartition("/")[2])
        if not same_name:
            return []
        near = (os.path.normpath(os.path.join(folder, word)) for folder in parents(script))
        ending = os.sep + _UNSTATED_START.sub("", word)
        return [path for path in near if path in same_name][:1] or [own for own in same_name if own.endswith(ending)]
