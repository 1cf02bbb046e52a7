"""Which of a project's sentences another parser's analysis belongs to.

A sentence is known by its characters without spaces, since each parser has its own words.
"""

import bisect
from collections import defaultdict
from collections.abc import Sequence
from enum import Enum, auto

from workbench.corpus.projection import characters_of
from workbench.corpus.sentence import Sentence
from workbench.corpus.tokens import tokens_of
from workbench.store.project import Project

NEIGHBOURS = 10
"""How many of the file's sentences on either side help to place one."""

_TELLING = 30  # So many characters seldom recur by chance, as “Thank you.” does.
_KNOWN_SHARE = 1 / 3  # of its neighbours, for a passage to be one that the project has
_REACH = 5  # the project's sentences that are searched on either side of a known neighbour


class Unattached(Enum):
    NEW = auto()
    SPLIT_OTHERWISE = auto()  # The project has its text, but cut into other sentences.


def wording_of(sentence: Sentence) -> str:
    is_plain = sentence.given_offsets is None
    tokens = sentence.words if is_plain else [each.written for each in tokens_of(sentence)]
    return characters_of("".join(tokens))


class SentenceFinder:
    """It serves one import, and is told of the project's sentences in their order."""

    def __init__(self, project: Project) -> None:
        self._sentences = project.sentences
        self._ids: list[int] = []
        self._places = defaultdict[int, list[int]](list)  # by the hash of the wording
        self._taken = set[tuple[str, int]]()  # by parser and place
        self._latest = 0

    def note(self, number: int, wording: str) -> None:
        self._places[hash(wording)].append(len(self._ids))
        self._ids.append(number)

    def find(self, parser: str, wording: str, around: Sequence[int]) -> int | Unattached:
        """The id of the sentence. `around` has the hashes of its wording and its neighbours'."""
        known = [self._places[each] for each in around if each in self._places]
        is_known_passage = len(known) >= _KNOWN_SHARE * len(around)
        if is_known_passage or len(wording) >= _TELLING:
            places = self._onwards(self._places.get(hash(wording), []))
            for place in places:
                if (parser, place) not in self._taken:
                    self._taken.add((parser, place))
                    self._latest = place
                    return self._ids[place]
        # Most of a new text has no known neighbour, and costs no search.
        may_be_part = is_known_passage or len(wording) >= _TELLING or len(known) > 1
        is_repeat = len(wording) >= _TELLING and hash(wording) in self._places
        if may_be_part and not is_repeat and wording in self._text_near(known):
            return Unattached.SPLIT_OTHERWISE
        return Unattached.NEW

    def _onwards(self, places: list[int]) -> list[int]:
        """A file mostly keeps the project's order, so the nearest after the last match is first."""
        start = bisect.bisect_left(places, self._latest)
        return places[start:] + places[:start]

    def _text_near(self, known: Sequence[list[int]]) -> str:
        centres = [self._onwards(places)[0] for places in known]
        near = {place + step for place in centres for step in range(-_REACH, _REACH + 1)}
        ids = [self._ids[place] for place in sorted(near) if 0 <= place < len(self._ids)]
        return "".join(map(wording_of, self._sentences.each(ids)))
