"""What has been said of hits by hand. A code is kept under the addresses of its hit's words."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from workbench.corpus.anchors import LETTERS, Anchors, Place, Stretch, anchors_of
from workbench.corpus.editing import Revised
from workbench.corpus.sentence import Sentence
from workbench.store.database import Database
from workbench.store.rows import AMONG, pack
from workbench.store.schema import OWN
from workbench.store.values import Values

_ANCHORS = ""
"""The variable of the row that holds an edited sentence's anchors. It goes with the sentence."""
_TYPED_LETTERS = "letters typed in"
_COLUMNS = "sentence, words, variable, coder, value"


class Code(NamedTuple):
    sentence: int
    words: str  # a `Place`, as text
    variable: str
    coder: str
    value: str


class Codes:
    """The methods that write are for use inside an edit."""

    def __init__(self, database: Database, values: Values) -> None:
        self._database, self._values = database, values
        self._kept_heirs: tuple[object, Mapping[int, Sequence[tuple[int, Anchors]]]] = None, {}

    def of(self, variables: Iterable[str], coder: str = OWN) -> list[Code]:
        """The codes in these variables, the latest last."""
        return self._read(f"variable {AMONG} AND coder = ?", pack(list(variables)), coder)

    def in_sentences(self, ids: Iterable[int]) -> list[Code]:
        """Every coder's codes in these sentences, the latest last."""
        return self._read(f"sentence {AMONG} AND variable != ?", pack(list(ids)), _ANCHORS)

    def variables(self, beginning: str) -> list[str]:
        """Those that have a code, and whose names begin so."""
        query = "SELECT DISTINCT variable FROM codes WHERE instr(variable, ?) = 1"
        return [name for (name,) in self._database.rows(query, (beginning,))]

    def coders(self) -> list[str]:
        """The names of the other coders."""
        query = "SELECT DISTINCT coder FROM codes WHERE coder != ? ORDER BY 1"
        return [name for (name,) in self._database.rows(query, (OWN,))]

    def put(self, codes: Sequence[Code]) -> None:
        """Each takes the place of what its coder said before. An empty value only removes that."""
        with self._database.transaction() as sql:
            sql.executemany(
                "DELETE FROM codes WHERE sentence = ? AND words = ? AND variable = ? AND coder = ?",
                [code[:4] for code in codes],
            )
            latest = {code[:4]: code for code in codes}.values()
            insert = f"INSERT INTO codes ({_COLUMNS}) VALUES (?, ?, ?, ?, ?)"
            sql.executemany(insert, [code for code in latest if code.value])

    def remove(self, variable: str) -> None:
        self._database.rows("DELETE FROM codes WHERE variable = ?", (variable,))

    def remove_coder(self, coder: str) -> None:
        self._database.rows("DELETE FROM codes WHERE coder = ? AND coder != ?", (coder, OWN))

    def rename(self, variable: str, name: str, values: Mapping[str, str]) -> None:
        """Give a variable another name, and the values in `values` other spellings."""
        codes = self._read("variable = ?", variable)
        self.remove(variable)
        self.put([c._replace(variable=name, value=values.get(c.value, c.value)) for c in codes])

    def anchors(self, ids: Iterable[int] | None = None) -> dict[int, Anchors]:
        """Those of the sentences that an edit has changed, by id. The others' are `unedited`."""
        if ids is None:
            stored = self._read("variable = ?", _ANCHORS)
        else:
            stored = self._read(f"sentence {AMONG} AND variable = ?", pack(list(ids)), _ANCHORS)
        with self._database.decoding():
            return {
                row.sentence: Anchors(tuple(Stretch(*each) for each in json.loads(row.value)))
                for row in stored
            }

    def homes(self, places: Iterable[Place]) -> dict[Place, int]:
        """For each place, the id of the sentence that has its words, or else last had them."""
        heirs, found = self._heirs(), {}
        for place in places:
            origins = [first // LETTERS for first, _ in place.runs]
            moved = (n for o in origins for n, own in heirs.get(o, ()) if own.letters(place.runs))
            found[place] = next(moved, max(origins, default=0))
        return found

    def follow(self, old: Sequence[Sentence], parts: Mapping[int, Revised]) -> None:
        """An edit has made `parts`, by id, of the neighbouring sentences `old`."""
        before, words = self._joined(old), [word for sentence in old for word in sentence.words]
        after = {n: before.revised(words, part, self._fresh) for n, part in parts.items()}
        self._move(old, after)

    def follow_split(self, old: Sequence[Sentence], new: Mapping[int, Sentence]) -> None:
        """The text of the sentences `old` has been split again into `new`, by id."""
        after = self._joined(old).resplit(old, list(new.values()), self._fresh)
        self._move(old, dict(zip(new, after, strict=True)))

    def _joined(self, sentences: Sequence[Sentence]) -> Anchors:
        edited = self.anchors(sentence.id or 0 for sentence in sentences)
        each = (anchors_of(edited, s.id or 0, s.words) for s in sentences)
        return Anchors.of(stretch for anchors in each for stretch in anchors.stretches)

    def _move(self, old: Sequence[Sentence], after: Mapping[int, Anchors]) -> None:
        """Each code goes to the first of the new sentences that has any of its words."""
        ids = [sentence.id or 0 for sentence in old]
        codes = self.in_sentences(ids)

        def home(code: Code) -> int:
            place = Place.read(code.words)
            return next((n for n in after if place and after[n].letters(place.runs)), ids[0])

        self._database.rows(f"DELETE FROM codes WHERE sentence {AMONG}", (pack(ids),))
        self.put([code._replace(sentence=home(code)) for code in codes])
        self.put(
            [
                Code(number, "", _ANCHORS, OWN, pack(own.stretches))
                for number, own in after.items()
                if own != Anchors.unedited(number, sum(each.letters for each in own.stretches))
            ]
        )

    def _heirs(self) -> Mapping[int, Sequence[tuple[int, Anchors]]]:
        """By a sentence's id, the edited ones that have letters of it.

        They are kept, since each key that codes asks, and a new split may edit thousands.
        """
        query = "SELECT count(*), total(id), total(checksum) FROM codes WHERE variable = ?"
        with self._database.lock:
            if (stamp := self._database.rows(query, (_ANCHORS,))) != self._kept_heirs[0]:
                heirs = defaultdict[int, list[tuple[int, Anchors]]](list)
                for number, anchors in self.anchors().items():
                    for origin in {stretch.first // LETTERS for stretch in anchors.stretches}:
                        heirs[origin].append((number, anchors))
                self._kept_heirs = stamp, heirs
            return self._kept_heirs[1]

    def _fresh(self, count: int) -> int:
        first = int(self._values.get(_TYPED_LETTERS) or 0)
        self._values.put(_TYPED_LETTERS, first + count)
        return first

    def _read(self, condition: str, *values: object) -> list[Code]:
        query = f"SELECT {_COLUMNS} FROM codes WHERE {condition} ORDER BY id"
        return list(map(Code._make, self._database.rows(query, values)))
