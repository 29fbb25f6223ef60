"""Runs kustomize, helm, kubectl and git."""

import os
import re
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from vaplint.model.locations import ON_PATH
from vaplint.parse import MAX_FILE_BYTES

if TYPE_CHECKING:
    import subprocess
    from concurrent.futures import Executor

T = TypeVar("T")
R = TypeVar("R")
RENDER_SECONDS = 120
CORES = min(os.cpu_count() or 2, 15)  # that vaplint uses
_POLL_SECONDS = 0.2
# The system's own words. A single one, such as "memory", also stands in the user's text that an error quotes.
_PASSING_FAULT = re.compile(
    rb"(?i)no space left|quota exceeded|out of memory|allocate memory|too many open files|temporarily unavailable"
    rb"|input/output error|permission denied|signal:"
)
_worker = threading.local()


class ToolError(Exception):
    pass


class ToolMissing(ToolError):
    pass


class ToolRefusal(ToolError):
    """The tool found a fault in its input, and would find it again."""

    def __init__(self, message: str, stderr: bytes = b"") -> None:
        super().__init__(message)
        self.stderr = stderr  # it may quote a Secret, so it is never shown or kept


def run_tool(
    command: Sequence[str], environment: Mapping[str, str], seconds: float = RENDER_SECONDS, folder: str | None = None
) -> bytes:
    """Returns what the command prints. Raises ToolError."""
    import subprocess
    import tempfile

    name = os.path.basename(command[0])
    with tempfile.TemporaryFile() as output:
        try:
            process = subprocess.Popen(
                command,
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.PIPE,
                env={**os.environ, "GIT_TERMINAL_PROMPT": "0", **environment},
            )
        except FileNotFoundError:
            raise ToolMissing(f"{name} is not {ON_PATH}") from None
        except (OSError, ValueError) as error:
            raise ToolError(f"{name} cannot be run: {error}") from None
        with process:
            try:
                stderr = _wait_for(process, seconds)
            finally:
                process.kill()
        if stderr is None:
            raise ToolError(f"{name} took more than {seconds:g} s")
        if process.returncode:
            from vaplint.sources.tool_errors import cause_in

            message = f"{name} failed: {cause_in(stderr.decode(errors='replace'))}"
            is_refusal = process.returncode == 1 and not _PASSING_FAULT.search(stderr)
            raise ToolRefusal(message, stderr) if is_refusal else ToolError(message)
        output.seek(0)
        return output.read(MAX_FILE_BYTES + 1)


def _wait_for(process: "subprocess.Popen[bytes]", seconds: float) -> bytes | None:
    """Returns the process's stderr, or None when it takes too long."""
    import subprocess

    interrupted: threading.Event = getattr(_worker, "interrupted", None) or threading.Event()
    for _ in range(round(seconds / _POLL_SECONDS)):
        if interrupted.is_set():
            raise KeyboardInterrupt
        try:
            return process.communicate(timeout=_POLL_SECONDS)[1]
        except subprocess.TimeoutExpired:
            continue
    return None


def in_parallel(work: Callable[[T], R], items: Sequence[T], workers: int = 0) -> list[R]:
    """Does the work on threads. When the caller is interrupted, the tools that they run are stopped."""
    if len(items) < 2:
        return list(map(work, items))
    # One more than the cores, since a thread also stages files and waits for its tool to start.
    with tool_threads(workers or CORES + 1) as pool:
        return list(pool.map(work, items))


@contextmanager
def tool_threads(count: int) -> Iterator["Executor"]:
    """Yields a pool of threads. At the end, waiting work is dropped and the tools that still run are stopped."""
    from concurrent.futures import ThreadPoolExecutor

    interrupted = threading.Event()
    pool = ThreadPoolExecutor(count, initializer=setattr, initargs=(_worker, "interrupted", interrupted))
    try:
        yield pool
    finally:
        interrupted.set()
        pool.shutdown(cancel_futures=True)
