"""What a format's module declares, for `registry` to list."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from workbench.corpus.sentence import Sentence
from workbench.formats.context import Context
from workbench.formats.records import Line, Record


@dataclass(frozen=True)
class Writer:
    title: str
    write: Callable[[Iterable[Record]], Iterator[str]]
    about: str = ""  # shown under the title in the export dialog
    header: str = ""
    # For a format that numbers its sentences: `write`, with a prefix that keeps batches' ids apart.
    write_batch: Callable[[Iterable[Record], str], Iterator[str]] | None = None


@dataclass(frozen=True)
class Format:
    title: str
    suffixes: str = ""  # with spaces between them; files are written with the first
    read: Callable[[Iterable[Line], Context], Iterator[Sentence]] | None = None
    looks_like: Callable[[Sequence[str]], bool] | None = None  # given a file's first lines
    # Cuts a file into chunks that can be read separately, in other processes.
    cut: Callable[[Iterable[Line]], Iterator[list[Line]]] | None = None
    corpus: Writer | None = None  # of a project's sentences
    parses: Writer | None = None  # of a model's output

    @property
    def suffix(self) -> str:
        return self.suffixes.partition(" ")[0]
