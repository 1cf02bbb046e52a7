"""The lists that coding gives: coded hits that are not found, and a second coder's differences."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from workbench.core.errors import WorkbenchError
from workbench.core.wording import counted
from workbench.features.study.coding.agreement import (
    CoderAgreement,
    coder_agreement,
    remove_coder,
    take_theirs,
)
from workbench.features.study.coding.lost import LostHit, carry_over
from workbench.features.study.hits import Hits
from workbench.formats.fields import as_stored
from workbench.reporting.figures import Table
from workbench.ui.session import Session
from workbench.ui.tasks.worker import Worker
from workbench.ui.widgets.controls import (
    STRETCH,
    action,
    button,
    choice,
    choose,
    chosen,
    column,
    field,
    icon_button,
    label,
    row,
)
from workbench.ui.widgets.dialog import Dialog
from workbench.ui.widgets.table_view import TableView

_SIZE = 980, 540


class LostDialog(Dialog):
    def __init__(
        self, parent: QWidget, session: Session, table: Table, lists: Sequence[str]
    ) -> None:
        """The keys of `table` are the `LostHit`s, and `lists` those of the study's discards."""
        super().__init__(parent, table.title)
        self._session, self._lists = session, lists
        self.list = TableView(table.title, several=True, lines=2)
        self.list.show_table(_without_ids(table))
        self.list.cell_opened.connect(self._open_sentence)
        self.list.selection_changed.connect(self._count)
        hint = label(
            "Their codes are kept, and come back when a query finds the same words. Where one "
            "other hit has taken their place, you can carry the codes over to it. Enter opens a "
            "sentence in Annotate.",
            "muted",
            wrap=True,
        )
        body = column(hint, self.list, grow=self.list)
        self.lay_out(body, "Carry over", icon_button(self.list.export_action))
        self.resize(*_SIZE)
        self._count()

    def apply(self) -> None:
        count = carry_over(self._session.project, self._chosen, self._lists)
        self._session.say(f"Carried over the codes of {counted(count, 'hit')}")

    @property
    def _chosen(self) -> list[LostHit]:
        """Those that are selected, or else all, as far as they have an heir."""
        listed = self.list.selected_keys or self.list.table.keys
        return [hit for hit in listed if isinstance(hit, LostHit) and hit.heir]

    def _count(self) -> None:
        self.main_action.setEnabled(bool(self._chosen))
        self.main_button.setText(f"Carry over the codes of {counted(len(self._chosen), 'hit')}")

    def _open_sentence(self, place: int) -> None:
        if isinstance(hit := self.list.table.keys[place], LostHit):
            self.reject()
            self._session.open_sentence(hit.sentence)


class AgreementDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, hits: Hits, coder: str = "") -> None:
        super().__init__(parent, "Agreement with a second coder")
        self._project, self._hits, self._working = session.project, hits, Worker(self)
        self._working.failed.connect(self.notice.fail)
        self.coder = choice("Coder", {name: name for name in self._project.codes.coders()})
        choose(self.coder, coder)
        self.figures = TableView("Agreement")
        self.figures.setMaximumHeight(130)
        self.differences = TableView("Differences", several=True, lines=2)
        self.differences.selection_changed.connect(self._enable)
        self._count = label(role="title")
        remove = action(self, "Remove their codes", self._remove, "", "delete-outline")
        top = row(self.coder, STRETCH, icon_button(self.figures.export_action))
        middle = row(self._count, STRETCH, icon_button(self.differences.export_action))
        body = column(top, self.figures, middle, self.differences, grow=self.differences)
        self.lay_out(body, "Take their code for the selected", button(remove), cancel="Close")
        self.resize(*_SIZE)
        self.coder.currentIndexChanged.connect(self._compare)
        self._compare()

    def proceed(self) -> None:
        with self.notice.catching():
            take_theirs(self._project, self.differences.selected_keys)
            self.notice.say(
                "The figures now count these as agreements. Report those that you had before"
            )
            self._compare()

    def _compare(self) -> None:
        self.main_action.setEnabled(False)
        work = partial(coder_agreement, self._project, chosen(self.coder), self._hits)
        self._working.run(work, self._show)

    def _show(self, agreement: CoderAgreement) -> None:
        self.figures.show_table(agreement.table())
        self.differences.show_table(_without_ids(agreement.difference_table()))
        count = counted(len(agreement.differences), "difference")
        self._count.setText(count if agreement.columns else "They have coded none of these hits")
        self._enable()

    def _enable(self) -> None:
        self.main_action.setEnabled(bool(self.differences.selected))

    def _remove(self) -> None:
        with self.notice.catching():
            remove_coder(self._project, chosen(self.coder))
            self.accept()


class CoderDialog(Dialog):
    def __init__(self, parent: QWidget, read: Callable[[str], object]) -> None:
        super().__init__(parent, "Who coded this sheet?")
        self.name, self._read = field("The second coder's name"), read
        hint = label("Their codes are kept under this name, apart from yours.", "muted")
        self.lay_out(column(hint, self.name), "Import")

    def apply(self) -> None:
        if not (name := as_stored(self.name.text())):
            raise WorkbenchError("give the second coder a name")
        self._read(name)


class SheetDialog(Dialog):
    def __init__(
        self, parent: QWidget, sheets: Sequence[str], read: Callable[[str], object]
    ) -> None:
        super().__init__(parent, "Choose a sheet")
        self.sheet, self._read = choice("Sheet", {name: name for name in sheets}), read
        self.lay_out(column(label("Several sheets have hits.", "muted"), self.sheet), "Import")

    def apply(self) -> None:
        self._read(chosen(self.sheet))


def _without_ids(table: Table) -> Table:
    """The last column is for the command line. Here the sentences need its room."""
    return replace(table, columns=table.columns[:-1], rows=[each[:-1] for each in table.rows])
