"""Reads the config of a PolicyGenerator: its policies, their settings, and the files of their manifests."""

import os
from collections.abc import Iterator
from typing import Any

from vaplint.model.documents import Place, items_at, text_at, value_at
from vaplint.model.records import record
from vaplint.parse.scalars import plain_value
from vaplint.sources.apply import Manifests
from vaplint.sources.setup import Setup

GROUP = "policy.open-cluster-management.io"


@record(eq=False)
class Settings:
    """A manifest takes what it does not state from its policy, and a policy takes it from `policyDefaults`."""

    places: tuple[Place, ...]  # innermost first

    @property
    def place(self) -> Place:
        return self.places[0]

    def get(self, key: str, default: Any = None) -> Any:
        """An empty text or selector states nothing. An empty list, or no annotations, replaces the outer value."""
        unset: tuple[Any, ...] = (None, "", {}) if key == "namespaceSelector" else (None, "")
        return next((own for place in self.places if (own := value_at(place, key)) not in unset), default)

    def switch(self, key: str, *, default: bool = False) -> Any:
        """Returns a boolean, or else what stands in its place, such as a variable.

        The plugin takes a word such as `yes` only in the defaults, and there only for a switch that is off by default.
        """
        for place in self.places:
            value = switch_at(place, key, takes_words=place is self.places[-1] and not default)
            if value is not None:
                return value
        return default


def switch_at(place: Place, key: str, *, takes_words: bool) -> Any:
    """Returns None if the place does not state the switch, or does so with a word that the plugin ignores."""
    written = value_at(place, key)
    if not isinstance(written, str):
        return written
    value = plain_value(written)
    return None if isinstance(value, bool) and not takes_words else value


@record(eq=False)
class Manifest(Settings):
    source: Manifests | None  # None when its path is not there


@record(eq=False)
class Policy(Settings):
    manifests: tuple[Manifest, ...]

    @property
    def name(self) -> str:
        return text_at(self.place, "name")


@record(eq=False)
class Generator:
    place: Place
    folder: str  # that of its kustomization, from which its paths count
    policies: tuple[Policy, ...]

    @property
    def manifests(self) -> Iterator[Manifest]:
        return (manifest for policy in self.policies for manifest in policy.manifests)

    @property
    def files(self) -> Iterator[str]:
        return (path for own in self.manifests if own.source for path in own.source.files)

    @property
    def kustomizations(self) -> Iterator[str]:
        return (path for own in self.manifests if own.source for path in own.source.kustomizations)

    def object(self, kind: str, name: str, **fields: Any) -> dict[str, Any]:
        metadata = {"name": name, "namespace": text_at(self.place, "policyDefaults", "namespace")}
        return {"apiVersion": f"{GROUP}/v1", "kind": kind, "metadata": metadata, **fields}


def read_generator(place: Place, folder: str, setup: Setup) -> Generator | None:
    """Returns None for the config of another plugin, and for a misshapen one, as with a variable in place of a list."""
    is_generator = (place.document.group, place.document.kind) == (GROUP, "PolicyGenerator")
    if not is_generator or not isinstance(value_at(place, "policyDefaults"), dict):
        return None
    policies = []
    for entry in items_at(place, "policies"):
        outer, listed = (entry, place.at("policyDefaults")), list(items_at(entry, "manifests"))
        if not listed or not all(map(_is_manifest, listed)):
            return None
        manifests = (Manifest((own, *outer), _source(folder, text_at(own, "path"), setup)) for own in listed)
        policies.append(Policy(outer, tuple(manifests)))
    return Generator(place, folder, tuple(policies)) if policies else None


def _is_manifest(entry: Place) -> bool:
    patches = value_at(entry, "patches") or []
    return bool(text_at(entry, "path")) and isinstance(patches, list) and all(isinstance(own, dict) for own in patches)


def _source(folder: str, written: str, setup: Setup) -> Manifests | None:
    """A folder stands for its kustomization, or else for its YAML files without those of its subfolders."""
    files = setup.files
    path = files.real(os.path.join(folder, written.replace("\0", "")))
    if files.is_file(path):
        return Manifests((path,))
    try:
        names = sorted(name for name in os.listdir(path) if name.endswith((".yaml", ".yml")))
    except OSError:
        return None
    if kustomization := setup.walker.kustomization_in(path):
        return Manifests(kustomizations=(kustomization,))
    return Manifests(tuple(filter(files.is_file, (os.path.join(path, name) for name in names))))
