"""The tables of a project file. Once released, a version of them never changes."""

from collections.abc import Mapping

from workbench.core.files import PROJECT_SUFFIX

APPLICATION_ID = int.from_bytes(b"HTag", "big")
VERSION = 3
SUFFIX = PROJECT_SUFFIX
OWN = ""
"""The annotator of the annotations that are trained on. Colleagues have names."""

_SENTENCE = "sentence INTEGER NOT NULL REFERENCES sentences"
_ANALYSIS = (
    "kind TEXT NOT NULL, tags TEXT NOT NULL, fine_tags TEXT, spans TEXT NOT NULL, lemmas TEXT, "
    "upos TEXT, xpos TEXT, feats TEXT, governors TEXT, relations TEXT"
)


def _table(columns: str, unique: str = "", key: str = "AUTOINCREMENT") -> str:
    """Undo restores rows by id, so no id is used twice. Every row carries its own checksum."""
    constraint = f", UNIQUE ({unique})" if unique else ""
    return f"id INTEGER PRIMARY KEY {key}, checksum INTEGER, {columns}{constraint}"


EDITED_TABLES = {
    "settings": _table("name TEXT NOT NULL, value TEXT NOT NULL", unique="name"),
    "documents": _table(
        "name TEXT NOT NULL, metadata TEXT NOT NULL, source_path TEXT NOT NULL DEFAULT ''",
        unique="name",
    ),
    "sentences": _table(
        "position REAL NOT NULL, words TEXT NOT NULL, text TEXT NOT NULL, document TEXT NOT NULL, "
        "skipped INTEGER NOT NULL DEFAULT 0, flagged INTEGER NOT NULL DEFAULT 0, "
        "note TEXT NOT NULL DEFAULT '', marks TEXT, metadata TEXT, offsets TEXT"
    ),
    "sources": _table("format TEXT NOT NULL, lines TEXT NOT NULL", key="REFERENCES sentences"),
    "annotations": _table(
        f"{_SENTENCE}, annotator TEXT NOT NULL, {_ANALYSIS}, name_words TEXT NOT NULL, "
        "checked TEXT NOT NULL, origin TEXT NOT NULL, queue TEXT NOT NULL, "
        "settled INTEGER NOT NULL DEFAULT 0",
        unique="sentence, annotator",
    ),
    # A code belongs to the words of a hit, and not to a query or an analysis, so it outlives both.
    "codes": _table(
        f"{_SENTENCE}, words TEXT NOT NULL, variable TEXT NOT NULL, coder TEXT NOT NULL, "
        "value TEXT NOT NULL",
        unique="sentence, words, variable, coder",
    ),
    "runs": _table(
        "lab TEXT NOT NULL, name TEXT NOT NULL, created TEXT NOT NULL, stamp TEXT NOT NULL, "
        "record TEXT NOT NULL"
    ),
    "run_files": _table(
        "run INTEGER NOT NULL REFERENCES runs, name TEXT NOT NULL, content BLOB NOT NULL",
        unique="run, name",
    ),
}
"""The user's work, which undo covers."""

TABLES = EDITED_TABLES | {
    # A layer with a name is another parser's. It cannot be made again, so it is never pruned.
    "layers": _table(
        "name TEXT, model TEXT NOT NULL, created TEXT NOT NULL, stamp TEXT NOT NULL", unique="name"
    ),
    "parses": _table(
        "layer INTEGER NOT NULL REFERENCES layers, sentence INTEGER NOT NULL, "
        f"wording INTEGER NOT NULL, {_ANALYSIS}, gamma REAL, confidence REAL, "
        "rules_relaxed INTEGER NOT NULL, probabilities TEXT",
        unique="layer, sentence",
        key="",
    ),
}


def statements(tables: Mapping[str, str]) -> list[str]:
    return [f"CREATE TABLE {name} ({columns})" for name, columns in tables.items()]
