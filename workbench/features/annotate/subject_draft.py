"""The sentence in hand, while the main subject alone is worked on."""

import functools
from dataclasses import dataclass, replace
from typing import Self

from workbench.corpus.marks import NO_MARKS, Marks
from workbench.corpus.sentence import Annotation
from workbench.corpus.spans import main_subject
from workbench.features.annotate.draft import MOST_CHOICES, Choice, Draft, MarksEdit, statement_kind


@dataclass(frozen=True)
class SubjectDraft(Draft):
    """The model decides the subject together with the tags, so a mark leaves the rest open.

    The choices are the placements of the subject that fit the marks.
    """

    @property
    def stored(self) -> Annotation | None:
        given = self.sentence.annotation
        return given if given and given.scope_checked else None

    @functools.cached_property
    def choices(self) -> list[Choice]:
        choices = self._with_compared(self._suggested)[:MOST_CHOICES] or self._by_marks_alone()
        if (stored := self.stored) is None or self.marks != NO_MARKS:
            return choices
        if stored.main_subject_checked:
            choices = [each for each in choices if each.annotation.subject != stored.subject]
        return [Choice(self._completed(stored)), *choices][:MOST_CHOICES]

    def marking(self, edit: MarksEdit) -> Self:
        """A placement that was chosen or stored stays, unless the edit moves it."""
        marks, shown = self.marks, self.shown
        if (self.chosen or self.shows_stored) and shown and shown.main_subject_checked:
            marks = replace(Marks.of(shown.subject, shown.head), tags=marks.tags)
        return self.marked(edit(marks))

    def _proposed(self) -> Annotation | None:
        return self.choices[self.chosen].annotation if self.chosen < len(self.choices) else None

    def _with_compared(self, suggested: list[Choice]) -> list[Choice]:
        """The placements of the parsers that are compared follow the first suggestion."""
        fitting = (offer for offer in self.compared if offer.has_subject_at(self.marks))
        theirs = [replace(self, offered=offer)._suggested[0] for offer in fitting]
        if not theirs:
            return suggested
        placements: dict[object, Choice] = {}
        for choice in *suggested[:1], *theirs, *suggested[1:]:
            placements.setdefault((choice.annotation.subject, choice.annotation.head), choice)
        return list(placements.values())

    def _by_marks_alone(self) -> list[Choice]:
        subject, head = self.marks.subject, self.marks.head
        if subject and len(range(*subject)) == 1:
            head = subject[0]
        spans = main_subject(subject, head)
        placed = Annotation(statement_kind(spans), self.known_tags, spans=spans)
        return [Choice(placed)] if spans or self.marks.no_subject else []

    def _completed(self, stored: Annotation) -> Annotation:
        """A head that is missing is suggested too. A sentence that is set aside gets nothing."""
        if not stored.main_subject_checked:
            return stored
        suggested = (choice.annotation for choice in self._suggested)
        alike = next((each for each in suggested if each.subject == stored.subject), None)
        if alike and stored.subject and stored.head is None:
            stored = stored.with_subject(stored.subject, alike.head)
        return super()._completed(stored)
