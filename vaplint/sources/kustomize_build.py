"""Builds a kustomization with the real tool, in a private copy that holds only what is safe to build."""

import json
import os
from collections.abc import Iterator, Sequence
from typing import Any

from vaplint.model.documents import Document, dig
from vaplint.parse import open_source
from vaplint.sources.files import Files
from vaplint.sources.render.kustomization import Kustomization
from vaplint.sources.tools import OFFLINE, ToolError, ToolMissing, run_tool

ORIGIN_ANNOTATION = "config.kubernetes.io/origin"
STAND_INS = "vaplint-library.yaml"


def build(parts: Sequence[Kustomization], workspace: Files, allow_network: bool) -> bytes:
    """`parts` is the kustomization to build, and then all that it includes. Raises ToolError."""
    import tempfile

    incomplete = any(part.incomplete for part in parts)
    with tempfile.TemporaryDirectory(prefix="vaplint-") as temporary:
        stage = os.path.realpath(temporary)
        for part in parts:
            data = dict(part.safe)
            if part is parts[0]:
                data["buildMetadata"] = ["originAnnotations"]
            if incomplete:
                _aim_patches(data, part, workspace)
            templates = {t["metadata"]["name"]: t for _, own in part.library for t in own}
            if templates:
                text = "\n---\n".join(map(json.dumps, templates.values()))
                write_below(stage, os.path.join(part.folder, STAND_INS), text.encode())
                data["resources"] = [*(data.get("resources") or ()), STAND_INS]
            for path in (*part.resources, *part.patches, *part.other_files):
                write_below(stage, path, workspace.read(path))
            # kustomize refuses a kustomization with nothing in it.
            data["resources"] = data.get("resources") or []
            text = json.dumps(data, ensure_ascii=False)
            write_below(stage, os.path.join(part.folder, "kustomization.yaml"), text.encode())
        try:
            return _run(below(stage, parts[0].folder), allow_network)
        except ToolError as error:
            cause = str(error).replace(stage, "").replace(os.path.join(os.getcwd(), ""), "")
            raise type(error)(cause if len(cause) < 300 else f"kustomize failed: ...{cause[-280:]}") from None


def below(stage: str, path: str) -> str:
    return os.path.join(stage, os.path.splitdrive(path)[1].lstrip(os.sep))


def write_below(stage: str, path: str, content: bytes) -> None:
    target = below(stage, path)
    os.makedirs(os.path.dirname(target), exist_ok=True)
    with open(target, "wb") as file:
        file.write(content)


def _run(folder: str, allow_network: bool) -> bytes:
    arguments = [folder, "--load-restrictor", "LoadRestrictionsNone"]
    for command in (["kustomize", "build"], ["kubectl", "kustomize"]):
        try:
            return run_tool([*command, *arguments], {} if allow_network else OFFLINE)
        except ToolMissing:
            continue
    raise ToolMissing("neither kustomize nor kubectl is on PATH")


def _aim_patches(data: dict[str, Any], part: Kustomization, workspace: Files) -> None:
    """A patch with no target must find its object. With a target, it passes over one that was left out."""
    merges = [{"patch" if "\n" in str(e) else "path": e} for e in data.pop("patchesStrategicMerge", None) or ()]
    entries = (*merges, *(data.get("patches") or ()))
    data["patches"] = [aimed for entry in entries for aimed in _aimed(entry, part, workspace)]


def _aimed(entry: Any, part: Kustomization, workspace: Files) -> Iterator[Any]:
    documents: list[Document] = []
    if isinstance(entry, dict) and not entry.get("target"):
        if isinstance(path := dig(entry, "path"), str):
            documents = list(workspace.index(os.path.normpath(os.path.join(part.folder, path))).find(None))
        else:
            documents = list(open_source("", str(entry.get("patch")).encode()).find(None))
    if not documents:
        yield entry
    for document in documents:
        target = {"kind": document.kind, "name": document.name.replace(".", r"\.")}
        yield {"patch": json.dumps(document.data, ensure_ascii=False), "target": target}
