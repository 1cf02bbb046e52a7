"""The list of a lab's runs, and what can be done with them."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace

from PySide6.QtCore import QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QInputDialog,
    QSplitter,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from workbench.core.files import atomic_write
from workbench.core.steps import Epoch
from workbench.core.wording import listed
from workbench.reporting.figures import Cell, Column, Table
from workbench.reporting.run_result import RunResult, shades
from workbench.reporting.summary import SENTENCES, TEST, score
from workbench.store.changes import Topic
from workbench.store.runs import MODEL_FILE
from workbench.ui.panel import Panel
from workbench.ui.runs.queue import RunEntry, RunQueue, RunState
from workbench.ui.theme import colour
from workbench.ui.widgets.cards import Card, OrEmpty
from workbench.ui.widgets.controls import (
    action,
    button,
    column,
    icon_button,
    label,
    restyle,
    split,
    tooltip,
)
from workbench.ui.widgets.file_dialogs import ask_to_save
from workbench.ui.widgets.lazy_list import ModelIndex
from workbench.ui.widgets.table_view import Badge, TableView

SHOWN_UNASKED = 8
"""With no run selected, the newest so many are shown."""

_STATE = Column("State", about="For a finished run: what has changed in the project since it ran.")
_STATE_COLUMN = 1
_MOST_OF_THE_HEIGHT = 0.47
_ICONS = {
    RunState.WAITING: "clock-outline",
    RunState.RUNNING: "play-circle-outline",
    RunState.PAUSED: "pause-circle-outline",
    RunState.FAILED: "alert-circle",
    RunState.STOPPED: "stop-circle-outline",
    RunState.DONE: "circle",
}


class RunList(Panel):
    """Its selection chooses the runs that the workspace's other panels show."""

    watches = frozenset(Topic) - {Topic.NOTES, Topic.COLLEAGUES, Topic.REJECTIONS}
    shown_changed = Signal()  # which runs are shown, or their states
    opened = Signal(object)  # a finished `RunEntry`, by Enter or a double click

    def __init__(self, queue: RunQueue, onward: Sequence[QAction] = ()) -> None:
        """`onward` are the commands that lead on from the `current` run."""
        super().__init__(queue.session)
        self.queue, self._onward = queue, list(onward)
        self.table = TableView("Runs", several=True, wide_column=_STATE_COLUMN)
        self.table.grid.setItemDelegateForColumn(_STATE_COLUMN, _ProgressBars(self))
        self.settings = label(role="caption", elide=True)
        self.remark = label(role="caption", wrap=True)
        self._body = OrEmpty(
            column(self.table, self.settings, self.remark, grow=self.table, gap=4), "playlist-play"
        )
        self._panes: QSplitter | None = None
        self._fitted = 0, 0  # the rows that it last made room for, and the height that it had
        self._growing = QTimer(self, singleShot=True, interval=0)  # It waits for the layout.
        self._growing.timeout.connect(self._grow)
        self._declare_commands()
        tools = self.pause, self.stop, self.repeat, self.rename, self.export, self.delete
        body = column(self.notice, self._body, grow=self._body)
        self._show_all_button = button(self.show_all)
        buttons = self._show_all_button, *map(icon_button, tools), *map(button, onward)
        self.setLayout(column(Card("Runs", body, *buttons)))
        self.focus_target = self.table
        queue.progressed.connect(self._show_progress)
        queue.changed.connect(self._note_change)
        queue.submitted.connect(self.show_all.trigger)
        queue.changed.connect(self._offer_to_store)
        queue.ended.connect(self._announce)
        self.table.selection_changed.connect(self._note_change)
        self.table.cell_opened.connect(self._open)

    @property
    def selected(self) -> list[RunEntry]:
        keys = self.table.selected_keys
        return [entry for entry in self.queue.entries if entry in keys]

    @property
    def shown(self) -> list[RunEntry]:
        return self.selected or self.queue.entries[-SHOWN_UNASKED:]

    @property
    def current(self) -> RunEntry | None:
        """The newest finished run among those shown."""
        return next((entry for entry in reversed(self.shown) if entry.run), None)

    def results(self, entries: Sequence[RunEntry]) -> list[RunResult]:
        """Those runs with their curves, in the colours that they have in this list."""
        tones = self._tones()
        pairs = zip(entries, self.queue.with_curves(entries), strict=True)
        return [replace(run, colour=tones.get(entry, run.colour)) for entry, run in pairs]

    def select(self, entries: Sequence[RunEntry]) -> None:
        self.refresh()
        self.table.select([row for row, key in enumerate(self.table.table.keys) if key in entries])

    def below(self, results: QWidget, name: str) -> QSplitter:
        """The results above this list, which grows with its runs. `name` is as for `split`."""
        self._panes = split(name, {results: 72, self: 28}, upright=True)
        return self._panes

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._growing.start()

    def add_commands(self, *commands: QAction) -> None:
        """Add commands that act on the `current` run, and appear only in the menus."""
        self._onward += commands
        self.table.addActions(commands)

    def commands(self) -> list[QAction | None]:
        edits = self.repeat, self.rename, self.export, self.delete
        return [self.pause, self.stop, None, *self._onward, *edits, self.show_all]

    def refresh(self) -> None:
        self._stamp, self._parsing = self.project.stamp, self.project.parsing_run
        # The queue in its order, then the runs that have ended, the newest first.
        entries = [entry for entry in self.queue.entries if entry.active]
        entries += [entry for entry in reversed(self.queue.entries) if not entry.active]
        table = self._table(entries)
        tones = self._tones()
        self.table.show_table(table, lambda row: _badge(entries[row], tones))
        if entries:
            self._body.fill()
        else:
            self._body.say("No runs yet", "each run that you start is kept here, in the project")
        self._enable_commands()
        self._explain()
        self._growing.start()

    def _tones(self) -> dict[RunEntry, str]:
        """The runs of the newest test are those that are compared, so they get the pure colours."""
        ordered = dict.fromkeys([*self._of_newest_test(), *self.shown])
        colours = shades(self.queue.lab.colour(entry.settings) for entry in ordered)
        return dict(zip(ordered, colours, strict=True))

    def _of_newest_test(self) -> list[RunEntry]:
        shown, results = self.shown, self.queue.results()
        return [entry for entry in shown if results[entry].test == results[shown[-1]].test]

    def _grow(self) -> None:
        """Make room for the runs of the newest test, but leave the results the larger part.

        While runs are selected they alone are shown, so the others need no room.
        """
        grid = self.table.grid
        if self._panes is None or not grid.isVisible() or self.selected:
            return
        above, own = self._panes.sizes()
        rows = len(self._of_newest_test())
        lacking = rows * grid.verticalHeader().defaultSectionSize() - grid.viewport().height()
        growth = min(lacking, round(_MOST_OF_THE_HEIGHT * (above + own)) - own)
        # A user who has since dragged the divider keeps that size.
        if growth > 0 and self._fitted != (rows, above + own):
            self._panes.setSizes([above - growth, own + growth])
        self._fitted = rows, above + own

    def _declare_commands(self) -> None:
        queue, table = self.queue, self.table
        self.pause = action(self, "Pause or resume", self._toggle_pause, "F7", "pause")
        self.stop = action(self, "Stop", lambda: queue.stop(self._active()), "F8", "stop")
        self.repeat = action(table, "Repeat", self._repeat, "", "replay")
        self.rename = action(table, "Rename…", self._rename, "F2", "pencil-outline")
        self.export = action(table, "Export run…", self._export, "", "tray-arrow-down")
        self.delete = action(table, "Delete", self._delete, "Del", "delete-outline", local=True)
        self.show_all = action(table, "Show all", lambda: table.select([]), "Esc", local=True)
        self.store_again = action(self, "Store again", queue.store_again)
        table.addActions(self._onward)

    def _enable_commands(self) -> None:
        active, selected = self._active(), self.selected
        for command in self.pause, self.stop:
            command.setEnabled(bool(active))
        self.pause.setCheckable(True)
        self.pause.setChecked(bool(active) and all(e.state is RunState.PAUSED for e in active))
        for command in self.export, *self._onward:
            command.setEnabled(self.current is not None)
        self.repeat.setEnabled(bool(selected or self.current))
        self.rename.setEnabled(len(selected) == 1)
        self.delete.setEnabled(bool(selected))
        self._show_all_button.setVisible(bool(selected))

    def _table(self, entries: Sequence[RunEntry]) -> Table:
        lab, results = self.queue.lab, self.queue.results()
        runs, lead = [results[entry] for entry in entries], lab.listed[0]
        known = lab.columns(runs)
        cells: dict[Column, list[Cell]] = {
            Column("Run"): [run.name for run in runs],
            _STATE: list(map(self._state, entries)),
        }
        if len({run.test for run in runs}) > 1:
            cells[TEST] = [run.test for run in runs]
        cells[SENTENCES] = [run.counts.get(lead) for run in runs]
        for measure in lab.listed:
            scores = [score(run, measure, lead) for run in runs]
            if measure == lead or any(cell is not None for cell in scores):
                cells[known[measure]] = scores
        return Table("Runs", list(cells), list(zip(*cells.values(), strict=True)), keys=entries)

    def _state(self, entry: RunEntry) -> str:
        if entry.run:
            read = self.queue.lab.depends_on(entry.settings)
            changed = [part for part in self._stamp.changed_since(entry.run.stamp) if part in read]
            parts = ["In use"] if entry.run.id == self._parsing else []
            parts += [f"{listed(changed).capitalize()} changed"] if changed else []
            return "  ·  ".join(parts) or RunState.DONE
        if entry in self.queue.unstored:
            return "Not stored"
        return f"Failed: {entry.error}" if entry.error else entry.state

    def _offer_to_store(self) -> None:
        what = f"a finished {self.queue.lab.name} run"
        if unstored := self.queue.unstored:
            self.session.unsaved.add(what)
            message = f"“{unstored[-1].name}” has finished, but is not stored. {unstored[-1].error}"
            self.notice.say(message, "bad", self.store_again)
        elif what in self.session.unsaved:
            self.session.unsaved.remove(what)
            self.notice.clear()

    def _explain(self) -> None:
        failed = next((e for e in self.selected or self.shown[-1:] if e.error), None)
        failed = None if failed and failed.unstored else failed  # The notice tells of that.
        text = f"{failed.name} failed: {failed.error}" if failed else ""
        settings: list[str] = []
        if not failed and (entry := self.current) and entry.run:
            if len(self.selected) == 1:
                described = self.queue.lab.describe(entry.settings)
                settings = [f"{name}: {value}" for name, value in described.items()]
            remarks = " ".join(entry.run.record["remarks"])
            text = remarks and f"{entry.name}: {remarks}"
        # On one line, since more would push the selected run out of sight.
        self.settings.setText("  ·  ".join(settings))
        self.settings.setToolTip(tooltip("\n".join(settings)))
        self.settings.setVisible(bool(settings))
        self.remark.setText(text)
        self.remark.setVisible(bool(text))
        restyle(self.remark, "role", "bad" if failed else "caption")

    def _announce(self, entry: RunEntry) -> None:
        if entry.state is not RunState.STOPPED:
            ending = "could not be stored" if entry.unstored else "has failed"
            self.session.say(f"{entry.name} {ending if entry.error else 'has finished'}")

    def _show_progress(self) -> None:
        """Repaints only the cells that change: the whole table is slow beside busy workers."""
        grid = self.table.grid
        for row in range(grid.model().rowCount()):
            index = grid.model().index(row, _STATE_COLUMN)
            if index.data(Qt.ItemDataRole.UserRole).worker is not None:
                grid.update(index)

    def _note_change(self) -> None:
        self.invalidate()
        self.shown_changed.emit()

    def _active(self) -> list[RunEntry]:
        """The selected runs that have not ended or, with no selection, all such runs."""
        return [entry for entry in self.selected or self.queue.entries if entry.active]

    def _open(self, row: int) -> None:
        if isinstance(entry := self.table.table.keys[row], RunEntry) and entry.run:
            self.opened.emit(entry)

    def _toggle_pause(self) -> None:
        active = self._active()
        self.queue.pause(active, any(entry.state is not RunState.PAUSED for entry in active))

    def _repeat(self) -> None:
        for entry in self.selected or filter(None, [self.current]):
            self.queue.repeat(entry)

    def _rename(self) -> None:
        [entry] = self.selected
        name, accepted = QInputDialog.getText(self, "Rename run", "Name", text=entry.name)
        if accepted and name.strip():
            with self.notice.catching():
                self.queue.rename(entry, name.strip())

    def _delete(self) -> None:
        with self.notice.catching():
            self.queue.delete(self.selected)

    def _export(self) -> None:
        entry = self.current
        assert entry and entry.run
        kinds = {"Model": ".npz", "Settings, scores and curves": ".json"}
        if path := ask_to_save(self, "Export run", kinds, entry.name):
            with self.notice.catching(), atomic_write(path) as file:
                if path.suffix.lower() == ".json":
                    epochs = list(map(asdict, self.queue.with_curves([entry])[0].epochs))
                    whole = asdict(entry.run) | {"epochs": epochs}
                    file.write(json.dumps(whole, default=str).encode())
                else:
                    file.write(self.project.runs.file(entry.run.id, MODEL_FILE))


def _badge(entry: RunEntry, tones: Mapping[RunEntry, str]) -> Badge:
    """The icon of the run's state, in the colour of its curves if the run is shown."""
    return _ICONS[entry.state], "bad" if entry.error else tones.get(entry, "border")


class _ProgressBars(QStyledItemDelegate):
    """Shows how far each running run has come: in words, and as a thin bar under them."""

    def __init__(self, runs: RunList) -> None:
        super().__init__(runs)
        self._lab = runs.queue.lab

    def initStyleOption(self, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        super().initStyleOption(option, index)
        if (entry := index.data(Qt.ItemDataRole.UserRole)).state is RunState.RUNNING:
            at = entry.progress
            option.text = self._lab.position(at) if isinstance(at, Epoch) else at.label

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        super().paint(painter, option, index)
        entry = index.data(Qt.ItemDataRole.UserRole)
        if entry.worker is not None:
            at = entry.progress
            done, total = (at.number, at.limit) if isinstance(at, Epoch) else (at.done, at.total)
            bar = QRectF(option.rect).adjusted(8, option.rect.height() - 3, -16, -1)
            painter.fillRect(bar, colour("grid"))
            bar.setWidth(bar.width() * min(done / total, 1) if total else 0)
            painter.fillRect(bar, colour("accent"))
