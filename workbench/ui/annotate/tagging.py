"""Giving the word at the cursor a tag, and adding that tag to the lexicon."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QCursor

from workbench.ui.annotate.draft_keeper import DraftEdit
from workbench.ui.annotate.draft_view import DraftView
from workbench.ui.panel import Panel
from workbench.ui.widgets.controls import action


class Tagging(QObject):
    def __init__(self, panel: Panel, view: DraftView, mark: Callable[[DraftEdit], None]) -> None:
        super().__init__(panel)
        self._session, self._notice, self._mark = panel.session, panel.notice, mark
        self._view, self._menu = view.sentence, view.tags.menu
        view.tags.picked.connect(self.give)
        view.sentence.tag_clicked.connect(lambda: self._menu.popup(QCursor.pos()))

    def give(self, tag: str) -> None:
        index, suggester = self._view.cursor_word, self._session.in_use.suggester
        self._mark(lambda draft: draft.marking(lambda marks: marks.with_tag(index, tag)))
        if suggester and self._view.shown.words and not self._notice.text:
            word = self._view.shown.words[index]
            if tag not in suggester.lexicon.candidates(word):
                add = action(self._notice, "Add it", partial(self._add, word, tag))
                text = f"The lexicon lacks {tag} for “{word}”. Ctrl+L adds it."
                self._notice.say(text, remedy=add)

    def pop_up_tags(self) -> None:
        view = self._view
        self._menu.popup(view.canvas.mapToGlobal(view.word_centre(view.cursor_word)))

    def add_shown(self) -> None:
        shown, index = self._view.shown, self._view.cursor_word
        if tag := shown.tags[index]:
            self._add(shown.words[index], tag)

    def _add(self, word: str, tag: str) -> None:
        if (suggester := self._session.in_use.suggester) is not None:
            with self._notice.catching():
                tags = (*suggester.lexicon.candidates(word), tag)
                self._session.project.set_word_tags(word, tags)
                self._notice.say(f"“{word}” can now be {tag}.", "good")
