"""Parsing inputs of any length straight to text, in flat memory and on several cores."""

import gc
import itertools
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, replace
from typing import NamedTuple

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Sentence
from workbench.features.parse.parsed_text import record_of
from workbench.formats import writing
from workbench.formats.inputs import Input
from workbench.formats.reading import Batch, batches
from workbench.formats.records import Problem
from workbench.models.model import Level, Model

OBJECTS_A_COLLECTION = 100_000  # Parsing makes many small objects, and no cycles.

_MOST_JOBS = 61  # the limit of a process pool on Windows
# A shorter input is done before other processes could start, which is quick only by forking.
_SENTENCES_ALONE, _SENTENCES_ALONE_IF_FORKING = 3_000, 500
_BATCHES_A_WORKER = 3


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

    def __call__(self, number: int, batch: Batch) -> OutputChunk:
        items = batch()
        sentences = [item for item in items if isinstance(item, Sentence)]
        # The input's own tags are not read, so it does not matter if one has no mapping.
        problems = [item for item in items if isinstance(item, Problem) and not item.tag]
        parses = self.model.parse([sentence.words for sentence in sentences], until=self.until)
        pairs = zip(sentences, parses, strict=True)
        records = (record_of(*pair, self.model, self.until) for pair in pairs)
        text = writing.write_parses(self.format, records, number)
        return OutputChunk(text.encode(), len(sentences), problems, sum(p.foreign for p in parses))


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def parse_stream(
    inputs: Sequence[Input], model: Model, format: str, jobs: int, until: Level = Level.MAIN_SUBJECT
) -> Generator[OutputChunk, None, None]:
    """The output in the order of the input, less its header. `jobs` changes nothing in it."""
    task = _Task(model, format, until)
    inputs = [replace(each, language=model.lexicon.language, words_only=True) for each in inputs]
    numbered = enumerate(batch for source in inputs for batch in batches(source, model.tagset))
    # The first sentences also load the kernels and the commonest words, once for all workers.
    forks = multiprocessing.get_start_method() == "fork"
    done, alone = 0, _SENTENCES_ALONE_IF_FORKING if forks else _SENTENCES_ALONE
    for chunk in itertools.starmap(task, numbered):
        yield chunk
        if (done := done + chunk.sentences) >= alone and jobs > 1:
            yield from _in_workers(task, numbered, min(jobs, _MOST_JOBS))


def _in_workers(
    task: _Task, numbered: Iterable[tuple[int, Batch]], jobs: int
) -> Iterator[OutputChunk]:
    """Parse the batches in worker processes. Reading keeps only a little ahead of writing."""
    pool = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(task,))
    pending = deque[Future[OutputChunk]]()
    try:
        try:
            for number, batch in numbered:
                pending.append(pool.submit(_work, number, batch))
                if len(pending) > _BATCHES_A_WORKER * jobs:
                    yield pending.popleft().result()
        except WorkbenchError:  # What was read before the fault is still written.
            yield from map(Future.result, pending)
            raise
        yield from map(Future.result, pending)
    except BrokenProcessPool as error:
        raise WorkbenchError("a worker process was stopped; try fewer --jobs") from error
    finally:
        pool.shutdown(cancel_futures=True)


_task: Callable[[int, Batch], OutputChunk]


def _start_worker(task: _Task) -> None:
    global _task
    _task = task
    gc.set_threshold(OBJECTS_A_COLLECTION)
    gc.freeze()  # A collection would copy every page that is shared with the parent.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(number: int, batch: Batch) -> OutputChunk:
    return _task(number, batch)
