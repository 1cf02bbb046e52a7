"""The Correct tab: a random sample to check, and the counts without the parser's bias."""

from PySide6.QtCore import Qt

from workbench.core.steps import Steps
from workbench.features.study.hits import Hits
from workbench.features.study.index import labels_among
from workbench.features.study.statistics.correction import (
    Correction,
    CorrectionState,
    CorrectSettings,
    correct,
)
from workbench.features.study.statistics.samples import QUEUE, draw_sample, enlarge_sample
from workbench.store.changes import Topic
from workbench.ui.session import Session
from workbench.ui.study.compare_panel import measure_choice
from workbench.ui.study.result_panel import ResultPanel, word
from workbench.ui.widgets.controls import (
    STRETCH,
    action,
    boxed,
    button,
    choice,
    column,
    icon_button,
    label,
    number,
    offer,
    restyle,
    row,
)

_FIRST_SAMPLE, _LARGEST_STEP = 200, 10_000


class CorrectPanel(ResultPanel):
    watches = frozenset({Topic.STUDIES})

    def __init__(self, session: Session) -> None:
        super().__init__(session, CorrectSettings())
        self._result: Correction | None = None
        self.measure = self.bind("measure", measure_choice())
        self.by = self.bind("field", choice("Field", {}))
        self.message = label(role="title", wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.amount = number("Sentences to draw", _FIRST_SAMPLE, 1, _LARGEST_STEP, " sentences")
        self.check = button(action(self, "Go on checking", self._check), primary=True)
        self.draw = button(action(self, "Draw", lambda: self._draw(anew=False)))
        self.redraw = button(action(self, "Start a new sample", lambda: self._draw(anew=True)))
        self._steps = boxed(row(self.check, self.draw, self.amount, STRETCH, self.redraw))
        self.view = self.table_view("Corrected counts")
        policy = self.view.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.view.setSizePolicy(policy)
        controls = [word("Correct"), self.measure, word("for"), self.by]
        body = column(self.message, self._steps, self.view, grow=self.view)
        self.lay_out([*controls, STRETCH, icon_button(self.view.export_action)], body, "check-all")
        self._steps.hide()
        self.focus_target = self.measure

    def offer_options(self, hits: Hits) -> None:
        offer(self.by, {"all together": None} | {f"each {n}": n for n in hits.index.fields.names})

    def work(self, hits: Hits, settings: CorrectSettings) -> Steps[Correction]:
        return correct(self.project, hits, settings)

    def show_result(self, result: Correction) -> None:
        self._result = result
        if result.stage in (CorrectionState.EXACT, CorrectionState.UNPARSED):
            self.content.say("Nothing to correct", result.message)
            return
        self.message.setText(result.message)
        self._steps.show()
        self.check.setVisible(result.checked < len(result.ids))
        self.draw.setText("Add to the sample" if result.sample else "Draw a sample and check it")
        restyle(self.draw, "primary", result.sample is None)
        self.redraw.setVisible(result.sample is not None)
        self.view.setVisible(result.table is not None)
        self.view.export_action.setEnabled(result.table is not None)
        if result.table is not None:
            self.view.show_table(result.table)

    def _draw(self, anew: bool) -> None:
        if self.hits is None or (result := self._result) is None:
            return
        with self.notice.catching():
            if anew or result.sample is None:
                sample = draw_sample(self.project, self.hits, result.parts, self.amount.value())
            else:
                sample = enlarge_sample(self.project, result.sample, self.amount.value())
            index = self.hits.index
            self._open(index.ids[sample.drawn(index, self.hits.scope)].tolist(), {*sample.parts})

    def _check(self) -> None:
        if self._result is not None and self._result.sample is not None:
            self._open(self._result.ids.tolist(), {*self._result.sample.parts})

    def _open(self, ids: list[int], parts: set[str]) -> None:
        self.session.check_sentences("Sample for Study", ids, QUEUE, "Study", labels_among(parts))
