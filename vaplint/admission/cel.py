"""Evaluates one CEL expression against a boot request. The evaluator is imported on first use."""

from enum import Enum, auto
from functools import cache, lru_cache
from typing import Any

from vaplint.admission.cel_facts import Path, activation, facts_of
from vaplint.admission.cel_functions import declarations
from vaplint.admission.cel_unknowns import ROOTS, UNKNOWN, facts_that_matter, rewrite
from vaplint.model.matching import has_placeholder
from vaplint.model.requests import BootRequest

MAX_EXPRESSION_LENGTH = 20_000


class Result(Enum):
    TRUE = auto()
    FALSE = auto()
    ERROR = auto()
    UNKNOWN = auto()


def is_available() -> bool:
    return _environment() is not None


def evaluate(expression: str, request: BootRequest) -> Result:
    if len(expression) > MAX_EXPRESSION_LENGTH or has_placeholder(expression) or not is_available():
        return Result.UNKNOWN
    return _run(expression, facts_that_matter(expression, facts_of(request)))


@lru_cache(maxsize=65536)
def _run(expression: str, known: tuple[tuple[Path, Any], ...]) -> Result:
    """Requests that agree on these facts share one evaluation."""
    from cel_expr_python import cel

    facts = dict(known)
    rewritten = rewrite(expression, facts)
    program = _compile(rewritten.expression)
    if program is None:
        return Result.UNKNOWN
    try:
        value = program.eval(data=activation({path: facts[path] for path in rewritten.read}))
        kind, content = value.type(), value.value()
    except (RuntimeError, ValueError, TypeError):
        return Result.UNKNOWN
    if kind == cel.Type.BOOL:
        return Result.TRUE if content else Result.FALSE
    # A missing overload or name may be this evaluator's gap, and not the expression's fault.
    ours = any(hint in str(content).lower() for hint in ("overload", "no value with name", "budget"))
    return Result.ERROR if kind == cel.Type.ERROR and rewritten.exact and not ours else Result.UNKNOWN


@cache
def _environment() -> Any:
    try:
        from cel_expr_python import cel
        from cel_expr_python.ext import ext_optional, ext_strings
    except ImportError:
        return None
    return cel.NewEnv(
        variables=dict.fromkeys((*ROOTS, UNKNOWN), cel.Type.DYN),
        extensions=[
            ext_strings.ExtStrings(),
            ext_optional.ExtOptional(),
            cel.CelExtension("kubernetes", declarations(cel)),
        ],
    )


@lru_cache(maxsize=4096)
def _compile(expression: str) -> Any:
    try:
        return _environment().compile(expression, disable_check=True)
    except (RuntimeError, ValueError, TypeError):
        return None
