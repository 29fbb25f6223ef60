"""Evaluates a Terragrunt configuration, with the files that it includes and reads.

Upstream: pkg/config/config_helpers.go and include.go in gruntwork-io/terragrunt.
"""

import os
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from vaplint.model.locations import InputError
from vaplint.sources.deployers.terraform.expressions import Evaluator, Lazy
from vaplint.sources.deployers.terraform.folders import UNIT_NAME
from vaplint.sources.deployers.terraform.modules import read_hcl
from vaplint.sources.deployers.terraform.reading import Reader
from vaplint.sources.deployers.terraform.syntax import Block
from vaplint.sources.deployers.terraform.terms import UNKNOWN, Map, Undefined, is_unknown, place_in
from vaplint.sources.walk import parents

_MAX_DEPTH = 8


class Config:
    """One file. Its functions count from the folder of the file that includes it, or else from its own."""

    def __init__(self, path: str, reader: Reader, parent: "Config | None" = None, *, is_included: bool = False) -> None:
        """`parent` includes or reads this file, and a unit's own file has none. Raises InputError."""
        self.path, self._is_included, self._reader = path, is_included, reader.at(os.path.dirname(path))
        self.folder: str = parent.folder if parent and is_included else os.path.dirname(path)
        self.faults: list[InputError] = parent.faults if parent else []  # of all the files that the unit has opened
        self._chain: tuple[str, ...] = (*parent._chain, path) if parent else (path,)
        self._file = read_hcl(path, reader)
        reader.paths[path] = None
        self._locals = {name: node for block in self._own("locals") for name, node in block.attributes.items()}
        self._known: dict[str, Any] = {}
        self._evaluator = Evaluator(self._reader, self._resolve, self._functions())
        self.includes: dict[str, Config | None] = {}  # by their labels; None for one that could not be read
        self._strategies: dict[str, Any] = {}
        for block in () if is_included else self._own("include"):
            label = "".join(block.labels)
            self.includes[label] = self._open(self.attribute(block, "path"), is_included=True)
            self._strategies[label] = self.attribute(block, "merge_strategy")

    def attribute(self, block: Block, name: str) -> Any:
        return self._evaluator.value(block.attributes[name], {}) if name in block.attributes else None

    def blocks(self, kind: str) -> Iterator[tuple["Config", Block]]:
        """Yields the blocks of a type from the merged includes and then from this file. The last wins."""
        for config in (*(own for own, _ in self._merged_includes() if own), self):
            yield from ((config, block) for block in config._own(kind))

    @cached_property
    def inputs(self) -> Any:
        inputs = self.attribute(self._file, "inputs") or {}
        for config, is_deep in reversed(self._merged_includes()):
            inputs = _merged(config.inputs if config else UNKNOWN, inputs, is_deep=is_deep)
        return inputs

    def _own(self, kind: str) -> list[Block]:
        return [block for block in self._file.blocks if block.type == kind]

    def _merged_includes(self) -> list[tuple["Config | None", bool]]:
        """Returns the includes that are merged, each with whether that is done deeply."""
        strategies = ((own, self._strategies.get(label)) for label, own in self.includes.items())
        return [(own, strategy == "deep") for own, strategy in strategies if strategy != "no_merge"]

    def _open(self, name: Any, *, is_included: bool = False) -> "Config | None":
        path = self._path_of(name)
        if path is None or path in self._chain or len(self._chain) > _MAX_DEPTH:
            return None
        try:
            return Config(path, self._reader, self, is_included=is_included)
        except InputError as error:
            self.faults.append(error)
            return None

    def _path_of(self, name: Any) -> str | None:
        path = self._reader.inside(os.path.join(self.folder, name)) if isinstance(name, str) else None
        return os.path.join(path, UNIT_NAME) if path and os.path.isdir(path) else path

    def _resolve(self, name: str) -> Any:
        if name == "local":
            return Lazy(self._local)
        if name == "include":
            # The attributes of a block without a label stand directly below `include`.
            return _exposed(self.includes[""]) if "" in self.includes else Lazy(lambda n: _exposed(self.includes[n]))
        return UNKNOWN  # such as the outputs of a dependency

    def _local(self, name: str) -> Any:
        if name not in self._known:
            self._known[name] = UNKNOWN  # which ends a cycle
            self._known[name] = self._evaluator.value(self._locals[name], {})
        return self._known[name]

    @cached_property
    def exposed(self) -> dict[str, Any]:
        """What another file sees of this one."""
        return {UNKNOWN: UNKNOWN, "locals": {name: self._local(name) for name in self._locals}, "inputs": self.inputs}

    def _functions(self) -> dict[str, Callable[..., Any]]:
        folder, top = self.folder, self._reader.setup.repository.top_of(self.folder)
        return {
            "find_in_parent_folders": self._find_above,
            "get_original_terragrunt_dir": lambda: os.path.dirname(self._chain[0]),
            "get_parent_terragrunt_dir": self._folder_of_include,
            "get_path_from_repo_root": lambda: os.path.relpath(folder, top),
            "get_path_to_repo_root": lambda: os.path.relpath(top, folder),
            "get_repo_root": lambda: top,
            "get_terragrunt_dir": lambda: folder,
            "path_relative_from_include": lambda *label: os.path.relpath(self._folder_of_include(*label), folder),
            "path_relative_to_include": lambda *label: os.path.relpath(folder, self._folder_of_include(*label)),
            "read_terragrunt_config": self._read,
        }

    def _find_above(self, name: str = UNIT_NAME, *fallback: str) -> str:
        if is_unknown(name):
            return UNKNOWN
        for folder in parents(self.folder, self._reader.setup.repository.bound_of(self.folder)):
            if os.path.exists(path := os.path.normpath(os.path.join(folder, name))):
                return path
        if not fallback:
            raise Undefined
        return fallback[0]

    def _folder_of_include(self, label: str = "") -> str:
        if self._is_included or not self.includes:
            return os.path.dirname(self.path)
        config = self.includes[label] if len(self.includes) > 1 else next(iter(self.includes.values()))
        if config is None:
            raise LookupError(label)
        return os.path.dirname(config.path)

    def _read(self, name: str, *default: Any) -> Any:
        path = self._path_of(name)
        if path and not os.path.exists(path):
            if not default:
                raise Undefined
            return default[0]
        return _exposed(self._open(name))


def _exposed(config: Config | None) -> Any:
    return config.exposed if config else UNKNOWN


def _merged(parent: Any, child: Any, *, is_deep: bool) -> Map:
    result = Map()
    for own in (parent, child):
        for key, value in (own if isinstance(own, dict) else {UNKNOWN: UNKNOWN}).items():
            earlier = result.get(key, result.get(UNKNOWN)) if is_deep and own is child else None
            result.put(key, _joined(earlier, value), place_in(own, key))
    return result


def _joined(earlier: Any, value: Any) -> Any:
    """A deep merge joins two lists, and merges two maps."""
    if isinstance(value, dict) and (isinstance(earlier, dict) or earlier == UNKNOWN):
        return _merged(earlier, value, is_deep=True)
    if isinstance(value, list) and (isinstance(earlier, list) or earlier == UNKNOWN):
        return [*(earlier if isinstance(earlier, list) else [UNKNOWN]), *value]
    return value
