"""The sentence in hand: its annotation, the marks made since, and the answers that fit them."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from workbench.core.errors import WorkbenchError
from workbench.corpus import span_editing
from workbench.corpus.analysis import Analysis, Arc, Cells, Kind
from workbench.corpus.checked import Origin
from workbench.corpus.combining import checked_only, combined, merged_tags
from workbench.corpus.marks import NO_MARKS, Marks
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.spans import LabelledSpan, Spans, main_subject
from workbench.features.annotate.disagreement import OWN_PARSER, Disagreement
from workbench.features.annotate.offer import Offer
from workbench.models.model import Level
from workbench.models.parse import Parse
from workbench.services.suggester import Suggester

MOST_CHOICES = 9  # Each has a digit.
_NO_KIND = (Kind.TAGS_ONLY, Kind.OUT_OF_SCOPE)

MarksEdit = Callable[[Marks], Marks]


class Choice(NamedTuple):
    """One line of the list of alternatives."""

    annotation: Annotation
    confidence: float | None = None  # the model's; `None` for a person's analysis
    span: LabelledSpan | None = None  # the one in which it differs, where labels are worked on
    arc: Arc | None = None  # the one that it stands for, where trees are
    parser: str = ""  # the other parser that made it, if one did


@dataclass(frozen=True)
class Draft(ABC):
    """What every kind of work shares: the tags, the suggestion, and what accepting stores.

    A subclass says what is worked on, what its alternatives are, and what the edits do to it.
    """

    sentence: Sentence
    marks: Marks = NO_MARKS
    labels: tuple[str, ...] = ()  # those that are worked on; none for the main subject alone
    chosen: int = 0  # an alternative that is shown, which is no mark until another is made
    suggester: Suggester | None = None
    suggestions: Sequence[Parse] = ()  # in the model's own tags, the best first
    offered: Offer | None = None  # another parser's analysis, which comes before the model's
    compared: tuple[Offer, ...] = ()  # every other parser's, where their differences are shown
    unmarked: Parse | None = None  # the model's own analysis, which those are compared with
    presumed_tags: Cells = ()  # those that need no model, such as punctuation's
    passed_tags: Mapping[int, str] = field(default_factory=dict)  # guesses that may not change

    def advised(self, suggester: Suggester) -> Self:
        parses = suggester.suggest(self.sentence.words, self._constraints, self.labels)
        draft = replace(self, suggester=suggester, suggestions=parses)
        if not self.compared:
            return draft
        [own] = suggester.model.parse([self.sentence.words], until=Level.needed_for(self._parts))
        return replace(draft, unmarked=own)

    @property
    def _parts(self) -> tuple[str, ...]:
        """What is worked on, as `Labels.parts` names it."""
        return self.labels

    # What is shown

    @property
    @abstractmethod
    def stored(self) -> Annotation | None:
        """The annotation, if it leaves nothing to do for what is worked on."""

    @property
    @abstractmethod
    def choices(self) -> list[Choice]:
        """The alternatives, the likeliest first."""

    @property
    def place(self) -> int:
        """The index of the choice that is shown."""
        return self.chosen

    @property
    def current(self) -> LabelledSpan | None:
        """The span that is picked out for editing, where there are several to edit."""
        return None

    @functools.cached_property
    def disagreement(self) -> Disagreement | None:
        return Disagreement.of(self._offers_compared, self._parts)

    @property
    def _offers_compared(self) -> list[Offer]:
        return [*self.compared, *([Offer(OWN_PARSER, self.unmarked)] if self.unmarked else [])]

    @property
    def untouched(self) -> bool:
        return self.marks == NO_MARKS and not self.chosen

    @property
    def shows_stored(self) -> bool:
        return self.stored is not None and self.untouched

    @functools.cached_property
    def shown(self) -> Annotation | None:
        """The analysis on screen, or `None` until a model or the marks place the main subject."""
        if self.stored is not None and self.untouched:
            return self._completed(self.stored)
        return self._proposed()

    @functools.cached_property
    def settled(self) -> Spans:
        """The spans that are a person's: the annotation's, or as they were edited since."""
        marks, spans = self.marks, self._given.spans
        if marks.labels:  # Edits of a label that is no longer shown were never accepted.
            hidden = set(marks.labels) - set(self.labels)
            edited = tuple(span for span in marks.spans if span.label not in hidden)
            spans = span_editing.with_suggestions(edited, spans, hidden)
        marked = main_subject(marks.subject, marks.head)
        return functools.reduce(span_editing.with_span, marked, spans)

    @property
    def known_tags(self) -> Cells:
        """The tags that need no model."""
        return tuple(map(self._constraints.tags.get, range(len(self.sentence.words))))

    # What is stored

    def answer(self) -> Annotation:
        """What accepting stores: what is shown, with all else that was checked before."""
        shown, given = self.shown, self._given
        if shown is None:
            raise WorkbenchError("mark the subject first, or press 0 if there is none")
        if shown is self.stored:
            return shown
        placed_alike = (given.subject, given.head) == (shown.subject, shown.head)
        knew_kind = given.main_subject_checked and placed_alike and given.kind not in _NO_KIND
        accepted = self.untouched and given.origin is not Origin.MARKED
        new = replace(
            shown,
            kind=given.kind if knew_kind else shown.kind,
            origin=Origin.ACCEPTED if accepted else Origin.MARKED,
            **merged_tags(self._with_marked_tags(), shown),
        )
        return combined(new, given)

    def without_guesses(self) -> Annotation:
        """The answer, with only those tags that a person has given."""
        own = self._with_marked_tags()
        return replace(self.answer(), tags=own.tags, fine_tags=own.fine_tags)

    def as_statement(self) -> Annotation:
        """The answer, overruling a model that takes the sentence for a question or an inversion."""
        answer = self.answer()
        if answer.kind.in_scope:
            return answer
        if not (answer.subject or answer.main_subject_checked):
            raise WorkbenchError("this sentence is set aside; choose an alternative first")
        return replace(answer, kind=statement_kind(answer.spans), origin=Origin.MARKED)

    def set_aside(self) -> Annotation:
        """Out of scope, with what a person has given and nothing of the suggestion."""
        own = self._with_marked_tags()
        origin = Origin.MARKED if any(own.tags) else Origin.UNKNOWN
        return replace(own, kind=Kind.OUT_OF_SCOPE, spans=self.settled, origin=origin)

    # Edits

    def marked(self, marks: Marks) -> Self:
        return replace(self, marks=marks, chosen=0)

    def marking(self, edit: MarksEdit) -> Self:
        return self.marked(edit(self.marks))

    def without_marks_on(self, word: int) -> Self:
        return self.marking(lambda marks: marks.without(word))

    def choosing(self, number: int) -> Self:
        return replace(self, chosen=number)

    def with_start(self, word: int) -> Self:
        return self._placing(lambda marks: marks.with_start(word))

    def with_last(self, word: int) -> Self:
        return self._placing(lambda marks: marks.with_last(word))

    def with_head(self, word: int) -> Self:
        return self._around(word)._placing(lambda marks: marks.with_head(word))

    def _placing(self, edit: MarksEdit) -> Self:
        """With an edge or the head moved, of the main subject unless another span is current."""
        return self.marking(edit)

    def _around(self, word: int) -> Self:
        """With the span that this word would head as the current one."""
        return self

    # What a person has given, and what the model adds

    @abstractmethod
    def _proposed(self) -> Annotation | None:
        """What the suggestion and the marks make of the sentence together."""

    def _completed(self, stored: Annotation) -> Annotation:
        """The annotation, with suggestions for the tags that it leaves blank."""
        suggested = [choice.annotation for choice in self._suggested]
        if not suggested or all(stored.tags):
            return stored
        closest = next((each for each in suggested if each.subject == stored.subject), suggested[0])
        return replace(stored, **merged_tags(stored, closest))

    @functools.cached_property
    def _given(self) -> Annotation:
        return checked_only(self.sentence.annotation or Annotation.blank(len(self.sentence.words)))

    @functools.cached_property
    def _constraints(self) -> Marks:
        """The marks. Where they give no tag, the annotation's holds, or else a kept guess."""
        columns = self.presumed_tags, self._given.tags
        tags = {word: tag for column in columns for word, tag in enumerate(column) if tag}
        return replace(self.marks, tags={**self.passed_tags, **tags, **self.marks.tags})

    def _with_marked_tags(self) -> Annotation:
        tags = tuple(map(self.marks.tags.get, range(len(self.sentence.words))))
        return replace(self._given, **merged_tags(Annotation(Kind.TAGS_ONLY, tags), self._given))

    @functools.cached_property
    def _suggested(self) -> list[Choice]:
        """The suggestions in the project's tags. Another parser's leads, if it fits the marks."""
        choices = []
        if self.suggester:
            parses = (self.suggester.retagged(each, self._constraints) for each in self.suggestions)
            choices = [Choice(parse.accepted(), parse.confidence) for parse in parses]
        if self.offered is None or not self.offered.has_subject_at(self.marks):
            return choices
        theirs = self._offered_with_tags(choices[0].annotation if choices else None).accepted()
        others = [each for each in choices if each.annotation.subject != theirs.subject]
        return [Choice(theirs, parser=self.offered.parser), *others]

    def _offered_with_tags(self, guess: Analysis | None) -> Parse:
        """The other parser's analysis under the tags that are known, and over those of `guess`."""
        assert self.offered is not None
        parse = self.offered.parse
        parse = replace(parse, **merged_tags(Annotation(Kind.TAGS_ONLY, self.known_tags), parse))
        return replace(parse, **merged_tags(parse, guess)) if guess else parse


def passed_tags(before: Draft, after: Draft) -> dict[int, str]:
    """The suggested tags that the user has read and let stand, by word.

    A tag that is given further on than all the earlier ones shows that the user is going through
    the sentence in order. A first tag does not, and may still mend the words before it.
    """
    earlier, word = before.marks.tags, max(after.marks.tags, default=0)
    if not earlier or word <= max(earlier) or before.shown is None:
        return {}
    shown = enumerate(before.shown.tags[:word])
    return {index: tag for index, tag in shown if tag and index not in earlier}


def statement_kind(spans: Spans) -> Kind:
    """The kind of a sentence with these spans that is neither a question nor inverted."""
    return Kind.DECLARATIVE if any(span.is_main_subject for span in spans) else Kind.NO_SUBJECT
