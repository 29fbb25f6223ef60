"""Takes a released chart out of a git checkout, and renders it offline with the real helm."""

import io
import json
import shutil
import subprocess
import tarfile
from pathlib import Path

import yaml

from tests.catalog.facts import setting
from vaplint.model.documents import dig


class Failed(Exception):
    pass


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
    """Some CRDs have a bare `=`, for which PyYAML has no type."""


_Loader.add_constructor("tag:yaml.org,2002:value", lambda _, node: node.value)


def _run(*command, given=None):
    result = subprocess.run(list(map(str, command)), input=given, capture_output=True, check=False)
    if result.returncode:
        raise Failed(result.stderr.decode(errors="replace").strip())
    return result.stdout


def _unpack(archive, folder):
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")


def extract(entry, version, checkout, folder):
    """Returns the chart's folder. A folder of CHECKOUT that is named after the version is taken as the chart."""
    if (Path(checkout) / version / "Chart.yaml").exists():
        chart = Path(shutil.copytree(Path(checkout) / version, folder / "chart"))
    else:
        revision = dig(entry, "check", "revisions", version) or setting(entry, version, "tag", "v${Chart.Version}")
        path, dependencies = setting(entry, version, "path", "."), setting(entry, version, "dependencies", [])
        _unpack(_run("git", "-C", checkout, "archive", revision, path, *dependencies), folder / "tree")
        chart = folder / "tree" / path
        if chart.is_file():
            _unpack(chart.read_bytes(), folder / "archive")
            chart = next((folder / "archive").iterdir())
        for dependency in map(Path, dependencies):
            shutil.copytree(folder / "tree" / dependency, chart / "charts" / dependency.name, dirs_exist_ok=True)
    _prepare(chart, version)
    return chart


def _prepare(chart, version):
    """Stamps the version, as a project's release job does, and drops the dependencies that would need a download."""
    for path in (path for path in (chart / "Chart.yaml", chart / "requirements.yaml") if path.exists()):
        data = yaml.safe_load(path.read_text())
        present = [own for own in data.get("dependencies") or () if any(chart.glob(f"charts/{own['name']}*"))]
        stamp = {"version": version} if path.name == "Chart.yaml" else {}
        path.write_text(yaml.safe_dump(data | stamp | {"dependencies": present}))


def render(entry, chart, release):
    check = entry.get("check", {})
    flags = [f"--namespace={release.namespace}", f"--kube-version={check.get('kube_version', '1.32.0')}"]
    flags += (f"--api-versions={name}" for name in check.get("api_versions", ()))
    output = _run("helm", "template", release.name, chart, *flags, "-f-", given=json.dumps(release.value()).encode())
    parts = (part for part in output.split(b"\n---") if b"\nkind: CustomResourceDefinition" not in part)
    return [item for part in parts for item in yaml.load_all(part, _Loader) if isinstance(item, dict)]
