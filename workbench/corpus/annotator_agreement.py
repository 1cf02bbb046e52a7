"""How far two annotators agree."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from workbench.corpus.sentence import Annotation, Kind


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


def differences(a: Annotation, b: Annotation) -> list[str]:
    """What the two disagree on. What one leaves unsaid is no disagreement."""
    placed = Kind.TAGS_ONLY not in (a.kind, b.kind)
    found = {
        "scope": placed and a.kind.in_scope != b.kind.in_scope,
        "subject": placed and a.subject != b.subject,
        "head": None not in (a.head, b.head) and a.head != b.head,
        "tags": any(own != other for own, other in _shared_tags(a, b)),
    }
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


def _says_head(annotation: Annotation) -> bool:
    return annotation.subject is None or annotation.head is not None


def _shared_tags(a: Annotation, b: Annotation) -> list[tuple[str, str]]:
    return [(own, other) for own, other in zip(a.tags, b.tags, strict=True) if own and other]


def _share(outcomes: list[bool]) -> float | None:
    return 100 * sum(outcomes) / len(outcomes) if outcomes else None
