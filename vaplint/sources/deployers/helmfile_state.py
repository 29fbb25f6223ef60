"""Layers a helmfile's parts, bases, environments and nested helmfiles into a list of releases.

Upstream: pkg/app/desired_state_file_loader.go and pkg/state/create.go in helmfile/helmfile.
"""

import glob
import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache, partial, reduce
from typing import Any
from weakref import WeakKeyDictionary

from vaplint.model.documents import Document, Place, items_at, text_at, value_at
from vaplint.model.locations import InputError, Location, Unread
from vaplint.model.releases import merge, without_nulls
from vaplint.parse import TemplateError, load_mappings
from vaplint.parse.words import with_words_as_text
from vaplint.sources.deployers.helmfile_actions import UNKNOWN, Scope, is_unknown
from vaplint.sources.deployers.helmfile_templates import Templates
from vaplint.sources.deployers.helmfile_values import unknown_keys
from vaplint.sources.fields import unknown_fields
from vaplint.sources.setup import Setup

ADVICE = "check the output of `helmfile template`"
Fields = dict[str, list[Place]]  # each place that sets a field; the last wins, and lists add up
# Asked for to learn what a helmfile does with an environment that it does not name.
ANY_ENVIRONMENT = "vaplint-other"
# A call of another template, or an action that takes the whole context or the whole environment.
_READS_ALL = re.compile(r"\b(include|template|tpl) +[^\n]*\}\}|\{\{[^}]*(?<![\w)])(\.|\$|\.Environment)[\s)|}]")
# helmfile takes `yes` and `no` for text below these keys of a state file. Its own switches take them for booleans.
_VALUE_KEYS = frozenset(("values", "valuesTemplate", "value"))
# For each load, the environment values files that were evaluated, with the files that they read.
_EVALUATED: WeakKeyDictionary[Setup, dict[object, tuple[Any, dict[str, None]]]] = WeakKeyDictionary()


@dataclass
class State:
    folder: str
    scope: Scope
    fields: Fields = field(default_factory=dict)
    uncertain: str = ""  # the text that stands behind conditions that are unknown

    def text(self, key: str) -> str:
        return text_at(self.fields[key][-1]) if self.fields.get(key) else ""

    def named(self, key: str) -> dict[str, Place]:
        """Returns the entries of a mapping such as `templates`."""
        return {name: own[-1] for place in self.fields.get(key, ()) for name, own in fields_of(place).items()}

    def releases(self) -> Iterator[Fields]:
        templates = self.named("templates")
        names = (text_at(own) for place in self.fields.get("defaultInherit", ()) for own in _one_or_many(place))
        defaults = {name: _inherited(templates[name], templates, (name,)) for name in names if name in templates}
        for place in items_of(self.fields, "releases"):
            named = {text_at(entry, "template") for entry in _one_or_many(place.at("inherit"))}
            layers = (fields for name, fields in defaults.items() if name not in named)
            yield _added(*layers, _inherited(place, templates, ()))

    def unread_templates(self) -> Iterator[Place]:
        """Yields each place that names a release template which is not there, or is no mapping."""
        templates = self.named("templates")
        heirs = (*items_of(self.fields, "releases"), *templates.values())
        entries = (entry for heir in heirs for entry in _one_or_many(heir.at("inherit")) if value_at(entry))
        names = [entry.at("template") if fields_of(entry) else entry for entry in entries]
        names += (own for place in self.fields.get("defaultInherit", ()) for own in _one_or_many(place))
        read = {name for name, place in templates.items() if isinstance(value_at(place), dict | None)}
        return (place for place in names if value_at(place) and text_at(place) not in read)


def _one_or_many(place: Place) -> list[Place]:
    return list(items_at(place)) or [place]


def _inherited(place: Place, templates: dict[str, Place], above: tuple[str, ...]) -> Fields:
    layers = []
    for entry in _one_or_many(place.at("inherit")):
        if (name := text_at(entry, "template")) in templates and name not in above:
            left_out = [text_at(item) for item in items_at(entry, "except")]
            inherited = _inherited(templates[name], templates, (*above, name))
            layers.append({key: own for key, own in inherited.items() if key not in left_out})
    return _added(*layers, fields_of(place))


def fields_of(place: Place) -> Fields:
    value = value_at(place)
    return {key: [place.at(key)] for key in value} if isinstance(value, dict) else {}


def items_of(fields: Fields, *keys: str) -> list[Place]:
    return [item for key in keys for place in fields.get(key, ()) for item in items_at(place)]


def _added(*layers: Fields) -> Fields:
    return {key: [place for own in layers for place in own.get(key, ())] for layer in layers for key in layer}


class Loader:
    def __init__(self, templates: Templates) -> None:
        self.templates = templates
        self.unread: dict[Unread, None] = {}
        self.environments: dict[str, None] = {}
        self.open_paths: set[str] = set()  # those that have the name of ANY_ENVIRONMENT in them
        self.paths = cache(self._paths)

    def skip(self, location: Location, reason: str) -> None:
        self.unread[Unread(location, reason, advice=ADVICE, shows_gate=False)] = None

    def _report_unknown_fields(self, place: Place, kind: str) -> bool:
        """Returns whether there are any."""
        unknown = dict.fromkeys(unknown_fields(place, "helmfile", kind))
        self.unread |= unknown
        return bool(unknown)

    def _paths(self, folder: str, name: str, *, is_pattern: bool = True) -> list[str] | None:
        """Returns the files that a name or a pattern matches, or None when they would be outside the repository."""
        pattern, holds = os.path.normpath(os.path.join(folder, name)), self.templates.setup.repository.holds
        if not name or is_unknown(name) or "://" in name or "::" in name or "{{" in name or not holds(pattern):
            return None
        if ANY_ENVIRONMENT in pattern:
            self.open_paths.add(pattern)
        names = glob.glob(name if is_pattern else glob.escape(name), root_dir=folder)
        found = sorted(os.path.normpath(os.path.join(folder, own)) for own in names)
        return found if all(map(holds, found)) else None

    def states(self, path: str, given: Scope, above: tuple[str, ...] = ()) -> Iterator[State]:
        """Yields the helmfile and those nested in it. `given` has the values that override their own."""
        state = self._load(path, State(os.path.dirname(path), given), given, ())
        declared = state.named("environments")
        self.environments |= dict.fromkeys(name for name in declared if not is_unknown(name))
        if declared and given.environment not in (*declared, "default"):
            return
        yield state
        for entry in items_of(state.fields, "helmfiles"):
            layers = self._layers(items_at(entry, "values"), Scope(given.environment, {}, True), state.folder)
            if not text_at(entry) and self._report_unknown_fields(entry, "nested"):
                layers.append(None)
            scope = _with_layers(given, layers)
            if value_at(entry, "selectors"):
                self.skip(entry.locate(), "selectors are not applied, so every release of this helmfile is judged")
            for nested in self._files(entry, state.folder):
                inside = sorted(glob.glob(os.path.join(glob.escape(nested), "*.y*ml*"))) or [nested]
                for own in (own for own in inside if own not in (*above, path)):
                    yield from self.states(own, scope, (*above, path))

    def _files(self, entry: Place, folder: str) -> list[str]:
        paths = self.paths(folder, text_at(entry) or text_at(entry, "path"))
        if not paths:
            self.skip(entry.locate(), "this helmfile is not in the input")
        return paths or []

    def _parts(self, path: str) -> list[str]:
        """Each part keeps its lines, by the empty ones before it."""
        parts, lines, text = [], 0, self.templates.read("", path)
        if text is None:
            self.skip(Location(self.templates.setup.files.show(path)), "this helmfile is encrypted, or cannot be read")
        for part in (text or "").split("\n---\n"):
            parts.append("\n" * lines + part + "\n")
            lines += part.count("\n") + 2
        return parts

    def _load(self, path: str, start: State, given: Scope, above: tuple[str, ...]) -> State:
        state, parts = State(start.folder, start.scope), self._parts(path)
        for part in parts:
            try:
                tops = [Place(own) for own in self._documents(path, part, state, is_whole=len(parts) == 1)]
                _refuse_repeated_environment(tops, given.environment)
            except InputError as error:
                self.skip(error.location or Location(self.templates.setup.files.show(path)), error.reason)
                state.scope = replace(state.scope, complete=False)
                continue
            for top in tops:
                self._report_unknown_fields(top, "state")
            written = _added(*map(fields_of, tops))
            named_bases = items_of(written, "bases")
            paths = [p for entry in named_bases for p in self._files(entry, state.folder) if p not in above]
            for base in (base for base in paths if base.endswith(".gotmpl")):
                self.templates.prepare(self._parts(base)[0], state.folder, state.scope, keeps_branch=True)
            bases = [self._load(base, state, given, (*above, path)) for base in paths]
            fields = _added(*(base.fields for base in bases), written)
            state.uncertain += "".join(base.uncertain for base in bases)
            # A later part replaces a list, and adds to a mapping.
            for key, places in fields.items():
                if any(map(value_at, places)):
                    is_mapping = isinstance(value_at(places[-1]), dict)
                    state.fields[key] = [*(state.fields.get(key, ()) if is_mapping else ()), *places]
            complete = len(paths) >= len(named_bases) and all(b.scope.complete for b in bases)
            state.scope = self._scope(replace(state.scope, complete=state.scope.complete and complete), state, given)
        return state

    def _documents(self, path: str, part: str, state: State, *, is_whole: bool) -> list[Document]:
        """A `---` with a blank or a comment after it ends no part. It starts a YAML document within the part."""
        files, as_read = self.templates.setup.files, partial(with_words_as_text, below=_VALUE_KEYS)
        if not path.endswith(".gotmpl"):
            # Before version 1, helmfile rendered every state file, whatever its name.
            with suppress(TemplateError):
                written = files.mappings(path) if is_whole else load_mappings(files.show(path), part.encode())
                return list(map(as_read, written))
        key, template = self.templates.prepare(part, state.folder, state.scope, keeps_branch=True)
        for start, end in template.blocks:
            state.uncertain += template.source[start:end] + "\n"
            location = Location(files.show(path), template.source.count("\n", 0, start) + 1)
            self.skip(location, "this block depends on a value that is not in the input")
        return self.templates.documents(path, part, key, as_read)

    def _scope(self, scope: Scope, state: State, given: Scope) -> Scope:
        own = [place.at(given.environment) for place in state.fields.get("environments", ())]
        optional = any(text_at(place, "missingFileHandler") not in ("", "Error") for place in own)
        layers = self._layers(items_of(state.fields, "values"), scope, state.folder, optional=optional)
        for place in own:
            listed = self._layers(items_at(place, "values"), scope, state.folder, optional=optional)
            is_fallback = text_at(place, "mergeStrategy") == "fallback"
            layers += map(without_nulls, reversed(listed)) if is_fallback else listed
            if self._report_unknown_fields(place, "environment") or value_at(place, "secrets"):
                layers.append(None)
        return _with_layers(scope, [*layers, given.values])

    def _layers(self, entries: Iterable[Place], scope: Scope, folder: str, *, optional: bool = False) -> list[Any]:
        """Returns the values that the entries hold or name. None stands for those that were not read."""
        layers: list[Any] = []
        for entry in entries:
            if isinstance(value_at(entry), dict):
                layers.append(value_at(entry))
                continue
            paths = self.paths(folder, text_at(entry))
            own = [self._values_in(path, scope) for path in paths or ()]
            layers += own
            if None in own or paths is None or not (paths or optional):
                layers.append(None)
                self.skip(entry.locate(), "these environment values were not read")
        return layers

    def _values_in(self, path: str, scope: Scope) -> Any:
        """Helmfiles tend to name the same files, so each is evaluated once for the values that it reads."""
        text = self.templates.read("", path)
        if text is None:
            return None
        key = (path, scope.environment, scope.complete, _values_read(text, scope) if path.endswith(".gotmpl") else "")
        evaluated = _EVALUATED.setdefault(self.templates.setup, {})
        if key not in evaluated:
            used, self.templates.used = self.templates.used, {}
            evaluated[key] = self._evaluate(path, text, scope), self.templates.used
            self.templates.used = used
        self.templates.used |= evaluated[key][1]
        return evaluated[key][0]

    def _evaluate(self, path: str, text: str, scope: Scope) -> Any:
        try:
            if not path.endswith(".gotmpl"):
                return with_words_as_text(self.templates.setup.files.value(path)).data
            key, template = self.templates.prepare(text, os.path.dirname(path), scope)
            data = self.templates.document(path, text, key).data
        except InputError:
            return None
        for keys in unknown_keys(template):
            if not keys:
                return None
            layer: Any = UNKNOWN
            for name in reversed(keys):
                layer = {name: layer}
            data = merge(data, layer)
        return data


def _refuse_repeated_environment(tops: list[Place], name: str) -> None:
    """Within a part, helmfile does not layer the declarations of an environment as it does across parts."""
    declarations = [top.at("environments", name) for top in tops if name in fields_of(top.at("environments"))]
    if len(declarations) > 1:
        raise InputError("this environment is declared twice in one part of the helmfile", declarations[-1].locate())


def _with_layers(scope: Scope, layers: list[Any]) -> Scope:
    values = reduce(merge, filter(None, layers), scope.values)
    return replace(scope, values=values, complete=scope.complete and None not in layers)


def _values_read(text: str, scope: Scope) -> str:
    """Returns, as a text, all the values that a template's result can depend on."""
    keys = _keys_read(text)
    return json.dumps(scope.values if keys is None else [scope.values.get(key) for key in keys], default=str)


@lru_cache(maxsize=1024)
def _keys_read(text: str) -> tuple[str, ...] | None:
    """Returns None for a template that may read any value."""
    keys = tuple(dict.fromkeys(re.findall(r"Values\b\.?(\w*)", text)))
    return None if "" in keys or _READS_ALL.search(text) else keys


def is_uncertain(state: State, release: Fields) -> bool:
    """Says whether a release, or a template that it inherits, is named behind an unknown condition."""
    names = [text_at(place) for place in release.get("name", ())]
    names += (text_at(entry, "template") for entry in items_of(release, "inherit"))
    return any(re.search(rf"(name|template): *[\"']?{re.escape(name)}(?![\w-])", state.uncertain) for name in names)
