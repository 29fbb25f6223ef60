"""Follows output that one script prints or writes, and another applies."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from vaplint.sources.script_output import AppliedOutput
from vaplint.sources.script_paths import UNSTATED_START, Paths
from vaplint.sources.script_reading import Reading
from vaplint.sources.script_text import ScriptText
from vaplint.sources.script_words import UNKNOWN
from vaplint.sources.walk import Listing

_FIRST_NAME = re.compile(r"\w[\w.-]*")


def outputs_of(scripts: Mapping[str, ScriptText], listing: Listing) -> dict[str, AppliedOutput]:
    """Both the scripts and their outputs are by the paths of the scripts."""
    outputs = {path: AppliedOutput(Reading(script)) for path, script in scripts.items()}
    if len(outputs) < 2:
        return outputs
    runnable, kept = Paths(scripts), Paths(listing.manifests)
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
    for path in (UNSTATED_START.sub("", own) for own in paths):
        if name := _FIRST_NAME.search(path):
            by_first_name[name[0]] += (path, f"{UNKNOWN}/{path}")
    for output in outputs:
        output.apply_files([path for name, own in by_first_name.items() if name in output.script.text for path in own])
