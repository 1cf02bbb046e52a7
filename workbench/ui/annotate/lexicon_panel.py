"""The Lexicon tab: look a word up, and tick the tags that it may have."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem

from workbench.features.annotate.search import sentences_with_word
from workbench.features.annotate.word_list import import_word_lists
from workbench.features.annotate.word_table import word_table
from workbench.formats.inputs import find_inputs
from workbench.lexicon.lexicon import Lexicon
from workbench.reporting.figures import Table
from workbench.store.changes import Change, Topic
from workbench.ui.panel import Panel
from workbench.ui.session import Session
from workbench.ui.widgets.cards import Card, OrEmpty
from workbench.ui.widgets.controls import action, button, column, field, icon_button, row, split
from workbench.ui.widgets.file_dialogs import ask_to_open
from workbench.ui.widgets.table_view import TableView

_Check = Qt.CheckState
_KINDS = {"Word lists": ".csv .tsv .txt .xlsx .ods"}


class LexiconPanel(Panel):
    watches = frozenset({Topic.TAGSET, Topic.ANNOTATIONS})

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._lexicon: Lexicon | None = None
        self._loader, self._searcher = self.worker("Reading the lexicon"), self.worker()
        self._finder = self.worker("Searching the corpus")
        self.search = field("A word, its first letters, or a pattern such as *ing", "magnify")
        self._edited_only = QCheckBox("Edited words only")
        self.words, self.tags = TableView("Words", wide_column=1), QListWidget()
        self.tags.setAccessibleName("Tags of the word")
        self.tags.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._reset = action(self, "Reset", partial(self._store, ()), "", "restore")
        self.import_action = action(
            self, "Import a word list…", self._import_list, "", "tray-arrow-up"
        )
        self._importer = self.worker("Importing the word list")
        self._editor = OrEmpty(self.tags, "tag-multiple-outline")
        self._card = Card("Tags", self._editor, button(self._reset))
        controls = row(self.search, self._edited_only, grow=self.search)
        body = column(controls, self.notice, self.words, grow=self.words)
        listing = Card(
            "Lexicon", body, button(self.import_action), icon_button(self.words.export_action)
        )
        self.setLayout(column(split("lexicon", {listing: 55, self._card: 45})))
        self.focus_target = self.search
        self.search.textChanged.connect(self._search)
        self._edited_only.toggled.connect(self._search)
        self.words.selection_changed.connect(self._show_word)
        self.words.cell_opened.connect(self._show_sentences)
        self.tags.itemChanged.connect(self._tick, Qt.ConnectionType.QueuedConnection)
        session.changed.connect(self._follow_edits)
        self._show_word()

    @property
    def _word(self) -> str | None:
        return next(iter(self.words.selected_keys), None)

    def refresh(self) -> None:
        project = self.project
        self._loader.run(
            lambda: project.lexicon().including(project.sentences.annotated()), self._take
        )

    def _take(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._search()

    def _follow_edits(self, change: Change) -> None:
        if Topic.TAGSET in change.topics:
            self._lexicon = None
        elif Topic.LEXICON in change.topics and self._lexicon is not None:
            self._take(replace(self._lexicon, edits=self.project.lexicon_edits))

    def _search(self) -> None:
        if self._lexicon is not None:
            sought = self.search.text(), self._edited_only.isChecked()
            self._searcher.run(partial(word_table, self._lexicon, *sought), self._show)

    def _show(self, table: Table) -> None:
        self.words.show_table(table)
        if table.rows and (self._word is None or self.search.hasFocus()):
            self.words.select([0], quietly=True)
        self._show_word()

    def _show_word(self) -> None:
        word, lexicon, place = self._word, self._lexicon, self.tags.currentRow()
        self._reset.setEnabled(bool(word and lexicon and lexicon.folded(word) in lexicon.edited))
        self._card.title.setText("Tags" if word is None else f"Tags of “{word}”")
        if word is None or lexicon is None:
            self._editor.say("No word is chosen", "Choose or type one, and tick its tags")
            return
        self.tags.clear()
        for tag in lexicon.tagset.tags:
            item = QListWidgetItem(tag.title)
            ticked = tag.name in lexicon.candidates(word)
            item.setCheckState(_Check.Checked if ticked else _Check.Unchecked)
            self.tags.addItem(item)
        self.tags.setCurrentRow(place)
        self._editor.fill()

    def _tick(self) -> None:
        names = enumerate(self.project.tagset.names)
        if ticked := [
            name for n, name in names if self.tags.item(n).checkState() == _Check.Checked
        ]:
            self._store(tuple(ticked))
        else:
            self.notice.say("A word needs at least one tag", "warning")
            self._show_word()

    def _store(self, tags: tuple[str, ...]) -> None:
        self.notice.clear()
        if self._word is not None:
            with self.notice.catching():
                self.project.set_word_tags(self._word, tags)

    def _import_list(self) -> None:
        if paths := ask_to_open(self, "Import a word list", _KINDS):
            self.notice.clear()
            work = partial(import_word_lists, self.project, find_inputs(paths))
            self.session.edit(self._importer, work, lambda report: self.notice.say(str(report)))

    def _show_sentences(self) -> None:
        word = self._word
        work = partial(sentences_with_word, self.project, word or "")
        self._finder.run(work, partial(self.session.show_sentences, f"Sentences with “{word}”"))
