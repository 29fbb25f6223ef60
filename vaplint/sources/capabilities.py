"""What a cluster's own objects say of it: its version, and the APIs that it serves."""

import re
from collections.abc import Callable, Iterable

from vaplint.model.documents import Document
from vaplint.parse import Index
from vaplint.parse.clues import contains
from vaplint.settings.data import read_rules
from vaplint.settings.versions import parse_version, version_of
from vaplint.sources.applied import Contents
from vaplint.sources.deployers import FOLLOWED_KINDS
from vaplint.sources.render.job import Capabilities, Job
from vaplint.sources.setup import Setup

Find = Callable[[str, str], Iterable[Document]]


def stated_version(find: Find) -> str:
    """Returns the version as the input states it, with any suffix, or "" when it does not."""
    for entry in read_rules("kubernetes")["version_fields"]:
        keys = entry["field"].split(".")
        documents = find(entry["kind"], entry.get("group", keys[-1]))
        stated = (d.text_at(*keys) for d in documents if d.group == entry.get("group", d.group))
        if versions := sorted(filter(parse_version, stated)):
            return max(versions, key=version_of)
    return ""


def version_in_file(index: Index) -> str:
    """Returns the version that a file with no Kubernetes kind states, or "" when it states none."""
    # What an object says of a version is read by its kind.
    if all(chunk.kind is not None for chunk in index.chunks):
        return ""
    content = index.chunks[0].source.content
    for entry in read_rules("kubernetes")["version_texts"]:
        if contains(content, entry["word"].encode()) and (match := re.search(entry["pattern"].encode(), content)):
            return f"{match[1].decode()}{entry['suffix']}"
    return ""


def newest_version_in(files: Iterable[Index], stated: str = "") -> str:
    """Returns the newest of `stated` and the versions in these files, or "" when there is none."""
    return max(filter(None, (stated, *map(version_in_file, files))), key=version_of, default="")


def capabilities_of(job: Job, version: str, contents: Contents, find: Find, setup: Setup) -> Capabilities:
    """Returns only what the job asks about, so that clusters which agree on that share one rendering."""
    served = set(filter(contents.serves, job.asks_apis)) | _used_by_deployers(job.asks_apis, contents)
    releases = [own.job.release for own in contents.applied if own.job.release] if job.asks_apis else []
    for engine in (engine for engine in setup.engines if any(map(engine.models_chart, releases))):
        served.update(api for api in job.asks_apis if "/".join(api.split("/")[:2]) in engine.api_versions)
    return Capabilities((version or stated_version(find)) if job.asks_version else "", frozenset(served))


def _used_by_deployers(apis: frozenset[str], contents: Contents) -> set[str]:
    """A cluster that has an Application serves its API, though Argo CD's own CRDs are seldom in the input."""
    asked = {api for api in apis if api.partition("/")[0] in FOLLOWED_KINDS.groups}
    deployers = FOLLOWED_KINDS.find(contents.objects) if asked else ()
    return asked & {api for own in deployers for api in (own.api_version, f"{own.api_version}/{own.kind}")}
