"""A folder of tables and figures in every format, with one HTML page that shows them all."""

import base64
import html
import re
import string
from pathlib import Path

from workbench.analysis.figures import Figure, Sections, Table
from workbench.analysis.table_files import to_csv, to_html, to_latex
from workbench.errors import WorkbenchError
from workbench.files import atomic_write
from workbench.paths import RESOURCES
from workbench.steps import Progress, Steps

PAGE = "report.html"


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WorkbenchError(f"{folder}: cannot make the folder: {error.strerror}") from error


def write_report(folder: Path, title: str, sections: Sections) -> Steps[Path]:
    """It draws, so it runs on the GUI thread: in the window, give it to `ReportWriter`."""
    make_folder(folder)
    parts, done, total = [], 0, sum(map(len, sections.values()))
    for heading, items in sections.items():
        parts.append(f'<h2 id="{_slug(heading)}">{html.escape(heading)}</h2>')
        for item in items:
            done += 1
            if isinstance(item, str):
                parts.append(f"<p>{html.escape(item)}</p>")
                continue
            stem, progress = f"{done:02}-{_slug(item.title)}", Progress("Writing", done, total)
            parts.append((yield from _write_item(item, folder / stem, progress)))
    contents = "".join(f'<a href="#{_slug(name)}">{html.escape(name)}</a>' for name in sections)
    template = string.Template((RESOURCES / PAGE).read_text(encoding="utf-8"))
    page = template.substitute(title=html.escape(title), contents=contents, body="\n".join(parts))
    _write(folder / PAGE, page)
    return folder / PAGE


def _write_item(item: Table | Figure, stem: Path, progress: Progress) -> Steps[str]:
    from workbench.ui.widgets.figure_files import KINDS, save_figure

    title = html.escape(item.title)
    if isinstance(item, Table):
        suffixes, body = [".csv", ".tex"], f'<div class="wide">{to_html(item)}</div>'
        for suffix, write in zip(suffixes, (to_csv, to_latex), strict=True):
            _write(stem.with_suffix(suffix), write(item))
    else:
        suffixes = list(KINDS.values())
        for suffix in suffixes:
            yield progress
            save_figure(item, stem.with_suffix(suffix))
        # Embedded, so that the page can be sent on its own.
        image = base64.b64encode(stem.with_suffix(".png").read_bytes()).decode()
        body = f'<img alt="{title}" src="data:image/png;base64,{image}">'
    links = "".join(f'<a href="{stem.name}{s}">{s[1:].upper()}</a>' for s in suffixes)
    caption = f"<figcaption>{html.escape(item.caption)}</figcaption>"
    return f"<figure><h3>{title}<span>{links}</span></h3>{body}{caption}</figure>"


def _write(path: Path, text: str) -> None:
    with atomic_write(path) as file:
        file.write(text.encode())


def _slug(title: str) -> str:
    return re.sub(r"\W+", "-", title).strip("-").lower()[:60]
