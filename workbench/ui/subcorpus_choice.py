"""The drop-down of a project's subcorpora, for any workspace."""

from PySide6.QtCore import Qt, Signal

from workbench.services.subcorpora import Subcorpus, subcorpora
from workbench.store.changes import Change, Topic
from workbench.ui.session import Session
from workbench.ui.widgets.controls import chosen, offer, tooltip
from workbench.ui.widgets.eliding import DropDown

_ABOUT = "Subcorpus. Make one in Study, under Documents"


class SubcorpusChoice(DropDown):
    changed = Signal()  # another was chosen, or the chosen one was edited or deleted

    def __init__(self, session: Session, hide_if_none: bool = False) -> None:
        """With `hide_if_none`, it takes no room until the project has a subcorpus."""
        super().__init__("Subcorpus")
        self._project, self._hide_if_none = session.project, hide_if_none
        self.setToolTip(tooltip(_ABOUT))
        self._list()
        self.currentIndexChanged.connect(self.changed)
        session.changed.connect(self._note)

    @property
    def subcorpus(self) -> Subcorpus | None:
        """`None` is the whole corpus."""
        found: Subcorpus | None = chosen(self)
        return found

    def choose(self, name: str | None) -> bool:
        """Returns whether there is one of that name."""
        place = 0 if name is None else self.findText(_title(name))
        self.setCurrentIndex(max(place, 0))
        return place >= 0

    def _list(self) -> None:
        saved = subcorpora(self._project).values()
        offer(self, {"Whole corpus": None} | {_title(each.name): each for each in saved})
        for place, each in enumerate(saved, 1):
            self.setItemData(place, tooltip(str(each)), Qt.ItemDataRole.ToolTipRole)
        if self._hide_if_none and (not saved or self.parentWidget() is not None):
            self.setVisible(bool(saved))

    def _note(self, change: Change) -> None:
        if Topic.SUBCORPORA in change.topics:
            before = self.subcorpus
            self._list()
            if self.subcorpus != before:
                self.changed.emit()


def _title(name: str) -> str:
    return f"In {name}"
