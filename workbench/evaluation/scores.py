"""A parser's answers to annotated sentences, and the scores that follow from them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.spans import Span
from workbench.evaluation.intervals import clustered_size, wilson_interval
from workbench.evaluation.scorer import F1, LEAD, Tally, judge, tally, word_tally
from workbench.evaluation.word_scores import WORD_MEASURES
from workbench.models.model import Signs
from workbench.models.parse import Parse

_NO_SIGNS = Signs(0, 0, 0)


@dataclass(frozen=True, slots=True)
class Answer:
    """An annotated sentence and, where there is one, what a parser made of it."""

    sentence: Sentence  # one from a test file has a negative id
    analysis: Parse | Annotation | None = None  # a stored run keeps its parses as annotations
    verdict: Mapping[str, bool] = field(default_factory=dict)  # by measure
    rival: "Answer | None" = None  # another parser's, to show beside it
    label: str = ""  # that of a model of one label, which is not judged by the main subject

    @classmethod
    def judged(
        cls, sentence: Sentence, analysis: Parse | Annotation, labels: Sequence[str] = ()
    ) -> Self:
        assert sentence.annotation is not None
        label = analysis.only_label if isinstance(analysis, Parse) else ""
        verdict = judge(sentence.annotation, analysis, labels, label)
        return cls(sentence, analysis, verdict, label=label)

    @property
    def gold(self) -> Annotation:
        assert self.sentence.annotation is not None
        return self.sentence.annotation

    @property
    def in_scope(self) -> bool:
        """Whether the paper's measures apply to it."""
        return self.sentence.in_scope_for(self.label)

    @property
    def right_span(self) -> Span | None:
        """The span that the parser is judged by, as the annotator marked it."""
        return self.gold.leading_span(self.label)

    @property
    def chosen_span(self) -> Span | None:
        return self.analysis.leading_span(self.label) if self.analysis else None

    @property
    def chosen_head(self) -> int | None:
        return self.analysis.leading_head(self.label) if self.analysis else None

    def counted(self, measure: str) -> Tally:
        """The right ones among its words or, by a measure of sentences, whether it is right."""
        if measure in WORD_MEASURES and self.analysis:
            return word_tally(self.gold, self.analysis, measure)
        return Tally(self.verdict[measure], 1, 1)

    @property
    def key(self) -> object:
        """The same for each answer to one sentence, until its `right_span` is corrected."""
        return self.sentence.id, self.sentence.words, self.right_span


@dataclass(frozen=True, eq=False)
class ParserScores:
    """Every answer counts, whatever kept the parser from the right one."""

    answers: Sequence[Answer]  # A sentence has one for each seed of a run.
    signs: Signs = _NO_SIGNS
    excluded: Counter[str] = field(default_factory=Counter)  # right strings out of reach, by cause

    @classmethod
    def of(
        cls,
        sentences: Iterable[Sentence],
        analyses: Iterable[Parse | Annotation],
        labels: Sequence[str] = (),
    ) -> Self:
        """Score any parser's analyses, by the leading span and by these labels, or `TREE`."""
        return cls([Answer.judged(*pair, labels) for pair in zip(sentences, analyses, strict=True)])

    @classmethod
    def pooled(cls, parts: Sequence["ParserScores"]) -> Self:
        return cls(
            [answer for part in parts for answer in part.answers],
            Signs(*map(sum, zip(*(part.signs for part in parts), strict=True))),
            sum((part.excluded for part in parts), Counter[str]()),
        )

    @property
    def sentences(self) -> list[Sentence]:
        return [answer.sentence for answer in self.answers]

    @cached_property
    def tallies(self) -> dict[str, Tally]:
        """The tally of each label that was judged."""
        labels = [name.removeprefix(F1) for name in self._judged_by if name.startswith(F1)]
        return {
            label: Tally.total(tally(a.gold, a.analysis, label) for a in self.answers if a.analysis)
            for label in labels
        }

    @cached_property
    def measures(self) -> dict[str, float]:
        """Each measure that applies, in percent. An F1 applies if some span has its label."""
        of_sentences = (name for name in self._judged_by if not name.startswith(F1))
        measures = {name: percent_right(self.answers, name) for name in of_sentences}
        if any(a.chosen_span and a.chosen_head is None for a in self.answers):
            measures.pop("head", None)  # The net has no head stage.
        if self.signs.strings:
            measures["correct_d"] = 100 * self.signs.right_sign / self.signs.strings
            measures["always_no"] = 100 * self.signs.wrong_strings / self.signs.strings
        return measures | {F1 + label: own.f1 for label, own in self.tallies.items() if own.marked}

    @cached_property
    def counts(self) -> Counter[str]:
        """How many sentences each measure gives a verdict on."""
        return Counter(name for answer in self._distinct for name in answer.verdict)

    def interval(self, measure: str) -> tuple[float, float]:
        """The 95% interval. A sentence is one observation, however many seeds or spans it has."""
        if measure in WORD_MEASURES:
            return interval_of(self.answers, measure)
        size = self.counts[measure] or self.counts[LEAD]  # correct-d counts declaratives.
        if measure.startswith(F1):
            label = measure.removeprefix(F1)
            size = min(size, sum(label in {s.label for s in a.gold.spans} for a in self._distinct))
        return wilson_interval(self.measures[measure], size)

    def mistakes(self, *measures: str) -> list[int]:
        """The ids of the sentences that are wrong by any of the measures."""
        wrong = (a for a in self.answers if not all(a.verdict.get(m, True) for m in measures))
        return [answer.sentence.id or 0 for answer in wrong]

    @cached_property
    def _judged_by(self) -> list[str]:
        return list(dict.fromkeys(name for answer in self.answers for name in answer.verdict))

    @cached_property
    def _distinct(self) -> list[Answer]:
        return list({answer.key: answer for answer in self.answers}.values())


def by_sentence(answers: Iterable[Answer], measure: str) -> dict[object, list[Answer]]:
    """The answers, one for each seed and the wrong first, to each sentence that `measure` fits."""
    groups = defaultdict[object, list[Answer]](list)
    for answer in answers:
        if measure in answer.verdict:
            groups[answer.key].append(answer)
    return {key: sorted(group, key=lambda a: a.verdict[measure]) for key, group in groups.items()}


def percent_right(answers: Iterable[Answer], measure: str) -> float:
    """Of the words or of the sentences, whichever the measure counts."""
    total = Tally.total(answer.counted(measure) for answer in answers if measure in answer.verdict)
    return 100 * total.right / total.marked


def mean_counts(answers: Sequence[Answer], measure: str) -> tuple[float, float]:
    """What is right and what is counted, as means over several seeds' answers to a sentence."""
    total = Tally.total(answer.counted(measure) for answer in answers)
    return total.right / len(answers), total.marked / len(answers)


def interval_of(answers: Sequence[Answer], measure: str) -> tuple[float, float]:
    """The 95% interval of `percent_right`. It allows for a sentence's errors coming together."""
    groups = by_sentence(answers, measure).values()
    size: float = len(groups)
    if measure in WORD_MEASURES:
        size = clustered_size([mean_counts(group, measure) for group in groups])
    return wilson_interval(percent_right(answers, measure), size)
