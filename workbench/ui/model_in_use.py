"""Keeps the project's model in use loaded and scored, and has it learn in the background."""

import time
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.models.model import Model
from workbench.services import learning
from workbench.services.accuracy import ModelSummary, summarise
from workbench.services.in_use import has_model
from workbench.services.suggester import Suggester, suggester_in_use
from workbench.store.changes import Change, Topic
from workbench.store.project import Project
from workbench.ui.tasks.worker import Worker

LEARN_MILLISECONDS = 2_000
"""Sentences that are checked within this time are learned together."""
_LONGEST_REST_MILLISECONDS = 60_000
_LEARNED_UNANNOUNCED = 500  # So few take seconds, and the status bar would flicker at every pause.
_RELOAD_ON = {Topic.TAGSET, Topic.RULES, Topic.LEXICON, Topic.PARSING_MODEL}


class ModelInUse(QObject):
    started = Signal()  # The user has changed the model or its rules, or it is the first.
    improved = Signal()  # It has learned in the background.
    summarised = Signal()
    failed = Signal(str)

    def __init__(self, parent: QObject, project: Project) -> None:
        super().__init__(parent)
        self.suggester: Suggester | None = None
        self.summary: ModelSummary | None = None
        self.trouble = ""  # why it could not learn, the last time that it tried
        self._project, self._following = project, False
        self._loader, self._scorer = Worker(self), Worker(self, background=True)
        self._learner = Worker(self, background=True)
        for worker in self._loader, self._scorer:
            worker.failed.connect(self.failed)
        self._learner.failed.connect(self._note_trouble)
        self._rest = 0
        self._due = QTimer(self, singleShot=True)
        self._due.timeout.connect(self._learn)

    @property
    def model(self) -> Model | None:
        return self.suggester.model if self.suggester else None

    @property
    def is_awaited(self) -> bool:
        """Whether the project has a model that has not been loaded yet."""
        return self.suggester is None and has_model(self._project)

    @property
    def held_out(self) -> frozenset[int]:
        """The ids of the checked sentences that it is tested on, and does not learn from."""
        return self.summary.held_out if self.summary else frozenset()

    def start(self) -> None:
        self._following = True
        self._load(by_user=True)
        self._learn_soon()

    def stop(self) -> None:
        self._following = False
        self._due.stop()

    def follow(self, change: Change) -> None:
        if not self._following:
            return
        if Topic.TAGSET in change.topics:
            self.suggester = None
        if change.topics & {Topic.TAGSET, Topic.LABELS} or not learning.is_learning(self._project):
            self._learner.stop()
        if change.topics & _RELOAD_ON:
            self._load(by_user=change.label != learning.LEARN)
        if change.topics & {Topic.ANNOTATIONS, Topic.TAGSET, Topic.LABELS, Topic.LEARNING}:
            self._learn_soon()

    def _load(self, by_user: bool) -> None:
        self._loader.background = not by_user
        self._loader.label = "Loading the parser" if by_user else ""
        self._loader.run(partial(suggester_in_use, self._project), partial(self._take, by_user))

    def _take(self, by_user: bool, suggester: Suggester | None) -> None:
        first, self.suggester = self.suggester is None, suggester
        (self.started if by_user or first else self.improved).emit()
        self._summarise()

    def _learn_soon(self) -> None:
        if not self._due.isActive():
            self._due.start(max(LEARN_MILLISECONDS, self._rest))

    def _learn(self) -> None:
        if self._learner.busy or self._loader.busy:
            self._learn_soon()
        elif learning.is_learning(self._project):
            is_slow = len(self._project.sentences.catalogue.annotated()) > _LEARNED_UNANNOUNCED
            self._learner.label = "Learning" if is_slow else ""
            done = partial(self._end_learning, time.monotonic())
            self._learner.run(partial(learning.learn, self._project), done)
        else:
            self._summarise()

    def _note_trouble(self, cause: str) -> None:
        self.trouble = cause
        self._summarise()

    def _end_learning(self, began: float, _: None) -> None:
        self.trouble = ""
        # With many sentences it rests as long as it worked, and leaves the computer to the user.
        self._rest = min(round(1000 * (time.monotonic() - began)), _LONGEST_REST_MILLISECONDS)
        if self.suggester and not self.suggester.shares_tagset:
            self._load(by_user=False)  # Its tags come from the lexicon, which has grown.
        elif not self._loader.busy:
            self._summarise()

    def _summarise(self) -> None:
        self._scorer.run(partial(summarise, self._project, self.model), self._show)

    def _show(self, summary: ModelSummary) -> None:
        self.summary = summary
        self.summarised.emit()
