"""From the probabilities of heads and edges to spans that fit together."""

import itertools
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from workbench.corpus.spans import (
    CLAUSE_LABELS,
    MAIN_CLAUSE,
    VERB,
    Spans,
    main_subject,
)
from workbench.models.linear.word_table import NOWHERE, WordTable
from workbench.models.parse_columns import UNSET, ParseColumns, SpanColumns
from workbench.models.pipeline.spans.columns import ROLES
from workbench.models.pipeline.spans.decisions import (
    SUBJECT,
    SpanScores,
    best_options,
    settle_main_clauses,
)
from workbench.models.pipeline.spans.net import ClauseNet
from workbench.models.pipeline.spans.own_labels import OwnLabels
from workbench.models.pipeline.spans.placing import Bans, Chosen, place_spans

Forbidden: TypeAlias = Callable[[str, Sequence[str], Sequence[str]], NDArray[np.bool_] | None]
"""Gives the spans that rules forbid a label, given the words and tags, by first word and end."""

_LABELS_BY_ROLE = np.array([UNSET, *map(CLAUSE_LABELS.index, ROLES[1:])])


class SubjectChoice(NamedTuple):
    """A main subject as the span net sees it."""

    spans: Spans  # that span alone, or none
    confidence: float
    gamma: float


class SubjectChoices(NamedTuple):
    """One for each sentence of a batch."""

    placements: NDArray[np.integer]  # the first word, the end and the head, or else `UNSET`
    confidences: NDArray[np.floating]
    gammas: NDArray[np.floating]

    def of(self, sentence: int) -> SubjectChoice:
        first, end, head = self.placements[sentence].tolist()
        spans = () if head == UNSET else main_subject((first, end), head)
        return SubjectChoice(spans, float(self.confidences[sentence]), float(self.gammas[sentence]))


def likeliest_subjects(decided: SpanScores) -> SubjectChoices:
    """Each sentence's likeliest head with its likeliest edges, unless no subject is likelier."""
    table, candidates = decided.table, decided.candidates
    (slots, bounds, _), scores, probabilities = decided.answers["main"]
    probabilities, alone = probabilities[:, 0], slots[0] == NOWHERE
    without = np.add.reduceat(probabilities * alone, bounds[:-1])
    subjects = best_options(probabilities * ~alone, bounds)
    has_subject = ~alone[subjects] & (probabilities[subjects] > without)
    best = np.where(has_subject, subjects, best_options(probabilities * alone, bounds))
    edges_by_head, is_subject = np.ones(len(table.sentences)), candidates.labels == SUBJECT
    for questions, _, of_edges in (decided.answers["first"], decided.answers["last"]):
        likeliest = np.maximum.reduceat(of_edges[:, 0], questions.bounds[:-1])
        edges_by_head[candidates.heads[is_subject]] *= likeliest[is_subject]
    confidences = np.where(
        has_subject, probabilities[best] * edges_by_head[slots[0, best]], without
    )
    gammas = scores[best, 0] + np.log(confidences.clip(1e-30) / probabilities[best])
    heads, _, firsts, lasts = slots[:4, best] - table.firsts
    placements = np.where(has_subject, [firsts, lasts + 1, heads], UNSET).T
    return SubjectChoices(placements, confidences, gammas)


def bind_to_main_subjects(decided: SpanScores, parses: ParseColumns) -> Chosen:
    """The parses' main subjects, each with its likeliest verb. The other spans give way to them.

    A sentence without one has `NOWHERE` for its head, and may still have a main verb.
    """
    table, ((slots, bounds, _), _, probabilities) = decided.table, decided.answers["main"]
    firsts, ends, heads = parses.main_subjects.T
    places = np.where(firsts == UNSET, 0, [firsts, ends, np.where(heads == UNSET, firsts, heads)])
    firsts, ends, heads = places.astype(np.int32) + table.firsts
    heads = np.where(ends > firsts, heads, NOWHERE)
    fits = slots[0] == heads.repeat(sizes := np.diff(bounds))
    fits &= (slots[1] < firsts.repeat(sizes)) | (slots[1] >= ends.repeat(sizes))
    best = best_options(np.where(fits, probabilities[:, 0], np.float32(-1)), bounds)
    verbs = np.where(fits[best], slots[1, best], NOWHERE)
    settle_main_clauses(decided, heads, verbs)
    # The main verb heads no subject or object.
    decided.candidates.probabilities[np.isin(decided.candidates.heads, verbs)] = 0
    confidences = parses["confidence"]
    return Chosen(heads, np.full_like(heads, SUBJECT), verbs, firsts, ends, confidences)


class SpanChooser(NamedTuple):
    net: ClauseNet
    ruled: Sequence[str]  # the labels that some rule names
    forbidden: Forbidden

    def of_clauses(self, decided: SpanScores, parses: ParseColumns) -> SpanColumns:
        """The spans of every clause. The main subjects are those that the parses have already."""
        table, main = decided.table, bind_to_main_subjects(decided, parses)
        subjects = Chosen._make(column[main.heads != NOWHERE] for column in main)
        chosen = place_spans(
            decided, self._bans(decided, ROLES, parses), self.net.thresholds, subjects
        )
        verbs = self._verbs(table, parses)
        rows = _clause_rows(decided, chosen, main, verbs, self.net.clause_labels)
        return _as_columns(table, rows, CLAUSE_LABELS)

    def of_own_labels(
        self, labels: OwnLabels, table: WordTable, parses: ParseColumns
    ) -> SpanColumns:
        """The spans of the user's labels. The table holds the earlier stages' answers already."""
        parts = []
        for number, (label, own) in enumerate(labels.items()):
            decided = own.analyse(SpanScores.of(table))
            chosen = place_spans(decided, self._bans(decided, ("", label), parses), [own.threshold])
            unset = np.full(len(chosen.heads), UNSET)
            heads = chosen.heads if own.headed else unset
            columns = np.full_like(unset, number), chosen.firsts, chosen.ends, heads, unset
            parts.append(np.array([*columns, chosen.probabilities]))
        return _as_columns(table, np.hstack(parts), list(labels))

    def _bans(self, decided: SpanScores, labels: Sequence[str], parses: ParseColumns) -> Bans:
        table, candidates = decided.table, decided.candidates
        origins, widths = np.zeros((2, len(candidates.heads)), np.int64)
        cells, size = [np.zeros(0, np.bool_)], 0
        placed: dict[tuple[int, str], int] = {}
        is_ruled = np.array([label in self.ruled for label in labels])
        tags = parses.values("tags") if is_ruled.any() else []
        for candidate in np.flatnonzero(is_ruled[candidates.labels]).tolist():
            sentence, label = (
                table.sentences[candidates.heads[candidate]],
                labels[candidates.labels[candidate]],
            )
            if (sentence, label) not in placed:
                banned = self.forbidden(label, parses["words"][sentence], tags[sentence])
                if banned is None:
                    continue
                cells.append(banned.ravel())
                placed[sentence, label], size = size, size + banned.size
            width = widths[candidate] = int(table.lengths[sentence]) + 1
            origins[candidate] = placed[sentence, label] - int(table.firsts[sentence]) * (width + 1)
        return Bans(np.concatenate(cells), origins, widths)

    def _verbs(self, table: WordTable, parses: ParseColumns) -> NDArray[np.intp]:
        """The rows of the verbs that the rules allow."""
        verbs = np.flatnonzero(table["verb"])
        if VERB not in self.ruled:
            return verbs
        allowed, tags = [], parses.values("tags")
        for sentence, rows in itertools.groupby(verbs.tolist(), table.sentences.__getitem__):
            banned = self.forbidden(VERB, parses["words"][sentence], tags[sentence])
            first = table.firsts[sentence]
            allowed += [r for r in rows if banned is None or not banned[r - first, r - first + 1]]
        return np.array(allowed, np.intp)


def _clause_rows(
    decided: SpanScores,
    chosen: Chosen,
    main: Chosen,
    verbs: NDArray[np.intp],
    labels: Sequence[str],
) -> NDArray[np.float64]:
    """A column for each span: its label, first row, end, head, clause and probability."""
    table = decided.table
    is_main = chosen.heads == main.heads[table.sentences[chosen.heads]]
    verb_probabilities = decided.answers["verb"].probabilities[
        np.searchsorted(table.rows, verbs), 1
    ]
    # A clause is known by its verb, or else by its one head.
    governors = np.concatenate(
        [np.where(chosen.verbs == NOWHERE, chosen.heads, chosen.verbs), verbs]
    )
    sentences = table.sentences[governors]
    in_main = (governors == main.verbs[sentences]) | np.append(is_main, np.zeros(len(verbs), bool))
    numbers = np.append(
        _LABELS_BY_ROLE[chosen.labels], np.full(len(verbs), CLAUSE_LABELS.index(VERB))
    )
    is_main = np.append(is_main, np.zeros(len(verbs), bool))
    # The first stage has said whether the main verb has a subject, and which.
    is_overruled = in_main & (numbers == _LABELS_BY_ROLE[SUBJECT])
    kept = np.isin(CLAUSE_LABELS, labels)[numbers] & ~is_overruled | is_main
    others = np.zeros(len(table.sentences), np.int64)
    others[governors[kept & ~in_main]] = 1
    so_far = np.cumsum(others)
    clauses = np.where(in_main, MAIN_CLAUSE, so_far[governors] - so_far[table["start"][governors]])
    firsts, ends = np.append(chosen.firsts, verbs), np.append(chosen.ends, verbs + 1)
    heads, probabilities = (
        np.append(chosen.heads, verbs),
        np.append(chosen.probabilities, verb_probabilities),
    )
    rows: NDArray[np.float64] = np.array([numbers, firsts, ends, heads, clauses, probabilities])[
        :, kept
    ]
    return rows


def _as_columns(table: WordTable, rows: NDArray[np.float64], names: Sequence[str]) -> SpanColumns:
    labels, firsts, ends, heads, clauses = rows[:-1].astype(np.int64)
    offsets = table.firsts[sentences := table.sentences[firsts]]
    heads = np.where(heads == UNSET, UNSET, heads - offsets)
    named = np.array(names, object)[labels]
    return SpanColumns(sentences, named, firsts - offsets, ends - offsets, heads, clauses, rows[-1])
