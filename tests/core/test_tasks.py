import threading
import time
from concurrent.futures import CancelledError

import pytest

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, finish
from workbench.core.tasks import Task, TaskQueue, in_parallel


def square(number):
    yield Progress("Squaring")
    if number < 0:
        raise WorkbenchError("too small")
    return number**2


def endless():
    while True:
        yield Progress("Waiting")


def test_results_keep_the_order_of_their_works():
    found = finish(in_parallel("", {number: square(number) for number in range(9, 0, -1)}))
    assert list(found.items()) == [(number, number**2) for number in range(9, 0, -1)]


def test_a_failure_or_a_stop_leaves_no_thread_behind():
    threads = threading.active_count()
    with pytest.raises(WorkbenchError, match="too small"):
        finish(in_parallel("", {0: square(-1), 1: endless(), 2: endless()}))
    steps = in_parallel("", {number: endless() for number in range(9)})
    assert next(steps) == Progress("", 0, 9)
    steps.close()
    assert threading.active_count() == threads


def test_background_tasks_start_in_order_as_places_come_free():
    queue, gate, order = TaskQueue(1), threading.Event(), []
    queue.submit(Task(gate.wait, background=True))
    tasks = [queue.submit(Task(lambda n=n: order.append(n), background=True)) for n in range(4)]
    assert queue.submit(Task(lambda: list(order))).future.result(20) == []
    queue.stop(tasks[1])
    gate.set()
    for task in tasks:
        task.join()
    assert order == [0, 2, 3]
    assert isinstance(tasks[1].future.exception(), CancelledError)


def test_a_task_that_fans_out_does_not_wait_for_its_own_place(monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 1)

    def work():
        return in_parallel("", {n: in_parallel("", {0: square(n)}) for n in (2, 3)})

    task = TaskQueue(1).submit(Task(work, background=True))
    assert task.future.result(20) == {2: {0: 4}, 3: {0: 9}}
    task.join()


def test_postponed_work_goes_on_by_itself():
    queue, began = TaskQueue(1), time.monotonic()
    queue.postpone(0.05)
    task = queue.submit(Task(time.monotonic, background=True))
    assert task.future.result(20) >= began + 0.05
    task.join()


def test_a_held_queue_starts_no_step_until_the_block_ends():
    queue, began = TaskQueue(1), threading.Event()
    with queue.holding():
        task = queue.submit(Task(began.set))
        assert not began.wait(0.05)
    task.join()
    assert began.is_set()
