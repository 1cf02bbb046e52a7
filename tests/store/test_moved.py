"""A project whose file is moved while it is open."""

import contextlib
import os
import shutil
import sqlite3
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.store import backups
from workbench.store.locks import uri
from workbench.store.project import Project
from workbench.store.sentences import Notes

movable = pytest.mark.skipif(os.name == "nt", reason="Windows lets nobody move an open file")


def note(project, text):
    project.sentences.set_notes(1, Notes(note=text))


@movable
@pytest.mark.parametrize("across_disks", [False, True])
def test_a_moved_file_is_named_as_the_cause_and_can_be_found(project, across_disks):
    moved = project.path.with_name("moved.hypertag")
    if across_disks:
        shutil.copy(project.path, moved)
        project.path.unlink()
    else:
        project.path.rename(moved)
        with pytest.raises(WorkbenchError, match="open in another window"):
            Project(moved)
    for attempt in lambda: note(project, "lost"), lambda: finish(backups.back_up(project.database)):
        with pytest.raises(WorkbenchError, match="moved, renamed or deleted"):
            attempt()
    project.find_at(moved)
    note(project, "kept")
    note(project, "undone")
    project.history.undo()
    with Project(moved, writable=False) as reader:
        assert (reader.sentences.notes(1).note, project.database.moved) == ("kept", False)
    with pytest.raises(WorkbenchError, match="open in another window"):
        Project(moved)


@movable
def test_a_deleted_file_can_be_saved_but_not_taken_for_another(project, tmp_path):
    Project.create(tmp_path / "other.hypertag").close()
    project.path.unlink()
    for wrong in project.find_at, project.save_as:
        with pytest.raises(WorkbenchError, match=r"other\.hypertag"):
            wrong(tmp_path / "other.hypertag")
    project.save_as(tmp_path / "copy.hypertag")
    note(project, "kept")
    project.close()
    with Project(tmp_path / "copy.hypertag") as copy:
        assert (len(copy.sentences.annotated()), copy.sentences.notes(1).note) == (3, "kept")


@pytest.mark.parametrize(
    ("path", "address"),
    [
        (PureWindowsPath(r"\\server\share\a b.hypertag"), "file:////server/share/a%20b.hypertag"),
        (PureWindowsPath(r"C:\50%\é?.hypertag"), "file:///C:/50%25/%C3%A9%3F.hypertag"),
        (PurePosixPath("/a/#1.hypertag"), "file:///a/%231.hypertag"),
    ],
)
def test_an_address_names_no_host(path, address):
    assert uri(path, "rw") == f"{address}?mode=rw"


@movable
def test_sqlite_takes_an_address_in_the_form_of_a_share(project):
    address = uri(PurePosixPath(f"/{project.path}"), "rw")
    with contextlib.closing(sqlite3.connect(address, uri=True)) as sql:
        assert sql.execute("SELECT count(*) FROM sentences").fetchall() == [(3,)]
