"""A folder of tables and figures in every format, with one HTML page that shows them all."""

import base64
import html
import re
import string
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from workbench.core.files import atomic_write
from workbench.core.paths import RESOURCES
from workbench.core.steps import Progress, Steps
from workbench.reporting.figures import PAGE_MM, Figure, Sections, Table
from workbench.reporting.report_folder import PAGE, ReportFolder
from workbench.reporting.table_files import to_csv, to_html, to_latex

if TYPE_CHECKING:
    from workbench.ui.widgets.figure_files import Drawing

Drawings: TypeAlias = Mapping[Figure, "Drawing"]
Attachments: TypeAlias = Mapping[str, Callable[[Path], Steps[None]]]
"""Files that belong to a report but not on its page: each one's name, and how to write it."""


def write_report(
    folder: ReportFolder,
    title: str,
    sections: Sections,
    millimetres: int = PAGE_MM,
    attachments: Attachments | None = None,
) -> Steps[Path]:
    """Draws and writes on one thread, and returns the page. The window uses `ReportWriter`."""
    drawings = yield from draw_figures(sections, millimetres)
    return (yield from write_drawn(folder, title, sections, drawings, attachments))


def draw_figures(sections: Sections, millimetres: int = PAGE_MM) -> Steps[Drawings]:
    """Draw each figure of the report. This must run on the GUI thread."""
    from workbench.ui.widgets.figure_files import Drawing

    figures = [item for items in sections.values() for item in items if isinstance(item, Figure)]
    drawings = {}
    for done, figure in enumerate(figures):
        yield Progress("Drawing", done, len(figures))
        drawings[figure] = Drawing.of(figure, millimetres)
    return drawings


def write_drawn(
    folder: ReportFolder,
    title: str,
    sections: Sections,
    drawings: Drawings,
    attachments: Attachments | None = None,
) -> Steps[Path]:
    with folder.writing():
        for name, write in (attachments or {}).items():
            yield from write(*folder.new_files(Path(name).stem, Path(name).suffix))
        parts = []
        for heading, items in sections.items():
            parts.append(f'<h2 id="{_slug(heading)}">{html.escape(heading)}</h2>')
            for item in items:
                yield Progress("Writing")
                if isinstance(item, str):
                    parts.append(f"<p>{html.escape(item)}</p>")
                else:
                    parts.append(_write_item(item, folder, drawings))
        links = "".join(f'<a href="#{_slug(name)}">{html.escape(name)}</a> ' for name in sections)
        template = string.Template((RESOURCES / PAGE).read_text(encoding="utf-8"))
        text = template.substitute(title=html.escape(title), contents=links, body="\n".join(parts))
        [page] = folder.new_files(Path(PAGE).stem, Path(PAGE).suffix)
        _write(page, text)
    return folder.path / page.name


def _write_item(item: Table | Figure, folder: ReportFolder, drawings: Drawings) -> str:
    """Writes its files, and returns its part of the page."""
    title = html.escape(item.title)
    if isinstance(item, Table):
        files = folder.new_files(_slug(item.title), ".csv", ".tex")
        for file, write in zip(files, (to_csv, to_latex), strict=True):
            _write(file, write(item))
        body = f'<div class="wide">{to_html(item)}</div>'
    else:
        files = folder.new_files(_slug(item.title), ".pdf", ".png", ".svg", ".csv")
        for file in files:
            drawings[item].save(file)
        # Embedded, so that the page can be sent on its own.
        image = base64.b64encode(files[0].with_suffix(".png").read_bytes()).decode()
        body = f'<img alt="{title}" src="data:image/png;base64,{image}">'
    links = "".join(f'<a href="{file.name}">{file.suffix[1:].upper()}</a>' for file in files)
    caption = f"<figcaption>{html.escape(item.caption)}</figcaption>"
    return f"<figure><h3>{title}<span>{links}</span></h3>{body}{caption}</figure>"


def _write(path: Path, text: str) -> None:
    with atomic_write(path) as file:
        file.write(text.encode())


def _slug(title: str) -> str:
    return re.sub(r"\W+", "-", title.replace("'", "")).strip("-").lower()[:60] or "untitled"
