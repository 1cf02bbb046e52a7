import threading
import time

import pytest
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QLineEdit

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress
from workbench.ui.tasks.worker import BACKGROUND_TASKS, Worker, workers


def counting(seen, closed):
    try:
        while True:
            time.sleep(0.001)  # the work of one step
            seen.append(len(seen))
            yield Progress("Counting", len(seen))
    finally:
        closed.set()


def let_other_work_go_on(qtbot, owner):
    """Waits for thirty steps of another task: time enough for any that is not resting."""
    seen, other = [], Worker(owner)
    other.run(lambda: counting(seen, threading.Event()))
    qtbot.waitUntil(lambda: len(seen) > 30)
    other.stop()


@pytest.fixture
def worker(qapp):
    owner = QObject()
    yield Worker(owner)
    workers().stop_all()


def test_records_and_result_arrive_in_order_on_the_gui_thread(qtbot, worker):
    def work():
        yield from (Progress("step", done) for done in range(500))
        return threading.current_thread()

    arrived, threads, results = [], set(), []
    worker.progressed.connect(
        lambda records: (arrived.extend(records), threads.add(threading.current_thread()))
    )
    with qtbot.waitSignal(worker.ended):
        worker.run(work, results.append)
    assert [record.done for record in arrived] == list(range(500))
    assert threads == {threading.main_thread()}
    assert results[0] is not threading.main_thread()


def test_a_paused_worker_rests_and_can_be_stopped(qtbot, worker):
    seen, closed, results = [], threading.Event(), []
    with qtbot.waitSignal(worker.progressed):
        worker.run(lambda: counting(seen, closed), results.append)
    worker.pause()
    rested = len(seen)
    let_other_work_go_on(qtbot, worker)
    assert len(seen) <= rested + 1
    with qtbot.waitSignal(worker.ended):
        worker.stop()
    assert closed.is_set() and not results


def test_a_users_error_is_reported_by_its_message(qtbot, worker):
    def work():
        raise WorkbenchError("nothing is annotated")

    with qtbot.waitSignal(worker.failed) as outcome:
        worker.run(work)
    assert outcome.args == ["nothing is annotated"]


def test_a_fault_fails_the_task_and_reaches_the_exception_hook(qtbot, worker):
    with qtbot.captureExceptions() as faults, qtbot.waitSignal(worker.failed):
        worker.run(lambda: 1 / 0)
    assert [kind for kind, *_ in faults] == [ZeroDivisionError]


def test_only_the_latest_request_is_answered(qtbot, worker):
    answers = []
    worker.run(lambda: counting([], threading.Event()), answers.append)
    for value in range(5):
        worker.run(lambda value=value: value, answers.append)
    qtbot.waitUntil(lambda: not worker.busy)
    assert answers == [4]


def test_stopping_all_starts_none_that_waited(qtbot, worker):
    started, closed = [], threading.Event()
    with qtbot.waitSignal(worker.progressed):
        worker.run(lambda: counting([], closed))
    worker.run(lambda: started.append(True))
    workers().stop_all()
    assert closed.is_set()
    assert not (workers().busy or started)


def test_a_short_task_does_not_wait_behind_background_work(qtbot, worker):
    for _ in range(BACKGROUND_TASKS + 1):
        Worker(worker, background=True).run(lambda: counting([], threading.Event()))
    answers = []
    worker.run(lambda: "now", answers.append)
    qtbot.waitUntil(lambda: answers == ["now"])


def test_the_task_of_a_deleted_owner_is_stopped(qtbot):
    owner, closed = QObject(), threading.Event()
    worker = Worker(owner)
    with qtbot.waitSignal(worker.progressed):
        worker.run(lambda: counting([], closed))
    owner.deleteLater()
    qtbot.waitUntil(lambda: closed.is_set() and not workers().busy)


def test_background_work_waits_while_the_user_types(qtbot, worker, press, monkeypatch):
    monkeypatch.setattr("workbench.ui.shell.application._TYPING_PAUSE_SECONDS", 600)
    qtbot.addWidget(field := QLineEdit())
    with qtbot.waitActive(field):
        field.show()
    seen, background = [], Worker(worker, background=True)
    with qtbot.waitSignal(background.progressed):
        background.run(lambda: counting(seen, threading.Event()))
    press("A")
    rested = len(seen)
    let_other_work_go_on(qtbot, worker)
    workers().queue.postpone(0)
    assert field.text() and len(seen) <= rested + 1
