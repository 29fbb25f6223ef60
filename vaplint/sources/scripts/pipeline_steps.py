"""Turns each step of a pipeline that `rules/steps.yaml` knows into the command that it runs."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from vaplint.model.documents import Place, items_at, text_at, value_at
from vaplint.model.locations import Location, Unread
from vaplint.parse.clues import contains
from vaplint.settings.data import read_rules
from vaplint.sources.files import Files
from vaplint.sources.scripts.pipeline_mappings import mappings_in
from vaplint.sources.walk import is_manifest

_ITEM = re.compile(r"\{\{ *item *\}\}|(?<=, )item(?=\))")
_APPLYING_COMMAND = re.compile(rb"\sapply\s")
_Rule = Mapping[str, Any]


def may_have_steps(content: bytes) -> bool:
    return any(_may_have(rule, content) for rule in read_rules("steps"))


def _may_have(rule: _Rule, content: bytes) -> bool:
    is_named = all(contains(content, name) for name in (*rule.get("named_by", {}).values(), rule.get("output", "")))
    return is_named and _has_any_key(content, rule["arguments"]) and _has_any_key(content, rule["inputs"])


def _has_any_key(content: bytes, keys: Iterable[str]) -> bool:
    return any(contains(content, key) and re.search(re.escape(key).encode() + b"[\"' ]*:", content) for key in keys)


def commands_of_steps(path: str, files: Files) -> Iterator[tuple[str, Location]]:
    rules = [rule for rule in read_rules("steps") if _may_have(rule, files.as_utf8(path))]
    tops = files.index(path).other_mappings() if rules else []
    steps = (mapping for top in tops for mapping in mappings_in(top))
    found = [(rule.get("output"), command) for step in steps for rule in rules for command in _commands_of(step, rule)]
    has_applying_step = any(not output for output, _ in found)
    if found and (has_applying_step or _APPLYING_COMMAND.search(files.as_utf8(path))):
        yield from (command for _, command in found)


def faults_of_steps(path: str, files: Files) -> list[Unread]:
    """A file that does not parse is no broken input, since another tool may fill it in before it is run."""
    faults = files.index(path).all_faults() if is_manifest(path) and may_have_steps(files.as_utf8(path)) else []
    return [replace(fault, broken=False, shows_gate=False) for fault in faults]


def _commands_of(step: Place, rule: _Rule) -> Iterator[tuple[str, Location]]:
    if not all(name in text_at(step, key) for key, name in rule.get("named_by", {}).items()):
        return
    for inputs in (step.at(key) for key in rule["inputs"] if value_at(step, key)):
        lines = ((words, line) for key, words in rule["arguments"].items() for line in _lines(step, inputs, key, rule))
        arguments = [words.replace("{}", line) for words, line in lines]
        if arguments and not any(text_at(inputs, key) in values for key, values in rule.get("unless", {}).items()):
            yield " ".join([rule["command"], *arguments]), step.locate()


def _lines(step: Place, inputs: Place, key: str, rule: _Rule) -> list[str]:
    """Returns the lines of an input, once for each entry of the step's loop. An entry that is no text is unknown."""
    entries = (own for loop in rule.get("loops", ()) for own in (*items_at(step, loop), step.at(loop)))
    items = [text_at(own) or "{{ item }}" for own in entries if not isinstance(value_at(own), list | None)]
    texts = [item.join(_ITEM.split(text)) for text in _texts_of(inputs, key, rule) for item in items or ["{{ item }}"]]
    if pattern := rule.get("parts", {}).get(key):
        texts = [part for text in texts for part in re.findall(pattern, text)]
    return list(dict.fromkeys(filter(None, (line.strip() for text in texts for line in text.splitlines()))))


def _texts_of(inputs: Place, key: str, rule: _Rule) -> list[str]:
    """An input that the rule has in `lists` may be a list, and a mapping in the place of a text."""
    if key not in rule.get("lists", {}):
        return [text_at(inputs, key)]
    return [text_at(own) or text_at(own, rule["lists"][key]) for own in (inputs.at(key), *items_at(inputs, key))]
