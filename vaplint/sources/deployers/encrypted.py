"""Deployers whose source is encrypted with sops, so that vaplint cannot tell what they apply."""

from vaplint.model.documents import value_at
from vaplint.model.locations import Unread
from vaplint.model.matching import is_encrypted
from vaplint.sources.apply import Apply

# Where the path or the chart is written, from the place at which a deployer names its source.
_SOURCE_FIELDS = ((), ("path",), ("chart",), ("chart", "spec", "chart"))


def unless_encrypted(apply: Apply) -> Apply:
    """Returns `apply`, or a source that is not read and may be any folder, if its path or its chart is encrypted."""
    fields = (apply.place.at(*keys) for keys in _SOURCE_FIELDS if apply.place)
    field = next((own for own in fields if is_encrypted(value_at(own))), None)
    if field is None:
        return apply
    reason = f"the source of {apply.label} is encrypted"
    unread = Unread(field.locate(), reason, advice="check a decrypted copy", shows_gate=False)
    return Apply(source=None, label=apply.label, place=apply.place, unread=(unread,), open_ended=True)
