"""The English model's trees: their scores, their agreement with the spans, and their speed."""

import statistics
import time

from benchmarks.common import DEV_TREEBANKS, report, run_parts, treebank
from workbench.corpus.checked import TREE
from workbench.corpus.spans import VERB, Spans
from workbench.corpus.treebank import tree_spans, tree_words
from workbench.evaluation.scores import ParserScores
from workbench.evaluation.word_scores import LAS, WORD_MEASURES
from workbench.models.calibration import expected_error
from workbench.models.model import Level
from workbench.store.model_file import SHIPPED_MODEL, shipped_model

_ON_EWT = {"las": 85.5, "upos": 96, "feats": 95, "lemmas": 97}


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


if __name__ == "__main__":
    run_parts(__doc__, accuracy, speed)
