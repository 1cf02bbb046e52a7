"""The open study's sample and discards, which stand between its search and its tabs."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.features.study.coding.discards import (
    DISCARDED,
    decisions,
    list_of_query,
    list_of_study,
)
from workbench.features.study.coding.lost import LostHit, lost_hits
from workbench.features.study.coding.sifting import Sifted, codes_of, rows_by_words, sift
from workbench.features.study.coding.state import CodingSettings
from workbench.features.study.hits import Hits
from workbench.features.study.summary import overview
from workbench.store.changes import Change, Topic
from workbench.store.project import Project
from workbench.ui.panel import Panel

_PAUSE_MILLISECONDS = 150  # A run of keys is counted once.


@dataclass(frozen=True)
class CodingResult:
    sifted: Sifted
    summary: str
    lost: list[LostHit]
    inherited: int  # hits that are discarded only because they were under an earlier query
    same_lines: bool  # whether nothing but codes has changed since the last result


class StudyCoding(QObject):
    """While a query is being changed its discards go along. They stay behind when it is cleared."""

    done = Signal(object)  # a `CodingResult`

    def __init__(self, panel: Panel) -> None:
        super().__init__(panel)
        self._project, self._working = panel.project, panel.worker()
        self.settings = CodingSettings()
        self.result: CodingResult | None = None
        self._found: Hits | None = None
        self._query: str | None = None  # that the first list of discards belongs to
        self._same_lines = False
        self._soon = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._soon.timeout.connect(self._sift)
        panel.session.changed.connect(self._note)

    def begin(self, settings: CodingSettings | None = None, query: str | None = None) -> None:
        """Another study: a saved one with its `query`, or by default a new one."""
        self.settings, self._query = settings or CodingSettings(), query
        self.take(None)

    def take(self, found: Hits | None) -> None:
        self._found, self._same_lines = found, False
        if found is None:
            self.result = None
            self._working.stop()
            return
        if found.query != self._query or not self.settings.discards:
            # A saved study keeps its own list as it is, until it is saved with the new query.
            lists = dict.fromkeys([list_of_query(found.query), *self.settings.discards])
            self.settings, self._query = replace(self.settings, discards=tuple(lists)), found.query
        self._sift()

    def change(self, **settings: Any) -> None:
        self.settings = replace(self.settings, **settings)
        if settings.keys() & {"sample", "seed", "discards"}:
            self._same_lines = False
        self._sift()

    def saved_as(self, name: str) -> None:
        """The query's own list is empty now, but undoing the save would fill it again."""
        self.change(discards=(list_of_study(name), list_of_query(self._query or "")))

    def leave_inherited(self) -> None:
        """Keep only the discards that were made under this query."""
        self.change(discards=self.settings.discards[:1])

    def _note(self, change: Change) -> None:
        if Topic.CODES in change.topics:
            self._soon.start()

    def _sift(self) -> None:
        self._soon.stop()
        if self._found is not None:
            work = partial(_outcome, self._project, self._found, self.settings, self._same_lines)
            self._working.run(work, self._tell)

    def _tell(self, result: CodingResult) -> None:
        # A column stays in use when the query changes, so that its lost hits are listed.
        self.settings = replace(self.settings, columns=codes_of(result.sifted.found).in_use)
        self.result, self._same_lines = result, True
        self.done.emit(result)


def _outcome(
    project: Project, found: Hits, settings: CodingSettings, same_lines: bool
) -> CodingResult:
    sifted = sift(project, found, settings)
    own, decided = settings.discards[0], decisions(project, settings.discards).values()
    earlier = [code for code in decided if code.variable != own and code.value == DISCARDED]
    rows = rows_by_words(sifted.drawn, {code.sentence for code in earlier})
    inherited = sum(len(rows[code.words]) for code in earlier)
    lost = lost_hits(project, sifted) if codes_of(sifted.found).in_use or decided else []
    return CodingResult(sifted, overview(sifted.kept), lost, inherited, same_lines)
