"""Choosing the lab's text: its source, its categories and which sentences are kept."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox

from workbench.corpus.sentence import MAX_WORDS
from workbench.features.predict.reading import MAX_STREAM
from workbench.features.predict.source import PROJECT, READER, TextSource
from workbench.formats.registry import readable_suffixes
from workbench.models.sequence.settings import CATS_SUFFIX, TAGSET, TEN, PredictionFilter
from workbench.models.sequence.text import Text
from workbench.store.changes import Topic
from workbench.ui.panel import Panel
from workbench.ui.session import Session
from workbench.ui.widgets.cards import Card
from workbench.ui.widgets.controls import (
    action,
    boxed,
    choice,
    choose,
    chosen,
    column,
    form,
    icon_button,
    label,
    number,
    offer,
    row,
)
from workbench.ui.widgets.file_dialogs import ask_to_open

_FROM_FILE = "From a file…"


class DataForm(Panel):
    watches = frozenset({Topic.SENTENCES, Topic.ANNOTATIONS, Topic.TAGSET, Topic.PARSING_MODEL})
    text_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.text: Text | None = None  # none while it is being read, or cannot be
        self._usual = PredictionFilter()
        self._origins = {TextSource(path).name: path for path in (READER, PROJECT)}
        self._schemes = {"The paper's ten": TEN, "The tagset's own": TAGSET}
        self.origin, self.document = choice("Text", self._origins), choice("Document", {})
        self.categories = choice("Categories", {**self._schemes, _FROM_FILE: None})
        self.shortest = number("Fewest words", PredictionFilter.shortest, 1, MAX_WORDS)
        self.longest = number("Most words", PredictionFilter.longest or 0, 0, MAX_WORDS)
        self.longest.setSpecialValueText("any")
        self.first = number("Sentences", 0, 0, MAX_STREAM)
        self.first.setSpecialValueText("all that qualify")
        self.first.setPrefix("the first ")
        self.relatives = QCheckBox("Keep relative clauses")
        self.open_file = action(
            self, "Open a text…", self._ask_for_text, "Ctrl+Shift+O", "folder-open-outline"
        )
        self.correct = action(
            self, "Correct its tags in Annotate", self._correct, "", "pencil-outline"
        )
        self._reader, self._adder = self.worker("Reading the text"), self.worker("Adding the text")
        self._lay_out()
        self._connect()

    @property
    def source(self) -> TextSource:
        """Raises `WorkbenchError` if the filters contradict each other."""
        lengths = self.shortest.value(), self.longest.value() or None
        selection = PredictionFilter(
            *lengths, self.relatives.isChecked(), self.first.value() or None
        )
        path = chosen(self.origin)
        document = chosen(self.document) if path == PROJECT else None
        return TextSource(path, document, chosen(self.categories) or TEN, selection)

    def use_file(self, path: Path) -> None:
        self._origins[path.name] = str(path.resolve())
        offer(self.origin, self._origins)
        choose(self.origin, self._origins[path.name])
        self._note_origin()

    def refresh(self) -> None:
        self._offer_documents()
        has_words = TextSource(chosen(self.origin)).has_words
        for part in self.correct, self.relatives:
            part.setEnabled(has_words)
        self.notice.clear()
        self._reader.stop()
        self.text = None
        source = self.source
        self._reader.run(lambda: source.read(self.project), self._take)

    def _lay_out(self) -> None:
        words = row(self.shortest, label("to", "muted"), self.longest, grow=self.longest, gap=4)
        self._fields = form(
            {
                "Text": self.origin,
                "Document": self.document,
                "Categories": self.categories,
                "Words": boxed(words),
                "Sentences": self.first,
                "": self.relatives,
            }
        )
        tools = map(icon_button, (self.correct, self.open_file))
        self.setLayout(column(Card("Data", column(self._fields, self.notice), *tools)))

    def _connect(self) -> None:
        self.origin.activated.connect(self._note_origin)
        self.document.activated.connect(self.invalidate)
        self.categories.activated.connect(self._note_scheme)
        self.relatives.toggled.connect(self.invalidate)
        for box in self.shortest, self.longest, self.first:
            box.setKeyboardTracking(False)
            box.valueChanged.connect(self.invalidate)
        self._reader.failed.connect(self.text_changed)

    def _offer_documents(self) -> None:
        in_project = chosen(self.origin) == PROJECT
        self._fields.setRowVisible(self.document, in_project)
        names = self.project.sentences.catalogue.documents if in_project else []
        offer(self.document, {"All documents": None} | {name: name for name in names if name})

    def _take(self, text: Text) -> None:
        self.text = text
        self.text_changed.emit()

    def _note_origin(self) -> None:
        """The paper's filter suits the reader. Of any other text it would leave very little."""
        usual = (
            PredictionFilter() if chosen(self.origin) == READER else PredictionFilter(1, None, True)
        )
        if usual != self._usual:
            self._usual = usual
            self.shortest.setValue(usual.shortest)
            self.longest.setValue(usual.longest or 0)
            self.relatives.setChecked(usual.relative_clauses)
        self.invalidate()

    def _note_scheme(self) -> None:
        if chosen(self.categories) is None:
            paths = ask_to_open(self, "Open a scheme of categories", {"Schemes": ".toml"})
            self._schemes |= {path.name: str(path) for path in paths}
            offer(self.categories, {**self._schemes, _FROM_FILE: None})
            choose(self.categories, str(paths[0]) if paths else TEN)
        self.invalidate()

    def _ask_for_text(self) -> None:
        kinds = {"Texts, corpora and categories": " ".join([*readable_suffixes(), CATS_SUFFIX])}
        for path in ask_to_open(self, "Open a text to predict", kinds):
            self.use_file(path)

    def _correct(self) -> None:
        """A file joins the project as a document, which the lab reads from then on."""
        with self.notice.catching():
            source = self.source
            if source.path == PROJECT:
                self._annotate(source.document)
            else:
                self._adder.run(lambda: source.add_to(self.project), self._annotate)

    def _annotate(self, document: str | None) -> None:
        choose(self.origin, PROJECT)
        self._offer_documents()
        choose(self.document, document)
        self.invalidate()
        if ids := TextSource(PROJECT, document).ids(self.project):
            self.session.open_sentence(ids[0])
        else:
            self.session.import_wanted.emit()
