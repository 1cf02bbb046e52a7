"""Parsers trained on six small treebanks, beside UDPipe 1 trained on the same files.

    python -m benchmarks.other_languages [CODE...] [--alone] [--sentences N]

UDPipe takes many minutes to train the first time; `--alone` leaves it out.
"""

import argparse
import statistics
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks.common import LANGUAGES, language_path, report
from workbench.core.steps import finish
from workbench.corpus.checked import TREE
from workbench.corpus.sentence import Annotation, Sentence
from workbench.evaluation.scores import ParserScores
from workbench.evaluation.word_scores import LAS
from workbench.formats import read_sentences
from workbench.grammar.rules import Rules
from workbench.languages import get_language
from workbench.lexicon.lexicon import Lexicon
from workbench.models.model import Level
from workbench.models.parse import Parse
from workbench.models.settings import Net, Settings
from workbench.models.training import train

_LEADS = {"main subject": 2, "subject F1": 2, "object F1": 0, "LAS": 4}


def read(path: Path, code: str) -> list[Sentence]:
    return read_sentences(path, get_language(code).tagset(), language=get_language(code))


def scores(sentences: Sequence[Sentence], parses: Sequence[Annotation | Parse]) -> dict[str, float]:
    pairs = zip((s.annotation for s in sentences), parses, strict=True)
    tags = [a == b for gold, parse in pairs for a, b in zip(gold.tags, parse.tags, strict=True)]
    own = ParserScores.of(sentences, parses, ("subject", "object", TREE))
    return {
        "main subject": own.measures["main_subject"],
        **{f"{label} F1": score.f1 for label, score in own.tallies.items()},
        "LAS": own.measures[LAS],
        "tags": 100 * statistics.mean(tags),
    }


def our_scores(code: str, scored: Sequence[Sentence], count: int | None) -> dict[str, float]:
    language, training = get_language(code), read(language_path(code, "train"), code)[:count]
    lexicon, began = Lexicon.from_word_list(language.tagset(), language), time.process_time()
    model = finish(train(training, Settings(Net.STRUCTURED, trees=True), lexicon, Rules()))
    taken, parses = (
        time.process_time() - began,
        model.parse([s.words for s in scored], until=Level.TREES),
    )
    return scores(scored, parses) | {"training s": taken}


def udpipes_scores(code: str, scored: Sequence[Sentence]) -> dict[str, float]:
    from benchmarks.udpipe_peer import kept_run

    path, taken = kept_run(code)
    parses = [sentence.annotation for sentence in read(path, code)]
    return scores(scored, parses) | {"training s": taken}


def show(name: str, sides: Sequence[dict[str, float]]) -> None:
    cells = (" / ".join(f"{side[measure]:.1f}" for side in sides) for measure in sides[0])
    print(f"{name:<6}" + "".join(f"{cell:>16}" for cell in cells), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("codes", nargs="*", default=LANGUAGES)
    parser.add_argument("--alone", action="store_true")
    parser.add_argument("--sentences", type=int, help="ours trains on only the first so many")
    given, rows = parser.parse_args(), []
    for code in given.codes:
        scored = read(language_path(code, "score"), code)
        if not rows:  # This compiles the kernels, which happens once in an installation.
            print(f"{'':<6}" + "".join(f"{name:>16}" for name in our_scores(code, scored[:50], 10)))
        rows.append([our_scores(code, scored, given.sentences)])
        rows[-1] += [] if given.alone else [udpipes_scores(code, scored)]
        show(code, rows[-1])
    means = [
        {measure: statistics.mean(row[measure] for row in side) for measure in side[0]}
        for side in zip(*rows, strict=True)
    ]
    show("mean", means)
    report("mean LAS", means[0]["LAS"], "%", at_least=68.5)
    if not given.alone:
        for measure, least in _LEADS.items():
            report(f"{measure}: our lead", means[0][measure] - means[1][measure], at_least=least)
        report(
            "our share of its training time",
            means[0]["training s"] / means[1]["training s"],
            at_most=0.1,
        )


if __name__ == "__main__":
    main()
