"""A form of a kustomize build that gives the same objects in less time."""

import json
import os
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace

from vaplint.model.records import record
from vaplint.sources.render.copy_paths import relative_in_copy
from vaplint.sources.render.kustomization import GENERATORS, Kustomization, as_file, file_in
from vaplint.sources.render.list_merges import loads_schema_in_vain
from vaplint.sources.render.marks import ORIGIN_ANNOTATION, is_all_marked, marked, marked_generator, numbered
from vaplint.sources.render.patches import Patch
from vaplint.sources.render.stage import Shortcut, Stage, staged

# With one of these, a build has a schema of its own, or moves values in ways that its patches do not show.
_KEEP_SCHEMA = ("openapi", "replacements", "transformers", "generators", *GENERATORS)
_SHARED_FOLDER = "vaplint-overlay"
_EMPTY_SCHEMA = "vaplint-schema.json"


@record(eq=False)
class QuickBuild:
    plain: Stage
    parts: Sequence[Kustomization]  # the one to build, and then all that it includes
    resources: Collection[str]  # the staged files that hold objects

    def only_marked(self) -> Shortcut:
        """Returns the build with marks and no other change, for a run that takes no shortcut."""
        return Shortcut(replace(self.plain, files={**self.plain.files, **self._marked_files(bytes)}))

    def shortcut(self, patches: Sequence[Patch], keeps_kinds: bool, cut_down: Callable[[bytes], bytes]) -> Shortcut:
        """`cut_down` returns a file of objects without what vaplint has no use for."""
        with_marks, folder = self._marked_files(cut_down), self.parts[0].folder
        needs_annotations = len(with_marks) < len(self.resources) or any(map(_needs_annotations, self.parts))
        files = {**self.plain.files, **with_marks, **({} if needs_annotations else self._marked_generators())}
        top = json.loads(files.pop(file_in(folder)))
        shared = _shared_folder(folder, files, self.plain.checkout)
        if not needs_annotations:
            del top["buildMetadata"]
        if keeps_kinds and self._can_spare_schema(patches):
            # The order is the default. Stating it turns away kustomize 4, which at first took scopes from the schema.
            top = {"sortOptions": {"order": "legacy"}, **top, "openapi": {"path": _EMPTY_SCHEMA}}
            files[os.path.join(shared, _EMPTY_SCHEMA)] = b"{}"
        files[file_in(shared)] = as_file(top)
        written, moved = staged(folder, self.plain.checkout), staged(shared, self.plain.checkout)
        command = tuple(moved if word == written else word for word in self.plain.command)
        stage = replace(self.plain, command=command, files=files)
        return Shortcut(stage) if needs_annotations else Shortcut(stage, is_all_marked)

    def _marked_generators(self) -> dict[str, bytes]:
        """Returns each kustomization that has generators."""
        files = {}
        for path in (file_in(part.folder) for part in self.parts if any(map(part.safe.get, GENERATORS))):
            data = json.loads(self.plain.files[path])
            mark = relative_in_copy(path, self.parts[0].folder, self.plain.checkout)
            data |= {key: [marked_generator(own, mark) for own in data[key]] for key in GENERATORS if data.get(key)}
            files[path] = as_file(data)
        return files

    def _marked_files(self, change: Callable[[bytes], bytes]) -> dict[str, bytes]:
        has_other_use = {path for part in self.parts for path in (*part.patches, *part.other_files)}
        by_mark = numbered(self.resources, self.plain.checkout)
        own = ((path, number) for number, path in by_mark.items() if path not in has_other_use)
        attempts = ((path, marked(change(self.plain.files[path]), number)) for path, number in own)
        return {path: content for path, content in attempts if content is not None}

    def _can_spare_schema(self, patches: Sequence[Patch]) -> bool:
        if any(part.safe.get(key) for part in self.parts for key in _KEEP_SCHEMA):
            return False
        return loads_schema_in_vain((self.plain.files[path] for path in self.resources), patches)


def _needs_annotations(part: Kustomization) -> bool:
    """What a plugin generates gets no mark, and a patch may select its targets by their origin."""
    return bool(part.safe.get("generators")) or ORIGIN_ANNOTATION in part.safe_text


def _shared_folder(folder: str, other_files: Mapping[str, bytes], checkout: str) -> str:
    """Overlays that stand side by side often say the same. In a folder of one name, they are built once."""
    if folder == checkout:
        return folder  # a folder beside the checkout stands elsewhere in the copy
    shared = os.path.join(os.path.dirname(folder), _SHARED_FOLDER)
    below = (os.path.join(folder, ""), os.path.join(shared, ""))
    return folder if any(path.startswith(below) for path in other_files) else shared
