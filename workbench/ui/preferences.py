"""What the window remembers between launches."""

from PySide6.QtCore import QSettings

from workbench.paths import user_folder


def preferences() -> QSettings:
    return QSettings(str(user_folder() / "preferences.ini"), QSettings.Format.IniFormat)
