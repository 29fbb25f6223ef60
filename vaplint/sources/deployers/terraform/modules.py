"""One instance of a module: its blocks, and what the names in its expressions stand for."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from vaplint.model.documents import dig
from vaplint.model.locations import InputError, Unread
from vaplint.sources.deployers.terraform.decoding import documents_in
from vaplint.sources.deployers.terraform.expressions import Evaluator, Lazy, Names
from vaplint.sources.deployers.terraform.folders import RULES, folders_for
from vaplint.sources.deployers.terraform.reading import Reader
from vaplint.sources.deployers.terraform.syntax import Block, parse_file
from vaplint.sources.deployers.terraform.terms import UNKNOWN, Map, entries_of, place_at
from vaplint.sources.deployers.terraform.variables import converted

_MAX_COUNT = 100
_MAX_DEPTH = 12
_parsed = lru_cache(maxsize=512)(parse_file)


def read_hcl(path: str, reader: Reader) -> Block:
    """Raises InputError."""
    files = reader.setup.files
    return _parsed(files.show(path), files.text(path))


class Module:
    def __init__(self, folder: str, given: Callable[[str], Any], reader: Reader, depth: int = 0) -> None:
        """`given` returns the value for a variable, and raises KeyError when there is none."""
        self.folder, self.reader, self._given, self._depth = folder, reader, given, depth
        layers = map(folders_for(reader.setup).files, reader.layers(folder))
        self.files = list({os.path.basename(path): path for paths in layers for path in paths}.values())
        self.evaluator = Evaluator(reader, self._resolve)
        self.unread: list[Unread] = []
        self.blocks: dict[tuple[str, ...], Block] = {}
        self._known: dict[tuple[str, ...], Any] = {}
        for path in sorted(self.files, key=lambda path: os.path.splitext(path)[0].endswith("override")):
            try:
                self._add(read_hcl(path, reader))
            except InputError as error:
                # The parser does not take all that Terraform does, so the file need not be at fault.
                self.unread.append(replace(error.as_unread(), broken=False, advice="run terraform validate"))

    def _add(self, file: Block) -> None:
        for block in file.blocks:
            key = (block.type, *block.labels)
            old = self.blocks.get(key, block)  # an override file replaces single attributes
            kept = [own for own in old.blocks if all(own.type != new.type for new in block.blocks)]
            self.blocks[key] = replace(old, attributes=old.attributes | block.attributes, blocks=kept + block.blocks)

    def attribute(self, block: Block, name: str, names: Names) -> Any:
        return self.evaluator.value(block.attributes[name], names) if name in block.attributes else None

    def body(self, block: Block, names: Names) -> Map:
        """Returns a block's attributes, with its nested blocks of each type as a list."""
        result = Map()
        for name, node in block.attributes.items():
            result.put(name, self.evaluator.value(node, names), place_at(node.location))
        for inner in block.blocks:
            name, items = inner.type, list[Any]()
            if name == "dynamic" and inner.labels:
                name = inner.labels[0]
                iterator = inner.attributes["iterator"].text if "iterator" in inner.attributes else name
                for key, value in _entries(self.attribute(inner, "for_each", names)):
                    own = {**names, iterator: {"key": key, "value": value}}
                    bodies = (self.body(content, own) for content in inner.blocks)
                    items += ({**body, "value": UNKNOWN} if value == UNKNOWN else body for body in bodies)
            else:
                items = [self.body(inner, names)]
            before = result.get(name)
            result.put(name, [*(before if isinstance(before, list) else ()), *items], place_at(inner.node.location))
        return result

    def instances(self, block: Block) -> Iterator[tuple[Names, bool]]:
        """Yields the names that each instance has, and whether it is certain to exist."""
        if "count" in block.attributes:
            count = str(self.attribute(block, "count", {}))
            if not count.isdecimal() or int(count) > _MAX_COUNT:
                yield {"count": {"index": UNKNOWN}}, False
            else:
                yield from (({"count": {"index": index}}, True) for index in range(int(count)))
        elif "for_each" in block.attributes:
            collection = self.attribute(block, "for_each", {})
            for index, value in _entries(collection):
                key = value if isinstance(collection, list) else index
                yield {"each": {"key": key, "value": value}}, key != UNKNOWN
        else:
            yield {}, True

    def folder_of(self, call: Block) -> str | None:
        """Returns None for a module that is not in the repository."""
        source = self.attribute(call, "source", {})
        is_local = isinstance(source, str) and source.split("/")[0] in (".", "..") and self._depth < _MAX_DEPTH
        folder = self.reader.inside(os.path.join(self.folder, source)) if is_local else None
        return folder if folder and folders_for(self.reader.setup).files(folder) else None

    def child(self, call: Block, folder: str, names: Names) -> "Module":
        return Module(folder, lambda n: self.evaluator.value(call.attributes[n], names), self.reader, self._depth + 1)

    def _resolve(self, name: str) -> Any:
        if name == "path":
            return {"module": self.folder, "root": self.reader.root, "cwd": self.reader.root}
        if name == "data":
            return Lazy(lambda kind: Lazy(partial(self._once, self._data, kind)))
        readers = {"var": self._variable, "local": self._local, "module": self._outputs}
        if name in readers or name in RULES["followed"]:
            return Lazy(partial(self._once, readers.get(name, self._resource), name))
        return UNKNOWN

    def _once(self, read: Callable[[str, str], Any], kind: str, name: str) -> Any:
        if (kind, name) not in self._known:
            self._known[kind, name] = UNKNOWN  # which ends a cycle
            self._known[kind, name] = read(kind, name)
        return self._known[kind, name]

    def _variable(self, _: str, name: str) -> Any:
        block = self.blocks.get(("variable", name))
        if block is None or any(self.attribute(block, flag, {}) for flag in ("sensitive", "ephemeral")):
            return UNKNOWN
        default = self.attribute(block, "default", {}) if "default" in block.attributes else UNKNOWN
        try:
            value = self._given(name)
        except KeyError:
            value = default
        if value is None and self.attribute(block, "nullable", {}) is False:
            value = default
        declared = block.attributes.get("type")
        return converted(value, declared, lambda node: self.evaluator.value(node, {})) if declared else value

    def _local(self, _: str, name: str) -> Any:
        block = self.blocks.get(("locals",))
        return self.attribute(block, name, {}) if block and name in block.attributes else UNKNOWN

    def _outputs(self, _: str, name: str) -> Any:
        call = self.blocks.get(("module", name))
        folder = self.folder_of(call) if call and not call.attributes.keys() & {"count", "for_each"} else None
        if call is None or folder is None:
            return UNKNOWN
        child = self.child(call, folder, {})

        def output(key: str) -> Any:
            block = child.blocks["output", key]
            return UNKNOWN if child.attribute(block, "sensitive", {}) else child.attribute(block, "value", {})

        return Lazy(output)

    def _each(self, block: Block | None, read: Callable[[Map], Any]) -> Any:
        instances = list(self.instances(block)) if block else []
        if block is None or not all(certain for _, certain in instances):
            return UNKNOWN
        values = [read(self.body(block, names)) for names, _ in instances]
        if "for_each" in block.attributes:
            return {str(names["each"]["key"]): value for (names, _), value in zip(instances, values, strict=True)}
        return values if "count" in block.attributes else values[0]

    def _resource(self, kind: str, name: str) -> Any:
        def attributes(body: Map) -> Any:
            # What the block does not set, the provider may.
            named = {"id": dig(body, "metadata", 0, "name") or UNKNOWN} if "namespace" in kind else {}
            return {UNKNOWN: UNKNOWN, **body, **named}

        return self._each(self.blocks.get(("resource", kind, name)), attributes)

    def _data(self, kind: str, name: str) -> Any:
        def attributes(body: Map) -> Any:
            evaluator, variables = self.evaluator, body.get("vars", {})
            if kind == "template_file":
                return {UNKNOWN: UNKNOWN, "rendered": evaluator.template(body["template"], variables)}
            if kind == "local_file":
                return {UNKNOWN: UNKNOWN, "content": self.reader.file(body["filename"])}
            texts = [body.get("content", UNKNOWN)]
            if "pattern" in body:
                paths = self.reader.fileset(".", body["pattern"])
                if isinstance(paths, str):
                    return UNKNOWN
                if kind == "kubectl_filename_list":
                    return {UNKNOWN: UNKNOWN, "matches": paths}
                texts = list(map(self.reader.file, paths))
                if body.get("disable_template") is not True:
                    variables = {UNKNOWN: UNKNOWN, **variables} if isinstance(variables, dict) else UNKNOWN
                    texts = [evaluator.template(text, variables) for text in texts]
            documents = [own for text in texts for own in documents_in(text, self.reader.setup.files)]
            return {UNKNOWN: UNKNOWN, "documents": documents, "manifests": {str(n): d for n, d in enumerate(documents)}}

        return self._each(self.blocks.get(("data", kind, name)), attributes) if kind in RULES["data"] else UNKNOWN


def _entries(collection: Any) -> list[tuple[Any, Any]]:
    return entries_of(collection if isinstance(collection, dict | list) else UNKNOWN)
