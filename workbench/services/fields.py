"""The metadata of every sentence, field by field."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from workbench.core.arrays import Floats, Ints, Mask, Numbering, tally
from workbench.core.batches import batched
from workbench.core.errors import WorkbenchError
from workbench.core.wording import some_of
from workbench.corpus.folding import composed
from workbench.services.numbers import not_numbers, read_numbers
from workbench.store.catalogue import Catalogue
from workbench.store.columns import read_metadata
from workbench.store.project import Project

DOCUMENT = "document"
"""The field that every sentence has: its document's name."""
NO_VALUE = ""
_BATCH = 2_000


@dataclass(frozen=True, eq=False)
class Coded:
    """A value for each of many items, held as its place among the distinct values."""

    values: list[str]
    codes: Ints

    @classmethod
    def of(cls, items: Iterable[str]) -> "Coded":
        values = Numbering[str]()
        codes = values.encode(items)
        return cls(list(values), codes)

    def having(self, *values: str) -> Mask:
        wanted = set(map(composed, values))
        return np.array([composed(value) in wanted for value in self.values], np.bool_)[self.codes]

    def counts(self, weights: Ints | Mask | None = None) -> Ints:
        """For each value, the number of items that have it, or the sum of their `weights`."""
        if weights is None:
            return tally(self.codes, len(self.values))
        return np.bincount(self.codes, weights, len(self.values)).astype(np.int64)

    def __getitem__(self, items: Ints | Mask) -> "Coded":
        return Coded(self.values, self.codes[items])


class Fields:
    """The fields are read on first use, so use a worker. Sentences are in corpus order."""

    def __init__(self, project: Project, catalogue: Catalogue | None = None) -> None:
        self._project = project
        self.catalogue = catalogue or project.sentences.catalogue
        self.documents = Coded(self.catalogue.documents, self.catalogue.document_numbers)

    @functools.cached_property
    def of_documents(self) -> dict[str, Coded]:
        """Each field that a document has, with its value for each of `documents.values`."""
        metadata = self._project.documents.metadata(self.documents.values)
        names = dict.fromkeys(name for fields in metadata.values() for name in fields)
        records = [metadata.get(document, {}) for document in self.documents.values]
        return {name: Coded.of(own.get(name, NO_VALUE) for own in records) for name in names}

    @functools.cached_property
    def of_sentences(self) -> dict[str, Coded]:
        """Each field that a sentence has of its own, with its value for each sentence."""
        ids, columns = self.catalogue.ids, dict[str, tuple[Numbering[str], Ints]]()
        for places in batched(range(len(ids)), _BATCH):
            numbers = ids[places].tolist()
            read = read_metadata(self._project.database, numbers)
            records = [read.get(number, {}) for number in numbers]
            for name in dict.fromkeys(name for own in records for name in own):
                if name not in columns:
                    columns[name] = Numbering(NO_VALUE), np.zeros(len(ids), np.int32)
                values, codes = columns[name]
                codes[places] = values.encode([own.get(name, NO_VALUE) for own in records])
        return {name: Coded(list(values), codes) for name, (values, codes) in columns.items()}

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([DOCUMENT, *self.of_documents, *self.of_sentences]))

    @functools.cached_property
    def grouping(self) -> str:
        """The default field to compare by: `genre`, or the document field with fewest values."""
        sizes = {name: len({*own.values} - {NO_VALUE}) for name, own in self.of_documents.items()}
        dividing = sorted((name for name in sizes if sizes[name] > 1), key=sizes.__getitem__)
        return "genre" if "genre" in self.names else next(iter(dividing), DOCUMENT)

    def read(self) -> None:
        """Read now what the other methods need, so that none of them waits for the file."""
        _ = self.of_documents, self.of_sentences

    def column(self, name: str) -> Coded:
        """Each sentence's value: its own, or else its document's, or else `NO_VALUE`."""
        if (name := composed(name)) == DOCUMENT:
            return self.documents
        inherited, own = self.of_documents.get(name), self.of_sentences.get(name)
        if inherited is None:
            if own is None:
                known = ", ".join(self.names)
                raise WorkbenchError(f"there is no field “{name}”; the project has {known}")
            return own
        inherited = inherited[self.documents.codes]
        if own is None:
            return inherited
        values = Numbering(*own.values)
        codes = np.where(own.codes > 0, own.codes, values.encode(inherited.values)[inherited.codes])
        return Coded(list(values), codes)

    def amounts(self, name: str) -> Floats | None:
        """The number that each of `column(name).values` is, or `None` if the field is not numeric.

        A missing number is NaN. A document's name is never a number.
        """
        return None if name == DOCUMENT else read_numbers(self.column(name).values)

    def numbers(self, name: str) -> Floats:
        """Each sentence's number, or NaN. A field that is not numeric is refused."""
        column, amounts = self.column(name), self.amounts(name)
        if amounts is None:
            others = not_numbers(column.values)
            cause = f"it has {some_of(others)}" if others else "it holds names or nothing"
            raise WorkbenchError(f"the field “{name}” is not numeric: {cause}")
        return amounts[column.codes]


def shown_value(value: str) -> str:
    return value or "(none)"
