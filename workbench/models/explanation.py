"""Why one parse beat another."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from workbench.corpus.spans import LabelledSpan, in_order
from workbench.grammar.rules import Violation
from workbench.models.model import Contribution, Model
from workbench.models.parse import Parse

_NEGLIGIBLE = 1e-9


@dataclass(frozen=True)
class Contest:
    winner: Parse
    rival: Parse
    differences: Sequence[Contribution]  # for the winner if positive; they add up to `margin`
    violations: Sequence[Violation]  # what forbids the rival

    @property
    def margin(self) -> float:
        return self.winner.gamma - self.rival.gamma


def contest(model: Model, winner: Parse, rival: Parse) -> Contest:
    """The inputs that the two parses do not share, the weightiest first."""
    differences = _differences(model.contributions(winner), model.contributions(rival))
    return Contest(winner, rival, differences, model.violations(rival))


def span_contest(
    model: Model, parse: Parse, winner: LabelledSpan | None, rival: LabelledSpan | None
) -> Contest:
    """Why one span stands in the parse and not another. `None` is having no such span."""
    others = tuple(span for span in parse.spans if span not in (winner, rival))
    parts = [model.span_contributions(parse, span) if span else [] for span in (winner, rival)]
    ours, theirs = (
        replace(
            parse,
            spans=in_order((*others, span) if span else others),
            gamma=sum(part.value for part in own),
            span_confidences=(),
        )
        for span, own in zip((winner, rival), parts, strict=True)
    )
    return Contest(ours, theirs, _differences(*parts), model.violations(theirs))


def _differences(
    ours: Sequence[Contribution], theirs: Sequence[Contribution]
) -> list[Contribution]:
    balance = defaultdict[str, float](float)
    for parts, sign in ((ours, 1), (theirs, -1)):
        for part in parts:
            balance[part.name] += sign * part.value
    differences = [Contribution(*item) for item in balance.items() if abs(item[1]) > _NEGLIGIBLE]
    return sorted(differences, key=lambda difference: -abs(difference.value))
