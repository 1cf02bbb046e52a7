"""The tables of a project file. A released version of them never changes."""

from workbench.core.files import PROJECT_SUFFIX

APPLICATION_ID = int.from_bytes(b"HTag", "big")
VERSION = 1
SUFFIX = PROJECT_SUFFIX
OWN = ""
"""The annotator of the annotations that are trained on. Colleagues have names."""

TABLES = {
    "settings": "id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, value TEXT NOT NULL",
    "sentences": (
        "id INTEGER PRIMARY KEY AUTOINCREMENT, position REAL NOT NULL, words TEXT NOT NULL, "
        "text TEXT NOT NULL, document TEXT NOT NULL, skipped INTEGER NOT NULL DEFAULT 0, "
        "flagged INTEGER NOT NULL DEFAULT 0, note TEXT NOT NULL DEFAULT '', marks TEXT"
    ),
    "sources": (
        "id INTEGER PRIMARY KEY REFERENCES sentences, format TEXT NOT NULL, lines TEXT NOT NULL"
    ),
    "annotations": (
        "id INTEGER PRIMARY KEY AUTOINCREMENT, sentence INTEGER NOT NULL REFERENCES sentences, "
        "annotator TEXT NOT NULL, kind TEXT NOT NULL, tags TEXT NOT NULL, fine_tags TEXT, "
        "first INTEGER, past INTEGER, head INTEGER, name_words TEXT NOT NULL, "
        "settled INTEGER NOT NULL DEFAULT 0, UNIQUE (sentence, annotator)"
    ),
    "runs": (
        "id INTEGER PRIMARY KEY AUTOINCREMENT, lab TEXT NOT NULL, name TEXT NOT NULL, "
        "created TEXT NOT NULL, stamp TEXT NOT NULL, record TEXT NOT NULL"
    ),
    "run_files": (
        "id INTEGER PRIMARY KEY AUTOINCREMENT, run INTEGER NOT NULL REFERENCES runs, "
        "name TEXT NOT NULL, content BLOB NOT NULL, UNIQUE (run, name)"
    ),
}

STATEMENTS = tuple(f"CREATE TABLE {name} ({columns})" for name, columns in TABLES.items())
