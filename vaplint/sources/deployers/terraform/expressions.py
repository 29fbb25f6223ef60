"""Evaluates HCL expressions as far as that can be done offline."""

import math
import operator
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import field, replace
from typing import Any

from vaplint.model.locations import InputError
from vaplint.model.records import record
from vaplint.sources.deployers.terraform.common_type import in_common_type
from vaplint.sources.deployers.terraform.decoding import decode, documents_in
from vaplint.sources.deployers.terraform.functions import call
from vaplint.sources.deployers.terraform.reading import Reader
from vaplint.sources.deployers.terraform.syntax import Node
from vaplint.sources.deployers.terraform.templates import one_of, render, settled
from vaplint.sources.deployers.terraform.terms import (
    UNKNOWN,
    Map,
    Text,
    Undefined,
    either,
    entries_of,
    holds_unknown,
    is_unknown,
    member,
    number_of,
    place_at,
    string_of,
    truth_of,
)

Names = Mapping[str, Any]
_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "%": math.fmod,
    "<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge,
}  # fmt: skip
# How an argument of the wrong type or a limit of this evaluator shows. It does not prove that Terraform would fail.
_FAULTS = (ArithmeticError, AttributeError, LookupError, RuntimeError, TypeError, ValueError, InputError)
_LONGEST_TEXT = 1 << 22


@record
class Lazy:
    """An object, such as `var`, whose attributes are worked out when they are asked for."""

    get: Callable[[str], Any]


@record(eq=False)
class Evaluator:
    reader: Reader
    resolve: Callable[[str], Any]  # gives a name that no `for` or template binds
    functions: Mapping[str, Callable[..., Any]] = field(default_factory=dict)  # beside those of Terraform

    def value(self, node: Node, names: Names) -> Any:
        try:
            return self._value(node, names)
        except Undefined:
            return UNKNOWN

    def _value(self, node: Node, names: Names) -> Any:
        value = self._lazy(node, names)
        return UNKNOWN if isinstance(value, Lazy) or (isinstance(value, str) and len(value) > _LONGEST_TEXT) else value

    def _lazy(self, node: Node, names: Names) -> Any:
        try:
            return self._term(node.inner, names) if self.reader.may_go_on() else UNKNOWN
        except _FAULTS:
            return UNKNOWN

    def _term(self, node: Node, names: Names) -> Any:
        kind, parts = node.kind, node.parts
        if kind in ("int_lit", "float_lit"):
            return number_of(node.text)
        if kind == "literal_value":
            return {"true": True, "false": False}.get(node.text)
        if kind == "identifier":
            return names[node.text] if node.text in names else self.resolve(node.text)
        if kind == "string":
            return render(node.text[1:-1], node.location, names, self._value, '"')
        if kind.startswith("heredoc"):
            body = "".join(f"{line}\n" for line in node.text.split("\n")[1:-2])
            start = replace(node.location, line=node.location.line + 1)
            return render(body, start, names, self._value, "<<-" if kind.endswith("trim") else "")
        if kind == "tuple":
            return [self._value(part, names) for part in parts]
        if kind.endswith("_expr_term"):
            return self._step(self._lazy(parts[0], names), parts[1], names)
        readers = {
            "object": self._object, "conditional": self._conditional, "binary_op": self._binary,
            "unary_op": self._unary, "function_call": self._call, "for_tuple_expr": self._for,
            "for_object_expr": self._for,
        }  # fmt: skip
        return readers[kind](node, names)

    def _step(self, holder: Any, step: Node, names: Names) -> Any:
        if step.kind.endswith("splat"):
            if is_unknown(holder) or isinstance(holder, Lazy):
                return UNKNOWN
            items = holder if isinstance(holder, list) else [] if holder is None else [holder]
            for inner in step.parts:
                items = [self._step(item, inner, names) for item in items]
            return items
        key = self._value(step.parts[0], names) if step.kind == "braces_index" else step.text.lstrip(". ")
        return holder.get(string_of(key)) if isinstance(holder, Lazy) else member(holder, key)

    def _object(self, node: Node, names: Names) -> Map:
        result = Map()
        for key, value in (element.parts for element in node.parts):
            is_bare = key.inner.kind in ("identifier", "keyword", "literal_value") and not key.text.startswith("(")
            name = key.text if is_bare else str(string_of(self._value(key, names)))
            result.put(name, self._value(value, names), place_at(key.location))
        return result

    def _conditional(self, node: Node, names: Names) -> Any:
        condition, one, other = node.parts
        holds = truth_of(self._value(condition, names))
        if holds is None:
            both = [self.value(one, names), self.value(other, names)]
            are_texts = all(isinstance(own, Text) for own in both) and both[0] != both[1]
            return one_of(both) if are_texts else either(*map(settled, both))
        # A file that the other branch names is this module's, and is not applied.
        not_taken = self.value(other if holds else one, names)
        taken = self._value(one if holds else other, names)
        return in_common_type(taken, not_taken)

    def _unary(self, node: Node, names: Names) -> Any:
        value = self._value(node.parts[0], names)
        return UNKNOWN if is_unknown(value) else not truth_of(value) if node.has_token("NOT") else -number_of(value)

    def _binary(self, node: Node, names: Names) -> Any:
        first, term = node.parts
        sign = term.parts[0].tree.children[0].split()[-1]
        left, right = (settled(self.value(part, names)) for part in (first, term.parts[1]))
        if sign in ("&&", "||"):
            truths, deciding = (truth_of(left), truth_of(right)), sign == "||"
            return deciding if deciding in truths else UNKNOWN if None in truths else not deciding
        if holds_unknown([left, right]):
            return UNKNOWN
        if sign in ("==", "!="):
            if left == right and isinstance(left, dict | list):
                return UNKNOWN  # a list is never equal to a tuple, nor a map to an object, and types are not kept
            return (left == right and isinstance(left, bool) == isinstance(right, bool)) == (sign == "==")
        return _ARITHMETIC[sign](number_of(left), number_of(right))

    def _for(self, node: Node, names: Names) -> Any:
        outputs = [part for part in node.parts[1:] if part.kind != "for_cond"]
        rows = [
            [self._value(part, own) for part in outputs] if own else [UNKNOWN, UNKNOWN]
            for own in self._rounds(node, names)
        ]
        if node.kind == "for_tuple_expr":
            return [row[0] for row in rows]
        result = Map()
        for key, value in sorted(((str(string_of(k)), v) for k, v in rows), key=lambda row: not is_unknown(row[0])):
            result.put(key, [*result.get(key, ()), value] if node.has_token("ELLIPSIS") else value, None)
        return result

    def _rounds(self, node: Node, names: Names) -> Iterator[Names | None]:
        """Yields None for a round that may or may not take place."""
        *variables, source = node.parts[0].parts
        collection, last = self._value(source, names), node.parts[-1]
        for entry in entries_of(collection):
            own = {**names, **dict(zip((v.text for v in variables), entry[-len(variables) :], strict=True))}
            holds = truth_of(self._value(last.parts[0], own)) if last.kind == "for_cond" else True
            if holds is not False:
                is_open = entry[0] == UNKNOWN or (isinstance(collection, list) and entry[1] == UNKNOWN)
                yield own if holds and not is_open else None

    def _call(self, node: Node, names: Names) -> Any:
        name = [part.text for part in node.parts if part.kind == "identifier"][-1]
        given = node.parts[-1].parts if node.parts[-1].kind == "arguments" else []
        if name in ("try", "can"):
            for argument in given:
                with suppress(Undefined):
                    value = self._value(argument, names)
                    return value if name == "try" else UNKNOWN if holds_unknown(value) else True
            if name == "try":
                raise Undefined
            return False
        arguments = [self._value(argument, names) for argument in given]
        if node.parts[-1].has_token("ELLIPSIS"):
            arguments[-1:] = [UNKNOWN] if is_unknown(arguments[-1]) else arguments[-1]
        return self.call(name, arguments)

    def call(self, name: str, arguments: list[Any]) -> Any:
        reader = self.reader
        try:
            if name in self.functions:
                return self.functions[name](*map(settled, arguments))
            if name == "templatefile":
                text = reader.file(arguments[0])
                return self.template(text, arguments[1])
            if name in ("yamldecode", "jsondecode", "manifest_decode"):
                return decode(arguments[0], reader.setup.files)
            if name == "manifest_decode_multi":
                return [decode(own, reader.setup.files) for own in documents_in(arguments[0], reader.setup.files)]
            if name in ("file", "fileset", "fileexists"):
                return getattr(reader, name)(*arguments)
            return call(name, list(map(settled, arguments)))
        except _FAULTS:
            return UNKNOWN

    def template(self, text: Any, variables: Any) -> Any:
        """A template sees only the variables that it is given."""
        if not getattr(text, "lines", ()) or not ("${" in text or "%{" in text):
            return text
        inner = Evaluator(self.reader, lambda name: member(variables, name))
        try:
            return render(text, text.lines[0], {}, inner._value)
        except (Undefined, *_FAULTS):
            return UNKNOWN
