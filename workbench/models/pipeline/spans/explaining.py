"""One sentence's analysis, read for a span's rivals and for the weights behind it."""

from collections.abc import Iterator
from itertools import repeat
from typing import NamedTuple

import numpy as np

from workbench.corpus.marks import NO_MARKS, Marks
from workbench.corpus.spans import VERB, Span
from workbench.models.linear.names import WeightName
from workbench.models.model import Aspect, Part
from workbench.models.parse import Parse
from workbench.models.pipeline.spans.analysis import Analysis
from workbench.models.pipeline.spans.columns import NOWHERE, ROLES
from workbench.models.pipeline.spans.decisions import NONE
from workbench.models.pipeline.spans.naming import Names, output
from workbench.models.pipeline.spans.net import ClauseNet

_EDGES_A_SIDE = 5  # the likeliest, of which a head's alternatives are made
_HEADS_A_MARK = 12  # words from a marked edge that are tried as the head


class Placement(NamedTuple):
    span: Span
    head: int
    verb: int | None
    probability: float
    gamma: float  # its log odds against no span; for a main subject, its parse's Γ
    candidate: int
    option: int  # of the main clause, for a main subject


class Explainer:
    """For one label's spans, or the `main` subject. What fits `marks` is sure to be an option."""

    def __init__(
        self, net: ClauseNet, proposal: Parse, label: str, main: bool, marks: Marks = NO_MARKS
    ) -> None:
        self._net, self._label, self._main = net, label, main
        self._role = ROLES.index(label) if label in ROLES[1:] else 1
        table = net.encoder.table([proposal])
        self._offset = int(table.firsts[0])
        net.attach(table)
        if label in net.own:
            net.analyse(Analysis.of(table))
        analysis = Analysis.of(table)
        if label != VERB and marks.places_subject and not marks.no_subject:
            self._follow_up(analysis, marks, len(proposal.words))
        self._layers = net.own[label].layers if label in net.own else net.clauses
        self._analysis = net.analyse(analysis, label if label in net.own else None)

    def _follow_up(self, analysis: Analysis, marks: Marks, words: int) -> None:
        start, end, head = marks.start, marks.end, marks.head
        low = max(0, (end or 0) - _HEADS_A_MARK if start is None else start)
        high = min(end or low + _HEADS_A_MARK, words)
        heads = range(low, high) if head is None else range(words)[head : head + 1]
        near_edge = np.array([*heads[:_HEADS_A_MARK], *heads[-_HEADS_A_MARK:]], np.intp)
        analysis.wanted[self._offset + near_edge] = self._role
        first, last = words if start is None else low, -1 if end is None else high - 1
        analysis.marked = self._offset + first, self._offset + last

    def verb_chance(self, word: int) -> float:
        return float(self._analysis.answers["verb"].chances[word, 1])

    def placements(self, marks: Marks = NO_MARKS) -> list[Placement]:
        """Those that fit the marks, the likeliest first."""
        found, placements = self._analysis.candidates, list[Placement]()
        for candidate in np.flatnonzero(found.labels == self._role).tolist():
            if marks.head in (None, found.heads[candidate] - self._offset):
                placements += self._placements(candidate, marks)
        return sorted(placements, key=lambda placement: -placement.probability)

    def head_chance(self, placement: Placement) -> float:
        """The chance that its head has such a span, whatever the edges."""
        if self._main:
            return float(self._analysis.answers["main"].chances[placement.option, 0])
        return float(self._analysis.candidates.chances[placement.candidate])

    def no_subject(self) -> tuple[float, float]:
        """The chance that the main clause has no subject, and that parse's Γ."""
        questions, scores, chances = self._analysis.answers["main"]
        alone = questions.slots[0] == NOWHERE
        return float(chances[alone].sum()), float(np.logaddexp.reduce(scores[alone, 0]))

    def parts(self, placement: Placement | None, names: Names) -> list[Part]:
        """The parts of its `gamma`. `None` is a main clause without a subject."""
        if placement is None:
            questions, scores, _ = self._analysis.answers["main"]
            best = int(np.argmax(np.where(questions.slots[0] == NOWHERE, scores[:, 0], -np.inf)))
            parts = self._main_parts(names, best)
            return _completed(
                parts, self._term("main", "the others without a subject"), self.no_subject()[1]
            )
        parts = []
        for edge, word in zip(
            ("first", "last"), (placement.span[0], placement.span[1] - 1), strict=True
        ):
            option, log = self._edge_options(edge, placement.candidate)[word]
            name = self._term(edge, "the other places for it")
            parts += _completed(self._weights(names, edge, option), name, log, _aspect(edge))
        if self._main:
            return parts + self._main_parts(names, placement.option)
        if self._label in self._net.own:
            return parts + self._weights(names, "head", placement.head)
        option = int(self._analysis.candidates.options[placement.candidate])
        parts += self._weights(names, "role", placement.head)
        parts += self._weights(names, "link", option) + self._weights(names, "relink", option)
        return _completed(parts, self._term("link", "other verbs"), placement.gamma)

    def verb_parts(self, word: int, names: Names) -> list[Part]:
        prior = float(self._analysis.answers["verb"].questions.priors[word, 1])
        tagged = Part(
            self._term("verb", "tagged as one" if prior > 0 else "not tagged as one"), prior
        )
        return [tagged, *self._weights(names, "verb", word)]

    def _term(self, decision: str, text: str) -> WeightName:
        return WeightName.of_term(text, output(decision, self._label))

    def _main_parts(self, names: Names, option: int) -> list[Part]:
        prior = float(self._analysis.answers["main"].questions.priors[option, 0])
        likely = Part(self._term("main", "how likely it is as a clause"), prior)
        return [likely, *self._weights(names, "main", option)]

    def _placements(self, candidate: int, marks: Marks) -> Iterator[Placement]:
        found, answers, option = self._analysis.candidates, self._analysis.answers, -1
        head, verb = int(found.heads[candidate]), int(found.verbs[candidate])
        if self._main:
            questions, scores, chances = answers["main"]
            if head not in questions.slots[0]:
                return
            option = questions.slots[0].tolist().index(head)
            chance, score = float(chances[option, 0]), float(scores[option, 0])
        else:
            chance, score = float(found.chances[candidate]), self._log_odds(candidate)
        last_mark = None if marks.end is None else marks.end - 1
        for first, opening in self._likeliest("first", candidate, marks.start):
            for last, closing in self._likeliest("last", candidate, last_mark):
                yield Placement(
                    (first, last + 1),
                    head - self._offset,
                    None if verb == NOWHERE else verb - self._offset,
                    chance * float(np.exp(opening + closing)),
                    score + opening + closing,
                    candidate,
                    option,
                )

    def _log_odds(self, candidate: int) -> float:
        decision = "head" if self._label in self._net.own else "relink"
        questions, scores, _ = self._analysis.answers[decision]
        own = scores[questions.slots[0] == self._analysis.candidates.heads[candidate]]
        return float(np.logaddexp.reduce(own[:, self._role]) - own[0, NONE])

    def _edge_options(self, edge: str, candidate: int) -> dict[int, tuple[int, float]]:
        """By word: the option that makes it this edge, and the log of its probability."""
        questions, scores, _ = self._analysis.answers[edge]
        options = range(*questions.bounds[candidate : candidate + 2])
        logs = scores[options, 0] - np.logaddexp.reduce(scores[options, 0])
        words = questions.slots[0, options] - self._offset
        return dict(zip(words.tolist(), zip(options, logs.tolist(), strict=True), strict=True))

    def _likeliest(self, edge: str, candidate: int, mark: int | None) -> list[tuple[int, float]]:
        options = self._edge_options(edge, candidate).items()
        fitting = [(word, log) for word, (_, log) in options if mark in (None, word)]
        return sorted(fitting, key=lambda pair: -pair[1])[:_EDGES_A_SIDE]

    def _weights(self, names: Names, decision: str, option: int) -> list[Part]:
        layer, rows = self._layers[decision], self._analysis.inputs[decision][option]
        weights = layer.weights[rows, self._role if layer.answers == ROLES else -1]
        named = names.inputs(layer, rows[weights != 0], output(decision, self._label))
        return list(map(Part, named, weights[weights != 0].tolist(), repeat(_aspect(decision))))


def _aspect(decision: str) -> Aspect:
    return {"first": Aspect.START, "last": Aspect.END}.get(decision, Aspect.WHOLE)


def _completed(
    parts: list[Part], name: WeightName, total: float, aspect: Aspect = Aspect.WHOLE
) -> list[Part]:
    """The parts, and one more that brings them to the total."""
    return [*parts, Part(name, total - sum(part.value for part in parts), aspect)]
