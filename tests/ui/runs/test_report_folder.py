"""A report takes the place of an earlier one, and of nothing else."""

import json
import re
from pathlib import Path

import pytest

from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.formats.writing import save
from workbench.reporting.figures import Column, Table
from workbench.reporting.report_folder import MANIFEST, ReportFolder
from workbench.ui.runs import report_writer
from workbench.ui.runs.report import write_report


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


def writing(folder, cell, *titles, attachments=None):
    tables = [Table(title, (Column("Word"),), [(cell,)]) for title in titles]
    return write_report(folder, "Study", {"All": tables}, attachments=attachments)


def write(path, cell, *titles, inputs=(), attachments=None):
    folder = ReportFolder(path, inputs)
    page = finish(writing(folder, cell, *titles, attachments=attachments))
    for link in re.findall(r'href="([^#"]+)"', page.read_text("utf-8")):
        assert cell in (path / link).read_text()
    return folder.remarks


def contents(path):
    files = (file for file in path.rglob("*") if file.is_file() and file.name != MANIFEST)
    return {file.relative_to(path).as_posix(): file.read_bytes() for file in files}


@pytest.mark.parametrize("name", ["concordance.csv", "Concordance.CSV", "report.html"])
def test_the_users_own_file_stays_however_often_a_report_is_written(out, name):
    (out / name).write_text("mine")
    for cell in "first", "second":
        [remark] = write(out, cell, "Concordance")
        assert f"the report's is {Path(name.lower()).stem}-2" in remark
        assert len(contents(out)) == 4
        assert (out / name).read_text() == "mine"


def test_nothing_of_an_earlier_report_is_left_among_the_new(out):
    write(out, "old", "Counts", "Collocates", attachments={"hits.csv": lambda p: save(p, ["old"])})
    assert write(out, "new", "Counts") == []
    assert set(contents(out)) == {"report.html", "counts.csv", "counts.tex"}


def test_a_changed_file_is_kept_apart(out):
    write(out, "old", "Counts", "Collocates")
    for name in "counts.csv", "collocates.tex":
        (out / name).write_text("edited")
    assert "earlier report" in write(out, "new", "Counts")[0]
    (out / "counts.csv").write_text("edited again")
    write(out, "newer", "Counts")
    assert {name: text for name, text in contents(out).items() if "/" in name} == {
        "earlier report/counts.csv": b"edited",
        "earlier report/collocates.tex": b"edited",
        "earlier report 2/counts.csv": b"edited again",
    }


def test_a_report_without_a_manifest_is_kept_apart_whole(out):
    write(out, "old", "Counts", "Collocates")
    (out / MANIFEST).unlink()
    old = contents(out)
    (out / "notes.csv").write_text("mine")
    write(out, "new", "Counts")
    assert contents(out / "earlier report") == old
    assert sorted(file.name for file in out.glob("*.csv")) == ["counts.csv", "notes.csv"]


def test_an_input_stays_even_if_an_earlier_report_wrote_it(out):
    write(out, "old", "Concordance")
    write(out, "new", "Counts", inputs=[out / "concordance.csv"])
    assert "old" in (out / "concordance.csv").read_text()


def test_a_stopped_report_changes_nothing(out):
    write(out, "old", "Counts")
    before, steps = contents(out), writing(ReportFolder(out), "new", "Counts", "Collocates")
    next(steps), next(steps)
    steps.close()
    assert contents(out) == before


def test_a_file_that_appears_meanwhile_is_not_replaced(out):
    steps = writing(ReportFolder(out), "new", "Counts")
    next(steps)
    (out / "counts.csv").write_text("mine")
    with pytest.raises(WorkbenchError, match=r"counts\.csv"):
        finish(steps)
    assert contents(out) == {"counts.csv": b"mine"}


@pytest.mark.parametrize("manifest", ["", "[1]", json.dumps({"../mine.csv": None})])
def test_a_spoilt_manifest_costs_no_file(out, manifest):
    (out.parent / "mine.csv").write_text("mine")
    (out / MANIFEST).write_text(manifest)
    assert write(out, "new", "Counts") == []
    assert (out.parent / "mine.csv").read_text() == "mine"


@pytest.mark.parametrize(("agreed", "left"), [(False, "old.csv"), (True, "new.csv")])
def test_the_window_asks_before_it_replaces_a_report(
    make_window, out, pick_files, monkeypatch, qtbot, settle, agreed, left
):
    write(out, "old", "Old")
    pick_files(out)
    monkeypatch.setattr(report_writer, "confirmed", lambda *_: agreed)
    writer = report_writer.ReportWriter(make_window().workspace("Annotate"))
    writer.ask_and_write("Study", {"All": [Table("New", (Column("Word"),), [("new",)])]})
    qtbot.waitUntil(lambda: not writer.isActive())
    settle()
    assert [file.name for file in out.glob("*.csv")] == [left]
