"""The two texts of the prediction benchmarks, and a run with its curves."""

import functools
import sys

from benchmarks.common import SHARED, treebank_path
from workbench.core.steps import Epoch, Progress, finish
from workbench.features.predict.experiment import Experiment, run_experiment
from workbench.features.predict.source import TextSource
from workbench.models.sequence.settings import PredictionFilter, PredictionSettings
from workbench.models.sequence.text import Text

PAPER_SENTENCES = 106


def reader_source() -> TextSource:
    """As many sentences as the paper has, under its filter, tagged by the shipped parser."""
    path = SHARED / "texts" / "first-reader.txt"
    if not path.is_file():
        sys.exit(f"This benchmark needs {path}")
    return TextSource(str(path), selection=PredictionFilter(first=PAPER_SENTENCES))


@functools.cache
def reader() -> Text:
    return finish(reader_source().read(None))


@functools.cache
def web_text() -> Text:
    """As many of EWT dev's, with their own tags, of 3 to 20 words and with relative clauses."""
    selection = PredictionFilter(longest=20, relative_clauses=True, first=PAPER_SENTENCES)
    return finish(TextSource(str(treebank_path("ewt-ud-dev")), selection=selection).read(None))


def run(text: Text, settings: PredictionSettings) -> tuple[Experiment, list[Epoch]]:
    records: list[Progress | Epoch] = []
    experiment = finish(run_experiment(text, settings), records.append)
    return experiment, [record for record in records if isinstance(record, Epoch)]
