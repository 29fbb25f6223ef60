"""HCL's templates, in strings, heredocs and files. python-hcl2 parses the expressions in them."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from vaplint.model.locations import Location
from vaplint.sources.deployers.terraform.syntax import Node, parse_expression
from vaplint.sources.deployers.terraform.terms import (
    UNKNOWN,
    Text,
    Undefined,
    entries_of,
    is_unknown,
    string_of,
    truth_of,
)

Evaluate = Callable[[Node, Mapping[str, Any]], Any]
_OPENING = re.compile(r"\$\$\{|%%\{|[$%]\{")
_DIRECTIVE = re.compile(r"(?s)(if|else|endif|endfor|for\s+([\w-]+)(?:\s*,\s*([\w-]+))?\s+in)\b(.*)")
_MAX_VARIANTS = 64


@dataclass(eq=False)
class _Part:
    kind: str  # "text", "value", or a directive
    text: str
    line: int
    names: tuple[str, ...] = ()
    body: list["_Part"] = field(default_factory=list)
    otherwise: list["_Part"] = field(default_factory=list)


def render(text: str, start: Location, names: Mapping[str, Any], evaluate: Evaluate, style: str = "") -> Any:
    """`style` is how the template is opened: with a quote, with `<<-`, or else with ""."""
    flat = list(_scan(text, start.line, quoted=style == '"'))
    if style == "<<-":
        _dedent(flat)
    parts = _nested(flat)
    if len(parts) == 1 and parts[0].kind == "value":
        return evaluate(parse_expression(start.path, parts[0].text, parts[0].line), names)
    # Each unknown condition is taken as true once, together with those that lead to it.
    choices: list[frozenset[_Part]] = [frozenset()]
    seen: set[_Part] = set()
    results = []
    for taken in choices:
        run = _Run(start.path, evaluate, taken)
        results.append(_joined(list(run.pieces(parts, names))))
        choices += (taken | {part} for part in run.undecided if part not in seen)
        seen.update(run.undecided)
        if len(choices) > _MAX_VARIANTS:
            raise NotImplementedError
    return one_of(results) if results[1:] else results[0]


def one_of(texts: list[Text]) -> str:
    """Alternative YAML texts are all kept, since they may differ in only a few keys. Any others are unknown."""
    if not any(re.search(r":\s", text) for text in texts):
        return UNKNOWN
    result = Text(texts[0])
    result.lines, result.encoded = texts[0].lines, texts[0].encoded
    result.others = [*texts[1:], *(other for text in texts for other in text.others)]
    return result


@dataclass
class _Run:
    path: str
    evaluate: Evaluate
    taken: frozenset[_Part]
    undecided: dict[_Part, None] = field(default_factory=dict)

    def pieces(self, parts: list[_Part], names: Mapping[str, Any]) -> Iterator[tuple[str, Location]]:
        for part in parts:
            here = Location(self.path, part.line, 1)
            if part.kind == "text":
                yield part.text, here
                continue
            value = self.evaluate(parse_expression(self.path, part.text, part.line), names)
            if part.kind == "value":
                yield string_of(settled(value)), here
            elif part.kind == "if":
                holds = self._guess(part) if is_unknown(value) else truth_of(value)
                yield from self.pieces(part.body if holds else part.otherwise, names)
            elif not is_unknown(value) or self._guess(part):
                for entry in entries_of(value):
                    own = dict(zip(part.names, entry[-len(part.names) :], strict=True))
                    yield from self.pieces(part.body, {**names, **own})

    def _guess(self, part: _Part) -> bool:
        self.undecided[part] = None
        return part in self.taken


def settled(value: Any) -> Any:
    """A text that depends on an unknown condition is unknown to all but a YAML reader."""
    return UNKNOWN if isinstance(value, Text) and value.others else value


def _joined(pieces: list[tuple[str, Location]]) -> Text:
    result, lines = Text("".join(text for text, _ in pieces)), list[Location]()
    is_blank, is_open = True, False
    for text, here in pieces:
        own = text.lines if isinstance(text, Text) and "\n" in text else ()
        for number, line in enumerate(re.findall(r".*\n|.+", text)):
            location = own[number] if number < len(own) else here
            if not is_open:
                lines.append(location)
            elif is_blank:
                lines[-1] = location
            is_blank, is_open = (is_blank or not is_open) and not line.strip(), not line.endswith("\n")
    result.lines = lines
    return result


def _scan(text: str, line: int, *, quoted: bool) -> Iterator[_Part]:
    at, strips = 0, False
    while at < len(text):
        match = _OPENING.search(text, at)
        is_escape = match is not None and len(match[0]) == 3
        literal = text[at : match.start() if match else None] + (match[0][1:] if match and is_escape else "")
        end = len(text) if not match else match.end() if is_escape else _closing(text, match.end())
        inside = text[match.end() : end - 1] if match and not is_escape else ""
        # A strip marker reaches only as far as the neighbouring line.
        lines = re.findall(r".*\n|.+", literal)
        for number, own in enumerate(lines):
            kept = json.loads(f'"{own}"', strict=False) if quoted else own
            kept = kept.lstrip() if strips and number == 0 else kept
            kept = kept.rstrip() if inside.startswith("~") and number == len(lines) - 1 else kept
            yield _Part("text", kept, line + number)
        line += literal.count("\n")
        if match and not is_escape:
            yield _Part("value", inside.strip("~"), line) if match[0] == "${" else _directive(inside, line)
        at, strips, line = end, inside.endswith("~"), line + inside.count("\n")


def _directive(inside: str, line: int) -> _Part:
    match = _DIRECTIVE.fullmatch(inside.strip("~").strip())
    if not match:
        raise Undefined
    return _Part(match[1].split()[0], match[4], line, tuple(filter(None, (match[2], match[3]))))


def _closing(text: str, at: int) -> int:
    """Returns the position after the brace that ends an interpolation."""
    closers = ["}"]
    while closers:
        letter = text[at]
        if letter == closers[-1]:
            closers.pop()
        elif closers[-1] == "}":
            closers += {"{": "}", '"': '"'}.get(letter, "")
        elif letter == "\\":
            at += 1
        elif opening := _OPENING.match(text, at):
            closers += "}" * (len(opening[0]) == 2)
            at = opening.end() - 1
        at += 1
    return at


def _dedent(parts: list[_Part]) -> None:
    before = [_Part("text", "\n", 0), *parts]
    starts = [part for part, last in zip(parts, before, strict=False) if last.text.endswith("\n")]
    starts = [part for part in starts if part.kind != "text" or part.text.strip() or not part.text.endswith("\n")]
    width = min((len(p.text) - len(p.text.lstrip()) if p.kind == "text" else 0 for p in starts), default=0)
    for part in starts:
        part.text = part.text[width:]


def _nested(flat: list[_Part]) -> list[_Part]:
    bodies: list[list[_Part]] = [[]]
    for part in flat:
        if part.kind in ("else", "endif", "endfor"):
            bodies.pop()
            bodies += [bodies[-1][-1].otherwise] if part.kind == "else" else []
        else:
            bodies[-1].append(part)
            bodies += [part.body] if part.kind in ("if", "for") else []
    if len(bodies) != 1:
        raise Undefined
    return bodies[0]
