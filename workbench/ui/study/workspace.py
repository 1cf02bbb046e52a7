"""The Study workspace: a query above, and what can be learned from its hits in tabs below."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QAction, QFocusEvent, QKeySequence
from PySide6.QtWidgets import QStackedWidget, QTabWidget

from workbench.core.steps import Steps
from workbench.core.wording import shortened
from workbench.features.study.constructions import Construction
from workbench.features.study.exports import tidy_texts
from workbench.features.study.hits import Hits, HitSelection
from workbench.features.study.indexer import WATCHED
from workbench.features.study.queries.query import QueryError
from workbench.features.study.renaming import Renaming
from workbench.features.study.report import study_report
from workbench.features.study.report_files import report_files
from workbench.features.study.studies import Study
from workbench.features.study.summary import analysing_helps, unanalysed
from workbench.formats.writing import save
from workbench.reporting.figures import Sections
from workbench.services.parsed_layer import analyse
from workbench.store.changes import Topic
from workbench.store.project import Project
from workbench.ui.panel import Workspace
from workbench.ui.runs.report import Attachments
from workbench.ui.runs.report_writer import ReportWriter
from workbench.ui.session import Session
from workbench.ui.study.compare_panel import ComparePanel
from workbench.ui.study.documents_panel import DocumentsPanel
from workbench.ui.study.example_panel import EXAMPLE_KEYS, ExamplePanel
from workbench.ui.study.lines_panel import LinesPanel
from workbench.ui.study.query_box import QUERY_KEYS, QueryBox
from workbench.ui.study.regression_panel import RegressionPanel
from workbench.ui.study.result_panel import ResultPanel
from workbench.ui.study.saved_studies import SavedStudies
from workbench.ui.study.searcher import Searcher, SearchResult
from workbench.ui.study.shelf_panel import ShelfPanel
from workbench.ui.study.study_coding import CodingResult
from workbench.ui.study.study_variables import StudyVariables
from workbench.ui.study.table_panels import CollocatesPanel, CountsPanel, KeywordsPanel
from workbench.ui.subcorpus_choice import SubcorpusChoice
from workbench.ui.widgets.controls import action, button, column, label, row, tooltip
from workbench.ui.widgets.file_dialogs import ask_to_save
from workbench.ui.widgets.meter import Meter

_TITLE_LETTERS = 44
_LEAST_TAB_HEIGHT = 200  # Under an example in large text, the tabs yield and the window stays.


class StudyWorkspace(Workspace):
    name = "Study"
    watches = WATCHED | {Topic.RULES, Topic.LEXICON}

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.hits: Hits | None = None
        self._searcher, self._writing = Searcher(self), self.worker("Writing the study")
        self.query = self.focus_target = QueryBox(self)
        self.scope, self.summary = SubcorpusChoice(session), label(role="muted", elide=True)
        self.title = label(role="title")
        self.studies = SavedStudies(session, self, lambda: self.study)
        self.variables = StudyVariables(self, lambda: self.hits)
        self.lines, self.counts = LinesPanel(session), CountsPanel(session)
        self.collocates, self.keywords = CollocatesPanel(session), KeywordsPanel(session)
        self.compare, self.regression = ComparePanel(session), RegressionPanel(session)
        self.documents = DocumentsPanel(session, self.scope)
        self.example = ExamplePanel(session, self, self.lines.list)
        self._report = ReportWriter(self)
        self._find = action(self, "&Find", self._focus_query, QKeySequence.StandardKey.Find)
        self.example_action = action(
            self, "&By example", self.example.begin, "Ctrl+B", "gesture-tap"
        )
        self.shelf_action = action(
            self, "&Constructions", self._open_shelf, "Ctrl+Shift+B", "bookshelf"
        )
        self.report_action = action(self, "Write &report…", self._make_report)
        self.tidy_action = action(self, "Export &tidy table…", self._export_tidy)
        self._analyser = self.worker("Analysing", background=True)
        self.analyse_action = action(self, "&Analyse the corpus", self._analyse, "", "play")
        self.shelf = ShelfPanel(session, self.analyse_action)
        self._construction: Construction | None = None  # the last one taken from the shelf
        self._opening_tab: ResultPanel | None = None  # to go to when its hits have come
        self.studies.further_actions = [self.report_action, self.tidy_action]
        self._lay_out()
        self._connect()
        self._show_hits(None)

    @property
    def study(self) -> Study:
        """The search in sight, with each tab's settings."""
        assert self.hits is not None
        subcorpus = self.hits.subcorpus.name if self.hits.subcorpus else None
        settings = {name: panel.settings for name, panel in self._panels.items()}
        settings |= {"variables": self.variables.definitions, "coding": self.lines.coding.settings}
        return Study(self.hits.query, subcorpus, **settings)

    def open_study(self, study: Study) -> None:
        for name, panel in self._panels.items():
            panel.settings = getattr(study, name)
        self.variables.definitions = study.variables
        self.query.setText(study.query)
        self.lines.coding.begin(study.coding, study.query)
        if self.scope.choose(study.subcorpus):
            self.search()
        else:
            self._searcher.search("", None)
            self._show_hits(None)
            self.notice.fail(f"the subcorpus “{study.subcorpus}” is gone; choose another")

    def search(self, query: str | None = None) -> None:
        """Search for `query` or, by default, for the text in the box."""
        if query is not None:
            self.query.setText(query)
        if self.tabs.currentWidget() is self.documents:
            self.tabs.setCurrentIndex(0)
        self._search_again()

    def refresh(self) -> None:
        self._searcher.update()

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Back from correcting a line, the next key must code a line and not change the query."""
        if self.hits is None:
            super().focusInEvent(event)
        else:
            self._focus_results()

    def commands(self) -> Sequence[QAction | None]:
        documents = self.documents
        return [
            *(self._find, self.shelf_action, self.example_action, self.example.line_action),
            *(self.analyse_action, None),
            *(self.variables.new_action, None),
            *(self.studies.save_action, self.report_action, self.tidy_action, None),
            *(self.lines.coding_menu.menuAction(), self.lines.queue_action),
            *(self.lines.export_action, self.lines.field_action, None),
            *(documents.join_action, documents.new_action, documents.edit_action),
        ]

    def other_keys(self) -> dict[str, str]:
        return {
            **QUERY_KEYS,
            "Enter, on a line": "Correct its sentence in Annotate",
            "Enter, on a row of counts": "Show its lines",
            "A value's key, on a line": "Code the selected lines, and go on",
            "Left or Right, on a line": "Code in another column",
            "Ctrl+C, on a line": "Copy its sentence and its place",
            **EXAMPLE_KEYS,
        }

    @property
    def _panels(self) -> dict[str, ResultPanel]:
        """The tabs, each under the name that its settings have in a `Study`."""
        names = ("lines", "counts", "collocates", "keywords", "compare", "regression")
        return {name: getattr(self, name) for name in names}

    def _lay_out(self) -> None:
        self.tabs, self._first_tab = QTabWidget(), QStackedWidget()
        self.tabs.setAccessibleName("Parts of the Study workspace")
        self.tabs.setMinimumHeight(_LEAST_TAB_HEIGHT)
        self._first_tab.addWidget(self.shelf)
        self._first_tab.addWidget(self.lines)
        for name, panel in self._panels.items():
            self.tabs.addTab(self._first_tab if panel is self.lines else panel, name.capitalize())
        self.tabs.addTab(self.documents, "Documents")
        self.tabs.setCornerWidget(self.variables)
        aids = button(self.example_action), button(self.shelf_action)
        top = row(self.query, *aids, self.scope, self.studies, grow=self.query)
        found = row(self.title, self.summary, grow=self.summary)
        parts = top, found, self.notice, Meter(self._analyser, "Cancel"), self.tabs
        # The example is above the query, so that its words stay in place as the pattern grows.
        self.setLayout(column(self.example, *parts, grow=self.tabs, gap=6))

    def _connect(self) -> None:
        self.query.results_wanted.connect(self._focus_results)
        self.query.entered.connect(self.search)
        self.query.emptied.connect(self._search_again)
        self._searcher.indexed.connect(self.query.show_index)
        self.scope.changed.connect(self._search_again)
        self.shelf.chosen.connect(self._open_construction)
        self.example.written.connect(self._search_by_example)
        self.example.results_wanted.connect(self._focus_results)
        self.example.closed.connect(self._focus_query)
        self._searcher.indexed.connect(self.shelf.show_index)
        self.studies.study_chosen.connect(self._open_saved)
        self.tabs.tabBarClicked.connect(self._leave_query_for)
        self._searcher.indexed.connect(self.documents.show_index)
        self._searcher.found.connect(self._show)
        self.lines.coding.done.connect(self._show_kept)
        self.lines.coder.renamed.connect(self._rename)
        self.studies.saved.connect(self.lines.coding.saved_as)
        self.studies.saved.connect(self._name_search)
        self._searcher.mistaken.connect(self._point_at)
        self._searcher.failed.connect(partial(self._show_hits, None))
        self._analyser.busy_changed.connect(self.analyse_action.setDisabled)
        for panel in self._panels.values():
            panel.opened.connect(self._open_lines)
            panel.variable_wanted.connect(self.variables.ask)
        self.variables.renamed.connect(self._rename)
        self.variables.changed.connect(self._show_variables)

    def _search_again(self) -> None:
        self.notice.clear()
        self.studies.follow(self.query.text())
        self.lines.select(None)
        self.example.follow(self.query.text())
        self._opening_tab = None
        shows_lines = self.tabs.currentWidget() is self._first_tab
        self._searcher.search(self.query.text(), self.scope.subcorpus, lines_first=shows_lines)
        if not self.query.text().strip():
            self.lines.coding.begin()
            self._show_hits(None)

    def _show(self, result: SearchResult) -> None:
        self.lines.coding.take(result.hits if result.complete else None)
        if not result.complete:
            self._show_hits(result.hits, complete=False)
            self.summary.setText("Reading the rest of the corpus…")
        if result.why_analyse:
            remedy = self.analyse_action if analysing_helps(result.hits) else None
            # Background learning outdates the parses all the time, and that leaves no sentence out.
            is_partial = bool(unanalysed(result.hits))
            self.notice.say(result.why_analyse, "warning" if is_partial else "accent", remedy)
        else:
            self.notice.clear()

    def _show_kept(self, result: CodingResult) -> None:
        self._show_hits(result.sifted.kept)
        self.summary.setText(result.summary)

    def _show_hits(self, hits: Hits | None, complete: bool = True) -> None:
        """Until the hits are `complete`, only their lines are shown."""
        if hits is None:
            self.lines.coding.take(None)
        else:
            hits = replace(hits, variables=self.variables.definitions)
        self.hits = hits if complete else None
        self.variables.new_action.setEnabled(self.hits is not None)
        self.summary.setText("")
        self._name_search()
        self._first_tab.setCurrentWidget(self.shelf if hits is None else self.lines)
        if self.hits is None and self.tabs.currentWidget() is not self.documents:
            self.tabs.setCurrentIndex(0)
        for place, panel in enumerate(self._panels.values()):
            own = hits if panel is self.lines else self.hits
            self.tabs.setTabEnabled(place, own is not None or panel is self.lines)
            panel.show_hits(own)
        lines = self.lines.export_action, self.lines.field_action
        for command in self.studies.save_action, self.report_action, self.tidy_action, *lines:
            command.setEnabled(self.hits is not None)
        self.example.line_action.setEnabled(hits is not None and len(hits) > 0)
        if self.hits is not None and self._opening_tab is not None:
            self._opening_tab.reveal()
            self._opening_tab.setFocus()
            self._opening_tab = None

    def _name_search(self) -> None:
        """Nobody can read a long pattern at a glance, so it is named if it has a name."""
        query = self.hits.query if self.hits is not None else ""
        ready = self.shelf.shelf.with_query(query)
        name = self.studies.name if query else ""
        name, about = name or (ready.title if ready else ""), ready.about if ready else ""
        self.title.setText(shortened(name, _TITLE_LETTERS))
        self.title.setToolTip(tooltip(about or name))
        self.title.setVisible(bool(name))
        sought = name or shortened(" ".join(query.split()), 2 * _TITLE_LETTERS)
        self.compare.page.sought.setText(
            " – ".join(filter(None, [f"Looking for: {sought}", about]))
        )

    def _rename(self, renaming: Renaming) -> None:
        settings = {name: panel.settings for name, panel in self._panels.items()}
        renamed = renaming.of(Study(**settings))
        for name, panel in self._panels.items():
            panel.settings = getattr(renamed, name)
            panel.change()

    def _show_variables(self) -> None:
        summary = self.summary.text()
        self._show_hits(self.hits)
        self.summary.setText(summary)

    def _point_at(self, mistake: QueryError) -> None:
        self._show_hits(None)
        self.notice.fail(mistake.cause)
        self.query.setFocus()
        self.query.select(mistake.place)

    def _open_lines(self, selection: HitSelection) -> None:
        self.lines.select(selection)
        self.tabs.setCurrentIndex(0)
        self.lines.setFocus()

    def _focus_query(self) -> None:
        self.query.setFocus()
        self.query.selectAll()

    def _focus_results(self) -> None:
        shown = self.tabs.currentWidget()
        first = self.shelf if self.shelf.isVisible() else self.lines
        (first if shown is self._first_tab else shown).setFocus()

    def _leave_query_for(self, tab: int) -> None:
        if tab >= 0 and self.query.hasFocus():
            self.tabs.setCurrentIndex(tab)
            self._focus_results()

    def _open_saved(self, study: Study) -> None:
        self.open_study(study)
        shown = self.tabs.currentWidget()
        self._opening_tab = shown if isinstance(shown, ResultPanel) else self.lines

    def _open_shelf(self) -> None:
        self.example.hide()
        self.search("")
        self.shelf.setFocus()

    def _open_construction(self, construction: Construction) -> None:
        self.example.hide()
        self._begin(construction.study)
        self._construction, self._opening_tab = construction, self._panels[construction.tab]

    def _search_by_example(self, pattern: str) -> None:
        """The variables that came from the shelf are dropped, since they name other words."""
        taken, self._construction = self._construction, None
        if taken and taken.variables and taken.study.variables == self.variables.definitions:
            self._begin(Study(pattern))
        else:
            self.search(pattern)

    def _begin(self, study: Study) -> None:
        """Open a study that has no name yet, on the subcorpus that is chosen."""
        subcorpus = self.scope.subcorpus
        self.studies.forget()
        self.open_study(replace(study, subcorpus=subcorpus.name if subcorpus else None))

    def _analyse(self) -> None:
        self._analyser.run(partial(analyse, self.project))

    def _make_report(self) -> None:
        if self.hits is not None:
            title = self.studies.name or self.title.text() or "Study"
            work = partial(_report, self.project, self.hits, self.study)
            self._writing.run(work, lambda made: self._report.ask_and_write(title, *made))

    def _export_tidy(self) -> None:
        hits, name = self.hits, self.studies.name or "hits"
        if hits is not None and (path := ask_to_save(self, "Tidy table", {"CSV": ".csv"}, name)):
            self._writing.run(
                lambda: save(path, tidy_texts(self.project, hits), len(hits)),
                lambda _: self.session.say(f"Exported to {path}"),
            )


def _report(project: Project, hits: Hits, study: Study) -> Steps[tuple[Sections, Attachments]]:
    sections = yield from study_report(project, hits, study)
    return sections, report_files(project, hits, study.regression)
