"""Making, changing and removing a user's own labels, and with them their spans."""

import json
from dataclasses import replace

from workbench.corpus.labels import Label
from workbench.corpus.spans import Spans, in_order
from workbench.grammar.rule_editing import relabelling
from workbench.store import rows
from workbench.store.changes import Topic
from workbench.store.project import Project
from workbench.store.sentences import CORPUS


def add_label(project: Project, label: Label) -> None:
    """It is worked on from now on, beside any that are shown already."""
    with project.history.edit(f"Make the label {label.name}", Topic.LABELS):
        project.labels.set_own((*project.labels.own, label))
        project.labels.show((*project.labels.shown, label.name))


def change_label(project: Project, was: str, label: Label | None) -> None:
    """Give the label that `was` another name, colour or key. `None` removes it and its spans."""
    name, labels = label.name if label else None, project.labels
    step = f"{'Edit' if label else 'Remove'} the label {was}"
    topics = (Topic.LABELS,) if name == was else (*CORPUS, Topic.NOTES, Topic.RULES)
    with project.history.edit(step, *topics, bulky=name != was):
        shown = _renamed(labels.shown, was, name)
        changed = (label if old.name == was else old for old in labels.own)
        labels.set_own([found for found in changed if found])
        labels.show(shown)
        if name != was:
            _relabel(project, was, name)
            project.set_rules(relabelling(project.rules, was, name))


def _renamed(names: tuple[str, ...], was: str, name: str | None) -> tuple[str, ...]:
    return tuple(filter(None, (name if old == was else old for old in names)))


def _relabel(project: Project, was: str, name: str | None) -> None:
    def spans(old: Spans) -> Spans:
        kept = (found for found in old if name or found.label != was)
        return in_order(s._replace(label=name) if name and s.label == was else s for s in kept)

    def packed_spans(packed: str) -> str:
        return rows.pack_spans(spans(rows.unpack_spans(packed)))

    def checked(packed: str) -> str:
        return rows.pack(sorted(_renamed(json.loads(packed), was, name)))

    def marks(packed: str) -> str | None:
        old = rows.unpack_marks(packed)
        labels = _renamed(old.labels, was, name)
        return rows.pack_marks(
            replace(old, spans=spans(old.spans) if labels else (), labels=labels)
        )

    with project.database.transaction() as sql:
        for function in packed_spans, checked, marks:
            sql.create_function(f"new_{function.__name__}", 1, function)
        sql.execute(
            "UPDATE annotations SET spans = new_packed_spans(spans), "
            "checked = new_checked(checked) WHERE instr(spans || checked, ?)",
            (rows.pack(was),),
        )
        sql.execute("UPDATE sentences SET marks = new_marks(marks) WHERE marks IS NOT NULL")
        project.values.restamp_corpus()
