"""How well raw text becomes the tokens, words and sentences of six languages' treebanks, and how
well the English model tells them from English."""

import statistics
import time
from collections.abc import Sequence

from benchmarks.common import DEV_TREEBANKS, LANGUAGES, language_path, report, treebank
from workbench.core.steps import finish
from workbench.corpus.scripts import UNSPACED
from workbench.corpus.sentence import Sentence
from workbench.formats import read_sentences
from workbench.languages import ENGLISH, get_language
from workbench.languages.splitting.splitter import Splitter
from workbench.models.foreign import ForeignCheck
from workbench.store.model_file import shipped_model

MEASURES = ("tokens", "words", "sentences")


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


def main() -> None:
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
    main()
