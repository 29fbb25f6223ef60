"""Output: the result on stdout, as UTF-8 whatever the locale, and all else on stderr."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TextIO

from vaplint.model.locations import InputError, Location
from vaplint.model.text import printable

_QUIET_SECONDS = 0.3


def emit(output: str | bytes) -> None:
    content = output.encode(errors="backslashreplace") if isinstance(output, str) else output
    if sys.stdout is None:
        raise InputError("cannot write the output: stdout is closed")
    try:
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        # The reader has seen enough. The exit code still tells the verdict.
        _discard(sys.stdout)
    except OSError as error:
        raise InputError(f"cannot write the output: {error.strerror}") from None


def emit_to(path: str | None, output: str | bytes) -> None:
    if path is None or path == "-":
        return emit(output)
    try:
        with open(path, "wb") as file:
            file.write(output.encode(errors="backslashreplace") if isinstance(output, str) else output)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", Location(path)) from None
    return None


def say(line: str) -> None:
    _to_stderr(line + "\n")


def _to_stderr(text: str) -> None:
    """Writes to stderr if it can. A message that nobody reads must not change the exit code."""
    if sys.stderr is not None:
        try:
            print(text, end="", file=sys.stderr, flush=True)
        except OSError:
            _discard(sys.stderr)


def _discard(stream: TextIO) -> None:
    """Sends the rest of the stream nowhere, so that Python's last flush does not fail."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty()


def wants_colour() -> bool:
    return _is_terminal(sys.stdout) and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


@contextmanager
def status_line() -> Iterator[Callable[[str], None] | None]:
    """One line on a terminal that says what is under way, unless the work is over at once."""
    if not _is_terminal(sys.stderr):
        yield None
        return
    due, shown = time.monotonic() + _QUIET_SECONDS, False

    def show(text: str) -> None:
        nonlocal due, shown
        if time.monotonic() > due:
            due, shown = time.monotonic() + 0.1, True
            _to_stderr(f"\r\x1b[K{printable(text)[:78]}")

    try:
        yield show
    finally:
        if shown:
            _to_stderr("\r\x1b[K")
