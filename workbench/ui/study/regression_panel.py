"""The Regression tab: a model's form, its forest plot, and its effects in plain words."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QTabWidget

from workbench.core.direction import with_quotes_isolated
from workbench.core.errors import WorkbenchError
from workbench.core.steps import Steps
from workbench.features.study.hits import Hits
from workbench.features.study.regression import views, wording
from workbench.features.study.regression.fitting import Fit, fit
from workbench.features.study.regression.of_hits import RegressionSettings, design_of, selections
from workbench.features.study.regression.readings import readings, with_default_outcome
from workbench.ui.session import Session
from workbench.ui.study.model_form import ModelForm, Readings
from workbench.ui.study.result_panel import ResultPanel
from workbench.ui.theme import theme
from workbench.ui.widgets.cards import Card, OrEmpty
from workbench.ui.widgets.controls import (
    STRETCH,
    boxed,
    column,
    icon_button,
    label,
    scrolled,
    split,
)
from workbench.ui.widgets.plot_view import PlotView
from workbench.ui.widgets.table_view import TableView

_LINES_ROUND_THE_PLOT = 5  # of text: its title, its axis and its caption
_LINES_OF_DETAILS = 8
_HOW_TO_BEGIN = (
    "it is the choice that the speaker made, such as the order of two parts, or a number such as "
    "a length. Then add the predictors that may bear on it"
)


@dataclass(frozen=True)
class _Result:
    settings: RegressionSettings
    readings: Readings
    fit: Fit | None = None
    cautions: tuple[str, ...] = ()
    refusal: str = ""


class RegressionPanel(ResultPanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, RegressionSettings())
        self._working.label = "Fitting the model"
        self.fit: Fit | None = None
        self.form = ModelForm(lambda: self.settings)
        self.summary, self.caution = label(wrap=True), label(role="warning", wrap=True)
        self.words, self.plot = label(wrap=True), PlotView()
        self.view, self.random = self.table_view("Fixed effects"), TableView("Random variation")
        self._lay_out()
        self.form.changed.connect(self._take)
        self.form.variable_wanted.connect(self.variable_wanted)
        self.plot.opened.connect(self.opened)
        theme().changed.connect(self._keep_legible)
        # The last model's numbers must not pass for those of the form while it is being fitted.
        self._working.busy_changed.connect(self.content.setDisabled)
        self.focus_target = self.form.outcome

    def offer_options(self, hits: Hits) -> None:
        self.form.show_model(hits)
        if self.settings.outcome is not None and self.content.empty:
            self.content.say("Fitting the model…")

    def work(self, hits: Hits, settings: RegressionSettings) -> Steps[_Result]:
        settings = with_default_outcome(hits, settings)
        offered = readings(hits, settings)
        if settings.outcome is None:
            return _Result(settings, offered)
        try:
            fitted = yield from fit(design_of(hits, settings))
        except WorkbenchError as error:  # The form still needs its readings.
            return _Result(settings, offered, refusal=str(error))
        return _Result(settings, offered, fitted, tuple(fitted.cautions))

    def show_result(self, result: _Result) -> None:
        self.settings, self.fit = result.settings, result.fit
        self.form.show_readings(result.readings)
        if result.refusal:
            kind, colon, cause = result.refusal.partition(":")  # as in “separation: …”
            refusal = kind.capitalize() + colon + cause if kind.isalpha() else result.refusal
            self.content.say("This model cannot be fitted", refusal)
        elif result.fit is None:
            self.content.say("Choose an outcome", _HOW_TO_BEGIN)
        else:
            self._show_fit(result.fit, result.cautions)

    def _show_fit(self, fitted: Fit, cautions: tuple[str, ...]) -> None:
        keys = selections(fitted.design)
        effects = (f"•  {sentence}" for sentence in wording.effects(fitted))
        self.summary.setText(with_quotes_isolated(wording.scope(fitted.design, "hit")))
        self.caution.setText(with_quotes_isolated(" ".join(cautions)))
        self.caution.setVisible(bool(cautions))
        self.words.setText(with_quotes_isolated("\n".join(effects)))
        self.plot.show_figure(views.forest_plot(fitted, keys))
        self._keep_legible()
        self.view.show_table(views.coefficient_table(fitted, keys))
        for table in (random := views.random_tables(fitted)):
            self.random.show_table(table)
        self.details.setTabEnabled(self.details.indexOf(self.random), bool(random))

    def _keep_legible(self) -> None:
        line_height = QFontMetrics(theme().font()).height()
        lines = (len(self.fit.design.coefficients) if self.fit else 0) + _LINES_ROUND_THE_PLOT
        self.plot.setMinimumHeight(round(0.9 * lines * line_height))
        self.details.setMinimumHeight(_LINES_OF_DETAILS * line_height)

    def _take(self, settings: RegressionSettings) -> None:
        self._working.stop()  # Its result would bring the earlier settings back.
        self.settings = settings
        self.invalidate()

    def _lay_out(self) -> None:
        for text in self.summary, self.caution, self.words:
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        words = scrolled(boxed(column(self.words, STRETCH, margin=4)))
        self.details = QTabWidget()
        self.details.setAccessibleName("The model's effects")
        self.details.addTab(words, "In words")
        self.details.addTab(self.view, "Fixed effects")
        self.details.addTab(self.random, "Random variation")
        self.details.setCornerWidget(icon_button(self.view.export_action))
        panes = split("study model", {self.plot: 1, self.details: 1}, upright=True)
        # A model may have scores of effects, and large text leaves room for few.
        results = scrolled(boxed(column(self.summary, self.caution, panes, grow=panes, gap=6)))
        self.content = OrEmpty(results, "chart-timeline")
        self.content.say("Choose an outcome", _HOW_TO_BEGIN)
        shown = boxed(column(self.notice, self.content, grow=self.content))
        self.setLayout(column(Card("", split("study regression", {self.form: 2, shown: 5}))))
