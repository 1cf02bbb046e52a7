"""The paper's tables and figures, on the open corpus."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QStackedWidget

from workbench.core.steps import Steps
from workbench.features.train.paper.exhibits import Exhibits, describe_corpus, train_nets
from workbench.features.train.paper.replication import (
    PAPER_SENTENCES,
    Replication,
    prepare_replication,
)
from workbench.models.settings import Settings
from workbench.reporting.figures import Figure, Table
from workbench.services.runs.experiment import RunData
from workbench.store.changes import Topic
from workbench.ui.glossary import meaning
from workbench.ui.panel import Panel
from workbench.ui.runs.report_writer import ReportWriter
from workbench.ui.session import Session
from workbench.ui.theme import icon
from workbench.ui.train.answers import CaseOpener
from workbench.ui.widgets.cards import Card, OrEmpty
from workbench.ui.widgets.controls import (
    STRETCH,
    action,
    boxed,
    button,
    choice,
    chosen,
    column,
    icon_button,
    label,
    row,
    tooltip,
)
from workbench.ui.widgets.meter import Meter
from workbench.ui.widgets.plot_view import PlotView
from workbench.ui.widgets.table_view import TableView

_SIZES = {
    "All declarative sentences": None,
    "At most 2,000 of them": 2_000,
    f"At most {PAPER_SENTENCES}, as in the paper": PAPER_SENTENCES,
}


class PaperPanel(Panel):
    """The workspace places its `contents_card`."""

    watches = frozenset(
        {Topic.SENTENCES, Topic.ANNOTATIONS, Topic.RULES, Topic.TAGSET, Topic.LEXICON}
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.exhibits: Exhibits = []
        self._replication: Replication | None = None
        self._described: Exhibits = []
        self._working, self._writer = self.worker("The paper's analyses"), ReportWriter(self)
        self.train = action(self, "Run the paper's experiments", self._train, "", "play")
        self.export = action(self, "Export all…", self._export, "", "file-chart-outline")
        self.contents_card = self._build_contents()
        self.plot, self.table, self._title = PlotView(), TableView("Table"), label(role="title")
        self._opener = CaseOpener(self, self.plot, self.table)
        header = row(self._title, STRETCH, icon_button(self.table.export_action))
        self._pages = QStackedWidget()
        self._pages.addWidget(boxed(column(header, self.table, grow=self.table, gap=2)))
        self._pages.addWidget(self.plot)
        self._body = OrEmpty(self._pages, "book-open-page-variant-outline")
        body = column(Meter(self._working), self._body, grow=self._body)
        self.setLayout(column(self.notice, Card("", body)))
        self._list([])

    def refresh(self) -> None:
        most, settings = chosen(self.sample), Settings(given_tags=self.given_tags.isChecked())

        def work() -> Steps[tuple[Replication, Exhibits]]:
            data = RunData.of_project(self.project)
            replication = yield from prepare_replication(data, settings, most)
            return replication, describe_corpus(replication)

        self.notice.clear()
        self._replication = None
        self._list([])
        self._working.run(work, self._describe)

    def _build_contents(self) -> Card:
        self.sample, self.contents = choice("Sentences", _SIZES), QListWidget()
        self.contents.setAccessibleName("Tables and figures")
        self.contents.setWordWrap(True)
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.given_tags = QCheckBox("Tags given")
        self.given_tags.setToolTip(tooltip(meaning("Tags given")))
        self.given_tags.toggled.connect(self.invalidate)
        self.sample.currentIndexChanged.connect(self.invalidate)
        self.contents.currentRowChanged.connect(self._show)
        buttons = button(self.train, primary=True), button(self.export)
        body = column(
            self.sample, self.given_tags, self.contents, *buttons, grow=self.contents, gap=6
        )
        return Card("Lyon (1996) on this corpus", body)

    def _describe(self, described: tuple[Replication, Exhibits]) -> None:
        self._replication, self._described = described
        self._list(self._described)

    def _train(self) -> None:
        self.reveal()
        if (replication := self._replication) is not None:
            self._working.run(lambda: train_nets(replication), self._add)

    def _add(self, trained: Exhibits) -> None:
        self._list(self._described + trained)
        self.contents.setCurrentRow(len(self._described))

    def _list(self, exhibits: Exhibits) -> None:
        self.exhibits = exhibits
        self.contents.clear()
        for exhibit in exhibits:
            glyph = icon("table" if isinstance(exhibit, Table) else "chart-scatter-plot")
            self.contents.addItem(QListWidgetItem(glyph, exhibit.title))
        self.contents.setCurrentRow(0)
        for command in self.train, self.export:
            command.setEnabled(bool(exhibits))
        if not exhibits:
            hint = "they are worked out from the sentences whose subject is marked"
            self._body.say("The paper's tables and figures", hint)

    def _show(self, place: int) -> None:
        if place in range(len(self.exhibits)):
            exhibit = self.exhibits[place]
            if isinstance(exhibit, Figure):
                self.plot.show_figure(exhibit)
            else:
                self._title.setText(exhibit.title)
                self.table.show_table(exhibit)
            self._pages.setCurrentIndex(isinstance(exhibit, Figure))
            self._body.fill()

    def _export(self) -> None:
        self._writer.ask_and_write(self.project.path.stem, {"The paper's analyses": self.exhibits})
