"""Writes edited files: each atomically, and none if any has changed since it was read."""

import os
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import suppress

from vaplint.model.locations import InputError, Location


def write_all(files: Mapping[str, tuple[bytes, bytes]]) -> None:
    staged: dict[str, str] = {}
    path = ""
    try:
        for path, (_, after) in files.items():
            target = os.path.realpath(path)
            descriptor, staged[target] = tempfile.mkstemp(dir=os.path.dirname(target), prefix=".vaplint-")
            with open(descriptor, "wb") as file:
                file.write(after)
                file.flush()
                os.fsync(descriptor)
            _copy_owner(target, staged[target])
            shutil.copymode(target, staged[target])
        for path, (before, _) in files.items():
            with open(path, "rb") as current:
                if current.read() != before:
                    raise InputError("it changed while vaplint ran, so nothing was written", Location(path))
        for path, temporary in staged.items():
            if _owner(temporary) == _owner(path):
                os.replace(temporary, path)
            else:
                shutil.copyfile(temporary, path)  # only a write in place keeps another user's file theirs
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", Location(path)) from None
    finally:
        for temporary in staged.values():
            with suppress(FileNotFoundError):
                os.remove(temporary)


def _owner(path: str) -> tuple[int, int]:
    status = os.stat(path)
    return status.st_uid, status.st_gid


def _copy_owner(source: str, target: str) -> None:
    if _owner(source) != _owner(target):
        with suppress(PermissionError):
            os.chown(target, *_owner(source))
