import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from workbench.core.steps import Progress, finish
from workbench.ui.runs.turns import Turns


def test_no_more_steps_run_at_once_than_there_are_cores():
    turns, busy, crowds = Turns(2), set(), []

    def work(name):
        for _ in range(10):
            busy.add(name)
            time.sleep(0.001)
            crowds.append(len(busy))
            busy.remove(name)
            yield Progress(name)
        return name

    with ThreadPoolExecutor(4) as pool:
        names = pool.map(finish, [turns.share(work(name), lambda: True) for name in "abcd"])
    assert "".join(names) == "abcd"
    assert max(crowds) == 2


def test_a_paused_failed_or_unwanted_run_holds_no_core():
    turns = Turns(1)

    def work():
        yield Progress("")
        raise ValueError

    next(paused := turns.share(work(), lambda: True))
    with pytest.raises(ValueError):
        finish(turns.share(work(), lambda: True))
    assert finish(turns.share(work(), lambda: False)) is None
    paused.close()
