"""Finding sentences: by state, document and text, or by a word or a tag."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.corpus.folding import fold
from workbench.services.fields import Fields
from workbench.services.subcorpora import Subcorpus
from workbench.store.catalogue import State
from workbench.store.project import Project

Ids = NDArray[np.int64]


def done(project: Project) -> NDArray[np.bool_]:
    """Which sentences are checked for what the user works on, in corpus order."""
    return project.sentences.catalogue.done(project.labels.parts)


def to_do(project: Project) -> NDArray[np.bool_]:
    return ~(done(project) | project.sentences.catalogue.having(State.SKIPPED))


def _having(state: State) -> Callable[[Project], NDArray[np.bool_]]:
    return lambda project: project.sentences.catalogue.having(state)


STATUSES: dict[str, Callable[[Project], NDArray[np.bool_]]] = {
    "Any status": lambda project: np.ones(len(project.sentences), np.bool_),
    "To do": to_do,
    "Annotated": done,
    "With a subject": _having(State.WITH_SUBJECT),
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
    subcorpus: Subcorpus | None = None

    def scope(self, project: Project) -> Ids:
        """The ids that pass in all but their status, in corpus order. Progress is counted in it."""
        catalogue = project.sentences.catalogue
        keep = np.ones(len(catalogue.ids), np.bool_)
        if self.subcorpus is not None:
            keep &= self.subcorpus.mask(Fields(project, catalogue))
        if self.document is not None:
            wanted = [n for n, name in enumerate(catalogue.documents) if name == self.document]
            keep &= np.isin(catalogue.document_numbers, wanted)
        language = project.language
        if sought := fold(self.text.strip(), language):
            found = [
                number
                for number, words, text, note in project.sentences.wordings()
                if sought in fold(f"{text or ' '.join(words)}\n{note}", language)
            ]
            keep &= np.isin(catalogue.ids, found)
        return catalogue.ids[keep]

    def listed(self, project: Project, scope: Ids, ranking: Ids | None = None) -> Ids:
        """Those of `scope` that have the status: in corpus order, or in that of `ranking`."""
        ids = project.sentences.catalogue.ids
        passed = ids[STATUSES[self.status](project) & np.isin(ids, scope)]
        return passed if ranking is None else ranking[np.isin(ranking, passed)]


def sentences_with_word(project: Project, word: str) -> list[int]:
    """In corpus order. Ignores letter case."""
    language = project.language
    sought, wordings = fold(f"\n{word}\n", language), project.sentences.wordings()
    lines = ((number, "\n".join(["", *words, ""])) for number, words, *_ in wordings)
    return _in_order(project, [number for number, text in lines if sought in fold(text, language)])


def sentences_with_tag(project: Project, tag: str) -> list[int]:
    return _in_order(project, [n for n, tags in project.sentences.taggings() if tag in tags])


def _in_order(project: Project, wanted: list[int]) -> list[int]:
    ids = project.sentences.catalogue.ids
    return list(ids[np.isin(ids, wanted)].tolist())
