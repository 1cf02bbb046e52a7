"""How well raw text becomes the words and sentences of the treebanks.

English is set beside the library syntok. Six other languages are split before and after learning,
and the English model must notice that they are not English.
"""

import itertools
import statistics
import textwrap
import time
from collections.abc import Callable, Iterable, Sequence

from syntok import segmenter

from benchmarks.common import DEV_TREEBANKS, LANGUAGES, language_path, report, run_parts, treebank
from workbench.core.steps import finish
from workbench.corpus.scripts import UNSPACED
from workbench.corpus.sentence import Sentence
from workbench.formats import read_sentences, read_text
from workbench.languages import ENGLISH, get_language
from workbench.languages.splitting.splitter import Splitter
from workbench.models.foreign import ForeignCheck
from workbench.store.model_file import shipped_model

Split = Callable[[str], list[Sequence[str]]]
MEASURES = ("tokens", "words", "sentences")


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


def score_english(name: str, split: Split, text: str, gold: Sequence[Sentence]) -> None:
    found, right = split(text), [sentence.words for sentence in gold]
    report(f"{name}: words, F1", f1(itertools.chain(*found), itertools.chain(*right)), "%")
    report(f"{name}: sentences, F1", f1(map("".join, found), map("".join, right)), "%")


def english() -> None:
    for name in DEV_TREEBANKS:
        gold = treebank(name)
        running = paragraphs(gold)
        score_english(name, ours, "\n\n".join(running), gold)
        score_english("  syntok", syntok, "\n\n".join(running), gold)
        wrapped = (textwrap.fill(each, 72, break_long_words=False) for each in running)
        score_english("  wrapped at 72 columns", ours, "\n\n".join(wrapped), gold)
        score_english(
            "  a sentence a line", ours, "\n".join(sentence.text for sentence in gold), gold
        )


def units(sentences: Sequence[Sentence]) -> list[set]:
    """The tokens, words and sentences, each by its place in the text without its spaces."""
    tokens, words, wholes, start = set(), set(), set(), 0
    for sentence in sentences:
        text = sentence.written
        for word, span in zip(sentence.words, sentence.offsets, strict=True):
            token = tuple(start + len("".join(text[:at].split())) for at in span)
            tokens.add(token)
            words.add((token, word.lower()))
        wholes.add((start, start := start + len("".join(text.split()))))
    return [tokens, words, wholes]


def scores(splitter: Splitter, gold: Sequence[Sentence]) -> list[float]:
    """Each measure's F1, with all the sentences run together as one passage."""
    text = "".join(s.text + " " * (not UNSPACED.search(s.text[-3:])) for s in gold)
    found = [splitter.sentence(text[start:end]) for start, end in splitter.sentence_spans(text)]
    pairs = zip(units(found), units(gold), strict=True)
    return [200 * len(ours & theirs) / (len(ours) + len(theirs)) for ours, theirs in pairs]


def other_languages() -> None:
    is_foreign = ForeignCheck(shipped_model().lexicon)
    plain, learned = [], []
    for code in LANGUAGES:
        language = get_language(code)
        training, gold = (
            read_sentences(language_path(code, part), language=language)
            for part in ("train", "score")
        )
        start = time.process_time()
        splitter = finish(language.splitter.trained(training))
        report(f"{code}: learning to split, CPU time", time.process_time() - start, "s")
        plain.append(scores(language.splitter, gold))
        learned.append(scores(splitter, gold))
        for measure, before, after in zip(MEASURES, plain[-1], learned[-1], strict=True):
            report(f"  {measure}, F1 (untrained {before:.1f})", after, "%")
        noticed = [is_foreign(ENGLISH.splitter.tokenise(sentence.text)) for sentence in gold]
        report("  called not English", 100 * statistics.mean(noticed), "%")
    for place, measure in enumerate(MEASURES):
        before, after = (statistics.mean(row[place] for row in rows) for rows in (plain, learned))
        report(f"Mean: {measure}, F1 (untrained {before:.1f})", after, "%")
    for name in DEV_TREEBANKS:
        alarms = [is_foreign(sentence.words) for sentence in treebank(name)]
        report(f"{name}: called not English", 100 * statistics.mean(alarms), "%")


if __name__ == "__main__":
    run_parts(__doc__, english, other_languages)
