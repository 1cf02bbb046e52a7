"""The form in which a model is put together from a study's variables."""

import itertools
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QComboBox, QScrollArea, QWidget

from workbench.features.study.hits import Hits
from workbench.features.study.regression.formula import Factor
from workbench.features.study.regression.of_hits import RegressionSettings
from workbench.ui.study.variable_choice import VariableChoice
from workbench.ui.theme import theme
from workbench.ui.widgets.controls import (
    STRETCH,
    action,
    boxed,
    choice,
    choose,
    chosen,
    column,
    icon_button,
    label,
    offer,
    row,
    tooltip,
)

Readings = Mapping[str, Mapping[str, Factor]]
"""For each variable, the ways in which the model can take it, by their titles."""

_ABOUT = {
    "Outcome": "What the model explains: a choice between two values, or a number",
    "Predictors": "What may bear on the outcome",
    "Interactions": "Whether one predictor's effect depends on another",
    "Random intercepts": "Groups of hits that may be alike, such as a speaker's or a verb's",
}
_NARROWEST = 270  # A name such as subject_pronoun fits beside its drop-down.
_OPENING_KEYS = (Qt.Key.Key_Down, Qt.Key.Key_Up, Qt.Key.Key_Return, Qt.Key.Key_Space)


class _Adder(VariableChoice):
    """Each choice adds a variable, so keys open its menu and do not step through it."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _OPENING_KEYS:
            self.showPopup()
        else:
            event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


@dataclass(frozen=True)
class _Line:
    widget: QWidget
    reading: QComboBox | None


class _Lines(QWidget):
    """A line for each part of one kind, which stays while the part does, and so keeps the focus."""

    removed = Signal(object)  # the part's names
    read_as = Signal(object)  # a predictor's `Factor`

    def __init__(self, adder: QComboBox, has_readings: bool = False) -> None:
        super().__init__()
        self.lines: dict[tuple[str, ...], _Line] = {}
        self._adder, self._has_readings = adder, has_readings
        self._column = column(adder, gap=2)
        self.setLayout(self._column)

    def show_parts(self, parts: list[tuple[str, ...]]) -> None:
        for names in self.lines.keys() - set(parts):
            gone = self.lines.pop(names).widget
            if gone.isAncestorOf(QApplication.focusWidget() or self):
                self._adder.setFocus()
            gone.hide()
            gone.deleteLater()
        for place, names in enumerate(parts):
            if names not in self.lines:
                self.lines[names] = self._line(names)
            self._column.insertWidget(place, self.lines[names].widget)

    def tab_stops(self) -> list[QWidget]:
        widgets = (line.widget.findChildren(QWidget) for line in self.lines.values())
        stops = (w for own in widgets for w in own if w.focusPolicy() & Qt.FocusPolicy.TabFocus)
        return [*(w for w in stops if w.window() is self.window()), self._adder]

    def _line(self, names: tuple[str, ...]) -> _Line:
        title = " × ".join(names)
        name, widget = label(title, elide=True), QWidget()
        name.setToolTip(tooltip(title))
        remove = action(widget, "Remove", partial(self.removed.emit, names), icon_name="close")
        button = icon_button(remove)
        button.setAccessibleName(f"Remove {title}")
        reading = choice(f"How {title} is taken", {}) if self._has_readings else None
        if reading is not None:
            reading.activated.connect(lambda: self.read_as.emit(chosen(reading)))
        parts = filter(None, (name, reading, button))
        widget.setLayout(row(*parts, grow=name, gap=4))
        return _Line(widget, reading)


class ModelForm(QScrollArea):
    changed = Signal(object)  # the new `RegressionSettings`
    variable_wanted = Signal(object)  # the `VariableChoice` in which a new one was asked for

    def __init__(self, settings: Callable[[], RegressionSettings]) -> None:
        super().__init__(widgetResizable=True)
        self._settings = settings
        self.outcome = _Adder("Outcome", first={"Choose an outcome…": None})
        self.modelled = choice("What is modelled", {})
        self.add_predictor = _Adder("Add a predictor", first={"Add a predictor…": None})
        self.add_interaction = choice("Add an interaction", {})
        self.add_group = _Adder("Add a random intercept", first={"Add a group…": None})
        self.predictors = _Lines(self.add_predictor, has_readings=True)
        self.interactions, self.groups = _Lines(self.add_interaction), _Lines(self.add_group)
        outcome = boxed(column(self.outcome, self.modelled, gap=2))
        bodies, sections = (outcome, self.predictors, self.interactions, self.groups), []
        for (title, about), body in zip(_ABOUT.items(), bodies, strict=True):
            heading = label(title, "muted")
            heading.setToolTip(tooltip(about))
            sections.append(column(heading, body, gap=2))
        self.setWidget(boxed(column(*sections, STRETCH, gap=10)))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._fit()
        theme().changed.connect(self._fit)
        self._connect()

    def show_model(self, hits: Hits) -> None:
        settings = self._settings()
        self.outcome.offer_variables(hits, settings.outcome.name if settings.outcome else None)
        for adder in self.add_predictor, self.add_group:
            adder.offer_variables(hits)
        if settings.outcome is None:
            with QSignalBlocker(self.outcome):
                choose(self.outcome, None)
        self.modelled.setVisible(settings.outcome is not None)
        self.predictors.show_parts([(each.name,) for each in settings.predictors])
        self.interactions.show_parts(list(settings.interactions))
        self.groups.show_parts([(name,) for name in settings.groups])
        further = {" × ".join(names): names for names in settings.further_interactions()}
        offer(self.add_interaction, {"Add an interaction…": None} | further)
        # It stays enabled after the last is added, or the focus would jump to a Remove button.
        self.add_interaction.setEnabled(len(settings.predictors) > 1)
        lists = self.predictors, self.interactions, self.groups
        stops = [self.outcome, self.modelled, *(w for own in lists for w in own.tab_stops())]
        for earlier, later in itertools.pairwise(stops):
            QWidget.setTabOrder(earlier, later)

    def show_readings(self, readings: Readings) -> None:
        """The first reading of each variable is the default."""
        settings = self._settings()
        boxes = [(settings.outcome, self.modelled)] if settings.outcome else []
        for each in settings.predictors:
            if (line := self.predictors.lines.get((each.name,))) and line.reading:
                boxes.append((each, line.reading))
        for factor, box in boxes:
            offer(box, readings.get(factor.name, {}))
            box.setCurrentIndex(0)
            box.setVisible(box.count() > 0)  # The query may lack the variable's word.
            choose(box, factor)

    def _fit(self) -> None:
        self.setMinimumWidth(round(_NARROWEST * theme().zoom))

    def _connect(self) -> None:
        for adder in self.outcome, self.add_predictor, self.add_group:
            adder.new_wanted.connect(partial(self.variable_wanted.emit, adder))
        for own in self.predictors, self.interactions, self.groups:
            own.removed.connect(lambda names: self.changed.emit(self._settings().without(*names)))
        self.predictors.read_as.connect(self._take_predictor)
        self.outcome.currentIndexChanged.connect(self._choose_outcome)
        self.modelled.activated.connect(
            lambda: self.changed.emit(self._settings().with_outcome(chosen(self.modelled)))
        )
        self.add_predictor.currentIndexChanged.connect(self._add_predictor)
        self.add_interaction.activated.connect(self._add_interaction)
        self.add_group.currentIndexChanged.connect(self._add_group)

    def _choose_outcome(self) -> None:
        name = chosen(self.outcome)
        self.changed.emit(self._settings().with_outcome(None if name is None else Factor(name)))

    def _take_predictor(self, predictor: Factor) -> None:
        self.changed.emit(self._settings().with_predictor(predictor))

    def _add_predictor(self) -> None:
        if (name := _taken_from(self.add_predictor)) is not None:
            self._take_predictor(Factor(str(name)))

    def _add_interaction(self) -> None:
        if isinstance(names := _taken_from(self.add_interaction), tuple):
            self.changed.emit(self._settings().with_interaction(names))

    def _add_group(self) -> None:
        if (name := _taken_from(self.add_group)) is not None:
            self.changed.emit(self._settings().with_group(str(name)))


def _taken_from(box: QComboBox) -> object:
    """What was chosen. The box then invites the next choice."""
    value = chosen(box)
    with QSignalBlocker(box):
        box.setCurrentIndex(0)
    return value
