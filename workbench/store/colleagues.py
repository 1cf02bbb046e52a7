"""Other people's annotations of the project's sentences, kept under their names."""

from collections.abc import Sequence
from typing import NamedTuple

from workbench.corpus.sentence import Annotation
from workbench.store import rows
from workbench.store.database import Database
from workbench.store.schema import OWN
from workbench.store.sentences import Sentences


class TheirAnnotation(NamedTuple):
    annotation: Annotation
    settled: bool  # the user has decided between it and their own


class Colleagues:
    """The methods that write are for use inside an edit."""

    def __init__(self, database: Database, sentences: Sentences) -> None:
        self._database, self._sentences = database, sentences

    def names(self) -> list[str]:
        query = "SELECT DISTINCT annotator FROM annotations WHERE annotator != ? ORDER BY 1"
        return [name for (name,) in self._database.rows(query, (OWN,))]

    def annotations(self, name: str) -> dict[int, TheirAnnotation]:
        """By sentence id."""
        query = f"SELECT sentence, settled, {rows.ANNOTATION_COLUMNS} FROM annotations"
        stored = self._database.rows(f"{query} WHERE annotator = ?", (name,))
        with self._database.decoding():
            return {
                number: TheirAnnotation(annotation, bool(settled))
                for number, settled, *packed in stored
                if (annotation := rows.unpack_annotation(packed))
            }

    def replace(self, name: str, annotations: Sequence[tuple[int, Annotation | None]]) -> None:
        """These take the place of all that the colleague had. Unchanged ones stay settled."""
        before = self.annotations(name)
        with self._database.transaction() as sql:
            query = "DELETE FROM annotations WHERE annotator = ? AND annotator != ?"
            sql.execute(query, (name, OWN))
            self._sentences.store_annotations(name, annotations)
            self.settle(name, [n for n, new in annotations if before.get(n) == (new, True)])

    def settle(self, name: str, ids: Sequence[int]) -> None:
        self._database.rows(
            f"UPDATE annotations SET settled = 1 WHERE annotator = ? AND sentence {rows.AMONG}",
            (name, rows.pack(ids)),
        )
