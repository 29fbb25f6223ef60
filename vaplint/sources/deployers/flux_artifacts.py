"""What a Flux ArtifactGenerator copies into an ExternalArtifact.

Upstream: internal/builder/builder.go and docs/spec/v1beta1/artifactgenerators.md in fluxcd/source-watcher.
"""

import glob
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache

from vaplint.model.documents import Document, Place, items_at, text_at
from vaplint.model.records import record
from vaplint.sources.deployers.deployer import Context, Question
from vaplint.sources.deployers.paths import path_below
from vaplint.sources.go_globs import alternatives, matches

_CAPTURE = re.compile(r"\{(\w+)\}")
# The source may be in another repository, so only its name tells a file from a folder.
_FILE_SUFFIXES = (".yaml", ".yml", ".json", ".tgz", ".gz")


@record
class Copy:
    place: Place
    source: Place  # the entry of `sources` that it takes from
    path: str  # in that source
    target: str  # from the root of the artifact, with a slash before it
    is_folder: bool  # the target gets all that is in the folder `path`

    def path_of(self, target: str) -> str | None:
        """Returns the path in the source that becomes this one in the artifact, or None if the copy has none."""
        rest = path_below(target, self.target)
        return posixpath.join(self.path, rest) if self.is_folder and rest else None

    def reaches(self, target: str) -> bool:
        """Says whether it may put a file at or below this path of the artifact."""
        return path_below(self.target, target) is not None or self.path_of(target) is not None

    def excludes(self, path: str) -> bool:
        """Says whether it leaves out a file of the source, or a folder above it.

        A pattern counts from the source's root or from the copied folder. One without a slash matches any name.
        """
        if not self._excluded or not (rest := path_below(path, self.path)):
            return False
        from_root, from_folder = path.split("/"), rest.split("/")
        while from_folder:
            forms = (from_root, from_folder, from_folder[-1:])
            if any(matches(names, pattern) for names in forms for pattern in self._excluded):
                return True
            from_root, from_folder = from_root[:-1], from_folder[:-1]
        return False

    @cached_property
    def _excluded(self) -> list[list[str]]:
        return [own.split("/") for entry in items_at(self.place, "exclude") for own in alternatives(text_at(entry))]


def copies_into(artifact: str, context: Context) -> Iterator[Copy]:
    """Yields the copies that make the artifact of this name, in their order."""
    for generator in context.ask_anywhere(Question("ArtifactGenerator", "")):
        pattern = generator.text_at("spec", "pathPattern").partition("/")[2].strip("/")
        fixed_folder = posixpath.dirname(_CAPTURE.split(pattern)[0]) or "."
        root = context.setup.repository.root_with(generator, fixed_folder) if pattern else None
        yield from _artifacts(generator, pattern, root).get(artifact, ())


@lru_cache(maxsize=256)  # a generator may make an artifact for each application of a repository
def _artifacts(generator: Document, pattern: str, root: str | None) -> Mapping[str, Sequence[Copy]]:
    """Returns the copies of each artifact, by its name."""
    spec = Place(generator, ("spec",))
    sources = {f"@{text_at(entry, 'alias')}": entry for entry in items_at(spec, "sources")}
    artifacts: dict[str, list[Copy]] = defaultdict(list)
    for captures in _captures(pattern, root) if pattern else [{}]:
        for entry in items_at(spec, "artifacts"):
            name = _filled(text_at(entry, "name"), captures).lower()
            artifacts[name] += (_copy(own, sources, captures) for own in items_at(entry, "copy"))
    return artifacts


def _captures(pattern: str, root: str | None) -> Iterator[Mapping[str, str]]:
    """Yields what `pathPattern` captures for each folder of this repository that it matches."""
    pieces = _CAPTURE.split(pattern)
    texts, names = pieces[::2], pieces[1::2]
    folders = glob.glob("*".join(map(glob.escape, texts)) + "/", root_dir=root) if root else []
    found = (re.fullmatch("([^/]+)".join(map(re.escape, texts)), own.rstrip("/")) for own in sorted(folders))
    return (dict(zip(names, match.groups(), strict=True)) for match in found if match)


def _filled(text: str, captures: Mapping[str, str]) -> str:
    return _CAPTURE.sub(lambda match: captures.get(match[1], match[0]), text)


def _copy(place: Place, sources: Mapping[str, Place], captures: Mapping[str, str]) -> Copy:
    """As with `cp`, a folder is copied into the target, and so is a file if the target ends in a slash."""
    alias, _, path = _filled(text_at(place, "from"), captures).partition("/")
    target = "/" + _filled(text_at(place, "to"), captures).removeprefix("@artifact").lstrip("/")
    is_contents, path = f"/{path}".endswith("/**"), path.removesuffix("**")
    is_plain = not glob.has_magic(path) and text_at(place, "strategy") != "Extract"
    is_folder = is_plain and not path.endswith(_FILE_SUFFIXES)
    if is_plain and not is_contents and (is_folder or target.endswith("/")):
        target = posixpath.join(target, posixpath.basename(path.rstrip("/")))
    return Copy(place, sources.get(alias, place), path, posixpath.normpath(target), is_folder and alias in sources)
