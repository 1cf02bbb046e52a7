"""The settings of the next run, and what they would train and test on."""

from dataclasses import replace

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QScrollArea, QWidget

from workbench.corpus.spans import SUBJECT
from workbench.corpus.splits import Method
from workbench.features.train.outlook import outlook, starts
from workbench.models.settings import Net, Settings, SpanChoice
from workbench.services.runs.plan import VARIANTS, Plan, Start
from workbench.store.changes import Change, Topic
from workbench.ui.panel import Panel
from workbench.ui.session import Session
from workbench.ui.subcorpus_choice import SubcorpusChoice
from workbench.ui.theme import theme
from workbench.ui.train.net_fields import NetFields
from workbench.ui.train.split_fields import SplitFields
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
    offer,
)

_FINE_TUNING = "It keeps what that model knows, and adapts it to your sentences."
_FROM_NOTHING = (
    "It learns from your sentences alone, which suits comparing nets. "
    "It takes thousands of them to make a good parser."
)


class PlanForm(Panel):
    watches = frozenset(Topic) - {Topic.NOTES, Topic.COLLEAGUES, Topic.REJECTIONS, Topic.RUNS}

    def __init__(self, session: Session, train: QAction, train_all: QAction) -> None:
        super().__init__(session)
        self.net = choice("Net", {})
        self._offered: list[object] = []
        self.marks, self.corpus = choice("Marks", {}), SubcorpusChoice(session)
        self.test, self.details = SplitFields(self), NetFields()
        self.more = QCheckBox("More settings")
        self.about, self.outlook = (label(role="caption", wrap=True) for _ in range(2))
        self.warning = label("", "warning", True)
        self._import = button(action(self, "Import…", session.import_wanted.emit, "", "import"))
        self._previewing = self.worker(failed=self._show_obstacle)
        self._lay_out(train, train_all)
        self._offer_marks()
        # With no model to adapt, the structured net parses best.
        start = next((each for each in starts(self.project).values() if each.run is None), None)
        spans = SpanChoice.ALL if self.project.labels.shown else SpanChoice.MAIN
        trees = bool(self.project.labels.trees)
        self.show_plan(Plan(Settings(Net.STRUCTURED, spans=spans, trees=trees), start=start))
        self._preview(("", []))
        self.more.toggled.connect(self.details.setVisible)
        for changed in self.test.changed, self.corpus.changed:
            changed.connect(self._adapt)
        for box in self.net, self.marks:
            box.currentIndexChanged.connect(self._adapt)
        session.changed.connect(self._note_metadata)

    def plan(self, from_nothing: bool = False) -> Plan:
        """Raises `WorkbenchError` if a choice is missing."""
        settings, net = self.details.settings(), chosen(self.net)
        start = net if isinstance(net, Start) and not from_nothing else None
        if start:
            settings = Settings(Net.STRUCTURED, seed=settings.seed, epochs=settings.epochs)
        elif not isinstance(net, Start):
            settings = replace(settings, **net)
        label, spans, trees = chosen(self.marks)
        settings = replace(settings, label=label, spans=spans, trees=trees)
        subcorpus = self.corpus.subcorpus.name if self.corpus.subcorpus else ""
        return Plan(settings, self.test.split(), self.details.repeats.value(), start, subcorpus)

    def show_plan(self, plan: Plan) -> None:
        choose(self.marks, (plan.settings.label, plan.settings.spans, plan.settings.trees))
        self._offer_nets()
        choose(self.net, plan.start or VARIANTS[plan.net])
        self.corpus.choose(plan.subcorpus)
        self.details.show_plan(plan)
        self.test.show_split(plan.split)
        self._adapt()

    def refresh(self) -> None:
        self.notice.clear()
        self._offer_marks()
        self._show_what_applies()
        self._previewing.stop()
        self._preview(("", []))
        if not self.test.waiting:
            plan = self.plan()
            self._previewing.run(lambda: outlook(self.project, plan), self._preview)

    def _lay_out(self, train: QAction, train_all: QAction) -> None:
        rows: dict[str, QWidget] = {"Marks": self.marks, "Net": self.net}
        rows |= {"Corpus": self.corpus, **self.test.rows}
        for field in rows.values():
            field.setMinimumWidth(110)
        self._form = form(rows)
        self._form.insertRow(2, self.about)
        self.details.hide()
        parts = self._form, self.outlook, self.warning, self._import, self.more, self.details
        scroller = QScrollArea(widgetResizable=True)
        scroller.setWidget(boxed(column(*parts, STRETCH)))
        buttons = button(train, primary=True), button(train_all)
        body = column(self.notice, scroller, *buttons, grow=scroller, gap=6)
        self.setLayout(column(Card("New run", body)))
        self._fit_width()
        theme().changed.connect(self._fit_width)

    def _fit_width(self) -> None:
        self.setMinimumWidth(round(50 + 210 * theme().zoom))

    def _adapt(self) -> None:
        self._show_what_applies()
        self.invalidate()

    def _offer_marks(self) -> None:
        labels = (each.name for each in self.project.labels.all if each.name != SUBJECT)
        marks = {
            "The main subject": ("", SpanChoice.MAIN, False),
            "Every label": ("", SpanChoice.ALL, False),
            "Trees": ("", SpanChoice.ALL, True),
            **{f"The first {name}": (name, SpanChoice.MAIN, False) for name in labels},
        }
        offer(self.marks, marks)

    def _offer_nets(self) -> None:
        """One label is learned from nothing, and every label only by the structured net."""
        label, spans, _ = chosen(self.marks)
        nets = Net.STRUCTURED.variants if spans is SpanChoice.ALL else VARIANTS
        options = {**({} if label else starts(self.project)), **nets}
        if list(options.values()) != self._offered:  # An open list would otherwise lose its place.
            self._offered = list(options.values())
            offer(self.net, options)

    def _show_what_applies(self) -> None:
        self._offer_nets()
        net = None if isinstance(chosen(self.net), Start) else chosen(self.net)["net"]
        self.about.setText(_FROM_NOTHING if net else _FINE_TUNING)
        self.details.show_for(net)
        self.test.show_what_applies(self._form)

    def _note_metadata(self, change: Change) -> None:
        if Topic.METADATA in change.topics:
            self.test.list_groups()

    def _preview(self, preview: tuple[str, list[str]]) -> None:
        text, warnings = preview
        self.outlook.setText(text)
        self.warning.setText(" ".join(warnings))
        self.warning.setVisible(bool(warnings))
        self._import.hide()

    def _show_obstacle(self, cause: str) -> None:
        self._preview(("", [sentence_case(cause)]))
        self._import.setVisible(chosen(self.test.method) is not Method.FILE)
