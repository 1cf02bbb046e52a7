"""The Parse workspace: parse a text or the whole corpus, and look after the model in use."""

from collections.abc import Sequence

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QTabWidget

from workbench.ui.panel import Workspace
from workbench.ui.parse.corpus_panel import CorpusPanel
from workbench.ui.parse.model_panel import ModelPanel
from workbench.ui.parse.text_panel import TextPanel
from workbench.ui.session import Session
from workbench.ui.widgets.controls import action, column
from workbench.ui.widgets.label_chooser import LabelChooser


class ParseWorkspace(Workspace):
    name = "Parse"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.text, self.corpus = TextPanel(session), CorpusPanel(session)
        self.model, self.tabs = ModelPanel(session), QTabWidget()
        self.tabs.setAccessibleName("Parts of the Parse workspace")
        for title, panel in ("Text", self.text), ("Corpus", self.corpus), ("Model", self.model):
            self.tabs.addTab(panel, title)
        self.tabs.setCornerWidget(LabelChooser(session))
        self.setLayout(column(self.tabs))
        self.focus_target = self.text
        self._analyse = action(self, "&Analyse the corpus", self._start_analysis, "F5", "play")
        self.tabs.currentChanged.connect(self._follow_tab)
        session.model_wanted.connect(self.model.reveal)

    def commands(self) -> Sequence[QAction | None]:
        return [*self.text.commands, None, self._analyse, self.model.go_back]

    def other_keys(self) -> dict[str, str]:
        return {
            "1 to 9": "Choose an alternative",
            "Shift+Left or Right": "Ask why not this span; or drag over its words",
            "1 or 2, in Corpus": "Store the earlier or the latest parse as checked",
        }

    def _follow_tab(self) -> None:
        self.focus_target = self.tabs.currentWidget()
        self.setFocus()

    def _start_analysis(self) -> None:
        self.corpus.reveal()
        self.corpus.analyse.trigger()
