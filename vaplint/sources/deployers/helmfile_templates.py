"""Turns the templates of a helmfile into texts and documents, with the files that they read."""

import glob
import json
import os
import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from weakref import WeakKeyDictionary

from vaplint.model.documents import Document, Provenance, dig
from vaplint.model.locations import InputError, KeyPath, Location
from vaplint.model.records import record
from vaplint.parse import load_mappings, only_mapping
from vaplint.parse.withheld import is_withheld
from vaplint.parse.words import with_words_as_text
from vaplint.sources.deployers.deployer import Context
from vaplint.sources.deployers.helmfile_actions import Offline, Scope, offline
from vaplint.sources.deployers.helmfile_runs import evaluator_of
from vaplint.sources.setup import Setup

_WORKING_FOLDER = re.compile(r'\b(?:env|requiredEnv) +"PWD"')
_CALLS_HELPER = re.compile(r'(include|template) +"')
# A helper file only defines templates, so what it prints up to this mark is dropped.
_HELPER_MARK = "<end of helpers>"
_HELPER_END = f'\n{{{{ "{_HELPER_MARK}" }}}}'
# The path and the text of each file, by its folder and name. Every helmfile and environment reads much the same ones.
_FILES: WeakKeyDictionary[Setup, dict[tuple[str, str], tuple[str, str | None]]] = WeakKeyDictionary()


@record(eq=False)
class TemplateOrigin:
    """A template is not YAML, so its lines are found by their text."""

    data: object
    path: str
    text: str
    provenance: Provenance = "helm"

    def locate(self, keys: KeyPath) -> Location:
        at = len(self.text) - len(self.text.lstrip("\n"))
        for depth, key in enumerate(keys):
            item = dig(self.data, *keys[: depth + 1])
            name = item if isinstance(item, str) else dig(item, "name")
            wanted = f"{re.escape(key)}:" if isinstance(key, str) else rf"(name: *)?\"?{re.escape(str(name))}\"?\s*$"
            if match := re.compile(rf"^[ \t-]*{wanted}", re.MULTILINE).search(self.text, at):
                at = match.start()
        return Location(self.path, self.text.count("\n", 0, at) + 1)

    def comments(self) -> Sequence[tuple[str, Location]]:
        return ()


class Templates:
    """Collects the files that were read, in `used`."""

    def __init__(self, context: Context) -> None:
        self.setup, self._evaluator = context.setup, evaluator_of(context.runner)
        self.used: dict[str, None] = {}
        self._files = _FILES.setdefault(context.setup, {})
        self._helpers_in = cache(lambda folder: sorted(glob.glob("_*.tpl", root_dir=folder)))

    def read(self, folder: str, name: str) -> str | None:
        """Returns a file's text, or None when it is not a file of this repository, or is encrypted."""
        if (folder, name) not in self._files:
            self._files[folder, name] = self._read_file(folder, name)
        path, text = self._files[folder, name]
        if text is None:
            return None
        self.used[path] = None
        return None if is_withheld(self.setup.files.content(path)) else text

    def _read_file(self, folder: str, name: str) -> tuple[str, str | None]:
        path = os.path.normpath(os.path.join(folder, name))
        if not self.setup.files.is_file(path) or not self.setup.repository.holds(path):
            return path, None
        return path, self.setup.files.as_utf8(path).decode(errors="replace").replace("\r\n", "\n")

    def prepare(self, source: str, folder: str, scope: Scope, *, keeps_branch: bool = False) -> tuple[bytes, Offline]:
        """Returns the key of the result, and the template as it is evaluated."""
        read = partial(self.read, folder)
        # helmfile is taken to be run from the top of the repository.
        if '"PWD"' in source:
            source = _WORKING_FOLDER.sub(lambda _: json.dumps(self.setup.repository.bound_of(folder)), source)
        template = offline(source, scope, read, keeps_branch=keeps_branch)
        helpers = self._helpers_in(folder) if _CALLS_HELPER.search(source) else []
        text = "".join(offline(read(name) or "", scope, read).text + _HELPER_END for name in helpers) + template.text
        return self._evaluator.add(text, scope), template

    def result(self, key: bytes) -> str | None:
        """Returns None when helmfile cannot evaluate the template. Raises ToolMissing."""
        text = self._evaluator.result(key)
        return text and text.rpartition(_HELPER_MARK)[2]

    def document(self, path: str, source: str, key: bytes) -> Document:
        """Returns the one mapping that a template of environment values gives. Raises InputError."""
        return only_mapping(self.documents(path, source, key, with_words_as_text))

    def documents(
        self, path: str, source: str, key: bytes, as_read: Callable[[Document], Document] = lambda document: document
    ) -> list[Document]:
        """Returns the mapping of each YAML document that a template gives. Raises InputError."""
        shown, text = self.setup.files.show(path), self.result(key)
        if text is None:
            raise InputError("helmfile cannot evaluate this template with the values in the input", Location(shown))
        if text == source:
            return list(map(as_read, load_mappings(shown, text.encode())))
        try:
            documents = load_mappings(shown, text.encode())
        except InputError:
            raise InputError(
                "this template gives no YAML mapping with the values in the input", Location(shown)
            ) from None
        return [Document(own.data, TemplateOrigin(own.data, shown, source)) for own in map(as_read, documents)]
