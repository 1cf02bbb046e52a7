"""Making, changing and removing a user's own labels, and with them their spans."""

from workbench.corpus.labels import Label
from workbench.grammar.rule_editing import relabelling
from workbench.store.changes import Topic
from workbench.store.project import Project
from workbench.store.renaming import rename_label
from workbench.store.sentences import CORPUS


def add_label(project: Project, label: Label) -> None:
    """The new label is shown from now on, beside any that are shown already."""
    with project.history.edit(f"Make the label {label.name}", Topic.LABELS):
        project.labels.set_own((*project.labels.own, label))
        project.labels.show((*project.labels.shown, label.name))


def change_label(project: Project, was: str, label: Label | None) -> None:
    """Replace the label named `was`, in its spans and rules too. `None` removes them all."""
    name, labels = label.name if label else None, project.labels
    step = f"{'Edit' if label else 'Remove'} the label {was}"
    topics = (Topic.LABELS,) if name == was else (*CORPUS, Topic.NOTES, Topic.RULES)
    with project.history.edit(step, *topics, bulky=name != was):
        shown = [name if old == was else old for old in labels.shown]
        changed = (label if old.name == was else old for old in labels.own)
        labels.set_own(list(filter(None, changed)))
        if not labels.trees:
            labels.show(filter(None, shown))
        if name != was:
            rename_label(project.database, was, name)
            project.values.restamp_corpus()
            project.set_rules(relabelling(project.rules, was, name))
