"""What one kustomization refers to, and the form of it that is safe to build."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from vaplint.model.documents import Document, Place, dig
from vaplint.model.locations import InputError, KeyPath, Unread
from vaplint.sources.files import Files
from vaplint.sources.library import stand_ins
from vaplint.sources.scan import KUSTOMIZATION_NAMES

_REMOTE = re.compile(r"[a-z+]+://|git@|git::|(github\.com|gitlab\.com|bitbucket\.org)[/:]", re.IGNORECASE)
_SECRET_NAME = re.compile(r"secret|sops|\.enc\b|\.env\b", re.IGNORECASE)
_INCLUDES = ("resources", "bases", "components")
_PATCHES = ("patches", "patchesJson6902", "patchesStrategicMerge", "replacements")
_PLUGINS = ("generators", "transformers", "validators")
_HELM = ("helmCharts", "helmGlobals", "helmChartInflationGenerator")
NETWORK_ADVICE = "pass --allow-network"


@dataclass(slots=True, eq=False)
class Kustomization:
    folder: str
    place: Place
    safe: dict[str, Any]  # without plugins, charts, missing files and, unless allowed, anything remote
    includes: list[str] = field(default_factory=list)  # folders
    resources: list[str] = field(default_factory=list)
    patches: list[str] = field(default_factory=list)
    other_files: list[str] = field(default_factory=list)
    library: list[tuple[Place, list[dict[str, Any]]]] = field(default_factory=list)
    remote: list[tuple[Place, str]] = field(default_factory=list)
    faults: list[Unread] = field(default_factory=list)
    plugins: list[Unread] = field(default_factory=list)  # reported only if it is built
    incomplete: bool = False  # some resource was left out, so a patch may find no target

    @property
    def is_component(self) -> bool:
        return self.safe.get("kind") == "Component"


def file_in(folder: str) -> str | None:
    return next(filter(os.path.isfile, (os.path.join(folder, name) for name in KUSTOMIZATION_NAMES)), None)


def read_kustomization(folder: str, workspace: Files, allow_network: bool) -> Kustomization:
    """Raises InputError."""
    document = workspace.value(file_in(folder) or folder)
    return Reader(folder, Place(document), document.data, workspace, allow_network).result


class Reader:
    def __init__(
        self, folder: str, place: Place, data: Mapping[str, Any], workspace: Files, allow_network: bool
    ) -> None:
        self._workspace, self._allow_network = workspace, allow_network
        self.result = Kustomization(folder, place, {key: value for key, value in data.items() if key not in _HELM})
        self.result.incomplete = any(map(data.get, _HELM))
        keepers = {
            **dict.fromkeys(_INCLUDES, self._include),
            **dict.fromkeys(_PATCHES, self._patch),
            **dict.fromkeys(_PLUGINS, self._plugin),
            **dict.fromkeys(("configMapGenerator", "secretGenerator"), self._generator),
            **dict.fromkeys(("configurations", "crds"), self._other),
        }
        for key in filter(data.get, keepers):
            if not isinstance(data[key], list):
                raise InputError(f"{key}: expected a list", place.at(key).locate())
            self.result.safe[key] = [entry for i, entry in enumerate(data[key]) if keepers[key](entry, (key, i))]
        if dig(data, "openapi", "path") and not self._other(data["openapi"]["path"], ("openapi", "path")):
            del self.result.safe["openapi"]

    def _path(self, entry: str) -> str:
        return os.path.normpath(os.path.join(self.result.folder, entry))

    def _leave_out(self, keys: KeyPath, reason: str, advice: str = "") -> bool:
        self.result.faults.append(Unread(self.result.place.at(*keys).locate(), reason, advice=advice))
        return False

    def _local(self, entry: object, keys: KeyPath, into: list[str]) -> bool:
        if not isinstance(entry, str):
            raise InputError(f"{keys[0]}: expected a path", self.result.place.at(*keys).locate())
        if os.path.isfile(self._path(entry)):
            into.append(self._path(entry))
            return True
        if _REMOTE.match(entry):
            return self._allow_network or self._leave_out(
                keys, f"{without_credentials(entry)} is remote", NETWORK_ADVICE
            )
        self.result.incomplete = True
        return not _SECRET_NAME.search(entry) and self._leave_out(keys, f"{entry} does not exist")

    def _include(self, entry: object, keys: KeyPath) -> bool:
        result = self.result
        if isinstance(entry, str) and os.path.isdir(self._path(entry)):
            if file_in(self._path(entry)):
                result.includes.append(self._path(entry))
                return True
            result.incomplete = True
            return self._leave_out(keys, f"{entry} has no kustomization")
        if isinstance(entry, str) and _REMOTE.match(entry):
            result.remote.append((result.place.at(*keys), entry))
            result.incomplete |= not self._allow_network
            if not self._allow_network and (templates := stand_ins(entry)):
                result.library.append((result.place.at(*keys), templates))
                return False
        return entry is not None and self._local(entry, keys, result.resources)

    def _patch(self, entry: object, keys: KeyPath) -> bool:
        path = entry if isinstance(entry, str) and "\n" not in entry and "{" not in entry else dig(entry, "path")
        return path is None or self._local(path, keys, self.result.patches)

    def _other(self, entry: object, keys: KeyPath) -> bool:
        return self._local(entry, keys, self.result.other_files)

    def _generator(self, entry: object, keys: KeyPath) -> bool:
        """One whose files are missing or encrypted is left out. What it makes is then out of sight."""
        named = [*_texts(dig(entry, "files")), *_texts(dig(entry, "envs")), *_texts([dig(entry, "env")])]
        paths = [self._path(name.rpartition("=")[2]) for name in named]
        usable = all(self._is_plain(path) for path in paths)
        self.result.other_files += paths if usable else []
        self.result.incomplete |= not usable
        return usable

    def _is_plain(self, path: str) -> bool:
        try:
            return b"ENC[" not in self._workspace.read(path)
        except InputError:
            return False

    def _plugin(self, entry: object, keys: KeyPath) -> bool:
        """Only kustomize's built-in transformers are kept."""
        text = str(entry)
        path = self._path(text)
        configs: list[Document] = list(self._workspace.index(path).find(None)) if os.path.isfile(path) else []
        if configs and all(c.api_version == "builtin" and "Helm" not in c.kind for c in configs):
            named = [
                name
                for config in configs
                for name in _texts([config.data.get("path"), *_texts(config.data.get("paths"))])
            ]
            self.result.patches.append(path)
            return all(self._local(name, keys, self.result.patches) for name in named)
        if "apiVersion: builtin" in text and "Helm" not in text and "://" not in text:
            return True
        self.result.other_files += [path] if configs else []
        self.result.incomplete = True
        if not any(_SECRET_NAME.search(config.kind) for config in configs):
            reason = "this plugin is not run, so what it would add or change is not seen"
            self.result.plugins.append(
                Unread(self.result.place.at(*keys).locate(), reason, advice="check the built output")
            )
        return False


def _texts(value: object) -> Iterator[str]:
    return (item for item in (value if isinstance(value, list) else ()) if isinstance(item, str))


def without_credentials(url: str) -> str:
    return re.sub(r"(?<=://)[^/@]*@|(?<=[?&])[\w-]*(?:token|key|sig)[\w-]*=[^&]*", "", url, flags=re.IGNORECASE)
