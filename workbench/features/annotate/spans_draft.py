"""The sentence in hand, while the spans of some labels are worked on."""

import functools
from dataclasses import dataclass, replace
from typing import Self

from workbench.core.errors import WorkbenchError
from workbench.corpus import span_editing
from workbench.corpus.analysis import Kind
from workbench.corpus.marks import Marks
from workbench.corpus.sentence import Annotation
from workbench.corpus.span_editing import with_span, without_span
from workbench.corpus.spans import SUBJECT, LabelledSpan, Span, Spans
from workbench.features.annotate.disagreement import Claim, comparable
from workbench.features.annotate.draft import MOST_CHOICES, Choice, Draft, MarksEdit, statement_kind
from workbench.models.parse import Parse
from workbench.services.shown import with_room_for


@dataclass(frozen=True)
class SpansDraft(Draft):
    """Edits apply to the current span, and the choices are that span's alternatives.

    The first edit fixes all the spans, so that none moves under the user's hands.
    """

    wanted: LabelledSpan | None = None  # the current span, unless it is no longer there

    # What is shown

    @property
    def stored(self) -> Annotation | None:
        given = self.sentence.annotation
        return given if given and given.checked_parts.issuperset(self.labels) else None

    @functools.cached_property
    def spans(self) -> Spans:
        return self._suggested_spans()

    def _suggested_spans(self) -> Spans:
        """The settled spans, with suggestions for the labels that nobody has looked for."""
        parsed = self.suggestions[0].spans if self.suggestions else ()
        if self.offered:
            theirs = self.offered.parse
            own = tuple(span for span in parsed if span.label not in theirs.labels)
            parsed = span_editing.with_suggestions(theirs.spans, own, {s.label for s in own})
        if self.marks.no_subject or self._given.main_subject_checked:
            parsed = tuple(span for span in parsed if not span.is_main_subject)
        open_labels = set(self.labels) - set(self.marks.labels) - self._given.checked
        return span_editing.with_suggestions(self.settled, parsed, open_labels)

    @property
    def worked_on(self) -> Spans:
        return tuple(span for span in self.spans if span.label in self.labels)

    @property
    def current(self) -> LabelledSpan | None:
        if self.wanted in self.worked_on:
            return self.wanted
        disputed = (span for span in self.worked_on if comparable(span) in self._disputed)
        return next(disputed, next(iter(self.worked_on), None))

    @property
    def _disputed(self) -> frozenset[Claim]:
        return self.disagreement.disputed if self.disagreement else frozenset()

    @functools.cached_property
    def choices(self) -> list[Choice]:
        return self._rivals_of(self.current) if self.current else []

    @property
    def place(self) -> int:
        return [choice.span for choice in self.choices].index(self.current) if self.current else 0

    # Edits

    def choosing(self, number: int) -> Self:
        span = self.choices[number].span
        return self._changed(span) if span else self

    def at(self, span: LabelledSpan) -> Self:
        """With this span as the current one."""
        return replace(self, wanted=span)

    def at_span(self, step: int) -> Self:
        """With the next or the previous span as the current one. The first follows the last."""
        if self.current is None:
            return self
        place = self.worked_on.index(self.current) + step
        return self.at(self.worked_on[place % len(self.worked_on)])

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

    def _around(self, word: int) -> Self:
        """The current span stays so if it holds the word. Otherwise it is the innermost one."""
        around = [span for span in self.worked_on if word in range(*span.span)]
        if not around:
            raise WorkbenchError("a head is one of its span's words; move an edge first")
        return self if self.current in around else self.at(around[-1])

    def _placing(self, edit: MarksEdit) -> Self:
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

    # What the model adds

    @property
    def _as_parse(self) -> Parse:
        """The best suggestion with the spans in sight, to which its confidences do not belong."""
        return replace(self.suggestions[0], spans=self.spans, span_confidences=())

    def _proposed(self) -> Annotation:
        """The spans, checked for the labels, with the best suggestion's tags."""
        best = next((each.annotation for each in self._suggested), None)
        tags, fine_tags = (best.tags, best.fine_tags) if best else (self.known_tags, None)
        kind = statement_kind(self.spans)
        if kind is Kind.NO_SUBJECT and not (SUBJECT in self.labels or self._given.subject):
            kind = Kind.TAGS_ONLY  # `combined` keeps what was said before of the main subject.
        elif best and statement_kind(best.spans) is kind:
            kind = best.kind
        checked = frozenset(self.labels)
        return Annotation(kind, tags, fine_tags=fine_tags, spans=self.spans, checked=checked)

    def _rivals_of(self, current: LabelledSpan) -> list[Choice]:
        probabilities: dict[LabelledSpan, float | None] = {}
        if self.suggester and current.label in self.suggester.model.labels:
            parse = self._as_parse
            marks = self.suggester.known_to_model(Marks(tags=self._constraints.tags))
            for _, span, probability in self.suggester.model.alternatives(parse, current, marks):
                if span is not None:
                    span = current if span.span == current.span else span
                    probabilities.setdefault(span._replace(clause=current.clause), probability)
        if current not in probabilities:
            probabilities = {current: None, **probabilities}
        parsers = {
            span._replace(clause=current.clause): offer.parser
            for offer in (*self._offers_compared, *filter(None, [self.offered]))
            for span in offer.parse.spans
            if span.label == current.label and set(range(*span.span)) & set(range(*current.span))
        }
        theirs = [span for span in parsers if comparable(span) in self._disputed]
        listed = with_room_for([current, *theirs], list(probabilities), MOST_CHOICES)
        blank = Annotation.blank(len(self.sentence.words))
        return [
            Choice(
                replace(blank, spans=(span,)),
                probabilities.get(span),
                span,
                parser=parsers.get(span, ""),
            )
            for span in listed
        ]

    def _headed(self, new: LabelledSpan) -> LabelledSpan:
        """With the head and the clause that it lacks, as far as they can be guessed."""
        if new.head is None and self.suggester and new.label in self.suggester.model.labels:
            guess = self.suggester.model.complete_span(self._as_parse, new.label, new.span)
            return guess if new.clause is None else guess._replace(clause=new.clause)
        return new._replace(head=new.span[0]) if len(range(*new.span)) == 1 else new
