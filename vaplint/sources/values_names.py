"""What the path of a values file says about it."""

import os
import re
from collections.abc import Sequence

from vaplint.settings.data import read_rules
from vaplint.sources.layout import cluster_named_by, is_in_fixture
from vaplint.sources.walk import parents

_VALUES_SUFFIX = re.compile(r"\.(ya?ml(\.\w+)?|json)$", re.IGNORECASE)
YAML_SUFFIX = re.compile(r"\.ya?ml(\.\w+)?$", re.IGNORECASE)  # with that of a template, if it has one
WORD_VALUES = re.compile(r"(^|[._-])values($|[._-])")


def has_word_values(parts: Sequence[str]) -> bool:
    return any(map(WORD_VALUES.search, parts))


def environment_of(path: str, folder: str) -> str:
    """Returns what tells a values file from the chart's others: `prod` for values-prod.yaml or prod/values.yaml."""
    shared = os.path.commonpath([path, folder])
    parts = os.path.splitext(os.path.relpath(path, shared))[0].split(os.sep)
    return next((name for name in reversed(_names(parts)) if name != os.path.basename(folder)), parts[-1])


def folder_that_shares(path: str, chart_folder: str) -> str:
    """Returns `envs` for envs/common.yaml or envs/common/values.yaml, and "" for a file with no such name."""
    name = environment_of(path, chart_folder)
    if name not in read_rules("layout")["shared_values"]:
        return ""
    stem = os.path.splitext(path)[0]
    return next(os.path.dirname(own) for own in (stem, *parents(stem)) if _names([os.path.basename(own)]) == [name])


def is_values_template(path: str, root: str) -> bool:
    """Says whether a file is named like values.yaml.j2."""
    suffix = YAML_SUFFIX.search(path)
    is_named = suffix and suffix[1] and has_word_values(path[len(root) :].split(os.sep))
    return bool(is_named) and not is_in_fixture(path, root)


def is_for_an_environment(path: str, root: str) -> bool:
    """Says whether the last name in a file's path, other than `values`, is that of an environment or a cluster."""
    suffix = _VALUES_SUFFIX.search(path)
    names = _names(path[len(root) : suffix.start()].split(os.sep)[-3:])[-2:] if suffix else []
    return bool(names) and cluster_named_by(tuple(names)) == names[-1] and not is_in_fixture(path, root)


def _names(parts: Sequence[str]) -> list[str]:
    names = (WORD_VALUES.sub("-", part) if "values" in part else part for part in parts)
    return list(filter(None, (name.strip("-") for name in names)))
