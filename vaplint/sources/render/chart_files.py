"""Reads a local chart into memory, with its packaged and linked dependencies, as helm would load it."""

import io
import json
import os
import posixpath
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from vaplint.model.documents import Document, Place, dig, items_at, text_at, value_at
from vaplint.model.locations import InputError, Location, Unread
from vaplint.model.records import record
from vaplint.parse import dump_json, load_mappings, load_value, only_mapping, open_source
from vaplint.parse.escapes import with_escapes_resolved
from vaplint.parse.source import decode
from vaplint.parse.withheld import is_withheld
from vaplint.sources.files import Files, is_within, resolved
from vaplint.sources.helmignore import HELMIGNORE, ignored_by
from vaplint.sources.kinds import Emits
from vaplint.sources.layout import is_in_fixture
from vaplint.sources.render.chart_reads import Reads, reads_of
from vaplint.sources.render.values_read import ALL_VALUES, values_named_by
from vaplint.sources.setup import Setup
from vaplint.sources.values import later_document
from vaplint.sources.walk import CHART_NAME

_MAX_UNPACKED = 100 << 20  # helm's own limit
_MUST_BE_TEXT = re.compile(r"(?:templates|crds)/.+\.(?:ya?ml|json|tpl)|values\.yaml")
_NAMES_FILES = re.compile(rb'Files(?<=[."`]Files)\b')  # as a field, or as an argument of `index`
_LOADED = re.compile(r"(?:charts/[^/]+/)*(?:(?:templates|crds)/.+|values\.yaml|Chart\.yaml|\.helmignore)", re.DOTALL)
DEPENDENCY_LISTS = (CHART_NAME, "requirements.yaml")
_MAX_DEPTH = 12
# A schema can refer to a URL, which helm would fetch. It changes no output.
_LEFT_OUT = ("values.schema.json", "Chart.lock", "requirements.lock")


@record
class ChartFile:
    content: bytes
    path: str  # of the file, or of the archive that holds it
    is_packed: bool = False
    named_at: Place | None = None  # for a file of a pulled chart, where the user names that chart
    as_saved: Callable[[bytes], bytes] = bytes  # turns UTF-8 into the file's own encoding

    @property
    def is_editable(self) -> bool:
        """Says whether it is a file of the user's, and so neither packed nor pulled."""
        return not self.is_packed and not self.named_at

    def locate(self, files: Files) -> Location:
        """Returns the file, the archive that holds it, or the line that names its pulled chart."""
        return self.named_at.locate() if self.named_at else Location(files.show(self.path))

    @cached_property
    def text(self) -> str:
        return self.content.decode(errors="replace")

    @property
    def keys_read(self) -> set[str]:
        """The top-level values that it names."""
        return set(re.findall(r"\.Values\.(\w+)", self.text))

    def searchable(self, name: str) -> bytes:
        """Returns the text in which to look for kinds. `name` is the file's path in the chart."""
        return with_escapes_resolved(self._with_empty_crds if is_crd_file(name) else self.content)

    @cached_property
    def _with_empty_crds(self) -> bytes:
        from vaplint.sources.render.chart_emits import with_empty_crds

        return with_empty_crds(self.content)


@dataclass(eq=False)
class ChartFiles:
    """The files of a chart and of its subcharts, as helm would load them."""

    definition: Document  # its Chart.yaml
    defaults: Document | None  # its values.yaml
    files: dict[str, ChartFile]  # by their paths in the chart, without the subcharts
    subcharts: dict[str, "ChartFiles"] = field(default_factory=dict)  # by the names of their charts
    dependencies: list[Place] = field(default_factory=list)
    paths: set[str] = field(default_factory=set)
    ignored: dict[str, str] = field(default_factory=dict)  # the paths of what .helmignore leaves out, by their names
    unread: list[Unread] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)  # the versions that ranges resolved to

    @property
    def name(self) -> str:
        return self.definition.text_at("name")

    @property
    def is_library(self) -> bool:
        return self.definition.text_at("type") == "library"

    def walk(self, prefix: str = "") -> Iterator[tuple[str, "ChartFiles"]]:
        """Yields this chart and every one below it, each with its folder within this one."""
        yield prefix, self
        for name, subchart in self.subcharts.items():
            yield from subchart.walk(f"{prefix}charts/{name}/")

    @cached_property
    def staged(self) -> dict[str, bytes]:
        """The files to give to helm. Dependencies that are not here are left out of each Chart.yaml."""
        files: dict[str, bytes] = {}
        for prefix, chart in self.walk():
            files |= {prefix + name: file.content for name, file in chart.files.items() if name != "requirements.yaml"}
            present = [
                {**dig(entry.document.data, *entry.keys), "version": "*" if not found.version else found.version}
                for entry in chart.dependencies
                if (found := chart.subcharts.get(text_at(entry, "name")))
            ]
            own = {**chart.definition.data, "dependencies": present, "kubeVersion": ""}
            own |= {key: str(own[key]) for key in ("version", "appVersion") if key in own}
            files[prefix + CHART_NAME] = dump_json(own).encode(errors="replace")
        return files

    def needed_with(self, values: bytes) -> dict[str, bytes]:
        """Returns the staged files on which a release with these values depends. A value may hold a template."""
        return self.staged if _NAMES_FILES.search(values) else self._needed

    @cached_property
    def _needed(self) -> dict[str, bytes]:
        """A template reaches any other file, such as the values of an environment, only through `Files`."""
        if _NAMES_FILES.search(self.templates) or _NAMES_FILES.search(self.default_values):
            return self.staged
        return {name: content for name, content in self.staged.items() if _LOADED.fullmatch(name)}

    @property
    def path(self) -> str:
        """That of its Chart.yaml, or of the archive that holds it."""
        return self.files[CHART_NAME].path

    def vendors(self, dependency: "ChartFiles") -> bool:
        """A dependency that stands outside this chart's folder may also be released on its own."""
        return is_within(dependency.path, os.path.dirname(self.path))

    @property
    def version(self) -> str:
        return text_at(Place(self.definition), "version")

    @cached_property
    def text(self) -> bytes:
        """All that could reach the output, with the CRDs' files cut down."""
        files = [(prefix + name, file) for prefix, chart in self.walk() for name, file in chart.files.items()]
        text = b"\n".join(file.searchable(name) for name, file in files if not name.endswith(".md"))
        manuals = (file.searchable(name) for name, file in files if name.endswith(".md"))
        return b"\n".join((text, *manuals)) if b".Files" in text else text

    @cached_property
    def default_values(self) -> bytes:
        """Those of this chart and of all below it, as JSON. Unlike the files, they have no examples in comments."""
        return json.dumps([chart.defaults.data for _, chart in self.walk() if chart.defaults]).encode()

    @cached_property
    def templates(self) -> bytes:
        return b"\n".join(content for name, content in self.staged.items() if "templates" in name.split("/"))

    @cached_property
    def known_keys(self) -> frozenset[str]:
        """The top-level values that it has or reads, and those that go to its dependencies."""
        named = (text_at(entry, key) for entry in self.dependencies for key in ("name", "alias"))
        templates = (file for name, file in self.files.items() if name.startswith("templates/"))
        read = frozenset(key for file in templates for key in file.keys_read)
        return read.union(self.defaults.data if self.defaults else (), self.subcharts, named)

    def may_take(self, key: str) -> bool:
        """Says whether a top-level value may have an effect, also through a library chart or a template in a value."""
        return key == "global" or key in self.known_keys or not self._first_keys.isdisjoint(((key,), ALL_VALUES))

    @cached_property
    def _first_keys(self) -> frozenset[tuple[str, ...]]:
        return frozenset(keys[:1] for keys in values_named_by(self.text.decode(errors="replace")))

    def uses(self, name: str) -> bool:
        """Says whether the text of the file with a given path in the chart may reach a cluster as part of a release."""
        if name.startswith("templates/"):
            return not name.endswith("/NOTES.txt") and not is_in_fixture(name, "")
        return name == "values.yaml" or self.may_read(name)

    @cached_property
    def may_read(self) -> Callable[[str], bool]:
        """A test of whether a template may read the file with a given path in the chart."""
        return self.reads.with_names_in(self.templates, self.default_values)

    @cached_property
    def reads(self) -> Reads:
        return reads_of(self.templates)

    @cached_property
    def emits(self) -> Emits:
        from vaplint.sources.render.chart_emits import emits_of

        return emits_of(self.text)


def is_crd_file(name: str) -> bool:
    return "crds" in name.split("/") and "templates" not in name.split("/")


def read_chart(path: str, setup: Setup, depth: int = 0) -> ChartFiles:
    """`path` is a folder or an archive. Raises InputError."""
    if os.path.isdir(path):
        unread: list[Unread] = []
        files = dict(_folder(path, "", frozenset(), setup, unread))
        kept = _not_ignored(files)
        chart = _assembled(kept, path, setup, depth)
        chart.ignored = {name: file.path for name, file in files.items() if name not in kept}
        chart.paths.update(chart.ignored.values())
        chart.unread += unread
        return chart
    return _assembled(_unpacked(ChartFile(setup.files.read(path), path), setup.files.show(path)), path, setup, depth)


def loaded_files(path: str, setup: Setup) -> dict[str, ChartFile]:
    """Returns the fixed parts of a chart's folder by their names, and parses none. An archive gives nothing."""
    try:
        files = _not_ignored(dict(_folder(path, "", frozenset(), setup, [])))
    except InputError:
        return {}
    return {name: file for name, file in files.items() if _LOADED.fullmatch(name) or name in DEPENDENCY_LISTS}


def packed_version(path: str) -> str:
    """Returns the version of the chart in an archive. Raises InputError when that is cut short or holds none."""
    import gzip
    import zlib

    with open(path, "rb") as file:
        content = file.read()
    files = _unpacked(ChartFile(content, path), path)
    try:
        # tarfile takes a stream that ends between two files for a whole one.
        with gzip.open(io.BytesIO(content)) as stream:
            stream.seek(2 * _MAX_UNPACKED)
    except (zlib.error, EOFError, OSError) as error:
        raise InputError(f"the chart cannot be unpacked: {error}", Location(path)) from None
    if CHART_NAME not in files:
        raise InputError(f"the chart cannot be loaded: it has no {CHART_NAME}", Location(path))
    return text_at(Place(load_value(path, files[CHART_NAME].content)), "version")


def _not_ignored(files: dict[str, ChartFile]) -> dict[str, ChartFile]:
    """Applies .helmignore. In the staged copy it would also reach into the packaged and linked subcharts."""
    is_ignored = ignored_by(files[HELMIGNORE].content if HELMIGNORE in files else b"")
    return {name: file for name, file in files.items() if not is_ignored(name)}


def _folder(
    folder: str, prefix: str, above: frozenset[str], setup: Setup, unread: list[Unread]
) -> Iterator[tuple[str, ChartFile]]:
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", Location(setup.files.show(folder))) from None
    for name in names:
        path = os.path.join(folder, name)
        if os.path.islink(path):
            path = os.path.realpath(path)
            if not setup.repository.holds(path):
                reason = "it is a link that leads out of the repository"
                unread.append(Unread(Location(setup.files.show(os.path.join(folder, name))), reason))
                continue
        if os.path.isdir(path):
            if name != ".git" and path not in above:
                yield from _folder(path, f"{prefix}{name}/", above | {folder}, setup, unread)
        elif name not in _LEFT_OUT:
            try:
                yield prefix + name, ChartFile(setup.files.read(path), path)
            except InputError as error:
                unread.append(Unread(error.as_unread().location, error.reason, shows_gate=False))


def _unpacked(archive: ChartFile, shown: str) -> dict[str, ChartFile]:
    import tarfile
    import zlib

    files, size = {}, 0
    try:
        with tarfile.open(fileobj=io.BytesIO(archive.content), mode="r:gz") as tar:
            for member in tar:
                if (size := size + member.size) > _MAX_UNPACKED:
                    raise tarfile.TarError(f"it unpacks to more than {_MAX_UNPACKED >> 20} MB")
                name = posixpath.normpath("/" + member.name.replace("\\", "/"))[1:].partition("/")[2]
                if member.isfile() and posixpath.basename(name) not in _LEFT_OUT and (file := tar.extractfile(member)):
                    files[name] = ChartFile(file.read(), archive.path, is_packed=True)
    except (tarfile.TarError, zlib.error, EOFError, OSError) as error:
        raise InputError(f"the chart cannot be unpacked: {error}", Location(shown)) from None
    return files


def _assembled(files: dict[str, ChartFile], path: str, setup: Setup, depth: int) -> ChartFiles:
    def documents(name: str) -> list[Document]:
        file = files[name]
        shown = setup.files.show(file.path)
        return load_mappings(shown, file.content) if file.is_packed else setup.files.mappings(file.path)

    if CHART_NAME not in files or depth > _MAX_DEPTH:
        reason = "its dependencies form a ring" if CHART_NAME in files else f"it has no {CHART_NAME}"
        raise InputError(f"the chart cannot be loaded: {reason}", Location(setup.files.show(path)))
    own = {name: file for name, file in files.items() if not name.startswith("charts/")}
    definition = only_mapping(documents(CHART_NAME))
    defaults = documents("values.yaml") if "values.yaml" in own else []
    chart = ChartFiles(definition, next(iter(defaults), None), own)
    chart.unread += (later_document(later.locate()) for later in defaults[1:] if later.data)
    _recode(chart, setup)
    chart.paths = {file.path for file in own.values()}
    for name in filter(own.__contains__, DEPENDENCY_LISTS):
        listed = Place(only_mapping(documents(name)), ("dependencies",))
        if not isinstance(value_at(listed) or [], list):
            raise InputError("dependencies: expected a list", listed.locate())
        chart.dependencies += items_at(listed)
    for subchart in _subcharts(chart, files, path, setup, depth + 1):
        # helm names the folder of a subchart's output after the chart.
        chart.subcharts[subchart.name] = subchart
        chart.paths |= subchart.paths
        chart.unread += subchart.unread
    return chart


def _recode(chart: ChartFiles, setup: Setup) -> None:
    """Turns the chart's templates, CRDs and values into plain UTF-8, and lists those that are not text."""
    for name, file in chart.files.items():
        # Other encodings and binary files have a zero byte near their start.
        is_unusual = b"\0" in file.content[:512] or file.content.startswith(BOM_UTF8) or is_withheld(file.content)
        if is_unusual and _MUST_BE_TEXT.fullmatch(name):
            shown = setup.files.show(file.path)
            if faults := open_source(shown, file.content).file_faults:
                chart.unread += faults
            else:
                source = decode(shown, file.content)
                chart.files[name] = replace(file, content=source.content, as_saved=source.encode)


def _subcharts(
    chart: ChartFiles, files: dict[str, ChartFile], path: str, setup: Setup, depth: int
) -> Iterator[ChartFiles]:
    by_folder: dict[str, dict[str, ChartFile]] = {}
    for name, file in files.items():
        folder, _, rest = name.removeprefix("charts/").partition("/")
        if name.startswith("charts/") and not folder.startswith((".", "_")):
            by_folder.setdefault(folder, {})[rest] = file
    for folder, own in by_folder.items():
        if folder.endswith(".tgz") and "" in own:
            yield _assembled(_unpacked(own[""], setup.files.show(own[""].path)), own[""].path, setup, depth)
        elif CHART_NAME in own:
            yield _assembled(own, os.path.dirname(own[CHART_NAME].path), setup, depth)
    for entry in chart.dependencies:
        repository = text_at(entry, "repository")
        linked = resolved(path, repository.removeprefix("file://"))
        # A deployer builds the dependencies, so the linked chart wins over a copy that was packed earlier.
        if repository.startswith("file://") and os.path.isdir(linked) and setup.repository.holds(linked):
            yield read_chart(linked, setup, depth)
