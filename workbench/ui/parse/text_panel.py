"""The Text tab: text or a file in, parses and their reasons out."""

import itertools
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtWidgets import QPlainTextEdit, QProgressBar, QSizePolicy

from workbench.core.steps import Progress, Steps
from workbench.features.parse.parsed_text import ParsedText, parse_inputs
from workbench.formats.inputs import Input, find_inputs
from workbench.languages import get_language
from workbench.models.explanation import ranked_parses
from workbench.models.model import Model
from workbench.services import in_use
from workbench.store.changes import Change, Topic
from workbench.ui.model_choice import ModelChoice
from workbench.ui.panel import Panel
from workbench.ui.parse.explainer import Explainer
from workbench.ui.parse.results import Results
from workbench.ui.session import Session
from workbench.ui.widgets.cards import Card
from workbench.ui.widgets.controls import STRETCH, action, boxed, button, column, label, row, split
from workbench.ui.widgets.file_dialogs import ask_to_open

_PAUSE_MILLISECONDS = 120
_MOST_LINES = 6
_TRYING = "Only tried here: the model in use stays as it is."
_EXAMPLE = (
    "When the pump stops, the pressure in the pipes falls quickly. Check the filter every week. "
    "The valves that control the flow of coolant is mounted behind the rear panel."
)


class TextPanel(Panel):
    watches = frozenset({Topic.RULES, Topic.LEXICON, Topic.TAGSET, Topic.PARSING_MODEL})

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._paths: list[Path] = []
        self._models: list[Model] = []
        self._parsing_run = self.project.parsing_run
        self._loader, self._parser = self.worker("Loading the parser"), self.worker()
        self.editor = _Editor(_EXAMPLE if get_language(self.project.language).is_english else "")
        self.model = ModelChoice(session, "Model to parse with")
        self.use_action = action(self, "&Use this model everywhere", self._use_model)
        self.rival = ModelChoice(session, "Model to compare with", none="No other model")
        self.results, self.explainer = Results(session), Explainer(session)
        self._typing = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self.open_action = action(
            self, "&Parse a file…", self._open, "Ctrl+Shift+O", "folder-open-outline"
        )
        self.cancel_action = action(self, "&Cancel", self._cancel, "Esc", "stop")
        self._type_action = action(self, "&Type text", self._type, "Ctrl+T", "keyboard-outline")
        self._lay_out()
        self._connect()
        self.focus_target = self.editor
        own = [self._type_action, self.open_action, self.cancel_action, self.results.export_action]
        self.commands = [*own, None, *self.explainer.commands]

    def refresh(self) -> None:
        if (run := self.project.parsing_run) != self._parsing_run:
            if self.model.source == self._parsing_run:  # A model that is being tried stays.
                self.model.select(run)
            self._parsing_run = run
        self._load()

    def parse_files(self, paths: Sequence[Path]) -> None:
        self._paths = list(paths)
        self._show_source()
        self._parse()
        self.results.setFocus()

    def try_text(self, text: str, run: int) -> None:
        """Parse `text` with that run's model. Whatever the user has typed stays below it."""
        typed = self.editor.toPlainText() if self.editor.document().isModified() else ""
        self.editor.setPlainText(f"{text}\n\n{typed}".strip())
        self._paths = []
        self._show_source()
        self.results.clear()
        self.model.select(run)
        self.rival.select("none")
        self._load()

    def _lay_out(self) -> None:
        self._file_names = label(wrap=True)
        self._files = boxed(row(self._file_names, button(self._type_action), grow=self._file_names))
        self._files.hide()
        self._trying = boxed(
            row(label(_TRYING, "caption"), STRETCH, button(self.use_action, "Use it"))
        )
        self._bar, self.progress = QProgressBar(maximum=0, textVisible=False), label(role="caption")
        self._busy = boxed(
            row(self._bar, self.progress, button(self.cancel_action), grow=self._bar)
        )
        self._show_busy(False)
        models = row(label("Model", "muted"), self.model, label("beside", "muted"), self.rival)
        models.setStretchFactor(self.model, 1)
        models.setStretchFactor(self.rival, 1)
        body = column(
            self.editor, self._files, models, self._trying, self._busy, self.notice, gap=6
        )
        left = column(Card("Text", body, button(self.open_action)), self.results, grow=self.results)
        self.setLayout(column(split("parse text", {boxed(left): 41, self.explainer: 59})))

    def _show_source(self) -> None:
        names = [path.name for path in self._paths]
        self._file_names.setText(", ".join(names) if len(names) < 4 else f"{len(names):,} files")
        self._files.setVisible(bool(names))
        self.editor.setVisible(not names)

    def _connect(self) -> None:
        self.editor.textChanged.connect(self._typing.start)
        self._typing.timeout.connect(self._parse)
        self.session.changed.connect(self._follow_labels)
        self.session.closing.connect(self._typing.stop)
        self.model.picked.connect(self._load)
        self.rival.picked.connect(self._load)
        self._parser.progressed.connect(self._show_progress)
        self._parser.busy_changed.connect(lambda busy: None if busy else self._show_busy(False))
        for worker in self._loader, self._parser:
            worker.failed.connect(lambda: self.results.clear())
        for keys_work_in in (self.results.list, self.editor):
            keys_work_in.addActions(self.explainer.actions())
        self.results.chosen.connect(self._explain)
        self.results.list.row_opened.connect(lambda: self.explainer.setFocus())

    def _follow_labels(self, change: Change) -> None:
        text = self.results.text
        if Topic.LABELS in change.topics and text and text.labels != self.project.labels.parts:
            self.invalidate()

    def _use_model(self) -> None:
        if not isinstance(source := self.model.source, Path | str):
            with self.notice.catching():
                in_use.use_model(self.project, source)

    def _load(self) -> None:
        source, self._models = self.model.source, []
        self._trying.setVisible(source != self.project.parsing_run)
        self.use_action.setEnabled(not isinstance(source, Path))
        loaders = [load for choice in (self.model, self.rival) if (load := choice.loader())]
        if self.results.text is None:
            self.results.clear("The parser is on its way")
        self._loader.run(partial(_warmed, loaders), self._take_models)

    def _take_models(self, models: list[Model]) -> None:
        self._models = models
        self._parse()

    def _open(self) -> None:
        if paths := ask_to_open(self, "Parse a file", {}, several=True):
            self.parse_files(paths)

    def _type(self) -> None:
        had_files, self._paths = self._paths, []
        self._show_source()
        self.editor.setFocus(Qt.FocusReason.ShortcutFocusReason)
        if had_files:
            self._parse()

    def _parse(self) -> None:
        paths, text, models = self._paths, self.editor.toPlainText(), self._models
        labels = self.project.labels.parts
        if models:
            self.notice.clear()
        if not paths and not text.strip():
            self._parser.stop()
            self.results.clear()
        elif models:

            def work() -> Steps[ParsedText]:
                return parse_inputs(
                    find_inputs(paths) if paths else [Input("Text", text=text, format="text")],
                    models,
                    labels,
                )

            self._parser.run(work, self._show)

    def _cancel(self) -> None:
        self._parser.stop()
        self.results.clear("Parsing was cancelled")

    def _show_progress(self, records: list[Progress]) -> None:
        if records[-1].done >= 1000 or self._paths:
            self.progress.setText(records[-1].label)
            self._show_busy(True)

    def _show_busy(self, busy: bool) -> None:
        self._busy.setVisible(busy)
        self.cancel_action.setEnabled(busy)

    def _show(self, text: ParsedText) -> None:
        if text.warning:
            self.notice.say(text.warning, "warning")
        names = (self.model.name, self.rival.name)[: len(text.models)]
        typing = self.editor.hasFocus() and self.editor.document().isUndoAvailable()
        self.results.present(text, names, self._at_caret(text) if typing else self.results.current)

    def _at_caret(self, text: ParsedText) -> int:
        """The sentence that is being typed, found by counting what is not white space."""
        before = self.editor.toPlainText()[: self.editor.textCursor().position()]
        typed = len("".join(before.split()))
        ends = itertools.accumulate(len("".join(line.text.split())) for line in text.lines)
        return next((index for index, end in enumerate(ends) if end >= typed), len(text) - 1)

    def _explain(self, index: int | None) -> None:
        if index is None or (text := self.results.text) is None:
            self.explainer.clear()
        else:
            self.explainer.present(text, index, self.results.names)


class _Editor(QPlainTextEdit):
    """As tall as its text, up to a few lines."""

    def __init__(self, text: str) -> None:
        super().__init__(text, placeholderText="Type or paste some text", tabChangesFocus=True)
        self.setAccessibleName("Text to parse")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.document().documentLayout().documentSizeChanged.connect(self.updateGeometry)

    def sizeHint(self) -> QSize:
        lines = min(max(self.document().lineCount(), 3), _MOST_LINES)
        return QSize(300, lines * self.fontMetrics().lineSpacing() + 20)

    def minimumSizeHint(self) -> QSize:
        return QSize(100, self.sizeHint().height())


def _warmed(loaders: Sequence[Callable[[], Model]]) -> list[Model]:
    """The models, each used once, so that no later call waits for compiled code."""
    models = [load() for load in loaders]
    for model in models:
        model.parts(ranked_parses(model, ("It", "works", "."))[0])
    return models
