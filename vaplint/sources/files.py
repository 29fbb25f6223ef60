"""The user's files, each read once. Paths are absolute here, and shown as the user wrote theirs."""

import os
import stat
from collections.abc import Callable, Collection, Mapping
from functools import cache, partial, reduce
from pathlib import PurePath

from vaplint.model.documents import Document, FixedOrigin
from vaplint.model.locations import CLUSTER, InputError, Location
from vaplint.parse import MAX_FILE_BYTES, FileOrigin, Index, load_mappings, only_mapping, open_source
from vaplint.parse.source import decode

STDIN = "<stdin>"


class Files:
    def __init__(self, overrides: Mapping[str, bytes] | None = None) -> None:
        """`overrides` stand in for files on disk, so that an edit can be judged before it is written."""
        self.relative = True
        self.exhaustive = False
        self.progress: Callable[[str], None] | None = None
        self.contents: dict[str, bytes] = dict(overrides or {})
        # What listing a folder has shown of its entries. Asking again would take a system call for each.
        self._listed: dict[str, os.DirEntry[str]] = {}
        self._without_links: set[str] = set()
        self._indexes: dict[str, Index] = {}
        self._mappings: dict[str, list[Document]] = {}
        self.as_utf8 = cache(self._as_utf8)  # several searches go through every file
        self._real_folder = cache(self._resolve)
        self._real_child = cache(self._resolve_child)
        self._cwd = os.path.join(os.getcwd(), "")

    def show(self, path: str) -> str:
        if self.relative and path.startswith(self._cwd):
            return path[len(self._cwd) :].replace(os.sep, "/")
        return os.path.relpath(path).replace(os.sep, "/") if self.relative and os.path.isabs(path) else path

    def note_listing(self, folder: str, entries: Collection[os.DirEntry[str]]) -> None:
        self._listed |= {entry.path: entry for entry in entries}
        if self.real(folder) == folder:
            self._without_links.update(entry.path for entry in entries if not entry.is_symlink())

    def real(self, path: str) -> str:
        """Returns an absolute path without its links. Paths share their folders, so each is resolved once."""
        if path in self._without_links:
            return path
        folder, name = os.path.split(path)
        return self._real_child(self._real_folder(folder), name)

    def _resolve(self, folder: str) -> str:
        return reduce(self._real_child, PurePath(folder).parts, "")

    def _resolve_child(self, real_folder: str, name: str) -> str:
        path = os.path.join(real_folder, name)
        return os.path.realpath(path) if self.is_link(path) else os.path.normpath(path)

    def is_link(self, path: str) -> bool:
        return self._listed[path].is_symlink() if path in self._listed else os.path.islink(path)

    def is_file(self, path: str) -> bool:
        return self._listed[path].is_file() if self._is_listed_plainly(path) else os.path.isfile(path)

    def is_folder(self, path: str) -> bool:
        return self._listed[path].is_dir() if self._is_listed_plainly(path) else os.path.isdir(path)

    def _is_listed_plainly(self, path: str) -> bool:
        return path in self._listed and not self._listed[path].is_symlink()

    def read(self, path: str, *, named: bool = False) -> bytes:
        """Raises InputError. A pipe is read only when the user `named` it, as in `<(kubectl get ...)`."""
        if path not in self.contents:
            try:
                self.contents[path] = _read(path, named)
            except (OSError, ValueError) as error:
                reason = error.strerror if isinstance(error, OSError) and error.strerror else str(error)
                raise InputError(f"cannot be read: {reason}", Location(self.show(path))) from None
        return self.contents[path]

    def text(self, path: str) -> str:
        """Returns the file's text, in whichever Unicode encoding it is saved. Raises InputError."""
        return decode(self.show(path), self.read(path)).content.decode(errors="replace")

    def index(self, path: str, *, named: bool = False) -> Index:
        if path not in self._indexes:
            if self.progress:
                self.progress(f"reading {self.show(path)}")
            try:
                content = self.read(path, named=named)
                self._indexes[path] = open_source(self.show(path), content, exhaustive=self.exhaustive)
            except InputError as error:
                self._indexes[path] = Index(faults=[error.as_unread()])
        return self._indexes[path]

    def value(self, path: str) -> Document:
        """Returns the one mapping in a file such as a chart's values. Raises InputError."""
        return only_mapping(self.mappings(path))

    def mappings(self, path: str) -> list[Document]:
        """Returns the mapping of each YAML document in a file. Raises InputError."""
        if path not in self._mappings:
            self._mappings[path] = load_mappings(self.show(path), self.read(path))
        return self._mappings[path]

    def top_keys(self, path: str) -> set[str]:
        """Returns the top-level keys of all the YAML documents in a file. Raises InputError."""
        return {key for document in self.mappings(path) for key in document.data}

    def stub(self, path: str) -> Document:
        """Returns a document with no data, whose every place is the file as a whole."""
        return Document({}, FixedOrigin(Location(self.show(path))))

    def content(self, path: str) -> bytes:
        """Returns the file's bytes for a search. A file that cannot be read is reported where it is used."""
        try:
            return self.read(path)
        except InputError:
            return b""

    def _as_utf8(self, path: str) -> bytes:
        """Returns the same as `content`, in UTF-8 and without a byte order mark."""
        try:
            return decode(path, self.read(path)).content
        except InputError:
            return b""


def _read(path: str, named: bool) -> bytes:
    if path == STDIN:
        with open(0, "rb", closefd=False) as stream:
            return stream.read(MAX_FILE_BYTES + 1)
    # Without O_NONBLOCK, opening a FIFO waits for a writer.
    descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0))
    try:
        status = os.fstat(descriptor)
        if status.st_size > MAX_FILE_BYTES:
            raise ValueError(f"it is larger than {MAX_FILE_BYTES >> 20} MB; split it")
        if stat.S_ISREG(status.st_mode):
            # A file object would take twice as many system calls, for each of thousands of files.
            read = partial(os.read, descriptor, status.st_size + 1)
            start = read()
            return start if len(start) == status.st_size else b"".join((start, *iter(read, b"")))
        if not named:
            raise ValueError("it is not a regular file")
        os.set_blocking(descriptor, True)
        with open(descriptor, "rb", closefd=False) as stream:
            return stream.read(MAX_FILE_BYTES + 1)
    finally:
        os.close(descriptor)


def path_of(document: Document) -> str:
    """Returns the absolute path of the file in which an object is written."""
    return absolute(shown_path_of(document))


def shown_path_of(document: Document) -> str:
    """Returns the path as a report shows it. For a file's own object, no position has to be worked out."""
    origin = document.origin
    return origin.chunk.source.path if isinstance(origin, FileOrigin) else document.locate().path


def absolute(shown: str) -> str:
    """Undoes `Files.show`."""
    return shown if shown in (STDIN, CLUSTER) else os.path.abspath(shown)


def resolved(folder: str, *written: str) -> str:
    """Returns where a path that a file states leads. It may hold a zero byte, which no system call takes."""
    return os.path.realpath(os.path.join(folder, *written).replace("\0", ""))


def is_within(path: str, folder: str) -> bool:
    return path.startswith(folder) and (path == folder or path.startswith(os.path.join(folder, "")))


def relative_to(path: str, folder: str) -> str:
    """Returns the way from a folder to a path, starting with a dot. Both are absolute and normalised."""
    is_below = path.startswith(folder + os.sep)
    return os.curdir + os.sep + (path[len(folder) + 1 :] if is_below else os.path.relpath(path, folder))
