"""Keeps the suggestions up to date, by retraining in the background as the user annotates."""

from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.features.annotate.suggester import Suggester
from workbench.features.annotate.suggestions import base_suggester, trained_suggester
from workbench.store.changes import Change, Topic
from workbench.ui.session import Session
from workbench.ui.tasks.worker import Worker

_RETRAIN_MILLISECONDS = 3000  # Annotations made within this time are learned together.
_RELOAD_ON = {Topic.TAGSET, Topic.RULES, Topic.LEXICON}


class BackgroundTrainer(QObject):
    started = Signal()  # There is a suggester for the project's present rules and lexicon.
    improved = Signal()
    failed = Signal(str)

    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self.suggester: Suggester | None = None
        self._project = session.project
        self._loading, self._learning = (
            Worker(self, "Loading the parser"),
            Worker(self, background=True),
        )
        for worker in (self._loading, self._learning):
            worker.failed.connect(self.failed)
        self._due = QTimer(self, singleShot=True, interval=_RETRAIN_MILLISECONDS)
        self._due.timeout.connect(self._learn)
        session.changed.connect(self._note)
        # Loading would slow the building of the window, so it waits for the event loop.
        start = QTimer(self, singleShot=True, interval=0)
        start.timeout.connect(self._load)
        start.start()
        for timer in (start, self._due):
            session.closing.connect(timer.stop)

    def _note(self, change: Change) -> None:
        if Topic.TAGSET in change.topics:
            self.suggester = None
        if change.topics & _RELOAD_ON:
            self._load()
        elif Topic.ANNOTATIONS in change.topics and not self._due.isActive():
            self._due.start()

    def _load(self) -> None:
        self._learning.stop()
        self._loading.run(lambda: base_suggester(self._project).warmed(), self._start)

    def _start(self, suggester: Suggester) -> None:
        self.suggester = suggester
        self.started.emit()
        self._due.start()

    def _learn(self) -> None:
        if self._learning.busy or self._loading.busy:
            self._due.start()
        else:
            self._learning.run(partial(trained_suggester, self._project), self._improve)

    def _improve(self, suggester: Suggester) -> None:
        self.suggester = suggester
        self.improved.emit()
