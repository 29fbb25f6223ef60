"""Tells which files are helmfiles. With `helmfile --file`, one can have any name."""

import os
import re
from contextlib import suppress

from vaplint.model.locations import InputError
from vaplint.parse.flow_keys import flow_keys
from vaplint.sources.fields import known_fields
from vaplint.sources.layout import cluster_named_by
from vaplint.sources.setup import Setup
from vaplint.sources.walk import is_beside_chart

_LISTS = ("releases", "helmfiles", "bases")
_TOP_KEY = re.compile(r"(?:^|[\r\n])([A-Za-z][\w.-]*):")
_NAMES_A_CHART = re.compile(r"""[\s{,]["']?chart["']? *: *(?!\{[^{])\S""")  # with a text or template, not a mapping
_NAMES_ITS_FOLDER = re.compile(r"""[\s{,]["']?chart["']? *: *["']?\./?["']?(?![^\s,}])""")


def is_helmfile(path: str, setup: Setup) -> bool:
    if not path.endswith((".yaml", ".yml", ".json", ".gotmpl")):
        return False
    text = setup.files.as_utf8(path).decode(errors="replace")
    has_usual_name = os.path.basename(path).startswith("helmfile") and not path.endswith(".json")
    if not has_usual_name and not any(key in text for key in _LISTS):
        return False  # this spares parsing each template of values
    keys, known = _top_keys(path, text, setup), known_fields("helmfile", "state")
    if has_usual_name:
        # A workflow may have such a name too, and a template may compute all its keys.
        return "kind" not in keys and (not keys or not keys.isdisjoint(known))
    if keys.isdisjoint(_LISTS):
        return False
    if path.endswith(".gotmpl") or _is_in_helmfile_folder(path):
        return True
    # Chart values and other tools also have a list of releases. helmfile refuses a key that it does not know.
    is_values = is_beside_chart(path) and not _NAMES_ITS_FOLDER.search(text)
    return not is_values and keys <= known and ("helmfiles" in keys or _NAMES_A_CHART.search(text) is not None)


def _top_keys(path: str, text: str, setup: Setup) -> set[str]:
    """The text is searched first, since most helmfiles are in the usual layout, and many are templates."""
    keys = set(_TOP_KEY.findall(text))
    if keys.isdisjoint(_LISTS):
        with suppress(InputError):
            return setup.files.top_keys(path)
    return keys | flow_keys(text)


def cluster_of(path: str) -> str:
    """Returns `prod` for a helmfile such as clusters/prod.yaml, and "" for one that is named after no cluster."""
    folder, name = os.path.split(path)
    if name.startswith("helmfile") or _is_in_helmfile_folder(path):
        return ""
    stem = re.sub(r"(\.ya?ml|\.json)?(\.gotmpl)?$", "", name)
    return cluster_named_by((os.path.basename(folder), stem), explicit_only=True)


def _is_in_helmfile_folder(path: str) -> bool:
    return "helmfile.d" in path.split(os.sep)[-3:-1]
