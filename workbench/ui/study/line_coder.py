"""The commands that code and discard the selected lines."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction

from workbench.core.arrays import Ints
from workbench.core.wording import counted
from workbench.corpus.anchors import Place
from workbench.features.study.coding.columns import CodedColumn, coded_columns, delete_column
from workbench.features.study.coding.edits import MANY, set_code, set_discarded
from workbench.features.study.coding.line_codes import LineCodes, with_same_lemma
from workbench.features.study.coding.places import hit_places
from workbench.features.study.coding.sifting import codes_of, sift
from workbench.features.study.renaming import Renaming
from workbench.store.changes import Change, Topic
from workbench.ui.panel import Panel
from workbench.ui.study.column_dialog import ColumnDialog
from workbench.ui.study.concordance import Concordance
from workbench.ui.study.study_coding import StudyCoding
from workbench.ui.widgets.controls import action, confirmed


class LineCoder(QObject):
    columns_changed = Signal()  # which there are, or which one the keys code
    renamed = Signal(object)  # the `Renaming` of a column that has been edited

    def __init__(
        self,
        panel: Panel,
        lines: Concordance,
        coding: StudyCoding,
        hidden: Callable[[], Sequence[str]],
    ) -> None:
        """`hidden` gives the names of the columns that are not shown."""
        super().__init__(panel)
        self._panel, self._project = panel, panel.project
        self._list, self._coding, self._hidden = lines, coding, hidden
        self._editing, self._selecting = panel.worker("Coding"), panel.worker()
        self._waiting: list[
            Callable[[], object]
        ] = []  # keys pressed while lines are being selected
        self._made_at: dict[int, tuple[Change, int]] = {}  # each edit's line, by the edit's `id`
        self._known = coded_columns(self._project)
        local = partial(action, lines, local=True)
        self.new_action = action(panel, "&New column to code…", self._ask, "Ctrl+Shift+C")
        self.edit_action = action(panel, "E&dit the column…", lambda: self._ask(self.column))
        self.delete_action = action(panel, "Delete the column", self._delete)
        self.discard_action = local("Dis&card, or bring back", self.discard, "Del; -")
        self.clear_action = local("C&lear the code", partial(self._code, ""), "Backspace")
        self.lemma_action = local("Select all with the &same lemma", self.select_lemma, "Ctrl+L")
        self.next_action = local("Ne&xt line to code", self._go_to_next, "Space")
        self.restore_action = action(panel, "&Bring back all discarded hits", self._restore_all)
        local("Code in the column before", partial(self._step, -1), "Left")
        local("Code in the next column", partial(self._step, +1), "Right")
        self.line_commands = [self.discard_action, self.clear_action, self.lemma_action]
        self.commands: list[QAction | None] = [
            *(self.new_action, self.edit_action, self.delete_action, None),
            *(*self.line_commands, self.next_action, self.restore_action),
        ]
        lines.typed.connect(self.press)
        self._selecting.failed.connect(self._waiting.clear)
        panel.session.changed.connect(self._follow)

    @property
    def columns(self) -> list[CodedColumn]:
        """The coded columns that are in sight."""
        shown = set(self._coding.settings.columns).difference(self._hidden())
        return [column for column in self._known.values() if column.name in shown]

    @property
    def column(self) -> CodedColumn | None:
        """The one that the keys code."""
        shown = {column.name: column for column in self.columns}
        return shown.get(self._coding.settings.column) or next(iter(shown.values()), None)

    def use(self, name: str, former: str = "") -> None:
        """Code in this column, which may have had a `former` name."""
        others = (each for each in self._coding.settings.columns if each not in (name, former))
        self._coding.change(columns=(*others, name), column=name)
        self.columns_changed.emit()

    def leave(self, name: str) -> None:
        """The study gives up this column, unless one of its hits has a code in it."""
        settings = self._coding.settings
        others = tuple(each for each in settings.columns if each != name)
        self._coding.change(
            columns=others, column=settings.column if settings.column in others else ""
        )

    def press(self, key: str) -> None:
        if (column := self.column) is None:
            self._panel.notice.say("To code lines, add a column", "accent", self.new_action)
        elif (value := column.value_of(key)) is None:
            self._panel.session.say(f"No value of {column.name} has the key {key.upper()}")
        else:
            self._code(value)

    def discard(self) -> None:
        """Lines that are all discarded already are brought back."""
        if self._selecting.busy:
            self._waiting.append(self.discard)
        elif (codes := self._list.codes) and codes.lists and len(rows := self._list.selected_rows):
            wanted = not all(codes[row].discarded for row in rows.tolist())
            edit = partial(set_discarded, self._project, lists=codes.lists, discarded=wanted)
            self._edit(codes, rows, edit, moves_on=wanted)

    def select_lemma(self, part: str = "") -> None:
        """By default it goes by the part that the column is about."""
        if (hits := self._list.hits) is not None and (row := self._list.current) is not None:
            part = part or (self.column.about if self.column else "")
            work = partial(with_same_lemma, hits, row, part)
            self._selecting.run(work, partial(self._select, self._list.codes))

    def forget_lines(self) -> None:
        """The list shows other lines now."""
        self._made_at.clear()

    def _select(self, codes: LineCodes | None, rows: Ints) -> None:
        waiting = self._waiting.copy()
        self._waiting.clear()
        if codes is self._list.codes:
            self._list.select_rows(rows)
            self._panel.session.say(f"Selected {counted(len(rows), 'line')} with that lemma")
            for command in waiting:
                command()

    def _code(self, value: str) -> None:
        codes, column, rows = self._list.codes, self.column, self._list.selected_rows
        if self._selecting.busy:
            self._waiting.append(partial(self._code, value))
        elif codes and column and len(rows):
            edit = partial(set_code, self._project, name=column.name, value=value)
            self._edit(codes, rows, edit, moves_on=bool(value))

    def _edit(
        self, codes: LineCodes, rows: Ints, edit: Callable[[list[Place]], object], moves_on: bool
    ) -> None:
        """On a first pass it moves on to the next line to code, and otherwise to the next line."""
        here, column = self._list.current or 0, self.column
        is_first_pass = column is not None and column.name not in codes[here].values

        def done(_: object = None) -> None:
            if change := self._project.history.to_undo:
                self._made_at[id(change)] = change, here
            if moves_on and codes is self._list.codes:
                row = codes.next_to_code(here, column.name) if column and is_first_pass else None
                self._list.go_to(_after(here, rows, self._list.count) if row is None else row)

        self._panel.notice.clear()
        if len(rows) > MANY:
            self._panel.session.edit(self._editing, lambda: edit(codes.places(rows)), done)
            return
        with self._panel.notice.catching():
            edit(codes.places(rows))
            done()

    def _go_to_next(self) -> None:
        if (codes := self._list.codes) and (column := self.column):
            if (row := codes.next_to_code(self._list.current or 0, column.name)) is None:
                self._panel.session.say(f"Every line is coded for {column.name}")
            else:
                self._list.go_to(row)

    def _step(self, step: int) -> None:
        if column := self.column:
            shown = self.columns
            self.use(shown[(shown.index(column) + step) % len(shown)].name)

    def _restore_all(self) -> None:
        if (result := self._coding.result) is None:
            return
        project, settings = self._project, self._coding.settings

        def restore() -> int:
            found = sift(project, result.sifted.found, settings).found
            if places := hit_places(found[codes_of(found).discarded]):
                set_discarded(project, places, settings.discards, False)
            return len(places)

        session = self._panel.session
        session.edit(
            self._editing, restore, lambda n: session.say(f"Brought back {counted(n, 'hit')}")
        )

    def _ask(self, old: CodedColumn | None = None) -> None:
        if (hits := self._list.hits) is not None:
            taken = [definition.name for definition in hits.variables]
            dialog = ColumnDialog(self._panel, self._project, list(hits.parts), taken, old)
            dialog.saved.connect(self._begin_column)
            dialog.open()

    def _begin_column(self, renaming: Renaming) -> None:
        self.use(renaming.new, renaming.old)
        if renaming.old:
            self.renamed.emit(renaming)
        self._panel.reveal()
        self._list.setFocus()

    def _delete(self) -> None:
        if column := self.column:
            question = f"Delete {column.name} and its codes, in every study? Undo brings them back."
            if confirmed(self._panel, "Delete the column", question):
                with self._panel.notice.catching():
                    delete_column(self._project, column.name)

    def _follow(self, change: Change) -> None:
        if Topic.CODES not in change.topics:
            return
        if self._list.codes is not None:
            self._list.codes.forget()
            self._list.viewport().update()
        if (columns := coded_columns(self._project)) != self._known:
            self._known = columns
            self.columns_changed.emit()
        if made := self._made_at.get(id(change)):  # It has been undone or redone.
            self._list.go_to(made[1])


def _after(row: int, selected: Ints, count: int) -> int:
    """The first line after `row` that is not selected or, if there is none, `row` itself."""
    later = np.setdiff1d(np.arange(row + 1, min(row + len(selected) + 2, count)), selected)
    return int(later[0]) if len(later) else row
