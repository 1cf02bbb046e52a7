"""The sentence in hand: its annotation, the marks made since, and the candidates that fit them."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from workbench.core.errors import WorkbenchError
from workbench.corpus.folding import lower_case
from workbench.corpus.marks import NO_MARKS, Marks
from workbench.corpus.sentence import Annotation, Kind, Origin, Sentence
from workbench.corpus.span_editing import with_span
from workbench.corpus.spans import SUBJECT, LabelledSpan
from workbench.corpus.tagset import Tagset
from workbench.grammar.rules import Rules, Violation
from workbench.grammar.vocabulary import written_label
from workbench.lexicon.lexicon import plain
from workbench.models.parse import Parse
from workbench.services.suggester import Suggester


class Proposal(NamedTuple):
    """What accepting would store."""

    annotation: Annotation
    confidence: float | None = None  # the model's, unless it is a person's analysis
    span: LabelledSpan | None = None  # the one in which it differs, where labels are worked on


@dataclass(frozen=True)
class Draft:
    sentence: Sentence
    marks: Marks = NO_MARKS
    suggestions: Sequence[Parse] = ()
    chosen: int = 0
    listed_tags: tuple[str | None, ...] = ()  # the lexicon's, while there is no model

    @property
    def stored(self) -> Annotation | None:
        """The annotation, if it says where the subject is."""
        found = self.sentence.annotation
        return None if found is None or found.kind is Kind.TAGS_ONLY else found

    @property
    def constraints(self) -> Marks:
        """The marks, with the annotation's tags where they are silent."""
        given = self.sentence.annotation.tags if self.sentence.annotation else ()
        tags = {index: tag for index, tag in enumerate(given) if tag}
        return replace(self.marks, tags={**tags, **self.marks.tags})

    @functools.cached_property
    def candidates(self) -> list[Proposal]:
        suggested = [Proposal(parse.accepted(), parse.confidence) for parse in self.suggestions]
        if (stored := self.stored) is not None and self.marks == NO_MARKS:
            others = [each for each in suggested if each.annotation.subject != stored.subject]
            return [Proposal(self._completed(stored, suggested)), *others[:8]]
        return suggested or self._by_marks_alone()

    @property
    def candidate(self) -> Proposal | None:
        return next(iter(self.candidates[self.chosen :]), None)

    @property
    def shows_stored(self) -> bool:
        return self.stored is not None and self.marks == NO_MARKS and not self.chosen

    @property
    def place(self) -> int:
        """That of the candidate that is shown."""
        return self.chosen

    @property
    def origin(self) -> Origin:
        """That of the annotation that accepting stores."""
        untouched = self.marks == NO_MARKS and not self.chosen
        given = self.sentence.annotation
        if untouched and given and given.origin is Origin.MARKED:
            return Origin.MARKED
        return Origin.ACCEPTED if untouched else Origin.MARKED

    def choosing(self, number: int) -> Self:
        return replace(self, chosen=number)

    def with_start(self, word: int) -> Self:
        return self.marked(self._basis.with_start(word))

    def with_last(self, word: int) -> Self:
        return self.marked(self._basis.with_last(word))

    def with_head(self, word: int) -> Self:
        return self.marked(self._basis.with_head(word))

    def with_subject(self, first: int, end: int) -> Self:
        return self.marked(self._basis.with_span(first, end))

    def with_no_subject(self) -> Self:
        return self.marked(self._basis.with_no_subject())

    def with_tag(self, word: int, tag: str) -> Self:
        return self.marked(self._basis.with_tag(word, tag))

    def without_marks_on(self, word: int) -> Self:
        return self.marked(self._basis.without(word))

    def marked(self, marks: Marks) -> Self:
        return replace(self, marks=marks, chosen=0)

    def advised(self, suggester: Suggester) -> Self:
        return replace(self, suggestions=suggester.suggest(self.sentence.words, self.constraints))

    def tagged_from(self, edits: Mapping[str, Sequence[str]], language: str) -> Self:
        """With the tag of each word that has just one among the lexicon's `edits`."""
        found = (edits.get(lower_case(plain(word), language), ()) for word in self.sentence.words)
        return replace(self, listed_tags=tuple(own[0] if len(own) == 1 else None for own in found))

    def answer(self, in_scope: bool | None = None) -> Annotation:
        """What accepting stores. `in_scope` overrules the model's view of the kind of sentence."""
        candidate = self.candidate
        if candidate is None and in_scope is not False:
            raise WorkbenchError("mark the subject first, or press 0 if there is none")
        found = (
            candidate.annotation if candidate else Annotation(Kind.OUT_OF_SCOPE, self.known_tags())
        )
        found = replace(self._keeping_what_is_known(self._among_spans(found)), origin=self.origin)
        if in_scope is None or in_scope == found.kind.in_scope:
            return found
        if in_scope:
            return replace(found, kind=Kind.DECLARATIVE if found.subject else Kind.NO_SUBJECT)
        return replace(found, kind=Kind.OUT_OF_SCOPE)

    def under_stored_tags(self, new: Annotation) -> Annotation:
        """`new`, with every tag that the sentence has been given already."""
        given = self.sentence.annotation
        if given is None:
            return new
        kept = _with_blanks_filled(given, new)
        new = replace(new, tags=kept.tags, fine_tags=kept.fine_tags)
        return self._keeping_what_is_known(self._among_spans(new))

    @property
    def _basis(self) -> Marks:
        """What a new mark is added to: a placement that the user has made or chosen stays."""
        candidate = self.candidate
        if candidate is None or not (self.chosen or self.shows_stored):
            return self.marks
        placed = candidate.annotation
        return replace(Marks.of(placed.subject, placed.head), tags=self.marks.tags)

    def _among_spans(self, new: Annotation) -> Annotation:
        """`new`'s main subject, with the other spans that the sentence has been given."""
        given = self.sentence.annotation
        if given is None:
            return new
        spans = tuple(found for found in given.spans if not found.is_main_subject)
        for found in new.spans:
            spans = with_span(spans, found)
        return replace(new, spans=spans, checked=given.checked | new.checked)

    def _keeping_what_is_known(self, new: Annotation) -> Annotation:
        """`new`, with what the earlier annotation knew better of the parts that are unchanged."""
        given = self.sentence.annotation
        if given is None:
            return new
        if given.fine_tags and new.fine_tags:
            words = zip(given.tags, new.tags, given.fine_tags, new.fine_tags, strict=True)
            fine = tuple((kept if old == tag else None) or own for old, tag, kept, own in words)
            new = replace(new, fine_tags=fine)
        placed_alike = (given.subject, given.head) == (new.subject, new.head)
        if placed_alike and given.kind is not Kind.TAGS_ONLY:
            new = replace(new, kind=given.kind, name_words=given.name_words)
        return new

    def _completed(self, stored: Annotation, suggested: Sequence[Proposal]) -> Annotation:
        """With suggestions for the tags, and the head, that it leaves blank."""
        alike = [each.annotation for each in suggested if each.annotation.subject == stored.subject]
        if alike and stored.head is None:
            stored = stored.with_subject(stored.subject, alike[0].head)
        closest = next(iter(alike), suggested[0].annotation if suggested else stored)
        return _with_blanks_filled(stored, closest)

    def known_tags(self) -> tuple[str | None, ...]:
        """Those that need no model."""
        listed = self.listed_tags or (None,) * len(self.sentence.words)
        return tuple(map(self.constraints.tags.get, range(len(listed)), listed))

    def _by_marks_alone(self) -> list[Proposal]:
        if self.marks.no_subject:
            return [Proposal(Annotation(Kind.NO_SUBJECT, self.known_tags()))]
        if (subject := self.marks.subject) is None:
            return []
        return [Proposal(Annotation(Kind.DECLARATIVE, self.known_tags(), subject, self.marks.head))]


def objections(
    rules: Rules,
    tagset: Tagset,
    words: Sequence[str],
    annotation: Annotation,
    labels: Sequence[str] = (),
) -> list[Violation]:
    """The rules that forbid the answer anywhere in the sentence, and the limits that it passes.

    Only rules about the `labels` that are worked on count; none is the main subject alone.
    """
    if not annotation.kind.in_scope:
        return []
    named = set(map(written_label, labels or [SUBJECT]))
    about = rules.only(rule for rule in rules.enabled if (rule.label or SUBJECT) in named)
    broken = about.violations(tagset, words, annotation.tags, annotation.spans)
    subject = annotation.subject if SUBJECT in named else None
    passed = rules.limits.exceeded(subject) if subject else ()
    return broken + [Violation(rules.limits, why) for why in passed]


def _with_blanks_filled(own: Annotation, other: Annotation) -> Annotation:
    if all(own.tags):
        return own
    none = (None,) * len(own.tags)
    words = zip(own.tags, own.fine_tags or none, other.tags, other.fine_tags or none, strict=True)
    tags, fine = zip(*(word[:2] if word[0] else word[2:] for word in words), strict=True)
    return replace(own, tags=tags, fine_tags=fine if any(fine) else None)
