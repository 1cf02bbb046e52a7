"""Any sentence's strings before and after each rule."""

from PySide6.QtGui import QShowEvent

from workbench.core.steps import finish
from workbench.corpus.spans import main_subject
from workbench.features.inspect.rules.trace import Trace
from workbench.services.language import project_language
from workbench.store.changes import Topic
from workbench.ui.inspect.context import CORPUS_TOPICS, InspectContext, InspectPanel
from workbench.ui.inspect.listings import ListingTabs
from workbench.ui.widgets.cards import Card, OrEmpty
from workbench.ui.widgets.controls import column, field, icon_button, label, number, row, split
from workbench.ui.widgets.marked_sentence import MarkedSentence
from workbench.ui.widgets.sentence_view import SentenceView
from workbench.ui.widgets.showing import reporting_faults
from workbench.ui.widgets.table_view import Badge, TableView


class TracePanel(InspectPanel):
    watches = CORPUS_TOPICS | {Topic.RULES, Topic.SENTENCES}

    def __init__(self, context: InspectContext) -> None:
        super().__init__(context)
        self.trace: Trace | None = None
        self._followed: int | None = None
        self.place, self.text = number("Sentence number", 1, 1, 1), field("or type any sentence")
        self.sentence, self.table = SentenceView(scale=1.15), TableView("Trace")
        self.strings = ListingTabs(self.session)
        self._lay_out()
        self._tracing, self._listing = self.worker("Tracing"), self.worker()
        self._tracing.failed.connect(lambda _: self.body.say("No trace"))
        self.place.valueChanged.connect(self._turn_to_place)
        self.text.textEdited.connect(self.invalidate)
        self.table.selection_changed.connect(self._list_strings)
        self.table.cell_opened.connect(self._open_rule)

    def showEvent(self, event: QShowEvent) -> None:
        with reporting_faults():
            self._follow_annotator()
        super().showEvent(event)

    def _follow_annotator(self) -> None:
        """Turns to the annotator's sentence, if that has changed."""
        number, catalogue = self.project.place, self.project.sentences.catalogue
        if number and number != self._followed and (place := catalogue.place(number)) is not None:
            self._followed = number
            self.place.setMaximum(len(catalogue.ids))
            self.place.setValue(place + 1)

    def refresh(self) -> None:
        typed, ids = self.text.text(), self.project.sentences.catalogue.ids
        self.notice.clear()
        self.place.setMaximum(max(len(ids), 1))
        if not typed.strip() and not len(ids):
            self._tracing.stop()
            self.body.say("No sentence to trace", "Type one above.")
            return
        rules, stored = self.project.rules, int(ids[self.place.value() - 1]) if len(ids) else 0

        def trace() -> Trace:
            if typed.strip():
                sentence = finish(project_language(self.project)).splitter.sentence(typed.strip())
            else:
                sentence = self.project.sentences[stored]
            return Trace(sentence, self.inspection.corpus_strings().lexicon, rules)

        self._tracing.run(trace, self._present)

    def _lay_out(self) -> None:
        export = icon_button(self.table.export_action)
        chooser = row(label("Sentence", "title"), self.place, self.text, export, grow=self.text)
        self.place.setMinimumWidth(80)
        self.sentence.setMaximumHeight(150)
        steps = Card("", column(self.sentence, self.table, grow=self.table))
        panes = split("trace", {steps: 50, Card("", column(self.strings)): 50})
        self.body = OrEmpty(panes, "stairs-down")
        self.body.say("Tracing…")
        self.setLayout(column(self.notice, Card("", chooser), self.body, grow=self.body))
        self.focus_target = self.text

    def _turn_to_place(self) -> None:
        self.text.clear()
        self.invalidate()

    def _present(self, trace: Trace) -> None:
        def badge(place: int) -> Badge:
            step = trace.steps[place]
            if step.forbids_correct:
                return "alert", "warning"
            return ("content-cut", "accent") if step.after < step.before else ("minus", "faint")

        self.trace, gold = trace, trace.sentence.annotation
        tags = ["/".join(options) for options in trace.candidates]
        spans = main_subject(gold.subject if gold else None)
        shown = MarkedSentence(trace.sentence.words, tags, spans)
        self.sentence.show_sentence(shown.written_as(trace.sentence))
        self.table.show_table(trace.table(), badge)
        cuts = [place for place, step in enumerate(trace.steps) if step.after < step.before]
        self.table.select(cuts[:1] or [0])
        self.body.fill()

    def _list_strings(self) -> None:
        if (trace := self.trace) and (places := self.table.selected):
            self._listing.run(
                lambda: trace.strings(places[0]),
                self.strings.show_listings,
            )

    def _open_rule(self, place: int) -> None:
        if self.trace:
            self.session.open_rule(self.trace.steps[place].rule)
