"""Keeps what renderers printed between runs. Any fault in it is only a miss.

What a renderer prints may hold Secrets. So each entry is encrypted with a key that is derived from all the input of
its rendering, and that is stored nowhere. Only someone who has those files can read the entry, or forge one.
"""

import math
import os
import zlib
from contextlib import suppress

MOST_BYTES = 256 << 20
_MOST_ENTRIES = 50_000
_KEPT_SHARE = 0.95  # of both limits, after a trim. The rest is room to grow in before the next one.
_TALLY_MARKS = 1000  # for that room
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
        self._tally = f"{self._folder}.growth"  # its length says how much of the room all runs have used
        self._added: list[int] = []  # the size of each new entry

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
            self._added.append(_TAG_BYTES + len(sealed))
            descriptor, temporary = tempfile.mkstemp(dir=self._folder)
            with open(descriptor, "wb") as file:
                file.write(_derived(key, b"tag", sealed) + sealed)
            os.replace(temporary, self._path(key))

    def trim(self) -> None:
        """Removes the entries that were used longest ago, until the rest fit."""
        if not self._added or self._has_room():
            return
        with suppress(OSError):
            os.close(os.open(self._tally, os.O_CREAT | os.O_TRUNC | os.O_WRONLY, 0o600))
        entries = []
        with suppress(OSError), os.scandir(self._folder) as found:
            for entry in found:
                with suppress(OSError):
                    entries.append((entry.stat().st_mtime, entry.stat().st_size, entry.path))
        total = 0
        for count, (_, size, path) in enumerate(sorted(entries, reverse=True)):
            total += size
            if total > MOST_BYTES * _KEPT_SHARE or count >= _MOST_ENTRIES * _KEPT_SHARE:
                with suppress(OSError):
                    os.remove(path)

    def _has_room(self) -> bool:
        """Adds this run's growth to the tally. To measure a full cache instead would slow down every edit."""
        growth = max(sum(self._added) / MOST_BYTES, len(self._added) / _MOST_ENTRIES)
        try:
            with open(os.open(self._tally, os.O_APPEND | os.O_WRONLY), "ab", buffering=0) as tally:
                tally.write(b"." * math.ceil(growth / (1 - _KEPT_SHARE) * _TALLY_MARKS))
                return tally.tell() < _TALLY_MARKS
        except OSError:
            return False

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
