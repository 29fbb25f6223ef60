"""What the path of a values file says about it."""

import os
import re
from collections.abc import Sequence

WORD_VALUES = re.compile(r"(^|[._-])values($|[._-])")


def has_word_values(parts: Sequence[str]) -> bool:
    return any(map(WORD_VALUES.search, parts))


def environment_of(path: str, folder: str) -> str:
    """Returns what tells a values file from the chart's others: `prod` for values-prod.yaml or prod/values.yaml."""
    shared = os.path.commonpath([path, folder])
    parts = os.path.splitext(os.path.relpath(path, shared))[0].split(os.sep)
    names = [WORD_VALUES.sub("-", part).strip("-") for part in parts]
    return next((name for name in reversed(names) if name not in ("", os.path.basename(folder))), parts[-1])
