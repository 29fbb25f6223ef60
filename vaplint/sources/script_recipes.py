"""Tells the recipes of a Makefile or a justfile apart."""

import os
from collections.abc import Iterable
from fnmatch import fnmatchcase

from vaplint.settings.data import read_rules
from vaplint.sources import justfiles, makefiles
from vaplint.sources.script_bindings import Binding
from vaplint.sources.script_text import ScriptText

_BINDINGS = {"make": makefiles.bindings_in, "just": justfiles.bindings_in}


def bindings_of_recipes(script: ScriptText) -> Iterable[Binding]:
    syntax = _syntax_of(script)
    return _BINDINGS[syntax](script.text) if syntax else ()


def _syntax_of(script: ScriptText) -> str:
    name = os.path.basename(script.shown)
    fitting = (rule for rule in read_rules("runners") if any(fnmatchcase(name, glob) for glob in rule["files"]))
    return next((rule["syntax"] for rule in fitting), "")
