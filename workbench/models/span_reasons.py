"""Why one span of any label beat another, in a few plain sentences."""

from collections.abc import Sequence

from workbench.corpus.spans import LabelledSpan
from workbench.models.model import Part
from workbench.models.reasons import Reason, quoted, weightiest

_TOPICS = {
    **{decision: decision for decision in ("first", "last", "head", "link", "main")},
    "role": "head",
    "relink": "link",
}
"""By decision. Two decisions that ask the same of a span give one reason."""


def span_reasons(
    words: tuple[str, ...],
    winner: LabelledSpan | None,
    rival: LabelledSpan | None,
    parts: Sequence[Part],
) -> list[Reason]:
    """The weightiest first. Each sums the weights of one decision."""
    found = []
    weights = ((_TOPICS.get(p.weight.output.decision, ""), p.weight, p.value) for p in parts)
    for decision, grounds, value in weightiest(weights):
        better, worse = (winner, rival) if value > 0 else (rival, winner)
        text, places = _wording(decision, words, better, worse)
        found.append(Reason(text + grounds, value, tuple(sorted(set(places)))))
    return found


def _wording(
    decision: str, words: tuple[str, ...], better: LabelledSpan | None, worse: LabelledSpan | None
) -> tuple[str, list[int]]:
    """The reason as it speaks for `better`, and the words that it names."""
    either = better or worse
    assert either is not None
    role, ours = _role(decision, either)
    theirs = _role(decision, worse)[1] if worse else ours
    if better is None:
        doubt = "is not certain" if decision in ("first", "last") else "is unlikely"
        return f"{quoted(words, ours)} {doubt} to {role}", ours
    if ours == theirs:
        return f"{quoted(words, ours)} is likely to {role}", ours
    return (
        f"{quoted(words, ours)} is likelier than {quoted(words, theirs)} to {role}",
        ours + theirs,
    )


def _role(decision: str, span: LabelledSpan) -> tuple[str, list[int]]:
    """What the decision asks of some words of the span, and which words those are."""
    label, (first, end) = span.label, span.span
    head = list(range(first, end)) if span.head is None else [span.head]
    roles = {
        "first": (f"begin the {label}", [first]),
        "last": (f"end the {label}", [end - 1]),
        "head": (f"head the {label}", head),
        "link": (f"be its verb's {label}", head),
        "main": ("belong to the main clause", head),
    }
    return roles.get(decision, (f"be the {label}", list(range(first, end))))
