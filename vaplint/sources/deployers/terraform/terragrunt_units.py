"""A Terragrunt unit: the module that a `terragrunt.hcl` names, and what it gives that module."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, cached_property, lru_cache, partial
from typing import Any

from vaplint.model.locations import InputError, Location, Unread
from vaplint.sources.deployers.deployer import UNFOLLOWED_ADVICE
from vaplint.sources.deployers.terraform.environments import automatic_files
from vaplint.sources.deployers.terraform.folders import folders_for, may_deploy
from vaplint.sources.deployers.terraform.reading import Reader
from vaplint.sources.deployers.terraform.terms import UNKNOWN, is_unknown
from vaplint.sources.deployers.terraform.terragrunt_config import Config
from vaplint.sources.setup import Setup

_REMOTE = re.compile(r"::|://|^git@|^(?:github\.com|bitbucket\.org)/")
_VARIABLES_FILE = "-var-file="


class Unit:
    def __init__(self, path: str, setup: Setup) -> None:
        """Raises InputError."""
        self.path, self.folder, self._setup = path, os.path.dirname(path), setup
        self.reader = Reader(setup, self.folder)
        self.config = Config(path, self.reader)
        self.included = {own.path for own in self.config.includes.values() if own}
        source, self._source_location = self._source()
        is_local = isinstance(source, str) and not _REMOTE.search(source)
        self._is_source_unknown = is_local and is_unknown(source)
        folder = self.reader.inside(source) if is_local else None
        self.module = folder if folder and os.path.isdir(folder) else ""

    def unread(self) -> Iterator[Unread]:
        yield from map(_unopened, self.config.faults)
        yield from self._generated()
        if not self.module:
            state = "is not known" if self._is_source_unknown else "is not in the input"
            yield _listed(self._source_location, f"the module of this Terragrunt unit {state}")

    @cached_property
    def matters(self) -> bool:
        """Terragrunt copies the unit's own files over those of the module."""
        return bool(self.module) and any(map(folders_for(self._setup).matters, (self.module, self.folder)))

    def _source(self) -> tuple[Any, Location]:
        """A unit without a source is its own module. An include that could not be read may have one."""
        for config, block in reversed(list(self.config.blocks("terraform"))):
            if "source" in block.attributes:
                return config.attribute(block, "source"), block.attributes["source"].location
        is_known = all(self.config.includes.values()) or folders_for(self._setup).files(self.folder)
        return "." if is_known else UNKNOWN, Location(self._setup.files.show(self.path))

    def _generated(self) -> Iterator[Unread]:
        for _, block in self.config.blocks("generate"):
            if may_deploy(text := block.node.text.encode()):
                reason = "the Terraform that this block generates was not evaluated"
                yield replace(_listed(block.node.location, reason), shows_gate=self._setup.gates.shown_in(text))

    def variable_files(self) -> list[str | None]:
        """Returns them in the order in which they override the inputs. None stands for what may set any variable."""
        generated = (str(own.attribute(block, "path")) for own, block in self.config.blocks("generate"))
        unknown = [None for path in generated if ".tfvars" in path]
        # An argument of the same name replaces that of an included file.
        arguments = {
            inner.labels: partial(own.attribute, inner)
            for own, block in self.config.blocks("terraform")
            for inner in block.blocks
            if inner.type == "extra_arguments"
        }
        named = (path for attribute in arguments.values() for path in self._named_files(attribute))
        return [*automatic_files((self.module, self.folder), self._setup), *unknown, *named]

    def _named_files(self, attribute: Callable[[str], Any]) -> Iterator[str | None]:
        def words(name: str) -> list[str]:
            value = attribute(name) or []
            return list(map(str, value)) if isinstance(value, list | dict) else [UNKNOWN]

        if not any(word == "apply" or is_unknown(word) for word in words("commands")):
            return
        inside = self.module_reader().inside
        if any(word.startswith("TF_VAR_") or word == UNKNOWN for word in words("env_vars")):
            yield None
        for word in words("arguments"):
            if word.startswith(_VARIABLES_FILE):
                yield inside(word.removeprefix(_VARIABLES_FILE))
            elif word.startswith(("-var", UNKNOWN)):
                yield None
        yield from map(inside, words("required_var_files"))
        yield from (path for path in map(inside, words("optional_var_files")) if not path or os.path.exists(path))

    def module_reader(self) -> Reader:
        return Reader(self._setup, self.module, overlay=self.folder)


def _listed(location: Location, reason: str) -> Unread:
    return Unread(location, reason, advice=UNFOLLOWED_ADVICE, shows_gate=False)


def _unopened(error: InputError) -> Unread:
    """The parser does not take all that Terragrunt does, so the file need not be at fault."""
    return replace(error.as_unread(), broken=False, advice="run terragrunt hcl validate", shows_gate=False)


@lru_cache(maxsize=1)
def units_for(setup: Setup) -> Callable[[str], Unit | Unread]:
    """Returns a function that gives the unit of a `terragrunt.hcl`, or why it cannot be read."""

    def unit_of(path: str) -> Unit | Unread:
        try:
            return Unit(path, setup)
        except InputError as error:
            return _unopened(error)

    return cache(unit_of)
