"""The user's files, each read once. Paths are absolute here, and shown as the user wrote theirs."""

import os
import stat
from collections.abc import Callable, Mapping

from vaplint.model.documents import Document
from vaplint.model.locations import InputError, Location
from vaplint.parse import MAX_FILE_BYTES, Index, load_value, open_source

STDIN = "<stdin>"


class Files:
    def __init__(self, overrides: Mapping[str, bytes] | None = None) -> None:
        """`overrides` stand in for files on disk, so that an edit can be judged before it is written."""
        self.relative = True
        self.progress: Callable[[str], None] | None = None
        self.contents: dict[str, bytes] = dict(overrides or {})
        self._indexes: dict[str, Index] = {}
        self._cwd = os.path.join(os.getcwd(), "")

    def show(self, path: str) -> str:
        if not self.relative or not os.path.isabs(path):
            return path
        shown = path[len(self._cwd) :] if path.startswith(self._cwd) else os.path.relpath(path)
        return shown.replace(os.sep, "/")

    def read(self, path: str, *, named: bool = False) -> bytes:
        """Raises InputError. A pipe is read only when the user `named` it, as in `<(kubectl get ...)`."""
        if path not in self.contents:
            try:
                self.contents[path] = _read(path, named)
            except (OSError, ValueError) as error:
                reason = error.strerror if isinstance(error, OSError) and error.strerror else str(error)
                raise InputError(f"cannot be read: {reason}", Location(self.show(path))) from None
        return self.contents[path]

    def index(self, path: str, *, named: bool = False) -> Index:
        if path not in self._indexes:
            if self.progress:
                self.progress(f"reading {self.show(path)}")
            try:
                self._indexes[path] = open_source(self.show(path), self.read(path, named=named))
            except InputError as error:
                self._indexes[path] = Index(faults=[error.as_unread()])
        return self._indexes[path]

    def value(self, path: str) -> Document:
        return load_value(self.show(path), self.read(path))


def _read(path: str, named: bool) -> bytes:
    if path == STDIN:
        with open(0, "rb", closefd=False) as stream:
            return stream.read(MAX_FILE_BYTES + 1)
    # Without O_NONBLOCK, opening a FIFO waits for a writer.
    with open(os.open(path, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0)), "rb", buffering=0) as file:
        status = os.fstat(file.fileno())
        if status.st_size > MAX_FILE_BYTES:
            raise ValueError(f"it is larger than {MAX_FILE_BYTES >> 20} MB; split it")
        if stat.S_ISREG(status.st_mode):
            return file.readall()
        if not named:
            raise ValueError("it is not a regular file")
        os.set_blocking(file.fileno(), True)
        with open(file.fileno(), "rb", closefd=False) as stream:
            return stream.read(MAX_FILE_BYTES + 1)


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(os.path.join(folder, ""))
