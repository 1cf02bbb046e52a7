"""How well, and how fast, text becomes the sentences and words of the treebanks."""

import itertools
import textwrap
import time
from collections.abc import Callable, Iterable, Sequence

from syntok import segmenter

from benchmarks.common import DEV_TREEBANKS, report, treebank
from workbench.corpus.sentence import Sentence
from workbench.formats import read_text

Split = Callable[[str], list[Sequence[str]]]


def ours(text: str) -> list[Sequence[str]]:
    return [sentence.words for sentence in read_text(text)]


def syntok(text: str) -> list[Sequence[str]]:
    paragraphs = segmenter.analyze(text)
    return [[token.value for token in sentence] for each in paragraphs for sentence in each]


def paragraphs(sentences: Iterable[Sentence]) -> list[str]:
    found: list[list[str]] = []
    for sentence in sentences:
        lines = sentence.source.lines if sentence.source else ""
        if not found or "# newpar" in lines or "# newdoc" in lines:
            found.append([])
        found[-1].append(sentence.text)
    return [" ".join(paragraph) for paragraph in found]


def spans(pieces: Iterable[str]) -> set[tuple[int, int, str]]:
    """Places are counted in letters, so that a dropped bullet or list number shifts nothing."""
    pieces = list(pieces)
    ends = list(itertools.accumulate(sum(map(str.isalpha, piece)) for piece in pieces))
    return set(zip([0, *ends], ends, pieces, strict=False))


def f1(found: Iterable[str], right: Iterable[str]) -> float:
    ours, theirs = spans(found), spans(right)
    return 200 * len(ours & theirs) / (len(ours) + len(theirs))


def score(name: str, split: Split, text: str, gold: Sequence[Sentence]) -> None:
    found, right = split(text), [sentence.words for sentence in gold]
    report(f"{name}: words, F1", f1(itertools.chain(*found), itertools.chain(*right)), "%")
    report(f"{name}: sentences, F1", f1(map("".join, found), map("".join, right)), "%")


def rate(split: Split, text: str) -> float:
    start = time.process_time()
    return len(split(text)) / (time.process_time() - start)


def main() -> None:
    # First, while no word is cached.
    text = "\n\n".join(paragraphs(treebank("ewt-ud-train")))
    speed = rate(ours, text)
    report("EWT train, split and tokenised: sentences a CPU second", speed, at_least=25_000)
    report("  times as fast as syntok", speed / rate(syntok, text))
    for name in DEV_TREEBANKS:
        gold = treebank(name)
        running = paragraphs(gold)
        score(name, ours, "\n\n".join(running), gold)
        score("  syntok", syntok, "\n\n".join(running), gold)
        wrapped = (textwrap.fill(each, 72, break_long_words=False) for each in running)
        score("  wrapped at 72 columns", ours, "\n\n".join(wrapped), gold)
        score("  a sentence a line", ours, "\n".join(sentence.text for sentence in gold), gold)


if __name__ == "__main__":
    main()
