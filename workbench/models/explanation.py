"""The rivals of a parse, and the weights that separate two parses."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from workbench.corpus.marks import NO_MARKS, Marks
from workbench.corpus.spans import LabelledSpan
from workbench.corpus.tagset import Tagset
from workbench.grammar.rules import Violation
from workbench.models.model import Model, Part
from workbench.models.parse import Parse

_NEGLIGIBLE = 1e-9


def ranked_parses(
    model: Model, words: Sequence[str], marks: Marks = NO_MARKS, count: int = 9
) -> list[Parse]:
    """The best parse for each placement of the subject that fits `marks`, the best first.

    Unless the marks place the subject, the first is the very parse that `model.parse` gives.
    The confidences never rise, and add up to 1 at most.
    """
    tags = [list(map(marks.tags.get, range(len(words))))] if marks.tags else None
    ranked = model.parse([words], tags)
    rivals = [rival.parse for rival in model.alternatives(ranked[0], None, marks, count)]
    if marks.places_subject:
        return rivals
    label = model.settings.label
    for rival in rivals:
        if rival.leading_span(label) != ranked[0].leading_span(label):
            ranked.append(replace(rival, confidence=min(rival.confidence, ranked[-1].confidence)))
    return ranked[:count]


class Contribution(NamedTuple):
    """One input's part of the difference between two parses."""

    name: str
    value: float


class Contender(NamedTuple):
    parse: Parse
    span: LabelledSpan | None  # where it differs from the other side; `None` if it lacks the span
    parts: Sequence[Part]  # of its score
    name: str = ""  # what a reason speaks for if it is no span, such as “saw” as the governor


@dataclass(frozen=True)
class Contest:
    winner: Contender
    rival: Contender
    violations: Sequence[Violation]  # what forbids the rival
    tagset: Tagset

    @property
    def differences(self) -> list[Contribution]:
        """The inputs that the two do not share, the weightiest first. A plus favours the winner."""
        balance = defaultdict[str, float](float)
        for part in (*self.winner.parts, *map(Part.negated, self.rival.parts)):
            balance[part.name] += part.value
        unshared = (Contribution(*item) for item in balance.items() if abs(item[1]) > _NEGLIGIBLE)
        return sorted(unshared, key=lambda difference: -abs(difference.value))


def contest(model: Model, winner: Parse, rival: Parse) -> Contest:
    """Weigh two parses that differ in their tags and leading span, or else in one other span.

    The differences add up to that in Γ, or to the log odds of the one span against the other.
    """
    pairs = (winner, rival), (rival, winner)
    spans = [next((s for s in one.spans if s not in other.spans), None) for one, other in pairs]
    if winner.leading != rival.leading or not any(spans):
        ours, theirs = (Contender(p, p.leading, model.parts(p)) for p in (winner, rival))
    else:
        ours, theirs = (
            Contender(parse, span, model.parts(parse, span) if span else [])
            for parse, span in zip((winner, rival), spans, strict=True)
        )
    return Contest(ours, theirs, model.violations(rival), model.tagset)
