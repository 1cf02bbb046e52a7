"""The commands that change a sentence's words."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QInputDialog

from workbench.core.errors import WorkbenchError
from workbench.core.wording import counted
from workbench.corpus import editing
from workbench.corpus.sentence import Sentence
from workbench.features.annotate.draft import Draft
from workbench.features.annotate.repeated_split import (
    WordSplit,
    sentences_to_split,
    split_everywhere,
)
from workbench.features.annotate.revising import revise
from workbench.languages import get_language
from workbench.ui.annotate.marking import Marking
from workbench.ui.widgets.controls import action, icon_button


class TextEdits(QObject):
    def __init__(self, marking: Marking) -> None:
        super().__init__(marking)
        self._marking, self._project = marking, marking.project
        self._view = marking.view.sentence
        self._finder, self._splitter = marking.worker(), marking.worker("Splitting words")
        self._last_split: WordSplit | None = None
        self.commands = [
            self._command("&Edit the text…", self._rewrite, "F2", "form-textbox"),
            self._command("Split the &word…", self._split_word, "Ctrl+K"),
            marking.command("&Repeat that split everywhere", self._repeat_split, "Ctrl+Alt+K"),
            self._command("&Merge with the next word", self._merge_words, "Ctrl+J"),
            self._command(
                "&Split the sentence here", self._split_sentence, "Ctrl+Shift+K", "content-cut"
            ),
            self._command("Merge with the &next sentence", self._merge_sentences, "Ctrl+Shift+J"),
            self._command("&Delete the sentence", self._delete, "Ctrl+Del", "trash-can-outline"),
        ]
        marking.view.top.add_tools(
            *(icon_button(c) for c in self.commands if not c.icon().isNull())
        )

    def _command(
        self, text: str, do: Callable[[int, Sentence], None], keys: str, icon_name: str = ""
    ) -> QAction:
        def run(draft: Draft) -> None:
            self._marking.notice.clear()
            do(draft.sentence.id or 0, draft.sentence)

        return self._marking.command(text, run, keys, icon_name)

    def _ask(self, title: str, prompt: str, text: str) -> str | None:
        dialog = QInputDialog(self._marking)
        dialog.setWindowTitle(title)
        dialog.setLabelText(prompt)
        dialog.setTextValue(text)
        dialog.resize(min(360 + 6 * len(text), 1000), 0)
        answer = dialog.textValue().strip() if dialog.exec() else None
        dialog.deleteLater()
        return None if answer == text else answer

    def _rewrite(self, number: int, old: Sentence) -> None:
        text = self._ask("Edit the text", "The marks that still apply are kept.", old.written)
        if text is not None:
            model = self._marking.session.in_use.model
            language = model.lexicon.language if model else get_language(self._project.language)
            typed = language.splitter.sentence(text)
            revise(self._project, [number], editing.rewrite(old, typed), "Edit text")

    def _split_word(self, number: int, old: Sentence) -> None:
        index = self._view.cursor_word
        prompt = "Put a space where the word divides, or give a contraction's words as de + le."
        text = self._ask("Split the word", prompt, old.words[index])
        if text is not None:
            revise(
                self._project, [number], editing.split_word(old, index, text.split()), "Split word"
            )
            self._view.move_cursor(index)
            split = WordSplit(old.words[index], tuple(text.split()), self._project.language)
            self._last_split = split
            work = partial(sentences_to_split, self._project, split)
            self._finder.run(work, lambda ids: self._offer_split(split, *ids))

    def _offer_split(self, split: WordSplit, plain: list[int], annotated: list[int]) -> None:
        notice, offers = self._marking.notice, list[QAction]()
        if clitic := split.proclitic or split.enclitic:
            text = f"“{clitic}” is joined to a word in "
        else:
            text = f"“{split.word}” is still whole in "
        text += counted(len(plain) + len(annotated))
        if plain:
            title = "Split everywhere" if not annotated else "Split the rest"
            split_plain = partial(self._split_in, split, plain)
            offers.append(action(notice, f"{title}  (Ctrl+Alt+K)", split_plain))
        if annotated:
            text += f", {len(annotated):,} of them annotated. A word that is split loses its tag"
            split_all = partial(self._split_in, split, plain + annotated)
            offers.append(action(notice, "Split all", split_all))
        if offers:
            notice.say(text, "accent", *offers)

    def _repeat_split(self, _: Draft) -> None:
        """Annotated sentences are left as they are: the notice has a button for those."""
        if (split := self._last_split) is None:
            raise WorkbenchError("split one word first, with Ctrl+K")
        work = partial(sentences_to_split, self._project, split)
        self._finder.run(work, lambda ids: self._split_in(split, ids[0]))

    def _split_in(self, split: WordSplit, ids: Sequence[int]) -> None:
        session, index = self._marking.session, self._view.cursor_word

        def done(count: int) -> None:
            self._view.move_cursor(index)
            session.say(f"Split {counted(count, 'word')}. Undo joins them again.")

        self._marking.notice.clear()
        if ids:
            session.edit(self._splitter, partial(split_everywhere, self._project, split, ids), done)
        else:
            self._marking.notice.say("No such word is left in a sentence that is not annotated")

    def _merge_words(self, number: int, old: Sentence) -> None:
        index = self._view.cursor_word
        revise(self._project, [number], editing.merge_words(old, (index, index + 2)), "Merge words")
        self._view.move_cursor(index)

    def _split_sentence(self, number: int, old: Sentence) -> None:
        parts = editing.split_sentence(old, self._view.cursor_word)
        revise(self._project, [number], parts, "Split sentence")

    def _merge_sentences(self, number: int, old: Sentence) -> None:
        store = self._project.sentences
        place = store.catalogue.place(number) or 0
        if place + 1 == len(store):
            raise WorkbenchError("no sentence follows this one")
        following = int(store.catalogue.ids[place + 1])
        parts = editing.merge_sentences(old, store[following])
        revise(self._project, [number, following], parts, "Merge sentences")

    def _delete(self, number: int, _: Sentence) -> None:
        self._project.sentences.delete([number])
        self._marking.session.say("Deleted the sentence. Undo brings it back.")
