"""Training sentences as arrays. Each fold is described by a lexicon of the other folds."""

import functools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.core.batches import batched
from workbench.core.steps import Progress, Steps
from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import Annotation, Sentence
from workbench.lexicon.lexicon import Lexicon
from workbench.models.linear.fitting import FOLDS, in_folds
from workbench.models.pipeline.subject.augmentation import augment
from workbench.models.pipeline.subject.decoder import ABSENT, FREE
from workbench.models.pipeline.subject.feature_matrix import FINITE
from workbench.models.pipeline.subject.spelling import with_recurring
from workbench.models.pipeline.subject.words import Describer, WordRows, tag_numbers

_BETWEEN_PAUSES = 2_000  # words or sentences


@dataclass(frozen=True, eq=False)
class FoldedCorpus:
    terms: Sequence[str]
    matrix: NDArray[np.uint16]
    bounds: NDArray[np.int64]
    folds: NDArray[np.int64]  # by sentence
    words: Sequence[Sequence[str]]
    annotations: Sequence[Annotation]
    real: NDArray[np.bool_]  # by sentence: whether it is real, not synthetic
    tags: NDArray[np.int64]  # by row: the correct fine tag, or 0

    def of_kind(self, *kinds: Kind) -> NDArray[np.bool_]:
        return np.array([gold.kind in kinds for gold in self.annotations])

    def by_row(self, by_sentence: NDArray[Any]) -> NDArray[Any]:
        sizes = np.diff(self.bounds[1:, 0], prepend=0, append=len(self.matrix))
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

    def inverted_verbs(self, landmarks: NDArray[np.int64]) -> list[int]:
        """The row of each verb that stands before its subject, in a question too."""
        finite, rows = (landmarks[self.tags] == FINITE).tolist(), []
        for gold, first in zip(self.annotations, self.bounds[:, 0].tolist(), strict=True):
            if gold.subject and gold.kind in (Kind.INVERTED, Kind.QUESTION):
                subject = first + gold.subject[0]
                reach = subject - first if gold.kind is Kind.INVERTED else min(2, subject - first)
                rows += [row for row in range(subject - reach, subject) if finite[row]][-1:]
        return rows


def prepare(
    sentences: Sequence[Sentence],
    lexicon: Lexicon,
    terms: Sequence[str],
    augmentation: float,
    seed: int,
) -> Steps[FoldedCorpus]:
    """Each fold gains `augmentation` synthetic sentences per real one, from its own phrases."""
    sentences = [sentence for sentence in sentences if sentence.annotation is not None]
    parts, describers, occurrences, synthetic = [], [], Counter[str](), []
    for fold, part in enumerate(in_folds(sentences)):
        yield (progress := Progress("Reading the sentences", fold, FOLDS))
        others = lexicon.without(part)
        describers.append(describe := functools.cache(Describer(others)))
        words = Counter(word for sentence in part for word in sentence.words)
        for some in batched(words.items(), _BETWEEN_PAUSES):
            for word, count in some:
                for term in dict.fromkeys(describe(word).terms):
                    occurrences[term] += count
            yield progress
        extra = augment(part, others, int(augmentation * len(part)), FOLDS * seed + fold)
        parts.append(part + extra)
        synthetic += [False] * len(part) + [True] * len(extra)
    sentences, real = [sentence for part in parts for sentence in part], ~np.array(synthetic)
    folds = np.repeat(np.arange(FOLDS), list(map(len, parts)))
    terms = with_recurring(terms, occurrences)
    numbers = {term: number for number, term in enumerate(terms)}
    matrices: list[NDArray[np.uint16]] = []
    bounds = []
    for part, describer in zip(parts, describers, strict=True):
        yield progress
        rows, spans = WordRows(describer, numbers).matrix([sentence.words for sentence in part])
        bounds.append(spans + sum(len(earlier) for earlier in matrices))
        matrices.append(rows)
    matrix, spans = np.concatenate(matrices), np.concatenate(bounds)
    tags, known = np.zeros(len(matrix), np.int64), tag_numbers(lexicon.tagset)
    for placed in batched(zip(sentences, spans.tolist(), strict=True), _BETWEEN_PAUSES):
        yield progress
        for sentence, (first, end) in placed:
            tags[first:end] = [known.get(tag or "", 0) for tag in lexicon.fine_tags(sentence)]
    annotations = [sentence.annotation for sentence in sentences if sentence.annotation]
    return FoldedCorpus(
        terms, matrix, spans, folds, [s.words for s in sentences], annotations, real, tags
    )
