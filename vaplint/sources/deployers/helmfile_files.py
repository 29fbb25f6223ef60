"""Tells which files are helmfiles."""

import os
import re

from vaplint.sources.setup import Setup

_STATE_KEY = re.compile(rb"(?m)^(releases|helmfiles|bases):")


def is_helmfile(path: str, setup: Setup) -> bool:
    folder, name = os.path.split(path)
    if not name.endswith((".yaml", ".yml", ".gotmpl")):
        return False
    if name.startswith("helmfile"):
        return not re.search(rb"(?m)^kind:", setup.files.content(path))
    is_candidate = name.endswith(".gotmpl") or "helmfile.d" in folder.split(os.sep)[-2:]
    return is_candidate and _STATE_KEY.search(setup.files.content(path)) is not None
