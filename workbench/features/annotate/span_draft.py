"""The sentence in hand when the user works on chosen labels, and not on the main subject alone."""

import functools
from dataclasses import dataclass, replace
from typing import Self

from workbench.core.errors import WorkbenchError
from workbench.corpus import span_editing
from workbench.corpus.marks import NO_MARKS, Marks
from workbench.corpus.sentence import Annotation, Kind
from workbench.corpus.span_editing import stretched, with_span, without_span
from workbench.corpus.spans import SUBJECT, LabelledSpan, Span, Spans, main_subject
from workbench.features.annotate.draft import Draft, Proposal
from workbench.models.model import Level, Model
from workbench.models.parse import Parse
from workbench.services.suggester import Suggester


@dataclass(frozen=True)
class SpanDraft(Draft):
    """Edits apply to the `current` span, and the candidates are that span's alternatives."""

    labels: tuple[str, ...] = ()
    wanted: LabelledSpan | None = None  # the current span, unless it is no longer there
    model: Model | None = None
    parse: Parse | None = None  # in the model's own tags
    given_tags: Marks = NO_MARKS  # those that `parse` was made with

    @property
    def stored(self) -> Annotation | None:
        """The annotation, if it has been checked for all the labels."""
        found = self.sentence.annotation
        return found if found and found.checked.issuperset(self.labels) else None

    @property
    def shows_stored(self) -> bool:
        return self.stored is not None and self.marks == NO_MARKS

    @functools.cached_property
    def settled(self) -> Spans:
        """The spans that are a person's: the annotation's, or as they were edited since."""
        given, marks = self.sentence.annotation, self.marks
        spans = given.spans if given else ()
        if marks.labels:  # Edits of a label that is no longer shown were never accepted.
            hidden = set(marks.labels) - set(self.labels)
            edited = tuple(found for found in marks.spans if found.label not in hidden)
            spans = span_editing.with_suggestions(edited, spans, hidden)
        for found in main_subject(marks.subject, marks.head):
            spans = with_span(spans, found)
        return spans

    @functools.cached_property
    def spans(self) -> Spans:
        """The settled spans, with suggestions for the labels that nobody has looked for."""
        given, parsed = self.sentence.annotation, self.parse.spans if self.parse else ()
        if self.marks.no_subject or (given and given.kind.in_scope):
            parsed = tuple(found for found in parsed if not found.is_main_subject)
        open_labels = (
            set(self.labels) - set(self.marks.labels) - (given.checked if given else set())
        )
        return span_editing.with_suggestions(self.settled, parsed, open_labels)

    @property
    def worked_on(self) -> Spans:
        return tuple(found for found in self.spans if found.label in self.labels)

    @property
    def current(self) -> LabelledSpan | None:
        return self.wanted if self.wanted in self.worked_on else next(iter(self.worked_on), None)

    @functools.cached_property
    def candidates(self) -> list[Proposal]:
        if (current := self.current) is None:
            return []
        chances: dict[LabelledSpan, float | None] = {}
        if self.model and self.parse and current.label in self.model.labels:
            parse = replace(self.parse, spans=self.spans)
            for _, found, chance in self.model.alternatives(parse, current, self.given_tags):
                if found is not None:
                    found = current if found.span == current.span else found
                    chances.setdefault(found._replace(clause=current.clause), chance)
        others = without_span(self.spans, current)
        listed = chances if current in chances else {current: None, **chances}
        return [
            Proposal(self._annotation(with_span(others, found)), chance, found)
            for found, chance in list(listed.items())[:9]
        ]

    @property
    def place(self) -> int:
        return next((n for n, each in enumerate(self.candidates) if each.span == self.current), 0)

    @property
    def candidate(self) -> Proposal:
        return Proposal(self._annotation(self.spans), span=self.current)

    def advised(self, suggester: Suggester) -> Self:
        model, marks, words = suggester.model, self.constraints, self.sentence.words
        given = Marks(tags=marks.tags) if suggester.shares_tagset else NO_MARKS
        pinned = [given.tags.get(index) for index in range(len(words))]
        [parse] = model.parse([words], [pinned], until=Level.LABELS)
        suggestions = [suggester.retagged(parse, marks)]
        return replace(self, suggestions=suggestions, model=model, parse=parse, given_tags=given)

    def answer(self, in_scope: bool | None = None) -> Annotation:
        return replace(self._annotation(self.spans), origin=self.origin)

    def choosing(self, number: int) -> Self:
        return self._changed(self.candidates[number].span)

    def at_span(self, step: int) -> Self:
        """With the next or the previous span as the current one, and round again."""
        if self.current is None:
            return self
        place = self.worked_on.index(self.current) + step
        return replace(self, wanted=self.worked_on[place % len(self.worked_on)])

    def with_start(self, word: int) -> Self:
        old = self._require_current()
        return self._changed(self._headed(stretched(old, (word, max(old.span[1], word + 1)))))

    def with_last(self, word: int) -> Self:
        old = self._require_current()
        return self._changed(self._headed(stretched(old, (min(old.span[0], word), word + 1))))

    def with_head(self, word: int) -> Self:
        """Of the current span or, if the word lies outside it, of the innermost around the word."""
        around = [found for found in self.worked_on if word in range(*found.span)]
        if not around:
            raise WorkbenchError("a head is one of its span's words; move an edge first")
        old = self.current if self.current in around else around[-1]
        return replace(self, wanted=old)._changed(old and old._replace(head=word))

    def with_new_span(self, label: str, span: Span) -> Self:
        new = span_editing.in_a_clause(self.spans, self._headed(LabelledSpan(label, span)))
        return self._holding(with_span(self.spans, new), new)

    def without_current(self) -> Self:
        old = self._require_current()
        following = self.worked_on[self.worked_on.index(old) + 1 :] or self.worked_on[-2:]
        return self._holding(without_span(self.spans, old), following[0])

    def in_next_clause(self) -> Self:
        return self._changed(span_editing.in_next_clause(self.spans, self._in_a_clause()))

    def as_main_clause(self) -> Self:
        """The spans of all three labels change their numbers, whether they are shown or not."""
        old = self._in_a_clause()
        spans = span_editing.with_main_clause(self.spans, old.clause or 0)
        return self._holding(spans, spans[self.spans.index(old)])

    @property
    def _basis(self) -> Marks:
        return self.marks

    def _require_current(self) -> LabelledSpan:
        if self.current is None:
            raise WorkbenchError("there is no span yet; select its words and press a label's key")
        return self.current

    def _in_a_clause(self) -> LabelledSpan:
        if (found := self._require_current()).clause is None:
            raise WorkbenchError("only a subject, a verb or an object belongs to a clause")
        return found

    def _headed(self, new: LabelledSpan) -> LabelledSpan:
        """With the head and the clause that it lacks, as far as they can be guessed."""
        if new.head is None and self.model and self.parse and new.label in self.model.labels:
            parse = replace(self.parse, spans=self.spans)
            guess = self.model.complete_span(parse, new.label, new.span)
            return guess if new.clause is None else guess._replace(clause=new.clause)
        return new._replace(head=new.span[0]) if len(range(*new.span)) == 1 else new

    def _changed(self, new: LabelledSpan | None) -> Self:
        if new is None or new == self.current:
            return self
        return self._holding(with_span(without_span(self.spans, self.current), new), new)

    def _holding(self, spans: Spans, wanted: LabelledSpan | None) -> Self:
        """From the first edit on, no new suggestion moves a span under the user's hands."""
        marks = Marks(tags=self.marks.tags, spans=spans, labels=self.labels)
        return replace(self, marks=marks, wanted=wanted)

    def _annotation(self, spans: Spans) -> Annotation:
        given, best = self.sentence.annotation, next(iter(self.suggestions), None)
        tags, fine_tags = (best.tags, best.fine_tags) if best else (self.known_tags(), None)
        checked = frozenset(self.labels) | (given.checked if given else frozenset())
        found = Annotation(Kind.TAGS_ONLY, tags, fine_tags=fine_tags, spans=spans, checked=checked)
        if SUBJECT in self.labels or (given and given.kind is not Kind.TAGS_ONLY):
            plain = Kind.DECLARATIVE if found.subject else Kind.NO_SUBJECT
            alike = best and bool(best.subject) == bool(found.subject)
            found = replace(found, kind=best.kind if best and alike else plain)
        return self._keeping_what_is_known(found)
