"""Tells from its values whether a remote chart makes deployers for the repository that is being checked."""

from collections.abc import Iterator, Mapping
from typing import Any

from vaplint.model.releases import ChartRelease
from vaplint.sources.repository import Repository
from vaplint.sources.wrapper_table import TABLE, manifest_keys


def may_apply_files(release: ChartRelease, repository: Repository) -> bool:
    """As for a deployer, a URL decides. Where it cannot, a path that exists here does."""
    if release.chart in TABLE["chart_specs"]:
        return False  # its deployers are followed
    fields, holder, followed = TABLE["source_values"], release.document, manifest_keys(release.chart)
    values = {key: value for key, value in (release.value() or {}).items() if key not in followed}
    answers = {repository.is_named_by(holder, url) for url in _texts_at(values, fields["urls"])}
    paths = (path for path in _texts_at(values, fields["paths"]) if path.strip("./"))
    return True in answers or (None in answers and any(repository.root_with(holder, path) for path in paths))


def _texts_at(values: Any, endings: list[str]) -> Iterator[str]:
    """Yields each text whose dotted path ends in one of these."""
    suffixes = tuple(f".{ending}" for ending in endings)
    return (text for keys, text in _texts(values, "") if keys.endswith(suffixes))


def _texts(value: Any, keys: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield keys, value
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item, keys)
    elif isinstance(value, Mapping):
        for key, item in value.items():
            yield from _texts(item, f"{keys}.{key}")
