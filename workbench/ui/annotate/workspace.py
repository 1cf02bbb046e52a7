"""The Annotate workspace: the annotator, and the tabs that look after the corpus."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLabel, QTabWidget

from workbench.ui.annotate.annotator import Annotator
from workbench.ui.annotate.colleagues_panel import ColleaguesPanel
from workbench.ui.annotate.lexicon_panel import LexiconPanel
from workbench.ui.annotate.tagset_panel import TagsetPanel
from workbench.ui.panel import Workspace
from workbench.ui.session import Session
from workbench.ui.widgets.controls import column


class AnnotateWorkspace(Workspace):
    name = "Annotate"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.annotator, self.colleagues = Annotator(session), ColleaguesPanel(session)
        self.lexicon, self.tagset = LexiconPanel(session), TagsetPanel(session)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Parts of the Annotate workspace")
        titles = ("Sentences", "Annotators", "Lexicon", "Tagset")
        panels = (self.annotator, self.colleagues, self.lexicon, self.tagset)
        for title, panel in zip(titles, panels, strict=True):
            self.tabs.addTab(panel, title)
        self.tabs.currentChanged.connect(self._pass_focus)
        self.setLayout(column(self.tabs))
        # Qt gives the focus to the nearest ancestor that takes it, so a click on anything but a
        # text field or a table returns the keys to the sentence.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.focus_target = self.annotator
        for text in self.annotator.findChildren(QLabel):
            text.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def commands(self) -> Sequence[QAction | None]:
        return [*self.annotator.commands, None, self.colleagues.import_action]

    def other_keys(self) -> dict[str, str]:
        keys = {
            "1 to 9": "Choose an alternative",
            "Left, Right, Home, End": "Move from word to word",
            "Shift+Left or Right": "Stretch the subject, or select words for a label; or drag",
            "Double click": "Make the word the head",
            "Drag a word, in a tree": "Attach it to the word that it is dropped on",
            "Ctrl+Tab": "Next tab",
            "1 or 2, under Annotators": "Keep mine, or take theirs",
        }
        tags = self.project.tagset.tags
        return keys | {tag.key.upper(): f"Tag the word as {tag.name}" for tag in tags if tag.key}

    def _pass_focus(self) -> None:
        self.focus_target = self.tabs.currentWidget()
        if not self.tabs.tabBar().hasFocus():
            self.setFocus()
