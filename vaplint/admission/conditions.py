"""matchConditions, taken together."""

from vaplint.admission.cel import Result, evaluate
from vaplint.model.matching import Condition
from vaplint.model.records import record
from vaplint.model.requests import BootRequest
from vaplint.model.tri import MAYBE, NO, YES, Tri


@record
class Conditions:
    hold: Tri  # all are true
    skip: Tri  # one is false, which wins over an error in another
    fail: Tri  # none is false, and one is an error


_HOLD, _SKIP = Conditions(YES, NO, NO), Conditions(NO, YES, NO)


def check_conditions(conditions: tuple[Condition, ...], request: BootRequest) -> Conditions:
    if not conditions:
        return _HOLD
    results = [evaluate(condition.expression, request) for condition in conditions]
    if Result.FALSE in results:
        return _SKIP
    if Result.UNKNOWN in results:
        return Conditions(NO if Result.ERROR in results else MAYBE, MAYBE, MAYBE)
    return Conditions(NO, NO, YES) if Result.ERROR in results else _HOLD


def failing_condition(conditions: tuple[Condition, ...], request: BootRequest) -> int:
    """The index of the first that is certain to end in an error."""
    return [evaluate(condition.expression, request) for condition in conditions].index(Result.ERROR)
