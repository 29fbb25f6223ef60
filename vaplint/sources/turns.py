"""Lets readers that each wait for a tool, again and again, wait at the same time.

They take turns on one thread, and change over only in `wait_for`. So they can share what has been parsed with no lock.
"""

from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from typing import Any, TypeVar

from vaplint.sources.tools import in_parallel

T = TypeVar("T")
Run = Callable[[], object]  # runs a tool, on any thread, and keeps the result where its reader will find it
_end_turn: ContextVar[Callable[[Iterable[Run]], object] | None] = ContextVar("end_turn", default=None)


def in_turns(works: Sequence[Callable[[], T]]) -> list[T]:
    """Returns the result of each work. Whenever all of them wait, what they wait for is run on every core."""
    if len(works) < 2:
        return [work() for work in works]
    from greenlet import getcurrent, greenlet

    back = getcurrent().switch

    def as_task(work: Callable[[], T]) -> greenlet:
        def start() -> T:
            _end_turn.set(back)  # each greenlet has a context of its own
            return work()

        return greenlet(start)

    tasks = list(map(as_task, works))
    # A task gives what it waits for at the end of a turn, and its result at the end of the last.
    outcomes: dict[greenlet, Any] = {}
    unfinished = tasks
    while True:
        outcomes |= {task: task.switch() for task in unfinished}
        unfinished = [task for task in unfinished if not task.dead]
        if not unfinished:
            return [outcomes[task] for task in tasks]
        wait_for(run for task in unfinished for run in outcomes[task])


def is_taking_turns() -> bool:
    return _end_turn.get() is not None


def wait_for(runs: Iterable[Run] = ()) -> None:
    """Returns when the runs are done. A work of `in_turns` first lets the others have their turn."""
    distinct = list(dict.fromkeys(runs))
    if end_turn := _end_turn.get():
        end_turn(distinct)
    else:
        in_parallel(lambda run: run(), distinct)
