"""Sentences and parses as text, in each format that is written."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from workbench.core.files import atomic_write
from workbench.core.steps import Progress, Steps
from workbench.corpus.sentence import Sentence
from workbench.formats import brackets, cg3, conllu, jsonl, spreadsheet, tagged
from workbench.formats.catalogue import BY_SUFFIX
from workbench.formats.records import Record


class Writer(NamedTuple):
    title: str
    suffix: str
    write: Callable[[Iterable[Record]], Iterator[str]]
    header: str = ""


def _write_text(records: Iterable[Record]) -> Iterator[str]:
    for sentence, annotation, verdict in records:
        line = brackets.marked(sentence.words, annotation)
        warnings = "; ".join(verdict.warnings) if verdict else ""
        yield f"{line}\t# {warnings}\n" if warnings else f"{line}\n"


CORPUS_WRITERS = {
    "conllu": Writer("CoNLL-U", ".conllu", conllu.write),
    "jsonl": Writer("JSON Lines", ".jsonl", jsonl.write),
    "tagged": Writer("Tagged text", ".pos", tagged.write),
    "brackets": Writer("Bracketed subjects", ".brackets", brackets.write),
    "cg3": Writer("CG-3 stream", ".cg3", cg3.write),
    "csv": Writer("CSV", ".csv", spreadsheet.write, spreadsheet.CORPUS_HEADER),
}
PARSE_WRITERS = {
    "text": Writer("Bracketed text", ".txt", _write_text),
    "jsonl": CORPUS_WRITERS["jsonl"],
    "conllu": CORPUS_WRITERS["conllu"],
    "csv": CORPUS_WRITERS["csv"]._replace(header=spreadsheet.PARSE_HEADER),
}


def format_of(path: Path) -> str:
    """The corpus format that a file's suffix names, or else CoNLL-U."""
    named = BY_SUFFIX.get(path.suffix.lower(), "")
    return named if named in CORPUS_WRITERS else "conllu"


def write_sentences(format: str, sentences: Iterable[Sentence]) -> Iterator[str]:
    writer = CORPUS_WRITERS[format]
    yield writer.header
    yield from writer.write((sentence, sentence.annotation, None) for sentence in sentences)


def parse_header(format: str) -> str:
    return PARSE_WRITERS[format].header


def write_parses(format: str, records: Iterable[Record], batch: int = 0) -> str:
    """What follows `parse_header`. Batches with different numbers share no sentence id."""
    if format == "conllu":
        return "".join(conllu.write(records, f"{batch + 1}-"))
    return "".join(PARSE_WRITERS[format].write(records))


def save(path: Path, texts: Iterable[str], total: int = 0) -> Steps[None]:
    """Write the file whole or not at all. `total` is about how many texts there are."""
    with atomic_write(path) as file:
        if path.suffix.lower() == ".csv":  # Excel reads UTF-8 only after this mark.
            file.write("\ufeff".encode())
        for done, text in enumerate(texts):
            file.write(text.encode())
            if done % 500 == 0:
                yield Progress(f"Writing {path.name}", min(done, total), total)
