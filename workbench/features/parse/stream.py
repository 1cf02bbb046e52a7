"""Parsing inputs of any length straight to text, in flat memory and on several cores."""

import contextlib
import itertools
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from workbench.core.errors import WorkbenchError
from workbench.core.processes import PARSER_BYTES, in_processes
from workbench.corpus.sentence import Sentence
from workbench.corpus.tagset import Tagset
from workbench.features.parse.parsed_text import to_write
from workbench.formats import writing
from workbench.formats.conllu_source import CONLLU, has_deps, source_lines, with_deps
from workbench.formats.inputs import Input
from workbench.formats.reading import Batch, batches, first_batches
from workbench.formats.records import Problem
from workbench.models.model import Level, Model


class OutputChunk(NamedTuple):
    """The output for a run of sentences."""

    text: bytes
    sentences: int
    problems: list[Problem]
    foreign: int  # sentences that the English model took for another language


@dataclass(frozen=True)
class _Task:
    model: Model
    format: str
    until: Level
    fills_deps: bool

    def __call__(self, numbered: tuple[int, Batch]) -> OutputChunk:
        number, batch = numbered
        items = batch()
        sentences = [item for item in items if isinstance(item, Sentence)]
        # The input's own tags are not read, so it does not matter if one has no mapping.
        problems = [item for item in items if isinstance(item, Problem) and not item.tag]
        parses = self.model.parse_batch([sentence.words for sentence in sentences], self.until)
        written = to_write(number, sentences, parses, self.model, self.until)
        text = writing.write_parses(self.format, written)
        if self.fills_deps:
            text = "\n\n".join(map(with_deps, text.split("\n\n")))
        return OutputChunk(text.encode(), len(sentences), problems, int(parses["foreign"].sum()))


def parse_stream(
    inputs: Sequence[Input], model: Model, format: str, jobs: int, until: Level = Level.MAIN_SUBJECT
) -> Generator[OutputChunk, None, None]:
    """The output in the order of the input, less its header. `jobs` changes nothing in it."""
    inputs = [replace(each, language=model.lexicon.language, words_only=True) for each in inputs]
    streams = [batches(source, model.tagset) for source in inputs]
    fills_deps = format == CONLLU and _any_has_deps(inputs, streams, model.tagset)
    numbered = enumerate(itertools.chain.from_iterable(streams))
    return in_processes(_Task(model, format, until, fills_deps), numbered, jobs, PARSER_BYTES)


def _any_has_deps(inputs: Sequence[Input], streams: list[Iterator[Batch]], tagset: Tagset) -> bool:
    """A treebank has DEPS in every sentence or in none, so its first batch tells.

    A pipe's first batch is taken from its stream, and put back.
    """
    for place, source in enumerate(inputs):
        if source.is_piped:
            first = list(itertools.islice(streams[place], 1))
            streams[place] = itertools.chain(first, streams[place])
            if any(map(_has_deps, first)):
                return True
        else:
            with contextlib.suppress(WorkbenchError):  # It is reported when its turn comes.
                if any(map(_has_deps, first_batches(source, tagset, CONLLU))):
                    return True
    return False


def _has_deps(batch: Batch) -> bool:
    sentences = (item for item in batch() if isinstance(item, Sentence))
    return any(has_deps(line) for sentence in sentences for line in source_lines(sentence))
