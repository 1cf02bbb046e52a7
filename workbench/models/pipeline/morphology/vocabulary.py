"""The numbers of endings, edits, features and bundles. None changes, so weights stay valid."""

import functools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.models.linear.templates import MAX_TERMS, RESERVED_TERMS, NameList, NameLists
from workbench.models.pipeline.morphology.readings import Readings
from workbench.models.pipeline.subject.spelling import RARE, with_recurring

UNSEEN, NO_VALUE = 0, 1
"""The first two bundles, and the first two values: nothing is known, and it is known to be none."""
NOTHING_SHARED, AGREES, FIRST_CLASH = range(3)
ENDING_COLUMNS = ("suffix4", "suffix5", "inner2", "inner3", "inner5")
_NO_FEATURES = ("(unseen)", "")


def pairs_of(feats: str) -> dict[str, str]:
    """Each of a bundle's features, such as Case, with its pair, such as Case=Nom."""
    return {pair.partition("=")[0]: pair for pair in feats.split("|") if "=" in pair}


def endings_of(lower: str) -> tuple[str, ...]:
    """The values of `ENDING_COLUMNS`."""
    return lower[-4:], lower[-5:], lower[-5:-2], lower[-6:-3], lower[-8:-5]


@dataclass(frozen=True, eq=False)
class MorphologyVocabulary:
    endings: Sequence[str] = RESERVED_TERMS
    edits: Sequence[str] = RESERVED_TERMS
    bundles: Sequence[str] = _NO_FEATURES  # each is all the features of some word

    def including(self, readings: Readings) -> "MorphologyVocabulary":
        """With every bundle of these readings, and the endings and edits that words share."""
        words = dict.fromkeys(readings.lower(reading.word) for reading in readings.counts)
        endings = Counter(ending for word in words for ending in dict.fromkeys(endings_of(word)))
        edits = Counter[str]()
        for (_, edit), count in readings.edit_counts.items():
            edits[str(edit)] += count
        bundles = (reading.feats for reading in readings.counts if reading.feats)
        return MorphologyVocabulary(
            with_recurring(self.endings, endings),
            with_recurring(self.edits, edits),
            list(dict.fromkeys((*self.bundles, *bundles)))[:MAX_TERMS],
        )

    def ending_number(self, ending: str) -> int:
        return self._numbers[NameList.ENDINGS].get(ending, RARE)

    def edit_number(self, edit: object) -> int:
        return self._numbers[NameList.EDITS].get(str(edit), RARE)

    def bundle_number(self, feats: str | None) -> int:
        return UNSEEN if feats is None else self._numbers[NameList.BUNDLES].get(feats, UNSEEN)

    @functools.cached_property
    def values(self) -> list[str]:
        """Every pair such as Case=Nom, after the names of `UNSEEN` and `NO_VALUE`."""
        pairs = (pair for bundle in self.bundles for pair in pairs_of(bundle).values())
        return ["unseen", "none", *dict.fromkeys(pairs)]

    @functools.cached_property
    def features(self) -> dict[str, list[int]]:
        """The numbers of each feature's values, of which the first is `NO_VALUE`."""
        features: dict[str, list[int]] = {}
        for number, pair in enumerate(self.values):
            for feature in pairs_of(pair):
                features.setdefault(feature, [NO_VALUE]).append(number)
        return features

    @functools.cached_property
    def bundle_values(self) -> NDArray[np.int32]:
        """By bundle and feature: the number of its value."""
        numbers = {pair: number for number, pair in enumerate(self.values)}
        values = np.full((len(self.bundles), len(self.features)), NO_VALUE, np.int32)
        places = {feature: place for place, feature in enumerate(self.features)}
        for row, bundle in zip(values, self.bundles, strict=True):
            for feature, pair in pairs_of(bundle).items():
                row[places[feature]] = numbers[pair]
        values[UNSEEN] = UNSEEN
        return values

    @functools.cached_property
    def name_lists(self) -> NameLists:
        clashes = (f"another {feature}" for feature in self.features)
        return {
            NameList.ENDINGS: self.endings,
            NameList.EDITS: self.edits,
            NameList.BUNDLES: [bundle or "none" for bundle in self.bundles],
            NameList.VALUES: self.values,
            NameList.AGREEMENTS: ["no feature in common", "agreement", *clashes],
        }

    @functools.cached_property
    def _numbers(self) -> dict[NameList, dict[str, int]]:
        lists = {
            NameList.ENDINGS: self.endings,
            NameList.EDITS: self.edits,
            NameList.BUNDLES: self.bundles,
        }
        return {key: {name: n for n, name in enumerate(names)} for key, names in lists.items()}
