"""The one scorer: it compares an analysis with an annotation, in the parts that were checked."""

from collections.abc import Collection, Hashable, Iterable
from typing import NamedTuple, TypeAlias

from workbench.corpus.analysis import Analysis
from workbench.corpus.checked import MAIN_SUBJECT, TREE
from workbench.corpus.sentence import Annotation
from workbench.corpus.spans import CLAUSE_LABELS
from workbench.evaluation.word_scores import LAS, WORD_MEASURES, word_verdicts

LEAD, ANY_KIND = "correct_a", "main_subject"
"""`LEAD` scores the subjects of declaratives, and `ANY_KIND` the subject or its lack anywhere."""
SENTENCE_MEASURES = (LEAD, "correct_b", "correct_c", "head", "no_subject")
F1 = "f1 "
"""`F1 + label` names the measure of that label's spans."""
TAGS_PAST_SUBJECT = 3

Verdict: TypeAlias = dict[str, bool]
"""Right or wrong, by each measure that applies. A measure of words asks that all are right."""


class Tally(NamedTuple):
    """The items of one part that two analyses share, and those that each has."""

    right: int = 0
    predicted: int = 0
    marked: int = 0  # by the annotator

    @classmethod
    def total(cls, tallies: Iterable["Tally"]) -> "Tally":
        return cls(*map(sum, zip(*tallies, strict=True)))

    @property
    def missed(self) -> int:
        return self.marked - self.right

    @property
    def made_up(self) -> int:
        return self.predicted - self.right

    @property
    def f1(self) -> float:
        """In percent. Where both always have as many items, it is the share that is right."""
        return 200 * self.right / max(self.predicted + self.marked, 1)


def tally(gold: Annotation, analysis: Analysis, part: str) -> Tally:
    """`part` is a label or `MAIN_SUBJECT`. The tally is empty unless `gold` was checked for it.

    It may also be `TREE`, whose items are the checked arcs, as LAS compares them.
    """
    if part == TREE:
        return word_tally(gold, analysis, LAS)
    if part not in gold.checked_parts:
        return Tally()
    marked, predicted = _items(gold, part), _items(analysis, part)
    return Tally(len(marked & predicted), len(predicted), len(marked))


def word_tally(gold: Annotation, analysis: Analysis, measure: str) -> Tally:
    """By one of `WORD_MEASURES`, over the words that `gold` has checked for it."""
    verdicts = word_verdicts(gold, analysis, measure)
    return Tally(sum(verdicts.values()), len(verdicts), len(verdicts))


def _items(analysis: Analysis, part: str) -> set[Hashable]:
    """What an analysis says of a part. Spans are compared whatever their heads and clauses."""
    if part == MAIN_SUBJECT:
        return {analysis.subject}
    return {each.span for each in analysis.spans if each.label == part}


def is_right(gold: Annotation, analysis: Analysis, labels: Collection[str] = ()) -> bool:
    """Whether all checked spans of the labels are right or, with no labels, the main subject."""
    tallies = (tally(gold, analysis, part) for part in labels or [MAIN_SUBJECT])
    return all(each.right == each.predicted == each.marked for each in tallies)


def gain(gold: Annotation, before: Analysis, after: Analysis, labels: Collection[str] = ()) -> int:
    """1 if a change mends the parse, which was wrong and now `is_right`, and -1 if it breaks it."""
    return is_right(gold, after, labels) - is_right(gold, before, labels)


def judge(
    gold: Annotation, analysis: Analysis, labels: Collection[str] = (), only_label: str = ""
) -> Verdict:
    """By the paper's measures, and by whether each of the `labels` has all its spans right.

    The paper's measures are of the main subject, or else of the first span of `only_label`.
    With `TREE` among the labels, `WORD_MEASURES` apply too.
    """
    in_scope = only_label in gold.checked if only_label else gold.kind.in_scope
    verdict = _papers_verdict(gold, analysis, only_label) if in_scope else {}
    if gold.main_subject_checked and not only_label:
        verdict[ANY_KIND] = is_right(gold, analysis)
    for measure in WORD_MEASURES if TREE in labels else ():
        if by_word := word_verdicts(gold, analysis, measure):
            verdict[measure] = all(by_word.values())
    checked = (label for label in labels if label in gold.checked)
    return verdict | {F1 + label: is_right(gold, analysis, [label]) for label in checked}


def has_verdicts(measure: str) -> bool:
    """Whether the measure calls each sentence right or wrong, and so can compare two parsers."""
    return measure in (*SENTENCE_MEASURES, *WORD_MEASURES) or measure.startswith(F1)


def checked_labels(golds: Iterable[Annotation]) -> list[str]:
    """The labels that any of them was checked for, with the user's own last."""
    labels = {label for gold in golds for label in gold.checked}
    own = sorted(labels.difference(CLAUSE_LABELS))
    return [label for label in CLAUSE_LABELS if label in labels] + own


def _papers_verdict(gold: Annotation, analysis: Analysis, label: str) -> Verdict:
    span = gold.leading_span(label)
    placed = analysis.leading_span(label) == span
    if span is None:
        return {"no_subject": placed}
    verdict, (first, end) = {LEAD: placed}, span
    if any(gold.tags):
        agree = [tag in (None, guess) for tag, guess in zip(gold.tags, analysis.tags, strict=True)]
        verdict["correct_b"] = placed and all(agree[first:end])
        verdict["correct_c"] = placed and all(agree[: end + TAGS_PAST_SUBJECT])
    if (head := gold.leading_head(label)) is not None:
        rest_of_name = () if label else gold.name_words
        verdict["head"] = analysis.leading_head(label) in (head, *rest_of_name)
    return verdict
