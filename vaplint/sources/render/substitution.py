"""Flux's postBuild substitution. A variable whose value is out of sight stays as it is."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

_VARIABLE = re.compile(rb"\$(\$?)\{(\w+)(?:(:?[=-])([^{}]*))?\}")
_DISABLED = b"kustomize.toolkit.fluxcd.io/substitute: disabled"


@dataclass(frozen=True)
class Variables:
    values: tuple[tuple[str, str], ...]
    complete: bool  # every source was in sight, so a default applies to what they leave unset

    def apply(self, output: bytes) -> bytes:
        values: Mapping[bytes, bytes] = {name.encode(): value.encode() for name, value in self.values}

        def replace(match: re.Match[bytes]) -> bytes:
            if match[1]:
                return match[0][1:]
            if values.get(match[2]) or (match[2] in values and not match[3]):
                return values[match[2]]
            return match[4] if match[3] and self.complete else match[0]

        documents = output.split(b"\n---\n")
        return b"\n---\n".join(text if _DISABLED in text else _VARIABLE.sub(replace, text) for text in documents)
