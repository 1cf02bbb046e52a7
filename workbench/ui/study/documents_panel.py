"""The Documents tab: their fields, which are edited here, and the subcorpora made from them."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from workbench.features.study.field_views import document_table
from workbench.features.study.index import Index
from workbench.features.study.join_keys import JoinKey
from workbench.features.study.table_join import Joined, UnclearKeyError, join_table
from workbench.formats.inputs import Choices
from workbench.services.fields import DOCUMENT
from workbench.services.subcorpora import Subcorpus
from workbench.ui.panel import Panel
from workbench.ui.session import Session
from workbench.ui.study.field_dialog import edit_documents
from workbench.ui.study.key_dialog import KeyDialog
from workbench.ui.study.subcorpus_dialog import SubcorpusDialog
from workbench.ui.subcorpus_choice import SubcorpusChoice
from workbench.ui.widgets.cards import Card
from workbench.ui.widgets.controls import STRETCH, action, button, column, field, icon_button, row
from workbench.ui.widgets.file_dialogs import ask_to_open
from workbench.ui.widgets.table_view import TableView


class DocumentsPanel(Panel):
    def __init__(self, session: Session, scope: SubcorpusChoice) -> None:
        super().__init__(session)
        self._scope = scope
        self._index: Index | None = None
        self._key_choice: tuple[Sequence[JoinKey], Callable[[JoinKey], None]] | None = None
        self._listing, self._joining = self.worker(), self.worker("Joining the table")
        self.search = field("Find documents", "magnify")
        self.search.setClearButtonEnabled(True)
        self.search.setMinimumWidth(260)
        self.view = self.focus_target = TableView("Documents", several=True, wide_column=-1)
        self.set_action = action(self, "Set a field…", self._set_field, "", "tag-outline")
        self.join_action = action(self, "&Join a table…", self._join, "", "table-arrow-left")
        self._other_sheet = action(self, "Join another sheet…", self._ask_for_key)
        self.new_action = action(self, "&New subcorpus…", self._new, "", "filter-plus-outline")
        self.edit_action = action(self, "&Edit subcorpus…", self._edit, "", "filter-cog-outline")
        buttons = map(
            button, (self.set_action, self.join_action, self.new_action, self.edit_action)
        )
        controls = row(self.search, STRETCH, *buttons, icon_button(self.view.export_action))
        self.setLayout(column(Card("", column(controls, self.notice, self.view, grow=self.view))))
        self.search.textChanged.connect(self.invalidate)
        self.view.cell_opened.connect(self._open)
        scope.changed.connect(self._follow_scope)
        self._follow_scope()

    def show_index(self, index: Index) -> None:
        self._index = index
        self._follow_scope()

    def refresh(self) -> None:
        if self._index is not None:
            table = partial(document_table, self._index, self._scope.subcorpus, self.search.text())
            self._listing.run(table, self.view.show_table)

    def _follow_scope(self) -> None:
        for command in self.set_action, self.new_action:
            command.setEnabled(self._index is not None)
        self.edit_action.setEnabled(self._index is not None and self._scope.subcorpus is not None)
        self.invalidate()

    def _open(self, place: int) -> None:
        if self._index is not None:
            name = str(self.view.table.keys[place])
            ids = self._index.ids[self._index.fields.documents.having(name)]
            self.session.show_sentences(name, ids.tolist())

    def _set_field(self) -> None:
        """Set a field of the selected documents or, if none is selected, of all listed."""
        names = self.view.selected_keys or self.view.table.keys
        if self._index is not None and names:
            edit_documents(self, self._index.fields, list(map(str, names)))

    def _join(self) -> None:
        kinds = {"Tables": ".csv .tsv .txt .xlsx .xls .ods"}
        for path in ask_to_open(self, "A table with a row for each document or speaker", kinds):
            self.reveal()
            self._join_by(path)

    def _join_by(self, path: Path, key: JoinKey | None = None) -> None:
        choices, option = (Choices(sheet=key.sheet), key.option) if key else (Choices(), "")
        project = self.project

        def join() -> Joined | UnclearKeyError:
            try:
                return join_table(project, path, choices, option)
            except UnclearKeyError as unclear:
                return unclear

        self.notice.clear()
        self.session.edit(self._joining, join, partial(self._tell, path))

    def _tell(self, path: Path, outcome: Joined | UnclearKeyError) -> None:
        keys = outcome.other_sheets if isinstance(outcome, Joined) else outcome.keys
        self._key_choice = keys, partial(self._join_by, path)
        if isinstance(outcome, Joined):
            remedy = self._other_sheet if keys else None
            self.notice.say(str(outcome), "good" if outcome.is_complete else "warning", remedy)
        else:
            self._ask_for_key()

    def _ask_for_key(self) -> None:
        if self._key_choice:
            KeyDialog(self, *self._key_choice).open()

    def _new(self) -> None:
        names = tuple(self.view.selected_keys) if self.isVisible() else ()
        self._ask(Subcorpus("", {DOCUMENT: names} if len(names) > 1 else {}))

    def _edit(self) -> None:
        if self._scope.subcorpus is not None:
            self._ask(self._scope.subcorpus)

    def _ask(self, start: Subcorpus) -> None:
        if self._index is not None:
            dialog = SubcorpusDialog(self, self._index, start)
            dialog.saved.connect(self._scope.choose)
            dialog.open()
