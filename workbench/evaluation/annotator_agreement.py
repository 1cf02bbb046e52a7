"""How far two annotators agree."""

import itertools
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from workbench.corpus.analysis import Arc, Cells, Kind
from workbench.corpus.sentence import Annotation
from workbench.evaluation.scorer import Tally, is_right, tally


@dataclass(frozen=True)
class AnnotatorAgreement:
    """Shares are in percent. A figure is `None` where there is nothing to compare."""

    sentences: int
    span: float | None
    head: float | None
    kappa: float | None


def agreement(pairs: Sequence[tuple[Annotation, Annotation]]) -> AnnotatorAgreement:
    placed = [(a, b) for a, b in pairs if a.main_subject_checked and b.main_subject_checked]
    headed = [(a, b) for a, b in placed if _says_head(a) and _says_head(b)]
    return AnnotatorAgreement(
        len(pairs),
        _share([is_right(a, b) for a, b in placed]),
        _share([a.head == b.head for a, b in headed if a.subject or b.subject]),
        cohens_kappa(tags for a, b in pairs for tags in _shared_tags(a, b)),
    )


def agreement_by_label(
    pairs: Sequence[tuple[Annotation, Annotation]],
) -> dict[str, AnnotatorAgreement]:
    """The agreement on each label, over the sentences that both have checked for it.

    `span` is the F1 of either's spans against the other's, and `head` is of the spans they share.
    """
    by_label = {}
    for label in sorted({label for a, b in pairs for label in a.checked & b.checked}):
        both = [(a, b) for a, b in pairs if label in a.checked & b.checked]
        spans = Tally.total(tally(a, b, label) for a, b in both)
        heads = _share([same for a, b in both for same in _same_heads(a, b, label)])
        by_label[label] = AnnotatorAgreement(
            len(both), spans.f1 if any(spans) else None, heads, None
        )
    return by_label


def agreement_on_arcs(pairs: Sequence[tuple[Annotation, Annotation]]) -> AnnotatorAgreement | None:
    """The agreement on the words to which both have given an arc, if there are any.

    `span` is the share with the same governor and relation, subtype included. `head` is the share
    with the same governor, and `kappa` is of the relations.
    """
    shared = list(filter(None, itertools.starmap(_shared_arcs, pairs)))
    if not (arcs := list(itertools.chain(*shared))):
        return None
    return AnnotatorAgreement(
        len(shared),
        _share([own == other for own, other in arcs]),
        _share([own.governor == other.governor for own, other in arcs]),
        cohens_kappa((own.relation, other.relation) for own, other in arcs),
    )


def differences(a: Annotation, b: Annotation) -> list[str]:
    """What the two disagree on. What one leaves unsaid is no disagreement."""
    set_aside = {each.kind is Kind.OUT_OF_SCOPE for each in (a, b) if each.scope_checked}
    placed = a.main_subject_checked and b.main_subject_checked
    differs = {
        "scope": len(set_aside) > 1,
        "subject": placed and not is_right(a, b),
        "head": placed and None not in (a.head, b.head) and a.head != b.head,
        "tags": any(own != other for own, other in _shared_tags(a, b)),
        "arcs": any(own != other for own, other in _shared_arcs(a, b)),
        "features": _differ(a.feats, b.feats),
        "lemmas": _differ(a.lemmas, b.lemmas),
    }
    for label in sorted(a.checked & b.checked):
        if not (is_right(a, b, [label]) and all(_same_heads(a, b, label))):
            differs[label] = True
    return [part for part in differs if differs[part]]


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


def _same_heads(a: Annotation, b: Annotation, label: str) -> list[bool]:
    """For each span of the label to which both give a head, whether it is the same word."""
    ours, theirs = (
        {s.span: s.head for s in each.spans if s.label == label and s.head is not None}
        for each in (a, b)
    )
    return [head == theirs[span] for span, head in ours.items() if span in theirs]


def _says_head(annotation: Annotation) -> bool:
    return annotation.subject is None or annotation.head is not None


def _shared_tags(a: Annotation, b: Annotation) -> list[tuple[str, str]]:
    if not (a.tags_checked and b.tags_checked):
        return []
    return [(own, other) for own, other in zip(a.tags, b.tags, strict=True) if own and other]


def _shared_arcs(a: Annotation, b: Annotation) -> list[tuple[Arc, Arc]]:
    theirs = {arc.word: arc for arc in b.arcs}
    return [(arc, theirs[arc.word]) for arc in a.arcs if arc.word in theirs]


def _differ(ours: Cells | None, theirs: Cells | None) -> bool:
    cells = zip(ours or (), theirs or (), strict=False)
    return any(own != other and None not in (own, other) for own, other in cells)


def _share(outcomes: list[bool]) -> float | None:
    return 100 * sum(outcomes) / len(outcomes) if outcomes else None
