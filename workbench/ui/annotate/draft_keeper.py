"""Keeps the draft of the sentence in hand in step with the project and the model in use."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from workbench.core.errors import WorkbenchError
from workbench.corpus.marks import NO_MARKS, Marks
from workbench.corpus.sentence import Annotation
from workbench.features.annotate.draft import Draft, passed_tags
from workbench.features.annotate.offer import every_offer, offer_for
from workbench.features.annotate.presumed_tags import presumed_tags
from workbench.features.annotate.spans_draft import SpansDraft
from workbench.features.annotate.subject_draft import SubjectDraft
from workbench.features.annotate.tree_draft import TreeDraft
from workbench.store.changes import Change, Topic
from workbench.ui.panel import Panel

DraftEdit = Callable[[Draft], Draft]

_QUICK_WORDS = 150  # A longer sentence is ranked on a worker.
_SHOWN = {Topic.SENTENCES, Topic.ANNOTATIONS, Topic.NOTES, Topic.PARSES}


class DraftKeeper(QObject):
    changed = Signal(object)  # the `Draft` to show
    began = Signal()  # A sentence has been opened, or has got its first suggestion.

    def __init__(self, panel: Panel) -> None:
        super().__init__(panel)
        self._project, self._in_use = panel.project, panel.session.in_use
        self._ranker = panel.worker()
        self.draft: Draft | None = None
        self._tagset = self._project.tagset  # that of the draft
        self.compares_parsers = False
        self._leaving = False
        self._passed: dict[int, str] = {}  # by word: the suggested tags that the user let stand
        self._has_parsed_tree = False  # The first tree may wait for kernels to be compiled.
        panel.session.changed.connect(self._follow)
        self._in_use.started.connect(self.reload)

    @property
    def number(self) -> int | None:
        return self.draft.sentence.id if self.draft else None

    def open(self, number: int | None) -> None:
        if number is not None and number not in self._project.sentences:
            raise WorkbenchError("that sentence is no longer in the project")
        self.draft, self._passed = None, {}
        if number is not None:
            self._load(number)
            self.began.emit()

    def reload(self) -> None:
        old, number = self.draft, self.number
        if old and number is not None and number in self._project.sentences:
            self._load(number)
            if old.shown is None and self.draft and self.draft.untouched:
                self.began.emit()

    def edit(self, edit: DraftEdit) -> None:
        """Marks are stored at once, which ranks the alternatives again."""
        if (old := self.draft) is None:
            return
        self.draft = new = edit(old)
        self._passed |= passed_tags(old, new)
        try:
            self.change_notes("Mark", marks=self._with_hidden(new.marks))
        except WorkbenchError:
            self.draft = old
            raise
        if self.draft is new:  # The marks are the same, so nothing has been loaded.
            self._keep(new)

    def annotate(self, annotation: Annotation | None, label: str = "Annotate") -> None:
        """Store it in place of the marks that are shown."""
        marks = self._with_hidden(NO_MARKS)
        self._project.sentences.annotate(self.number or 0, annotation, label, marks)

    def change_notes(self, label: str, **changes: Any) -> None:
        store = self._project.sentences
        if self.number is not None:
            notes = store.notes(self.number)
            if (changed := replace(notes, **changes)) != notes:
                store.set_notes(self.number, changed, label)

    @contextmanager
    def leaving(self) -> Iterator[None]:
        """A sentence that is stored meanwhile is ranked again only if it stays in hand."""
        number, self._leaving = self.number, True
        try:
            yield
        finally:
            self._leaving = False
        if self.number == number:
            self.reload()

    def _with_hidden(self, marks: Marks) -> Marks:
        """Marks on a tree are out of sight while spans are worked on, and outlast that work."""
        if isinstance(self.draft, TreeDraft):
            return marks
        return marks.with_tree_work_of(self._project.sentences.notes(self.number or 0).marks)

    def _follow(self, change: Change) -> None:
        if change.topics & _SHOWN and change.sentence in (None, self.number) and not self._leaving:
            self.reload()

    def _load(self, number: int) -> None:
        project, old, suggester = self._project, self.draft, self._in_use.suggester
        sentence, marks = project.sentences[number], project.sentences.notes(number).marks
        if not project.labels.trees:
            marks = marks.with_tree_work_of(NO_MARKS)
        draft: Draft = SubjectDraft(sentence, marks)
        labels = project.labels.shown
        if work := project.labels.trees:
            draft = tree = TreeDraft(sentence, marks, labels, tagset=project.tagset, work=work)
            if isinstance(old, TreeDraft) and old.sentence.words == sentence.words:
                draft = replace(tree, pointed=old.pointed, visited=old.visited)
        elif labels:
            draft = SpansDraft(sentence, marks, labels, wanted=old.current if old else None)
        presumed = presumed_tags(project, sentence.words, suggester.lexicon if suggester else None)
        # Clearing or undoing a tag frees the words before it again.
        is_same_text = old is not None and old.sentence.words == sentence.words
        reached = max(marks.tags, default=0) if is_same_text else 0
        self._passed = {word: tag for word, tag in self._passed.items() if word < reached}
        passed = {word: tag for word, tag in self._passed.items() if tag in project.tagset.names}
        offered = offer_for(project, sentence, bool(suggester) or self._in_use.is_awaited)
        draft = replace(draft, offered=offered, presumed_tags=presumed, passed_tags=passed)
        if self.compares_parsers:
            draft = replace(draft, compared=every_offer(project, sentence))
        self._ranker.stop()
        same_tags, self._tagset = self._tagset == project.tagset, project.tagset
        same = old and (old.sentence, old.marks, old.labels) == (sentence, marks, draft.labels)
        has_trees = work and suggester and suggester.model.relations
        is_first_tree = has_trees and not self._has_parsed_tree
        if old and old.chosen and same and same_tags:
            draft = old  # A new model or rule would put another alternative in the chosen place.
        elif suggester and len(sentence.words) <= _QUICK_WORDS and not is_first_tree:
            draft = draft.advised(suggester)
        elif suggester:
            self._ranker.run(partial(draft.advised, suggester), self._keep_advised)
        self._keep(draft)

    def _keep_advised(self, draft: Draft) -> None:
        """The user may have moved to another word of a tree meanwhile."""
        if isinstance(draft, TreeDraft) and isinstance(old := self.draft, TreeDraft):
            self._has_parsed_tree |= draft.suggests_trees
            draft = replace(draft, pointed=old.pointed, visited=old.visited)
        self._keep(draft)

    def _keep(self, draft: Draft) -> None:
        self.draft = draft
        self.changed.emit(draft)
