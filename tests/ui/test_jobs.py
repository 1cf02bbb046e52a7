import os
import sys
import threading

import pytest
from PySide6.QtCore import QObject

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress
from workbench.ui.tasks.jobs import Job, Latest, giving_way, jobs


def counting(seen, closed):
    try:
        while True:
            seen.append(len(seen))
            yield Progress("Counting", len(seen))
    finally:
        closed.set()


def test_records_and_result_arrive_in_order_on_the_gui_thread(qtbot):
    def work():
        yield from (Progress("step", done) for done in range(500))
        return threading.current_thread()

    job, arrived, threads = Job(work), [], set()
    job.progressed.connect(
        lambda records: (arrived.extend(records), threads.add(threading.current_thread()))
    )
    with qtbot.waitSignal(job.succeeded) as outcome:
        job.start()
    assert [record.done for record in arrived] == list(range(500))
    assert threads == {threading.main_thread()}
    assert outcome.args[0] is not threading.main_thread()


def test_a_paused_job_rests_and_can_be_stopped(qtbot):
    seen, closed = [], threading.Event()
    job = Job(lambda: counting(seen, closed))
    job.pause()
    with qtbot.waitSignal(job.progressed):
        job.start()
    qtbot.wait(30)
    assert seen == [0]
    with qtbot.assertNotEmitted(job.succeeded), qtbot.waitSignal(job.ended):
        job.stop()
    assert closed.is_set()


def test_a_users_error_is_reported_by_its_message(qtbot):
    def work():
        raise WorkbenchError("nothing is annotated")

    job = Job(work)
    with qtbot.waitSignal(job.failed) as outcome:
        job.start()
    assert outcome.args == ["nothing is annotated"]


def test_a_fault_fails_the_job_and_reaches_the_exception_hook(qtbot):
    job = Job(lambda: 1 / 0)
    with qtbot.captureExceptions() as faults, qtbot.waitSignal(job.ended):
        job.start()
    assert [kind for kind, *_ in faults] == [ZeroDivisionError]


def test_only_the_latest_request_is_answered(qtbot):
    owner, answers = QObject(), []
    latest = Latest(owner)
    latest.run(lambda: counting([], threading.Event()), answers.append)
    for value in range(5):
        latest.run(lambda value=value: value, answers.append)
    qtbot.waitUntil(lambda: not latest.busy)
    assert answers == [4]


def test_stopping_all_jobs_starts_none_that_waited(qtbot):
    owner, started, closed = QObject(), [], threading.Event()
    latest = Latest(owner)
    latest.run(lambda: counting([], closed), print)
    latest.run(lambda: started.append(True), print)
    jobs().stop_all()
    assert closed.is_set()
    assert not (jobs().running or started or latest.busy)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a priority for each thread")
def test_work_that_gives_way_lowers_no_priority_but_its_own(qtbot):
    before, job = os.nice(0), Job(giving_way(lambda: os.nice(0)))
    with qtbot.waitSignal(job.succeeded) as outcome:
        job.start()
    assert outcome.args == [min(before + 10, 19)] and os.nice(0) == before
