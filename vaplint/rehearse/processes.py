"""Child processes and a private folder, none of which outlives the run."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from vaplint.rehearse.assets import RehearsalError

_PR_SET_PDEATHSIG = 1
_ENDING_SIGNALS = tuple(own for own in signal.Signals if own.name in ("SIGINT", "SIGTERM", "SIGHUP"))


class Sandbox:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self._children: list[subprocess.Popen[bytes]] = []

    def path(self, name: str) -> str:
        return os.path.join(self.folder, name)

    def write(self, name: str, text: str) -> str:
        with open(self.path(name), "w", encoding="utf-8") as file:
            file.write(text)
        return self.path(name)

    def read(self, name: str) -> str:
        try:
            with open(self.path(name), encoding="utf-8", errors="replace") as file:
                return file.read()
        except FileNotFoundError:
            return ""

    def spawn(self, command: Sequence[str]) -> subprocess.Popen[bytes]:
        """Its output goes to NAME.log. It sees no kubeconfig, proxy or ETCD_ setting of the user's."""
        environment = {"HOME": self.folder, "TMPDIR": self.folder, "PATH": os.environ.get("PATH", os.defpath)}
        try:
            with open(self.path(f"{os.path.basename(command[0])}.log"), "wb") as log:
                child = subprocess.Popen(
                    command,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    cwd=self.folder,
                    env=environment,
                    start_new_session=True,
                    preexec_fn=_death_with_parent(),
                )
        except OSError as error:
            raise RehearsalError(f"{command[0]} cannot be run: {error.strerror}") from None
        self._children.append(child)
        return child

    def stop(self, child: subprocess.Popen[bytes]) -> None:
        # Until it is waited for, its id cannot pass to another process.
        if child.returncode is None:
            os.killpg(child.pid, signal.SIGKILL)
            child.wait()

    def close(self) -> None:
        for child in reversed(self._children):
            self.stop(child)
        shutil.rmtree(self.folder, ignore_errors=True)


def _death_with_parent() -> Callable[[], object] | None:
    """On Linux, a child ends even when we are killed outright."""
    if sys.platform != "linux":
        return None
    import ctypes

    prctl = ctypes.CDLL(None).prctl
    return lambda: prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


@contextmanager
def sandbox() -> Iterator[Sandbox]:
    signals = _ENDING_SIGNALS if threading.current_thread() is threading.main_thread() else ()

    def ignore_signals() -> None:
        for number in signals:
            signal.signal(number, signal.SIG_IGN)

    def end(number: int, _frame: object) -> None:
        ignore_signals()  # a second Ctrl-C must not cut the clean-up short
        raise SystemExit(128 + number)

    previous = {number: signal.signal(number, end) for number in signals}
    box = Sandbox(tempfile.mkdtemp(prefix="vaplint-"))
    try:
        yield box
    finally:
        ignore_signals()
        box.close()
        for number, handler in previous.items():
            signal.signal(number, handler)
