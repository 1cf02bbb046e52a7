"""Running our parser and spaCy's as a user would, and long texts to run them on."""

import argparse
import itertools
import string
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.common import DEV_TREEBANKS, ROOT, treebank
from workbench.corpus.sentence import Sentence


def ours(file: Path, *options: str) -> list[str]:
    return [sys.executable, str(ROOT / "main.py"), "parse", str(file), "--format=jsonl", *options]


def spacys(python: str, file: Path, *options: str) -> list[str]:
    return [python, str(ROOT / "benchmarks" / "spacy_peer.py"), str(file), *options]


def spacy_python(path: str) -> str:
    """For argparse: a Python that has spaCy's small model."""
    found = "import importlib.util as u; raise SystemExit(not u.find_spec('en_core_web_sm'))"
    if not Path(path).is_file() or subprocess.run([path, "-c", found]).returncode:
        raise argparse.ArgumentTypeError(f"{path} is no Python with en_core_web_sm")
    return path


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--spacy", type=spacy_python, default=sys.executable, metavar="PYTHON")
    return parser


def write_text(path: Path, count: int, tokenized: bool) -> Path:
    """A sentence a line, or as running text in paragraphs of five."""
    sentences = itertools.islice(_endless_text(), count)
    with path.open("w", encoding="utf-8") as file:
        for number, (words, text) in enumerate(sentences, 1):
            # Only after a stop can two sentences share a line and still be told apart.
            runs_on = number % 5 and text.endswith((".", "!", "?"))
            file.write(" ".join(words) + "\n" if tokenized else text + (" " if runs_on else "\n\n"))
    return path


def _endless_text() -> Iterator[tuple[list[str], str]]:
    """The treebanks over and over, with rare words respelled in each round.

    So new words keep coming, as they do in real text, and no cache of words can hold them all.
    """
    sentences: list[Sentence] = [s for n in (*DEV_TREEBANKS, "ewt-ud-train") for s in treebank(n)]
    counts = Counter(word for sentence in sentences for word in sentence.words)
    rare = {word for word, count in counts.items() if count == 1 and word.isalpha() and word[5:]}
    for letters in ("", *map("".join, itertools.product(string.ascii_lowercase, repeat=2))):
        for sentence in sentences:
            words, text = list(sentence.words), sentence.written
            for index, word in enumerate(words):
                if word in rare:
                    words[index] = word[:2] + letters + word[2:]
                    text = text.replace(word, words[index])
            yield words, text
