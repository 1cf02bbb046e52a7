"""The Model tab: which model is in use, how good it is, and whether to go on checking."""

from functools import partial

from PySide6.QtWidgets import QCheckBox

from workbench.reporting.figures import Figure
from workbench.services import in_use, learning
from workbench.services.accuracy import accuracy_curve, declined_note
from workbench.services.held_out import ABOUT_HELD_OUT, ENOUGH_TO_TELL
from workbench.store.changes import Change, Topic
from workbench.ui.model_choice import ModelChoice
from workbench.ui.panel import Panel
from workbench.ui.session import Session
from workbench.ui.widgets.cards import Card, Notice, OrEmpty
from workbench.ui.widgets.controls import STRETCH, action, boxed, button, column, label, row, split
from workbench.ui.widgets.meter import Meter
from workbench.ui.widgets.plot_view import PlotView
from workbench.ui.widgets.table_view import TableView

_ABOUT_LEARNING = f"A new model takes over unless it is clearly worse. {ABOUT_HELD_OUT}"


class ModelPanel(Panel):
    watches = frozenset({Topic.PARSING_MODEL, Topic.RUNS, Topic.LEARNING})

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.choice = ModelChoice(session, "Model in use", files=False)
        self.learned_from = label(wrap=True)
        self.learns = QCheckBox("Learn from the sentences that I check")
        self.declined, self.scores = Notice(), TableView("Scores on your text", wide_column=0)
        self.go_back = action(self, "Go back", self._go_back, "", "history")
        self.draw = action(self, "&Plot accuracy", self._draw, "", "chart-line")
        self.plot, self._plotter = PlotView(), self.worker("Plotting accuracy", background=True)
        self._lay_out()
        self.focus_target = self.choice
        self.choice.activated.connect(lambda: self._use(self.choice.source))
        self.learns.clicked.connect(self._switch_learning)
        self.plot.opened.connect(partial(session.show_sentences, "Sentences that it gets wrong"))
        self.scores.cell_opened.connect(lambda row, _: self._show_mistakes(row))
        session.in_use.summarised.connect(self.invalidate)
        session.changed.connect(self._age_plot)

    def refresh(self) -> None:
        project, summary = self.project, self.session.in_use.summary
        self.choice.select(project.parsing_run)
        self.learns.setChecked(learning.is_learning(project))
        self.go_back.setEnabled(bool(in_use.previous_name(project)))
        self._show_declined()
        if summary is None or summary.name != in_use.name_in_use(project):
            self.learned_from.clear()
            self._scored.say("Scoring…")
            return
        self.learned_from.setText(summary.learned_from and f"Learned from {summary.learned_from}.")
        self.scores.show_table(summary.table)
        if summary.measures:
            self._scored.fill()
        else:
            count = len(summary.scores.sentences)
            hint = (
                f"A score needs {ENOUGH_TO_TELL} held-out sentences, and you have {count}. "
                "You get them soonest by checking Annotate's Random sample queue"
            )
            self._scored.say("Too few sentences for a score", hint)

    def _lay_out(self) -> None:
        self._scored = OrEmpty(self.scores, "target")
        body = column(
            row(self.choice, button(self.go_back), grow=self.choice),
            self.learned_from,
            self.declined,
            self.learns,
            label(_ABOUT_LEARNING, "caption", wrap=True),
        )
        scores = Card("On your text", self._scored)
        left = column(Card("Model in use", body), scores, grow=scores)
        self._plotted, self._age = OrEmpty(self.plot, "chart-line"), label(role="warning")
        self._plotted.say(
            "Would more checking help?",
            "Plot the accuracy on your text against the number of sentences checked",
        )
        tools = row(self._age, STRETCH, button(self.draw, primary=True))
        parts = self.notice, self._plotted, Meter(self._plotter), tools
        right = Card("", column(*parts, grow=self._plotted))
        self.setLayout(column(split("model", {boxed(left): 2, right: 3})))

    def _show_declined(self) -> None:
        self.declined.clear()
        if run := in_use.declined_run(self.project):
            remedy = action(self.declined, "Use it anyway", partial(self._use, run.id))
            self.declined.say(declined_note(self.project), "warning", remedy)
        elif trouble := self.session.in_use.trouble:
            self.declined.say(f"It cannot learn: {trouble}", "warning")

    def _use(self, source: object) -> None:
        if source is None or isinstance(source, int):
            with self.notice.catching():
                in_use.use_model(self.project, source)

    def _go_back(self) -> None:
        with self.notice.catching():
            in_use.go_back(self.project)

    def _switch_learning(self, wanted: bool) -> None:
        with self.notice.catching():
            learning.set_learning(self.project, wanted)

    def _show_mistakes(self, row: int) -> None:
        if summary := self.session.in_use.summary:
            wrong = summary.scores.mistakes(summary.measures[row])
            self.session.show_sentences("Sentences that it gets wrong", wrong)

    def _draw(self) -> None:
        self.notice.clear()
        self._age.clear()
        self._plotter.run(partial(accuracy_curve, self.project), self._show_plot)

    def _show_plot(self, figure: Figure) -> None:
        self.plot.show_figure(figure)
        self._plotted.fill()

    def _age_plot(self, change: Change) -> None:
        if Topic.ANNOTATIONS in change.topics and not self._plotted.empty:
            self._age.setText("Sentences have been checked since this was plotted.")
