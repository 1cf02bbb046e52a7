"""What an import would bring: its sentences by kind, its problems, unmapped tags and files."""

from pathlib import Path

from PySide6.QtWidgets import QTabWidget, QWidget

from workbench.reporting.figures import Column, Table
from workbench.services.import_report import REPEATED, Report
from workbench.ui.theme import theme
from workbench.ui.widgets.cards import Card
from workbench.ui.widgets.controls import GAP, boxed, column, label, row
from workbench.ui.widgets.marked_sentence import MarkedSentence
from workbench.ui.widgets.row_drawing import Row
from workbench.ui.widgets.sentence_list import SentenceList
from workbench.ui.widgets.table_view import Badge, TableView

_KINDS_WIDTH = 250


class ImportPreview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._report = Report()
        self.kinds = TableView("Sentences by kind")
        self.sentences = SentenceList("Sentences to import", lead=3)
        self.problems = TableView("Problems", wide_column=-1, lines=2)
        self.tags = TableView("Unmapped tags", wide_column=-1)
        self.files = TableView("Files")
        self._shown = label(role="caption")
        self._pages = {
            "Sentences": column(self.sentences, self._shown, grow=self.sentences),
            "Problems": column(self.problems),
            "Unmapped tags": column(self.tags),
            "Files": column(self.files),
        }
        self.tabs = QTabWidget()
        for title, page in self._pages.items():
            page.setContentsMargins(0, GAP, 0, 0)
            self.tabs.addTab(boxed(page), title)
        kinds = Card("", self.kinds)
        kinds.setFixedWidth(round(_KINDS_WIDTH * theme().zoom))
        details = Card("", self.tabs)
        self.setLayout(row(kinds, details, grow=details))
        self.kinds.selection_changed.connect(self._show_group)

    def show_report(self, report: Report) -> None:
        self._report = report
        self.problems.show_table(_problems(report), self._badge)
        self.tags.show_table(_tags(report))
        self.files.show_table(_files(report))
        counts = (report.problem_count, len(report.unmapped), len(report.files))
        for index, (title, count) in enumerate(zip(list(self._pages)[1:], counts, strict=True), 1):
            self.tabs.setTabText(index, f"{title} ({count:,})")
            self.tabs.setTabEnabled(index, count > 0)
        self.kinds.show_table(_kinds(report))
        self.kinds.select([0] if report.groups else [])
        if report.problems and not report.groups:
            self.show_problems()

    def show_problems(self) -> None:
        self.tabs.setCurrentIndex(1)

    def _badge(self, index: int) -> Badge:
        lost = self._report.problems[index].lost
        return ("alert-circle-outline", "bad") if lost else ("alert-outline", "warning")

    def _show_group(self) -> None:
        group = next(iter(self.kinds.selected_keys), "")
        examples, count = self._report.examples.get(group, []), self._report.counts[group]
        self.sentences.show_rows(
            len(examples),
            lambda index: Row((MarkedSentence.of(examples[index]),), lead=str(index + 1)),
        )
        self._shown.setText(f"The first {len(examples):,} of {count:,}")
        self._shown.setVisible(count > len(examples))
        self.tabs.setCurrentIndex(0)


def _kinds(report: Report) -> Table:
    names = {group: group.capitalize() for group in report.groups} | {REPEATED: "Repeats"}
    rows = [(names[group], report.counts[group]) for group in report.groups]
    return Table("Kinds", (Column("Kind"), Column("Sentences", 0)), rows, keys=report.groups)


def _problems(report: Report) -> Table:
    columns = (Column("File"), Column("Line", 0), Column("Outcome"), Column("Problem"))
    rows = [
        (Path(each.file).name, each.line or None, "Left out" if each.lost else "Read", each.message)
        for each in report.problems
    ]
    caption = f"The first {len(rows):,}" if report.problem_count > len(rows) else ""
    return Table("Problems", columns, rows, caption)


def _tags(report: Report) -> Table:
    rows = [
        (tag, count, f"{Path((first := report.first_use[tag]).file).name}, line {first.line:,}")
        for tag, count in report.unmapped.most_common()
    ]
    columns = (Column("Their tag"), Column("Words", 0), Column("First in"))
    caption = "These words come in untagged. To keep their tags, map them in the tagset first."
    return Table("Unmapped tags", columns, rows, caption)


def _files(report: Report) -> Table:
    columns = (Column("File"), Column("Format"), Column("Sentences", 0), Column("Problems", 0))
    rows = [
        (Path(file.source.name).name, file.format or None, file.sentences, file.problems)
        for file in report.files
    ]
    return Table("Files", columns, rows)
