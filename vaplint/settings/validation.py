"""Checks a file that the user wrote against its JSON Schema, and explains the first fault."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

from vaplint.model.documents import Document
from vaplint.model.locations import InputError, KeyPath, Location
from vaplint.model.text import dotted, suggestion
from vaplint.parse import MAX_FILE_BYTES, load_value
from vaplint.settings.data import RULES

if TYPE_CHECKING:
    from jsonschema import ValidationError


def load_checked(path: str, schema: str) -> Document:
    try:
        with Path(path).open("rb") as file:
            document = load_value(path, file.read(MAX_FILE_BYTES + 1))
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", Location(path)) from None
    validate(document, schema)
    return document


def validate(document: Document, schema: str) -> None:
    from jsonschema import Draft202012Validator

    validator = Draft202012Validator(json.loads((RULES / f"{schema}.schema.json").read_bytes()))
    errors = list(validator.iter_errors(dict(document.data)))
    if errors:
        # A misspelt key also leaves a required one missing; the misspelling is the cause.
        keys, reason = _explain(min(errors, key=lambda error: error.validator != "additionalProperties"))
        raise InputError(reason, document.locate(*keys))


def _explain(error: "ValidationError") -> tuple[KeyPath, str]:
    keys = tuple(error.absolute_path)
    schema = error.schema if isinstance(error.schema, dict) else {}
    if error.validator == "additionalProperties" and isinstance(error.instance, dict):
        unknown = next(key for key in error.instance if key not in schema["properties"])
        return (*keys, unknown), f"unknown key {unknown!r}{suggestion(unknown, schema['properties'])}"
    if error.validator in ("const", "enum") and keys == ("version",):
        newest = schema.get("const") or schema["enum"][-1]
        return keys, f"format version {error.instance!r} is not known; this vaplint reads up to version {newest}"
    where = f"{dotted(keys)}: " if keys else ""
    if "description" in schema:
        return keys, f"{where}expected {schema['description']}"
    if error.validator == "enum":
        choices = [choice for choice in schema["enum"] if isinstance(choice, str)]
        return keys, f"{where}{error.instance!r} is not one of {', '.join(choices)}"
    return keys, where + error.message[:200]
