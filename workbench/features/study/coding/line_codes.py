"""The codes of a list of lines, read from the project as each is wanted, so never out of date."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from workbench.core.arrays import Ints
from workbench.corpus.anchors import Place
from workbench.features.study.coding.discards import DISCARDED
from workbench.features.study.coding.places import hit_places
from workbench.features.study.hits import Hits
from workbench.features.study.index import NO_HEAD
from workbench.features.study.variables.finding import find_variable
from workbench.store.project import Project
from workbench.store.schema import OWN

_PAGE = 50


@dataclass
class LineCode:
    values: dict[str, str] = field(default_factory=dict)  # by column
    discarded: bool = False


class LineCodes:
    def __init__(self, project: Project, hits: Hits, lists: Sequence[str]) -> None:
        """`lists` are those of the discards that hold."""
        self._project, self.hits, self.lists = project, hits, lists
        self._pages: dict[int, list[LineCode]] = {}
        self._places: dict[int, list[str]] = {}  # by page too. A new code changes none of them.

    def __getitem__(self, row: int) -> LineCode:
        if (page := row // _PAGE) not in self._pages:
            self._pages[page] = self._read(page)
        return self._pages[page][row % _PAGE]

    def forget(self) -> None:
        """Call this after any change of the codes."""
        self._pages.clear()

    def places(self, rows: Ints) -> list[Place]:
        return hit_places(self.hits[rows])

    def next_to_code(self, row: int, column: str) -> int | None:
        """The next line that is neither coded in the column nor discarded.

        At the end it goes round to the start.
        """
        later = itertools.chain(range(row + 1, len(self.hits)), range(row + 1))
        return next((n for n in later if not (self[n].discarded or column in self[n].values)), None)

    def _read(self, page: int) -> list[LineCode]:
        hits = self.hits[np.arange(page * _PAGE, min((page + 1) * _PAGE, len(self.hits)))]
        if page not in self._places:
            self._places[page] = list(map(str, hit_places(hits)))
        places = self._places[page]
        lines = {place: LineCode() for place in places}
        for code in self._project.codes.in_sentences(hits.index.ids[hits.sentences].tolist()):
            if code.coder == OWN and (line := lines.get(code.words)):
                if code.variable in self.lists:
                    line.discarded = code.value == DISCARDED
                else:
                    line.values[code.variable] = code.value
        return [lines[place] for place in places]


def with_same_lemma(hits: Hits, row: int, part: str = "") -> Ints:
    """The rows whose named `part` has the lemma that it has in this row.

    Without such a part, it goes by the head's lemma or, if a hit has no head, by all the lemmas.
    """
    of_the_hit = "hit.lemma" if hits.heads[row] == NO_HEAD else "hit.head_lemma"
    lemmas = find_variable(hits, f"{part}.lemma" if part in hits.parts else of_the_hit).of(hits)
    return np.flatnonzero(lemmas.codes == lemmas.codes[row])
