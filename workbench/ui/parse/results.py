"""The parsed sentences: sorted, filtered, exported, and side by side for two models."""

from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Signal

from workbench.corpus.checked import TREE
from workbench.corpus.spans import SUBJECT
from workbench.features.parse.parsed_text import (
    DOUBTFUL,
    ParsedText,
    ParseFilter,
    ParseOrder,
    export,
    warnings_of,
)
from workbench.formats.registry import FORMATS, writers
from workbench.services.shown import least_confidence, percent
from workbench.ui.panel import Panel
from workbench.ui.session import Session
from workbench.ui.widgets.cards import Card, OrEmpty
from workbench.ui.widgets.controls import (
    action,
    choice,
    chosen,
    column,
    field,
    icon_button,
    label,
    row,
)
from workbench.ui.widgets.file_dialogs import ask_to_save
from workbench.ui.widgets.marked_sentence import MarkedSentence
from workbench.ui.widgets.row_drawing import Row
from workbench.ui.widgets.sentence_list import SentenceList


class Results(Panel):
    chosen = Signal(object)  # the sentence's index in the text, or `None`

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.text: ParsedText | None = None
        self.names: tuple[str, ...] = ()
        self._latest: tuple[ParsedText, tuple[str, ...]] | None = None  # perhaps not yet shown
        self.indices: NDArray[np.intp] = np.empty(0, np.intp)
        self._sifter, self._exporter = self.worker(), self.worker("Exporting parses")
        self.filter = choice("Filter", {each.value: each for each in ParseFilter})
        self.order = choice("Order", {each.value: each for each in ParseOrder})
        self.search = field("Find", "magnify")
        self.list = SentenceList("Parsed sentences", max_lines=5, lead=2, trail=5)
        self.count = label(role="caption")
        self.export_action = action(
            self, "&Export the parses…", self._export, "Ctrl+S", "tray-arrow-down"
        )
        self._content = OrEmpty(self.list, "code-brackets")
        controls = row(self.search, self.filter, self.order, grow=self.search, gap=4)
        body = column(controls, self.notice, self._content, grow=self._content, gap=6)
        self.setLayout(column(Card("Sentences", body, self.count, icon_button(self.export_action))))
        self.focus_target = self.list
        for changed in (
            self.filter.currentIndexChanged,
            self.order.currentIndexChanged,
            self.search.textChanged,
        ):
            changed.connect(lambda: self._sift(None))
        self.list.row_chosen.connect(lambda place: self.chosen.emit(int(self.indices[place])))
        self.clear()

    @property
    def current(self) -> int | None:
        return None if self.list.current is None else int(self.indices[self.list.current])

    def clear(self, title: str = "Nothing is parsed yet") -> None:
        self._sifter.stop()
        self.text = self._latest = None
        self.list.show_rows(0, self._row)
        self.count.clear()
        self.export_action.setEnabled(False)
        self._content.say(title, "Type or paste some text above, or open a file")
        self.chosen.emit(None)

    def present(self, text: ParsedText, names: tuple[str, ...], wanted: int | None) -> None:
        """Choose the sentence `wanted`, if it is listed. `names` are those of the models."""
        self._latest = text, names
        self._sift(wanted)

    def _sift(self, wanted: int | None) -> None:
        if self._latest is not None:
            text, names = self._latest
            work = partial(text.select, chosen(self.filter), chosen(self.order), self.search.text())
            self._sifter.run(work, partial(self._show, text, names, wanted))

    def _show(
        self,
        text: ParsedText,
        names: tuple[str, ...],
        wanted: int | None,
        indices: NDArray[np.intp],
    ) -> None:
        self.text, self.names, self.indices = text, names, indices
        compared = len(text.models) > 1
        self.count.setText(f"{len(indices):,} of {len(text):,}{' differ' if compared else ''}  ")
        self.export_action.setEnabled(bool(len(indices)))
        self.list.set_margins(len(str(len(text))), 0 if compared else 5)
        self.list.show_rows(len(indices), self._row)
        if len(indices):
            self._content.fill()
            self.list.select(int(np.argmax(indices == wanted)))
        else:
            self._content.say(
                "The two models agree here" if compared else "No sentence passes this filter"
            )
            self.chosen.emit(None)

    def _row(self, place: int) -> Row:
        assert self.text is not None
        index = int(self.indices[place])
        parses, lead = self.text.parses(index), str(index + 1)
        shown = [MarkedSentence.of(parse).written_as(self.text.sentence(index)) for parse in parses]
        if len(parses) > 1:
            captions = tuple(
                f"{n}: {percent(least_confidence(p, self.text.labels))}"
                for n, p in zip(self.names, parses, strict=True)
            )
            disputed = {arc.word for arc in set(parses[0].arcs) ^ set(parses[1].arcs)}
            disputed = disputed if TREE in self.text.labels else set()
            sides = shown[0].differing_from(shown[1]), shown[1].differing_from(shown[0])
            return Row(tuple(replace(s, lit=s.lit | disputed) for s in sides), captions, lead)
        [parse], warnings = parses, warnings_of(parses[0], self.text.models[0])
        lacking = [] if parse.leading else [f"no {parse.only_label or SUBJECT}"]
        remarks = warnings + lacking
        confidence = least_confidence(parse, self.text.labels)
        doubtful = warnings or confidence < DOUBTFUL
        tone = "bad" if parse.disagreement else "warning" if doubtful else "muted"
        captions = ("; ".join(remarks),) if remarks else ()
        return Row((shown[0],), captions, lead, percent(confidence), tone=tone)

    def _export(self) -> None:
        kinds = {writer.title: FORMATS[name].suffix for name, writer in writers("parses").items()}
        if self.text is not None and (
            path := ask_to_save(self, "Export the parses", kinds, "parses")
        ):
            self.notice.clear()
            message = f"Exported {len(self.indices):,} sentences to {path.name}"
            work = partial(export, self.text, self.indices, path)
            self._exporter.run(work, lambda _: self.session.say(message))
