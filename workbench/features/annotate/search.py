"""Finding sentences: by state, document and text, or through a concordance."""

import json
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.corpus.concordance import Concordance, Entry
from workbench.store.catalogue import Catalogue, State
from workbench.store.project import Project
from workbench.store.rows import unpack_spans

Ids = NDArray[np.int64]


def to_do(catalogue: Catalogue) -> NDArray[np.bool_]:
    return ~catalogue.having(State.DONE | State.SKIPPED)


def _having(state: State) -> Callable[[Catalogue], NDArray[np.bool_]]:
    return lambda catalogue: catalogue.having(state)


STATUSES: dict[str, Callable[[Catalogue], NDArray[np.bool_]]] = {
    "Any status": lambda catalogue: np.ones(len(catalogue.ids), np.bool_),
    "To do": to_do,
    "Annotated": _having(State.DONE),
    "With a subject": _having(State.DECLARATIVE),
    "No subject": _having(State.NO_SUBJECT),
    "Out of scope": _having(State.OUT_OF_SCOPE),
    "Not yet accepted": _having(State.MARKED),
    "Skipped": _having(State.SKIPPED),
    "Flagged": _having(State.FLAGGED),
    "With a note": _having(State.NOTED),
}


@dataclass(frozen=True)
class SentenceFilter:
    status: str = next(iter(STATUSES))
    document: str | None = None
    text: str = ""  # in the sentence or its note, in any case

    def apply(self, project: Project, ranking: Ids | None = None) -> Ids:
        """The ids that pass: in corpus order, or those of `ranking` in its order."""
        catalogue = project.sentences.catalogue
        keep = STATUSES[self.status](catalogue)
        if self.document is not None:
            wanted = [n for n, name in enumerate(catalogue.documents) if name == self.document]
            keep &= np.isin(catalogue.document_numbers, wanted)
        if sought := self.text.strip().casefold():
            rows = project.sentences.columns("text", "words", "note")
            found = [
                number
                for number, text, words, note in rows
                if sought in f"{text or ' '.join(json.loads(words))}\n{note}".casefold()
            ]
            keep &= np.isin(catalogue.ids, found)
        passed = catalogue.ids[keep]
        return passed if ranking is None else ranking[np.isin(ranking, passed)]


def concordance(project: Project) -> Concordance:
    stored = project.sentences.columns("position", "words", "tags", "spans")
    with project.database.decoding():
        entries = [
            Entry(number, json.loads(words), tags and tags.split(" "), unpack_spans(spans or "[]"))
            for number, _, words, tags, spans in sorted(stored, key=lambda row: row[1])
        ]
        return Concordance(project.tagset, entries)


def sentences_with(project: Project, query: str) -> list[int]:
    index = concordance(project)
    return list(index.sentences(index.search(query)).tolist())
