"""The Lines tab: the concordance, and the chosen line's sentence in full."""

import html

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication

from workbench.core.wording import counted, shortened
from workbench.corpus.spans import SUBJECT, LabelledSpan
from workbench.features.study.exports import TextFormat, line_texts
from workbench.features.study.hits import Hits, HitSelection, LineSettings, Order
from workbench.features.study.index import labels_among
from workbench.features.study.lines import lines
from workbench.formats.writing import save
from workbench.ui.session import Session
from workbench.ui.study.concordance import Concordance
from workbench.ui.study.field_dialog import edit_sentences
from workbench.ui.study.result_panel import ResultPanel
from workbench.ui.theme import theme
from workbench.ui.widgets.controls import (
    STRETCH,
    action,
    button,
    choice,
    column,
    icon_button,
    label,
    literal,
    number,
    row,
)
from workbench.ui.widgets.file_dialogs import ask_to_save
from workbench.ui.widgets.marked_sentence import MarkedSentence
from workbench.ui.widgets.sentence_view import SentenceView

QUEUE = "concordance"
"""What `Annotation.queue` says of a sentence that was corrected from here."""
_ORDERS = {
    "In corpus order": Order.CORPUS,
    "By what comes before": Order.LEFT,
    "By the hit": Order.HIT,
    "By what comes after": Order.RIGHT,
}
_SAMPLES = {"All lines": 0} | {f"{size} at random": size for size in (25, 50, 100, 200, 500)}
_FORMATS: dict[str, TextFormat] = {".csv": "csv", ".txt": "text", ".jsonl": "jsonl"}
_ANY_CASE = "A word in quotes must match in case too, unless %c follows it"
_KEY = '<span style="color: {}">━</span>&nbsp;{}'
_SENTENCE_HEIGHT, _TITLE_LETTERS = 88, 36


class LinesPanel(ResultPanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, LineSettings())
        self.selection: HitSelection | None = None
        self._asked: object = None  # what the lines in sight answer
        self._saving = self.worker("Exporting the lines")
        self.order = self.bind("order", choice("Order", _ORDERS))
        self.sample = self.bind("sample", choice("Sample", _SAMPLES))
        self.seed = self.bind("seed", number("Seed", 1, 0, 999_999))
        self.seed.setPrefix("seed ")
        self.narrowed = button(action(self, "Show all the hits", self.select, "", "close"))
        self.list = self.focus_target = Concordance(self.project, self._is_drawn)
        self.sentence = SentenceView(scale=1.0)
        self.where, self._legend = label(role="muted"), label()
        self.correct_action = action(
            self, "Correct in Annotate", self._correct, "", "pencil-outline"
        )
        self.export_action = action(self, "Export &lines…", self._export, "", "tray-arrow-down")
        self.field_action = action(
            self, "Set a &field of these sentences…", self._set_field, "", "tag-outline"
        )
        action(self.list, "Copy", self._copy, QKeySequence.StandardKey.Copy, local=True)
        self._lay_out()
        self.list.row_chosen.connect(self._show_sentence)
        self.list.row_opened.connect(self._correct)
        for changed in theme().changed, theme().labels_changed:
            changed.connect(self._redraw)

    def select(self, selection: HitSelection | None = None) -> None:
        """Show only the lines behind a number, or all."""
        self.selection = selection
        self.invalidate()

    def work(self, hits: Hits, settings: LineSettings) -> Hits:
        selection = self.selection  # Choosing another starts this work again.
        shown = (selection.pick(hits) if selection else hits).arranged(settings)
        next(lines(self.project, shown), None)  # It makes the arrays that every line needs.
        return shown

    def show_result(self, result: Hits) -> None:
        asked = result.query, result.subcorpus, self.selection, self.settings
        self.list.show_hits(result, keep_place=asked == self._asked)
        self._asked = asked
        self.seed.setVisible(bool(self.settings.sample))
        self.narrowed.setVisible(self.selection is not None)
        if self.selection is not None:
            title = shortened(self.selection.title, _TITLE_LETTERS)
            self.narrowed.setText(literal(f"{title} · {counted(len(result), 'line')}"))
        if not len(result):
            self.content.say("No hits", _ANY_CASE if '"' in result.query else "")
        self._redraw()

    @property
    def _labels(self) -> tuple[str, ...]:
        """The labels that the user works on, and those that the query reads."""
        read = labels_among(self.hits.reads) if self.hits is not None else ()
        return tuple(dict.fromkeys((*theme().labels_shown, *read)))

    def _is_drawn(self, span: LabelledSpan) -> bool:
        return span.label in self._labels or span.is_main_subject

    def _lay_out(self) -> None:
        self._legend.setTextFormat(Qt.TextFormat.RichText)
        self._legend.setMinimumWidth(1)
        self.where.setMinimumWidth(1)
        self.sentence.setFixedHeight(_SENTENCE_HEIGHT)
        self.narrowed.hide()
        self.seed.hide()
        footer = row(self.where, STRETCH, label("Enter", "key"), button(self.correct_action))
        body = column(self.list, footer, self.sentence, grow=self.list, gap=4)
        tools = map(icon_button, (self.field_action, self.export_action))
        choices = self.order, self.sample, self.seed, self.narrowed
        self.lay_out([*choices, STRETCH, self._legend, *tools], body, "text-search")

    def _redraw(self) -> None:
        names = {name: name for name in self._labels}
        names.setdefault(SUBJECT, "main subject")
        keys = (
            _KEY.format(theme().label_colour(name).name(), html.escape(text))
            for name, text in names.items()
        )
        self._legend.setText("&nbsp;&nbsp; ".join((*keys, "╍&nbsp;parsed, not checked")))
        self.list.viewport().update()
        self._show_sentence()

    def _show_sentence(self) -> None:
        if (line := self.list.current_line) is None:
            return
        shown = MarkedSentence(
            line.sentence.words,
            line.tags,
            tuple(filter(self._is_drawn, line.spans)),
            lit=frozenset(range(*line.span)),
            suggested=True,
            settled=line.checked_spans,
            labels=self._labels and (*self._labels, SUBJECT),
        )
        self.sentence.show_sentence(shown.written_as(line.sentence))
        document = line.sentence.document or "No document"
        self.where.setText(f"{document}, sentence {line.number:,} · {line.source}")

    def _correct(self) -> None:
        if (line := self.list.current_line) is not None and line.sentence.id is not None:
            self.session.check_sentences(
                line.place, [line.sentence.id], QUEUE, "Study", self._labels
            )

    def _copy(self) -> None:
        if (line := self.list.current_line) is not None:
            QApplication.clipboard().setText(f"{line.text} ({line.place})")

    def _set_field(self) -> None:
        if (hits := self.list.hits) is not None and len(hits):
            ids = hits.index.ids[np.unique(hits.sentences)].tolist()
            edit_sentences(self, hits.index.fields, ids)

    def _export(self) -> None:
        kinds = {"CSV": ".csv", "Text": ".txt", "JSON lines": ".jsonl"}
        hits = self.list.hits
        if hits is not None and (path := ask_to_save(self, "Export lines", kinds, "concordance")):
            format = _FORMATS.get(path.suffix.lower(), "text")
            self._saving.run(
                lambda: save(path, line_texts(self.project, hits, format), len(hits)),
                lambda _: self.session.say(f"Exported to {path}"),
            )
