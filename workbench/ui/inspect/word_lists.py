"""The lists of words that rules name as `$name`."""

from PySide6.QtWidgets import QPlainTextEdit

from workbench.features.inspect import curation
from workbench.grammar.rule_file import list_text
from workbench.grammar.vocabulary import LIST_PREFIX
from workbench.store.changes import Topic
from workbench.ui.panel import Panel
from workbench.ui.session import Session
from workbench.ui.widgets.controls import (
    STRETCH,
    action,
    button,
    choice,
    choose,
    chosen,
    column,
    field,
    label,
    offer,
    row,
)

_UNSAVED = "the word list"
_HINT = "A rule names a list with $, as in $modals in subject. Letter case does not matter."


class WordListsPanel(Panel):
    watches = frozenset({Topic.RULES})

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.lists, self.name = choice("Word list", {"New list": None}), field("Name, as modals")
        self.words = QPlainTextEdit(placeholderText="Words, between spaces or commas")
        self.words.setAccessibleName("Words")
        self.words.setTabChangesFocus(True)
        self.save = action(self, "Save list", self._save, "Ctrl+Return", local=True)
        self.delete = action(self, "Delete list", self._delete, "", "delete-outline")
        names = row(self.lists, self.name, grow=self.name)
        buttons = row(button(self.save, primary=True), button(self.delete), STRETCH)
        hint = label(_HINT, "caption", wrap=True)
        self.setLayout(column(self.notice, names, self.words, hint, buttons, grow=self.words))
        self.lists.currentIndexChanged.connect(self._show)
        self._show()

    def refresh(self) -> None:
        shown = chosen(self.lists)
        named = {LIST_PREFIX + each.name: each for each in self.project.rules.word_lists}
        offer(self.lists, {"New list": None, **named})
        if chosen(self.lists) != shown:  # Otherwise what is being typed stays.
            self._show()

    def _show(self) -> None:
        shown = chosen(self.lists)
        self.notice.clear()
        self.session.unsaved.discard(_UNSAVED)
        self.name.setText(shown.name if shown else "")
        self.name.setEnabled(shown is None)
        self.words.setPlainText(list_text(shown) if shown else "")
        self.delete.setEnabled(shown is not None)

    def _save(self) -> None:
        name, words, is_new = self.name.text(), self.words.toPlainText(), not chosen(self.lists)
        with self.notice.catching():
            self.session.unsaved.add(_UNSAVED)
            saved = curation.put_word_list(self.project, name, words, replacing=not is_new)
            self.session.unsaved.discard(_UNSAVED)
            self.notice.clear()
            self.refresh()
            choose(self.lists, saved)
            self.session.say(f"Saved {LIST_PREFIX}{saved.name}")

    def _delete(self) -> None:
        with self.notice.catching():
            curation.remove_word_list(self.project, self.name.text())
