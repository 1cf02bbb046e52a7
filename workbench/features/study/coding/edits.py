"""Coding and discarding. Each function is one step of undo."""

from collections.abc import Sequence

from workbench.core.errors import WorkbenchError
from workbench.core.wording import counted
from workbench.corpus.anchors import Place
from workbench.features.study.coding.columns import find_column
from workbench.features.study.coding.discards import DISCARDED, KEPT, gather
from workbench.features.study.coding.places import homes
from workbench.store.changes import Topic
from workbench.store.codes import Code
from workbench.store.project import Project
from workbench.store.schema import OWN

MANY = 2_000
"""So many hits at once take too long for the window's thread."""


def set_code(project: Project, places: Sequence[Place], name: str, value: str) -> None:
    """An empty value takes the code away."""
    label = f"{'Code' if value else 'Clear the code of'} {counted(len(places), 'hit')}"
    with project.history.edit(label, Topic.CODES, bulky=len(places) > MANY):
        column = find_column(project, name)
        if value and value not in column.keys:
            raise WorkbenchError(
                f"{column.name} has no value “{value}”; it has {', '.join(column.keys)}"
            )
        _put(project, places, column.name, value)


def set_discarded(
    project: Project, places: Sequence[Place], lists: Sequence[str], discarded: bool = True
) -> None:
    """The decision goes to the first of the lists, which takes in what the others say."""
    label = f"{'Discard' if discarded else 'Bring back'} {counted(len(places), 'hit')}"
    with project.history.edit(label, Topic.CODES, bulky=len(places) > MANY):
        if len(lists) > 1:
            gather(project, lists, lists[0])
        _put(project, places, lists[0], DISCARDED if discarded else KEPT)


def _put(project: Project, places: Sequence[Place], variable: str, value: str) -> None:
    sentences = homes(project, places)
    if any(place not in sentences for place in places):
        raise WorkbenchError("the sentence of a hit is no longer in the project")
    project.codes.put([Code(sentences[p], str(p), variable, OWN, value) for p in places])
