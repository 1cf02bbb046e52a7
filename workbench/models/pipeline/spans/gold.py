"""What annotators have said of a batch, and so which answers to each question are right.

An answer is right if nothing that was checked speaks against it. So a label that nobody has
looked for in a sentence learns nothing from that sentence.
"""

from collections import Counter
from collections.abc import Callable, Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from workbench.corpus import spans
from workbench.corpus.analysis import ROOT
from workbench.corpus.sentence import Annotation, Sentence
from workbench.models.linear.word_table import NOWHERE, Indices, Questions, WordTable
from workbench.models.pipeline.spans.columns import RELATIONS
from workbench.models.pipeline.spans.decisions import NONE
from workbench.models.pipeline.subject.feature_matrix import NOMINAL

_SAME_RELATION = {"csubj": "nsubj", "expl": "nsubj", "flat": "compound", "list": "parataxis"}


def likely_head(table: WordTable, first: int, end: int) -> int:
    """The row of the word that governs the most of a span, or else of its first noun's end."""
    parents = table["parent"][first:end]
    if parents[0] != NOWHERE:
        tops = first + np.flatnonzero((parents < first) | (parents >= end))
        lasts = np.minimum(table["phrase_last"][tops], end - 1)
        return int(tops[np.argmax(lasts - np.maximum(table["phrase_first"][tops], first))])
    nominal = np.append(table["landmark"][first:end] == NOMINAL, False)
    return first + int(np.argmax(nominal[:-1] & ~nominal[1:]))


class Gold:
    """The spans of `labels`, which are those of `ROLES` or one of a user's own, by head's row."""

    def __init__(
        self,
        table: WordTable,
        annotations: Sequence[Annotation],
        labels: Sequence[str],
        unlearned: Collection[str] = (),
    ) -> None:
        """An `unlearned` label has no spans but the main subjects, so that it is not guessed at."""
        self._table, size = table, table.cells.shape[1]
        self.labels = np.zeros(size, np.int32)
        self._edges = np.zeros((2, size), np.int32)
        self._verbs, self._is_verb = np.full(size, NOWHERE), np.zeros(size, np.bool_)
        self._main_heads, self._main_verbs = np.full((2, len(annotations)), NOWHERE)
        self._checked = np.array([[name in a.checked for name in labels] for a in annotations])
        self._verbs_checked = np.array([spans.VERB in gold.checked for gold in annotations])
        self._main_checked = np.array([gold.main_subject_checked for gold in annotations])
        self._checked |= self._main_checked[:, None] & [name in unlearned for name in labels]
        for sentence, gold in enumerate(annotations):
            self._add(sentence, gold, labels)

    def _add(self, sentence: int, gold: Annotation, labels: Sequence[str]) -> None:
        offset = int(self._table.firsts[sentence])
        verbs = {}
        for label, (first, _), head, clause in gold.spans:
            if label == spans.VERB:
                verbs[clause] = offset + (first if head is None else head)
                self._is_verb[verbs[clause]] = True
        self._main_verbs[sentence] = verbs.get(spans.MAIN_CLAUSE, NOWHERE)
        for span in gold.spans:
            if span.label in labels[1:]:
                _, (first, end), head, clause = span.shifted(offset)
                head = likely_head(self._table, first, end) if head is None else head
                self.labels[head], self._edges[:, head] = (
                    labels.index(span.label),
                    (first, end - 1),
                )
                self._verbs[head] = NOWHERE if clause is None else verbs.get(clause, NOWHERE)
                if span.is_main_subject:
                    self._main_heads[sentence] = head

    def right(self, decision: str, questions: Questions) -> NDArray[np.bool_]:
        """By option and answer."""
        if decision == "verb":
            words = questions.slots[0]
            known = self._verbs_checked[self._table.sentences[words]]
            return np.column_stack([~self._is_verb[words], self._is_verb[words] | ~known])
        if decision in ("first", "last"):
            edges, heads, _, labels = questions.slots
            placed = self._edges[int(decision == "last"), heads] == edges
            return np.array((placed & (self.labels[heads] == labels))[:, None])
        if decision == "main":
            return self._right_clauses(questions)
        right = self._right_labels(questions.slots[0])
        return self._right_links(questions, right) if decision in ("link", "relink") else right

    def _right_labels(self, heads: NDArray[np.int32]) -> NDArray[np.bool_]:
        labels = self.labels[heads, None]
        unchecked = ~self._checked[self._table.sentences[heads]]
        return np.where(labels == NONE, unchecked, labels == np.arange(unchecked.shape[1]))

    def _right_links(self, questions: Questions, labelled: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Where a head's verb is not on offer, the option without a verb is the right one."""
        heads, verbs = questions.slots
        linked = verbs == self._verbs[heads]
        offered = questions.by_option(np.logical_or.reduceat(linked, questions.bounds[:-1]))
        linked |= (verbs == NOWHERE) & (offered == 0)
        linked |= (self.labels[heads] == NONE) | ~self._verbs_checked[self._table.sentences[heads]]
        return np.array(labelled & linked[:, None])

    def _right_clauses(self, questions: Questions) -> NDArray[np.bool_]:
        heads, verbs, firsts, lasts, openings, _ = questions.slots
        sentences = self._table.sentences[openings]
        wanted, verb = self._main_heads[sentences], self._main_verbs[sentences]
        placed = (heads == wanted) | (self._edges[:, wanted] == (firsts, lasts)).all(axis=0)
        has_verb = questions.by_option(
            np.logical_or.reduceat((verbs == verb) & placed, questions.bounds[:-1])
        )
        fits = (wanted != NOWHERE) | (verbs == verb) | (has_verb == 0)
        fits |= ~self._verbs_checked[sentences]
        return np.array((placed & fits & self._main_checked[sentences])[:, None])


def gold_parents(table: WordTable, sentences: Sequence[Sentence]) -> Indices:
    """By row: the checked governor's row, or `NOWHERE`. A root's is its sentence's end."""
    parents = np.full_like(table.sentences, NOWHERE)
    for sentence, first in zip(sentences, table.firsts.tolist(), strict=True):
        if (gold := sentence.annotation) and gold.governors:
            end = first + len(gold.governors)
            parents[first:end] = [
                NOWHERE if governor is None else end if governor == ROOT else first + governor
                for governor in gold.governors
            ]
    return parents


def gold_relations(
    table: WordTable, sentences: Sequence[Sentence], number: Callable[[str], int]
) -> Indices:
    """By row: the `number` of the checked relation, or -1."""
    relations = np.full_like(table.sentences, -1)
    numbers: dict[str | None, int] = {name: number(name) for name in known_relations(sentences)}
    for sentence, first in zip(sentences, table.firsts.tolist(), strict=True):
        if (gold := sentence.annotation) and gold.relations:
            own = [numbers.get(name, -1) for name in gold.relations]
            relations[first : first + len(own)] = own
    return relations


def known_relations(sentences: Sequence[Sentence]) -> list[str]:
    """The relations of the sentences' arcs, the commonest first."""
    golds = (sentence.annotation for sentence in sentences if sentence.annotation)
    counts = Counter(name for gold in golds for name in gold.relations or () if name)
    return [name for name, _ in counts.most_common()]


def coarse_relation(relation: str) -> int:
    """Its place in `RELATIONS`."""
    name = relation.partition(":")[0]
    name = _SAME_RELATION.get(name, name)
    return RELATIONS.index(name) if name in RELATIONS else 0
