"""What a text holds: its categories and its distinct sequences."""

from collections import defaultdict

import numpy as np

from workbench.core.wording import counted
from workbench.features.predict.views.passages import Locator, Passages
from workbench.models.sequence.categories import BOUNDARY
from workbench.models.sequence.text import Text
from workbench.reporting.figures import Column, Table


def overview(text: Text) -> str:
    words, count = sum(len(line.words) for line in text.lines), len(text.lines)
    return f"{counted(count)}, of {words / count:.1f} words on average. {text.omissions}".strip()


def frequencies(text: Text) -> Table:
    locator, scheme = Locator(text), text.scheme
    targets, about = locator.stream.targets, {**scheme.categories, BOUNDARY: "sentence boundary"}
    counts = np.bincount(targets, minlength=len(scheme.names)).tolist()
    rows = [
        (name, about[name], count, 100 * count / len(targets))
        for name, count in zip(scheme.names, counts, strict=True)
    ]
    keys = [locator.passages(name, targets == place) for place, name in enumerate(scheme.names)]
    columns = [Column("Name"), Column("Covers"), Column("Count", 0), Column("%", 1)]
    return Table("Category frequencies", columns, rows, keys=keys)


def distinct_sequences(text: Text) -> Table:
    by_sequence = defaultdict(list)
    for number, line in enumerate(text.lines):
        by_sequence[" ".join(text.spell(line.categories))].append(number)
    ranked = sorted(by_sequence.items(), key=lambda item: -len(item[1]))
    rows = [(name, len(lines), " ".join(text.lines[lines[0]].words)) for name, lines in ranked]
    keys = [
        Passages(name, text, np.array(lines), np.full(len(lines), -1)) for name, lines in ranked
    ]
    once = sum(len(lines) == 1 for lines in by_sequence.values())
    columns = [Column("Sequence"), Column("Times", 0), Column("Example")]
    caption = f"{len(by_sequence):,} in all, of which {once:,} occur once."
    return Table("Distinct sequences", columns, rows, caption, keys)
