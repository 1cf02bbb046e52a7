"""A kill leaves the state before the work or that after it, and doing it again leaves no litter."""

import contextlib
import multiprocessing
import os
import re
import shutil
import signal
import sqlite3
from pathlib import Path

import psutil
import pytest

import workbench
from tests import five_trees
from tests.store import doomed
from tests.store.doomed import PROJECT, STUDY
from tests.toy_datives import datives
from tests.treebank_server import GSD, toy_archive
from workbench.core.steps import finish
from workbench.corpus.sentence import Sentence
from workbench.features.study.coding.columns import add_values
from workbench.features.study.coding.edits import set_code
from workbench.features.study.coding.places import hit_places
from workbench.features.study.coding.sheet_writing import save_sheet
from workbench.features.study.running import run_study
from workbench.store import backups, schema
from workbench.store.model_file import load_model, read_card
from workbench.store.project import Project

pytestmark = pytest.mark.skipif(os.name != "posix", reason="it uses POSIX signals")

FIXTURES = Path(__file__).parents[1] / "fixtures"
DIFFER_EACH_TIME = ("checksum", "created")


@pytest.fixture(scope="module")
def beginning(tmp_path_factory):
    """Trees with codes, text that was split badly, and files to read."""
    folder = tmp_path_factory.mktemp("beginning")
    with Project.create(folder / PROJECT) as project:
        finish(project.sentences.add([dative.sentence for dative in datives(30)]))
        finish(project.sentences.add([Sentence(("Don't", "stop"), text="Don't stop")]))
        add_values(project, "animate", [("yes", "y"), ("no", "n")], "")
        set_code(project, hit_places(finish(run_study(project, STUDY)).kept), "animate", "yes")
        finish(save_sheet(folder / "sheet.csv", project, finish(run_study(project, STUDY)).kept))
    shutil.rmtree(folder / f"{PROJECT}.index", ignore_errors=True)
    (folder / "trees.conllu").write_text(five_trees.conllu(), "utf-8")
    shutil.copy(FIXTURES / "format-1-hodyne.npz", folder / "model.npz")
    (folder / "temporary").mkdir()
    return folder


@pytest.fixture
def folder(beginning, tmp_path):
    return shutil.copytree(beginning, tmp_path / "beginning")


def start(work, folder, fatal=None):
    """The workers that it has had at each moment, until it ended or was killed."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(doomed.PRELOADED)
    places = {"HYPERTAG_HOME": str(folder / "home"), "TMPDIR": str(folder / "temporary")}
    ours, theirs = context.Pipe(duplex=False)
    arguments = work, folder, {**os.environ, **places}, fatal, theirs
    (program := context.Process(target=doomed.run, args=arguments)).start()
    theirs.close()
    moments = ours.recv()
    program.join()
    assert program.exitcode == (-signal.SIGKILL if len(moments) - 1 == fatal else 0)
    return moments


def rows_of(path):
    """Opening it for reading checks every row."""
    with Project(path, writable=False) as project:
        assert len(list(project.sentences)) == len(project.sentences)
        rows = {}
        for table in schema.TABLES:
            names = [row[1] for row in project.database.rows(f"PRAGMA table_info({table})")]
            kept = ", ".join(name for name in names if name not in DIFFER_EACH_TIME)
            found = project.database.rows(f"SELECT {kept} FROM {table}")
            rows[table] = [row for row in found if row[1] != "corpus"]
        return rows


def state_of(folder):
    for backup in backups.backups_of(folder / PROJECT):
        rows_of(backup.path)
    rows = rows_of(folder / PROJECT)
    with contextlib.closing(sqlite3.connect(folder / PROJECT)) as file:
        return rows, file.execute("PRAGMA user_version").fetchone()


def kinds_of_files(folder):
    """Times and random names aside. A lock is an empty file that the next program takes over."""
    names = (path.relative_to(folder).as_posix() for path in folder.rglob("*"))
    varying = r"[\d. -]+UTC|[\da-f]{16}|[\da-f-]+(?=\.part)"
    return frozenset(re.sub(varying, "", name) for name in names if "lock" not in name)


def kill_at_each_moment(work, folder, state=state_of, with_workers=False):
    """Long work `with_workers` is killed only while they run, and as it is stored."""
    before, whole = state(folder), shutil.copytree(folder, folder.with_name("whole"))
    moments = list(enumerate(start(work, whole)))
    if with_workers:
        moments = [next(moment for moment in moments if len(moment[1]) == 2), *moments[-5:]]
    after, outcomes, repeated = state(whole), [], set()
    for moment, _ in moments:
        copy = shutil.copytree(folder, folder.with_name(f"killed at {moment}"))
        assert all(map(has_ended, start(work, copy, moment)[-1]))
        left = kinds_of_files(copy)
        outcomes.append(state(copy))
        assert outcomes[-1] in (before, after), f"half done at moment {moment}"
        if left in repeated:
            continue
        if outcomes[-1] == before or work is doomed.open_as_the_window_does:
            repeated.add(left)
            start(work, copy)
            assert state(copy) == after
        litter = kinds_of_files(copy) - kinds_of_files(whole)
        # Whether these are stored depends on how new the project's file is.
        assert {name for name in litter if not name.endswith((".fields", ".splitter"))} == set()
    assert (outcomes[0], outcomes[-1]) == (before, after)
    assert before != after or work in (doomed.search, doomed.open_as_the_window_does)


def has_ended(worker):
    for _ in range(600):
        try:
            if (process := psutil.Process(worker)).status() == psutil.STATUS_ZOMBIE:
                return True
            process.wait(0.1)
        except psutil.TimeoutExpired:
            continue
        except psutil.NoSuchProcess:
            return True
    return False


@pytest.mark.parametrize(
    "work",
    [
        *(doomed.edit_a_tree, doomed.remove_a_tree, doomed.cut_a_coded_sentence),
        *(doomed.code, doomed.discard, doomed.import_a_sheet, doomed.import_a_layer),
        *(doomed.split_again, doomed.open_as_the_window_does),
    ],
)
def test_an_edit(work, folder):
    kill_at_each_moment(work, folder)


@pytest.mark.parametrize("name", ["format-1-trees", "format-2-studies"])
def test_a_migration(name, folder):
    shutil.copy(FIXTURES / f"{name}.hypertag", folder / PROJECT)
    kill_at_each_moment(doomed.open_as_the_window_does, folder)


def test_an_import_on_several_processes(folder):
    (folder / "long.conllu").write_text(five_trees.conllu() * 15, "utf-8")
    kill_at_each_moment(doomed.import_in_processes, folder, with_workers=True)


def test_an_analysis_on_several_processes(folder):
    kill_at_each_moment(doomed.analyse_in_processes, folder, with_workers=True)


def test_writing_the_index(folder):
    def hits(folder):
        copy = shutil.copytree(folder, folder.with_name("searched"))
        found = workbench.search(copy / PROJECT, STUDY.query)
        shutil.rmtree(copy)
        assert len(found) == 48
        return found

    kill_at_each_moment(doomed.search, folder, hits)


def test_mending_a_damaged_file(folder):
    start(doomed.open_as_the_window_does, folder)
    sound = rows_of(folder / PROJECT)
    with contextlib.closing(sqlite3.connect(folder / PROJECT)) as file, file:
        file.execute("UPDATE sentences SET note = 'hurt' WHERE id = 2")

    def mended(folder):
        return [rows_of(path) == sound for path in folder.glob("*mended*.hypertag")]

    kill_at_each_moment(doomed.mend_the_file, folder, mended)
    assert mended(folder.with_name("whole")) == [True]


def test_saving_a_model_over_another(folder):
    def saved(folder):
        load_model(folder / "saved.npz")
        return (folder / "saved.npz").read_bytes() == (folder / "model.npz").read_bytes()

    shutil.copy(folder / "model.npz", folder / "saved.npz")
    kill_at_each_moment(doomed.save_a_model, folder, saved)


def test_adding_a_language(folder, treebank_server, toy_language_file):
    def added(folder):
        files = (folder / "home").glob("languages/*.npz")
        return [(load_model(file).lexicon.language.code, read_card(file)) for file in files]

    treebank_server.answers[GSD] = toy_archive()
    shutil.copy(toy_language_file, folder / "toy.npz")
    kill_at_each_moment(doomed.download_a_language, folder, added)
