"""Why one parse beat another."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from workbench.corpus.spans import LabelledSpan, in_order
from workbench.grammar.rules import Violation
from workbench.models.model import Contribution, Model, Part
from workbench.models.parse import Parse

_NEGLIGIBLE = 1e-9


@dataclass(frozen=True)
class Contest:
    winner: Parse
    rival: Parse
    parts: Sequence[Part]  # the winner's, and the rival's negated; they add up to `margin`
    violations: Sequence[Violation]  # what forbids the rival

    @property
    def margin(self) -> float:
        return self.winner.gamma - self.rival.gamma

    @property
    def differences(self) -> list[Contribution]:
        """The inputs that the two parses do not share, the weightiest first."""
        balance = defaultdict[str, float](float)
        for part in self.parts:
            balance[part.name] += part.value
        differences = [
            Contribution(*item) for item in balance.items() if abs(item[1]) > _NEGLIGIBLE
        ]
        return sorted(differences, key=lambda difference: -abs(difference.value))


def contest(model: Model, winner: Parse, rival: Parse) -> Contest:
    parts = [*model.parts(winner), *map(Part.negated, model.parts(rival))]
    return Contest(winner, rival, parts, model.violations(rival))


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
    return Contest(
        ours, theirs, [*parts[0], *map(Part.negated, parts[1])], model.violations(theirs)
    )
