"""Numbers as people write them in a field, and ranges of them."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from workbench.core.arrays import Floats, Mask

_UNKNOWN = frozenset(
    ["", "na", "n/a", "n.a.", "#n/a", "nan", "null", "none", "unknown", "?", "-", "–", "—", "."]
)
# A leading zero marks an identifier, as in 007, and so do more digits than a float can hold.
_NUMBER = re.compile(r"[+-]?(?:(?:0|[1-9]\d{0,14})(?:\.\d+)?|\.\d+)(?:[eE][+-]\d\d?)?")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")
_RANGE = re.compile(r"(.*?)\.\.(.*)|(.*?\d)\s*[-–](.+)")
_SPACE_IN_DIGITS = re.compile(r"(?<=\d)\s(?=\d{3}(?!\d))")


class WrittenNumber(float):
    """A cell that sorts as a number, and is shown as it was written."""

    text: str

    def __new__(cls, number: float, text: str) -> Self:
        cell = super().__new__(cls, number)
        cell.text = text
        return cell

    def __str__(self) -> str:
        return self.text


def read_numbers(texts: Sequence[str]) -> Floats | None:
    """The number that each text is, or NaN for one such as “NA”. `None` if they are not numbers.

    Commas set off thousands if all of them could, and are otherwise decimal commas.
    """
    has_thousands = all(_THOUSANDS.fullmatch(text.strip()) for text in texts if "," in text)
    numbers = np.full(len(texts), np.nan)
    for place, text in enumerate(texts):
        if (text := text.strip()).casefold() in _UNKNOWN:
            continue
        plain = _SPACE_IN_DIGITS.sub("", text).replace("−", "-")
        plain = plain.replace(",", "" if has_thousands else ".")
        if not _NUMBER.fullmatch(plain):
            return None
        numbers[place] = float(plain)
    return None if np.isnan(numbers).all() else numbers


def read_number(text: str) -> float | None:
    numbers = read_numbers([text])
    return None if numbers is None else float(numbers[0])


def not_numbers(texts: Sequence[str]) -> list[str]:
    """The texts that are neither a number nor a mark of a missing one."""
    return [t for t in texts if t.strip().casefold() not in _UNKNOWN and read_number(t) is None]


def written(number: float) -> str:
    """The number with a decimal point only if it needs one. NaN is empty."""
    return "" if math.isnan(number) else f"{number + 0.0:.15g}"


@dataclass(frozen=True)
class Range:
    """The numbers from `least` to `most`, both included. Either end may be open."""

    least: float | None = None
    most: float | None = None

    def __str__(self) -> str:
        if self.least is None:
            return "any number" if self.most is None else f"at most {written(self.most)}"
        if self.most is None:
            return f"at least {written(self.least)}"
        return f"from {written(self.least)} to {written(self.most)}"

    @classmethod
    def read(cls, text: str) -> "Range | None":
        """The range written as `20..39`, `20-39`, `20..` or `..39`, or `None` if it is none."""
        if not (found := _RANGE.fullmatch(text.strip())):
            return None
        typed = [end.strip() for end in found.groups() if end is not None]
        least, most = ends = [read_number(end) if end else None for end in typed]
        is_read = all(end is not None or not own for end, own in zip(ends, typed, strict=True))
        return cls(least, most) if is_read and any(typed) else None

    @property
    def is_backwards(self) -> bool:
        return self.least is not None and self.most is not None and self.least > self.most

    def holds(self, numbers: Floats) -> Mask:
        """A missing number lies in no range."""
        least = -math.inf if self.least is None else self.least
        return (numbers >= least) & (numbers <= (math.inf if self.most is None else self.most))
