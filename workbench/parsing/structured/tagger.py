"""How well each candidate tag suits its context. The lattice takes only those that come close."""

import numpy as np
from numpy.typing import NDArray

from workbench.compiled import kernel
from workbench.parsing.structured.links import Choices, Links, weigh
from workbench.parsing.structured.sheet import (
    COST_UNIT,
    COSTS,
    GUESS,
    OPTIONS,
    TAGS,
    WIDTH,
    describe_surroundings,
)

LEXICON_WEIGHT = 0.7
"""Of the log of a tag's share in the lexicon."""

_GIVEN = OPTIONS - 1
_GIVEN_COST = 7_000  # of a tag that the lexicon lacks


@kernel
def add_given_tags(
    sheet: NDArray[np.uint16], rows: NDArray[np.int64], tags: NDArray[np.int64]
) -> None:
    """Make candidates of these fine tags, where they are not."""
    for index, row in enumerate(rows):
        listed = False
        for option in range(_GIVEN):
            listed |= sheet[row, TAGS + option] == tags[index]
        if not listed:
            sheet[row, TAGS + _GIVEN], sheet[row, COSTS + _GIVEN] = tags[index], _GIVEN_COST


@kernel
def describe_sentences(
    sheet: NDArray[np.uint16], bounds: NDArray[np.int64], landmarks: NDArray[np.int64]
) -> None:
    for sentence in range(len(bounds)):
        describe_surroundings(sheet, bounds[sentence, 0], bounds[sentence, 1], landmarks)


@kernel
def guess_tags(links: Links, sheet: NDArray[np.uint16]) -> NDArray[np.float32]:
    """Each candidate's score beside that of the best, which becomes the word's guess."""
    facts, count = sheet.reshape(-1), len(links.templates)
    scores = np.full((len(sheet), OPTIONS), -np.inf, np.float32)
    guesses = np.empty(len(sheet), np.uint16)
    for row in range(len(sheet)):
        best = 0
        scores[row, 0] = 0
        if sheet[row, TAGS + 1] or sheet[row, TAGS + _GIVEN]:
            for option in range(OPTIONS):
                tag = np.int64(sheet[row, TAGS + option])
                if tag:
                    prior = -LEXICON_WEIGHT * COST_UNIT * sheet[row, COSTS + option]
                    weight = weigh(links, np.int64(0), count, facts, row * WIDTH, tag)
                    scores[row, option] = prior + weight
                    # A given tag is never the guess, so that it changes no other word's inputs.
                    if option != _GIVEN and scores[row, option] > scores[row, best]:
                        best = option
        top, guesses[row] = scores[row, best], sheet[row, TAGS + best]
        for option in range(OPTIONS):
            scores[row, option] -= top
    for row in range(len(sheet)):
        sheet[row, GUESS] = guesses[row]
    return scores


def tag_choices(
    sheet: NDArray[np.uint16], correct: NDArray[np.int64]
) -> tuple[Choices, NDArray[np.intp]]:
    """A question for each word that has a choice and a `correct` tag, and those words' rows."""
    rows = np.flatnonzero((sheet[:, TAGS + 1] > 0) & (correct > 0))
    asked, options = np.nonzero(sheet[rows, TAGS:COSTS])
    places, bounds = rows[asked], np.searchsorted(asked, np.arange(len(rows) + 1))
    tags = sheet[places, TAGS + options].astype(np.int64)
    priors = (-LEXICON_WEIGHT * COST_UNIT * sheet[places, COSTS + options]).astype(np.float32)
    return Choices(
        sheet.flatten(), bounds, places * WIDTH, tags, priors, tags == correct[places]
    ), rows


def keep_tags(
    sheet: NDArray[np.uint16],
    scores: NDArray[np.float32],
    symbols: NDArray[np.int64],
    rows: NDArray[np.int64],
    tags: NDArray[np.int64],
    exact: NDArray[np.bool_],
) -> None:
    """Leave these rows only their given fine tag or, unless it is `exact`, its siblings too."""
    options = sheet[rows, TAGS:COSTS]
    siblings = (symbols[options] == symbols[tags, None]) & ~exact[:, None]
    scores[rows] = np.where((options == tags[:, None]) | siblings, scores[rows], -np.inf)
