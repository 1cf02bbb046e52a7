"""Giving the word at the cursor a tag, and adding that tag to the lexicon."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QCursor

from workbench.features.annotate.presumed_tags import is_punctuation
from workbench.ui.annotate.draft_keeper import DraftEdit
from workbench.ui.annotate.draft_view import DraftView
from workbench.ui.panel import Panel
from workbench.ui.widgets.controls import action


class Tagging(QObject):
    def __init__(self, panel: Panel, view: DraftView, mark: Callable[[DraftEdit], None]) -> None:
        super().__init__(panel)
        self._session, self._notice, self._mark = panel.session, panel.notice, mark
        self._view, self._menu = view.sentence, view.tags.menu
        self._offer: tuple[QAction, str] | None = None  # to add a tag, and the notice's text
        view.tags.picked.connect(self.give)
        view.sentence.tag_clicked.connect(lambda: self._menu.popup(QCursor.pos()))

    def give(self, tag: str) -> None:
        index, suggester = self._view.cursor_word, self._session.in_use.suggester
        self._mark(lambda draft: draft.marking(lambda marks: marks.with_tag(index, tag)))
        if suggester and self._view.shown.words and not self._notice.text:
            word = self._view.shown.words[index]
            # A word that is new to the lexicon gets its entry when the sentence is learned.
            if suggester.lexicon.knows(word) and tag not in suggester.lexicon.candidates(word):
                add = action(self._notice, "Add it", partial(self._add, word, tag))
                text = f"The lexicon lacks {tag} for “{word}”. Ctrl+L adds it."
                self._notice.say(text, remedy=add)
                self._offer = add, self._notice.text

    def give_and_move_on(self, tag: str) -> None:
        """The cursor passes over punctuation that has its tag."""
        self.give(tag)
        shown, here = self._view.shown, self._view.cursor_word
        if shown.words and shown.tags[here] == tag:
            later = range(here + 1, len(shown.words))
            stops = (n for n in later if not (is_punctuation(shown.words[n]) and shown.tags[n]))
            self._view.move_cursor(next(stops, len(shown.words) - 1))

    def pop_up_tags(self) -> None:
        view = self._view
        self._menu.popup(view.canvas.mapToGlobal(view.word_centre(view.cursor_word)))

    def add_shown(self) -> None:
        """Add the tag that the notice offers to add, or else that of the word at the cursor."""
        shown, index = self._view.shown, self._view.cursor_word
        if self._offer and self._offer[1] == self._notice.text:
            self._offer[0].trigger()
        elif tag := shown.tags[index]:
            self._add(shown.words[index], tag)

    def _add(self, word: str, tag: str) -> None:
        if (suggester := self._session.in_use.suggester) is not None:
            with self._notice.catching():
                tags = (*suggester.lexicon.candidates(word), tag)
                self._session.project.set_word_tags(word, tags)
                self._notice.say(f"“{word}” can now be {tag}.", "good")
