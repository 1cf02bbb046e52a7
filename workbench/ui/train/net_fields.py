"""The settings of a net that few runs change."""

from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QWidget

from workbench.models.settings import Net, Settings, Stage, Tuples
from workbench.services.runs.plan import MAX_SEEDS, Plan
from workbench.ui.widgets.controls import choice, choose, chosen, form, number

_TUPLES = {"Pairs and triples": Tuples.BOTH, "Pairs": Tuples.PAIRS, "Triples": Tuples.TRIPLES}
_STAGES = {"Span, then head": Stage.HEAD, "Span only": Stage.SUBJECT}


class NetFields(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.tuples, self.stage = choice("Tuples", _TUPLES), choice("Finds", _STAGES)
        self.threshold = QDoubleSpinBox(minimum=1, maximum=100, decimals=1, singleStep=0.5)
        self.threshold.setSuffix("% learned")
        self.given_tags = QCheckBox()
        self.hidden, self.epochs = number("", 1, 1, 256), number("", 0, 0, 100_000)
        self.epochs.setSpecialValueText("Automatic")
        self.seed, self.repeats = number("", 0, 0, 999_999), number("", 1, 1, MAX_SEEDS)
        for field in self.epochs, self.threshold:
            field.setMinimumWidth(110)
        self._form = form(
            {
                "Hidden units": self.hidden,
                "Tuples": self.tuples,
                "Finds": self.stage,
                "Tags given": self.given_tags,
                "Stops at": self.threshold,
                "Epochs": self.epochs,
                "Repeats": self.repeats,
                "Random seed": self.seed,
            }
        )
        self.setLayout(self._form)

    def settings(self) -> Settings:
        return Settings(
            tuples=chosen(self.tuples),
            threshold=self.threshold.value(),
            given_tags=self.given_tags.isChecked(),
            seed=self.seed.value(),
            stage=chosen(self.stage),
            epochs=self.epochs.value() or None,
            hidden=self.hidden.value(),
        )

    def show_plan(self, plan: Plan) -> None:
        settings = plan.settings
        choose(self.tuples, settings.tuples)
        choose(self.stage, settings.stage)
        self.threshold.setValue(settings.threshold)
        self.given_tags.setChecked(settings.given_tags)
        self.hidden.setValue(settings.hidden)
        self.epochs.setValue(settings.epochs or 0)
        self.seed.setValue(settings.seed)
        self.repeats.setValue(plan.seeds)

    def show_for(self, net: Net | None) -> None:
        """Only what applies to `net` or, for `None`, to fine-tuning a model."""
        for field in self.tuples, self.given_tags, self.threshold:
            self._form.setRowVisible(field, net is not None)
        self._form.setRowVisible(self.stage, net is not None and net.reads("stage"))
        self._form.setRowVisible(self.hidden, net is not None and net.reads("hidden"))
