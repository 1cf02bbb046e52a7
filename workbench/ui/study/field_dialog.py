"""Giving many documents or sentences one value of a field."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCompleter

from workbench.core.wording import counted
from workbench.features.study.field_edits import field_name, set_document_field, set_sentence_field
from workbench.languages.alphabet import alphabetical
from workbench.services.fields import Coded, Fields
from workbench.ui.panel import Panel
from workbench.ui.widgets.controls import column, field, form
from workbench.ui.widgets.dialog import Dialog

_SUGGESTED = 200


def edit_documents(panel: Panel, fields: Fields, names: Sequence[str]) -> None:
    edit = partial(set_document_field, panel.project, names)
    FieldDialog(panel, counted(len(names), "document"), fields.of_documents, edit).open()


def edit_sentences(panel: Panel, fields: Fields, ids: Sequence[int]) -> None:
    edit = partial(set_sentence_field, panel.project, ids)
    FieldDialog(panel, counted(len(ids), "sentence"), fields.of_sentences, edit).open()


class FieldDialog(Dialog):
    def __init__(
        self, panel: Panel, items: str, known: Mapping[str, Coded], edit: Callable[[str, str], None]
    ) -> None:
        super().__init__(panel, f"Set a field of {items}")
        self._panel, self._items, self._known, self._edit = panel, items, known, edit
        self.name = field("A name, such as genre")
        self.value = field("Leave it empty to remove the field")
        self.name.setCompleter(self._completer(list(known)))
        self.name.textChanged.connect(self._suggest_values)
        self.setMinimumWidth(460)
        self.lay_out(column(form({"Field": self.name, "Value": self.value})), "Set")

    def apply(self) -> None:
        name, session = field_name(self.name.text()), self._panel.session
        worker, said = self._panel.worker("Setting the field"), f"Set {name} of {self._items}"
        worker.ended.connect(worker.deleteLater)
        session.edit(
            worker, partial(self._edit, name, self.value.text()), lambda _: session.say(said)
        )

    def _suggest_values(self, name: str) -> None:
        values = self._known[name].values[:_SUGGESTED] if name in self._known else []
        key = alphabetical(self._panel.project.language)
        self.value.setCompleter(self._completer(sorted(filter(None, values), key=key)))

    def _completer(self, texts: list[str]) -> QCompleter:
        completer = QCompleter(texts, self)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        return completer
