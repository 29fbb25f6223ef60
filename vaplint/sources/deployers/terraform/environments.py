"""The files of variables beside a root module, and the module's evaluation with some of them."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from vaplint.model.locations import InputError
from vaplint.sources.apply import Apply
from vaplint.sources.deployers.terraform.expressions import Evaluator
from vaplint.sources.deployers.terraform.folders import RULES, folders_for
from vaplint.sources.deployers.terraform.modules import Module, read_hcl
from vaplint.sources.deployers.terraform.reading import Reader
from vaplint.sources.deployers.terraform.resources import applies_of
from vaplint.sources.deployers.terraform.terms import UNKNOWN, Undefined, member
from vaplint.sources.setup import Setup

_VARIABLES = re.compile(r"(.*)\.tfvars(\.json)?")


def applies_with(files: Sequence[str | None], reader: Reader, inputs: Any = None) -> Iterator[Apply]:
    """The files override Terragrunt's `inputs`. None stands for one that is not known, and may set any variable."""
    given: dict[str, Any] = {}
    for path in files:
        try:
            given, inputs = (given | _variables_in(path, reader), inputs) if path else ({}, UNKNOWN)
        except InputError as error:
            yield Apply(source=None, label="Terraform", unread=(replace(error.as_unread(), broken=False),))
            given, inputs = {}, UNKNOWN

    def value_of(name: str) -> Any:
        try:
            return given[name] if name in given else member(inputs, name)
        except Undefined:
            raise KeyError(name) from None

    yield from applies_of(Module(reader.root, value_of, reader))


def _variables_in(path: str, reader: Reader) -> dict[str, Any]:
    reader.paths[path] = None
    if path.endswith(".json"):
        return dict(reader.setup.files.value(path).data)
    evaluator = Evaluator(reader, lambda _: UNKNOWN)
    return {name: evaluator.value(node, {}) for name, node in read_hcl(path, reader).attributes.items()}


def automatic_files(folders: Sequence[str], setup: Setup) -> list[str]:
    """Returns the files of variables that Terraform reads unasked, once the folders are copied over each other."""
    paths = {name: os.path.join(folder, name) for folder in folders for name in os.listdir(folder)}
    stems = {name: match[1] for name in sorted(paths) if (match := _VARIABLES.fullmatch(name))}
    names = [name for name, stem in stems.items() if stem == "terraform"]
    names += (name for name, stem in stems.items() if stem.endswith(".auto"))
    return [paths[name] for name in names if setup.repository.holds(paths[name])]


def environments_of(folder: str, setup: Setup) -> dict[str, list[str]]:
    """Returns the files of variables for each environment, in the order in which Terraform reads them."""
    default, automatic, named = [], [], dict[str, list[str]]()
    for parent, below, names in os.walk(folder):
        own = (name for name in sorted(below) if name[0] != ".")
        below[:] = [name for name in own if not folders_for(setup).files(os.path.join(parent, name))]
        for match in filter(None, map(_VARIABLES.fullmatch, sorted(names))):
            path, stem = os.path.join(parent, match[0]), match[1]
            if not setup.repository.holds(path) or re.search(RULES["not_environments"], stem):
                continue
            if parent == folder and stem == "terraform":
                default.append(path)
            elif parent == folder and stem.endswith(".auto"):
                automatic.append(path)
            else:
                is_generic = parent != folder and (stem in RULES["generic_names"] or stem.endswith(".auto"))
                named.setdefault(os.path.basename(parent) if is_generic else stem, []).append(path)
    # With one file for each environment, the defaults alone are applied nowhere.
    base = {"": default + automatic} if default or not named else {}
    return base | {name: default + automatic + paths for name, paths in named.items()}
