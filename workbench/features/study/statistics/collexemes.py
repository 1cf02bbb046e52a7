"""Collexemes: the words that a slot attracts, and those that tell two constructions apart."""

from dataclasses import replace
from functools import partial

import numpy as np

from workbench.core.arrays import Ints, Mask, distinct
from workbench.core.errors import WorkbenchError
from workbench.core.wording import counted
from workbench.corpus.checked import TAGS
from workbench.features.study.hits import Hits, HitSelection
from workbench.features.study.index import PART_OF
from workbench.features.study.statistics.attraction import OF_COLLEXEMES, Contingency, named
from workbench.features.study.statistics.collocation import CollocateSettings, slot_of, units
from workbench.features.study.statistics.counts import Tally, countable
from workbench.features.study.summary import unanalysed
from workbench.features.study.variables.finding import find_variable
from workbench.reporting.figures import Column, Table
from workbench.services.fields import NO_VALUE, shown_value

_MOST_VALUES = 200


def simple_collexemes(hits: Hits, settings: CollocateSettings, most: int) -> Table:
    """The slot against the other words of its classes. A word in two hits' slots counts once."""
    if hits.share_drawn < 1:
        raise WorkbenchError(
            "the hits that the random sample leaves out would count as words outside the slot; "
            "keep all the hits to find its collexemes"
        )
    words, slot = units(hits.index, settings.lemmas), slot_of(hits, settings)
    filled = distinct(slot[slot >= 0])
    rivals, classes = _rivals(hits, filled)
    observed, frequency = words[filled].counts(), words[rivals].counts()
    codes = np.flatnonzero(observed >= settings.least)
    table = Contingency(observed[codes], len(filled), frequency[codes], total := int(rivals.sum()))
    if total == len(filled) > 0:
        raise WorkbenchError(f"all the {classes} are in the slot, so there are none to compare")
    ranking = named(settings.measure, OF_COLLEXEMES)
    scores = {measure: measure.of(table) for measure in OF_COLLEXEMES}
    order = np.argsort(-scores[ranking], kind="stable")[:most]

    columns = [
        Column(settings.unit_title),
        Column("In the slot", 0),
        Column("In all", 0, f"Among the {classes}"),
        Column("Expected", 1, "In the slot, if it took words at random"),
        *(measure.column(measure is ranking) for measure in scores),
    ]
    names = [words.values[code] for code in codes[order]]
    numbers = table.observed, table.frequency, table.expected, *scores.values()
    rows = list(zip(names, *(each[order].tolist() for each in numbers), strict=True))
    caption = (
        f"Ranked by {ranking.name}; a negative score means that the slot repels the word. "
        f"The {counted(len(filled), 'word')} at {settings.slot_title} are set against all "
        f"{total:,} {classes}. A word is listed if it is there {settings.how_often}."
    )
    return Table("Collexemes", columns, rows, caption, [_lines(settings, name) for name in names])


def distinctive_collexemes(hits: Hits, settings: CollocateSettings, most: int) -> Table:
    """The constructions are two values of a variable. Each hit counts once."""
    settings, _ = with_constructions(hits, settings)
    assert settings.by is not None and settings.first is not None and settings.second is not None
    hits = countable(hits, settings.by)
    words, slot = units(hits.index, settings.lemmas), slot_of(hits, settings)
    values = find_variable(hits, settings.by).of(hits)
    pair = settings.first, settings.second
    first, second = (words[slot[(slot >= 0) & values.having(value)]].counts() for value in pair)
    codes, sizes = np.flatnonzero(first + second >= settings.least), (first.sum(), second.sum())
    table = Contingency(first[codes], int(sizes[0]), (first + second)[codes], int(sum(sizes)))
    ranking = named(settings.measure, OF_COLLEXEMES)
    scores = {measure: measure.of(table) for measure in OF_COLLEXEMES}
    order = np.argsort(-np.abs(scores[ranking]), kind="stable")[:most]

    one, other = map(shown_value, pair)
    columns = [
        Column(settings.unit_title),
        Column("Prefers"),
        *(Column(name, 0, f"Hits in which {settings.by} is {name}") for name in (one, other)),
        *(measure.column(measure is ranking) for measure in scores),
    ]
    names = [words.values[code] for code in codes[order]]
    leanings = np.sign(first[codes] * sizes[1] - second[codes] * sizes[0])[order].tolist()
    preferred = [{1: one, -1: other}.get(leaning) for leaning in leanings]
    numbers = first[codes], second[codes], *scores.values()
    rows = list(zip(names, preferred, *(each[order].tolist() for each in numbers), strict=True))
    caption = (
        f"Ranked by the size of {ranking.name}, which is positive for “{one}” "
        f"({counted(int(sizes[0]), 'hit')}) and negative for “{other}” "
        f"({counted(int(sizes[1]), 'hit')}), the values of {settings.by}. "
        f"A word is listed if it is at {settings.slot_title} {settings.how_often}."
    )
    if left_out := unanalysed(hits):
        caption += f" {left_out}."
    keys = [_lines(settings, name, pair) for name in names]
    return Table("Distinctive collexemes", columns, rows, caption, keys)


def with_constructions(
    hits: Hits, settings: CollocateSettings
) -> tuple[CollocateSettings, list[str]]:
    """The settings with two values to tell apart, by default the commonest; and all the values."""
    if settings.by is None:
        raise WorkbenchError("choose the variable whose values are the two constructions")
    hits = countable(hits, settings.by)
    tally = Tally.of(hits, find_variable(hits, settings.by))
    codes = np.argsort(-tally.counts, kind="stable")[: np.count_nonzero(tally.counts)]
    values = sorted((tally.values.values[code] for code in codes), key=NO_VALUE.__eq__)
    if len(values) < 2:
        raise WorkbenchError(f"the hits do not differ in {settings.by}; choose another variable")
    first = settings.first if settings.first in values else values[0]
    others = [value for value in values if value != first]
    second = settings.second if settings.second in others else others[0]
    listed = list(dict.fromkeys([*values[:_MOST_VALUES], str(first), str(second)]))
    return replace(settings, first=first, second=second), listed


def _rivals(hits: Hits, filled: Ints) -> tuple[Mask, str]:
    """The words searched that have a part of speech which the slot has, and what to call them."""
    index, searched = hits.index, hits.index.spread(hits.scope)
    if not index.lacking([PART_OF["upos"]])[hits.scope].any():
        classes = index.column("upos")
    elif not index.lacking([TAGS])[hits.scope].any():
        classes = index.tags
    else:
        return searched, "tokens searched"
    present = classes[filled].counts() > 0
    names = sorted(shown_value(classes.values[code]) for code in np.flatnonzero(present))
    return searched & present[classes.codes], f"words tagged {' or '.join(names)}"


def _lines(settings: CollocateSettings, word: str, pair: tuple[str, ...] = ()) -> HitSelection:
    return HitSelection(f"“{word}” at {settings.slot_title}", partial(_with, settings, word, pair))


def _with(settings: CollocateSettings, word: str, pair: tuple[str, ...], hits: Hits) -> Hits:
    if pair and settings.by is not None:
        hits = countable(hits, settings.by)
        hits = hits[find_variable(hits, settings.by).of(hits).having(*pair)]
    return hits[units(hits.index, settings.lemmas)[slot_of(hits, settings)].having(word)]
