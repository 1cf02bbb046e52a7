"""The tables of a project file. Once released, a version of them never changes."""

from collections.abc import Mapping

from workbench.core.files import PROJECT_SUFFIX

APPLICATION_ID = int.from_bytes(b"HTag", "big")
VERSION = 2
SUFFIX = PROJECT_SUFFIX
OWN = ""
"""The annotator of the annotations that are trained on. Colleagues have names."""

# Undo restores rows by id, so no id may be used twice.
_ID = "id INTEGER PRIMARY KEY AUTOINCREMENT"
_ANALYSIS = "kind TEXT NOT NULL, tags TEXT NOT NULL, fine_tags TEXT, spans TEXT NOT NULL"

EDITED_TABLES = {
    "settings": f"{_ID}, name TEXT NOT NULL UNIQUE, value TEXT NOT NULL",
    "documents": f"{_ID}, name TEXT NOT NULL UNIQUE, metadata TEXT NOT NULL",
    "sentences": (
        f"{_ID}, position REAL NOT NULL, words TEXT NOT NULL, "
        "text TEXT NOT NULL, document TEXT NOT NULL, skipped INTEGER NOT NULL DEFAULT 0, "
        "flagged INTEGER NOT NULL DEFAULT 0, note TEXT NOT NULL DEFAULT '', marks TEXT, "
        "metadata TEXT, lemmas TEXT, offsets TEXT"
    ),
    "sources": (
        "id INTEGER PRIMARY KEY REFERENCES sentences, format TEXT NOT NULL, lines TEXT NOT NULL"
    ),
    "annotations": (
        f"{_ID}, sentence INTEGER NOT NULL REFERENCES sentences, annotator TEXT NOT NULL, "
        f"{_ANALYSIS}, name_words TEXT NOT NULL, checked TEXT NOT NULL, origin TEXT NOT NULL, "
        "queue TEXT NOT NULL, settled INTEGER NOT NULL DEFAULT 0, UNIQUE (sentence, annotator)"
    ),
    "runs": (
        f"{_ID}, lab TEXT NOT NULL, name TEXT NOT NULL, "
        "created TEXT NOT NULL, stamp TEXT NOT NULL, record TEXT NOT NULL"
    ),
    "run_files": (
        f"{_ID}, run INTEGER NOT NULL REFERENCES runs, "
        "name TEXT NOT NULL, content BLOB NOT NULL, UNIQUE (run, name)"
    ),
}
"""The user's work, which undo covers."""

TABLES = EDITED_TABLES | {
    "layers": f"{_ID}, model TEXT NOT NULL, created TEXT NOT NULL, stamp TEXT NOT NULL",
    "parses": (
        "layer INTEGER NOT NULL REFERENCES layers, sentence INTEGER NOT NULL, "
        f"wording INTEGER NOT NULL, {_ANALYSIS}, gamma REAL NOT NULL, confidence REAL NOT NULL, "
        "rules_relaxed INTEGER NOT NULL, PRIMARY KEY (layer, sentence)"
    ),
}


def statements(tables: Mapping[str, str]) -> list[str]:
    return [f"CREATE TABLE {name} ({columns})" for name, columns in tables.items()]
