"""Output: the result on stdout, as UTF-8 whatever the locale, and all else on stderr."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from vaplint.model.locations import InputError, Location
from vaplint.model.text import printable

_QUIET_SECONDS = 0.3


def emit(output: str | bytes) -> None:
    content = output.encode(errors="backslashreplace") if isinstance(output, str) else output
    try:
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        # The reader has seen enough. The exit code still tells the verdict.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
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
    print(line, file=sys.stderr)


def wants_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


@contextmanager
def status_line() -> Iterator[Callable[[str], None] | None]:
    """One line on a terminal that says what is under way, unless the work is over at once."""
    if not sys.stderr.isatty():
        yield None
        return
    due, shown = time.monotonic() + _QUIET_SECONDS, False

    def show(text: str) -> None:
        nonlocal due, shown
        if time.monotonic() > due:
            due, shown = time.monotonic() + 0.1, True
            print(f"\r\x1b[K{printable(text)[:78]}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
