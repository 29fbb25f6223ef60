"""Finds objects that are encrypted whole, kind and all, as sops does by default. Only their keys can be read."""

import re
from collections.abc import Iterator

from vaplint.model.documents import Document
from vaplint.model.locations import Unread
from vaplint.model.matching import is_encrypted
from vaplint.parse.clues import contains
from vaplint.sources.setup import Setup
from vaplint.sources.wrapper_table import TABLE, is_patch

_ENCRYPTED_KIND = re.compile(rb"""kind["']?\s*:\s*["']?ENC\[""")
_KEYS_OF_SECRETS = frozenset({"data", "stringData", "binaryData"})


def shows_encrypted_kind(text: bytes) -> bool:
    return contains(text, b"ENC[") and _ENCRYPTED_KIND.search(text) is not None


def encrypted_objects(path: str, setup: Setup) -> Iterator[Unread]:
    """Yields each one in the file, unless its keys are those of a Secret or a ConfigMap."""
    if not shows_encrypted_kind(setup.files.as_utf8(path)):
        return
    for document in setup.files.index(path).find(None):
        keys = document.data.keys()
        # A kubeconfig or a machine's config has a kind too, but no metadata.
        if is_encrypted(document.kind) and keys & {"metadata", "items"} and not keys & _KEYS_OF_SECRETS:
            yield Unread(
                document.locate("kind"),
                "the kind of this object is encrypted, so it may be a gate or a deployer",
                advice="check a decrypted copy",
                shows_gate=any(_could_be(document, kind) for kind in setup.gates.names & TABLE["whole_with"].keys()),
            )


def _could_be(document: Document, kind: str) -> bool:
    return not is_patch(Document({**document.data, "kind": kind}, document.origin))
