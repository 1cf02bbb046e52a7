"""The sentence in hand, while its tree is worked on."""

import functools
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from workbench.core.errors import WorkbenchError
from workbench.corpus.analysis import ROOT, Analysis, Arc, Cells, Kind
from workbench.corpus.checked import TREE, Origin
from workbench.corpus.combining import merged_columns, merged_tags
from workbench.corpus.labels import TreeWork
from workbench.corpus.marks import Marks
from workbench.corpus.sentence import Annotation
from workbench.corpus.spans import CLAUSE_LABELS, LabelledSpan, Spans
from workbench.corpus.tagset import Tagset
from workbench.corpus.tree_agreement import (
    contradicts,
    governors_to_fit,
    tree_under_spans,
    with_spans_of_tree,
)
from workbench.corpus.tree_editing import PartialTree
from workbench.corpus.treebank import TreeWord, ud_tag
from workbench.features.annotate.draft import Choice
from workbench.features.annotate.spans_draft import SpansDraft
from workbench.services.arc_rivals import ArcRivals
from workbench.services.shown import UNSURE
from workbench.services.suggester import Suggester

PartialArc = tuple[int, int | None, str | None]
"""A word, with as much as is known of its governor and its relation."""


@dataclass(frozen=True, kw_only=True)
class TreeDraft(SpansDraft):
    """The choices are the arcs of one word. Each mark is kept, and the rest is parsed under it.

    The spans follow the tree, and a span that is added binds the tree in its turn.
    """

    tagset: Tagset
    work: TreeWork = TreeWork.ARCS
    pointed: int | None = None  # the word whose arc is worked on; `None` is the least sure
    visited: tuple[PartialArc, ...] = ()  # the arcs that `at_next_unsure` has left behind
    confidences: Mapping[int, float] = field(default_factory=dict)  # in each word's arc

    def advised(self, suggester: Suggester) -> Self:
        draft, model = super().advised(suggester), suggester.model
        bound = replace(draft.suggestions[0], spans=draft._suggested_spans(), span_confidences=())
        fitting = (
            draft.known.over(PartialTree.of(self.offered.parse)) if self.offered else draft.known
        )
        parse = model.with_tree(bound, draft.marks_for_model.with_tree(fitting))
        # The model may have thought no arc likely that fits a person's span, and must be given one.
        given = fitting
        for span in self.settled:
            if not contradicts(draft.known, parse.words, span):
                governors = governors_to_fit(PartialTree.of(parse), parse.words, span)
                fitting = draft.known.over(PartialTree(governors)).over(fitting)
        if fitting != given:
            parse = model.with_tree(bound, draft.marks_for_model.with_tree(fitting))
        confidences = dict(enumerate(parse.arc_confidences))
        # A stored or offered arc is kept as a mark is, so the model must be asked about it.
        offered = self.offered.parse.arcs if self.offered else ()
        kept = [arc for arc in parse.arcs if arc in self._given.arcs or arc in offered]
        if kept and model.relations:
            [probabilities] = model.arc_probabilities([parse], [kept])
            confidences |= {arc.word: p for arc, p in zip(kept, probabilities, strict=True)}
        return replace(draft, suggestions=[parse], confidences=confidences)

    @property
    def _parts(self) -> tuple[str, ...]:
        return *self.labels, TREE

    # What is shown

    @property
    def stored(self) -> Annotation | None:
        given = self.sentence.annotation
        return given if given and given.tree_checked else None

    @functools.cached_property
    def shown(self) -> Annotation:
        """Where nobody has given an arc and no model suggests one, the word has none."""
        return self._analysis(with_guesses=True)

    @functools.cached_property
    def spans(self) -> Spans:
        return self.shown.spans

    @property
    def current(self) -> None:
        return None

    @functools.cached_property
    def known(self) -> PartialTree:
        """The arcs that are a person's: the marks, and those of the annotation that still fit."""
        return self.marks.tree.over(self._given_tree_under(self.settled))

    @functools.cached_property
    def tree(self) -> PartialTree:
        return PartialTree.of(self.shown)

    @property
    def unsure(self) -> set[int]:
        """The words whose arcs are a model's guess, and not a very probable one."""
        guessed = (word for word in self.confidences if not self.known.has_arc(word))
        return {word for word in guessed if self.confidences[word] < UNSURE}

    @property
    def word(self) -> int:
        """The word whose arc is worked on."""
        if self.pointed is not None and self.pointed < len(self.sentence.words):
            return self.pointed
        return next(iter(self._by_doubt()), 0)

    @property
    def arc(self) -> Arc | None:
        """That of `word`, if it has one."""
        return next((arc for arc in self.shown.arcs if arc.word == self.word), None)

    @property
    def suggests_trees(self) -> bool:
        return self.suggester is not None and bool(self.suggester.model.relations)

    @functools.cached_property
    def rivals(self) -> ArcRivals | None:
        if self.suggester is None or not self.suggests_trees or self.arc is None:
            return None
        model, parse = self.suggester.model, self.suggestions[0]
        return ArcRivals.of(model, parse, self.marks_for_model, self.arc, self._compared_arcs)

    @property
    def _compared_arcs(self) -> list[Arc]:
        """Those that the compared parsers give the word. The root has the name that is shown."""
        parses = [offer.parse for offer in self._offers_compared]
        roots = [arc.relation for arc in self.shown.arcs if arc.governor == ROOT]
        arcs = (
            arc._replace(relation=roots[0]) if roots and arc.governor == ROOT else arc
            for parse in parses
            for arc in parse.arcs
            if arc.word == self.word
        )
        return list(dict.fromkeys(arcs))

    @functools.cached_property
    def choices(self) -> list[Choice]:
        if self.rivals is None:
            arcs = dict.fromkeys([*self._compared_arcs, *([self.arc] if self.arc else [])])
            return [Choice(self.shown, arc=arc) for arc in arcs]
        ranked = self.rivals.ranked
        return [Choice(self.shown, None if math.isnan(p) else p, arc=arc) for arc, p in ranked]

    @property
    def place(self) -> int:
        return next((n for n, choice in enumerate(self.choices) if choice.arc == self.arc), 0)

    # What is stored

    def answer(self) -> Annotation:
        """The arcs, tags, UPOS and spans on screen, and lemmas and features if they are shown."""
        if not self.tree.governors:
            raise WorkbenchError("no word has an arc yet; drag a word onto its governor")
        return self._vouched_for(self.shown)

    def without_guesses(self) -> Annotation:
        """Only what a person has given, so the tree may be partial."""
        return self._vouched_for(self._analysis(with_guesses=False))

    # Edits

    def marked(self, marks: Marks) -> Self:
        return replace(self, marks=marks, pointed=self.word)

    def at(self, span: LabelledSpan) -> Self:
        return self

    def at_word(self, word: int) -> Self:
        return replace(self, pointed=word)

    def at_next_unsure(self) -> Self:
        """At the least sure arc that the user has not seen as it now is. Then it starts again."""
        visited, doubted = (*self.visited, _arc(self.tree, self.word)), self._by_doubt()
        unseen = [word for word in doubted if _arc(self.tree, word) not in visited]
        word = next(iter(unseen or doubted), self.word)
        return replace(self, pointed=word, visited=visited if unseen else ())

    def at_next_open_word(self) -> Self:
        """If this word has its arc and no model suggests any, at the next word that has none."""
        order = *range(self.word, len(self.sentence.words)), *range(self.word)
        open_words = (word for word in order if not self.tree.has_arc(word))
        return self if self.suggests_trees else self.at_word(next(open_words, self.word))

    def at_last_visited(self) -> Self:
        if not self.visited:
            return self
        return replace(self, pointed=self.visited[-1][0], visited=self.visited[:-1])

    def choosing(self, number: int) -> Self:
        arc = self.choices[number].arc
        return self.with_arc(*arc) if arc else self

    def with_arc(self, word: int, governor: int | None, relation: str | None = None) -> Self:
        """Mark the governor, the relation or both.

        A relation alone keeps the governor that is shown. A governor alone leaves the relation to
        the model or, if there is none, as it was.
        """
        tree, shown = self.marks.tree, self.tree
        if governor is None:
            governor = shown.governors.get(word)
            governor = None if governor == ROOT else governor
        elif not (relation or self.suggests_trees or ROOT in (governor, shown.governors.get(word))):
            relation = shown.relations.get(word)
        tree = tree.without([word]) if relation else tree
        if governor is not None:
            tree = tree.attached(word, governor)
        if relation:
            tree = tree.related(word, relation)
        return self.at_word(word).marked(self.marks.with_tree(tree))

    def with_cell(self, column: str, word: int, value: str) -> Self:
        """Mark a lemma, features or a UPOS. A UPOS that the tag cannot have changes the tag."""
        marks, tag = self.marks, self.shown.tags[word]
        if column == "upos":
            if not (tag and self._allows(tag, word, value)):
                feats = (self.shown.feats and self.shown.feats[word]) or ""
                row = TreeWord(self.sentence.words[word], value, "", feats, ROOT, "")
                tag = ud_tag(self.tagset, row) or (value if value in self.tagset.coarse else tag)
            marks = marks.with_tag(word, self.tagset.coarse[tag]) if tag else marks
        return self.marked(marks.with_cell(column, word, value))

    def _fixing(self, spans: Spans, wanted: LabelledSpan) -> Self:
        """The arc that the new span implies is marked, and marks that it contradicts go."""
        edited = replace(self.shown, kind=Kind.TAGS_ONLY, spans=spans)
        after = tree_under_spans(self.sentence.words, self.shown, edited)
        changed = [
            word for word in self.tree.governors if _arc(after, word) != _arc(self.tree, word)
        ]
        marks = self.marks.with_tree(self.marks.tree.without(changed))
        if (head := wanted.head) is not None and head in changed and after.has_arc(head):
            tree = marks.tree.attached(head, after.governors[head])
            marks = marks.with_tree(tree.related(head, after.relations[head]))
        placed = replace(marks, start=None, end=None, head=None, no_subject=False)
        return self.marked(replace(placed, spans=spans, labels=self.labels))

    # What a person has given, and what the model adds

    @property
    def marks_for_model(self) -> Marks:
        marks = self._constraints.with_tree(self.known)
        return self.suggester.known_to_model(marks) if self.suggester else marks

    def _given_tree_under(self, spans: Spans) -> PartialTree:
        edited = replace(self._given, kind=Kind.TAGS_ONLY, spans=spans)
        return tree_under_spans(self.sentence.words, self._given, edited)

    def _by_doubt(self) -> list[int]:
        """The words that are not marked: those without an arc, then guesses, then stored arcs.

        Among each, those on which the compared parsers differ come first.
        """
        disputed = self.disagreement.disputed_words if self.disagreement else ()

        def sureness(word: int) -> tuple[float, ...]:
            has_arc, is_known = self.tree.has_arc(word), self.known.has_arc(word)
            return has_arc, is_known, word not in disputed, self.confidences.get(word, 1)

        words = range(len(self.sentence.words))
        return sorted((word for word in words if not self.marks.tree.has_arc(word)), key=sureness)

    def _analysis(self, with_guesses: bool) -> Annotation:
        given, words = self._given, self.sentence.words
        guess: Analysis = Annotation(Kind.TAGS_ONLY, self.known_tags)
        if not with_guesses:
            guess = Annotation.blank(len(words))
        elif self.suggester:
            guess = self.suggester.retagged(self.suggestions[0], self._constraints)
        if with_guesses and self.offered:
            theirs = self._offered_with_tags(guess)
            guess = replace(theirs, **merged_columns(theirs, guess))
            if self.suggests_trees:  # The model's tree has all the offered arcs that still fit.
                guess = replace(guess, **PartialTree.of(self.suggestions[0]).columns(len(words)))
        own = self._with_marked_tags()
        tags = merged_tags(own, own if all(given.tags) and not self.marks.tags else guess)
        tree = self.known.over(PartialTree.of(guess))
        columns: dict[str, Any] = {
            "upos": self._upos(tags["tags"], guess) if with_guesses else self._cells("upos", None)
        }
        for name in "lemmas", "feats":
            is_shown = self.work is TreeWork.MORPHOLOGY
            columns[name] = self._cells(name, getattr(guess, name) if is_shown else None)
        spans, kind = self.settled, given.kind
        if spans != given.spans:
            has_subject = any(span.is_main_subject for span in spans)
            kind = Kind.DECLARATIVE if has_subject else Kind.TAGS_ONLY
        elif not given.scope_checked:
            kind = Kind.TAGS_ONLY  # Under another origin, its kind could vouch for the subject.
        new = replace(given, kind=kind, spans=spans, **tags, **columns, **tree.columns(len(words)))
        is_as_stored = (tree, new.upos, spans) == (PartialTree.of(given), given.upos, given.spans)
        if is_as_stored and given.checked.issuperset(CLAUSE_LABELS):
            return new
        return with_spans_of_tree(words, new, self.tagset)

    def _cells(self, column: str, guesses: Cells | None) -> Cells:
        """The marks, then the annotation's cells, then the guesses.

        A word that has got another tag keeps only its lemma.
        """
        given, blank = self._given, (None,) * len(self.sentence.words)
        marked: Mapping[int, str] = getattr(self.marks, column)
        cells: list[str | None] = []
        for word, own in enumerate(getattr(given, column) or blank):
            old_tag = given.tags[word]
            if column != "lemmas" and old_tag and self.marks.tags.get(word, old_tag) != old_tag:
                own = None
            cells.append(marked.get(word, (guesses or blank)[word] if own is None else own))
        return tuple(cells)

    def _upos(self, tags: Cells, guess: Analysis) -> Cells:
        """Where no person has given one, it is the model's if the tag allows that."""

        def fitting(word: int, tag: str | None, upos: str | None) -> str | None:
            if not tag or (upos and self._allows(tag, word, upos)):
                return upos
            return next(iter(self.tagset.possible_upos(tag, self.sentence.words[word])), None)

        guessed = zip(tags, guess.upos or (None,) * len(tags), strict=True)
        return self._cells("upos", tuple(fitting(n, *pair) for n, pair in enumerate(guessed)))

    def _allows(self, tag: str, word: int, upos: str) -> bool:
        """A tag of the user's own that maps to no UPOS allows any."""
        possible = self.tagset.possible_upos(tag, self.sentence.words[word])
        return not possible or upos in possible or self.tagset.allows_upos(tag, upos)

    def _vouched_for(self, new: Annotation) -> Annotation:
        if self.stored is not None and new == self.stored:
            return self.stored
        accepted = self.untouched and self._given.origin is not Origin.MARKED
        return replace(new, origin=Origin.ACCEPTED if accepted else Origin.MARKED)


def _arc(tree: PartialTree, word: int) -> PartialArc:
    return word, tree.governors.get(word), tree.relations.get(word)
