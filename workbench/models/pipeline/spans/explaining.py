"""The span net's decisions on one sentence, read for a span's rivals and its weights."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from workbench.corpus.marks import NO_MARKS, Marks
from workbench.corpus.spans import (
    CLAUSE_LABELS,
    MAIN_CLAUSE,
    VERB,
    LabelledSpan,
    Span,
    main_subject,
)
from workbench.models.linear.names import WeightName
from workbench.models.linear.templates import NameLists
from workbench.models.linear.word_table import NOWHERE, WordTable
from workbench.models.model import Aspect, Part
from workbench.models.parse import Parse
from workbench.models.parse_columns import ParseColumns
from workbench.models.pipeline.spans.choosing import SubjectChoice, bind_to_main_subjects
from workbench.models.pipeline.spans.columns import ROLES
from workbench.models.pipeline.spans.decisions import NONE, SpanScores
from workbench.models.pipeline.spans.naming import output
from workbench.models.pipeline.spans.net import ClauseNet, Layers

_EDGES_A_SIDE = 5  # the likeliest, of which a head's alternatives are made
_HEADS_A_MARK = 12  # words from a marked edge that are tried as the head
_ASPECTS = {
    "first": Aspect.START,
    "last": Aspect.END,
    **dict.fromkeys(("role", "head"), Aspect.HEAD),
    **dict.fromkeys(("link", "relink"), Aspect.LINK),
}
"""What the weights of each decision judge."""


class Placement(NamedTuple):
    span: Span
    head: int
    verb: int | None
    probability: float
    gamma: float  # its log odds against no span; for a main subject, its parse's Γ
    candidate: int
    option: int  # of the main clause, for a main subject


class SpanExplainer:
    """The options for a sentence's main subject, or for a label's spans around that subject."""

    def __init__(
        self,
        layers: Layers,
        name_lists: NameLists,
        decided: SpanScores,
        label: str,
        *,
        sentence: int = 0,
        main: bool = False,
        headed: bool = True,
    ) -> None:
        """For one sentence of a batch. To name weights, `decided` must have kept its inputs."""
        self._layers, self._name_lists, self._decided = layers, name_lists, decided
        self._label, self._main, self._role = label, main, _role_of(label)
        self._sentence, self._offset = sentence, int(decided.table.firsts[sentence])
        self._is_headed, self._is_own = headed, label not in CLAUSE_LABELS

    @classmethod
    def of(
        cls, net: ClauseNet, proposal: Parse, label: str, marks: Marks, parse: Parse | None = None
    ) -> "SpanExplainer":
        """Score the clauses afresh, around the main subject of `parse` if that is given."""
        net.attach(table := net.encoder.table(ParseColumns.of([proposal])))
        decided = net.analyse(to_explain(table, label, marks))
        if parse is not None:
            bind_to_main_subjects(decided, ParseColumns.of([parse]))
        return cls(net.clauses, net.encoder.name_lists, decided, label, main=parse is None)

    def main_subjects(self, marks: Marks) -> list[SubjectChoice]:
        """Each main subject that fits the marks, the likeliest first."""
        placements = [] if marks.no_subject else _distinct(self._placements_fitting(marks))
        choices = [
            SubjectChoice(main_subject(own.span, own.head), own.probability, own.gamma)
            for own in placements
        ]
        if marks.no_subject or not marks.places_subject:
            choices.append(SubjectChoice((), *self._no_subject()))
        return sorted(choices, key=lambda choice: -choice.confidence)

    def rivals(self, parse: Parse, span: LabelledSpan) -> list[tuple[LabelledSpan | None, float]]:
        """The span and its rivals, the likeliest first. Their probabilities add up to 1 at most."""
        options: list[tuple[LabelledSpan | None, float]]
        if span.label == VERB:
            probability = self._verb_probability(_verb_of(span))
            options = [(span, probability), (None, 1 - probability)]
        else:
            placements = [own for own in self._placements_fitting() if _is_rival(own, parse, span)]
            # Heads are judged one by one, so the others may have to share what the best leaves.
            of_heads = self._decided.candidates.probabilities
            heads = {own.head: float(of_heads[own.candidate]) for own in placements}
            best = max(heads, key=heads.__getitem__, default=-1)
            left = 1 - heads.pop(best, 0.0)
            claimed = sum(heads.values())
            scale = left / claimed if claimed > left else 1.0
            options = [(None, max(left - claimed, 0))]
            for own in _distinct(placements):
                rival = span._replace(span=own.span, head=own.head if self._is_headed else None)
                options.append((rival, own.probability * (1 if own.head == best else scale)))
        return sorted(options, key=lambda option: -option[1])

    def completed(self, parse: Parse, span: LabelledSpan) -> LabelledSpan:
        """The span with its likeliest head, in the nearest clause that lacks its label."""
        if not self._is_headed:
            return span
        if span.label == VERB:
            head = verb = max(range(*span.span), key=self._verb_probability)
        else:
            best = self._placements_fitting(Marks(*span.span))[0]
            head, verb = best.head, best.head if best.verb is None else best.verb
        if span.label not in CLAUSE_LABELS:
            return span._replace(head=head)
        parts = [own for own in parse.spans if own.clause is not None]
        # A span that this one overlaps is taken to be on its way out.
        taken = {
            s.clause for s in parts if s.label == span.label and not _overlap(s.span, span.span)
        }
        free = [own for own in parts if own.clause not in taken and own.span != span.span]
        verbs = [own for own in free if own.label == VERB and not _overlap(own.span, span.span)]
        if nearest := min(verbs or free, key=lambda own: abs(_verb_of(own) - verb), default=None):
            return span._replace(head=head, clause=nearest.clause)
        used = {own.clause for own in parts}
        clause = next(number for number in count(MAIN_CLAUSE) if number not in used)
        return span._replace(head=head, clause=clause)

    def _verb_probability(self, word: int) -> float:
        return float(self._decided.answers["verb"].probabilities[word, 1])

    def _placements_fitting(self, marks: Marks = NO_MARKS) -> list[Placement]:
        """Those that fit the marks, the likeliest first."""
        candidates, placements = self._decided.candidates, list[Placement]()
        is_own = self._decided.table.sentences[candidates.heads] == self._sentence
        for candidate in np.flatnonzero(is_own & (candidates.labels == self._role)).tolist():
            if marks.head in (None, candidates.heads[candidate] - self._offset):
                placements += self._placements(candidate, marks)
        return sorted(placements, key=lambda placement: -placement.probability)

    def _no_subject(self) -> tuple[float, float]:
        """The probability that the main clause has no subject, and that parse's Γ."""
        questions, scores, probabilities = self._decided.answers["main"]
        options = np.arange(*questions.bounds[self._sentence : self._sentence + 2])
        alone = options[questions.slots[0, options] == NOWHERE]
        return float(probabilities[alone].sum()), float(np.logaddexp.reduce(scores[alone, 0]))

    def parts(self, marks: Marks) -> list[Part]:
        """The parts of the score of the likeliest placement that fits the marks."""
        if self._label == VERB:
            return self._verb_parts((marks.start or 0) if marks.head is None else marks.head)
        if marks.no_subject:
            questions, scores, _ = self._decided.answers["main"]
            best = int(np.argmax(np.where(questions.slots[0] == NOWHERE, scores[:, 0], -np.inf)))
            parts = self._main_parts(best)
            return _completed(
                parts, self._term("main", "the others without a subject"), self._no_subject()[1]
            )
        parts, placement = [], self._placements_fitting(marks)[0]
        for edge, word in zip(
            ("first", "last"), (placement.span[0], placement.span[1] - 1), strict=True
        ):
            option, log = self._edge_options(edge, placement.candidate)[word]
            name = self._term(edge, "the other places for it")
            parts += _completed(self._weights(edge, option), name, log, _ASPECTS[edge])
        if self._main:
            return parts + self._main_parts(placement.option)
        if self._is_own:
            return parts + self._weights("head", placement.head)
        option = int(self._decided.candidates.options[placement.candidate])
        parts += self._weights("role", placement.head)
        parts += self._weights("link", option) + self._weights("relink", option)
        return _completed(parts, self._term("link", "other verbs"), placement.gamma, Aspect.LINK)

    def _verb_parts(self, word: int) -> list[Part]:
        prior = float(self._decided.answers["verb"].questions.priors[word, 1])
        tagged = Part(
            self._term("verb", "tagged as one" if prior > 0 else "not tagged as one"), prior
        )
        return [tagged, *self._weights("verb", word)]

    def _term(self, decision: str, text: str) -> WeightName:
        return WeightName.of_term(text, output(decision, self._label))

    def _main_parts(self, option: int) -> list[Part]:
        prior = float(self._decided.answers["main"].questions.priors[option, 0])
        likely = Part(self._term("main", "how likely it is as a clause"), prior)
        return [likely, *self._weights("main", option)]

    def _placements(self, candidate: int, marks: Marks) -> Iterator[Placement]:
        candidates, answers, option = self._decided.candidates, self._decided.answers, -1
        head, verb = int(candidates.heads[candidate]), int(candidates.verbs[candidate])
        if self._main:
            questions, scores, probabilities = answers["main"]
            if head not in questions.slots[0]:
                return
            option = int(np.argmax(questions.slots[0] == head))
            probability, score = float(probabilities[option, 0]), float(scores[option, 0])
        else:
            probability, score = (
                float(candidates.probabilities[candidate]),
                self._log_odds(candidate),
            )
        last_mark = None if marks.end is None else marks.end - 1
        for first, opening in self._likeliest("first", candidate, marks.start):
            for last, closing in self._likeliest("last", candidate, last_mark):
                yield Placement(
                    (first, last + 1),
                    head - self._offset,
                    None if verb == NOWHERE else verb - self._offset,
                    probability * float(np.exp(opening + closing)),
                    score + opening + closing,
                    candidate,
                    option,
                )

    def _log_odds(self, candidate: int) -> float:
        decision = "head" if self._is_own else "relink"
        questions, scores, _ = self._decided.answers[decision]
        own = scores[questions.slots[0] == self._decided.candidates.heads[candidate]]
        return float(np.logaddexp.reduce(own[:, self._role]) - own[0, NONE])

    def _edge_options(self, edge: str, candidate: int) -> dict[int, tuple[int, float]]:
        """By word: the option that makes it this edge, and the log of its probability."""
        questions, scores, _ = self._decided.answers[edge]
        options = range(*questions.bounds[candidate : candidate + 2])
        logs = scores[options, 0] - np.logaddexp.reduce(scores[options, 0])
        words = questions.slots[0, options] - self._offset
        return dict(zip(words.tolist(), zip(options, logs.tolist(), strict=True), strict=True))

    def _likeliest(self, edge: str, candidate: int, mark: int | None) -> list[tuple[int, float]]:
        options = self._edge_options(edge, candidate).items()
        fitting = [(word, log) for word, (_, log) in options if mark in (None, word)]
        return sorted(fitting, key=lambda pair: -pair[1])[:_EDGES_A_SIDE]

    def _weights(self, decision: str, option: int) -> list[Part]:
        assert self._decided.inputs is not None
        layer, rows = self._layers[decision], self._decided.inputs[decision][option]
        weights = layer.weights[rows, self._role if layer.outputs == ROLES else -1]
        outputs = [output(decision, self._label)] * np.count_nonzero(weights)
        named = layer.names(rows[weights != 0], outputs, self._name_lists)
        aspect = _ASPECTS.get(decision, Aspect.WHOLE)
        questions = self._decided.answers[decision].questions
        places = layer.templates.places(self._decided.table, questions, option)
        word = places.get((layer.templates.slots[0],), -1)
        pairs = zip(named, weights[weights != 0].tolist(), strict=True)
        return [Part(name, value, aspect, word, places) for name, value in pairs]


def to_explain(table: WordTable, label: str, marks: Marks) -> SpanScores:
    """Scores yet to be made, which keep their inputs. What fits `marks` is sure to be an option."""
    decided = SpanScores.of(table)
    decided.inputs = {}
    if label != VERB and marks.places_subject and not marks.no_subject:
        _follow_up(decided, marks, _role_of(label))
    return decided


def _role_of(label: str) -> int:
    """The answer that stands for the label. A user's own label has just one, after “none”."""
    return ROLES.index(label) if label in ROLES[1:] else 1


def _follow_up(decided: SpanScores, marks: Marks, role: int) -> None:
    """Have the heads and edges that fit the marks scored, however unlikely they are."""
    offset, words = int(decided.table.firsts[0]), int(decided.table.lengths[0])
    start, end, head = marks.start, marks.end, marks.head
    low = max(0, (end or 0) - _HEADS_A_MARK if start is None else start)
    high = min(end or low + _HEADS_A_MARK, words)
    heads = range(low, high) if head is None else range(words)[head : head + 1]
    near_edge = np.array([*heads[:_HEADS_A_MARK], *heads[-_HEADS_A_MARK:]], np.intp)
    decided.wanted[offset + near_edge] = role
    first, last = words if start is None else low, -1 if end is None else high - 1
    decided.marked = offset + first, offset + last


def _verb_of(span: LabelledSpan) -> int:
    return span.span[0] if span.head is None else span.head


def _is_rival(placement: Placement, parse: Parse, span: LabelledSpan) -> bool:
    """Whether it has its head in the span or has the span's verb, and is not another's place."""
    others = [own for own in parse.spans if own.label == span.label and own.span != span.span]
    if placement.head != span.head and any(own.head == placement.head for own in others):
        return False
    verbs = [_verb_of(s) for s in parse.spans if s.label == VERB and s.clause == span.clause]
    return placement.head in range(*span.span) or placement.verb in verbs


def _distinct(placements: list[Placement]) -> list[Placement]:
    """The likeliest for each span."""
    return list({placement.span: placement for placement in reversed(placements)}.values())


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _completed(
    parts: list[Part], name: WeightName, total: float, aspect: Aspect = Aspect.WHOLE
) -> list[Part]:
    """The parts, and one more that brings them to the total."""
    return [*parts, Part(name, total - sum(part.value for part in parts), aspect)]
