"""While a long edit holds the project, the window neither edits it nor waits for it."""

import random
import threading
from dataclasses import replace

import pytest

from workbench.core.errors import WorkbenchError
from workbench.features.annotate import tagset_edits
from workbench.store.changes import Topic

KEYS = ("Ctrl+Z", "Ctrl+Y", "Ctrl+Shift+Z", "Return", "]", "PgDown", "Del", "Ctrl+2", "Ctrl+I")


def rename_slowly(window, holding, go_on, fail=False):
    """Renames NOUN, and keeps the project's lock until `go_on` is set."""
    project = window.session.project
    noun = next(tag for tag in project.tagset.tags if tag.name == "NOUN")

    def work():
        with project.history.edit("Rename NOUN", *Topic, bulky=True):
            tagset_edits.put_tag(project, replace(noun, name="N"), [], "NOUN")
            holding.set()
            if not go_on.wait(20):
                raise AssertionError("the window waited for the lock")
            if fail:
                raise WorkbenchError("the disk is full")

    window.session.edit(window.workspace("Annotate").worker("Renaming"), work)


def tags_of(project):
    return {tag for sentence in project.sentences.annotated() for tag in sentence.annotation.tags}


@pytest.mark.parametrize("fail", [False, True])
def test_keys_and_tabs_change_nothing_during_a_rename(window, qtbot, press, settle, fail):
    workspace, project = window.workspace("Annotate"), window.session.project
    workspace.annotator.open(int(project.sentences.catalogue.annotated()[0]))
    project.sentences.annotate(workspace.annotator.marking.number, None)
    workspace.tagset.reveal()
    settle()
    before, last_edit = project.stamp, project.history.to_undo
    holding, go_on = threading.Event(), threading.Event()
    rename_slowly(window, holding, go_on, fail)
    assert holding.wait(20)
    workspace.annotator.reveal()
    for key in random.Random(fail).choices(KEYS, k=40):
        press(key)
    assert window.cover.notice.text.startswith("Renaming…")
    go_on.set()
    settle()

    assert workspace.annotator.isVisible() and not workspace.annotator.marking.notice.text
    if not fail:
        assert "N" in tags_of(project) <= {*project.tagset.names}
        press("Ctrl+Z")
        settle()
    assert (project.stamp, project.history.to_undo) == (before, last_edit)
    assert "NOUN" in tags_of(project)
