"""Parses HCL with python-hcl2, and gives its tree as blocks and attributes."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from vaplint.model.locations import InputError, Location
from vaplint.model.records import record


@record(eq=False)
class Source:
    path: str  # as it is shown
    text: str
    first_line: int = 1


@record(eq=False)
class Node:
    tree: Any
    source: Source

    @property
    def kind(self) -> str:
        return str(self.tree.data)

    @property
    def parts(self) -> list["Node"]:
        trees = (child for child in self.tree.children if hasattr(child, "data"))
        return [Node(tree, self.source) for tree in trees if tree.data != "new_line_or_comment"]

    @property
    def inner(self) -> "Node":
        """The expression without its wrappers and parentheses."""
        return self.parts[0].inner if self.kind in ("expr_term", "object_elem_key") else self

    @property
    def text(self) -> str:
        meta = self.tree.meta
        return "" if meta.empty else self.source.text[meta.start_pos : meta.end_pos]

    @property
    def location(self) -> Location:
        return Location(self.source.path, self.source.first_line + self.tree.meta.line - 1, self.tree.meta.column)

    def has_token(self, name: str) -> bool:
        return any(getattr(child, "type", "") == name for child in self.tree.children)


@dataclass(eq=False)
class Block:
    type: str
    labels: tuple[str, ...]
    node: Node
    attributes: dict[str, Node] = field(default_factory=dict)
    blocks: list["Block"] = field(default_factory=list)


def parse_file(path: str, text: str) -> Block:
    """Raises InputError."""
    root = _parse(Source(path, text))
    return _block("", (), root, root.parts[0])


@lru_cache(maxsize=4096)
def parse_expression(path: str, text: str, line: int) -> Node:
    """Raises InputError."""
    return _parse(Source(path, f"x = ({text}\n)", line)).parts[0].parts[0].parts[1]


def _parse(source: Source) -> Node:
    from hcl2.api import parses_to_tree
    from lark.exceptions import LarkError

    try:
        return Node(parses_to_tree(source.text), source)
    except LarkError as error:
        # The parser's own message quotes the file, which may hold a password.
        line = source.first_line + max(getattr(error, "line", 1), 1) - 1
        raise InputError("it could not be parsed as HCL", Location(source.path, line)) from None


def _block(kind: str, labels: tuple[str, ...], node: Node, body: Node) -> Block:
    block = Block(kind, labels, node)
    for item in body.parts:
        name, *middle, last = item.parts
        if item.kind == "attribute":
            block.attributes[name.text] = last
        else:
            block.blocks.append(_block(name.text, tuple(part.text.strip('"') for part in middle), item, last))
    return block
