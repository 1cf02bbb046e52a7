"""The Why card: a few plain reasons, with the whole table of weights one click further."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QStackedWidget

from workbench.core.direction import is_right_to_left
from workbench.features.parse.alternatives import Alternatives
from workbench.ui.widgets.cards import Card
from workbench.ui.widgets.controls import action, button, column, icon_button, label
from workbench.ui.widgets.table_view import TableView


class Why(Card):
    words_changed = Signal()

    def __init__(self) -> None:
        self.verdict, self.reasons = label(wrap=True), QListWidget()
        self.weights, self._pages = TableView("Weights that separate the two"), QStackedWidget()
        super().__init__("Why", column(self.verdict, self._pages, grow=self._pages, gap=4))
        self._explained: Alternatives | None = None
        self.reasons.setWordWrap(True)
        # Qt wraps an item as if it had no padding at its sides, and then cuts off its last line.
        self.reasons.setStyleSheet("::item { padding-left: 0; padding-right: 0; }")
        self.reasons.setAccessibleName("Reasons")
        self.reasons.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.reasons.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.reasons.setResizeMode(QListWidget.ResizeMode.Adjust)
        self._pages.addWidget(self.reasons)
        self._pages.addWidget(self.weights)
        self.turn = action(self, "All &weights, or the reasons", self._turn)
        self.turn_button = button(self.turn, "All weights")
        self._export = icon_button(self.weights.export_action)
        self.add_tools(self._export, self.turn_button)
        self._export.hide()
        self.reasons.itemSelectionChanged.connect(self.words_changed)

    @property
    def words(self) -> frozenset[int]:
        """The words that the selected reason is about or, with none selected, those of all."""
        reasons = self._explained.reasons if self._explained else ()
        selected = [reasons[index.row()] for index in self.reasons.selectedIndexes()]
        return frozenset(word for reason in selected or reasons for word in reason.words)

    def show_reasons(self, explained: Alternatives) -> None:
        self.reasons.clear()
        self._explained = explained
        self.verdict.setText(_isolated(explained.verdict))
        for reason in explained.reasons:
            self.reasons.addItem(
                f"{_isolated(reason.text)}: {f'{reason.value:+.1f}'.replace('-', '−')}"
            )
        self.weights.show_table(explained.table)

    def _turn(self) -> None:
        all_weights = self._pages.currentWidget() is self.reasons
        self._pages.setCurrentWidget(self.weights if all_weights else self.reasons)
        self._export.setVisible(all_weights)
        self.turn_button.setText("Reasons" if all_weights else "All weights")


def _isolated(text: str) -> str:
    """Isolate right-to-left quotations, so that they do not reorder the words round them."""
    if not is_right_to_left([letter for letter in text if not letter.isascii()]):
        return text
    return "\u200e" + text.replace("“", "“\u2068").replace("”", "\u2069”")
