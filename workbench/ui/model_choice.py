"""A drop-down of the models that a project can use: the shipped one, its runs, and files."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Literal, TypeAlias

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox

from workbench.features.train.lab import ParserLab
from workbench.models.model import Model
from workbench.store.changes import Change, Topic
from workbench.store.model_file import load_model
from workbench.ui.session import Session
from workbench.ui.widgets.controls import choose, chosen, offer
from workbench.ui.widgets.file_dialogs import ask_to_open

Source: TypeAlias = int | Path | Literal["none", "ask"] | None
"""A run's id, a model file, no model, or `None` for the shipped one."""

SHIPPED = "Shipped English model"


class ModelChoice(QComboBox):
    picked = Signal()  # by the user, or because the chosen run has gone

    def __init__(self, session: Session, name: str, none: str = "") -> None:
        """With `none`, that text comes first and stands for no model."""
        super().__init__()
        self._project, self._none = session.project, none
        self._files: list[Path] = []
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(14)
        self.source: Source = "none" if none else None
        self._list()
        self.activated.connect(self._pick)
        session.changed.connect(self._follow)

    def select(self, source: Source) -> None:
        self.source = source
        self._list()

    def loader(self) -> Callable[[], Model] | None:
        """For a worker to call. The model is under the project's present rules."""
        project, source = self._project, self.source
        if isinstance(source, Path):
            return lambda: project.updated(load_model(source))
        return None if isinstance(source, str) else partial(project.model, source)

    def _list(self) -> None:
        options: dict[str, Source] = {self._none: "none"} if self._none else {}
        options[SHIPPED] = None
        named: list[tuple[str, Source]] = [(path.name, path) for path in self._files]
        named += [(run.name, run.id) for run in reversed(self._project.runs.all(ParserLab.name))]
        for name, source in named:
            options[f"{name} ({len(options)})" if name in options else name] = source
        offer(self, options | {"Open a model file…": "ask"})
        if self.source not in options.values():
            self.source = next(iter(options.values()))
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
        if Topic.RUNS in change.topics:
            self._list()
