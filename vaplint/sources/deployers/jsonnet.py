"""The jsonnet files of an Argo CD directory source, evaluated by `jsonnet` on a private copy."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from vaplint.model.documents import Document, Place, Provenance, dig, items_at, list_items, text_at, value_at
from vaplint.model.locations import InputError, KeyPath, Location, Unread
from vaplint.model.records import record
from vaplint.sources.apply import Apply, Objects
from vaplint.sources.deployers.argo_source import Source
from vaplint.sources.deployers.deployer import Context
from vaplint.sources.deployers.jsonnet_imports import files_of, imports_in
from vaplint.sources.files import is_within
from vaplint.sources.render.stage import Stage, below_root, staged
from vaplint.sources.repository import below
from vaplint.sources.tools import ToolError, ToolMissing
from vaplint.sources.turns import in_turns

SECONDS: float = 20
_DRIVER = "vaplint-driver.jsonnet"
_INSTALL = "install jsonnet, as with `apt install jsonnet` or `brew install jsonnet`"
_ADVICE = "check its output"
Sources = Mapping[str, bytes]  # a file first, and then what it imports


@record(eq=False)
class JsonnetOrigin:
    """Jsonnet keeps no positions, so a field's line is found by its text."""

    data: Mapping[str, Any]
    path: str
    text: str
    provenance: Provenance = "file"

    def locate(self, keys: KeyPath) -> Location:
        kinds = list(_field("kind", self.data["kind"]).finditer(self.text))
        name = _field("name", dig(self.data, "metadata", "name"))
        # Of several objects of one kind, this is the one that its name follows most closely.
        named = [(found.start() - own.start(), own) for own in kinds if (found := name.search(self.text, own.end()))]
        start = min(named, key=lambda pair: pair[0])[1] if named else next(iter(kinds), None)
        at = start.start() if start else 0
        for depth, key in enumerate(keys):
            item = dig(self.data, *keys[: depth + 1], "name")
            pattern = _field(key) if isinstance(key, str) else _field("name", item) if item else None
            if pattern and (match := pattern.search(self.text, at)):
                at = match.start()
        return Location(self.path, self.text.count("\n", 0, at) + 1, at - self.text.rfind("\n", 0, at))

    def comments(self) -> Sequence[tuple[str, Location]]:
        return ()


def _field(key: str, value: object = None) -> re.Pattern[str]:
    rest = "" if value is None else rf"\s*[\"']{re.escape(str(value))}[\"']"
    return re.compile(rf"(?<![\w.])[\"']?{re.escape(key)}[\"']?\s*\+?:{rest}")


def jsonnet_applies(paths: Sequence[str], source: Source, folder: str, label: str, context: Context) -> list[Apply]:
    """Returns what these files apply. `folder` is that of the source, and is the first of its libraries."""
    setup, root = context.setup, source.root or folder
    libraries = [folder, *(below(root, text_at(entry)) for entry in items_at(_setting(source, "libs")))]
    sources: dict[str, Sources] = {}
    unread = []
    for path in paths:
        try:
            _check(source, libraries, root)
            sources[path] = files_of(path, libraries, root, setup)
        except InputError as error:
            reason = f"{setup.files.show(path)} was not evaluated: {error.reason}"
            location = error.location or Location(setup.files.show(path))
            unread.append(Unread(location, reason, advice=_ADVICE, shows_gate=_shows_gate([path], context)))
    documents: list[Document] = []
    for path, result in zip(sources, _results(sources, source, libraries, root, context), strict=True):
        shown, text = setup.files.show(path), sources[path][path].decode(errors="replace")
        if isinstance(result, ToolError):
            advice = _INSTALL if isinstance(result, ToolMissing) else _ADVICE
            shows_gate = _shows_gate(list(sources[path]), context)
            unread.append(Unread(Location(shown), f"it was not evaluated: {result}", False, advice, shows_gate))
            continue
        for data in _objects(result):
            if isinstance(dig(data, "kind"), str):
                documents.append(Document(data, JsonnetOrigin(data, shown, text)))
            elif data:
                reason = "some of its output is not a Kubernetes object"
                unread.append(Unread(Location(shown), reason, advice=_ADVICE, shows_gate=_shows_gate([path], context)))
    uses = tuple(dict.fromkeys((*paths, *(path for own in sources.values() for path in own))))
    apply = Apply(source=Objects(tuple(documents)), label=label, place=source.place, uses=uses)
    return [replace(apply, unread=tuple(dict.fromkeys(unread)))] if paths else []


def _shows_gate(paths: Sequence[str], context: Context) -> bool:
    # The API version and the kind may stand in different files.
    return context.setup.gates.shown_in(b"\n".join(map(context.setup.files.content, paths)))


def _setting(source: Source, key: str) -> Place:
    return source.field("directory", "jsonnet", key)


def _variables(source: Source, key: str) -> list[Place]:
    return [entry for entry in items_at(_setting(source, key)) if text_at(entry, "name")]


def _value_of(variable: Place, source: Source) -> str:
    return source.expanded(text_at(variable, "value"))


def _check(source: Source, libraries: Sequence[str], root: str) -> None:
    """Raises InputError for settings through which jsonnet could read what was not staged."""
    if not all(is_within(library, root) for library in libraries):
        raise InputError("a library is outside the repository", _setting(source, "libs").locate())
    for entry in (*_variables(source, "extVars"), *_variables(source, "tlas")):
        if "=" in text_at(entry, "name"):
            raise InputError("the name of this variable has an equals sign", entry.locate())
        if value_at(entry, "code") and any(imports_in(_value_of(entry, source), entry.locate().path)):
            raise InputError("the code of this variable has an import", entry.locate())


def _results(
    sources: Mapping[str, Sources], source: Source, libraries: Sequence[str], root: str, context: Context
) -> list[Any]:
    """Returns each file's value, or the ToolError that it ends in."""
    options = [word for library in libraries for word in ("--jpath", staged(library, root))]
    for key, flag in (("extVars", "--ext"), ("tlas", "--tla")):
        for entry in _variables(source, key):
            form = "code" if value_at(entry, "code") else "str"
            options += (f"{flag}-{form}", f"{text_at(entry, 'name')}={_value_of(entry, source)}")

    def evaluate(path: str, files: Sources) -> Any:
        stage = Stage(("jsonnet", *options, staged(path, root)), files, {"JSONNET_PATH": ""}, SECONDS, checkout=root)
        try:
            return json.loads(context.runner.run(stage))
        except ToolError as error:
            return error
        except (ValueError, RecursionError):
            return ToolError("jsonnet's output is too large, or is not JSON")

    names = list(dict.fromkeys(text_at(entry, "name") for entry in _variables(source, "tlas")))
    if len(sources) > 1 and all(name.isidentifier() for name in names):
        files = {path: content for own in sources.values() for path, content in own.items()}
        together = evaluate(_DRIVER, {**files, _DRIVER: _driver([below_root(path, root) for path in sources], names)})
        if isinstance(together, list):
            return together
    # One at a time, a failure stays with its own file.
    return in_turns([partial(evaluate, path, files) for path, files in sources.items()])


def _driver(paths: Sequence[str], names: Sequence[str]) -> bytes:
    """Returns a program that evaluates all the files in one run, each with the top-level arguments."""
    arguments = ", ".join(f"{name}={name}" for name in names)
    imports = ", ".join(f"import {json.dumps(path, ensure_ascii=False)}" for path in paths)
    body = f"[if std.isFunction(vaplint) then vaplint({arguments}) else vaplint for vaplint in [{imports}]]"
    return f"function({', '.join(names)}) {body}".encode(errors="replace")


def _objects(value: Any) -> Iterator[Any]:
    for item in value if isinstance(value, list) else [value]:
        items = list_items(item)
        yield from [item] if items is None else items
