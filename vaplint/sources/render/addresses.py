"""Where a remote chart, base or file is, from the ways in which deployers and kustomize write that."""

import re
from urllib.parse import parse_qs

from vaplint.model.documents import text_at
from vaplint.model.matching import has_placeholder
from vaplint.model.records import record
from vaplint.sources.apply import Chart, Remote
from vaplint.sources.remote import GitChart

_HTTP = ("http://", "https://")
_GIT_HOST = re.compile(r"(github\.com|gitlab\.com|bitbucket\.org)[/:]", re.IGNORECASE)
_GIT_URL = re.compile(r"(?P<host>file://|[a-z+]+://[^/]+/|[\w.-]+@[\w.-]+[:/])(?P<rest>.*)", re.IGNORECASE | re.DOTALL)
_EXACT = re.compile(r"v?\d+\.\d+\.\d+([-+][\w.+-]+)?")


@record
class HelmChart:
    repository: str  # a URL, or the name under which the user has added it; "" when `name` is a whole address
    name: str
    version: str = ""

    @property
    def is_pinned(self) -> bool:
        return bool(_EXACT.fullmatch(self.version) or re.search(r"@sha256:|\d\.\d+\.\d[^/]*\.tgz$", self.name))


@record
class GitTree:
    url: str
    revision: str = ""

    @property
    def is_pinned(self) -> bool:
        return re.fullmatch(r"[\da-f]{40}", self.revision) is not None


@record
class WebFile:
    url: str
    is_pinned = False


Address = HelmChart | GitTree | WebFile
# An address, and a path in what it names.
Target = tuple[Address, str]


def chart_targets(source: Chart) -> list[Target]:
    """Returns the places to try for a remote chart, which are none when the input does not say where it is."""
    if isinstance(source, GitChart):
        return path_targets(source.remote)
    release = source.release
    repository, name, version = release.repository.rstrip("/"), release.chart, release.version
    whole = f"{repository}/{name}"
    if repository.startswith("git::") or "?ref=" in whole or _GIT_HOST.match(whole):
        # helmfile puts an @ before the path.
        return [target for target in base_targets(whole.replace(".git@", ".git//")) if isinstance(target[0], GitTree)]
    if repository.startswith(_HTTP):
        # A release keeps only the name and the version of an archive's URL.
        archives = [f"{whole}-{prefix}{version}.tgz" for prefix in ("", "v")]
        if written := [url for url in archives if url in str(release.document.data)]:
            archives = written
        elif re.search(r"\.(tgz|tar\.gz)(\?|$)", name):
            archives = [whole]
        elif not version or text_at(release.version_place):
            archives = []
        if archives and not has_placeholder(whole):
            return [(HelmChart("", url), "") for url in archives]
    return packaged_targets(repository, name, version)


def packaged_targets(repository: str, name: str, version: str) -> list[Target]:
    repository = re.sub(r"^(@|alias:)", "", repository.rstrip("/"))
    if not repository or repository.startswith((".", "/", "file:")) or has_placeholder(repository + name + version):
        return []
    # Argo CD and helmfile write a registry with no scheme.
    if "://" not in repository and re.search(r"[.:/]", repository):
        repository = f"oci://{repository}"
    if repository.startswith("oci://") and ":" in name and "@" not in name:
        name, _, version = name.partition(":")
    return [(HelmChart(repository, name, version), "")]


def path_targets(remote: Remote) -> list[Target]:
    """An OCI artifact or a bucket that holds no chart is beyond both helm and git."""
    if not _GIT_URL.match(remote.url) or remote.url.startswith("oci:") or has_placeholder(remote.url + remote.revision):
        return []
    return [(GitTree(remote.url.rstrip("/"), "" if remote.revision == "HEAD" else remote.revision), remote.path)]


def base_targets(entry: str) -> list[Target]:
    """kustomize takes a URL for a file, or else for a folder of a git repository."""
    url, _, query = entry.removeprefix("git::").partition("?")
    settings = parse_qs(query)
    revision = next(iter(settings.get("ref") or settings.get("version") or ()), "")
    if _GIT_HOST.match(url):
        url = "https://" + re.sub(r"^([^/:]+):", r"\1/", url)
    file: list[Target] = [(WebFile(entry), "")] if entry.lower().startswith(_HTTP) else []
    if not (parts := _GIT_URL.match(url)):
        return file
    marked = re.match(r"(.*?_git/[^/]+)(.*)|(.+?)//(.*)|(.*?\.git)(/.*|$)", parts["rest"])
    if file and not marked and url.lower().endswith((".yaml", ".yml", ".json")):
        return file
    if marked:
        name, path = (group for group in marked.groups() if group is not None)
    else:
        words = parts["rest"].split("/")
        count = len(words) if parts["host"] == "file://" else 2
        name, path = "/".join(words[:count]), "/".join(words[count:])
    return [*path_targets(Remote(parts["host"] + name, path, revision)), *(() if marked or revision else file)]
