"""What a project announces after each edit."""

from dataclasses import dataclass
from enum import Enum, auto


class Topic(Enum):
    SENTENCES = auto()  # which there are, their order and their words
    ANNOTATIONS = auto()
    NOTES = auto()  # marks, flags, skips and notes: nothing that is trained on
    COLLEAGUES = auto()
    METADATA = auto()
    LABELS = auto()
    PARSES = auto()
    SUBCORPORA = auto()
    STUDIES = auto()  # saved studies, and the samples that correct their counts
    CODES = auto()  # coded columns, their codes, and discarded hits
    RULES = auto()
    REJECTIONS = auto()
    TAGSET = auto()
    LEXICON = auto()
    RUNS = auto()
    PARSING_MODEL = auto()  # which model is in use
    LEARNING = auto()  # whether it learns in the background


@dataclass(frozen=True)
class Change:
    label: str  # follows “Undo” in the menu
    topics: frozenset[Topic]
    sentence: int | None = None  # set if the edit concerns this one sentence
    bulky: bool = False  # undoing it may take too long for a GUI thread
