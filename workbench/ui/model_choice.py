"""A drop-down of the models that a project can use: the base model, its own, and files."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Literal, TypeAlias

from PySide6.QtCore import Signal

from workbench.models.model import Model
from workbench.services import in_use
from workbench.services.runs.parser_lab import ParserLab
from workbench.store.changes import Change, Topic
from workbench.ui.session import Session
from workbench.ui.widgets.controls import choose, chosen, offer
from workbench.ui.widgets.eliding import DropDown
from workbench.ui.widgets.file_dialogs import ask_to_open

ChosenSource: TypeAlias = int | Path | Literal["none", "ask"] | None
"""A run's id, a model file, no model, or `None` for the base model."""


class ModelChoice(DropDown):
    picked = Signal()  # by the user, or because the chosen run has gone

    def __init__(self, session: Session, name: str, none: str = "", files: bool = True) -> None:
        """With `none`, that text comes first and stands for no model."""
        super().__init__(name)
        self._project, self._none, self._opens_files = session.project, none, files
        self._files: list[Path] = []
        self.source: ChosenSource = "none" if none else session.project.parsing_run
        self._list()
        self.activated.connect(self._pick)
        session.changed.connect(self._follow)

    def select(self, source: ChosenSource) -> None:
        self.source = source
        self._list()

    @property
    def name(self) -> str:
        source = self.source
        return self._none if isinstance(source, str) else in_use.name_of(self._project, source)

    def loader(self) -> Callable[[], Model] | None:
        """For a worker to call. The model is under the project's present rules."""
        project, source = self._project, self.source
        return None if isinstance(source, str) else partial(in_use.project_model, project, source)

    def _list(self) -> None:
        project, used = self._project, self._project.parsing_run
        options: dict[str, ChosenSource] = {self._none: "none"} if self._none else {}
        runs = [*project.runs.all(ParserLab.name), *project.runs.all(in_use.LEARNED)]
        sources: list[in_use.ModelSource] = [None] if in_use.base_of(project) or not used else []
        for source in *sources, *self._files, *sorted((run.id for run in runs), reverse=True):
            name = in_use.name_of(project, source)
            name += " (in use)" * (source == used and in_use.has_model(project))
            options[f"{name} ({len(options)})" if name in options else name] = source
        offer(self, options | ({"Open a model file…": "ask"} if self._opens_files else {}))
        if self.source not in options.values():
            self.source = "none" if self._none else used
            self.picked.emit()
        choose(self, self.source)

    def _pick(self) -> None:
        source = chosen(self)
        if source == "ask":
            paths = ask_to_open(self, "Open a model", {"Models": ".npz"})
            self._files = list(dict.fromkeys(paths + self._files))
            source = paths[0] if paths else self.source
        self.select(source)
        self.picked.emit()

    def _follow(self, change: Change) -> None:
        if change.topics & {Topic.RUNS, Topic.PARSING_MODEL}:
            self._list()
