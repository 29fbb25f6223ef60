"""Tells which files are helmfiles. With `helmfile --file`, one can have any name."""

import os
import re

from vaplint.sources.fields import known_fields
from vaplint.sources.layout import cluster_named_by
from vaplint.sources.setup import Setup
from vaplint.sources.walk import is_beside_chart

_TOP_KEY = re.compile(r"(?:^|[\r\n])([A-Za-z][\w.-]*):")
_NAMES_A_CHART = re.compile(r"[ {,]chart: (?!\{[^{])")  # with a text or a template, and not a mapping


def is_helmfile(path: str, setup: Setup) -> bool:
    if not path.endswith((".yaml", ".yml", ".gotmpl")):
        return False
    text = setup.files.as_utf8(path).decode(errors="replace")
    keys, known = set(_TOP_KEY.findall(text)), known_fields("helmfile", "state")
    if os.path.basename(path).startswith("helmfile"):
        # A workflow may have such a name too, and a template may compute all its keys.
        return "kind" not in keys and (not keys or not keys.isdisjoint(known))
    if keys.isdisjoint(("releases", "helmfiles", "bases")):
        return False
    if path.endswith(".gotmpl") or _is_in_helmfile_folder(path):
        return True
    # Chart values and other tools also have a list of releases. helmfile refuses a key that it does not know.
    is_values = is_beside_chart(path)
    return not is_values and keys <= known and ("helmfiles" in keys or _NAMES_A_CHART.search(text) is not None)


def cluster_of(path: str) -> str:
    """Returns `prod` for a helmfile such as clusters/prod.yaml, and "" for one that is named after no cluster."""
    folder, name = os.path.split(path)
    if name.startswith("helmfile") or _is_in_helmfile_folder(path):
        return ""
    return cluster_named_by((os.path.basename(folder), re.sub(r"(\.ya?ml)?(\.gotmpl)?$", "", name)), explicit_only=True)


def _is_in_helmfile_folder(path: str) -> bool:
    return "helmfile.d" in path.split(os.sep)[-3:-1]
