"""The index and the searches in it, both on workers."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, Signal

from workbench.core.steps import Steps
from workbench.features.study import summary
from workbench.features.study.hits import Hits, first_hits, search
from workbench.features.study.index import Index
from workbench.features.study.indexer import HUGE, Indexer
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
        self._beginning: Index | None = None  # of a large corpus, for its first lines
        self._asked: tuple[str, Subcorpus | None] | None = None
        self._reading = panel.worker("Reading the corpus")
        self._searching = panel.worker("Searching")
        self._searching.failed.connect(self.failed)
        panel.project.history.listeners.append(self._indexer.note)

    def update(self) -> None:
        """Catch up with the project."""
        if self._index is None and self._beginning is None and self._indexer.is_large:
            self._reading.run(self._read_beginning, self._take_beginning)
        else:
            self._reading.run(self._read, self._take)

    def search(self, query: str, subcorpus: Subcorpus | None, lines_first: bool = False) -> None:
        """An empty query ends the last search.

        With `lines_first`, the hits at the start of a huge corpus are told before all are found.
        """
        self._asked = (query, subcorpus) if query.strip() else None
        self._searching.stop()
        self._search(lines_first)

    def _read_beginning(self) -> Steps[Index]:
        index = yield from self._indexer.first_look()
        index.fields.read()
        return index

    def _read(self) -> Steps[tuple[Index, Index | None]]:
        index = yield from self._indexer.index()
        index.fields.read()
        if len(index.ids) <= HUGE:
            return index, None
        _ = index.vocabulary.folded  # The first search for a word would otherwise wait for it.
        return index, self._beginning if index is self._index else (
            yield from self._read_beginning()
        )

    def _take_beginning(self, beginning: Index) -> None:
        self._beginning = beginning
        self._search()
        self.update()

    def _take(self, indexes: tuple[Index, Index | None]) -> None:
        self._index, self._beginning = indexes
        self._search()
        self.indexed.emit(self._index)

    def _search(self, lines_first: bool = False) -> None:
        if self._asked is None:
            return
        if self._beginning is not None and (lines_first or self._index is None):
            work = partial(first_hits, self._beginning, *self._asked)
            self._searching.run(work, self._tell_first)
        elif self._index is not None:
            self._searching.run(
                partial(_outcome, self._project, self._index, *self._asked), self._tell
            )

    def _tell_first(self, hits: Hits | None) -> None:
        if hits:
            self.found.emit(SearchResult(hits, "", False))
        if self._index is not None:
            self._search()

    def _tell(self, outcome: SearchResult | QueryError) -> None:
        (self.found if isinstance(outcome, SearchResult) else self.mistaken).emit(outcome)


def _outcome(
    project: Project, index: Index, query: str, subcorpus: Subcorpus | None
) -> Steps[SearchResult | QueryError]:
    try:
        hits = yield from search(index, query, subcorpus)
    except QueryError as error:
        return error
    return SearchResult(hits, summary.why_analyse(project, hits), True)
