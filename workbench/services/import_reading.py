"""Reading the inputs of an import on every core, into sentences that are ready for the store."""

import functools
import itertools
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from workbench.core.errors import WorkbenchError
from workbench.core.processes import in_processes
from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import Sentence, fingerprint
from workbench.corpus.tagset import Tagset
from workbench.formats.inputs import Input
from workbench.formats.reading import Batch, UnreadBatch, batches
from workbench.formats.records import Guess, Problem
from workbench.services.attaching import wording_of
from workbench.store.appending import PackedSentence

_TASK_CHARACTERS = 100_000  # Small files go to a worker together.


class Incoming(NamedTuple):
    """A sentence, with what tells whether the project has it."""

    sentence: PackedSentence
    wording: str
    marks: int | None  # `marks_of` it


class Opened(NamedTuple):
    """What follows is from this file, which is an input itself or a member of that archive."""

    file: Input
    format: str


Event: TypeAlias = Opened | Incoming | Problem | Guess | WorkbenchError
_Part: TypeAlias = Opened | Batch | WorkbenchError | None  # `None` ends an input.


def marks_of(sentence: Sentence) -> int | None:
    """A hash of its words, tags and main subject that is the same in every process."""
    if (analysis := sentence.annotation) is None:
        return None
    tags = [tag or "" for tag in analysis.tags]
    return fingerprint(
        [*sentence.words, *tags, f"{analysis.kind} {analysis.subject} {analysis.head}"]
    )


def read_inputs(
    inputs: Sequence[Input], tagset: Tagset, jobs: int
) -> Generator[tuple[Input, Iterator[Event]], None, None]:
    """Each input with its events, in order. An input that cannot be read on gives its error."""
    is_english = all(source.language.is_english for source in inputs)
    with closing(_results(_tasks(inputs, tagset), is_english, jobs)) as results:
        events = itertools.chain.from_iterable(results)
        for source in inputs:
            yield source, (own := iter(events.__next__, None))
            for _ in own:  # Its reader stopped at an error, and later parts were read already.
                pass


def _parts(source: Input, tagset: Tagset) -> Iterator[_Part]:
    opened: list[_Part] = []
    try:
        for batch in batches(source, tagset, lambda *found: opened.append(Opened(*found))):
            yield from (*opened, batch)
            opened.clear()
    except WorkbenchError as error:
        opened.append(error)
    yield from (*opened, None)


def _tasks(inputs: Sequence[Input], tagset: Tagset) -> Iterator[list[_Part]]:
    task: list[_Part] = []
    size = 0
    for part in (part for source in inputs for part in _parts(source, tagset)):
        task.append(part)
        if isinstance(part, UnreadBatch):
            size += len(part.chunk.text)
        elif callable(part):
            size = _TASK_CHARACTERS
        if size >= _TASK_CHARACTERS:
            yield task
            task, size = [], 0
    yield task


def _results(
    tasks: Iterator[list[_Part]], is_english: bool, jobs: int
) -> Generator[list[Event | None], None, None]:
    """Other processes are of use only once there is a batch that has not been read here."""
    work = functools.partial(_events, is_english)
    for task in tasks:
        if any(isinstance(part, UnreadBatch) for part in task):
            yield from in_processes(work, itertools.chain([task], tasks), jobs)
        else:
            yield work(task)


def _events(is_english: bool, task: Sequence[_Part]) -> list[Event | None]:
    events: list[Event | None] = []
    for part in task:
        if not callable(part):
            events.append(part)
            continue
        # A sentence that is packed and dropped at once never leaves the processor's cache.
        items = part if isinstance(part, UnreadBatch) else part()
        try:
            events += [
                _incoming(item, is_english) if isinstance(item, Sentence) else item
                for item in items
            ]
        except WorkbenchError as error:
            events.append(error)
    return events


def _incoming(sentence: Sentence, is_english: bool) -> Incoming:
    # Outside English, a verb before its subject is an ordinary order, and no inversion.
    if not is_english and sentence.annotation and sentence.annotation.kind is Kind.INVERTED:
        sentence = replace(sentence, annotation=replace(sentence.annotation, kind=Kind.DECLARATIVE))
    return Incoming(PackedSentence.of(sentence), wording_of(sentence), marks_of(sentence))
