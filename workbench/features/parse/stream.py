"""Parsing inputs of any length straight to text, in flat memory and on several cores."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from workbench.core.processes import PARSER_BYTES, in_processes
from workbench.corpus.sentence import Sentence
from workbench.features.parse.parsed_text import to_write
from workbench.formats import writing
from workbench.formats.inputs import Input
from workbench.formats.reading import Batch, batches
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

    def __call__(self, numbered: tuple[int, Batch]) -> OutputChunk:
        number, batch = numbered
        items = batch()
        sentences = [item for item in items if isinstance(item, Sentence)]
        # The input's own tags are not read, so it does not matter if one has no mapping.
        problems = [item for item in items if isinstance(item, Problem) and not item.tag]
        parses = self.model.parse_batch([sentence.words for sentence in sentences], self.until)
        written = to_write(number, sentences, parses, self.model, self.until)
        text = writing.write_parses(self.format, written)
        return OutputChunk(text.encode(), len(sentences), problems, int(parses["foreign"].sum()))


def parse_stream(
    inputs: Sequence[Input], model: Model, format: str, jobs: int, until: Level = Level.MAIN_SUBJECT
) -> Generator[OutputChunk, None, None]:
    """The output in the order of the input, less its header. `jobs` changes nothing in it."""
    inputs = [replace(each, language=model.lexicon.language, words_only=True) for each in inputs]
    numbered = enumerate(batch for source in inputs for batch in batches(source, model.tagset))
    return in_processes(_Task(model, format, until), numbered, jobs, PARSER_BYTES)
