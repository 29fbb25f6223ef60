"""Traces chart values in a ConfigMap back to the file from which a kustomize generator made it."""

from vaplint.model.documents import Document, FixedOrigin, Place
from vaplint.model.locations import InputError
from vaplint.model.matching import has_placeholder
from vaplint.sources.files import Files
from vaplint.sources.render.origins import KustomizeOrigin


def place_of_values(text: str, entry: Place, files: Files) -> Place:
    """Returns the top of the file that has the text. If none has, as after a patch, it is the ConfigMap's `entry`."""
    origin = entry.document.origin
    entry_files = origin.entry_files if isinstance(origin, KustomizeOrigin) else ()
    paths = [path for key, path in entry_files if key == entry.keys[-1]]
    texts = {path: files.as_utf8(path).decode(errors="replace") for path in paths}
    same = (path for path in paths if texts[path].split() == text.split())
    # Flux fills in variables after the build. Of several files for one key, that of the outermost overlay is first.
    path = next(same, None) or next((path for path in paths[:1] if has_placeholder(texts[path])), None)
    try:
        return Place(documents[0]) if path and (documents := files.mappings(path)) else entry
    except InputError as error:
        return Place(Document({}, FixedOrigin(error.location))) if error.location else entry
