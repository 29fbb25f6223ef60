"""Flux's postBuild substitution. A variable whose value is unknown stays as it is."""

import re

from vaplint.sources.apply import Variables

_VARIABLE = re.compile(rb"\$(\$?)\{(\w+)(?:(:?[=-])([^{}]*))?\}")
_DISABLED = b"kustomize.toolkit.fluxcd.io/substitute: disabled"


def substitute(output: bytes, variables: Variables) -> bytes:
    values = {name.encode(): value.encode(errors="replace") for name, value in variables.values}

    def replace(match: re.Match[bytes]) -> bytes:
        if match[1]:
            return match[0][1:]
        if values.get(match[2]) or (match[2] in values and not match[3]):
            return values[match[2]]
        return match[4] if match[3] and variables.complete else match[0]

    documents = output.split(b"\n---\n")
    return b"\n---\n".join(text if _DISABLED in text else _VARIABLE.sub(replace, text) for text in documents)
