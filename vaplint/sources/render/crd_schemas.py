"""Takes the schemas out of large CRDs before they go into a build.

vaplint reads no schema, and they are most of what many builds spend their time on. kustomize still reads each CRD whole
once, on its own, however many overlays have it. So a fault in a schema fails the build as it would have.
"""

import re
from collections.abc import Callable, Sequence

from vaplint.parse import open_source
from vaplint.sources.kinds import Kinds
from vaplint.sources.render.patches import Patch
from vaplint.sources.render.stage import Stage, staged
from vaplint.sources.tools import ToolRefusal

_WORTH_A_RUN = 100_000  # bytes
_KUSTOMIZATION = b'{"resources": ["crds.yaml"], "sortOptions": {"order": "fifo"}}'
# kustomize prints the keys in order, and always at these columns.
_SPEC = b"\nspec:\n"
_SCHEMA = re.compile(rb"(?m)^    schema:\n      openAPIV3Schema:\n(?:(?: {7}.*)?\n)++")
_NO_SCHEMA = b"    schema:\n      openAPIV3Schema: {}\n"


def without_schemas(
    content: bytes, gates: Kinds, patches: Sequence[Patch], program: Sequence[str], run: Callable[[Stage], bytes]
) -> bytes:
    """Returns a file of objects with its CRDs cut down, or as it is. `program` is the command that builds a folder."""
    chunks = open_source("", content).chunks if len(content) > _WORTH_A_RUN else []
    # Without the schema that a patch reaches into, kustomize would refuse the quick build for all the other CRDs too.
    patched = [p.name.encode(errors="replace") for p in patches if chunks and p.name and "/openAPIV3Schema/" in p.text]
    own = (c for c in chunks if c.kind == "CustomResourceDefinition" and not c.whole and not c.is_json)
    own = (chunk for chunk in own if not any(map(chunk.contains, patched)))
    # An example of a gate in a description is reported, so it has to stay.
    crds = [c for c in own if c.source.content == content and not gates.shown_in(content[c.start : c.end])]
    text = b"\n---\n".join(content[chunk.start : chunk.end].removesuffix(b"\n") for chunk in crds) + b"\n"
    if len(text) < _WORTH_A_RUN:
        return content
    try:
        output = run(
            Stage((*program, staged("crds")), {"/crds/kustomization.yaml": _KUSTOMIZATION, "/crds/crds.yaml": text})
        )
    except ToolRefusal:
        return content
    printed = re.split(rb"(?m)^---\n", output)
    if not output or len(printed) != len(crds):
        return content
    pieces: list[bytes] = []
    position = 0
    for chunk, crd in zip(crds, printed, strict=True):
        head, key, spec = crd.partition(_SPEC)
        pieces += (content[position : chunk.start], head, key, _SCHEMA.sub(_NO_SCHEMA, spec))
        position = chunk.end
    return b"".join((*pieces, content[position:]))
