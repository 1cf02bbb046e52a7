"""Where shipped files lie, and where the user's own go."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries these folders inside the package; a checkout has them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent

RESOURCES = _ROOT / "resources"
DATA = _ROOT / "data"
DOCS = _ROOT / "docs"


def user_folder() -> Path:
    """The folder for the sample project, preferences and the log. It may not exist yet."""
    chosen = os.environ.get("HYPERTAG_HOME")
    return Path(chosen) if chosen else platformdirs.user_data_path("hypertag", appauthor=False)
