"""Files that hold one value and no Kubernetes object: config, profiles, chart values, our own rules."""

import json
import re
from collections.abc import Sequence
from typing import Any

import yaml

from vaplint.model.documents import Document
from vaplint.model.locations import InputError
from vaplint.parse.builder import build
from vaplint.parse.chunks import Chunk
from vaplint.parse.limits import ParseError
from vaplint.parse.origins import FileOrigin
from vaplint.parse.scalars import plain_value
from vaplint.parse.source import decode

# JSON may have these as they are. YAML refuses them, or takes them for a line break.
_ESCAPED_IN_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ufffe\uffff]")


def load_value(path: str, content: bytes) -> Document:
    """Returns the file's one mapping, which is empty for an empty file. Raises InputError or its TemplateError."""
    return only_mapping(load_mappings(path, content))


def load_mappings(path: str, content: bytes) -> list[Document]:
    """Returns the mapping of each YAML document. An empty file gives one empty mapping. Raises as `load_value` does."""
    source = decode(path, content)
    chunk = Chunk(source, 0, len(source.content), is_json=_is_json(source.content))
    try:
        values = [(number, value) for number, value in enumerate(chunk.values()) if value is not None]
    except ParseError as error:
        raise chunk.input_error(error) from None
    for number, value in values:
        if not isinstance(value, dict):
            raise InputError("expected a mapping", FileOrigin(chunk, number).locate(()) if number else chunk.location())
    return [Document(value, FileOrigin(chunk, number)) for number, value in values or [(0, {})]]


def only_mapping(documents: Sequence[Document]) -> Document:
    if len(documents) > 1:
        raise InputError("expected one YAML document", documents[1].locate())
    return documents[0]


def _is_json(content: bytes) -> bool:
    """JSON may escape a character as a surrogate pair, which YAML refuses."""
    try:
        return b"\\u" in content and isinstance(json.loads(content), dict)
    except (ValueError, RecursionError):
        return False


def load_data(text: str) -> Any:
    """The first value in `text`, without positions. Raises InputError."""
    return next(iter(load_all_data(text)), None)


def load_all_data(text: str) -> list[Any]:
    """Returns the value of each YAML document that is not empty, without positions. Raises InputError."""
    try:
        return [value for value in build(text) if value is not None] if text else []
    except ParseError as error:
        raise InputError(f"invalid YAML: {error.reason}") from None


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def represent_text(self, text: str) -> yaml.ScalarNode:
        # kubectl reads more plain words as booleans and numbers than PyYAML does.
        ambiguous = not isinstance(plain_value(text), str) or text == "<<"
        style = "|" if "\n" in text else '"' if ambiguous or text[0] in "*!" else None
        return self.represent_scalar("tag:yaml.org,2002:str", str(text), style)

    def represent_items(self, items: list[Any]) -> yaml.SequenceNode:
        words = all(isinstance(item, str) and " " not in item and item[:1] != "-" for item in items)
        return self.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=True if words else None)


_Dumper.add_multi_representer(str, _Dumper.represent_text)
_Dumper.add_representer(str, _Dumper.represent_text)
_Dumper.add_representer(list, _Dumper.represent_items)


def dump_yaml(value: Any, *, flow: bool = False) -> str:
    """As a person would write it: in block style, but for lists of words."""
    if not flow and isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "".join(f"- {dump_yaml([item], flow=True).strip()[1:-1]}\n" for item in value)
    options: dict[str, Any] = {"sort_keys": False, "allow_unicode": True, "width": 1 << 20}
    return str(yaml.dump(value, Dumper=_Dumper, default_flow_style=flow, **options)).removesuffix("...\n")


def dump_json(value: Any) -> str:
    """Returns JSON that is also YAML for the same value. With `ensure_ascii`, YAML would refuse an emoji."""
    text = json.dumps(value, default=str, ensure_ascii=False)
    if text.isascii() and "\x7f" not in text:
        return text
    return _ESCAPED_IN_YAML.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
