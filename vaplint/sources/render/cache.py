"""Keeps what renderers printed between runs. Any fault in it is only a miss.

What a renderer prints may hold Secrets. So each entry is encrypted with a key that is derived from all the input of
its rendering, and that is stored nowhere. Only someone who has those files can read the entry, or forge one.
"""

import os
import zlib
from contextlib import suppress

MOST_BYTES = 256 << 20
_MOST_ENTRIES = 50_000
_NONCE_BYTES, _TAG_BYTES = 16, 32


def cache_folder() -> str:
    base = os.environ.get("XDG_CACHE_HOME", "")
    return os.path.realpath(os.path.join(base if os.path.isabs(base) else os.path.expanduser("~/.cache"), "vaplint"))


def sha256(content: bytes) -> bytes:
    import hashlib  # a run that renders nothing is spared the loading of OpenSSL

    return hashlib.sha256(content).digest()


class RenderCache:
    def __init__(self) -> None:
        self._folder = os.path.join(cache_folder(), "renders")
        self._has_grown = False

    def get(self, key: bytes) -> bytes | None:
        import hmac

        path = self._path(key)
        try:
            with open(path, "rb") as file:
                entry = file.read(min(os.fstat(file.fileno()).st_size, MOST_BYTES))
        except OSError:
            return None
        tag, sealed = entry[:_TAG_BYTES], entry[_TAG_BYTES:]
        if not hmac.compare_digest(tag, _derived(key, b"tag", sealed)):
            return None
        with suppress(OSError):
            os.utime(path)  # only `trim` reads this time
        return zlib.decompress(_masked(key, sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:]))

    def put(self, key: bytes, content: bytes) -> None:
        import tempfile

        nonce = os.urandom(_NONCE_BYTES)
        sealed = nonce + _masked(key, nonce, zlib.compress(content, 1))
        with suppress(OSError):
            for folder in (os.path.dirname(self._folder), self._folder):
                os.makedirs(folder, mode=0o700, exist_ok=True)
            self._has_grown = True
            descriptor, temporary = tempfile.mkstemp(dir=self._folder)
            with open(descriptor, "wb") as file:
                file.write(_derived(key, b"tag", sealed) + sealed)
            os.replace(temporary, self._path(key))

    def trim(self) -> None:
        """Removes the entries that were used longest ago, until the rest fit."""
        if not self._has_grown:
            return
        entries = []
        with suppress(OSError), os.scandir(self._folder) as found:
            for entry in found:
                with suppress(OSError):
                    entries.append((entry.stat().st_mtime, entry.stat().st_size, entry.path))
        total = 0
        for count, (_, size, path) in enumerate(sorted(entries, reverse=True)):
            total += size
            if total > MOST_BYTES or count >= _MOST_ENTRIES:
                with suppress(OSError):
                    os.remove(path)

    def _path(self, key: bytes) -> str:
        return os.path.join(self._folder, _derived(key, b"name").hex())


def _derived(key: bytes, purpose: bytes, content: bytes = b"") -> bytes:
    import hmac

    return hmac.digest(key, purpose + content, "sha256")


def _masked(key: bytes, nonce: bytes, content: bytes) -> bytes:
    """Encrypts or decrypts, with SHAKE-256 as the stream cipher."""
    import hashlib

    stream = hashlib.shake_256(_derived(key, b"mask", nonce)).digest(len(content))
    return (int.from_bytes(content) ^ int.from_bytes(stream)).to_bytes(len(content))
