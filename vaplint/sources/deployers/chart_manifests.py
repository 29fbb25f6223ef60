"""The manifests that a remote chart takes in its values, and puts out as they are."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from vaplint.model.documents import Place, dig
from vaplint.model.releases import ChartRelease
from vaplint.sources.apply import Edits
from vaplint.sources.deployers.deployer import Context
from vaplint.sources.inner import GO_ACTION, Contents, each_text, substituted
from vaplint.sources.render.go_templates import evaluate
from vaplint.sources.render.patches import patches_of
from vaplint.sources.tools import ToolError
from vaplint.sources.wrapper_table import manifest_keys

# Without the chart, a template that uses one of these cannot be evaluated.
_NEEDS_CHART = re.compile(r"\b(include|template|tpl|lookup)\b|\.(Chart|Files|Capabilities|Template)\b|\.Values(?!\.)")


def read(release: ChartRelease, edits: Sequence[Edits], contents: Contents, context: Context) -> None:
    own = {"Name": release.name, "Service": "Helm", **({"Namespace": release.namespace} if release.namespace else {})}
    for key, value, place in _manifests(release):
        known = {"Values": release.value(), "Release": own}
        doubt = "" if release.is_known(key) else f"values that were not read may replace {key}"
        if any(patch.may_change(kind) for patch in patches_of(edits) for kind in contents.gates.names):
            doubt = "patches are not applied to the manifests in a remote chart's values"
        if isinstance(value, str):
            value, unevaluated = _evaluated(value, place, known, contents, context)
            doubt = doubt or unevaluated
        else:
            value = _filled(value, known)
        contents.add(value, place, doubt, release.namespace)
    # The chart itself is already listed as not read.
    contents.unread = [entry for entry in contents.unread if entry.shows_gate]


def _filled(value: Any, known: Mapping[str, Any]) -> Any:
    return each_text(value, lambda text: substituted(text, GO_ACTION, known))


def _manifests(release: ChartRelease) -> Iterator[tuple[str, Any, Place]]:
    """Each value is a list, a map by name, or one manifest."""
    for key in manifest_keys(release.chart):
        value = release.value(key)
        if isinstance(value, list) or (isinstance(value, dict) and "kind" not in value):
            yield from ((key, item, place) for _, item, place in release.entries_of(key))
        elif value:
            yield key, value, release.place_of(key)


def _evaluated(
    text: str, place: Place, known: Mapping[str, Any], contents: Contents, context: Context
) -> tuple[str, str]:
    actions = " ".join(GO_ACTION.findall(substituted(text, GO_ACTION, known)))
    # A value that the user leaves unset has the chart's default, which is not known.
    used = re.findall(r"\.((?:Values|Release)(?:\.\w+)+)", actions)
    is_known = all(dig(known, *path.split(".")) is not None for path in used) and not _NEEDS_CHART.search(actions)
    if actions and is_known and contents.shows_gate(text):
        with suppress(ToolError):  # what the approximation leaves out is listed
            return evaluate([(text, known)], context.runner)[0], ""
    return contents.approximated(text, place, GO_ACTION, known)
