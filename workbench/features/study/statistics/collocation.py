"""What the four ways to find collocates have in common: their settings, words and slot."""

from dataclasses import dataclass
from enum import StrEnum

from workbench.core.arrays import Ints
from workbench.core.errors import WorkbenchError
from workbench.features.study.hits import Hits
from workbench.features.study.index import Index
from workbench.features.study.statistics.attraction import LOG_DICE
from workbench.services.fields import Coded


class Method(StrEnum):
    WINDOW = "window"
    RELATION = "relation"
    SIMPLE = "simple collexemes"
    DISTINCTIVE = "distinctive collexemes"


@dataclass(frozen=True)
class CollocateSettings:
    before: int = 4  # words
    after: int = 4
    lemmas: bool = False
    measure: str = LOG_DICE.name  # One that the method lacks gives way to its first.
    least: int = 2  # occurrences near a hit, or in its slot
    method: str = Method.WINDOW
    slot: str | None = None  # a named word of the query; by default, the hit's head
    relation: str | None = None  # the one that is listed in full; by default, the best of each
    by: str | None = None  # the variable whose values are the constructions to tell apart
    first: str | None = None  # by default, its two commonest values
    second: str | None = None

    @property
    def unit_title(self) -> str:
        return "Lemma" if self.lemmas else "Word"

    @property
    def slot_title(self) -> str:
        return self.slot or "the hit's head"

    @property
    def how_often(self) -> str:
        return "at least once" if self.least == 1 else f"at least {self.least} times"


def units(index: Index, lemmas: bool) -> Coded:
    return index.lemmas if lemmas else index.folded_forms


def slot_of(hits: Hits, settings: CollocateSettings) -> Ints:
    """The position of the slot's word in each hit, or -1."""
    if settings.slot is not None and settings.slot not in hits.parts:
        raise WorkbenchError(f"the query names no word “{settings.slot}”")
    positions = hits.heads if settings.slot is None else hits.parts[settings.slot]
    if len(hits) and (positions < 0).all():
        raise WorkbenchError(
            'no hit has a word there; name the one that you mean, as v is in "to" v:[tag="VERB"]'
        )
    return positions
