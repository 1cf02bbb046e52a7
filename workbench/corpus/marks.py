"""What a user has fixed of an analysis. A model fills in the rest."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Marks:
    start: int | None = None  # the subject's first word
    end: int | None = None  # its last word + 1
    head: int | None = None
    no_subject: bool = False
    tags: Mapping[int, str] = field(default_factory=dict)  # also tags that the lexicon lacks


NO_MARKS = Marks()
