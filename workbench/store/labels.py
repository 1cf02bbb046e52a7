"""The project's labels, and which of them the user works on."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple

from workbench.corpus.checked import TREE
from workbench.corpus.labels import BUILT_IN, Label, TreeWork, check_labels, new_label
from workbench.corpus.spans import CLAUSE_LABELS
from workbench.store.changes import Topic
from workbench.store.history import History
from workbench.store.values import Values


class Labels:
    def __init__(self, values: Values, history: History) -> None:
        self._values, self._history = values, history

    @property
    def own(self) -> tuple[Label, ...]:
        return self._values.decoded("labels", lambda rows: tuple(Label(*r) for r in rows or ()))

    @property
    def all(self) -> tuple[Label, ...]:
        return BUILT_IN + self.own

    @property
    def shown(self) -> tuple[str, ...]:
        """The names of those that are shown and worked on. None means the main subject alone."""
        chosen = self._values.decoded("labels shown", lambda names: frozenset(names or ()))
        return tuple(label.name for label in self.all if label.name in chosen)

    @property
    def trees(self) -> TreeWork:
        return self._values.decoded("trees shown", lambda number: TreeWork(number or 0))

    @property
    def parts(self) -> tuple[str, ...]:
        """What a sentence must be checked for, to be done. None means the main subject alone."""
        return (TREE,) if self.trees else self.shown

    def show(self, names: Iterable[str]) -> None:
        """Work on the spans of these labels, and on no trees."""
        self._choose(names, TreeWork.NONE)

    def show_trees(self, work: TreeWork = TreeWork.ARCS) -> None:
        """Work on trees. The subject, verb and object of every clause follow from them."""
        self._choose(CLAUSE_LABELS, work)

    def _choose(self, names: Iterable[str], trees: TreeWork) -> None:
        with self._history.edit("Choose labels", Topic.LABELS):
            self._values.put("labels shown", sorted(names))
            self._values.put("trees shown", int(trees))

    def set_own(self, labels: Sequence[Label]) -> None:
        """For use inside an edit that also keeps the spans in step."""
        check_labels((*BUILT_IN, *labels))
        self._values.put("labels", [astuple(label) for label in labels])

    def include(self, names: Iterable[str]) -> None:
        """Make those that the project lacks. For use inside an edit."""
        for name in sorted(set(names) - {label.name for label in self.all}):
            self.set_own((*self.own, new_label(name, self.all)))
