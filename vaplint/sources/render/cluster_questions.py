"""Tells from a template's text whether an answer that only a cluster has can change the objects that it makes."""

import re
from collections.abc import Callable, Collection

from vaplint.sources.kinds import Kinds
from vaplint.sources.render.chart_helpers import Helpers
from vaplint.sources.render.template_blocks import Block, blocks_in
from vaplint.sources.render.values_read import ACTION, ASSIGNED, VARIABLE

LOOKUP = "`lookup`"
COMPUTED_API = "`APIVersions.Has` with a computed name"
REVISION = "the release's revision"
QUESTIONS = {
    LOOKUP: re.compile(r"\{\{(?!-? */\*)[^}]*\blookup\b"),
    COMPUTED_API: re.compile(r"APIVersions\.Has +\(print"),
    REVISION: re.compile(r"\bRelease\.Revision\b"),
}
# A text without its word does not ask the question, and the word is far quicker to search for than the pattern.
WORDS = {LOOKUP: "lookup", COMPUTED_API: "APIVersions.Has", REVISION: "Release.Revision"}
_PRINTED_INTO = re.compile(r"(\$\w+) *:?= *\(?print")
# Most lookups only keep a certificate, and their blocks have none of these.
_DECIDING_WORD = re.compile(
    r"\b(?:Fail|Ignore|Deny|Enforce|failurePolicy|validationActions|enforcementAction|paramKind|paramRef"
    r"|match(?:Constraints|Resources|Conditions)|(?:namespace|object)Selector)\b|\b(?:webhooks|rules):"
)


def question_in(template: str, questions: Collection[str]) -> str:
    """Returns the first of these questions that the template asks anywhere, or ""."""
    for question in (own for own in questions if WORDS[own] in template):
        if QUESTIONS[question].search(_with_computed_names(template) if question == COMPUTED_API else template):
            return question
    return ""


def deciding_question(
    template: str, helpers: Helpers, kinds: Kinds, questions: Collection[str], *, is_printed: bool
) -> str:
    """Returns a question on which an object of these kinds, or a field that decides a verdict, depends, or ""."""

    def is_deciding(text: str) -> bool:
        whole = helpers.with_called(text)
        return kinds.shown_in(whole.encode()) or _DECIDING_WORD.search(whole) is not None

    def may_differ(block: Block) -> bool:
        # helm has gone through a block that holds all the objects of a template of which it made some.
        was_taken = is_printed and not block.branches and not is_deciding(text[: block.start] + text[block.end :])
        return not was_taken and is_deciding(text[block.start : block.end])

    text = _with_computed_names(template)
    actions = ACTION.findall(text)
    blocks = [(_conditions_of(block, text), block) for block in blocks_in(text)]
    # A variable has the answer if it is set from it, or in a block that it decides.
    assignments = [(action, ASSIGNED.findall(action)) for action in actions]
    assignments += ((conditions, ASSIGNED.findall(text, block.start, block.end)) for conditions, block in blocks)
    for question in questions:
        asks = _asking(question, assignments, helpers)
        in_action = is_printed and any(asks(own) and _DECIDING_WORD.search(own) for own in actions)
        if in_action or any(may_differ(block) for conditions, block in blocks if asks(conditions)):
            return question
    return ""


def _asking(question: str, assignments: list[tuple[str, list[str]]], helpers: Helpers) -> Callable[[str], bool]:
    """Returns a test of whether an action has the answer: its own, a helper's, or that in a variable.

    `assignments` are actions, each with the variables that it decides.
    """
    asking_helpers = helpers.leading_to(lambda own: bool(question_in(own, [question])))
    variables: set[str] = set()

    def asks(action: str) -> bool:
        is_direct = QUESTIONS[question].search(action) or not variables.isdisjoint(VARIABLE.findall(action))
        return bool(is_direct or (asking_helpers and not asking_helpers.isdisjoint(helpers.called_by(action))))

    while added := {name for action, names in assignments if asks(action) for name in names} - variables:
        variables |= added
    return asks


def _conditions_of(block: Block, text: str) -> str:
    actions = (ACTION.match(text, start) for start in (block.start, *block.branches))
    return " ".join(action[0] for action in actions if action)


def _with_computed_names(template: str) -> str:
    """Writes `Has $api` as a call of printf, where the variable is set by one."""
    computed = set(_PRINTED_INTO.findall(template)) if "APIVersions" in template else set()
    if not computed:
        return template
    return re.sub(r"(APIVersions\.Has +)(\$\w+)", lambda m: f"{m[1]}(printf)" if m[2] in computed else m[0], template)
