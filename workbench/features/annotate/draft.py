"""The sentence in hand: its annotation, the marks made since, and the answers that fit them."""

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from workbench.core.errors import WorkbenchError
from workbench.corpus import span_editing
from workbench.corpus.analysis import Cells, Kind
from workbench.corpus.checked import Origin
from workbench.corpus.combining import checked_only, combined, merged_tags
from workbench.corpus.folding import lower_case
from workbench.corpus.marks import NO_MARKS, Marks
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.span_editing import with_span, without_span
from workbench.corpus.spans import SUBJECT, LabelledSpan, Span, Spans, main_subject
from workbench.lexicon.lexicon import plain
from workbench.models.parse import Parse
from workbench.services.suggester import Suggester

_MOST_CHOICES = 9  # Each has a digit.


class Choice(NamedTuple):
    """One line of the list of alternatives."""

    annotation: Annotation
    confidence: float | None = None  # the model's; `None` for a person's analysis
    span: LabelledSpan | None = None  # the one in which it differs, where labels are worked on


@dataclass(frozen=True)
class Draft:
    """Edits apply to the current span, and the `choices` are that span's alternatives.

    With no `labels`, the current span is always the main subject. The model decides that span
    together with the tags, so a mark on it leaves the rest of it open, to be ranked again. With
    `labels`, the first edit fixes all the spans, so that none moves under the user's hands.
    """

    sentence: Sentence
    marks: Marks = NO_MARKS
    labels: tuple[str, ...] = ()
    wanted: LabelledSpan | None = None  # the current span, unless it is no longer there
    chosen: int = 0  # the main subject's alternative, which is no mark until another is made
    suggester: Suggester | None = None
    suggestions: Sequence[Parse] = ()  # in the model's own tags, the best first
    listed_tags: Cells = ()  # the lexicon's, while there is no model

    def advised(self, suggester: Suggester) -> Self:
        parses = suggester.suggest(self.sentence.words, self._constraints, self.labels)
        return replace(self, suggester=suggester, suggestions=parses)

    def tagged_from(self, edits: Mapping[str, Sequence[str]], language: str) -> Self:
        """With the tag of each word that has just one among the lexicon's `edits`."""
        listed = (edits.get(lower_case(plain(word), language), ()) for word in self.sentence.words)
        return replace(self, listed_tags=tuple(own[0] if len(own) == 1 else None for own in listed))

    # What is shown

    @property
    def stored(self) -> Annotation | None:
        """The annotation, if it leaves nothing to do for what is worked on."""
        given = self.sentence.annotation
        if given is None or self.labels:
            return given if given and given.checked_parts.issuperset(self.labels) else None
        return given if given.scope_checked else None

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
        if self.labels:
            return self._annotation(self.spans)
        return self.choices[self.chosen].annotation if self.chosen < len(self.choices) else None

    @functools.cached_property
    def settled(self) -> Spans:
        """The spans that are a person's: the annotation's, or as they were edited since."""
        marks, spans = self.marks, self._given.spans
        if marks.labels:  # Edits of a label that is no longer shown were never accepted.
            hidden = set(marks.labels) - set(self.labels)
            edited = tuple(span for span in marks.spans if span.label not in hidden)
            spans = span_editing.with_suggestions(edited, spans, hidden)
        return functools.reduce(with_span, main_subject(marks.subject, marks.head), spans)

    @functools.cached_property
    def spans(self) -> Spans:
        """The settled spans, with suggestions for the labels that nobody has looked for."""
        parsed = self.suggestions[0].spans if self.suggestions else ()
        if self.marks.no_subject or self._given.main_subject_checked:
            parsed = tuple(span for span in parsed if not span.is_main_subject)
        open_labels = set(self.labels) - set(self.marks.labels) - self._given.checked
        return span_editing.with_suggestions(self.settled, parsed, open_labels)

    @property
    def worked_on(self) -> Spans:
        return tuple(span for span in self.spans if span.label in self.labels)

    @property
    def current(self) -> LabelledSpan | None:
        """The span that is picked out among those of the `labels`."""
        return self.wanted if self.wanted in self.worked_on else next(iter(self.worked_on), None)

    @functools.cached_property
    def choices(self) -> list[Choice]:
        if self.labels:
            return self._rivals_of(self.current)[:_MOST_CHOICES] if self.current else []
        choices = self._suggested or self._by_marks_alone()
        if (stored := self.stored) is None or self.marks != NO_MARKS:
            return choices
        if stored.main_subject_checked:
            choices = [each for each in choices if each.annotation.subject != stored.subject]
        return [Choice(self._completed(stored)), *choices][:_MOST_CHOICES]

    @property
    def place(self) -> int:
        """That of the choice that is shown."""
        spans = [choice.span for choice in self.choices]
        return spans.index(self.current) if self.current else self.chosen

    @property
    def known_tags(self) -> Cells:
        """Those that need no model."""
        listed = self.listed_tags or (None,) * len(self.sentence.words)
        return tuple(map(self._constraints.tags.get, range(len(listed)), listed))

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

    def as_statement(self) -> Annotation:
        """The answer, overruling a model that takes the sentence for a question or an inversion."""
        answer = self.answer()
        if answer.kind.in_scope:
            return answer
        if not (answer.subject or answer.main_subject_checked):
            raise WorkbenchError("this sentence is set aside; choose an alternative first")
        return replace(answer, kind=_plain_kind(answer.spans), origin=Origin.MARKED)

    def set_aside(self) -> Annotation:
        """Out of scope, with what a person has given and nothing of the suggestion."""
        own = self._with_marked_tags()
        origin = Origin.MARKED if any(own.tags) else Origin.UNKNOWN
        return replace(own, kind=Kind.OUT_OF_SCOPE, spans=self.settled, origin=origin)

    # Edits

    def marked(self, marks: Marks) -> Self:
        return replace(self, marks=marks, chosen=0)

    def marking(self, edit: Callable[[Marks], Marks]) -> Self:
        """With its marks edited. A placement of the main subject that was chosen stays."""
        marks, shown = self.marks, self.shown
        is_chosen = not self.labels and (self.chosen or self.shows_stored)
        if is_chosen and shown and shown.main_subject_checked:
            marks = replace(Marks.of(shown.subject, shown.head), tags=marks.tags)
        return self.marked(edit(marks))

    def without_marks_on(self, word: int) -> Self:
        return self.marking(lambda marks: marks.without(word))

    def choosing(self, number: int) -> Self:
        span = self.choices[number].span
        return self._changed(span) if span else replace(self, chosen=number)

    def with_start(self, word: int) -> Self:
        return self._placing(lambda marks: marks.with_start(word))

    def with_last(self, word: int) -> Self:
        return self._placing(lambda marks: marks.with_last(word))

    def with_head(self, word: int) -> Self:
        """Of the current span or, if the word lies outside it, of the innermost around the word."""
        around = [span for span in self.worked_on if word in range(*span.span)]
        if self.labels and not around:
            raise WorkbenchError("a head is one of its span's words; move an edge first")
        draft = replace(self, wanted=around[-1]) if around and self.current not in around else self
        return draft._placing(lambda marks: marks.with_head(word))

    def at_span(self, step: int) -> Self:
        """With the next or the previous span as the current one. The first follows the last."""
        if self.current is None:
            return self
        place = self.worked_on.index(self.current) + step
        return replace(self, wanted=self.worked_on[place % len(self.worked_on)])

    def with_new_span(self, label: str, span: Span) -> Self:
        new = span_editing.in_a_clause(self.spans, self._headed(LabelledSpan(label, span)))
        return self._fixing(with_span(self.spans, new), new)

    def without_current(self) -> Self:
        old = self._require_current()
        following = self.worked_on[self.worked_on.index(old) + 1 :] or self.worked_on[-2:]
        return self._fixing(without_span(self.spans, old), following[0])

    def in_next_clause(self) -> Self:
        return self._changed(span_editing.in_next_clause(self.spans, self._require_clause()))

    def as_main_clause(self) -> Self:
        """The spans of all three labels change their numbers, whether they are shown or not."""
        old = self._require_clause()
        spans = span_editing.with_main_clause(self.spans, old.clause or 0)
        return self._fixing(spans, spans[self.spans.index(old)])

    def _placing(self, edit: Callable[[Marks], Marks]) -> Self:
        if not self.labels:
            return self.marking(edit)
        old = self._require_current()
        marks = edit(Marks.of(old.span, old.head))
        # An edge that has passed the other one leaves a span of one word.
        first = (marks.end or 1) - 1 if marks.start is None else marks.start
        new = old._replace(span=(first, marks.end or first + 1), head=marks.head)
        return self._changed(self._headed(new))

    def _require_current(self) -> LabelledSpan:
        if self.current is None:
            raise WorkbenchError("there is no span yet; select its words and press a label's key")
        return self.current

    def _require_clause(self) -> LabelledSpan:
        if (span := self._require_current()).clause is None:
            raise WorkbenchError("only a subject, a verb or an object belongs to a clause")
        return span

    def _changed(self, new: LabelledSpan) -> Self:
        if new == self.current:
            return self
        return self._fixing(with_span(without_span(self.spans, self.current), new), new)

    def _fixing(self, spans: Spans, wanted: LabelledSpan) -> Self:
        marks = Marks(tags=self.marks.tags, spans=spans, labels=self.labels)
        return replace(self, marks=marks, wanted=wanted)

    # What a person has given, and what the model adds

    @functools.cached_property
    def _given(self) -> Annotation:
        return checked_only(self.sentence.annotation or Annotation.blank(len(self.sentence.words)))

    @functools.cached_property
    def _constraints(self) -> Marks:
        """The marks, with the annotation's tags where they are silent."""
        tags = {word: tag for word, tag in enumerate(self._given.tags) if tag}
        return replace(self.marks, tags={**tags, **self.marks.tags})

    def _with_marked_tags(self) -> Annotation:
        tags = tuple(map(self.marks.tags.get, range(len(self.sentence.words))))
        return replace(self._given, **merged_tags(Annotation(Kind.TAGS_ONLY, tags), self._given))

    @functools.cached_property
    def _suggested(self) -> list[Choice]:
        """The suggestions in the project's tags."""
        if self.suggester is None:
            return []
        parses = (self.suggester.retagged(parse, self._constraints) for parse in self.suggestions)
        return [Choice(parse.accepted(), parse.confidence) for parse in parses]

    def _by_marks_alone(self) -> list[Choice]:
        spans = main_subject(self.marks.subject, self.marks.head)
        placed = Annotation(_plain_kind(spans), self.known_tags, spans=spans)
        return [Choice(placed)] if spans or self.marks.no_subject else []

    def _completed(self, stored: Annotation) -> Annotation:
        """With suggestions for the tags, and the main subject's head, that it leaves blank."""
        suggested = [choice.annotation for choice in self._suggested]
        if not suggested or not (self.labels or stored.main_subject_checked):
            return stored
        alike = [each for each in suggested if each.subject == stored.subject]
        if alike and stored.subject and stored.head is None and not self.labels:
            stored = stored.with_subject(stored.subject, alike[0].head)
        closest = (alike or suggested)[0]
        return stored if all(stored.tags) else replace(stored, **merged_tags(stored, closest))

    def _annotation(self, spans: Spans) -> Annotation:
        """These spans, checked for the labels, with the best suggestion's tags."""
        best = next((each.annotation for each in self._suggested), None)
        tags, fine_tags = (best.tags, best.fine_tags) if best else (self.known_tags, None)
        kind = _plain_kind(spans)
        if kind is Kind.NO_SUBJECT and not (SUBJECT in self.labels or self._given.subject):
            kind = Kind.TAGS_ONLY  # `combined` keeps what was said before of the main subject.
        elif best and _plain_kind(best.spans) is kind:
            kind = best.kind
        checked = frozenset(self.labels)
        return Annotation(kind, tags, fine_tags=fine_tags, spans=spans, checked=checked)

    def _rivals_of(self, current: LabelledSpan) -> list[Choice]:
        probabilities: dict[LabelledSpan, float | None] = {}
        if self.suggester and current.label in self.suggester.model.labels:
            parse = replace(self.suggestions[0], spans=self.spans)
            marks = self.suggester.known_to_model(Marks(tags=self._constraints.tags))
            for _, span, probability in self.suggester.model.alternatives(parse, current, marks):
                if span is not None:
                    span = current if span.span == current.span else span
                    probabilities.setdefault(span._replace(clause=current.clause), probability)
        if current not in probabilities:
            probabilities = {current: None, **probabilities}
        blank = Annotation.blank(len(self.sentence.words))
        return [Choice(replace(blank, spans=(s,)), p, s) for s, p in probabilities.items()]

    def _headed(self, new: LabelledSpan) -> LabelledSpan:
        """With the head and the clause that it lacks, as far as they can be guessed."""
        if new.head is None and self.suggester and new.label in self.suggester.model.labels:
            parse = replace(self.suggestions[0], spans=self.spans)
            guess = self.suggester.model.complete_span(parse, new.label, new.span)
            return guess if new.clause is None else guess._replace(clause=new.clause)
        return new._replace(head=new.span[0]) if len(range(*new.span)) == 1 else new


_NO_KIND = (Kind.TAGS_ONLY, Kind.OUT_OF_SCOPE)


def _plain_kind(spans: Spans) -> Kind:
    return Kind.DECLARATIVE if any(span.is_main_subject for span in spans) else Kind.NO_SUBJECT
