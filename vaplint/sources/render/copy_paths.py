"""Where a file stands in the private copy that a renderer runs on.

The checkout has the same folder in every copy. A renderer never sees its real path, so what it prints also serves a
checkout in another place. Any other file keeps its own path.
"""

import os
from functools import lru_cache

from vaplint.sources.files import is_within, relative_to

CHECKOUT = os.path.join(os.path.abspath(os.sep), "vaplint-checkout")


@lru_cache(maxsize=16384)  # most files are in many builds
def in_copy(path: str, checkout: str) -> str:
    """With "" for the checkout, every path stays as it is."""
    return CHECKOUT + path[len(checkout.rstrip(os.sep)) :] if checkout and is_within(path, checkout) else path


def on_disk(path: str, checkout: str) -> str:
    """Undoes `in_copy`."""
    return checkout.rstrip(os.sep) + path[len(CHECKOUT) :] if checkout and is_within(path, CHECKOUT) else path


def relative_in_copy(path: str, folder: str, checkout: str) -> str:
    """Returns how a kustomization in the folder names the path."""
    return relative_to(in_copy(path, checkout), in_copy(folder, checkout))
