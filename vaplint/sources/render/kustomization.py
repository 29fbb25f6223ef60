"""Reads one kustomization: what it refers to, and the form of it that is safe to build."""

import json
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from vaplint.model.documents import Document, FixedOrigin, Place, dig
from vaplint.model.locations import InputError, Unread
from vaplint.model.matching import has_placeholder
from vaplint.parse import dump_json, open_source
from vaplint.parse.words import with_words_as_text
from vaplint.sources.apply import Apply
from vaplint.sources.files import is_within
from vaplint.sources.named_paths import paths_of_kustomize_plugin
from vaplint.sources.render.addresses import base_targets
from vaplint.sources.render.copy_paths import relative_in_copy
from vaplint.sources.render.downloads import Download, Downloads
from vaplint.sources.render.helm_charts import chart_apply, listed_charts
from vaplint.sources.render.notes import NETWORK_ADVICE, pull_failure, resolution
from vaplint.sources.render.origins import KustomizeOrigin
from vaplint.sources.repository import without_credentials
from vaplint.sources.setup import Setup

if TYPE_CHECKING:
    from vaplint.sources.render.policy_generator.config import Generator

# Where a deployer's own kustomization is staged. It is never on disk.
WRAPPER = os.path.join(os.path.abspath(os.sep), "vaplint-wrapper")
_REMOTE = re.compile(r"[a-z+]+://|git@|git::|(github\.com|gitlab\.com|bitbucket\.org)[/:]", re.IGNORECASE)
_INCLUDES = ("resources", "bases", "components")
_PATCHES = ("patches", "patchesJson6902", "patchesStrategicMerge", "replacements")
GENERATORS = {"configMapGenerator": "ConfigMap", "secretGenerator": "Secret"}  # each with the kind that it makes
_PLUGINS = ("generators", "transformers")
_DROPPED = ("helmCharts", "helmGlobals", "helmChartInflationGenerator", "validators", "buildMetadata")
# The keys under which kustomize and its built-in plugins take the path of a file.
_PATH_KEYS = ("path", "paths", "files", "envs", "env", "targetFilePath")
_OTHER_KEYS = ("kind", "namespace", "configurations", "crds", "openapi", "target", "patch", "images")
_SPELLING = {
    key.casefold(): key for key in (*_INCLUDES, *_PATCHES, *GENERATORS, *_PLUGINS, *_DROPPED, *_PATH_KEYS, *_OTHER_KEYS)
}


@dataclass(eq=False)
class Kustomization:
    """One kustomization, with the absolute paths of all that it names."""

    folder: str
    place: Place
    safe: dict[str, Any]  # without plugins, charts, missing files and anything remote
    includes: list[str] = field(default_factory=list)  # the files of other kustomizations
    resources: list[str] = field(default_factory=list)
    patches: list[str] = field(default_factory=list)
    other_files: list[str] = field(default_factory=list)
    plugins: list[Mapping[str, Any]] = field(default_factory=list)  # the built-in ones, which are kept
    generated: list[Document] = field(default_factory=list)  # a sketch of each generator's object, with its texts
    entry_files: list[tuple[str, str, str]] = field(default_factory=list)  # a ConfigMap's name, a key and its file
    charts: list[Apply] = field(default_factory=list)
    policy_generators: "list[Generator]" = field(default_factory=list)
    stand_ins: list[tuple[Place, list[dict[str, Any]]]] = field(default_factory=list)
    pulled: dict[str, Place] = field(default_factory=dict)  # the entry that names each downloaded file or folder
    assumptions: list[str] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    may_apply: list[str] = field(default_factory=list)  # the files and folders that the other plugins name
    missing_resources: list[Unread] = field(default_factory=list)  # those of `unread` that are for a local file
    incomplete: bool = False  # some resource was left out, so a patch may find no target

    @cached_property
    def safe_file(self) -> bytes:
        """The safe form as it is staged for a base, which is part of many builds."""
        return as_file(self.safe)

    @cached_property
    def safe_text(self) -> str:
        """The safe form on one line, for a search."""
        return json.dumps(self.safe).replace("\\n", " ")

    @cached_property
    def copies_values(self) -> bool:
        return any(fields.get(key) for fields in (self.safe, *self.plugins) for key in ("replacements", "vars"))

    @property
    def is_component(self) -> bool:
        return self.safe.get("kind") == "Component"


def file_in(folder: str) -> str:
    """Returns where the kustomization of a folder is staged, whatever the user's file is called."""
    return os.path.join(folder, "kustomization.yaml")


def as_file(data: Mapping[str, Any]) -> bytes:
    # kustomize refuses a kustomization with nothing in it, so the key is always there.
    return dump_json({**data, "resources": data.get("resources") or []}).encode(errors="replace")


def read_kustomization(
    folder: str, place: Place, data: Mapping[str, Any], setup: Setup, downloads: Downloads
) -> Kustomization:
    """`data` is written at `place`, and its paths are relative to `folder`. Raises InputError."""
    return _Reader(folder, place, setup, downloads).read(data)


def _respelt(data: Mapping[str, Any]) -> dict[str, Any]:
    """kustomize takes a key in any letter case."""
    return {_SPELLING.get(key.casefold(), key): value for key, value in data.items()}


class _Reader:
    """Each method takes one entry of a list, and returns the entries that stand for it in the safe form."""

    def __init__(self, folder: str, place: Place, setup: Setup, downloads: Downloads) -> None:
        self._setup, self._downloads = setup, downloads
        self._checkout = downloads.root_of(folder)  # "" for a kustomization of the user's
        self._result = Kustomization(folder, place, {})

    def read(self, written: Mapping[str, Any]) -> Kustomization:
        result, data = self._result, _respelt(written)
        places = {_SPELLING.get(key.casefold(), key): result.place.at(key) for key in written}
        result.safe = {key: value for key, value in data.items() if key not in _DROPPED}
        readers: dict[str, Callable[[Any, Place], list[Any]]] = {
            **dict.fromkeys(_INCLUDES, self._include),
            **dict.fromkeys(_PATCHES, self._patch),
            **{key: partial(self._generator, kind) for key, kind in GENERATORS.items()},
            **dict.fromkeys(_PLUGINS, self._plugins),
            **dict.fromkeys(("configurations", "crds"), self._other),
        }
        included = (entry for key in _INCLUDES for entry in _texts(data.get(key)))
        self._downloads.prefetch(base_targets(entry) for entry in included if self._is_remote(entry))
        for key in filter(data.get, (*readers, "helmCharts")):
            if not isinstance(data[key], list):
                raise InputError(f"{key}: expected a list", places[key].locate())
        for key in filter(data.get, readers):
            entries = [(entry, places[key].at(i)) for i, entry in enumerate(data[key]) if entry is not None]
            result.safe[key] = [kept for entry, place in entries for kept in readers[key](entry, place)]
        if isinstance(data.get("openapi"), dict):
            result.safe["openapi"] = self._with_files(data["openapi"], places["openapi"], result.other_files)
        result.charts += listed_charts(places, result.folder, self._setup)
        if data.get("helmChartInflationGenerator"):
            reason = "kustomize has replaced this field with helmCharts, and it was not rendered"
            self._leave_out(places["helmChartInflationGenerator"], reason, "use helmCharts")
        return result

    def _path(self, entry: str) -> str:
        """A pulled kustomization reaches no file outside its repository."""
        path = self._setup.files.real(os.path.join(self._result.folder, entry.replace("\0", "")))
        return path if not self._checkout or is_within(path, self._checkout) else ""

    def _reference(self, path: str) -> str:
        """Returns how the safe form names a file or a folder."""
        return relative_in_copy(path, self._result.folder, self._setup.repository.first_checkout)

    def _is_remote(self, entry: str) -> bool:
        return bool(_REMOTE.match(entry)) and not os.path.exists(self._path(entry))

    def _pull(self, entry: str, place: Place) -> Download:
        result, targets = self._result, base_targets(entry)
        found, subject = self._downloads.get(targets), without_credentials(entry)
        result.unread += pull_failure(found, subject, place)
        if found.path:
            result.pulled[found.path] = place
            result.assumptions += resolution(found, subject, getattr(targets[0][0], "revision", ""))
        return found

    def _leave_out(self, place: Place, reason: str, advice: str = "", *, broken: bool = False) -> list[Any]:
        # A fault in another repository is not one of the input.
        entry = Unread(place.locate(), reason, broken and not self._checkout, advice, shows_gate=broken)
        self._result.unread.append(entry)
        self._result.incomplete = True
        return []

    def _file(self, entry: object, place: Place, into: list[str]) -> list[str]:
        if not isinstance(entry, str):
            raise InputError("expected a path", place.locate())
        found = self._pull(entry, place) if self._is_remote(entry) else None
        return self._found_file(entry, found, place, into)

    def _found_file(self, entry: str, found: Download | None, place: Place, into: list[str]) -> list[str]:
        path = found.path if found else self._path(entry)
        if self._setup.files.is_file(path):
            into.append(path)
            # A link's target stands for the link, so that a file is the same however it is reached.
            return [self._reference(path)]
        if found and found.failure:
            self._result.incomplete = True
            return []
        if found:
            return self._leave_out(place, f"{without_credentials(entry)} is remote", NETWORK_ADVICE)
        if not path:
            return self._leave_out(place, f"{entry} leads out of the pulled repository", broken=True)
        if not self._checkout and self._setup.walker.is_expected_missing(path):
            return self._leave_out(place, f"{entry} is not in this checkout", "check a checkout that has it")
        if has_placeholder(entry):
            return self._leave_out(place, f"{entry} has a placeholder", "fill it in, and check the result")
        if not self._checkout and (script := self._setup.writer_of(path)):
            reason = f"{entry} is not in this checkout, since {self._setup.files.show(script)} writes it"
            return self._leave_out(place, reason, "check the built output")
        return self._leave_out(place, f"{entry} does not exist", broken=True)

    def _other(self, entry: object, place: Place) -> list[str]:
        return self._file(entry, place, self._result.other_files)

    def _include(self, entry: object, place: Place) -> list[str]:
        result = self._result
        if not isinstance(entry, str):
            raise InputError("expected a path", place.locate())
        found = self._pull(entry, place) if self._is_remote(entry) else None
        if self._setup.files.is_folder(folder := found.path if found else self._path(entry)):
            if included := self._setup.walker.kustomization_in(folder):
                result.includes.append(included)
                return [self._reference(folder)]
            broken = not self._setup.walker.is_expected_missing(os.path.join(folder, "kustomization.yaml"))
            return self._leave_out(place, f"{without_credentials(entry)} has no kustomization", broken=broken)
        if found and not found.path and (objects := self._setup.stand_ins(entry)):
            result.stand_ins.append((place, objects))
            result.incomplete = True
            return []
        kept = self._found_file(entry, found, place, result.resources)
        if not kept and not found:
            result.missing_resources.append(result.unread[-1])
        return kept

    def _patch(self, entry: object, place: Place) -> list[Any]:
        if isinstance(entry, dict):
            kept = self._with_files(entry, place, self._result.patches)
            return [kept] if kept else []
        if isinstance(entry, str) and not _REMOTE.match(entry) and ("\n" in entry or ("{" in entry and ":" in entry)):
            return [entry]
        return self._file(entry, place, self._result.patches)

    def _generator(self, kind: str, entry: object, place: Place) -> list[Any]:
        """One whose files are missing or encrypted is left out, and whatever needs its object is then not read."""
        if not isinstance(entry, dict):
            raise InputError("expected a mapping", place.locate())
        names = [name.rpartition("=")[2] for name in _paths_in(_respelt(entry))]
        paths = [self._pull(name, place).path if self._is_remote(name) else self._path(name) for name in names]
        self._result.other_files += filter(os.path.isfile, paths)
        self._result.generated.append(self._sketch(kind, entry, paths, place))
        if kind == "ConfigMap" and not self._checkout:
            self._result.entry_files += self._entry_files(entry)
        if all(os.path.isfile(path) and b"ENC[" not in self._setup.files.content(path) for path in paths):
            kept = self._with_files(entry, place, [])
            return [] if kept is None else [kept]
        self._result.incomplete = True
        return []

    def _entry_files(self, generator: Mapping[str, Any]) -> Iterator[tuple[str, str, str]]:
        for key, _, name in (own.rpartition("=") for own in _texts(_respelt(generator).get("files"))):
            if not self._is_remote(name):
                yield str(generator.get("name")), key or os.path.basename(name), self._path(name)

    def _sketch(self, kind: str, generator: Mapping[str, Any], paths: Sequence[str], place: Place) -> Document:
        """Returns enough of a generator's ConfigMap or Secret to search it for gates without a build."""
        texts = [self._setup.files.as_utf8(path).decode(errors="replace") for path in paths]
        texts += (literal.partition("=")[2] for literal in _texts(generator.get("literals")))
        data = {"kind": kind, "texts": texts}
        return Document(data, KustomizeOrigin(data, place.at("name"), place))

    def _with_files(self, written: Mapping[str, Any], place: Place, into: list[str]) -> dict[str, Any] | None:
        """Returns the mapping with safe paths, or None when one of its files cannot be had."""
        entry = _respelt(written)
        for key in filter(entry.get, _PATH_KEYS):
            given = entry[key] if isinstance(entry[key], list) else [entry[key]]
            kept = [safe for item in given for safe in self._named_file(key, item, place.at(key), into)]
            if len(kept) < len(given):
                return None
            entry[key] = kept if isinstance(entry[key], list) else kept[0]
        return entry

    def _named_file(self, key: str, item: Any, place: Place, into: list[str]) -> list[Any]:
        if key == "paths":
            return self._patch(item, place)
        if key != "files" or not isinstance(item, str):
            return self._file(item, place, into)
        # A generator names an entry after its file, unless it is written as name=path.
        name, _, path = item.rpartition("=")
        return [f"{name or os.path.basename(path)}={safe}" for safe in self._file(path, place, into)]

    def _plugins(self, entry: object, place: Place) -> list[Any]:
        """Only kustomize's built-in plugins are kept. Each is written inline, once its paths are known to be safe."""
        configs = self._plugin_configs(entry, place, frozenset())
        if not configs and not isinstance(entry, str):
            raise InputError("expected a path", place.locate())
        return [dump_json(safe) for config in configs for safe in self._plugin(config)]

    def _plugin_configs(self, entry: object, place: Place, above: frozenset[str]) -> list[Place]:
        text, files = str(entry), self._setup.files
        if "\n" in text or text.startswith("{"):
            inline = open_source("", text.encode(errors="replace")).find(None)
            return [Place(Document(_as_handed_over(own).data, FixedOrigin(place.locate()))) for own in inline]
        path = self._path(text)
        if os.path.isdir(path) and (inner := self._setup.walker.kustomization_in(path)) and inner not in above:
            self._result.other_files.append(inner)
            data = _respelt(files.value(inner).data)
            if data.keys() - {"apiVersion", "kind", "metadata", "resources"}:
                return self._leave_out(place, f"the plugins in {text} are built by kustomize, and were not run")
            if not isinstance(data.get("resources") or [], list):
                raise InputError("resources: expected a list", files.value(inner).locate("resources"))
            names = (
                name if _REMOTE.match(name) else os.path.join(path, name) for name in _texts(data.get("resources"))
            )
            return [config for name in names for config in self._plugin_configs(name, place, above | {inner})]
        if _REMOTE.match(text) and not os.path.isfile(path):
            return self._leave_out(place, f"the plugin {without_credentials(text)} is remote, and was not run")
        if not self._file(text, place, self._result.patches):
            return []
        self._result.unread += files.index(path).all_faults()
        return [Place(_as_handed_over(own)) for own in files.index(path).find(None)]

    def _plugin(self, place: Place) -> list[Any]:
        config, result = place.document, self._result
        if config.api_version != "builtin":
            return self._external_plugin(place)
        if config.kind == "HelmChartInflationGenerator":
            result.charts.append(chart_apply(place, place, result.folder, self._setup))
            return []
        if config.kind.endswith("Generator"):
            kind = "Secret" if "secret" in config.kind.casefold() else "ConfigMap"
            kept = self._generator(kind, dict(config.data), place)
        else:
            kept = list(filter(None, [self._with_files(config.data, place, result.patches)]))
        for safe in kept:
            if isinstance(safe.get("replacements"), list):
                entries = safe["replacements"]
                safe["replacements"] = [
                    own for entry in entries for own in self._patch(entry, place.at("replacements"))
                ]
        result.plugins += kept
        return kept

    def _external_plugin(self, place: Place) -> list[Any]:
        from vaplint.sources.render.policy_generator.config import read_generator

        result = self._result
        if not self._checkout and (generator := read_generator(place, result.folder, self._setup)):
            result.policy_generators.append(generator)
            result.incomplete = True  # its Placements are not made
            return []
        result.may_apply += paths_of_kustomize_plugin(place.document, result.folder, self._setup.repository)
        reason = "this plugin is not run, so what it would add or change is not seen"
        return self._leave_out(place, reason, "check the built output")


def _as_handed_over(config: Document) -> Document:
    """kustomize gives words such as `yes` and `off` to an external plugin as text."""
    return config if config.api_version == "builtin" else with_words_as_text(config)


def _paths_in(entry: Mapping[str, Any]) -> Iterator[str]:
    for key in _PATH_KEYS:
        yield from _texts(dig(entry, key) if isinstance(dig(entry, key), list) else [dig(entry, key)])


def _texts(value: object) -> list[str]:
    return [item for item in (value if isinstance(value, list) else ()) if isinstance(item, str) and item]
