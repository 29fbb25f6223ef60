"""What a deployer is to vaplint: an object or a file goes in, and what it applies comes out."""

import base64
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import field
from functools import cache
from importlib import import_module
from typing import NamedTuple

from vaplint.model.documents import Document, Place
from vaplint.model.locations import Unread
from vaplint.model.records import record
from vaplint.parse.clues import contains
from vaplint.sources.apply import Apply
from vaplint.sources.deployers.generated_values import place_of_values
from vaplint.sources.fields import misshapen_fields
from vaplint.sources.kinds import Kinds
from vaplint.sources.render.stage import Runner
from vaplint.sources.setup import Setup
from vaplint.sources.values import Values

UNFOLLOWED_ADVICE = "check what it deploys, or the cluster with --cluster"
_GENERATED_HASH = re.compile(r"-[2456789bcdfghkmt]{10}$")


class Question(NamedTuple):
    """What a deployer looks up in its own cluster. It is read again whenever the answer changes."""

    kind: str
    name: str  # that the objects mention; "" for all of the kind
    # Keeps only the objects that matter, so that others cannot change the answer. It is also given the question.
    narrow: Callable[[Sequence[Document], "Question"], tuple[Document, ...]] | None = None
    namespace: str = ""  # for `narrow`

    def answer_from(self, find: Callable[[str, str], tuple[Document, ...]]) -> tuple[Document, ...]:
        found = find(self.kind, self.name)
        return self.narrow(found, self) if self.narrow else found


@record
class Context:
    """What a deployer can look at."""

    setup: Setup
    runner: Runner
    ask: Callable[[Question], tuple[Document, ...]]

    def find(self, kind: str, name: str) -> tuple[Document, ...]:
        """Returns the objects of a kind in the deployer's own cluster that mention a name. With "", it returns all."""
        return self.ask(Question(kind, name))

    def ask_anywhere(self, question: Question) -> tuple[Document, ...]:
        """Answers from the deployer's own cluster, or else from any file of the input."""
        return self.ask(question) or question.answer_from(self.setup.written)

    def values(self) -> Values:
        return Values(self.setup.files)

    def named(self, kind: str, name: str, namespace: str) -> Document | None:
        """Returns the ConfigMap or the Secret of a name, to which kustomize may have added a hash."""
        stem = _GENERATED_HASH.sub("", name)
        for document in sorted(self.find(kind, stem) if stem else (), key=lambda found: found.name != name):
            has_name = name in (document.name, _GENERATED_HASH.sub("", document.name))
            if has_name and may_be_same_namespace(namespace, document.namespace):
                return document
        return None

    def data_of(self, kind: str, name: str, namespace: str) -> dict[str, tuple[str, Place]] | None:
        """Returns a ConfigMap's or a Secret's entries, or None when it is not in the input or is encrypted.

        What comes from a Secret must pass through `setup.concealer` before it is used.
        """
        document = self.named(kind, name, namespace)
        return entries_of(document) if document and "sops" not in document.data else None

    def add_values(self, values: Values, kind: str, text: str, place: Place) -> None:
        """Adds the first YAML document of a text of values that stands in an object of this kind."""
        place = place_of_values(text, place, self.setup.files)
        parsed = values.parsed(text, place)
        values.add(self.setup.concealer.value(parsed) if kind == "Secret" else parsed, place)


def may_be_same_namespace(one: str, other: str) -> bool:
    """An object that states no namespace gets one from whoever applies it."""
    return not one or not other or one == other


def entries_of(document: Document) -> dict[str, tuple[str, Place]] | None:
    entries = {}
    for key in ("data", "stringData"):
        for name, text in document.strings_at(key).items():
            try:
                plain = base64.b64decode(text).decode() if (document.kind, key) == ("Secret", "data") else text
            except ValueError:
                return None
            entries[name] = (plain, Place(document, (key, name)))
    return entries


@record(eq=False, kw_only=True)
class Deployer:
    kinds: Kinds = field(default_factory=Kinds)
    read: Callable[[Document, Context], Iterable[Apply]] = lambda *_: ()
    # Returns the URLs of the repositories that an object takes files from.
    repositories: Callable[[Document, Context], Iterable[str]] = lambda *_: ()
    # Says whether a file that holds no Kubernetes object is this deployer's.
    owns_file: Callable[[str, Setup], bool] | None = None
    read_file: Callable[[str, Context], Iterable[Apply]] = lambda *_: ()
    # Returns what it cannot follow in the files of a listing. Unlike a file that it owns, those suggest no cluster.
    unread_in: Callable[[Sequence[str], Setup], Iterable[Unread]] = lambda *_: ()
    # Returns what a remote chart is known to apply, going by its values.
    read_release: Callable[[Apply, Context], Iterable[Apply]] = lambda *_: ()


def label_of(tool: str, document: Document) -> str:
    return f"{tool} {document.kind} {'/'.join(filter(None, (document.namespace, document.name)))}".strip()


def without_source(spec: Place, label: str, deployer: str) -> Iterator[Apply]:
    """For an object that names no source. That is harmless in a patch, but not if the source could not be read."""
    if unread := tuple(misshapen_fields(spec, deployer, spec.document.kind)):
        yield Apply(source=None, label=label, place=spec, unread=unread, open_ended=True)


def on_demand(
    module: str,
    *,
    paths: str = "",
    keys: Sequence[str] = (),
    kinds: Mapping[str, Sequence[str]] | None = None,
    lists_files: bool = False,
    reads_releases: bool = False,
) -> Deployer:
    """Stands for the DEPLOYER of a module, which is imported when it is needed.

    It may own the files that `paths` matches, and YAML or JSON files that have one of the `keys`. `kinds` has the kinds
    that it reads, by their API groups. With `lists_files`, it has an `unread_in` for the files that `paths` matches.
    With `reads_releases`, it has a `read_release`.
    """
    pattern = re.compile(paths)

    @cache
    def real() -> Deployer:
        deployer: Deployer = import_module(f"{__package__}.{module}").DEPLOYER
        return deployer

    def has_key(path: str, setup: Setup) -> bool:
        content = setup.files.as_utf8(path) if path.endswith((".yaml", ".yml", ".json")) else b""
        return any(contains(content, key) and re.search(rf"""{key}["']? *:""".encode(), content) for key in keys)

    def owns_file(path: str, setup: Setup) -> bool:
        test = real().owns_file if pattern.search(path) or (keys and has_key(path, setup)) else None
        return test is not None and test(path, setup)

    def unread_in(files: Sequence[str], setup: Setup) -> Iterable[Unread]:
        own = list(filter(pattern.search, files)) if lists_files else ()
        return real().unread_in(own, setup) if own else ()

    return Deployer(
        unread_in=unread_in,
        kinds=Kinds.of(kinds or {}),
        read=lambda document, context: real().read(document, context),
        repositories=lambda document, context: real().repositories(document, context),
        owns_file=owns_file if paths else None,
        read_file=lambda path, context: real().read_file(path, context),
        read_release=lambda apply, context: real().read_release(apply, context) if reads_releases else (),
    )
