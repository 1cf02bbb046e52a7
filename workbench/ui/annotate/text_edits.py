"""The commands that change a sentence's words."""

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QInputDialog

from workbench.core.errors import WorkbenchError
from workbench.corpus import editing
from workbench.corpus.sentence import Sentence
from workbench.features.annotate.draft import Draft
from workbench.features.annotate.revising import revise
from workbench.languages import get_language
from workbench.ui.annotate.marking import Marking
from workbench.ui.widgets.controls import icon_button


class TextEdits(QObject):
    def __init__(self, marking: Marking) -> None:
        super().__init__(marking)
        self._marking, self._project = marking, marking.project
        self._view = marking.view.sentence
        self.commands = [
            self._command("&Edit the text…", self._rewrite, "F2", "form-textbox"),
            self._command("Split the &word…", self._split_word, "Ctrl+K"),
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
