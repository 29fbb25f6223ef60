"""The files of variables beside a root module, and the module's evaluation with some of them."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from vaplint.model.locations import InputError
from vaplint.sources.apply import Apply
from vaplint.sources.deployers.terraform.expressions import Evaluator
from vaplint.sources.deployers.terraform.folders import RULES, folders_for
from vaplint.sources.deployers.terraform.modules import Module, read_hcl
from vaplint.sources.deployers.terraform.reading import Reader
from vaplint.sources.deployers.terraform.resources import applies_of
from vaplint.sources.deployers.terraform.terms import UNKNOWN, Undefined, either, member
from vaplint.sources.deployers.terraform.variables import through_environment
from vaplint.sources.setup import Setup

_VARIABLES = re.compile(r"(.*)\.tfvars(\.json)?")


class Environment(NamedTuple):
    files: Sequence[str | None]  # in Terraform's order; None is one that is not known, and may set any variable
    optional_files: Sequence[str] = ()  # which the command line may or may not name


def applies_with(environment: Environment, reader: Reader, inputs: Any = None) -> Iterator[Apply]:
    """The environment's files override Terragrunt's `inputs`."""
    given: dict[str, Any] = {}
    for path in environment.files:
        try:
            given, inputs = (given | _variables_in(path, reader), inputs) if path else ({}, UNKNOWN)
        except InputError as error:
            yield _listed(error)
            given, inputs = {}, UNKNOWN
    for path in environment.optional_files:
        try:
            for name, value in _variables_in(path, reader).items():
                given[name] = either(given.get(name, UNKNOWN), value)
        except InputError as error:
            yield _listed(error)

    def value_of(name: str) -> Any:
        try:
            if name in given:
                return given[name]
            return through_environment(member(inputs, name), module.blocks["variable", name].attributes.get("type"))
        except Undefined:
            raise KeyError(name) from None

    module = Module(reader.root, value_of, reader)
    yield from applies_of(module)


def _listed(error: InputError) -> Apply:
    return Apply(source=None, label="Terraform", unread=(replace(error.as_unread(), broken=False),))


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


def environments_of(folder: str, setup: Setup) -> dict[str, Environment]:
    automatic = automatic_files((folder,), setup)
    named, optional = dict[str, list[str]](), dict[str, str]()
    for path, stem in _files_below(folder, setup):
        if path in automatic or re.search(RULES["examples"], stem):
            continue
        if re.search(RULES["not_environments"], stem):
            optional[path] = os.path.relpath(path, folder)
            continue
        parent = os.path.dirname(path)
        is_generic = parent != folder and (stem in RULES["generic_names"] or stem.endswith(".auto"))
        named.setdefault(os.path.basename(parent) if is_generic else stem, []).append(path)
    # A file such as `prod-secrets.tfvars` or `prod/secrets.tfvars` is for the environment that it names.
    owners = {path: [name for name in named if _has_word(shown, name)] for path, shown in optional.items()}
    # With one file for each environment, the defaults alone are applied nowhere.
    has_default = any(os.path.basename(path).startswith("terraform.tfvars") for path in automatic)
    own_files = {"": [], **named} if has_default or not named else named
    return {
        name: Environment(automatic + paths, [path for path, own in owners.items() if name in own or not own])
        for name, paths in own_files.items()
    }


def _files_below(folder: str, setup: Setup) -> Iterator[tuple[str, str]]:
    """Yields each file of variables that is in no other module's folder, with its name up to the suffix."""
    for parent, below, names in os.walk(folder):
        own = (name for name in sorted(below) if name[0] != ".")
        below[:] = [name for name in own if not folders_for(setup).files(os.path.join(parent, name))]
        for match in filter(None, map(_VARIABLES.fullmatch, sorted(names))):
            if setup.repository.holds(path := os.path.join(parent, match[0])):
                yield path, match[1]


def _has_word(text: str, word: str) -> bool:
    return re.search(rf"(?<![^\W_]){re.escape(word)}(?![^\W_])", text) is not None
