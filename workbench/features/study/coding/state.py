"""What a study says of its coding, and what coding adds to its hits."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from workbench.core.arrays import Ints, Mask
from workbench.core.wording import counted
from workbench.services.fields import Coded


@dataclass(frozen=True)
class CodingSettings:
    sample: int = 0  # how many hits to keep at random; 0 is all
    seed: int = 1
    columns: tuple[str, ...] = ()  # in use, besides those in which a hit has a code
    column: str = ""  # the one that the keys code
    discards: tuple[str, ...] = field(default=(), compare=False)
    """The lists of discards that hold. New ones go to the first. By default it is the query's."""

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "CodingSettings":
        lists = {name: tuple(data.get(name, ())) for name in ("columns", "discards")}
        return cls(**{**data, **lists})


@dataclass(frozen=True)
class Attrition:
    """How the hits that were found came down to those that are kept."""

    found: int
    drawn: int  # into the random sample; all that were found if there is none
    discarded: int  # of those drawn
    seed: int

    @property
    def thinned(self) -> int:
        """The hits that the sample leaves out."""
        return self.found - self.drawn

    @property
    def kept(self) -> int:
        return self.drawn - self.discarded

    @property
    def share_drawn(self) -> float:
        return self.drawn / self.found if self.found else 1.0

    def record(self) -> dict[str, int]:
        names = ("found", "drawn", "thinned", "discarded", "kept")
        return {name: getattr(self, name) for name in names}

    def brief(self) -> str:
        """As in “151 found, 100 drawn at random, 12 discarded”. It is empty if all are kept."""
        drawn = f"{self.drawn:,} drawn at random" if self.thinned else ""
        discarded = f"{self.discarded:,} discarded" if self.discarded else ""
        steps = ", ".join(filter(None, (drawn, discarded)))
        return steps and f"{self.found:,} found, {steps}"

    def __str__(self) -> str:
        """The sentences for a paragraph of method."""
        text = f"The query found {counted(self.found, 'hit')}"
        if self.thinned:
            text += f", which were thinned to a random sample of {self.drawn:,} (seed {self.seed})"
        if not self.discarded:
            return f"{text}. None was discarded."
        verb = "was" if self.discarded == 1 else "were"
        return f"{text}. Of these, {self.discarded:,} {verb} discarded, which left {self.kept:,}."


@dataclass(frozen=True, eq=False)
class HitCodes:
    """Each array has an item for each hit."""

    twins: Ints  # 0, or the number of a hit's roles if another was found on the same words
    columns: Mapping[str, Coded]  # by name; the values are in the column's order, then none
    in_use: tuple[str, ...]  # those of the project's columns that belong to this study
    discarded: Mask
    attrition: Attrition
    settings: CodingSettings  # by which the hits were sifted

    def __getitem__(self, rows: Ints | Mask) -> "HitCodes":
        columns = {name: codes[rows] for name, codes in self.columns.items()}
        return replace(
            self, twins=self.twins[rows], columns=columns, discarded=self.discarded[rows]
        )
