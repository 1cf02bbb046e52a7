"""The runs of categories that a model predicts without a miss."""

import itertools
from collections import defaultdict
from collections.abc import Iterator

from workbench.features.predict.experiment import Experiment
from workbench.features.predict.views.passages import Locator
from workbench.models.sequence.ngram import NGram
from workbench.reporting.figures import Column, Table

STEP, BEYOND_TRIGRAM = ">", ">*"
MOST_ROWS = 2_000

_COLUMNS = (
    Column("Sequence"),
    Column("Steps", 0),
    Column("Times", 0),
    Column("Beyond the trigram", 0, "The steps that a trigram of the same sentences gets wrong."),
    Column("Whole", about="A whole sentence is predicted, from one boundary to the next."),
)


def learned_sequences(experiment: Experiment) -> Table:
    locator = Locator(experiment.text, experiment.train_lines)
    stream, names = locator.stream, experiment.text.scheme.names
    hits, trigram_hits = experiment.model.hits(stream), NGram(stream, 3).hits(stream)
    inputs, targets = stream.inputs.tolist(), stream.targets.tolist()
    by_sequence = defaultdict(list)
    for steps in _unbroken(hits.tolist(), locator.lines.tolist()):
        links = (
            f"{STEP if trigram_hits[s] else BEYOND_TRIGRAM} {names[targets[s]]}" for s in steps
        )
        by_sequence[" ".join([names[inputs[steps[0]]], *links])].append(steps)
    ranked = sorted(by_sequence.items(), key=lambda item: -len(item[1]) * len(item[1][0]))[
        :MOST_ROWS
    ]
    rows, keys = [], []
    for name, occurrences in ranked:
        steps = occurrences[0]
        whole = inputs[steps[0]] == targets[steps[-1]] == stream.size - 1
        beyond = int((~trigram_hits[steps]).sum())
        rows.append((name, len(steps), len(occurrences), beyond, "yes" if whole else ""))
        keys.append(locator.passages(name, [*itertools.chain(*occurrences)]))
    caption = (
        f"Unbroken right predictions in the training sentences. {BEYOND_TRIGRAM} marks a step "
        f"that the trigram misses: {(hits & ~trigram_hits).sum():,} of {hits.sum():,}."
    )
    if len(by_sequence) > MOST_ROWS:
        caption += (
            f" These are the {MOST_ROWS:,} of {len(by_sequence):,} sequences that cover most."
        )
    return Table("Learned sequences", _COLUMNS, rows, caption, keys)


def _unbroken(hits: list[bool], lines: list[int]) -> Iterator[list[int]]:
    """The steps of each run of hits within a sentence."""
    for (hit, _), steps in itertools.groupby(range(len(hits)), lambda s: (hits[s], lines[s])):
        if hit:
            yield list(steps)
