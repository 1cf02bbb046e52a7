"""A table as CSV, LaTeX or HTML. A cell's text stays text in each."""

import csv
import html
import io
import re

from workbench.formats.tables.cells import inert
from workbench.reporting.figures import Cell, Estimate, Table

_ROWS_ON_A_PAGE, _LETTERS_ON_A_LINE = 36, 65
_LATEX = str.maketrans(
    {char: "\\" + char for char in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # After \\ a bare bracket or star would be read as that command's option.
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
        "\n": " ",
        "\r": " ",
    }
    | {
        char: f"${name}$"
        for char, name in zip(
            "Γκ±×≥≤−→",
            (r"\Gamma", r"\kappa", r"\pm", r"\times", r"\geq", r"\leq", "-", r"\to"),
            strict=True,
        )
    }
)


def to_csv(table: Table) -> str:
    """The ends of any confidence intervals, and any counts, follow in columns of their own."""
    out = io.StringIO()
    rows: list[list[Cell]] = [[column.title for column in table.columns], *map(list, table.rows)]
    for column, *cells in zip(table.columns, *table.rows, strict=True):
        estimates = [cell if isinstance(cell, Estimate) else Estimate(0, ()) for cell in cells]
        if any(estimate.interval for estimate in estimates):
            rows[0] += [f"{column.title} low", f"{column.title} high"]
            for row, estimate in zip(rows[1:], estimates, strict=True):
                row += estimate.interval or (None, None)
        if any(estimate.count for estimate in estimates):
            rows[0].append(f"{column.title} count")
            for row, estimate in zip(rows[1:], estimates, strict=True):
                row.append(estimate.count)
    csv.writer(out).writerows([inert(c) if isinstance(c, str) else c for c in row] for row in rows)
    return out.getvalue()


def latex_text(text: str) -> str:
    return text.translate(_LATEX)


def to_latex(table: Table) -> str:
    """A wide table shrinks to the page, and a long one runs on over several."""

    def line(cells: list[str]) -> str:
        return " & ".join(map(latex_text, cells)) + r" \\"

    titles, rows = [column.title for column in table.columns], _texts(table)
    alignment = "".join("l" if column.digits is None else "r" for column in table.columns)
    # LaTeX numbers its tables itself.
    name = re.sub(r"^Table \d+\. ", "", table.title)
    text = f"{name}{'' if name.endswith('?') else '.'} {table.caption}".strip().translate(_LATEX)
    caption, head = rf"\caption{{{text}}}", [r"\hline", line(titles), r"\hline"]
    body = [*map(line, rows), r"\hline"]
    if len(rows) > _ROWS_ON_A_PAGE:
        lines = [r"% Needs \usepackage{longtable}", rf"\begin{{longtable}}{{{alignment}}}"]
        lines += [caption + r" \\", *head, r"\endfirsthead", *head, r"\endhead"]
        return "\n".join([*lines, *body, r"\end{longtable}", ""])
    lines = [rf"\begin{{tabular}}{{{alignment}}}", *head, *body, r"\end{tabular}"]
    width = sum(2 + max(map(len, cells)) for cells in zip(titles, *rows, strict=True))
    if width > _LETTERS_ON_A_LINE:
        fitted = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
        lines = [r"% Needs \usepackage{graphicx}", fitted, *lines[:-1], lines[-1] + "}"]
    opening = [r"\begin{table}", r"\centering", caption, r"\smallskip"]
    return "\n".join([*opening, *lines, r"\end{table}", ""])


def to_html(table: Table) -> str:
    def line(element: str, cells: list[str]) -> str:
        styles = ["" if c.digits is None else ' class="number"' for c in table.columns]
        parts = zip(styles, map(html.escape, cells), strict=True)
        return "<tr>" + "".join(f"<{element}{s}>{text}</{element}>" for s, text in parts) + "</tr>"

    header = line("th", [column.title for column in table.columns])
    return "\n".join(["<table>", header, *(line("td", row) for row in _texts(table)), "</table>"])


def to_text(table: Table) -> str:
    """The table in aligned columns, for a terminal."""
    rows = [[column.title for column in table.columns], *_texts(table)]
    rows = [[" ".join(cell.split()) for cell in row] for row in rows]
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    sides = ["<" if column.digits is None else ">" for column in table.columns]
    line = "  ".join(f"{{:{side}{width}}}" for side, width in zip(sides, widths, strict=True))
    return "".join(line.format(*row).rstrip() + "\n" for row in rows)


def _texts(table: Table) -> list[list[str]]:
    columns = range(len(table.columns))
    return [[table.text(row, column) for column in columns] for row in range(len(table.rows))]
