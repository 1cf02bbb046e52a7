"""The English model's trees: their scores, their agreement with the spans, and fine-tuning."""

import argparse
import random
import statistics
import time
from collections.abc import Sequence

from benchmarks.common import DEV_TREEBANKS, report, treebank
from workbench.core.steps import finish
from workbench.corpus.checked import TREE
from workbench.corpus.sentence import Sentence
from workbench.corpus.spans import VERB, Spans
from workbench.corpus.treebank import tree_spans, tree_words
from workbench.evaluation.scores import ParserScores
from workbench.evaluation.testing import score
from workbench.evaluation.word_scores import LAS, WORD_MEASURES
from workbench.models.calibration import expected_error
from workbench.models.model import Level, Model
from workbench.models.settings import Net, Settings
from workbench.models.training import fine_tune
from workbench.store.model_file import SHIPPED_MODEL, shipped_model

_ON_EWT = {"las": 85.5, "upos": 96, "feats": 95, "lemmas": 97}
_DRAWS = 3
_MOST_LOST = 0.3


def phrases(spans: Spans) -> set[tuple[object, ...]]:
    return {(s.label, s.span, s.head, s.is_main_subject) for s in spans if s.label != VERB}


def accuracy() -> None:
    labelled = []
    for name in DEV_TREEBANKS:
        sentences = treebank(name)
        parses = shipped_model().parse([s.words for s in sentences], until=Level.TREES)
        measures = ParserScores.of(sentences, parses, [TREE]).measures
        for measure in WORD_MEASURES:
            target = _ON_EWT.get(measure) if name == DEV_TREEBANKS[0] else None
            report(f"{name}: {measure}", measures[measure], "%", at_least=target)
        labelled.append(measures[LAS])
        cut = (phrases(tree_spans(tree_words(p.words, p))) == phrases(p.spans) for p in parses)
        report(f"{name}: trees that give just the parse's spans", 100 * statistics.mean(cut), "%")
        judged = [
            (confidence, arc == right)
            for sentence, parse in zip(sentences, parses, strict=True)
            for arc, right, confidence in zip(
                parse.arcs, sentence.annotation.arcs, parse.arc_confidences, strict=True
            )
        ]
        report(f"{name}: calibration error of arcs", expected_error(*zip(*judged, strict=True)))
    report("mean LAS", statistics.mean(labelled), "%", at_least=83)
    report("the model file", SHIPPED_MODEL.stat().st_size / 1e6, "MB", at_most=40)


def speed() -> None:
    words, times = [s.words for name in DEV_TREEBANKS for s in treebank(name)], {}
    for level in (Level.MAIN_SUBJECT, Level.LABELS, Level.TREES) * 2:
        began = time.process_time()
        shipped_model().parse(words, until=level)
        times[level] = time.process_time() - began
    report("trees", len(words) / times[Level.TREES], "/s")
    for level, name in (Level.MAIN_SUBJECT, "main subjects"), (Level.LABELS, "all spans"):
        report(f"time of trees over that of {name}", times[Level.TREES] / times[level], "x")


def las(model: Model, sentences: Sequence[Sentence]) -> float:
    return finish(score(model, sentences, [TREE])).measures[LAS]


def adapt(name: str, draws: Sequence[tuple[Sequence[Sentence], Sequence[Sentence]]]) -> None:
    """Each draw has the trees to learn from, and the rest. A single one is mostly noise."""
    english, settings = shipped_model(), Settings(Net.STRUCTURED, trees=True)
    ewt = treebank("ewt-ud-dev")
    before, on_ewt = [las(english, rest) for _, rest in draws], las(english, ewt)
    for count in (25, 100):
        gains: dict[str, list[float]] = {"the rest": [], "EWT dev": []}
        for (pool, rest), base in zip(draws, before, strict=True):
            tuning = fine_tune(english, pool[:count], english.lexicon, english.rules, settings)
            gains["the rest"].append(las(model := finish(tuning), rest) - base)
            gains["EWT dev"].append(las(model, ewt) - on_ewt)
        for where, own in gains.items():
            title = f"{name}, {count} trees: on {where} ({min(own):+.2f} to {max(own):+.2f})"
            least = -_MOST_LOST if count == 25 else 0.01 if where == "the rest" else None
            report(title, statistics.mean(own), "pts", at_least=least)


def fine_tuning() -> None:
    def shuffled(sentences: Sequence[Sentence]) -> list[list[Sentence]]:
        return [random.Random(seed).sample(sentences, len(sentences)) for seed in range(_DRAWS)]

    lines = treebank("lines-ud-dev")
    talk = [s for s in treebank("gum-ud-dev") if "_conversation_" in s.document]
    for name, sentences in {"LinES": lines, "GUM's conversations": talk}.items():
        adapt(name, [(own[:100], own[100:]) for own in shuffled(sentences)])
    odd = sorted({sentence.document for sentence in lines})[::2]
    pool, rest = ([s for s in lines if (s.document in odd) == side] for side in (True, False))
    adapt("LinES, other documents", [(own, rest) for own in shuffled(pool)])


if __name__ == "__main__":
    parts = {"accuracy": accuracy, "speed": speed, "fine-tuning": fine_tuning}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    for part in [parts[only]] if only else parts.values():
        part()
