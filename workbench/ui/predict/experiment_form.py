"""Choosing a model and how it is tested."""

from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QWidget

from workbench.models.sequence.settings import (
    MAX_HIDDEN,
    MAX_ORDER,
    MAX_SEEDS,
    REGIMES,
    Holdout,
    Phase,
    PredictionSettings,
    PredictorKind,
    Regime,
    read_schedule,
    write_schedule,
)
from workbench.ui.widgets.cards import Card, Notice
from workbench.ui.widgets.controls import (
    STRETCH,
    choice,
    chosen,
    column,
    field,
    form,
    number,
    offer,
    tooltip,
)


class ExperimentForm(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.notice = Notice()
        self.learner = choice("Model", {learner.label: learner for learner in PredictorKind})
        self.learner.setCurrentText(PredictionSettings.learner.label)
        self.holdout = choice("Test", {})
        self.order = number("Order", PredictionSettings.order, 1, MAX_ORDER, "-gram")
        self.smoothed, self.reset = (
            QCheckBox("Smooth by back-off"),
            QCheckBox("Forget at each sentence"),
        )
        self.reset.setToolTip(tooltip("Clear the context at each sentence boundary."))
        self.hidden = number("Hidden units", PredictionSettings().units, 1, MAX_HIDDEN)
        self.regime = choice("Training", {regime.capitalize(): regime for regime in Regime})
        self.schedule = field("epochs@rate, epochs@rate")
        self.momentum = QDoubleSpinBox(
            maximum=0.99, singleStep=0.05, value=PredictionSettings.momentum
        )
        self.seed = number("Random seed", PredictionSettings.seed, 0, 2**31 - 1)
        self.seeds = number("Repeats", PredictionSettings.seeds, 1, MAX_SEEDS)
        self._usual_size = PredictionSettings().units
        self._fields = form(
            {
                "Model": self.learner,
                "Order": self.order,
                "": self.smoothed,
                "Hidden units": self.hidden,
                "Training": self.regime,
                "Epochs": self.schedule,
                "Momentum": self.momentum,
                " ": self.reset,
                "Test": self.holdout,
                "Repeats": self.seeds,
                "Random seed": self.seed,
            }
        )
        self.setLayout(column(Card("Experiment", column(self._fields, STRETCH))))
        for box in self.learner, self.holdout, self.regime:
            box.currentIndexChanged.connect(self._adapt)
        self._adapt()

    @property
    def settings(self) -> PredictionSettings:
        """Raises `WorkbenchError` if a custom regime cannot be read."""
        learner = chosen(self.learner)
        custom = learner is PredictorKind.ELMAN and chosen(self.regime) is Regime.CUSTOM
        return PredictionSettings(
            learner,
            chosen(self.holdout),
            self.order.value(),
            self.smoothed.isChecked(),
            self.hidden.value(),
            read_schedule(self.schedule.text()) if custom else self._named_schedule,
            self.momentum.value() if custom else PredictionSettings.momentum,
            self.reset.isChecked(),
            self.seed.value(),
            self.seeds.value(),
        )

    @property
    def _named_schedule(self) -> tuple[Phase, ...]:
        return REGIMES.get(chosen(self.regime), PredictionSettings.schedule)

    def _adapt(self) -> None:
        """Show only the fields that apply."""
        learner, custom = chosen(self.learner), chosen(self.regime) is Regime.CUSTOM
        net, elman = learner is not PredictorKind.NGRAM, learner is PredictorKind.ELMAN
        offer(self.holdout, {h.label: h for h in Holdout if net or h is not Holdout.SWEEP})
        sweep = chosen(self.holdout) is Holdout.SWEEP
        for widgets, shown in (
            ((self.order, self.smoothed), not net),
            ((self.hidden, self.seed), net),
            ((self.regime, self.reset), elman),
            ((self.schedule, self.momentum), elman and custom),
            ((self.seeds,), sweep),
        ):
            for widget in widgets:
                self._fields.setRowVisible(widget, shown)
        self.hidden.setPrefix("1 to " if sweep else "" if elman else "at most ")
        if (usual := PredictionSettings(learner, chosen(self.holdout)).units) != self._usual_size:
            self._usual_size = usual
            self.hidden.setValue(usual)
        if not custom:
            self.schedule.setText(write_schedule(self._named_schedule))
            self.regime.setToolTip(tooltip(f"Epochs and learning rates: {self.schedule.text()}"))
