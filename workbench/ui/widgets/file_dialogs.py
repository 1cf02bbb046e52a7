"""Asking for files. The dialogs open where the user last opened, or last saved."""

import re
from collections.abc import Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from workbench.ui.preferences import preferences
from workbench.ui.widgets.controls import confirmed

_OPENED, _SAVED = "last folder", "last saving folder"


def ask_to_open(
    parent: QWidget, title: str, kinds: Mapping[str, str], several: bool = False
) -> list[Path]:
    """`kinds` gives the suffixes, such as `.txt .docx`, of each kind. Cancelling gives none."""
    dialog = _dialog(parent, title, {**kinds, "All files": ""}, _OPENED)
    modes = QFileDialog.FileMode
    dialog.setFileMode(modes.ExistingFiles if several else modes.ExistingFile)
    return _ask(dialog)


def ask_to_save(
    parent: QWidget, title: str, kinds: Mapping[str, str], name: str, replaces: bool = True
) -> Path | None:
    """`kinds` gives one suffix for each kind. It is added if the user types none.

    The user has agreed to replace a file of that name, unless the caller never `replaces` one.
    """
    dialog = _dialog(parent, title, kinds, _SAVED)
    suffixes = dict(zip(dialog.nameFilters(), kinds.values(), strict=True))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not replaces)
    dialog.selectFile(re.sub(r"\W+", "-", name).strip("-").lower())
    path = next(iter(_ask(dialog)), None)
    if path is None or path.suffix[1:2].isalpha():  # “draft 1.2” has no suffix.
        return path
    # Qt's own default suffix is added after a system's dialog has asked about the bare name.
    suffix = suffixes.get(dialog.selectedNameFilter(), next(iter(kinds.values())))
    path = path.with_name(path.name + suffix)
    question = f"{path.name} exists already. Replace it?"
    return None if replaces and path.exists() and not confirmed(parent, title, question) else path


def ask_for_folder(parent: QWidget, title: str, to_read: bool = False) -> Path | None:
    """A folder to save in, unless it is one `to_read`."""
    dialog = _dialog(parent, title, {}, _OPENED if to_read else _SAVED)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    return next(iter(_ask(dialog)), None)


def _dialog(parent: QWidget, title: str, kinds: Mapping[str, str], folder: str) -> QFileDialog:
    """`folder` names the preference that holds the folder to begin in."""
    dialog = QFileDialog(parent, title, str(preferences().value(folder, str(Path.home()))))
    dialog.setObjectName(folder)
    dialog.setNameFilters(
        [f"{kind} (*{' *'.join(suffixes.split())})" for kind, suffixes in kinds.items()]
    )
    return dialog


def _ask(dialog: QFileDialog) -> list[Path]:
    paths = [Path(name) for name in dialog.selectedFiles()] if dialog.exec() else []
    dialog.deleteLater()
    if paths:
        preferences().setValue(dialog.objectName(), str(paths[0].parent))
    return paths
