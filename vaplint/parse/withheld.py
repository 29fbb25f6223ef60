"""Files that do not have their real content in a checkout. Most would parse as one plain text, and so as no object."""

from vaplint.model.locations import Location, Unread

_DECRYPT = "if it holds manifests, check a decrypted copy"
# The reason and the advice, by how such a file begins.
_BY_START = {
    b"version https://git-lfs.": ("it is a Git LFS pointer", "if it stands for manifests, run git lfs pull"),
    b"$ANSIBLE_VAULT;": ("it is encrypted with Ansible Vault", _DECRYPT),
    b"-----BEGIN AGE ENCRYPTED FILE-----": ("it is encrypted with age", _DECRYPT),
    b"-----BEGIN PGP MESSAGE-----": ("it is encrypted with PGP", _DECRYPT),
}
_STARTS = tuple(_BY_START)
_GIT_CRYPT = b"\0GITCRYPT\0"  # `open_source` lists such a file as binary


def is_withheld(content: bytes) -> bool:
    return content.startswith(_STARTS) or content.startswith(_GIT_CRYPT)


def withheld_text(path: str, content: bytes) -> Unread | None:
    """Returns why a file of text was not read, or None if it has its real content."""
    if not content.startswith(_STARTS):
        return None
    reason, advice = next(own for start, own in _BY_START.items() if content.startswith(start))
    return Unread(Location(path), reason, advice=advice, shows_gate=False)
