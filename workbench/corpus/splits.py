"""Dividing a corpus into sentences to train on and sentences to test on."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Sentence, fingerprint

MAX_FOLDS = 20


class Method(StrEnum):
    HELD_OUT = "held-out share"
    FOLDS = "k folds"
    DOCUMENTS = "by document"
    GROUP = "one group"
    FILE = "test file"


class Fold(NamedTuple):
    train: list[Sentence]
    test: list[Sentence]


@dataclass(frozen=True)
class Split:
    """Its seed is its own, so that nets with different seeds are tested on the same sentences."""

    method: Method = Method.HELD_OUT
    share: int = 20  # percent of the sentences that are tested on
    folds: int = 5
    file: str = ""
    seed: int = 0
    field: str = ""  # of metadata: the group that is tested on has `value` in it
    value: str = ""

    def __post_init__(self) -> None:
        if not 0 < self.share < 100:
            raise WorkbenchError(f"the test share is 1 to 99 percent, not {self.share}")
        if not 2 <= self.folds <= MAX_FOLDS:
            raise WorkbenchError(f"a split has 2 to {MAX_FOLDS} folds, not {self.folds}")
        if self.method is Method.FILE and not self.file:
            raise WorkbenchError("choose the file to test on")
        if self.method is Method.GROUP and not (self.field and self.value):
            raise WorkbenchError("choose the group to test on; groups come from metadata")

    def divide(
        self,
        corpus: Sequence[Sentence],
        from_file: Sequence[Sentence] = (),
        all_spans: bool = False,
        label: str = "",
        trees: bool = False,
    ) -> list[Fold]:
        """No wording is on both sides of a fold.

        Sentences in scope are tested on and, for `all_spans`, any others whose spans were checked.
        For `trees`, so are those with any checked arc. The rest are only trained on, unless their
        document or group is the one that is tested.
        With a `label`, its first span counts in place of the main subject.
        """

        def is_testable(sentence: Sentence) -> bool:
            if trees and sentence.has_checked_arcs:
                return True
            return sentence.spans_checked if all_spans else sentence.in_scope_for(label)

        def has_leading(sentence: Sentence) -> bool:
            return sentence.has_leading_span(label)

        sentences = list(filter(is_testable, corpus))
        # Shares are counted in declaratives, so that all runs on a corpus are tested on the same.
        counts = has_leading if any(map(has_leading, sentences)) else _has_spans
        if trees and not any(map(counts, sentences)):
            counts = is_testable
        if not any(map(counts, sentences)):
            raise WorkbenchError(
                "no sentence has a marked subject to train on; annotate some, or import a treebank"
            )
        if self.method is Method.FILE:
            tests = [list(filter(is_testable, from_file))]
            if not tests[0]:
                raise WorkbenchError(f"{self.file}: no sentence in it is annotated")
        elif self.method is Method.GROUP:
            tests = [[s for s in sentences if s.fields.get(self.field) == self.value]]
            if not tests[0]:
                raise WorkbenchError(f"no annotated sentence has the {self.field} “{self.value}”")
        elif self.method is Method.FOLDS:
            tests = self._folds(sentences, list(map(counts, sentences)))
        else:
            tests = [self._share(sentences, list(map(counts, sentences)))]
        folds = [Fold(self._apart_from(test, corpus), test) for test in tests]
        if not all(any(map(counts, fold.train)) for fold in folds):
            raise WorkbenchError("every sentence with a subject is a test sentence too")
        return folds

    def _apart_from(self, test: list[Sentence], corpus: Sequence[Sentence]) -> list[Sentence]:
        wordings, documents = {s.words for s in test}, {s.document for s in test}
        if self.method is Method.DOCUMENTS:
            corpus = [s for s in corpus if s.document not in documents]
        elif self.method is Method.GROUP:
            corpus = [s for s in corpus if s.fields.get(self.field) != self.value]
        return [s for s in corpus if s.checked_parts and s.words not in wordings]

    def _folds(self, sentences: list[Sentence], counted: list[bool]) -> list[list[Sentence]]:
        groups = self._shuffled_groups(sentences, counted, least=self.folds)
        folds: list[list[list[int]]] = [[] for _ in range(self.folds)]
        # The declaratives are cut up apart, so that every fold has its share of them.
        for marked in True, False:
            alike = [g for g in groups if any(counted[p] for p in g) == marked]
            for rank, group in enumerate(alike):
                folds[rank * self.folds // len(alike)].append(group)
        return [_gather(sentences, fold) for fold in folds]

    def _share(self, sentences: list[Sentence], counted: list[bool]) -> list[Sentence]:
        groups = self._shuffled_groups(sentences, counted, least=2)
        sizes = [sum(counted[place] for place in group) for group in groups]
        wanted, left, taken = sum(sizes) * self.share / 100, sum(sizes), []
        for group, size in zip(groups, sizes, strict=True):
            if wanted > 0 and size < left:
                taken.append(group)
                wanted, left = wanted - size, left - size
        return _gather(sentences, taken)

    def _shuffled_groups(
        self, sentences: list[Sentence], counted: list[bool], least: int
    ) -> list[list[int]]:
        """The places of sentences that stay together: a document, or copies of one wording.

        A hash orders them, so that annotating more leaves the others on their sides of a split.
        """
        by_document = self.method is Method.DOCUMENTS
        places = defaultdict[tuple[str, ...], list[int]](list)
        for place, sentence in enumerate(sentences):
            places[(sentence.document,) if by_document else sentence.words].append(place)
        order = sorted(places, key=lambda key: fingerprint((str(self.seed), *key)))
        groups = [places[key] for key in order]
        usable = sum(any(counted[place] for place in group) for group in groups)
        if usable < least:
            units = "documents" if by_document else "different sentences"
            raise WorkbenchError(
                f"this split needs {least} {units} with a marked subject, and there are "
                f"only {usable}; annotate more, or split another way"
            )
        return groups


def _has_spans(sentence: Sentence) -> bool:
    return bool(sentence.annotation and sentence.annotation.spans)


def _gather(sentences: list[Sentence], groups: list[list[int]]) -> list[Sentence]:
    return [sentences[place] for place in sorted(place for group in groups for place in group)]
