"""From a batch of proposals, which are the structured net's parses, to labelled spans."""

import itertools
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from workbench.corpus.spans import CLAUSE_LABELS, MAIN_CLAUSE, VERB, LabelledSpan, Spans
from workbench.models.parse import Parse
from workbench.models.pipeline.spans.analysis import Analysis
from workbench.models.pipeline.spans.choosing import Bans, Chosen, MainClauses, choose, main_clauses
from workbench.models.pipeline.spans.columns import NOWHERE, ROLES
from workbench.models.pipeline.spans.decisions import SUBJECT
from workbench.models.pipeline.spans.net import ClauseNet
from workbench.models.pipeline.spans.table import Table

Forbidden: TypeAlias = Callable[[str, Parse], NDArray[np.bool_] | None]
"""Gives the spans that rules forbid a label in a sentence, by first word and end."""

_UNSET = -1
_LABELS_BY_ROLE = np.array([_UNSET, *map(CLAUSE_LABELS.index, ROLES[1:])])


class Found(NamedTuple):
    """Of one sentence."""

    spans: Spans
    confidences: tuple[float, ...]
    confidence: float  # of the main subject, or its absence
    gamma: float  # likewise

    @property
    def main(self) -> Spans:
        for span in self.spans:
            if span.clause == MAIN_CLAUSE and span.label == ROLES[SUBJECT]:
                return (span,)
        return ()


class SpanFinder(NamedTuple):
    net: ClauseNet
    ruled: Sequence[str]  # the labels that some rule names
    forbidden: Forbidden

    def find(self, proposals: Sequence[Parse], labels: Sequence[str]) -> list[Found]:
        """The spans of these labels, and the main subject in any case."""
        net, table = self.net, self.net.encoder.table(proposals)
        net.attach(table)
        analysis = net.analyse(Analysis.of(table))
        main = main_clauses(analysis)
        chosen = choose(analysis, self._bans(analysis, ROLES, proposals), main, net.bars)
        confidences, gammas = _main_subjects(table, chosen, main)
        names = [*CLAUSE_LABELS, *(label for label in net.own if label in labels)]
        parts = [_clause_rows(analysis, chosen, main, self._verbs(table, proposals), labels)]
        for number, label in enumerate(names[len(CLAUSE_LABELS) :], len(CLAUSE_LABELS)):
            own = net.analyse(Analysis.of(table), label)
            found = choose(own, self._bans(own, ("", label), proposals), None, [net.own[label].bar])
            unset = np.full(len(found.heads), _UNSET)
            heads = found.heads if net.own[label].headed else unset
            columns = np.full_like(unset, number), found.firsts, found.ends, heads, unset
            parts.append(np.array([*columns, found.chances]))
        spans, chances = _by_sentence(table, np.hstack(parts), names)
        return list(map(Found, spans, chances, confidences.tolist(), gammas.tolist()))

    def _bans(self, analysis: Analysis, labels: Sequence[str], proposals: Sequence[Parse]) -> Bans:
        table, found = analysis.table, analysis.candidates
        origins, widths = np.zeros((2, len(found.heads)), np.int64)
        cells, size = [np.zeros(0, np.bool_)], 0
        placed: dict[tuple[int, str], int] = {}
        is_ruled = np.array([label in self.ruled for label in labels])
        for candidate in np.flatnonzero(is_ruled[found.labels]).tolist():
            sentence, label = (
                table.sentences[found.heads[candidate]],
                labels[found.labels[candidate]],
            )
            if (sentence, label) not in placed:
                if (banned := self.forbidden(label, proposals[sentence])) is None:
                    continue
                cells.append(banned.ravel())
                placed[sentence, label], size = size, size + banned.size
            width = widths[candidate] = int(table.lengths[sentence]) + 1
            origins[candidate] = placed[sentence, label] - int(table.firsts[sentence]) * (width + 1)
        return Bans(np.concatenate(cells), origins, widths)

    def _verbs(self, table: Table, proposals: Sequence[Parse]) -> NDArray[np.intp]:
        """The rows of the verbs that the rules allow."""
        verbs = np.flatnonzero(table["verb"])
        if VERB not in self.ruled:
            return verbs
        allowed = []
        for sentence, rows in itertools.groupby(verbs.tolist(), table.sentences.__getitem__):
            banned, first = self.forbidden(VERB, proposals[sentence]), table.firsts[sentence]
            allowed += [r for r in rows if banned is None or not banned[r - first, r - first + 1]]
        return np.array(allowed, np.intp)


def _is_main(table: Table, chosen: Chosen, main: MainClauses) -> NDArray[np.bool_]:
    heads = main.heads[table.sentences[chosen.heads]]
    return np.array((chosen.labels == SUBJECT) & (chosen.heads == heads))


def _main_subjects(
    table: Table, chosen: Chosen, main: MainClauses
) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Each sentence's confidence and Γ, which both take in the edges of its main subject."""
    is_main = _is_main(table, chosen, main)
    confidences = np.where(main.heads == NOWHERE, main.chances, 1 - main.chances)
    confidences[table.sentences[chosen.heads[is_main]]] = chosen.chances[is_main]
    return confidences, main.scores + np.log(confidences.clip(1e-30) / main.chances)


def _clause_rows(
    analysis: Analysis,
    chosen: Chosen,
    main: MainClauses,
    verbs: NDArray[np.intp],
    labels: Sequence[str],
) -> NDArray[np.float64]:
    """A column for each span: its label, first row, end, head, clause and chance."""
    table = analysis.table
    is_main = _is_main(table, chosen, main)
    verb_chances = analysis.answers["verb"].chances[np.searchsorted(table.rows, verbs), 1]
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
    in_main &= is_main | (numbers != _LABELS_BY_ROLE[SUBJECT])
    kept = np.isin(CLAUSE_LABELS, labels)[numbers] | is_main
    others = np.zeros(len(table.sentences), np.int64)
    others[governors[kept & ~in_main]] = 1
    so_far = np.cumsum(others)
    clauses = np.where(in_main, MAIN_CLAUSE, so_far[governors] - so_far[table["start"][governors]])
    firsts, ends = np.append(chosen.firsts, verbs), np.append(chosen.ends, verbs + 1)
    heads, chances = np.append(chosen.heads, verbs), np.append(chosen.chances, verb_chances)
    found: NDArray[np.float64] = np.array([numbers, firsts, ends, heads, clauses, chances])[:, kept]
    return found


def _by_sentence(
    table: Table, rows: NDArray[np.float64], names: Sequence[str]
) -> tuple[list[Spans], list[tuple[float, ...]]]:
    """Each sentence's spans, in the order of `in_order`, and their chances."""
    ranks = np.argsort(np.argsort(names))
    rows = rows[:, np.lexsort((ranks[rows[0].astype(int)], -rows[2], rows[1]))]
    labels, firsts, ends, heads, clauses = rows[:-1].astype(np.int64)
    offsets = table.firsts[table.sentences[firsts]]
    fields = (
        map(names.__getitem__, labels.tolist()),
        zip((firsts - offsets).tolist(), (ends - offsets).tolist(), strict=True),
        np.where(heads == _UNSET, np.array(None), heads - offsets).tolist(),
        np.where(clauses == _UNSET, np.array(None), clauses).tolist(),
    )
    spans, chances = tuple(map(LabelledSpan, *fields)), tuple(rows[-1].tolist())
    parts = list(map(slice, *np.searchsorted(firsts, [table.firsts, table.ends]).tolist()))
    return list(map(spans.__getitem__, parts)), list(map(chances.__getitem__, parts))
