"""Training sentences as arrays. Each fold is described by a lexicon of the other folds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.corpus.sentence import Annotation, Kind, Sentence
from workbench.parsing.structured.decoder import ABSENT, FREE, Shortlists
from workbench.parsing.structured.words import MAX_TERMS, Rows, tag_numbers, terms_of
from workbench.steps import Progress, Steps
from workbench.tagging.lexicon import Lexicon

FOLDS = 4

_LEAST_SIGHTINGS = 2  # a rarer term stands for those that parsing will meet for the first time


@dataclass(frozen=True, eq=False)
class Course:
    terms: Sequence[str]
    sheet: NDArray[np.uint16]
    bounds: NDArray[np.int64]
    folds: NDArray[np.int64]  # by sentence
    annotations: Sequence[Annotation]
    natural: NDArray[np.bool_]  # by sentence: whether the lexicon has counted it
    tags: NDArray[np.int64]  # by row: the correct fine tag, or 0

    def of_kind(self, *kinds: Kind) -> NDArray[np.bool_]:
        return np.array([gold.kind in kinds for gold in self.annotations])

    def by_row(self, by_sentence: NDArray[np.generic]) -> NDArray[np.generic]:
        sizes = np.diff(self.bounds[1:, 0], prepend=0, append=len(self.sheet))
        return np.repeat(by_sentence, sizes)

    @property
    def placements(self) -> NDArray[np.int64]:
        fixed = [
            (*gold.subject, FREE if gold.head is None else gold.head)
            if gold.subject
            else (ABSENT,) * 3
            for gold in self.annotations
        ]
        return np.array(fixed, np.int64)

    def judge(self, found: Shortlists) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """For each path, whether its span is right, and whether its head is."""
        wanted = np.repeat(self.placements, np.diff(found.bounds), axis=0)
        same = found.placements == np.maximum(wanted, -1)
        return same[:, 0] & same[:, 1], same[:, 2] | (wanted[:, 2] == FREE)


def prepare(sentences: Sequence[Sentence], lexicon: Lexicon, terms: Sequence[str]) -> Steps[Course]:
    """Folds are runs of sentences, so that a fold's documents are new to the other folds."""
    sentences = [sentence for sentence in sentences if sentence.annotation is not None]
    folds = np.arange(len(sentences)) * FOLDS // len(sentences)
    parts = [[sentences[index] for index in np.flatnonzero(folds == fold)] for fold in range(FOLDS)]
    natural = np.array([lexicon.has_seen(sentence) for sentence in sentences])
    lexicons, sightings = [], Counter[str]()
    for fold, part in enumerate(parts):
        yield Progress("Reading the sentences", fold, FOLDS)
        lexicons.append(lexicon.without(part))
        words = Counter(word for s in part if lexicon.has_seen(s) for word in s.words)
        for word, count in words.items():
            for term in set(terms_of(lexicons[-1], word)):
                sightings[term] += count
    frequent = (term for term, count in sightings.most_common() if count >= _LEAST_SIGHTINGS)
    terms = list(dict.fromkeys((*terms, *frequent)))[:MAX_TERMS]
    numbers = {term: number for number, term in enumerate(terms)}
    sheets, bounds = [], []
    for own, part in zip(lexicons, parts, strict=True):
        rows, spans = Rows(own, numbers).sheet([sentence.words for sentence in part])
        bounds.append(spans + sum(map(len, sheets)))
        sheets.append(rows)
    sheet, spans = np.concatenate(sheets), np.concatenate(bounds)
    tags, known = np.zeros(len(sheet), np.int64), tag_numbers(lexicon.tagset)
    for sentence, (first, end) in zip(sentences, spans.tolist(), strict=True):
        tags[first:end] = [known.get(tag or "", 0) for tag in lexicon.fine_tags(sentence)]
    annotations = [sentence.annotation for sentence in sentences if sentence.annotation]
    return Course(terms, sheet, spans, folds, annotations, natural, tags)
