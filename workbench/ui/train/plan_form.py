"""The settings of the next run, and what they would train and test on."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QScrollArea, QSpinBox, QWidget

from workbench.corpus.splits import MAX_FOLDS, Method, Split
from workbench.features.train.lab import training_data
from workbench.features.train.plan import MAX_SEEDS, VARIANTS, Plan
from workbench.models.settings import Settings, Stage, Tuples
from workbench.store.changes import Topic
from workbench.ui.panel import Panel
from workbench.ui.session import Session
from workbench.ui.widgets.cards import Card, sentence_case
from workbench.ui.widgets.controls import (
    STRETCH,
    action,
    boxed,
    button,
    choice,
    choose,
    chosen,
    column,
    form,
    label,
    literal,
    number,
)
from workbench.ui.widgets.file_dialogs import ask_to_open

_TUPLES = {"Pairs and triples": Tuples.BOTH, "Pairs": Tuples.PAIRS, "Triples": Tuples.TRIPLES}
_STAGES = {"Subject, then head": Stage.HEAD, "Subject only": Stage.SUBJECT}
_METHODS = {
    "A held-out share": Method.HELD_OUT,
    "Each of k folds": Method.FOLDS,
    "Whole documents": Method.DOCUMENTS,
    "A separate file": Method.FILE,
}


class PlanForm(Panel):
    watches = frozenset({Topic.SENTENCES, Topic.ANNOTATIONS, Topic.TAGSET})

    def __init__(self, session: Session, train: QAction, train_all: QAction) -> None:
        super().__init__(session)
        self._file = ""
        self._form = form(self._build_fields())
        self.outlook, self.warning = label(role="caption", wrap=True), label("", "warning", True)
        self._import = button(action(self, "Import…", session.import_wanted.emit, "", "import"))
        self._previewing = self.worker()
        self._previewing.failed.disconnect()
        self._previewing.failed.connect(self._object)
        scroller = QScrollArea(widgetResizable=True)
        notes = self.outlook, self.warning, self._import
        scroller.setWidget(boxed(column(self._form, *notes, STRETCH)))
        buttons = button(train, primary=True), button(train_all)
        body = column(self.notice, scroller, *buttons, grow=scroller, gap=6)
        self.setLayout(column(Card("New run", body)))
        self.setMinimumWidth(250)
        self.show_plan(Plan())
        self._preview(("", []))
        self.net.currentIndexChanged.connect(self._show_what_applies)
        self.method.currentIndexChanged.connect(self._show_what_applies)
        self.method.activated.connect(self._ask_for_missing_file)
        for changed in self.method.currentIndexChanged, self.share.valueChanged:
            changed.connect(self.invalidate)
        self.folds.valueChanged.connect(self.invalidate)

    def plan(self) -> Plan:
        settings = Settings(
            tuples=chosen(self.tuples),
            threshold=self.threshold.value(),
            given_tags=self.given_tags.isChecked(),
            seed=self.seed.value(),
            stage=chosen(self.stage),
            epochs=self.epochs.value() or None,
            hidden=self.hidden.value(),
        )
        split = Split(chosen(self.method), self.share.value(), self.folds.value(), self._file)
        return Plan(replace(settings, **chosen(self.net)), split, self.seeds.value())

    def show_plan(self, plan: Plan) -> None:
        settings, split = plan.settings, plan.split
        choices: dict[QComboBox, object] = {
            self.net: VARIANTS[plan.net],
            self.tuples: settings.tuples,
            self.stage: settings.stage,
            self.method: split.method,
        }
        numbers: dict[QSpinBox, int] = {
            self.hidden: settings.hidden,
            self.epochs: settings.epochs or 0,
            self.seed: settings.seed,
            self.seeds: plan.seeds,
            self.share: split.share,
            self.folds: split.folds,
        }
        for box, value in choices.items():
            choose(box, value)
        for spinner, amount in numbers.items():
            spinner.setValue(amount)
        self.threshold.setValue(settings.threshold)
        self.given_tags.setChecked(settings.given_tags)
        self._take_file(split.file)
        self._show_what_applies()

    def refresh(self) -> None:
        self.notice.clear()
        self._preview(("", []))
        split = self.plan().split
        self._previewing.run(
            lambda: training_data(self.project, split).preview(split), self._preview
        )

    def _build_fields(self) -> dict[str, QWidget]:
        self.net, self.tuples = choice("Net", VARIANTS), choice("Tuples", _TUPLES)
        self.stage, self.method = choice("Stage", _STAGES), choice("Test on", _METHODS)
        self.threshold = QDoubleSpinBox(minimum=1, maximum=100, decimals=1, singleStep=0.5)
        self.threshold.setSuffix("%")
        self.given_tags = QCheckBox()
        self.hidden, self.epochs = number("", 1, 1, 256), number("", 0, 0, 100_000)
        self.epochs.setSpecialValueText("The net's own limit")
        self.seed, self.seeds = number("", 0, 0, 999_999), number("", 1, 1, MAX_SEEDS)
        self.share, self.folds = number("", 1, 1, 90, "%"), number("", 2, 2, MAX_FOLDS)
        self.file = button(action(self, "Choose…", self._ask_for_file, "", "folder-outline"))
        for field in self.net, self.tuples, self.stage, self.method, self.epochs, self.file:
            field.setMinimumWidth(110)
        return {
            "Net": self.net,
            "Hidden units": self.hidden,
            "Tuples": self.tuples,
            "Threshold": self.threshold,
            "Stage": self.stage,
            "Tags given": self.given_tags,
            "Epochs": self.epochs,
            "Seed": self.seed,
            "Seeds": self.seeds,
            "Test on": self.method,
            "Share": self.share,
            "Folds": self.folds,
            "File": self.file,
        }

    def _show_what_applies(self) -> None:
        net, method = chosen(self.net)["net"], chosen(self.method)
        self.stage.setEnabled(net.reads("stage"))
        self._form.setRowVisible(self.hidden, net.reads("hidden"))
        self._form.setRowVisible(self.share, method in (Method.HELD_OUT, Method.DOCUMENTS))
        self._form.setRowVisible(self.folds, method is Method.FOLDS)
        self._form.setRowVisible(self.file, method is Method.FILE)

    def _ask_for_missing_file(self) -> None:
        if chosen(self.method) is Method.FILE and not self._file:
            self._ask_for_file()

    def _ask_for_file(self) -> None:
        kinds = {"Annotated sentences": ".conllu .jsonl .brackets .csv"}
        for path in ask_to_open(self, "Choose the file to test on", kinds):
            self._take_file(str(path))

    def _take_file(self, path: str) -> None:
        self._file = path
        self.file.setText(literal(Path(path).name) or "Choose…")
        self.invalidate()

    def _preview(self, preview: tuple[str, list[str]]) -> None:
        outlook, warnings = preview
        self.outlook.setText(outlook)
        self.warning.setText(" ".join(warnings))
        self.warning.setVisible(bool(warnings))
        self._import.hide()

    def _object(self, cause: str) -> None:
        self._preview(("", [sentence_case(cause)]))
        self._import.setVisible(chosen(self.method) is not Method.FILE)
