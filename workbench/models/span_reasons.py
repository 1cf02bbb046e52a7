"""Why one span of any label beat another, in a few plain sentences."""

from collections.abc import Sequence

from workbench.corpus.spans import LabelledSpan
from workbench.models.model import Contribution
from workbench.models.reasons import Reason, quoted, weightiest


def span_reasons(
    words: tuple[str, ...],
    winner: LabelledSpan | None,
    rival: LabelledSpan | None,
    differences: Sequence[Contribution],
) -> list[Reason]:
    """The weightiest first. Each sums the weights of one decision, which begins their names."""
    found = []
    weights = ((name.partition(":")[0], name, value) for name, value in differences)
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
        doubt = "is not certain" if decision.endswith((" starts", " ends")) else "is unlikely"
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
        f"{label} starts": (f"begin the {label}", [first]),
        f"{label} ends": (f"end the {label}", [end - 1]),
        f"head of {label}": (f"head the {label}", head),
        f"{label} of verb": (f"be its verb's {label}", head),
        "main clause": ("belong to the main clause", head),
    }
    return roles.get(decision, (f"be the {label}", list(range(first, end))))
