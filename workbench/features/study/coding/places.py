"""Which words a hit is, said in a way that outlasts edits, analyses and queries."""

import hashlib
import re
import string
from collections.abc import Iterable, Iterator

import numpy as np

from workbench.core.arrays import Ints
from workbench.corpus.anchors import (
    LETTERS,
    MOST_TWINS,
    Place,
    anchors_of,
    letter_bounds,
    letters_of,
)
from workbench.corpus.spans import Span
from workbench.features.study.hits import Hits
from workbench.features.study.index import Index
from workbench.store.codes import Code
from workbench.store.project import Project

ID_COLUMN = "hit_id"
_CHECK_LETTERS = 4
_ID = re.compile(rf"([a-z0-9]+)-([a-z]{{{_CHECK_LETTERS}}})")


def hit_places(hits: Hits) -> list[Place]:
    return [place for place, _ in _described(hits)]


def hit_ids(hits: Hits) -> list[str]:
    """Ids such as `s12w4n3-kqfa`, which no spreadsheet takes for a number, a date or a formula."""
    return [hit_id(place, letters) for place, letters in _described(hits)]


def hit_id(place: Place, letters: str) -> str:
    """Its last letters depend on the hit's own, so a mistyped id, or another project's, fails."""
    content = f"{place} {letters}".encode(errors="replace")
    digest = hashlib.blake2b(content, digest_size=_CHECK_LETTERS).digest()
    return f"{place}-{''.join(string.ascii_lowercase[byte % 26] for byte in digest)}"


def place_in_id(text: str) -> Place | None:
    match = _ID.fullmatch(text.strip().lower())
    return Place.read(match[1]) if match else None


def stored_place(project: Project, code: Code) -> Place:
    if (place := Place.read(code.words)) is None:
        raise project.database.damaged()
    return place


def letters_at(letters: str, runs: Iterable[Span]) -> str:
    return "".join(letters[first:end] for first, end in sorted(runs))


def words_of(index: Index, sentence: int) -> list[str]:
    """The words of the sentence at this place in the index."""
    start, end = index.starts[sentence : sentence + 2].tolist()
    return list(map(index.vocabulary.forms.__getitem__, index.words[start : end - 1].tolist()))


def homes(project: Project, places: Iterable[Place]) -> dict[Place, int]:
    """The id of the sentence that now has each place's words, if there is one."""
    present, found = project.sentences.catalogue.places, project.codes.homes(places)
    return {place: number for place, number in found.items() if present.of(number) is not None}


def twins(hits: Hits) -> Ints:
    """A tree pattern may find the same words in other roles.

    Such hits have the number of their roles, and any other has 0. So a query that finds only one
    of them cannot give it the other's codes.
    """
    if hits.coding is not None:
        return hits.coding.twins
    if not hits.is_of_parts or len(hits.parts) < 2 or not len(hits):
        return np.zeros(len(hits), np.int64)
    words = np.sort(hits.named_words()).T
    order = np.lexsort(words)
    is_like_next = (np.diff(words[:, order]) == 0).all(axis=0)
    has_twin = np.zeros(len(hits), np.bool_)
    has_twin[order[:-1][is_like_next]] = has_twin[order[1:][is_like_next]] = True
    return role_numbers(hits) * has_twin


def role_numbers(hits: Hits) -> Ints:
    """A number from 1 for the order in which each hit's names fall on its words."""
    named = np.array([hits.parts[name] for name in sorted(hits.parts)])
    numbers = np.zeros(len(hits), np.int64)
    for positions in named:
        numbers = (numbers * len(named) + (named < positions).sum(axis=0)) % MOST_TWINS
    return numbers + 1


def hit_lots(hits: Hits, seed: int) -> Ints:
    """A random number for each hit, which depends on nothing but the seed and the hit's words.

    So a hit keeps its lot when other hits come or go, and a sample that has been coded stays.
    """
    lasts = np.where(hits.ends - hits.starts > 1, hits.ends - 1, -1)
    words = hits.named_words().T if hits.is_of_parts else np.array([hits.starts, lasts])
    salt = _scrambled(np.array([seed % 2**64], np.uint64))
    lots = twins(hits).astype(np.uint64)
    for positions in words:
        present = positions >= 0
        lots[present] += _scrambled(_addresses(hits.index, positions[present]) ^ salt)
    return _scrambled(lots)


def _described(hits: Hits) -> Iterator[tuple[Place, str]]:
    """Each hit's place and its letters."""
    index, last = hits.index, None
    for sentence, words, twin in zip(
        hits.sentences.tolist(), hits.word_runs(), twins(hits).tolist(), strict=True
    ):
        if sentence != last:
            forms, last = words_of(index, sentence), sentence
            bounds, letters = letter_bounds(forms), letters_of(forms)
            anchors = anchors_of(index.anchors, int(index.ids[sentence]), forms)
        runs = [(bounds[first], bounds[end]) for first, end in words]
        yield Place(anchors.addresses(runs), twin), letters_at(letters, runs)


def _addresses(index: Index, positions: Ints) -> Ints:
    """The address of the first letter of the word at each position."""
    sentences = index.sentences_at(positions)
    ids = index.ids[sentences].astype(np.int64)
    before = index.letters_before[positions] - index.letters_before[index.starts[sentences]]
    addresses = ids * LETTERS + before
    for row in np.flatnonzero(np.isin(ids, list(index.anchors))).tolist():
        for stretch in index.anchors[int(ids[row])].cut(int(before[row]), int(before[row]) + 1):
            addresses[row] = stretch.first
    return addresses.astype(np.uint64)


def _scrambled(numbers: Ints) -> Ints:
    """SplitMix64's mixing function. The arithmetic wraps round."""
    mixed = numbers + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return mixed ^ (mixed >> np.uint64(31))
