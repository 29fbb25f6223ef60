"""The user's cache of charts, commits and files. A run without --allow-network reads only this."""

import json
import os
import re
import threading
from collections.abc import Iterable, Sequence
from dataclasses import astuple, replace

from vaplint.model.locations import InputError
from vaplint.model.records import record
from vaplint.sources.files import is_within
from vaplint.sources.render.addresses import Address, GitTree, HelmChart, Target
from vaplint.sources.render.cache import cache_folder, sha256
from vaplint.sources.render.chart_files import packed_version
from vaplint.sources.render.pull import pull
from vaplint.sources.repository import Repository, below, without_credentials
from vaplint.sources.tools import ToolError, in_parallel
from vaplint.sources.walk import Walker

_PULLS_AT_ONCE = 6
_CONTENTS = "contents"  # each is named after its digest or commit, and never changes
_ADDRESSES = "addresses"  # each says what an address last gave


@record
class Download:
    """With a failure and a path, the path is what an earlier run pulled."""

    path: str = ""  # "" when it was not pulled
    root: str = ""  # the archive, file or checkout that holds the path
    resolved: str = ""  # the version or commit, when the address leaves that open
    failure: str = ""


class Checkout(Repository):
    """A download, out of which no path or link is followed."""

    def __init__(self, walker: Walker, root: str) -> None:
        super().__init__(walker, ())
        self._bounds = [root]


def has_downloads() -> bool:
    return os.path.isdir(os.path.join(cache_folder(), _ADDRESSES))


class Downloads:
    """Pulls each address at most once in a run."""

    def __init__(self, allow_network: bool) -> None:
        self._allow_network = allow_network
        self._folder = cache_folder()
        self._contents = os.path.join(self._folder, _CONTENTS, "")
        self._results: dict[Address, Download] = {}
        self._locks: dict[Address, threading.Lock] = {}

    def root_of(self, path: str) -> str:
        """Returns the download that holds an absolute path, or "" for a file of the user's."""
        is_ours = path.startswith(self._contents)
        return self._contents + path[len(self._contents) :].partition(os.sep)[0] if is_ours else ""

    def prefetch(self, wanted: Iterable[Sequence[Target]]) -> None:
        if self._allow_network:
            pending = {own[0][0]: own for own in wanted if own and own[0][0] not in self._results}
            in_parallel(self.get, list(pending.values()), _PULLS_AT_ONCE)

    def get(self, targets: Sequence[Target]) -> Download:
        """Returns the first of the targets that can be had."""
        failure = ""
        for address, inner in targets:
            with self._locks.setdefault(address, threading.Lock()):
                if address not in self._results:
                    self._results[address] = self._get(address)
            found = self._results[address]
            if found.root:
                path = os.path.realpath(below(found.root, inner.replace("\0", "")))
                if is_within(path, found.root) and os.path.exists(path):
                    return replace(found, path=path)
                return Download(failure=f"the repository has no {inner.strip('/')}")
            failure = failure or found.failure
        return Download(failure=failure)

    def _get(self, address: Address) -> Download:
        kept = self._kept(address)
        if not self._allow_network or (kept.root and address.is_pinned):
            return kept
        try:
            self._pull(address)
        except (ToolError, InputError, OSError) as error:
            reason = error.reason if isinstance(error, InputError) else getattr(error, "strerror", None) or str(error)
            reason = f"the cache folder cannot be written: {reason}" if isinstance(error, OSError) else reason
            return replace(kept, failure=_without_secrets(reason.replace(self._folder, ""), address))
        return self._kept(address)

    def _record(self, address: Address) -> str:
        key = repr((type(address).__name__, *map(without_credentials, astuple(address))))
        return os.path.join(self._folder, _ADDRESSES, sha256(key.encode()).hex())

    def _kept(self, address: Address) -> Download:
        try:
            with open(self._record(address), encoding="utf-8") as file:
                record = json.load(file)
            root, resolved = self._contents + os.path.basename(record["content"]), str(record["resolved"])
            # A damaged file could read as one with no gate in it.
            if not os.path.isdir(root) and _digest(root) != record["content"]:
                return Download()
        except (OSError, ValueError, KeyError, TypeError):
            return Download()
        return Download(root=root, resolved="" if address.is_pinned else resolved)

    def _pull(self, address: Address) -> None:
        """All is made in a scratch folder and then renamed, so another run never sees half of it."""
        import tempfile

        for name in ("", _CONTENTS, _ADDRESSES):
            os.makedirs(os.path.join(self._folder, name), mode=0o700, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix="pulling-", dir=self._folder) as scratch:
            # CI often keeps the cache inside the checkout, where it must not be taken for input.
            _write(os.path.join(self._folder, ".gitignore"), "*\n", scratch)
            target, addresses = os.path.join(scratch, "content"), [address]
            resolved = pull(address, target, scratch)
            name = resolved or _digest(target)
            if isinstance(address, HelmChart):
                resolved = packed_version(target)
                # An OCI tag such as `latest` need not give the chart that its version's own tag gives.
                if address.repository.startswith("http"):
                    addresses.append(replace(address, version=resolved))
            elif isinstance(address, GitTree):
                addresses.append(replace(address, revision=resolved))
            os.chmod(target, 0o700 if os.path.isdir(target) else 0o600)
            try:
                os.replace(target, self._contents + name)
            except OSError:
                if not os.path.isdir(self._contents + name):  # else this commit is there already
                    raise
            for own in addresses:
                _write(self._record(own), json.dumps({"content": name, "resolved": resolved}), scratch)


def _digest(path: str) -> str:
    with open(path, "rb") as file:
        return sha256(file.read()).hex()


def _write(path: str, text: str, scratch: str) -> None:
    import tempfile

    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=scratch, delete=False) as file:
        file.write(text)
    os.replace(file.name, path)


def _without_secrets(message: str, address: Address) -> str:
    """A tool may print a URL's password, or the signed URL to which it was sent on."""
    for password in re.findall(r"://[^/@:]*:([^/@]+)@", " ".join(astuple(address))):
        message = message.replace(f":{password}@", "@")
    return re.sub(r"(://[^\s?\"']*)\?[^\s\"']*", r"\1", without_credentials(message))[:300]
