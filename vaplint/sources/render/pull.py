"""Fetches one chart, commit or file. Only this module opens connections, and it uses the user's own credentials."""

import json
import os
import re

from vaplint.parse import MAX_FILE_BYTES
from vaplint.settings.versions import parse_version
from vaplint.sources.render.addresses import Address, GitTree, HelmChart, WebFile
from vaplint.sources.render.stage import Runner, Stage, staged
from vaplint.sources.repository import without_credentials
from vaplint.sources.tools import RENDER_SECONDS, ToolError, run_tool

_PULL_SECONDS = 300
_LOOPBACK = re.compile(r"oci://(localhost|127\.0\.0\.1|\[::1\])[:/]")
_TAGS_IN_RANGE = (
    b"tags: [{{ range .Values.tags }}{{ if semverCompare $.Values.range . }}{{ quote . }},{{ end }}{{ end }}]"
)


def pull(address: Address, target: str, scratch: str) -> str:
    """Makes the file or folder `target`, and returns the commit if it is one. Raises ToolError."""
    if isinstance(address, GitTree):
        return _pull_tree(address, target, scratch)
    if isinstance(address, HelmChart):
        _pull_chart(address, target, scratch)
    else:
        _pull_file(address, target)
    return ""


def _pull_chart(chart: HelmChart, target: str, scratch: str) -> None:
    # The user's helm settings are read, and the user's helm cache is left alone.
    environment = dict.fromkeys(("HELM_REPOSITORY_CACHE", "HELM_CONTENT_CACHE"), os.path.join(scratch, "helm"))

    def helm(*arguments: str) -> None:
        run_tool(["helm", *arguments], environment, _PULL_SECONDS, scratch)

    os.mkdir(folder := os.path.join(scratch, "pulled"))
    command = ["pull", f"--destination={folder}", *([f"--version={chart.version}"] if chart.version else [])]
    if not chart.repository:
        helm(*command, "--", chart.name)
    elif chart.repository.startswith("oci://"):
        reference = f"{chart.repository}/{chart.name}"
        try:
            helm(*command, "--", reference)
        except ToolError:
            if not _LOOPBACK.match(reference):
                raise
            helm(*command, "--plain-http", "--", reference)  # a registry on this machine often has no TLS
    elif name := _added_as(chart.repository):
        # With --repo, helm would not send the credentials that `helm repo add` has stored.
        helm("repo", "update", "--", name)
        helm(*command, "--", f"{name}/{chart.name}")
    else:
        helm(*command, f"--repo={chart.repository}", "--", chart.name)
    if len(names := os.listdir(folder)) != 1:
        raise ToolError("helm gave no archive")
    os.rename(os.path.join(folder, names[0]), target)


def _added_as(repository: str) -> str:
    """Returns the name that the user's helm has for a repository, or "" when it has none."""
    if "://" not in repository:
        return repository
    try:
        added = json.loads(run_tool(["helm", "repo", "list", "--output=json"], {}))
    except (ToolError, ValueError):
        return ""  # helm 3 fails when there are none
    return next((own["name"] for own in added or () if without_credentials(own["url"]).rstrip("/") == repository), "")


def _pull_tree(tree: GitTree, target: str, scratch: str) -> str:
    os.mkdir(target)
    # In a git hook these name the user's own repository.
    environment = {
        "GIT_DIR": (git_folder := os.path.join(scratch, "git")),
        "GIT_COMMON_DIR": git_folder,
        "GIT_OBJECT_DIRECTORY": os.path.join(git_folder, "objects"),
        "GIT_INDEX_FILE": os.path.join(scratch, "index"),
        "GIT_WORK_TREE": target,
        "GIT_ALLOW_PROTOCOL": os.environ.get("GIT_ALLOW_PROTOCOL", "https:http:ssh:git:file"),
    }

    def git(*arguments: str) -> str:
        command = ["git", "-c", f"core.hooksPath={os.devnull}", *arguments]
        return run_tool(command, environment, _PULL_SECONDS, target).decode(errors="replace").strip()

    git("init", "--quiet", "--template=")
    revision = tree.revision or "HEAD"
    if re.search(r"[*^~<>=| ]|^v?\d+(\.\d+)?\.[xX]", revision):
        tags = re.findall(r"refs/tags/(\S+)", git("ls-remote", "--tags", "--refs", "--", tree.url))
        revision = f"refs/tags/{_newest(tags, revision)}"
    try:
        git("fetch", "--quiet", "--depth=1", "--no-tags", "--", tree.url, revision)
        revision = "FETCH_HEAD"
    except ToolError:
        if not re.fullmatch(r"[\da-f]{7,40}", revision):
            raise
        # No server gives a commit by a short name, and some give none by its full name.
        git("fetch", "--quiet", "--tags", "--", tree.url, "+refs/heads/*:refs/remotes/origin/*")
    commit = git("rev-parse", "--verify", f"{revision}^{{commit}}")
    git("checkout", "--quiet", "--detach", commit)
    return commit


def _newest(tags: list[str], constraint: str) -> str:
    """helm compares versions with the library that Flux and Argo CD use."""
    versions = [tag for tag in tags if re.fullmatch(r"v?\d+\.\d+(\.\d+)?([-+][A-Za-z\d.-]+)?", tag)]
    files = {
        "chart/Chart.yaml": b'{"apiVersion": "v2", "name": "tags", "version": "1.0.0"}',
        "chart/values.yaml": json.dumps({"tags": versions, "range": constraint}).encode(),
        "chart/templates/tags.yaml": _TAGS_IN_RANGE,
    }
    output = Runner(None).run(Stage(("helm", "template", staged("chart")), files, {"KUBECONFIG": os.devnull}))
    if not (matching := re.findall(r'"([^"]+)"', output.decode())):
        raise ToolError(f"no tag matches {constraint}")
    return str(max(matching, key=lambda tag: (parse_version(tag) or (), "-" not in tag, tag)))


def _pull_file(file: WebFile, target: str) -> None:
    from base64 import b64encode
    from http.client import HTTPException
    from urllib.parse import unquote, urlsplit
    from urllib.request import Request, urlopen

    try:
        parts = urlsplit(file.url)
        user, _, host = parts.netloc.rpartition("@")
        request = Request(parts._replace(netloc=host).geturl())
        if user:
            request.add_unredirected_header("Authorization", f"Basic {b64encode(unquote(user).encode()).decode()}")
        with urlopen(request, timeout=RENDER_SECONDS) as response:
            content = response.read(MAX_FILE_BYTES + 1)
            if len(content) > MAX_FILE_BYTES:
                raise ToolError(f"it is larger than {MAX_FILE_BYTES >> 20} MB")
            if response.length:
                raise ToolError("the download was cut short")
    except (OSError, HTTPException, ValueError) as error:
        raise ToolError(str(error)) from None
    with open(target, "wb") as output:
        output.write(content)
