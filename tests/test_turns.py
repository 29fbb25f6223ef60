"""Readers that wait for a tool do so at the same time, and share one thread."""

import threading
from functools import partial

import pytest

from vaplint.sources.turns import in_turns, is_taking_turns, wait_for


def test_results_keep_their_order_however_often_each_work_waits():
    def work(waits):
        for _ in range(waits):
            wait_for()
        return waits, threading.get_ident()

    assert in_turns([partial(work, waits) for waits in (3, 0, 1)]) == [(n, threading.get_ident()) for n in (3, 0, 1)]
    assert not is_taking_turns()


def test_works_at_any_depth_wait_together_and_a_shared_run_is_done_once():
    runs = []

    def shared():
        runs.append(len(waiting))

    def work():
        waiting.append(None)
        wait_for([shared])
        return list(runs)

    waiting = []
    assert in_turns([work, lambda: in_turns([work, work])]) == [[3], [[3], [3]]]


def test_an_error_in_one_work_ends_them_all():
    went_on = []

    def fail():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        in_turns([lambda: wait_for([lambda: went_on.append(True)]), fail])
    assert (went_on, is_taking_turns()) == ([], False)
