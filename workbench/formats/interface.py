"""What a format's module declares, for `registry` to list."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO, Generic, TypeVar

from workbench.corpus.sentence import Sentence
from workbench.formats.context import Context
from workbench.formats.records import Chunk, NumberedLine, ParsedBatch, Record

Written = TypeVar("Written")


@dataclass(frozen=True)
class Writer(Generic[Written]):
    title: str
    write: Callable[[Written], Iterator[str]]
    about: str = ""  # shown under the title in the export dialog
    header: str = ""
    header_with_spans: str = ""  # for parses of every label, if that is another


@dataclass(frozen=True)
class Format:
    title: str
    suffixes: str = ""  # with spaces between them; files are written with the first
    read: Callable[[Iterable[NumberedLine], Context], Iterator[Sentence]] | None = None
    signature: re.Pattern[str] | None = None  # found in a file's opening, it settles the format
    # It is given the file's first lines, less comments.
    looks_like: Callable[[Sequence[str]], bool] | None = None
    # For a format that is not text. `is_file` gets the first bytes and, of a zip, its members.
    read_file: Callable[[IO[bytes], Context], Iterator[Sentence]] | None = None
    is_file: Callable[[bytes, Sequence[str]], bool] | None = None
    # Cuts a file into chunks that can be read separately, in other processes. A chunk is read in
    # the context as it stands when the chunk is given. Other parts come as sentences.
    cut: Callable[[Iterable[NumberedLine], Context], Iterator[Chunk | Sentence]] | None = None
    corpus: Writer[Iterable[Record]] | None = None  # of a project's sentences
    parses: Writer[ParsedBatch] | None = None  # of a model's output

    @property
    def suffix(self) -> str:
        return self.suffixes.partition(" ")[0]
