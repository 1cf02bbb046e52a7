"""The labels that spans bear: the three of a clause, and those that the user makes."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from string import ascii_lowercase

from workbench.core.errors import WorkbenchError
from workbench.corpus.spans import OBJECT, SUBJECT, VERB

MAX_LABELS = 24
MAX_NAME = 40
COLOURS = ("blue", "orange", "green", "pink", "gold", "sky", "violet", "brown", "olive", "grey")
"""The names of the themes' cycle of colours."""

_NAME = re.compile(r"[^\s\"<>\[\]{}/@#,|]+( [^\s\"<>\[\]{}/@#,|]+)*")


@dataclass(frozen=True)
class Label:
    name: str
    colour: str = COLOURS[0]
    key: str = ""  # a letter, which is pressed with Shift


BUILT_IN = (Label(SUBJECT, "blue", "s"), Label(VERB, "orange", "v"), Label(OBJECT, "green", "o"))


class TreeWork(IntEnum):
    """How much of a tree is shown, which is what accepting one vouches for."""

    NONE = 0
    ARCS = 1  # with the tags and the UPOS
    MORPHOLOGY = 2  # the lemmas and the features too


def check_labels(labels: Sequence[Label]) -> None:
    if len(labels) > MAX_LABELS:
        raise WorkbenchError(f"that makes {len(labels)} labels; the limit is {MAX_LABELS}")
    for place, label in enumerate(labels):
        if not _NAME.fullmatch(label.name) or len(label.name) > MAX_NAME:
            raise WorkbenchError(
                f"“{label.name[: MAX_NAME + 1]}” cannot name a label: use 1 to {MAX_NAME} "
                'characters, without " < > [ ] { } / @ # , or |'
            )
        if label.colour not in COLOURS:
            raise WorkbenchError(f"a label's colour is one of {', '.join(COLOURS)}")
        if label.key and not (len(label.key) == 1 and "a" <= label.key <= "z"):
            raise WorkbenchError("a label's key is one letter from A to Z")
        for other in labels[:place]:
            if other.name == label.name:
                raise WorkbenchError(f"there is a label “{label.name}” already")
            if label.key and other.key == label.key:
                raise WorkbenchError(f"the key {label.key.upper()} is that of “{other.name}”")


def new_label(name: str, others: Sequence[Label]) -> Label:
    """With the colour that is used least, and a free key: if it can be, one of its letters."""
    colours, keys = [other.colour for other in others], {other.key for other in others}
    letters = name and name.lower() + ascii_lowercase
    free = (key for key in letters if key in ascii_lowercase and key not in keys)
    return Label(name, min(COLOURS, key=colours.count), next(free, ""))


def captions(names: Iterable[str]) -> dict[str, str]:
    """What is written at each label's bracket: S, V, O, or enough of a name to tell it apart."""
    short = {label.name: label.name[0].upper() for label in BUILT_IN}
    own = [name for name in names if name not in short]
    for name in own:
        starts = (name[:length] for length in range(5 if len(name) <= 5 else 4, len(name)))
        apart = (s for s in starts if not any(o != name and o.startswith(s) for o in own))
        short[name] = next(apart, name).strip()
    return short
