"""Sentences and parses as text, in each format that is written."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from workbench.core.files import atomic_write
from workbench.core.steps import Progress, Steps
from workbench.corpus.sentence import Sentence
from workbench.formats.records import ParsedBatch
from workbench.formats.registry import writers


def write_sentences(format: str, sentences: Iterable[Sentence]) -> Iterator[str]:
    writer = writers("corpus")[format]
    yield writer.header
    yield from writer.write(
        (sentence, given if (given := sentence.annotation) and given.has_marks else None)
        for sentence in sentences
    )


def parse_header(format: str, spans: bool = False) -> str:
    """`spans` says that the parses have every label, and not the main subject alone."""
    writer = writers("parses")[format]
    return (spans and writer.header_with_spans) or writer.header


def write_parses(format: str, batch: ParsedBatch) -> str:
    """The text that follows `parse_header`."""
    return "".join(writers("parses")[format].write(batch))


def save(path: Path, texts: Iterable[str], total: int = 0) -> Steps[None]:
    """Write the file whole or not at all. `total` is about how many texts there are."""
    with atomic_write(path) as file:
        if path.suffix.lower() == ".csv":  # Excel reads UTF-8 only after this mark.
            file.write("\ufeff".encode())
        for done, text in enumerate(texts):
            file.write(text.encode())
            if done % 500 == 0:
                yield Progress(f"Writing {path.name}", min(done, total), total)
