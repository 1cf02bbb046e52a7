"""What has been said of hits by hand. A code is kept under the addresses of its hit's words."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from workbench.corpus.anchors import Anchors, Place, Stretch, letters_of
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

    def of(self, variables: Iterable[str], coder: str = OWN) -> list[Code]:
        """The codes in these variables, the latest last."""
        return self._read(f"variable {AMONG} AND coder = ?", pack(list(variables)), coder)

    def in_sentences(self, ids: Iterable[int]) -> list[Code]:
        """Every coder's codes in these sentences, the latest last."""
        return self._read(f"sentence {AMONG} AND variable != ?", pack(list(ids)), _ANCHORS)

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

    def follow(self, old: Sequence[Sentence], parts: Mapping[int, Revised]) -> None:
        """The sentences `old` become `parts`, by id. Each code goes where its first word goes."""
        ids = [sentence.id or 0 for sentence in old]
        edited, codes = self.anchors(ids), self.in_sentences(ids)
        before = Anchors.of(
            stretch
            for number, sentence in zip(ids, old, strict=True)
            for stretch in (edited.get(number) or _unedited(number, sentence)).stretches
        )
        words = [word for sentence in old for word in sentence.words]
        after = {n: before.revised(words, part, self._fresh) for n, part in parts.items()}

        def home(code: Code) -> int:
            place = Place.read(code.words)
            return next((n for n in after if place and after[n].letters(place.runs)), ids[0])

        self._database.rows(f"DELETE FROM codes WHERE sentence {AMONG}", (pack(ids),))
        self.put([code._replace(sentence=home(code)) for code in codes])
        self.put(
            [
                Code(number, "", _ANCHORS, OWN, pack(anchors.stretches))
                for number, anchors in after.items()
                if anchors != _unedited(number, parts[number].sentence)
            ]
        )

    def _fresh(self, count: int) -> int:
        first = int(self._values.get(_TYPED_LETTERS) or 0)
        self._values.put(_TYPED_LETTERS, first + count)
        return first

    def _read(self, condition: str, *values: object) -> list[Code]:
        query = f"SELECT {_COLUMNS} FROM codes WHERE {condition} ORDER BY id"
        return list(map(Code._make, self._database.rows(query, values)))


def _unedited(number: int, sentence: Sentence) -> Anchors:
    return Anchors.unedited(number, len(letters_of(sentence.words)))
