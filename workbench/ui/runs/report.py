"""A folder of tables and figures in every format, with one HTML page that shows them all."""

import base64
import html
import itertools
import re
import string
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from workbench.core.errors import WorkbenchError
from workbench.core.files import atomic_write
from workbench.core.paths import RESOURCES
from workbench.core.steps import Progress, Steps
from workbench.reporting.figures import PAGE_MM, Figure, Sections, Table
from workbench.reporting.table_files import to_csv, to_html, to_latex

if TYPE_CHECKING:
    from workbench.ui.widgets.figure_files import Drawing

PAGE = "report.html"
Drawings: TypeAlias = Mapping[Figure, "Drawing"]


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WorkbenchError(f"{folder}: cannot make the folder: {error.strerror}") from error


def write_report(
    folder: Path, title: str, sections: Sections, millimetres: int = PAGE_MM
) -> Steps[Path]:
    """Draws and writes on one thread, and returns the page. The window uses `ReportWriter`."""
    drawings = yield from draw_figures(sections, millimetres)
    return (yield from write_drawn(folder, title, sections, drawings))


def draw_figures(sections: Sections, millimetres: int = PAGE_MM) -> Steps[Drawings]:
    """It must run on the GUI thread."""
    from workbench.ui.widgets.figure_files import Drawing

    figures = [item for items in sections.values() for item in items if isinstance(item, Figure)]
    drawings = {}
    for done, figure in enumerate(figures):
        yield Progress("Drawing", done, len(figures))
        drawings[figure] = Drawing.of(figure, millimetres)
    return drawings


def write_drawn(folder: Path, title: str, sections: Sections, drawings: Drawings) -> Steps[Path]:
    make_folder(folder)
    stems, parts = list[str](), []
    for heading, items in sections.items():
        parts.append(f'<h2 id="{_slug(heading)}">{html.escape(heading)}</h2>')
        for item in items:
            yield Progress("Writing")
            if isinstance(item, str):
                parts.append(f"<p>{html.escape(item)}</p>")
            else:
                stems.append(_unused(_slug(item.title), stems))
                parts.append(_write_item(item, folder / stems[-1], drawings))
    contents = "".join(f'<a href="#{_slug(name)}">{html.escape(name)}</a> ' for name in sections)
    template = string.Template((RESOURCES / PAGE).read_text(encoding="utf-8"))
    page = template.substitute(title=html.escape(title), contents=contents, body="\n".join(parts))
    _write(folder / PAGE, page)
    return folder / PAGE


def _write_item(item: Table | Figure, stem: Path, drawings: Drawings) -> str:
    """Writes its files, and returns its part of the page."""
    title = html.escape(item.title)
    if isinstance(item, Table):
        suffixes, body = [".csv", ".tex"], f'<div class="wide">{to_html(item)}</div>'
        for suffix, write in zip(suffixes, (to_csv, to_latex), strict=True):
            _write(stem.with_suffix(suffix), write(item))
    else:
        suffixes = [".pdf", ".png", ".svg", ".csv"]
        for suffix in suffixes:
            drawings[item].save(stem.with_suffix(suffix))
        # Embedded, so that the page can be sent on its own.
        image = base64.b64encode(stem.with_suffix(".png").read_bytes()).decode()
        body = f'<img alt="{title}" src="data:image/png;base64,{image}">'
    links = "".join(f'<a href="{stem.name}{s}">{s[1:].upper()}</a>' for s in suffixes)
    caption = f"<figcaption>{html.escape(item.caption)}</figcaption>"
    return f"<figure><h3>{title}<span>{links}</span></h3>{body}{caption}</figure>"


def _unused(stem: str, taken: list[str]) -> str:
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    return next(name for name in names if name not in taken)


def _write(path: Path, text: str) -> None:
    with atomic_write(path) as file:
        file.write(text.encode())


def _slug(title: str) -> str:
    return re.sub(r"\W+", "-", title.replace("'", "")).strip("-").lower()[:60] or "untitled"
