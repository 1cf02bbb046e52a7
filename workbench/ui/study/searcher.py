"""The index and the searches in it, both on workers."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, Signal

from workbench.core.steps import Steps
from workbench.features.study import summary
from workbench.features.study.hits import Hits, first_hits, search
from workbench.features.study.index import Index
from workbench.features.study.indexer import Indexer
from workbench.features.study.queries.query import QueryError
from workbench.services.subcorpora import Subcorpus
from workbench.store.project import Project
from workbench.ui.panel import Panel


@dataclass(frozen=True)
class SearchResult:
    hits: Hits
    why_analyse: str
    complete: bool


class Searcher(QObject):
    """A search is made again whenever the index is."""

    indexed = Signal(object)
    found = Signal(object)
    mistaken = Signal(object)  # a `QueryError`
    failed = Signal()

    def __init__(self, panel: Panel) -> None:
        super().__init__(panel)
        self._project, self._indexer = panel.project, Indexer(panel.project)
        self._index: Index | None = None
        self._complete = False
        self._asked: tuple[str, Subcorpus | None] | None = None
        self._reading = panel.worker("Reading the corpus")
        self._searching = panel.worker("Searching")
        self._searching.failed.connect(self.failed)
        panel.project.history.listeners.append(self._indexer.note)

    def update(self) -> None:
        """Catch up with the project."""
        first_look = self._index is None and self._indexer.is_large
        self._reading.run(partial(self._read, first_look), partial(self._take, not first_look))

    def search(self, query: str, subcorpus: Subcorpus | None) -> None:
        """An empty query ends the last search."""
        self._asked = (query, subcorpus) if query.strip() else None
        self._searching.stop()
        self._search()

    def _read(self, first_look: bool) -> Steps[Index]:
        index = yield from self._indexer.index(first_look)
        index.fields.read()
        return index

    def _take(self, complete: bool, index: Index) -> None:
        self._index, self._complete = index, complete
        self._search()
        if complete:
            self.indexed.emit(index)
        else:
            self.update()

    def _search(self) -> None:
        if self._index is not None and self._asked is not None:
            work = partial(
                _search_outcome, self._project, self._index, self._complete, *self._asked
            )
            self._searching.run(work, self._tell)

    def _tell(self, outcome: SearchResult | QueryError | None) -> None:
        if outcome is not None:
            (self.found if isinstance(outcome, SearchResult) else self.mistaken).emit(outcome)


def _search_outcome(
    project: Project, index: Index, complete: bool, query: str, subcorpus: Subcorpus | None
) -> Steps[SearchResult | QueryError | None]:
    if not complete:
        first = yield from first_hits(index, query, subcorpus)
        return SearchResult(first, "", False) if first else None
    try:
        hits = yield from search(index, query, subcorpus)
    except QueryError as error:
        return error
    return SearchResult(hits, summary.why_analyse(project, hits), True)
