"""A dependency tree as a LaTeX document for tikz-dependency. Words and labels stay text."""

from collections.abc import Sequence

from workbench.core.direction import is_right_to_left
from workbench.corpus.analysis import ROOT, Cells, Governors
from workbench.corpus.scripts import OTHER_SCRIPT
from workbench.reporting.table_files import latex_text

_LEVEL_EX = 3.0  # the height of an arc over its neighbour below


def tree_to_latex(
    words: Sequence[str],
    governors: Governors,
    relations: Cells,
    rows: Sequence[Cells] = (),
    font: str = "",
) -> str:
    """`rows`, such as the tags, stand under the words. `font` is one that has their letters.

    The `dependency` environment can be copied into any document that loads the package.
    """
    order = list(range(len(words)))[:: -1 if is_right_to_left(words) else 1]
    places = {word: place for place, word in enumerate(order, 1)}
    lines = [r"\begin{dependency}[edge slant=3pt]", r"  \begin{deptext}[column sep=1em]"]
    for number, cells in enumerate((words, *filter(any, rows))):
        size = r"\scriptsize " if number else ""
        written = (f"{{{size}{_text(cells[word] or '')}}}" for word in order)
        lines.append("    " + r" \& ".join(written) + r" \\")
    lines.append(r"  \end{deptext}")
    levels = _levels(governors)
    for word, governor in enumerate(governors):
        label = _text(relations[word] or "?")
        if governor == ROOT:
            height = _LEVEL_EX * (max(levels.values(), default=0) + 1)
            lines.append(rf"  \deproot[edge height={height:g}ex]{{{places[word]}}}{{{label}}}")
        elif governor is not None:
            ends = f"{{{places[governor]}}}{{{places[word]}}}"
            height = _LEVEL_EX * levels[word]
            lines.append(rf"  \depedge[edge height={height:g}ex]{ends}{{{label}}}")
    lines.append(r"\end{dependency}")
    return "\n".join([*_preamble("".join(lines), font), *lines, r"\end{document}", ""])


def _preamble(text: str, font: str) -> list[str]:
    lines = [r"\documentclass[border=4pt]{standalone}"]
    if font and (OTHER_SCRIPT.search(text) or max(text) > "ž"):
        lines.insert(0, "% Compile with XeLaTeX. Any font that has these letters will do.")
        lines += [r"\usepackage{fontspec}", rf"\setmainfont{{{latex_text(font)}}}"]
    else:
        lines += [r"\usepackage{iftex}", r"\ifPDFTeX\usepackage[T1]{fontenc}\fi"]
    return [*lines, r"\usepackage{tikz-dependency}", r"\begin{document}"]


def _text(text: str) -> str:
    """In `deptext`, the usual way to write an ampersand parts two words."""
    escaped = latex_text(text).replace(r"\&", r"\symbol{38}")
    return escaped.replace("--", "-{}-{}").replace('"', r"\symbol{34}")


def _levels(governors: Governors) -> dict[int, int]:
    """Each arc lies one level above the shorter ones that it overlaps.

    Left to the package, an arc's height would grow with its length.
    """
    reaches = {
        word: sorted((word, governor))
        for word, governor in enumerate(governors)
        if governor is not None and governor != ROOT
    }
    levels: dict[int, int] = {}
    for word, (left, right) in sorted(reaches.items(), key=lambda item: item[1][1] - item[1][0]):
        under = (levels[n] for n in levels if reaches[n][0] < right and left < reaches[n][1])
        levels[word] = 1 + max(under, default=0)
    return levels
