"""Evaluates an entry's manifests for one release. docs/charts.md describes the operators."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import field, replace
from typing import Any

from vaplint.engines.charts.entries import Entry
from vaplint.engines.charts.origin import Source
from vaplint.engines.charts.values import effective, misshapen_above
from vaplint.model.documents import dig
from vaplint.model.locations import InputError, KeyPath
from vaplint.model.matching import is_unknown_value
from vaplint.model.records import record
from vaplint.model.releases import ChartRelease, as_text, merge
from vaplint.parse import load_data
from vaplint.settings.versions import Version, newest_in_range, show

_REFERENCE = re.compile(r"\$\{([^{}]+)\}")
_MAX_NAME = 63
Form = Mapping[str, Any]


@record
class Result:
    """A value, with the chart values that decide its fields and the doubts about them."""

    value: Any = None
    sources: Mapping[KeyPath, Source] = field(default_factory=dict)
    doubts: frozenset[tuple[KeyPath, str]] = frozenset()

    def child(self, key: str | int) -> "Result":
        sources = {path[1:]: source for path, source in self.sources.items() if path[:1] == (key,)}
        if (own := self.sources.get(())) and () not in sources:
            is_copy = own.is_copy and isinstance(key, str)
            sources[()] = Source((*own.keys, str(key))) if is_copy else replace(own, is_copy=False)
        doubts = frozenset((path[1:], why) for path, why in self.doubts if path[:1] in ((), (key,)))
        return Result(dig(self.value, key), sources, doubts)

    def items(self) -> list["Result"]:
        return [self.child(index) for index in range(len(self.value))] if isinstance(self.value, list) else []


def _joined(value: Any, parts: Iterable[tuple[str | int, Result]]) -> Result:
    own = list(parts)
    return Result(
        value,
        {(key, *path): source for key, part in own for path, source in part.sources.items()},
        frozenset(((key, *path), why) for key, part in own for path, why in part.doubts),
    )


def _list_of(items: Iterable[Result]) -> Result:
    kept = [item for item in items if item.value is not None]
    return _joined([item.value for item in kept], enumerate(kept))


@record
class Scope:
    entry: Entry
    version: Version
    release: ChartRelease
    variables: Mapping[str, Result] = field(default_factory=dict)
    # The keys of the values that the release sets and the entry cannot follow.
    unmodelled: set[str] = field(default_factory=set)

    def evaluate(self, form: Any) -> Result:
        if isinstance(form, str):
            return self._text(form)
        if isinstance(form, list):
            return _list_of(map(self.evaluate, form))
        if not isinstance(form, Mapping):
            return Result(form)
        if "$unmodelled" in form:
            result = self.evaluate({key: item for key, item in form.items() if key != "$unmodelled"})
            return result if result.value is None else self.decided_by(result, [self.touched(form["$unmodelled"])])
        if operator := next((key for key in form if key.startswith("$") and not key.startswith("${")), None):
            return _OPERATORS[operator](self, form[operator], form)
        parts = {as_text(self._text(key).value): self.evaluate(item) for key, item in form.items()}
        return _joined({key: part.value for key, part in parts.items() if part.value is not None}, parts.items())

    def touched(self, keys: Iterable[str]) -> Result:
        """Returns the doubts that arise where the release sets one of these values, or may set it."""
        doubts = set()
        for key in keys:
            if self.release.value(*key.split(".")) not in (None, "", [], {}):
                self.unmodelled.add(key)
                doubts.add(f"the chart's value {key} is set, and vaplint does not model it")
            doubts.update(why for _, why in self._doubts_about(key))
        return Result(doubts=frozenset(((), why) for why in doubts))

    def tested(self, form: Any) -> Result:
        """Evaluates what is compared or tested. A variable among the values could give any answer."""
        result = self.evaluate(form)
        if not is_unknown_value(result.value):
            return result
        return self.decided_by(result, [self.touched(".".join(own.keys) for own in result.sources.values())])

    def decided_by(self, result: Result, causes: Iterable[Result], value_is_new: bool = False) -> Result:
        """Adds the doubts of the causes to a result. The first value that the user sets becomes its source."""
        own = list(causes)
        sources = {} if value_is_new else dict(result.sources)
        given = (s for cause in own for s in cause.sources.values() if self.release.value(*s.keys) is not None)
        if () not in sources and (source := next(given, None)):
            sources[()] = replace(source, is_copy=False)
        return Result(result.value, sources, result.doubts | {((), why) for cause in own for _, why in cause.doubts})

    def allows(self, versions: str) -> bool:
        return newest_in_range(versions, [self.version]) == self.version

    def first(self, options: Iterable[Result]) -> Result:
        """Returns the first that is not empty, or else the last, as Helm's `default` does."""
        tried = []
        for option in options:
            tried.append(option)
            if option.value:
                break
        # Where all are empty, a new value belongs in the first that exists.
        chosen = tried[-1] if tried[-1].value else next((own for own in tried if own.sources), tried[-1])
        doubts = chosen.doubts | {((), why) for own in tried if own is not chosen for _, why in own.doubts}
        return Result(tried[-1].value, chosen.sources, doubts)

    def _text(self, text: str) -> Result:
        if "${" not in text:
            return Result(text)
        if whole := _REFERENCE.fullmatch(text):
            return self._reference(whole[1])
        parts = {names: self._reference(names) for names in _REFERENCE.findall(text)}
        filled = _REFERENCE.sub(lambda match: as_text(parts[match[1]].value), text)
        return self.decided_by(Result(filled), parts.values())

    def _reference(self, names: str) -> Result:
        return self.first(self._named(name.strip()) for name in names.split("|"))

    def _named(self, name: str) -> Result:
        head, *below = name.split(".")
        if head in self.variables:
            result = self.variables[head]
        elif head in self.entry.get("define", {}):
            result = self.evaluate(self.entry["define"][head])
        elif head in _BUILT_IN:
            result = _BUILT_IN[head](self)
        else:
            declared = [key for key in self.entry.get("values", {}) if f"{name}.".startswith(f"{key}.")]
            if not declared:
                raise LookupError(f"the entry for {self.entry['names'][0]} uses {name}, and does not declare it")
            key = max(declared, key=len)
            result, below = self.value(key), name.split(".")[key.count(".") + 1 :]
        for part in below:
            result = result.child(part)
        return result

    def value(self, key: str) -> Result:
        declared = self.entry.get("values", {}).get(key, {})
        if not self.allows(declared.get("versions", "*")):
            return Result()
        default = self.evaluate(declared.get("default"))
        value = effective(self.release, key, default.value)
        if value is None:
            self.unmodelled.update(misshapen_above(self.release, key))
        return Result(value, {(): Source(tuple(key.split(".")))}, self._doubts_about(key))

    def _doubts_about(self, key: str) -> frozenset[tuple[KeyPath, str]]:
        is_known = self.release.is_known(*key.split("."))
        return frozenset() if is_known else frozenset([((), "some of the chart's values could not be read")])


def _name(scope: Scope) -> Result:
    return scope.first([scope.value("nameOverride"), Result(scope.release.chart)])


def _fullname(scope: Scope) -> Result:
    """Returns the name that the helper from `helm create` gives."""
    release, name = scope.release.name, as_text(_name(scope).value)
    full = scope.first([scope.value("fullnameOverride"), Result(release if name in release else f"{release}-{name}")])
    return replace(full, value=as_text(full.value)[:_MAX_NAME].removesuffix("-"))


_BUILT_IN: Mapping[str, Callable[[Scope], Result]] = {
    "Release": lambda scope: Result({"Name": scope.release.name, "Namespace": scope.release.namespace or "default"}),
    "Chart": lambda scope: Result({"Name": scope.release.chart, "Version": show(scope.version)}),
    "Name": _name,
    "Fullname": _fullname,
}


def _if(scope: Scope, condition: Any, form: Form) -> Result:
    test = scope.tested(condition)
    return scope.decided_by(scope.evaluate(form.get("then" if test.value else "else")), [test])


def _version(scope: Scope, versions: str, form: Form) -> Result:
    holds = scope.allows(versions)
    return scope.evaluate(form.get("then" if holds else "else")) if len(form) > 1 else Result(holds)


def _function(compute: Callable[..., Any]) -> Callable[[Scope, Any, Form], Result]:
    def apply(scope: Scope, operands: Any, _: Form) -> Result:
        parts = [scope.tested(operand) for operand in (operands if isinstance(operands, list) else [operands])]
        return scope.decided_by(Result(compute(*(part.value for part in parts))), parts)

    return apply


def _concat(scope: Scope, operands: list[Any], _: Form) -> Result:
    parts = [scope.tested(operand) for operand in operands]
    result = _list_of(item for part in parts for item in part.items())
    return replace(result, doubts=result.doubts | {d for part in parts if not part.value for d in part.doubts})


def _each(scope: Scope, operand: Any, form: Form) -> Result:
    over, name = scope.tested(operand), form.get("as", "item")
    items = over.items()
    if isinstance(over.value, Mapping):
        pairs = ({"key": Result(key), "value": over.child(key)} for key in sorted(over.value, key=str))
        items = [_joined({key: part.value for key, part in pair.items()}, pair.items()) for pair in pairs]
    result = _list_of(replace(scope, variables={**scope.variables, name: item}).evaluate(form["do"]) for item in items)
    return replace(result, doubts=result.doubts | {doubt for doubt in over.doubts if not doubt[0]})


def _merge(scope: Scope, operands: Any, _: Form) -> Result:
    parts = [*map(scope.evaluate, operands)] if isinstance(operands, list) else scope.evaluate(operands).items()
    value: Any = {}
    sources: dict[KeyPath, Source] = {}
    for part in (part for part in parts if isinstance(part.value, Mapping)):
        value = merge(value, part.value)
        for key in part.value:
            sources.pop((key,), None)
            sources |= {(key, *path): source for path, source in part.child(key).sources.items()}
    return Result(value, sources, frozenset(doubt for part in parts for doubt in part.doubts))


def _let(scope: Scope, variables: Form, form: Form) -> Result:
    own = {name: scope.evaluate(item) for name, item in variables.items()}
    return replace(scope, variables={**scope.variables, **own}).evaluate(form["do"])


def _yaml(scope: Scope, operand: Any, _: Form) -> Result:
    """Follows a value that may be YAML in a string. A template in it is more than an entry can follow."""
    given = scope.evaluate(operand)
    if not isinstance(given.value, str):
        return given
    if "{{" not in given.value and not is_unknown_value(given.value):
        try:
            return scope.decided_by(Result(load_data(given.value)), [given])
        except InputError:
            pass
    keys = [".".join(source.keys) for source in given.sources.values()]
    return scope.decided_by(Result(), [given, scope.touched(keys)])


def _int(scope: Scope, operand: Any, _: Form) -> Result:
    given = scope.evaluate(operand)
    is_number = isinstance(given.value, str) and given.value.isdecimal()
    return replace(given, value=int(given.value)) if is_number else given


def _contains(item: Any, holder: Any) -> bool:
    return as_text(item) in holder if isinstance(holder, str | Mapping) else isinstance(holder, list) and item in holder


_OPERATORS: Mapping[str, Callable[[Scope, Any, Form], Result]] = {
    "$if": _if,
    "$version": _version,
    "$first": lambda scope, operands, _: scope.first(map(scope.evaluate, operands)),
    "$concat": _concat,
    "$each": _each,
    "$merge": _merge,
    "$let": _let,
    "$yaml": _yaml,
    "$not": _function(lambda value: not value),
    "$and": _function(lambda *values: all(values)),
    "$or": _function(lambda *values: any(values)),
    "$eq": _function(lambda left, right: as_text(left) == as_text(right)),
    "$in": _function(_contains),
    "$get": _function(lambda holder, key: dig(holder, as_text(key))),
    "$split": _function(lambda text, by: [part.strip() for part in as_text(text).split(by) if part.strip()]),
    "$join": _function(lambda items, by: by.join(map(as_text, items if isinstance(items, list) else ()))),
    "$int": _int,
}
