"""Random keys and clicks raise nothing and lose nothing. CONTRIBUTING.md says how to run more."""

import os
import random
import sys
import threading
import traceback

import pytest
from PySide6.QtCore import qInstallMessageHandler
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from tests.treebank_server import GSD, toy_archive
from tests.ui.random_use.projects import BEGINNINGS, ScratchFiles
from tests.ui.random_use.user import RandomUser
from workbench.store import schema
from workbench.store.checking import damage_in
from workbench.ui import model_in_use
from workbench.ui.shell.workspaces import WORKSPACES, workspace_class
from workbench.ui.widgets import file_dialogs

LONG_RUN = os.environ.get("HYPERTAG_RANDOM_SEEDS")
SEEDS = range(*map(int, LONG_RUN.split(":"))) if LONG_RUN else [0]
STEPS = 500 if LONG_RUN else 120
# Qt says these of the platform without a screen.
HARMLESS = ("This plugin does not support",)
# Where the user is and what the program has learned are no steps of undo.
NOT_UNDONE = ("place", "parsing run", "model in use", "ranked candidates", "parser in use")


class Witness:
    """Notes every fault, and checks each project as the window leaves it."""

    def __init__(self, window, log):
        self.window, self.log, self.faults = window, log, []
        self._session = self._path = None

    def note(self, fault):
        print(fault, file=self.log, flush=True)
        if fault not in self.faults:
            self.faults.append(fault)

    def note_exception(self, kind, error, trace):
        self.note("".join(traceback.format_exception(kind, error, trace)))

    def note_warning(self, level, context, text):
        if not text.startswith(HARMLESS):
            self.note(f"Qt: {text}")

    def follow(self):
        """Undo begins anew in another project, and in a copy."""
        session = self.window.session
        if session is not self._session:
            session.closing.connect(lambda: self._check(session.project))
        elif session.project.path == self._path or session.editing:
            return
        self._session, self._path = session, session.project.path
        with session.project.database.lock:
            session.project.history.forget()
            self._beginning = contents(session.project)

    def _check(self, project):
        if project.path != self._path:
            return
        history = project.history
        history.listeners.clear()
        with project.database.lock:
            end, undone = contents(project), 0
            assert damage_in(project.database) == ""
            assert project.database.rows("PRAGMA foreign_key_check(annotations)") == []
            assert len(list(project.sentences)) == len(project.sentences)
            while history.undo():
                undone += 1
            now = contents(project)
            assert {row for row in now ^ self._beginning if "run" not in row[0]} == set()
            assert self._beginning <= now, "a run was lost"
            for _ in range(undone):
                history.redo()
            assert contents(project) ^ end == set()
        print(f"undid and redid {undone} edits", file=self.log)


def contents(project):
    return {
        (table, *(row[2:] if table == "settings" else row))
        for table in schema.EDITED_TABLES
        for row in project.database.rows(f"SELECT * FROM {table}")
        if not (table == "settings" and row[2] in NOT_UNDONE)
    }


@pytest.fixture(scope="module")
def seen():
    """The kinds of widget that any user has had in sight. With -s, the others are printed."""
    kinds = set()
    yield kinds
    ours = {kind for kind in subclasses(QWidget) if kind.__module__.startswith("workbench.")}
    missed = [kind.__name__ for kind in ours if not any(issubclass(k, kind) for k in kinds)]
    print(f"\nSeen: {len(ours) - len(missed)} of {len(ours)}. Not seen:", *sorted(missed))


def subclasses(kind):
    return {kind}.union(*map(subclasses, kind.__subclasses__()))


@pytest.mark.parametrize("seed", SEEDS)
def test_random_keys_and_clicks(
    seed, seen, treebank_server, add_toy_language, open_window, monkeypatch, tmp_path, request
):
    treebank_server.answers[GSD] = toy_archive()
    files = ScratchFiles(tmp_path / "files", random.Random(seed))
    monkeypatch.setattr(file_dialogs, "_ask", files.answer)
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda address: True)
    if seed % 2:
        add_toy_language()
    if seed % 3 == 1:
        monkeypatch.setattr(model_in_use, "LEARN_MILLISECONDS", 2000)
    window = open_window(BEGINNINGS[seed % len(BEGINNINGS)](tmp_path))
    with (tmp_path / "steps.log").open("w", encoding="utf-8") as log:
        user, witness = RandomUser(window, seed, log, seed % 4 / 5), Witness(window, log)
        monkeypatch.setattr(sys, "excepthook", witness.note_exception)
        monkeypatch.setattr(threading, "excepthook", lambda e: witness.note_exception(*e[:3]))
        former = qInstallMessageHandler(witness.note_warning)
        request.addfinalizer(lambda: qInstallMessageHandler(former))
        user.before_step = witness.follow
        user.work(STEPS)
        witness.follow()
        window.hide()  # so that it does not ask about a run that is still training
        window.close()
    seen |= user.seen
    if witness.faults:
        pytest.fail("\n".join([f"The steps are in {log.name}", *witness.faults]), pytrace=False)
    assert user.seen >= set(map(workspace_class, WORKSPACES))
