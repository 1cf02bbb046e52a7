from workbench.core import stopwatch
from workbench.core.steps import Progress, finish


def test_only_the_steps_are_timed_and_not_the_pauses_between_them(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(stopwatch, "_clock", lambda: now[0])

    def wait(seconds):
        now[0] += seconds

    def steps():
        wait(1)
        yield Progress("")
        wait(2)
        return "done"

    watch = stopwatch.Stopwatch()
    assert finish(watch.timing(steps()), lambda _: wait(100)) == "done"
    assert watch.seconds == 3
