"""Whether a model of very few sentences is as sure of a main subject as it is right."""

import argparse
import statistics

from benchmarks.common import LANGUAGES, language_path, report
from workbench.core.steps import finish
from workbench.corpus.sentence import Annotation, Sentence
from workbench.formats import read_sentences
from workbench.languages import get_language
from workbench.models.calibration import expected_error
from workbench.models.settings import Net, Settings
from workbench.services.training import TrainingData

SIZES = (5, 20, 100)
FIRSTS = (0, 200)  # Each size is tried from these places in the training file.
SCORED = 300


def as_annotated(sentence: Sentence) -> Sentence:
    """With only what an annotator of main subjects gives."""
    gold = sentence.annotation
    assert gold is not None
    return Sentence(sentence.words, Annotation(gold.kind, gold.tags, gold.subject, gold.head))


def figures(code: str, size: int, first: int) -> tuple[float, float, float, float]:
    """The mean and the highest confidence, the accuracy and the calibration error, in percent."""
    language = get_language(code)
    training, scored = (
        list(map(as_annotated, read_sentences(language_path(code, part), language=language)[some]))
        for part, some in (("train", slice(first, first + size)), ("score", slice(SCORED)))
    )
    model = finish(TrainingData.of_sentences(training, language).train(Settings(Net.STRUCTURED)))
    parses = model.parse([sentence.words for sentence in scored])
    subjects = [sentence.annotation.subject for sentence in scored if sentence.annotation]
    right = [parse.subject == subject for parse, subject in zip(parses, subjects, strict=True)]
    confidences = [parse.confidence for parse in parses]
    mean, accuracy = statistics.mean(confidences), statistics.mean(right)
    return 100 * mean, 100 * max(confidences), 100 * accuracy, expected_error(confidences, right)


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    for size in SIZES:
        runs = [figures(code, size, first) for code in LANGUAGES for first in FIRSTS]
        means, highest, accuracies, errors = zip(*runs, strict=True)
        report(f"{size} sentences: mean confidence", statistics.mean(means), "%")
        report("  highest confidence", max(highest), "%")
        report("  main subject right", statistics.mean(accuracies), "%")
        report("  expected calibration error", statistics.mean(errors))


if __name__ == "__main__":
    main()
