"""The sentences behind a number, point, cell or tuple, in a drawer under the workspace."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QWidget

from workbench.core.wording import counted
from workbench.services.mistake import Mistake
from workbench.ui.make_rule_action import make_rule_action
from workbench.ui.session import Evidence, Session
from workbench.ui.widgets.cards import Card
from workbench.ui.widgets.controls import action, button, icon_button, label
from workbench.ui.widgets.sentence_list import SentenceList


class Drawer(Card):
    def __init__(self, session: Session) -> None:
        self.sentences = SentenceList("Sentences behind the choice", trail=8)
        self._count = label(role="muted")
        super().__init__("Sentences", self.sentences, self._count)
        self._session = session
        self._evidence: Evidence | None = None
        self._opener: QWidget | None = None
        self._put_away: dict[QWidget | None, tuple[Evidence, int, QWidget | None]] = {}
        self._open = action(self, "Open in Annotate", self._open_current, "", "pencil-outline")
        close = action(self, "Close the sentences", self.dismiss, "Esc", "close", local=True)
        self.make_rule = make_rule_action(self, session, self._mistake)
        self._make_rule_button = button(self.make_rule)
        self.sentences.row_chosen.connect(self._offer_rule)
        self.add_tools(self._make_rule_button, button(self._open), icon_button(close))
        self.sentences.row_opened.connect(self._open_current)
        session.evidence_wanted.connect(self._present)
        self.hide()

    def dismiss(self) -> None:
        self.hide()
        if self._opener is not None and self._opener.isVisible():
            self._opener.setFocus()

    def follow(self, left: QWidget | None, entered: QWidget) -> None:
        """Each workspace keeps its open list, and the place in it, while another is shown."""
        if self._evidence is not None and not self.isHidden():
            self._put_away[left] = self._evidence, self.sentences.current or 0, self._opener
        self.hide()
        if entered in self._put_away:
            evidence, row, self._opener = self._put_away.pop(entered)
            self._list(evidence, row)

    def _present(self, evidence: Evidence) -> None:
        if not self.isAncestorOf(focused := QApplication.focusWidget() or self):
            self._opener = focused
        self._list(evidence, 0)

    def _list(self, evidence: Evidence, row: int) -> None:
        self._evidence = evidence
        count = len(evidence.ids)
        self.title.setText(evidence.title)
        self._count.setText(f"{counted(count)}  ")
        self._open.setEnabled(any(number is not None for number in evidence.ids))
        self.sentences.show_rows(count, evidence.row)
        self.sentences.select(row)
        self._make_rule_button.setVisible(evidence.mistake is not None)
        self._offer_rule()
        self.show()
        self.sentences.setFocus(Qt.FocusReason.OtherFocusReason)

    def _mistake(self) -> Mistake | None:
        find, row = self._evidence and self._evidence.mistake, self.sentences.current
        return find(row) if find and row is not None else None

    def _offer_rule(self) -> None:
        self.make_rule.setEnabled(self._mistake() is not None)

    def _open_current(self) -> None:
        if self._evidence is not None and (row := self.sentences.current) is not None:
            number = self._evidence.ids[row]
            if number is not None:
                self._session.open_sentence(number)
