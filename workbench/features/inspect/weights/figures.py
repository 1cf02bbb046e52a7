"""Heat maps, Hodyne's links, and one net's weights against another's."""

from collections.abc import Collection, Sequence

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.features.inspect.weights.table import symbols_of
from workbench.models.model import Weights
from workbench.reporting.figures import Axis, Figure, Grid, Note, Series

MAX_LINKED_INPUTS = 36
MAX_POINTS = 5_000

_EDGE = 0.3  # where links leave a tuple's name, of the way to an output


def heat_map(weights: Weights, middle: str | None = None) -> Figure:
    """A map of the pairs, or of the triples around `middle`. A cell's key is its input's name."""
    inner = (middle,) if middle else ()
    cells = {
        (symbols[0], symbols[-1]): number
        for number, symbols in enumerate(weights.tuples)
        if symbols and symbols[1:-1] == inner
    }
    symbols = symbols_of(weights)
    rows, columns = ([s for s in symbols if any(s == c[end] for c in cells)] for end in (0, 1))
    values, names = np.full((len(rows), len(columns)), np.nan), {}
    for (first, last), number in cells.items():
        at = rows.index(first), columns.index(last)
        values[at], names[at] = weights.values[number], weights.names[number]
    return Figure(
        f"Triples around {middle}" if middle else "Pairs",
        Axis("Last symbol", names=columns),
        Axis("First symbol", names=rows),
        grid=Grid(values, "weight", keys=names),
        caption="A blank cell has no link. Click a cell for its sentences."
        if cells
        else "This net has no such tuples.",
    )


def inputs_in(weights: Weights, string: Sequence[str]) -> list[str]:
    """The names of a string's pairs and triples, in its own order."""
    sizes = {len(symbols) for symbols in weights.tuples} - {0}
    starts = ((start, size) for start in range(len(string)) for size in sorted(sizes))
    return [" ".join(string[at : at + size]) for at, size in starts if at + size <= len(string)]


def link_diagram(weights: Weights, chosen: Collection[str]) -> Figure:
    """The chosen inputs between Hodyne's two outputs. A point's key is its input's name."""
    if weights.yes is None or weights.no is None:
        raise WorkbenchError("only Hodyne has links to yes and to no")
    numbers, names = {name: n for n, name in enumerate(weights.names)}, list(dict.fromkeys(chosen))
    drawn = names[:MAX_LINKED_INPUTS]
    middle, series, sums = -(len(drawn) - 1) / 2, [], []
    notes = [Note(n, 0, -at, "text" if n in numbers else "faint") for at, n in enumerate(drawn)]
    for output, links, side, tone in (
        ("yes", weights.yes, -1, "accent"),
        ("no", weights.no, 1, "bad"),
    ):
        held = {
            n: links[numbers[n]] for n in names if n in numbers and ~np.isnan(links[numbers[n]])
        }
        linked = [name for name in drawn if name in held]
        heights, inner, outer = (
            [-drawn.index(n) for n in linked],
            side * _EDGE,
            side * (_EDGE + 0.2),
        )
        ends = [y for height in heights for y in (height, middle)]
        sums.append(sum(held.values()))
        series += [
            Series("", [outer] * len(linked), heights, "points", tone, labels=linked, keys=linked),
            Series("", [outer, side] * len(linked), ends, "segments", tone),
            Series("", [side], [middle], "points", tone),
        ]
        notes += [
            Note(f"{held[n]:.3f}", inner + side * 0.09, -drawn.index(n), tone) for n in linked
        ]
        notes.append(Note(f"{output}\n{sums[-1]:.2f}", side * 1.12, middle, tone))
    margin = max(6 - len(drawn) / 2, 0)  # so that a few inputs stay close together
    notes += [Note("", 0, margin), Note("", 0, 2 * middle - margin)]
    caption = f"Γ = {sums[0]:.2f} − {sums[1]:.2f} = {sums[0] - sums[1]:.2f}. No line is no link."
    if len(drawn) < len(names):
        caption += f" The first {len(drawn)} of {len(names):,} inputs are drawn."
    return Figure("Hodyne's links", None, None, series, notes=notes, caption=caption)


def comparison(first: Weights, second: Weights, titles: tuple[str, str]) -> Figure:
    """The inputs that both nets have. A point's key is its input's name."""
    theirs = {name: number for number, name in enumerate(second.names)}
    own = [number for number, name in enumerate(first.names) if name in theirs]
    if not own:
        raise WorkbenchError("the two nets have no input in common")
    x, y = first.values[own], second.values[[theirs[first.names[number]] for number in own]]
    caption = (
        f"{len(own):,} inputs in common; {np.mean(np.sign(x) == np.sign(y)):.0%} agree in sign."
    )
    if x.std() and y.std():
        caption += f" Correlation {np.corrcoef(x, y)[0, 1]:.2f}."
    drawn = np.argsort(-np.hypot(x / (x.std() or 1), y / (y.std() or 1)))
    if len(own) > MAX_POINTS:  # The largest alone would leave a hole round the origin.
        half = MAX_POINTS // 2
        drawn = drawn[np.r_[:half, np.linspace(half, len(own) - 1, half, dtype=np.intp)]]
        caption += f" The {half:,} largest are drawn, and {half:,} of the others."
    series = []
    for colour, (kind, size) in enumerate((("Triples", 3), ("Pairs", 2), ("Other inputs", 0))):
        if some := [at for at in drawn if len(first.tuples[own[at]]) == size]:
            names = [first.names[own[at]] for at in some]
            series.append(
                Series(kind, x[some], y[some], "points", colour, labels=names, keys=names)
            )
    return Figure(
        "Weight against weight", Axis(titles[0]), Axis(titles[1]), series, caption=caption
    )
