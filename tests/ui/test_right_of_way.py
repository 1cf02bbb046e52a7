import sys
from types import SimpleNamespace

import pytest

from workbench.core.steps import Progress, finish
from workbench.store.project import Project
from workbench.ui import right_of_way
from workbench.ui.right_of_way import RightOfWay


def test_work_waits_out_a_claim_but_never_while_it_holds_the_project(tmp_path, monkeypatch):
    happened = []
    clock = SimpleNamespace(monotonic=lambda: 1.0 + happened.count("waited"))
    clock.sleep = lambda seconds: happened.append("waited")
    monkeypatch.setattr(right_of_way, "time", clock)

    def work():
        happened.append("unclaimed")
        with project.database.transaction():
            way.claim()
            happened.append("holding")
        happened.append("after")
        yield Progress("")
        return 7

    with Project.create(tmp_path / "test.hypertag") as project:
        way = RightOfWay(project.database)
        assert finish(way.heeded_by(work)) == 7
    assert happened == ["unclaimed", "holding", "waited", "after"]


def test_a_failure_leaves_no_hook_on_the_thread():
    with pytest.raises(ZeroDivisionError):
        finish(RightOfWay(None).heeded_by(lambda: 1 / 0))
    assert sys.getprofile() is None
