"""A kustomization with all that it includes."""

import json
import os
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property

from vaplint.model.documents import Document, Origin, Place
from vaplint.model.locations import InputError, Unread
from vaplint.parse import Index, open_source
from vaplint.sources.files import Files
from vaplint.sources.kustomize_build import ORIGIN_ANNOTATION, STAND_INS, build
from vaplint.sources.render.kustomization import Kustomization
from vaplint.sources.render.origins import KustomizeOrigin
from vaplint.sources.render.substitution import Variables
from vaplint.sources.tools import ToolError, ToolMissing
from vaplint.sources.units import Unit

_GENERATED = {"configMapGenerator": "ConfigMap", "secretGenerator": "Secret"}
_EDITS = ("patches", "patchesJson6902", "patchesStrategicMerge", "replacements", "transformers", "images")
_GATE_WORDS = re.compile("AdmissionPolicy|WebhookConfiguration|ConstraintTemplate|kyverno|create-vap|CreateVAP")
_INSTALL_WORDS = re.compile(r"HelmRelease|Deployment|Application|newTag|\bdelete\b|scoped")


class KustomizeUnit(Unit):
    def __init__(
        self,
        parts: Sequence[Kustomization],
        workspace: Files,
        allow_network: bool,
        variables: Variables | None = None,
    ) -> None:
        super().__init__(parts[0].folder)
        self.parts, self.variables = parts, variables
        self._workspace, self._allow_network = workspace, allow_network
        self._built = False
        for part in parts:
            self.covers.update((part.folder, *part.resources, *part.patches, *part.other_files))
            self.chart_lists.append((part.place, part.folder))
            self.faults += part.faults
            self.faults_if_rendered += part.plugins
        self.bases = {part.folder for part in parts[1:] if not part.is_component}
        self._raw = Index.of([workspace.index(path) for part in parts for path in part.resources])
        self._patches = Index.of([workspace.index(path) for part in parts for path in part.patches])
        self.sources = Index.of([self._raw, self._patches])
        self._has_library = any(part.library for part in parts)
        self._fetches = allow_network and any(part.remote for part in parts)
        for index in (self._raw, self._patches):
            self.commented += index.find(None, ["vaplint:"])

    @cached_property
    def _own_text(self) -> str:
        return json.dumps([[part.safe for part in self.parts], self.variables and self.variables.values])

    def may_hold(self, kinds: Collection[str] | None, mentioning: Collection[str]) -> bool:
        if kinds is None:
            return False  # comments are in `commented`, and an annotation counts once a gate is rendered
        if self._fetches or (self._has_library and "ConstraintTemplate" in kinds):
            return True
        generated = any(part.safe.get(key) for part in self.parts for key, kind in _GENERATED.items() if kind in kinds)
        if not generated and not self._raw.may_hold(kinds):
            return False
        if not mentioning or any(text in self._own_text for text in mentioning):
            return True
        if self._raw.may_hold(kinds, mentioning) or self._patches.may_mention(mentioning):
            return True
        renames = any(part.safe.get(key) for part in self.parts for key in ("namePrefix", "nameSuffix"))
        return renames and any(d.name in text for d in self._raw.find(kinds) for text in mentioning)

    def may_hold_group(self, group: str) -> bool:
        return self._fetches or self._raw.may_hold_group(group)

    def has_objects(self) -> bool:
        return True  # a kustomization is one itself

    def render(self) -> Index:
        try:
            output = build(self.parts, self._workspace, self._allow_network)
        except (ToolError, InputError, OSError) as error:
            return self._unbuilt(error)
        self._built = True
        path = self.parts[0].place.locate().path
        return open_source(path, self.variables.apply(output) if self.variables else output, "kustomize")

    def _unbuilt(self, error: Exception) -> Index:
        """The files as they stand, without their patches."""
        missing = isinstance(error, ToolMissing)
        broken = not missing and not self._fetches and not any(part.incomplete for part in self.parts)
        advice = "install one of them" if missing else ""
        reason = f"{error}; its files were read without their patches"
        self.faults.append(Unread(self.parts[0].place.locate(), reason, broken, advice))
        if self.may_patch_gates():
            self.doubt = "kustomize patches that may change it were not applied"
        return self._raw

    def may_patch_gates(self) -> bool:
        edits = [json.dumps([part.safe.get(key) for key in _EDITS]) for part in self.parts]
        edits += (chunk.text for chunk in self._patches.chunks)
        return any(_GATE_WORDS.search(text) or ("gatekeeper" in text and _INSTALL_WORDS.search(text)) for text in edits)

    def origin_of(self, rendered: Document) -> Origin:
        if not self._built:
            return rendered.origin
        annotation = rendered.annotations.get(ORIGIN_ANNOTATION, "")
        fields = dict(re.findall(r"(?m)^(\w+): ['\"]?(.*?)['\"]?$", annotation))
        path = os.path.normpath(os.path.join(self.folder, fields.get("path") or fields.get("configuredIn", "")))
        top = self.parts[0].place
        origin = KustomizeOrigin(rendered.data, None, (), top, top)
        if "repo" not in fields and "path" in fields and path in self.covers:
            origin = replace(
                origin, source=_best_match(rendered, list(self._workspace.index(path).find([rendered.kind])))
            )
        elif os.path.basename(path) == STAND_INS:
            origin = replace(origin, provenance="library", entry=self._library_entry(rendered) or top)
        else:
            owner = next((part for part in self.parts if part.folder == os.path.dirname(path)), None)
            remote = (place for part in self.parts for place, _ in part.remote)
            origin = replace(origin, entry=owner.place if owner and "repo" not in fields else next(remote, top))
        names = (rendered.name, origin.source.name if origin.source else None)
        return replace(origin, patches=[p for p in self._patches.find([rendered.kind]) if p.name in names])

    def _library_entry(self, rendered: Document) -> Place | None:
        entries = (entry for part in self.parts for entry in part.library)
        return next((p for p, own in entries if any(t["metadata"]["name"] in rendered.name for t in own)), None)


def _best_match(rendered: Document, candidates: list[Document]) -> Document | None:
    """An overlay can add a prefix or a suffix to the name, and change the namespace."""
    return max(
        candidates,
        key=lambda c: (c.name in rendered.name, len(c.name), c.namespace == rendered.namespace),
        default=None,
    )
