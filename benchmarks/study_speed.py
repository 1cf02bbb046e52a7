"""Searching and counting in two million words, in CPU time, and beside a plain script."""

import argparse
import tempfile
import time
import tracemalloc
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import workbench
from benchmarks.common import report, treebank
from workbench.core.steps import finish
from workbench.features.study import summary
from workbench.features.study.hits import search
from workbench.features.study.indexer import Indexer
from workbench.features.study.lines import lines
from workbench.features.study.statistics.counts import frequencies
from workbench.models.parse import Parse
from workbench.store.project import Project

QUERIES = (
    "of the",
    '[word=".*ing"%c]',
    '[lemma="be"] [tag="PASTP"]',
    '[tag="ADJ"]+ [tag="NOUN"]',
    '[tag="PRON"] within <subject/>',
    "<subject/>",
    "<subject> []{5,} </subject>",
    '<subject/> []{0,3} <verb/> containing "not"',
)
COPIES = 10  # of EWT's training set, which has 205,000 words


def build(path: Path, copies: int) -> None:
    """One copy is checked, and the others have its trees as their parses.

    Each copy respells the rare words, so that the vocabulary grows as a real one does.
    """
    sentences = treebank("ewt-ud-train")
    counts = Counter(word for sentence in sentences for word in sentence.words)
    with Project.create(path) as project:
        parses = []
        for copy in range(copies):
            made = [
                replace(
                    s,
                    words=tuple(w + "x" * copy * (counts[w] == 1) for w in s.words),
                    text="" if copy else s.text,
                    given_offsets=None,
                    annotation=None if copy else s.annotation,
                    document=f"{s.document}-{copy}",
                    document_metadata={"genre": s.document.partition("-")[0]},
                    source=None,
                    lemmas=None if copy else s.lemmas,
                )
                for s in sentences
            ]
            ids = finish(project.sentences.add(made))
            for number, own, gold in zip(ids, made, (s.annotation for s in sentences), strict=True):
                parse = Parse(gold.kind, gold.tags, gold.fine_tags, gold.spans, own.words, 0, 1)
                parses.append((number, parse))
        finish(project.parses.add("trees", {}, parses))


def cpu(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def first_lines(project: Project, indexer: Indexer, query: str, first_look: bool = False) -> None:
    hits = finish(search(finish(indexer.index(first_look)), query))
    summary.overview(hits)
    list(lines(project, hits, range(min(len(hits), 40))))


def counts(indexer: Indexer, query: str, by: str) -> None:
    frequencies(finish(search(finish(indexer.index()), query)), by).table()


def scripted(path: Path) -> None:
    """It has the easier task: one word's count, with no parse to read."""
    sentences = workbench.read(path)
    Counter(s.document_metadata["genre"] for s in sentences for w in s.words if w.lower() == "we")


def from_the_file(path: Path) -> None:
    workbench.search(path, '[tag="PRON"] within <subject/>', count_by="genre")


def megabytes(work: Callable[[], object]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def in_the_window(path: Path) -> None:
    with Project(path) as project:
        indexer = Indexer(project)
        project.history.listeners.append(indexer.note)
        look = partial(first_lines, project, indexer, QUERIES[4], first_look=True)
        report("First lines, before anything has been read", cpu(look), "s", at_most=1)
        report("Reading the rest", cpu(lambda: finish(indexer.index()).fields.read()), "s")
        index = finish(indexer.index())
        print(f"{index.lengths.sum():,} words, of {len(index.vocabulary.forms):,} forms")
        for query in QUERIES:
            report(
                f"First lines of {query}",
                cpu(partial(first_lines, project, indexer, query)),
                "s",
                at_most=1,
            )
            slowest = max(cpu(partial(counts, indexer, query, by)) for by in ("genre", "word"))
            report("  its counts, by genre or by word", slowest, "s", at_most=3)
        kept = project.sentences[1].annotation
        project.sentences.annotate(1, kept)
        report("Counts after a correction", cpu(partial(counts, indexer, QUERIES[4], "genre")), "s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="A folder in which to keep the projects.")
    kept = parser.parse_args().keep
    with tempfile.TemporaryDirectory() as folder:
        small, large = (Path(kept or folder) / f"{n}.hypertag" for n in (2, COPIES))
        for path in small, large:
            if not path.exists():
                build(path, int(path.stem))
        treebank.cache_clear()  # or the garbage collector's time would be mostly its
        in_the_window(large)
        short, long = (cpu(partial(from_the_file, path)) for path in (small, large))
        report("Counts from the closed file", long, "s", at_most=3)
        report("  beside the script's time", long / cpu(partial(scripted, large)), "×")
        report("Time for five times the words", long / short, "×", at_most=5.5)
        little, much = (megabytes(partial(from_the_file, path)) for path in (small, large))
        report("Memory at its peak", much, "MB")
        report("Memory for five times the words", much / little, "×", at_most=5.5)


if __name__ == "__main__":
    main()
