"""Runs a renderer on a private copy that holds only what is safe to render."""

import functools
import os
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import field
from typing import TypeVar

from vaplint.model.locations import without_path_prefix
from vaplint.model.records import record
from vaplint.model.version import VERSION
from vaplint.sources.render.cache import RenderCache, sha256
from vaplint.sources.render.copy_paths import CHECKOUT, in_copy
from vaplint.sources.tools import RENDER_SECONDS, ToolError, ToolRefusal, run_tool
from vaplint.sources.turns import is_taking_turns, wait_for

T = TypeVar("T")
ROOT = "<stage>"  # in a command or in the environment, this stands for the folder of the copy
_NOWHERE = "http://127.0.0.1:0"
# The copy names nothing remote. These are a second guard, though Go sends no request to loopback through a proxy.
OFFLINE = {
    **dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"), _NOWHERE),
    **dict.fromkeys(("NO_PROXY", "no_proxy"), ""),
    "GIT_ALLOW_PROTOCOL": "none",
}
# These tools live for a moment, and would spend much of it on collecting garbage. Several run at once, a core each.
_GO_SETTINGS = {"GOGC": "800", "GOMEMLIMIT": "240MiB", "GOMAXPROCS": "1"}
_VERSION_COMMANDS: dict[str, list[tuple[str, ...]]] = {
    "kustomize": [("kustomize", "version")],
    "kubectl": [("kubectl", "version", "--client")],
    "helm": [("helm", "version")],
    # helmfile runs helm. Its own `version` command would ask GitHub for a newer release.
    "helmfile": [("helmfile", "--version"), ("helm", "version")],
    "jsonnet": [("jsonnet", "--version")],
}
_TOOL_VARIABLES = ("HELM_", "KUSTOMIZE_", "JSONNET_")
_PRINTED, _REFUSED = b"+", b"-"
_KEPT_LENGTH = 180  # of each end of a long message
_ENTRY_FORM = 5  # Commits of one version share a cache, so this goes up with each change to what an entry holds.


@record
class Stage:
    """All that one run of a tool depends on."""

    command: tuple[str, ...]
    files: Mapping[str, bytes]  # by their paths
    environment: Mapping[str, str] = field(default_factory=dict)
    seconds: float = RENDER_SECONDS
    checkout: str = ""  # its real path, which is no part of the digest

    def digest(self, digest_of: Callable[[bytes], bytes]) -> bytes:
        files = sorted((in_copy(path, self.checkout), digest_of(content)) for path, content in self.files.items())
        return sha256(repr((self.command, sorted(self.environment.items()), files)).encode())


@record
class Shortcut:
    """A stage to try in the place of another. If the tool refuses it, or its output will not do, the other is run."""

    stage: Stage
    will_do: Callable[[bytes], bool] = lambda _: True


def staged(path: str, checkout: str = "") -> str:
    """Returns how a command names a file of the stage."""
    return ROOT + os.sep + below_root(path, checkout)


def below_root(path: str, checkout: str) -> str:
    """Returns the way from the copy's folder to a file of the stage."""
    moved = os.path.splitdrive(in_copy(path, checkout))[1]
    # Joined to the root first, a path cannot climb out of the copy.
    return os.path.normpath(os.sep + moved.lstrip(os.sep)).lstrip(os.sep)


class NotCached(Exception):
    """The stage would have to be run, and only the cache was to be asked."""

    def __init__(self, stage: Stage, shortcut: Callable[[Stage], Shortcut] | None) -> None:
        super().__init__(stage.command[0])
        self.stage, self.shortcut = stage, shortcut


class _Mode(threading.local):
    cache_only = False


class Runner:
    """Runs each stage once, however many clusters need it, and not at all if the cache has its result."""

    def __init__(self, cache: RenderCache | None) -> None:
        self._cache = cache
        self.tools: dict[str, None] = {}  # those whose entries were looked up, the first one first
        self._mode = _Mode()
        self._results: dict[object, bytes | ToolError] = {}
        self._locks: dict[object, threading.Lock] = {}
        self._digest_of = functools.cache(sha256)  # most files are in many stages
        self._settings = sorted(item for item in os.environ.items() if item[0].startswith(_TOOL_VARIABLES))

    def run(self, stage: Stage, shortcut: Callable[[Stage], Shortcut] | None = None) -> bytes:
        """Returns what the tool prints. Raises ToolError. The shortcut is worked out only if the cache has no entry."""
        digest = stage.digest(self._digest_of)

        def outcome() -> bytes | ToolError:
            if self._mode.cache_only and self._lock_of(digest).locked():
                raise NotCached(stage, shortcut)  # to wait for another thread's run would leave this core idle
            return self._once(digest, lambda: self._through_cache(stage, digest, lambda: self._run(stage, shortcut)))

        if is_taking_turns() and isinstance(self.without_running(outcome), NotCached):
            wait_for([outcome])
        result = outcome()
        if isinstance(result, ToolError):
            raise _with_real_paths(result, stage)
        return result

    def without_running(self, work: Callable[[], T]) -> T | NotCached:
        """Returns the result of the work, or the first of its stages that would have to be run."""
        self._mode.cache_only = True
        try:
            return work()
        except NotCached as missing:
            return missing
        finally:
            self._mode.cache_only = False

    def run_missing(self, missing: NotCached) -> None:
        with suppress(ToolError):  # the work meets it again
            self.run(missing.stage, missing.shortcut)

    def run_uncached(self, stage: Stage) -> bytes:
        """Runs a stage whose results the caller keeps in parts. Raises ToolError."""
        return _run(stage)

    def recall(self, tool: str, digest: bytes) -> bytes | None:
        """Returns what was kept for this input and this version of the tool."""
        return self._cache.get(key) if self._cache and (key := self._cache_key(tool, digest)) else None

    def keep(self, tool: str, digest: bytes, entry: bytes) -> None:
        if self._cache and (key := self._cache_key(tool, digest)):
            self._cache.put(key, entry)

    def ask_version(self, tool: str) -> None:
        """Asks now, so that the first look into the cache need not wait for the answer."""
        for command in _VERSION_COMMANDS.get(tool, ()):
            self._version(command)

    def _once(self, key: object, work: Callable[[], bytes]) -> bytes | ToolError:
        with self._lock_of(key):
            if key not in self._results:
                try:
                    self._results[key] = work()
                except ToolError as error:
                    self._results[key] = error
        return self._results[key]

    def _lock_of(self, key: object) -> threading.Lock:
        return self._locks.setdefault(key, threading.Lock())

    def _through_cache(self, stage: Stage, digest: bytes, run: Callable[[], bytes]) -> bytes:
        entry = self.recall(stage.command[0], digest)
        if entry is None:
            try:
                entry = _PRINTED + run()
            except ToolRefusal as error:
                entry = _REFUSED + str(error).encode(errors="replace")
            self.keep(stage.command[0], digest, entry)
        if entry.startswith(_REFUSED):
            raise ToolRefusal(entry[1:].decode())
        return entry[1:]

    def _cache_key(self, tool: str, digest: bytes) -> bytes | None:
        """Returns None for a tool whose version is not known."""
        self.tools[tool] = None
        versions = list(map(self._version, _VERSION_COMMANDS.get(tool, ())))
        if not versions or any(isinstance(version, ToolError) for version in versions):
            return None
        return sha256(repr((VERSION, _ENTRY_FORM, versions, self._settings, digest)).encode())

    def _version(self, command: tuple[str, ...]) -> bytes | ToolError:
        return self._once(command, lambda: run_tool(command, {**_GO_SETTINGS, **OFFLINE}))

    def _run(self, stage: Stage, shortcut: Callable[[Stage], Shortcut] | None) -> bytes:
        if self._mode.cache_only:
            raise NotCached(stage, shortcut)
        if shortcut:
            quick = shortcut(stage)
            result = self._once(("shortcut", quick.stage.digest(self._digest_of)), lambda: _run(quick.stage))
            if isinstance(result, bytes) and quick.will_do(result):
                return result
            if isinstance(result, ToolError) and not isinstance(result, ToolRefusal):
                raise result
        return _run(stage)


def _run(stage: Stage) -> bytes:
    import tempfile

    with tempfile.TemporaryDirectory(prefix="vaplint-") as temporary:
        root = os.path.realpath(temporary)
        environment = {**_GO_SETTINGS, **OFFLINE, **stage.environment}
        try:
            for path, content in stage.files.items():
                target = os.path.join(root, below_root(path, stage.checkout))
                os.makedirs(os.path.dirname(target), exist_ok=True)
                with open(target, "wb") as file:
                    file.write(content)
            command = [word.replace(ROOT, root) for word in stage.command]
            environment = {name: value.replace(ROOT, root) for name, value in environment.items()}
            return run_tool(command, environment, stage.seconds)
        except (OSError, ValueError) as error:
            raise ToolError(f"its files cannot be copied: {getattr(error, 'strerror', error)}") from None
        except ToolError as error:
            error.args = (str(error).replace(root, ""),)
            raise


def _with_real_paths(error: ToolError, stage: Stage) -> ToolError:
    """The error may come from the cache, and so from a run in another folder."""
    cause = str(error).replace(CHECKOUT, stage.checkout.rstrip(os.sep))
    cause = without_path_prefix(cause, os.getcwd() + os.sep)
    # helm starts with the template that failed, and kustomize ends with the cause.
    return type(error)(
        cause if len(cause) < 2 * _KEPT_LENGTH else f"{cause[:_KEPT_LENGTH]} ... {cause[-_KEPT_LENGTH:]}"
    )
