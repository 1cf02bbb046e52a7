"""How the spans bind the tree, so that cutting the tree into clauses gives those spans again."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from workbench.core.compiled import kernel
from workbench.corpus.marks import Marks
from workbench.corpus.spans import CLAUSE_LABELS, MAIN_CLAUSE, OBJECT, SUBJECT, VERB
from workbench.corpus.tokens import has_letter_or_digit
from workbench.corpus.tree_agreement import contradicts
from workbench.corpus.treebank import label_of, relation_and_subtype
from workbench.models.linear.word_table import NOWHERE, Indices, WordTable, ranges
from workbench.models.parse_columns import UNSET, ParseColumns
from workbench.models.pipeline.tree.candidates import Candidates, Pairs

_SUBJECT, _VERB, _OBJECT = map(CLAUSE_LABELS.index, (SUBJECT, VERB, OBJECT))
_NO_LABEL = len(CLAUSE_LABELS)


class SpanBinding:
    """Each method says which options of the table's words disagree with their sentence's spans."""

    def __init__(
        self, table: WordTable, parses: ParseColumns, relations: Sequence[str], marks: Marks
    ) -> None:
        self._table, size = table, len(table.sentences)
        labels, firsts, ends, heads, clauses = _spans(table, parses, marks)
        # The clauses of all the sentences are numbered together, and each has a head by label.
        known, numbers = np.unique(
            table.sentences[heads] * np.int64(size) + clauses, return_inverse=True
        )
        self._clauses = np.full((len(CLAUSE_LABELS), len(known)), NOWHERE, np.int32)
        self._clauses[labels, numbers], self._is_main = heads, known % size == MAIN_CLAUSE
        is_phrase = labels != _VERB
        self._phrases = np.column_stack([firsts, ends, heads])[is_phrase]

        # By row: the label that it heads, its clause's verb, and where its governor may be.
        self._labels, self._verbs = np.full(size, _NO_LABEL), np.full(size, NOWHERE, np.int32)
        self._labels[heads], self._verbs[heads] = labels, self._clauses[_VERB, numbers]
        self._within, self._beyond = np.zeros((2, 2, size), np.int32)
        self._within[1] = size
        firsts, ends, heads = self._phrases.T
        rows, owners = ranges(firsts, ends), np.arange(len(heads)).repeat(ends - firsts)
        is_member = rows != heads[owners]  # An inner span comes later, and so has the last word.
        self._within[:, rows[is_member]] = self._phrases[owners[is_member], :2].T
        self._beyond[:, heads] = firsts, ends
        has_verb = (labels == _SUBJECT)[is_phrase] & (self._verbs[heads] != NOWHERE)
        self._beyond[:, self._verbs[heads[has_verb]]] = firsts[has_verb], ends[has_verb]

        names = np.array([relation_and_subtype(relation)[0] for relation in relations])
        self._is_copula = names == "cop"
        self._gives = np.array(
            [[label_of(own) == label for own in relations] for label in CLAUSE_LABELS]
        )
        self._wrong = np.array([*~self._gives, np.zeros(len(relations), np.bool_)])
        self._wrong[_VERB] = names == "aux"
        self._wrong[self._wrong.all(axis=1)] = False  # The treebank has no such relation.
        self._is_word = np.zeros(size, np.bool_)
        self._is_word[table.rows] = list(map(has_letter_or_digit, parses.all_words()))
        # The labels whose every span is known, so that the tree may add none. A mark may imply one.
        sought = {frozenset[str]()} if marks.governors or marks.relations else set(parses["labels"])
        self._complete = frozenset.intersection(*sought)

    def breaks(self, arcs: Candidates) -> NDArray[np.bool_]:
        """Only its head leaves a span, and neither that nor a subject's verb hangs from within."""
        words, governors = arcs.pairs
        leaves = (governors < self._within[0, words]) | (governors >= self._within[1, words])
        return leaves | (self._beyond[0, words] <= governors) & (governors < self._beyond[1, words])

    def wrong_relations(self, arcs: Candidates) -> NDArray[np.bool_]:
        """By option and relation."""
        return self._wrong[self._labels[arcs.words]]

    def with_needed(self, arcs: Candidates, kept: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Also keep what a clause needs, whichever word turns out to govern it."""
        kept, (words, governors) = kept.copy(), arcs.pairs
        of_heads = np.flatnonzero(np.isin(self._labels[words], (_SUBJECT, _OBJECT)))
        via_verb = Pairs(self._verbs[words[of_heads]], governors[of_heads])
        of_verbs = arcs.pairs.keys[kept & (self._labels[words] == _VERB)]
        kept[of_heads] |= (via_verb.words == via_verb.governors) | np.isin(via_verb.keys, of_verbs)
        may_be_root = np.zeros(len(self._labels), np.bool_)
        may_be_root[self._anchors[self._is_main]] = True
        may_be_root[governors[kept & may_be_root[words]]] = True
        return kept | may_be_root[words] & (governors == self._table["stop"][words])

    def outside_clauses(
        self, arcs: Candidates, parents: Indices, relations: NDArray[np.intp]
    ) -> NDArray[np.bool_]:
        """By option and relation: what does not fit the clauses, as a first tree governs them.

        A clause is governed by its verb or, if that tree makes the verb a copula, by its predicate.
        """
        table, (words, governors) = self._table, arcs.pairs
        subjects, verbs, objects = self._clauses[[_SUBJECT, _VERB, _OBJECT]]
        is_copula = np.zeros(len(parents), np.bool_)
        is_copula[table.rows] = self._is_copula[relations]
        has_predicate = is_copula[verbs]
        tops = np.where((verbs == NOWHERE) | has_predicate, parents[self._anchors], verbs)
        required = np.full_like(parents, NOWHERE)
        required[subjects], required[objects] = tops, tops
        required[verbs[has_predicate]] = tops[has_predicate]
        required[tops[self._is_main]] = table["stop"][tops[self._is_main]]
        required[NOWHERE] = NOWHERE
        is_misplaced = (required[words] != NOWHERE) & (required[words] != governors)
        is_subordinate = np.zeros(len(parents), np.bool_)
        is_subordinate[tops[~self._is_main & (subjects != NOWHERE)]] = True
        is_misplaced |= is_subordinate[words] & (governors == table["stop"][words])

        wrong = np.repeat(is_misplaced[:, None], len(self._is_copula), axis=1)
        is_copula[verbs] = has_predicate
        of_verbs = np.flatnonzero(self._labels[words] == _VERB)
        wrong[of_verbs] |= is_copula[words[of_verbs], None] != self._is_copula
        for label, heads in (_SUBJECT, subjects), (_OBJECT, objects):
            # A clause's span is its first dependant with that role, as “there” in “there is one”.
            firsts = np.full_like(parents, len(parents))
            firsts[tops[heads != NOWHERE]] = heads[heads != NOWHERE]
            is_surplus = (self._labels[words] != label) & (words < firsts[governors])
            if CLAUSE_LABELS[label] not in self._complete:
                is_surplus &= firsts[governors] < len(parents)
            wrong[np.ix_(is_surplus, self._gives[label])] = True
        return wrong

    def overreaching(self, arcs: Candidates, parents: Indices) -> NDArray[np.bool_]:
        """The options that would draw a span's neighbour into it, as this tree does."""
        lows, ends = _overreaching(self._phrases, parents, self._is_word)[:, arcs.words]
        is_inside: NDArray[np.bool_] = (lows <= arcs.governors) & (arcs.governors < ends)
        return is_inside

    @property
    def _anchors(self) -> Indices:
        """By clause: its verb, or else its subject or object."""
        verbs, heads = self._clauses[_VERB], self._clauses.max(axis=0, initial=NOWHERE)
        return np.where(verbs == NOWHERE, heads, verbs)


def _spans(table: WordTable, parses: ParseColumns, marks: Marks) -> Indices:
    """The labels, first rows, ends, heads and clauses of the spans that no mark contradicts."""
    spans = parses.spans
    if marks.governors or marks.relations:
        (parse,) = parses
        doubted = {
            span.clause for span in parse.spans if contradicts(marks.tree, parse.words, span)
        }
        spans = spans.only(np.array([span.clause not in doubted for span in parse.spans], np.bool_))
    is_label = spans.labels == np.array(CLAUSE_LABELS, object)[:, None]
    offsets = table.firsts[spans.sentences]
    rows = spans.firsts + offsets, spans.ends + offsets, spans.heads + offsets
    binds = is_label.any(axis=0) & (spans.heads != UNSET) & (spans.clauses != UNSET)
    return np.array([is_label.argmax(axis=0), *rows, spans.clauses], np.int32).compress(binds, 1)


@kernel
def _overreaching(phrases: Indices, parents: Indices, is_word: NDArray[np.bool_]) -> Indices:
    """By row: the first row and the end of a span that its arc makes longer, or zeros."""
    entered = np.zeros((2, len(parents)), np.int32)
    for phrase in range(len(phrases)):
        first, end = phrases[phrase, 0], phrases[phrase, 1]
        for word, step in ((first - 1, -1), (end + 0, 1)):
            while parents[word] != NOWHERE:
                top = word
                while parents[top] != NOWHERE and not first <= parents[top] < end:
                    top = parents[top]
                if parents[top] == NOWHERE:
                    break
                if is_word[word]:
                    entered[0, top], entered[1, top] = first, end
                    break
                word += step
    return entered
