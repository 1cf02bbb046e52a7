import contextlib
import multiprocessing
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from tests.store import busy_editor, doomed
from workbench.core.errors import WorkbenchError
from workbench.core.files import atomic_write, new_draft
from workbench.core.steps import finish
from workbench.formats import read_text
from workbench.store import backups
from workbench.store.project import Project
from workbench.store.sentences import Notes

posix_only = pytest.mark.skipif(os.name != "posix", reason="it uses POSIX limits and permissions")


@pytest.fixture
def path(project):
    project.close()
    return project.path


def alter(path, statement):
    with contextlib.closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement)


def refusal(path):
    """The message of opening it, which must leave it as it was."""
    before = path.read_bytes()
    with pytest.raises(WorkbenchError) as caught, Project(path) as opened:
        list(opened.sentences)
    assert path.read_bytes() == before
    return str(caught.value)


def kill_while_editing(context, path, seconds):
    ours, theirs = context.Pipe(duplex=False)
    editor = context.Process(target=busy_editor.edit_until_killed, args=(path, theirs))
    editor.start()
    theirs.close()
    confirmed = dict([ours.recv()])
    time.sleep(seconds)  # so that the kill falls at a random point of an edit
    assert editor.is_alive()
    editor.kill()
    editor.join()
    with contextlib.suppress(EOFError, OSError):
        while True:
            confirmed.update([ours.recv()])
    return confirmed


def test_every_confirmed_edit_survives_100_kills(path, tmp_path):
    context = multiprocessing.get_context("forkserver" if os.name == "posix" else "spawn")
    context.set_forkserver_preload([busy_editor.__name__, *doomed.PRELOADED])
    rng, reached = random.Random(8), set()
    for attempt in range(100):
        copy = shutil.copy(path, tmp_path / f"{attempt}.hypertag")
        confirmed = kill_while_editing(context, copy, rng.uniform(0, 0.1))
        reached |= set(confirmed)
        with Project(copy) as survivor:
            store, runs = survivor.sentences, survivor.runs.all("test")
            imports, partial = divmod(len(store) - 3, busy_editor.IMPORTED_AT_ONCE)
            assert not partial and imports >= confirmed.get("imports", 0)
            assert int(store.notes(1).note or 0) >= confirmed.get("notes", 0)
            done = store.annotated()[3:]
            assert len(done) >= confirmed.get("annotations", 0)
            assert all(s.annotation == busy_editor.annotation_for(int(s.document)) for s in done)
            assert len(runs) >= confirmed.get("runs", 0)
            assert all(survivor.runs.file(run.id, "b") == busy_editor.RUN_FILE for run in runs)
        copy.unlink()
    assert "runs" in reached


def test_a_full_disk_refuses_the_edit_and_keeps_the_rest(project):
    project.database.rows("PRAGMA max_page_count = 1")
    before = project.path.read_bytes()
    with pytest.raises(WorkbenchError, match="the disk is full"):
        finish(project.sentences.add(read_text("It hums. " * 2000)))
    assert (project.path.read_bytes(), project.history.to_undo) == (before, None)
    project.database.rows("PRAGMA max_page_count = 100000")
    finish(project.sentences.add(read_text("It hums.")))
    project.history.undo()
    assert len(project.sentences) == 3


def run_python(code, path):
    prelude = (
        "import os, resource, sys\n"
        "from workbench.store.project import Project\n"
        "from workbench.store.sentences import Notes\n"
    )
    command = [sys.executable, "-c", prelude + code, path]
    return subprocess.run(command, capture_output=True, text=True).stderr.splitlines()[-1]


@posix_only
def test_a_write_that_the_system_refuses_changes_nothing(path):
    before = path.read_bytes()
    code = (
        f"resource.setrlimit(resource.RLIMIT_FSIZE, ({len(before)},) * 2)\n"
        "Project(sys.argv[1]).sentences.set_notes(1, Notes(note='long' * 100_000))"
    )
    assert "nothing was changed; is it full?" in run_python(code, path)
    assert path.read_bytes() == before


@posix_only
@pytest.mark.parametrize(("folder_mode", "file_mode"), [(0o555, 0o666), (0o777, 0o444)])
def test_a_read_only_project_is_refused_at_once(path, folder_mode, file_mode):
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copy(path, folder))
        copy.chmod(file_mode)
        copy.parent.chmod(folder_mode)
        # Permissions do not bind root.
        code = "if not os.getuid(): os.setuid(65534)\nProject(sys.argv[1])"
        assert "is read-only; copy it" in run_python(code, copy)
        assert copy.read_bytes() == path.read_bytes()


def test_a_second_writer_is_refused_but_a_reader_is_not(project):
    with pytest.raises(WorkbenchError, match="open in another window"):
        Project(project.path)
    with Project(project.path, writable=False) as reader:
        assert len(reader.sentences) == 3
    with pytest.raises(WorkbenchError, match="open in another window"):
        Project(project.path)
    project.close()
    Project(project.path).close()
    assert [each.name for each in project.path.parent.iterdir()] == ["work.hypertag"]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: b"",
        lambda data: b"A letter, not a project. " * 20,
        lambda data: data[: len(data) // 2],
        lambda data: data[:4096] + b"\xff" * (len(data) - 4096),
    ],
    ids=["empty", "text", "cut short", "overwritten"],
)
def test_a_damaged_file_is_named_and_untouched(path, spoil):
    path.write_bytes(spoil(path.read_bytes()))
    message = refusal(path)
    assert "work.hypertag" in message and "damaged" in message


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE sentences SET words = '[1'",
        "UPDATE annotations SET kind = 'riddle'",
        """UPDATE annotations SET spans = '[["subject",0,99,0,0]]'""",
        "UPDATE annotations SET tags = 'NOUN'",
        "UPDATE settings SET value = '7' WHERE name = 'rules'",
        "DELETE FROM settings",
        "DROP TABLE runs",
    ],
)
def test_damaged_contents_are_called_damaged(path, statement):
    alter(path, statement)
    assert "hypertag restore" in refusal(path)


def test_flipped_bytes_give_a_message_or_nothing(path):
    rng, whole, refused = random.Random(3), path.read_bytes(), 0
    used = [place for place, byte in enumerate(whole) if byte]
    for _ in range(150):
        data = bytearray(whole)
        data[rng.choice(used)] = rng.randrange(256)
        path.write_bytes(data)
        try:
            with Project(path) as opened:
                list(opened.sentences)
        except WorkbenchError:
            refused += 1
    assert refused > 50


def test_a_newer_format_asks_for_an_upgrade(path):
    alter(path, "PRAGMA user_version = 99")
    assert "newer version" in refusal(path)


def test_a_trigger_in_someone_elses_project_never_runs(path):
    alter(path, "CREATE TRIGGER t AFTER UPDATE ON sentences BEGIN DELETE FROM annotations; END")
    assert "not those of a project" in refusal(path)


def test_creating_never_replaces_a_file(path):
    with pytest.raises(WorkbenchError, match="exists already"):
        Project.create(path)


def test_backups_rotate_and_restore_beside_the_original(project):
    for turn in range(backups.KEPT + 2):
        project.sentences.set_notes(1, Notes(note=str(turn)))
        os.utime(project.path, ns=(time.time_ns(),) * 2)  # A file's time is coarser than the clock.
        finish(backups.back_up(project.database))
        finish(backups.back_up(project.database))
    project.close()
    project.path.write_bytes(b"ruined")
    notes = []
    for backup in backups.backups_of(project.path):
        with Project(backups.restore(project.path, backup)) as restored:
            notes.append(restored.sentences.notes(1).note)
    assert (notes, project.path.read_bytes()) == (["6", "5", "4", "3", "2"], b"ruined")


def test_a_failed_write_keeps_the_former_file(tmp_path):
    target = tmp_path / "table.csv"
    target.write_text("former")
    with pytest.raises(WorkbenchError, match="No space left"), atomic_write(target) as file:
        file.write(b"half")
        raise OSError(28, "No space left on device")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [
        ("table.csv", "former")
    ]


def test_a_write_removes_only_the_drafts_that_nobody_will_finish(tmp_path):
    in_use, elsewhere = new_draft(tmp_path), tmp_path / ".hypertag-0000000a-1-00000000.part"
    old, users = tmp_path / ".hypertag-0000000a-2-00000000.part", tmp_path / ".notes.part"
    for path in in_use, elsewhere, old, users:
        path.touch()
    for path in in_use, old, users:
        os.utime(path, (0, 0))
    with atomic_write(table := tmp_path / "table.csv"):
        pass
    assert set(tmp_path.iterdir()) == {in_use, elsewhere, users, table}


@pytest.mark.parametrize("name", ["work.hypertag", "renamed.txt"])
def test_no_export_replaces_a_project(path, name):
    before, target = path.read_bytes(), path.rename(path.with_name(name))
    with pytest.raises(WorkbenchError, match="name of a project"), atomic_write(target) as file:
        file.write(b"a table")
    assert target.read_bytes() == before
