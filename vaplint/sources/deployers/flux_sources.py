"""Flux's source objects: where a sourceRef leads, and which files the source leaves out."""

import os
import posixpath
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from vaplint.model.documents import Document, Place, dig, items_at, text_at, value_at
from vaplint.model.locations import Unread
from vaplint.model.records import record
from vaplint.sources.deployers.deployer import Context, Question
from vaplint.sources.deployers.flux_artifacts import Copy, copies_into
from vaplint.sources.deployers.paths import path_below
from vaplint.sources.ignore_patterns import flux_patterns, is_ignored_by

BOOTSTRAP_SOURCE = "flux-system"
_REVISION_KEYS = ("commit", "name", "semver", "tag", "branch")  # the first that is set wins
_IGNORED_BY_DEFAULT = """.github/ .circleci/ .travis.yml .gitlab-ci.yml appveyor.yml .drone.yml cloudbuild.yaml
    codeship-services.yml codeship-steps.yml .goreleaser.yml .sops.yaml .flux.yaml"""


@record
class SourcePath:
    """A path in the artifact of a source, traced back to the repository that it comes from."""

    name: str
    source: Document | None  # None when it is not in the input
    path: str
    copies: tuple[Copy, ...] = ()  # the further ones by which an ArtifactGenerator adds to this path
    main_copy: Copy | None = None  # the one by which it takes the path from the source

    @property
    def url(self) -> str:
        return self.source.text_at("spec", "url") if self.source else ""

    @property
    def is_bootstrap(self) -> bool:
        return self.name == BOOTSTRAP_SOURCE

    @property
    def revision(self) -> str:
        reference = dig(self.source.data, "spec", "ref") if self.source else None
        return next((str(v) for key in _REVISION_KEYS if (v := dig(reference, key))), "")

    def is_copied(self, file: str, root: str) -> bool:
        """Returns False for a file that an ArtifactGenerator excludes."""
        return not (self.main_copy and self.main_copy.excludes(os.path.relpath(file, root).replace(os.sep, "/")))

    def root(self, holder: Document, context: Context) -> str | None:
        """Returns the folder that the path is relative to, or None when it is not in this repository."""
        if self.url and context.setup.stand_ins(f"{self.url}//{posixpath.normpath(self.path)}"):
            return None
        return context.setup.repository.root_for(holder, self.url, self.path, is_own=self.is_bootstrap)


def source_of(reference: Place, context: Context, kind: str = "", name: str = "") -> Document | None:
    """Returns the object that a sourceRef or chartRef names, from the cluster or else from any file."""
    kind, name = kind or text_at(reference, "kind"), name or text_at(reference, "name")
    namespace = text_at(reference, "namespace") or reference.document.namespace
    return next(iter(context.ask_anywhere(Question(kind, name, _named_source, namespace))), None)


def _named_source(documents: Sequence[Document], question: Question) -> tuple[Document, ...]:
    named = [document for document in documents if document.name == question.name and "fluxcd" in document.group]
    return (max(named, key=lambda document: document.namespace == question.namespace),) if named else ()


def trace(reference: Place, path: str, context: Context) -> SourcePath:
    kind, name = text_at(reference, "kind"), text_at(reference, "name")
    if not (copies := _copies_reaching(path, reference, context)):
        return _in_source(reference, kind, name, path, context)
    origins = {copy: trace_copy(copy, inner, context) for copy in copies if (inner := copy.path_of(path)) is not None}
    # Of several folders that are copied over each other, only some may have the path.
    main = max(origins, key=lambda copy: origins[copy].root(reference.document, context) is not None, default=None)
    origin = origins[main] if main else _in_source(reference, kind, name, path, context)
    return replace(origin, main_copy=main, copies=tuple(copy for copy in copies if copy is not main))


def folders_gathered_in(path: str, reference: Place, context: Context) -> list[str]:
    """Returns the folders of an artifact below a path, if that path holds nothing but copies of whole folders."""
    copies = _copies_reaching(path, reference, context)
    if not all(copy.is_folder and copy.path_of(path) is None for copy in copies):
        return []
    targets = sorted({copy.target for copy in copies})
    return [own for own in targets if not any(path_below(own, other) for other in targets if other != own)]


def _copies_reaching(path: str, reference: Place, context: Context) -> list[Copy]:
    """Only an ExternalArtifact is made of copies."""
    if text_at(reference, "kind") != "ExternalArtifact":
        return []
    return [copy for copy in copies_into(text_at(reference, "name"), context) if copy.reaches(path)]


def trace_copy(copy: Copy, path: str, context: Context) -> SourcePath:
    return _in_source(copy.source, text_at(copy.source, "kind"), text_at(copy.source, "name"), path, context)


def _in_source(reference: Place, kind: str, name: str, path: str, context: Context) -> SourcePath:
    source = source_of(reference, context, kind, name)
    for entry in items_at(Place(source), "spec", "include") if source else ():
        included = text_at(entry, "repository", "name")
        if rest := path_below(path, text_at(entry, "toPath") or included):
            inner = source_of(entry, context, "GitRepository", included)
            return SourcePath(included, inner, posixpath.join(text_at(entry, "fromPath"), rest))
    return SourcePath(name, source, path)


def included_below(origin: SourcePath) -> Iterator[Unread]:
    """Yields an entry for each other repository that the source copies into the applied folder."""
    for entry in items_at(Place(origin.source), "spec", "include") if origin.source else ():
        name = text_at(entry, "repository", "name")
        if path_below(text_at(entry, "toPath") or name, origin.path):
            reason = f"the files that GitRepository {name} adds to {origin.path} were not read"
            yield Unread(entry.locate(), reason, advice="check the cluster with --cluster", shows_gate=False)


def artifact_filter(source: Document | None, root: str, context: Context) -> Callable[[str], bool]:
    """Returns a test of whether a file is in the source's artifact."""
    own = value_at(Place(source), "spec", "ignore") if source else None
    last = flux_patterns(root, own.splitlines() if isinstance(own, str) else ())
    first = flux_patterns(root, () if isinstance(own, str) else _IGNORED_BY_DEFAULT.split())
    sparse = items_at(Place(source), "spec", "sparseCheckout") if source else ()
    checked_out = tuple(os.path.normpath(f"{root}/{text_at(entry)}") for entry in sparse)

    def keeps(path: str) -> bool:
        if checked_out and not path.startswith(checked_out):
            return False
        rules, folder = [last], path
        while folder != root and folder != (folder := os.path.dirname(folder)):
            rules += context.setup.walker.ignore_file(folder, ".sourceignore", flux_patterns)
        return not is_ignored_by(path, (*rules, first))

    return keeps
