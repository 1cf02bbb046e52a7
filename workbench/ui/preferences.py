"""What the window remembers between launches."""

from pathlib import Path
from typing import cast

from PySide6.QtCore import QSettings

from workbench.core.paths import user_folder

_RECENT = 8


def preferences() -> QSettings:
    return QSettings(str(user_folder() / "preferences.ini"), QSettings.Format.IniFormat)


def recent_projects() -> list[Path]:
    """Those that still exist, the latest first."""
    stored = preferences().value("recent projects", [], list)
    return [Path(name) for name in cast(list[str], stored) if Path(name).is_file()]


def remember_project(path: Path) -> None:
    paths = dict.fromkeys([path.resolve(), *recent_projects()])
    preferences().setValue("recent projects", list(map(str, paths))[:_RECENT])
