import threading

import pytest

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, finish
from workbench.core.together import overlapping, together


def square(number):
    yield Progress("Squaring")
    if number < 0:
        raise WorkbenchError("too small")
    return number**2


def endless():
    while True:
        yield Progress("Waiting")


def test_results_keep_the_order_of_their_works():
    found = finish(together("", {number: square(number) for number in range(9, 0, -1)}))
    assert list(found.items()) == [(number, number**2) for number in range(9, 0, -1)]


def test_a_failure_or_a_stop_leaves_no_thread_behind():
    threads = threading.active_count()
    with pytest.raises(WorkbenchError, match="too small"):
        finish(together("", {0: square(-1), 1: endless(), 2: endless()}))
    steps = together("", {number: endless() for number in range(9)})
    assert next(steps) == Progress("", 0, 9)
    steps.close()
    assert threading.active_count() == threads


def test_overlapping_parts_add_up_their_progress(monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    go_on = threading.Event()

    def part(label, done, total):
        yield Progress(label, done, total)
        go_on.wait()
        return label

    def watch(record):
        records.append(record)
        if record == Progress("Both", 4, 12):
            go_on.set()

    giving_up = threading.Timer(20, go_on.set)
    giving_up.start()
    records, steps = [], overlapping("Both", part("a", 1, 5), part("b", 3, 7))
    assert finish(steps, watch) == ["a", "b"]
    giving_up.cancel()
    assert Progress("Both", 4, 12) in records
