"""How far two annotators agree."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from workbench.corpus.sentence import Annotation, Kind
from workbench.corpus.spans import Span


@dataclass(frozen=True)
class Agreement:
    """Shares are in percent. A figure is `None` where there is nothing to compare."""

    sentences: int
    span: float | None
    head: float | None
    kappa: float | None


def agreement(pairs: Sequence[tuple[Annotation, Annotation]]) -> Agreement:
    placed = [(a, b) for a, b in pairs if Kind.TAGS_ONLY not in (a.kind, b.kind)]
    headed = [(a, b) for a, b in placed if _says_head(a) and _says_head(b)]
    return Agreement(
        len(pairs),
        _share([a.subject == b.subject for a, b in placed]),
        _share([a.head == b.head for a, b in headed if a.subject or b.subject]),
        cohens_kappa(tags for a, b in pairs for tags in _shared_tags(a, b)),
    )


def agreement_by_label(pairs: Sequence[tuple[Annotation, Annotation]]) -> dict[str, Agreement]:
    """Over the sentences that both have checked for the label.

    `span` is the F1 of either's spans against the other's, and `head` is of the spans they share.
    """
    found = {}
    for label in sorted({label for a, b in pairs for label in a.checked & b.checked}):
        both = [
            (_heads(a, label), _heads(b, label)) for a, b in pairs if label in a.checked & b.checked
        ]
        spans = [
            span in others for a, b in both for own, others in ((a, b), (b, a)) for span in own
        ]
        heads = [(a[span], b[span]) for a, b in both for span in a if span in b]
        same_head = _share([own == other for own, other in heads if None not in (own, other)])
        found[label] = Agreement(len(both), _share(spans), same_head, None)
    return found


def differences(a: Annotation, b: Annotation) -> list[str]:
    """What the two disagree on. What one leaves unsaid is no disagreement."""
    placed = Kind.TAGS_ONLY not in (a.kind, b.kind)
    found = {
        "scope": placed and a.kind.in_scope != b.kind.in_scope,
        "subject": placed and a.subject != b.subject,
        "head": None not in (a.head, b.head) and a.head != b.head,
        "tags": any(own != other for own, other in _shared_tags(a, b)),
    }
    for label in sorted(a.checked & b.checked):
        own, other = _heads(a, label), _heads(b, label)
        heads = any(len({own[span], other.get(span)} - {None}) > 1 for span in own)
        found[label] = found.get(label, False) or own.keys() != other.keys() or heads
    return [name for name, differs in found.items() if differs]


def cohens_kappa(labels: Iterable[tuple[str, str]]) -> float | None:
    pairs = Counter(labels)
    first, second = Counter[str](), Counter[str]()
    for (a, b), times in pairs.items():
        first[a] += times
        second[b] += times
    total = pairs.total()
    observed = total * sum(pairs[label, label] for label in first)
    by_chance = sum(first[label] * second[label] for label in first)
    return (observed - by_chance) / (total**2 - by_chance) if by_chance < total**2 else None


def _heads(annotation: Annotation, label: str) -> dict[Span, int | None]:
    return {found.span: found.head for found in annotation.spans if found.label == label}


def _says_head(annotation: Annotation) -> bool:
    return annotation.subject is None or annotation.head is not None


def _shared_tags(a: Annotation, b: Annotation) -> list[tuple[str, str]]:
    return [(own, other) for own, other in zip(a.tags, b.tags, strict=True) if own and other]


def _share(outcomes: list[bool]) -> float | None:
    return 100 * sum(outcomes) / len(outcomes) if outcomes else None
