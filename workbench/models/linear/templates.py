"""The template language. A template lists up to four features, and an input gives each a value.

    head.tag                the tag of the word in the slot `head`
    head-1.word             the word before it
    head.parent.tag         the tag of the word that its pointer `parent` leads to
    distance(head,verb)     a measure of two words
    phrases(head,verb)/2    an outline, cut to its nearest two landmarks
    label                   a value that belongs to no word

Each stage says which slots, pointers, attributes and measures it has.
"""

import itertools
import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from workbench.core.compiled import kernel
from workbench.models.linear import hashing
from workbench.models.linear.names import Atom, Basis, Route

RESERVED_TERMS = ("(none)", "(rare)")
"""The first terms of every model: the one beyond the sentence, and the one for unlisted terms."""
MAX_TERMS = 2**16

SIZES = (0, 1, 2, 3, 4, 6, 9, 14, 22)
"""The least number in each band of lengths."""
SIZE_NAMES = (
    *(f"{a}" if b == a + 1 else f"{a}–{b - 1}" for a, b in itertools.pairwise(SIZES)),
    f"{SIZES[-1]}+",
)
MOST_COUNTED = 3
COUNT_NAMES = (*map(str, range(MOST_COUNTED)), f"{MOST_COUNTED}+")

_FULL_DEPTH = 4  # The landmarks of an outline have four bits each, and so fill a value.
_STEP = r"\w+(?:[-+][12])?"
_ROUTE = rf"{_STEP}(?:\.{_STEP})*"
_RUN = 128  # rows of a matrix that stay in the processor's cache while each feature is read
_FEATURE = re.compile(
    rf"(?:(?P<route>{_ROUTE})\.)?(?P<attribute>\w+)"
    rf"(?(route)|(?:\((?P<first>{_ROUTE}),(?P<second>{_ROUTE})\))?)(?:/(?P<depth>[1-4]))?"
)
_NEIGHBOURS = {-2: "second previous ", -1: "previous ", 1: "next ", 2: "second next "}


class NameList(Enum):
    """Values that each model numbers for itself."""

    TERMS = auto()  # words, affixes and shapes
    TAG_SETS = auto()  # the terms that list a word's candidate tags
    TAGS = auto()
    FINE_TAGS = auto()
    RELATIONS = auto()
    GLOSSES = auto()
    ENDINGS = auto()  # longer than those among the terms
    EDITS = auto()  # from a word to its lemma
    BUNDLES = auto()  # all a word's features, such as Case=Nom|Number=Sing
    VALUES = auto()  # of single features
    AGREEMENTS = auto()  # of two bundles


NameLists: TypeAlias = Mapping[NameList, Sequence[str]]


@dataclass(frozen=True)
class Outline:
    """Values that pack up to four landmarks, with the nearest in the lowest four bits."""

    landmarks: Sequence[str]
    backwards: bool = False  # whether the nearest landmark is the last in the sentence

    def unpacked(self, value: int) -> tuple[str, ...]:
        """The landmarks' names, with the nearest first."""
        digits = [digit for shift in range(0, 16, 4) if (digit := value >> shift & 15)]
        return tuple(_name_in(self.landmarks, digit) for digit in digits)

    def spell(self, value: int, depth: int) -> str:
        names = list(self.unpacked(value))
        if len(names) == depth:
            names.append("…")
        return f"({' · '.join(names[::-1] if self.backwards else names)})" if names else "none"


class Attribute(NamedTuple):
    """Something that can be read of a word, or of a pair of words."""

    label: str  # as users read it
    values: NameList | Outline | tuple[str, ...]  # how its numbers are named
    structural: bool = False  # whether it looks past single words and tags

    @property
    def is_term(self) -> bool:
        return self.values in (NameList.TERMS, NameList.TAG_SETS, NameList.ENDINGS)


class Feature(NamedTuple):
    attribute: str
    places: tuple[Route, ...]  # one for a word's attribute, two for a measure, none for a value
    depth: int  # how many landmarks of an outline are read

    @classmethod
    def parse(cls, text: str) -> "Feature":
        if not (match := _FEATURE.fullmatch(text)):
            raise ValueError(f"“{text}” is not a feature")
        routes = filter(None, match.group("route", "first", "second"))
        places = tuple(tuple(map(_step, re.findall(r"[-+]?\w+", route))) for route in routes)
        return cls(match["attribute"], places, int(match["depth"] or _FULL_DEPTH))


class Templates(ABC):
    """A layer's templates, parsed and checked. A subclass knows where their features are found.

    Raises `ValueError` for a template that is malformed, or that names something unknown.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        if len(texts) > hashing.MAX_TEMPLATES:
            raise ValueError("there are too many templates")
        self.texts = list(texts)
        parsed = {text: Feature.parse(text) for text in dict.fromkeys(" ".join(texts).split())}
        self.features = [[parsed[feature] for feature in text.split()] for text in texts]
        self.attributes: dict[Feature, Attribute] = {}
        self.offsets: list[int] = []  # by feature
        for feature in dict.fromkeys(parsed.values()):
            try:
                self.attributes[feature], offset = self._resolve(feature)
            except KeyError as error:
                raise ValueError(f"a feature names {error}, which is unknown") from error
            self.offsets.append(offset)
        numbers = {feature: number for number, feature in enumerate(self.attributes)}
        self.forms = np.zeros((len(texts), 1 + hashing.MAX_FEATURES), np.int64)
        for form, text, features in zip(self.forms, texts, self.features, strict=True):
            if not self._fit_a_key(features):
                raise ValueError(f"the features of “{text}” do not fit in a key")
            form[0] = hashing.key_mask([4 * feature.depth for feature in features])
            form[1 : 1 + len(features)] = [numbers[feature] for feature in features]

    @abstractmethod
    def _resolve(self, feature: Feature) -> tuple[Attribute, int]:
        """The feature's attribute with its place in the label, and its offset in a row of values.

        It is called once for each feature.
        """

    @abstractmethod
    def columns(
        self, values: NDArray[np.uint16], rows: NDArray[np.int64] | None
    ) -> NDArray[np.uint16]:
        """By feature: its value in each of these rows of `values`, or in all."""

    def _fit_a_key(self, features: Sequence[Feature]) -> bool:
        if len(features) == hashing.MAX_FEATURES:
            last = self.attributes[features[-1]]
            return not (last.is_term or isinstance(last.values, Outline))
        return 0 < len(features) < hashing.MAX_FEATURES

    def describe(
        self, keys: NDArray[np.int64], lists: NameLists
    ) -> Iterator[tuple[tuple[Atom, ...], str, str]]:
        """For each of these sorted keys: the fields of a `WeightName` that follow its output."""
        templates, values = hashing.unpack(keys)
        known = defaultdict[Feature, dict[int, Atom]](dict)  # Templates share their features.
        for template in dict.fromkeys(templates.tolist()):
            atoms, texts, columns = [], [], values[templates == template].T.tolist()
            for feature, numbers in zip(self.features[template], columns, strict=False):
                by_number = known[feature]
                for number in set(numbers).difference(by_number):
                    by_number[number] = self._atom(lists, feature, number)
                atoms.append(list(map(by_number.__getitem__, numbers)))
                texts.append([atom.text for atom in atoms[-1]])
            joined = map(", ".join, zip(*texts, strict=True))
            yield from zip(zip(*atoms, strict=True), itertools.repeat(self.texts[template]), joined)

    def _atom(self, lists: NameLists, feature: Feature, number: int) -> Atom:
        label, values, structural = attribute = self.attributes[feature]
        landmarks = None
        if isinstance(values, Outline):
            value, structural = values.spell(number, feature.depth), True
            landmarks = values.unpacked(number)
        else:
            value = _name_in(lists[values] if isinstance(values, NameList) else values, number)
        if attribute.is_term and number >= len(RESERVED_TERMS):
            text, basis = f"{label} “{value}”", Basis.WORDS
        else:
            text, basis = f"{label} {value}".strip(), Basis.STRUCTURE if structural else Basis.TAGS
        return Atom(feature.places, feature.attribute, value, text, basis, landmarks)


class MatrixTemplates(Templates):
    """Templates over a matrix that already holds every value, with a column for each attribute.

    A column is named as a template names it, and a shift reads the same column of another row.
    """

    def __init__(self, texts: Sequence[str], columns: Mapping[str, Attribute], reach: int) -> None:
        """`reach` is how many rows lie on either side of any row that will be read."""
        self._columns, self._reach = columns, reach
        super().__init__(texts)

    def columns(
        self, values: NDArray[np.uint16], rows: NDArray[np.int64] | None
    ) -> NDArray[np.uint16]:
        rows = np.arange(len(values)) if rows is None else rows
        return _cells(values.reshape(-1), rows * values.shape[1], np.array(self.offsets))

    def _resolve(self, feature: Feature) -> tuple[Attribute, int]:
        steps = list(itertools.chain(*feature.places))
        shift = steps.pop() if steps and isinstance(steps[-1], int) else 0
        if len(feature.places) > 1 or abs(int(shift)) > self._reach:
            raise ValueError(f"the feature {feature.attribute} lies outside the matrix")
        attribute = self._columns[name := ".".join(map(str, (*steps, feature.attribute)))]
        offset = list(self._columns).index(name) + int(shift) * len(self._columns)
        return attribute._replace(label=_NEIGHBOURS.get(int(shift), "") + attribute.label), offset


@kernel
def _cells(
    flat: NDArray[np.uint16], places: NDArray[np.int64], offsets: NDArray[np.int64]
) -> NDArray[np.uint16]:
    cells = np.empty((len(offsets), len(places)), np.uint16)
    for low in range(0, len(places), _RUN):
        for feature in range(len(offsets)):
            for place in range(low, min(low + _RUN, len(places))):
                cells[feature, np.uint64(place)] = flat[
                    np.uint64(places[np.uint64(place)] + offsets[feature])
                ]
    return cells


def _step(text: str) -> str | int:
    return int(text) if text[0] in "-+" else text


def _name_in(names: Sequence[str], number: int) -> str:
    """A model file may hold keys whose values have no name."""
    return names[number] if number < len(names) else "?"
