"""Heat maps, Hodyne's links, and one net's weights against another's."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.core.wording import counted
from workbench.features.inspect.weights.table import Links, linked, symbols_of
from workbench.models.model import Weights
from workbench.reporting.figures import Axis, Figure, Grid, Note, Series

MAX_LINKED_INPUTS = 36
MAX_POINTS = 5_000

_SHOWN_OF_A_KIND = 4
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
    is_no_only, marks = linked(weights, Links.NO_ONLY), []
    for (first, last), number in cells.items():
        at = rows.index(first), columns.index(last)
        values[at], names[at] = weights.values[number], weights.names[number]
        if weights.no is not None and is_no_only[number]:
            marks.append(Note("×", at[1], at[0], "text"))
    legend = "× is linked to “no” alone, and a blank" if marks else "A blank"
    return Figure(
        f"Triples around {middle}" if middle else "Pairs",
        Axis("Last symbol", names=columns),
        Axis("First symbol", names=rows),
        grid=Grid(values, "weight", keys=names),
        notes=marks,
        caption=f"{legend} cell has no link. Click a cell for its sentences."
        if cells
        else "This net has no such tuples.",
    )


def inputs_in(weights: Weights, string: Sequence[str]) -> list[str]:
    """The names of a string's pairs and triples, in its own order."""
    sizes = {len(symbols) for symbols in weights.tuples} - {0}
    starts = ((start, size) for start in range(len(string)) for size in sorted(sizes))
    return [" ".join(string[at : at + size]) for at, size in starts if at + size <= len(string)]


def link_overview(weights: Weights, selected: str = "") -> Figure:
    """The paper's picture: some tuples that link to “yes” alone, to both, and to “no” alone.

    Those that Hodyne met most often are shown, after the `selected` one.
    """
    assert weights.in_correct is not None and weights.in_wrong is not None
    commonest = np.argsort(-(weights.in_correct + weights.in_wrong), kind="stable")
    heights, headings, height = {}, [], 0.0
    for links, tone in zip(Links, ("accent", "muted", "bad"), strict=True):
        names = [weights.names[n] for n in commonest[linked(weights, links)[commonest]].tolist()]
        count = counted(len(names), "tuple")
        if links is Links.YES_ONLY and not names:
            count = "none, since each was in some wrong string too"
        headings.append(Note(f"{links.value}: {count}", 0, height, tone))
        for name in sorted(names, key=lambda name: name != selected)[:_SHOWN_OF_A_KIND]:
            heights[name] = (height := height - 1)
        height -= 1.7
    series, notes = _links(weights, heights, ("yes", "no"))
    caption = "Correct strings link their tuples to “yes”, and wrong strings theirs to “no”."
    return Figure("Hodyne's links", None, None, series, notes=notes + headings, caption=caption)


def link_diagram(weights: Weights, chosen: Collection[str]) -> Figure:
    """The chosen inputs between Hodyne's two outputs, with their sums."""
    if weights.yes is None or weights.no is None:
        raise WorkbenchError("only Hodyne has links to yes and to no")
    names = list(dict.fromkeys(chosen))
    held = np.isin(np.array(weights.names, object), names)
    yes, no = float(np.nansum(weights.yes[held])), float(np.nansum(weights.no[held]))
    heights = {name: -float(at) for at, name in enumerate(names[:MAX_LINKED_INPUTS])}
    series, notes = _links(weights, heights, (f"yes\n{yes:.2f}", f"no\n{no:.2f}"))
    margin = max(6 - len(heights) / 2, 0)  # so that a few inputs stay close together
    notes += [Note("", 0, margin), Note("", 0, 1 - len(heights) - margin)]
    caption = f"Γ = {yes:.2f} − {no:.2f} = {yes - no:.2f}. No line is no link."
    if len(heights) < len(names):
        caption += f" The first {len(heights)} of {len(names):,} inputs are drawn."
    return Figure("Hodyne's links", None, None, series, notes=notes, caption=caption)


def _links(
    weights: Weights, heights: Mapping[str, float], titles: tuple[str, str]
) -> tuple[list[Series], list[Note]]:
    """Inputs at those heights, with their lines to the outputs. A point's key is its name."""
    assert weights.yes is not None and weights.no is not None
    numbers = {name: number for number, name in enumerate(weights.names)}
    middle, series = sum(heights.values()) / max(len(heights), 1), []
    notes = [Note(n, 0, y, "text" if n in numbers else "faint") for n, y in heights.items()]
    outputs = (weights.yes, -1, "accent"), (weights.no, 1, "bad")
    for title, (links, side, tone) in zip(titles, outputs, strict=True):
        names = [name for name in heights if name in numbers and ~np.isnan(links[numbers[name]])]
        starts, outer = [heights[name] for name in names], side * (_EDGE + 0.2)
        ends = [y for height in starts for y in (height, middle)]
        series += [
            Series("", [outer] * len(names), starts, "points", tone, labels=names, keys=names),
            Series("", [outer, side] * len(names), ends, "segments", tone),
            Series("", [side], [middle], "points", tone),
        ]
        beside = side * (_EDGE + 0.09)
        notes += [Note(f"{links[numbers[n]]:.2f}", beside, heights[n], tone) for n in names]
        notes.append(Note(title, side * 1.12, middle, tone))
    return series, notes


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
