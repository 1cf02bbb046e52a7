"""What every benchmark needs: the treebanks, a clock, its options, and a line for each figure."""

import argparse
import functools
import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from workbench.corpus.sentence import Sentence
from workbench.formats import read_sentences

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
DEV_TREEBANKS = ("ewt-ud-dev", "gum-ud-dev", "lines-ud-dev")
LANGUAGES = ("de", "sv", "fr", "tr", "he", "zh")

# A language that the user has added would lend its lexicon to nets that should start from nothing.
_HOME = tempfile.TemporaryDirectory()
os.environ["HYPERTAG_HOME"] = _HOME.name


def treebank_path(name: str) -> Path:
    return needed(SHARED / "treebanks" / f"en_{name}.conllu")


def language_path(code: str, part: str) -> Path:
    """A language's small treebank. `part` is "train" or "score"."""
    return needed(SHARED / "treebanks" / "languages" / f"{code}-{part}.conllu")


def needed(path: Path) -> Path:
    if not path.is_file():
        sys.exit(f"This benchmark needs {path}")
    return path


@functools.cache
def treebank(name: str) -> list[Sentence]:
    return read_sentences(treebank_path(name))


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The shortest wall time of `repeats` calls."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def cpu(work: Callable[[], object]) -> float:
    """The processor time of a call, in seconds."""
    start = time.process_time()
    work()
    return time.process_time() - start


def run_parts(description: str | None, *parts: Callable[[], None]) -> None:
    """Run every part of a benchmark, or the one that the command line names."""
    named = {part.__name__.replace("_", "-"): part for part in parts}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--only", choices=named)
    only = parser.parse_args().only
    for part in [named[only]] if only else parts:
        part()


def report(
    name: str,
    value: float,
    unit: str = "",
    *,
    at_least: float | None = None,
    at_most: float | None = None,
) -> None:
    verdict = ""
    if at_least is not None:
        verdict = f"at least {at_least:g}: {'met' if value >= at_least else 'MISSED'}"
    if at_most is not None:
        verdict = f"at most {at_most:g}: {'met' if value <= at_most else 'MISSED'}"
    digits = 3 if abs(value) < 1 else 2 if abs(value) < 1000 else 0
    print(f"{name:<68}{value:>11,.{digits}f} {unit:<4} {verdict}".rstrip(), flush=True)
