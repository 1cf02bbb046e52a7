"""How far a second coder agrees with the project's own codes, and where the two differ."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from workbench.core.errors import WorkbenchError
from workbench.core.wording import counted
from workbench.corpus.anchors import Place
from workbench.evaluation.annotator_agreement import cohens_kappa
from workbench.features.study.coding.coded_words import (
    CodedWords,
    coded_words,
    place_in_corpus,
    whereabouts,
)
from workbench.features.study.coding.columns import coded_columns
from workbench.features.study.coding.edits import set_code
from workbench.features.study.coding.places import ID_COLUMN, stored_place
from workbench.features.study.coding.sifting import rows_by_words
from workbench.features.study.hits import Hits
from workbench.formats.fields import as_stored
from workbench.reporting.figures import Column, Table
from workbench.store.changes import Topic
from workbench.store.project import Project


@dataclass(frozen=True)
class ColumnAgreement:
    column: str
    hits: int  # that both have coded
    agreed: int
    kappa: float | None  # Cohen's. There is none if both gave every hit the same one value.
    theirs_alone: int  # hits that only the second coder has coded


@dataclass(frozen=True)
class Disagreement:
    place: Place
    words: CodedWords
    where: str
    column: str
    own: str
    theirs: str


@dataclass(frozen=True)
class CoderAgreement:
    coder: str
    columns: Sequence[ColumnAgreement]
    differences: Sequence[Disagreement]  # in corpus order

    def table(self) -> Table:
        columns = [
            Column("Column"),
            Column("Coded by both", 0),
            Column("Agreement (%)", 1),
            Column("Cohen's kappa", 3, "Agreement beyond chance: 1 is full, and 0 is chance"),
            Column("Not coded by you", 0),
        ]
        rows = [
            (c.column, c.hits, 100 * c.agreed / c.hits if c.hits else None, c.kappa, c.theirs_alone)
            for c in self.columns
        ]
        is_undefined = any(each.hits and each.kappa is None for each in self.columns)
        caption = "There is no kappa where both coders used one and the same value throughout."
        return Table(f"Agreement with {self.coder}", columns, rows, caption if is_undefined else "")

    def difference_table(self) -> Table:
        columns = list(map(Column, ("Sentence", "Where", "Column", "Yours", self.coder, "Id")))
        rows = [
            (each.words.excerpt, each.where, each.column, each.own, each.theirs, each.words.id)
            for each in self.differences
        ]
        return Table(f"Differences from {self.coder}", columns, rows, keys=self.differences)

    def record(self) -> dict[str, Any]:
        differences = [
            {ID_COLUMN: each.words.id, "where": each.where, "sentence": each.words.in_context}
            | {"column": each.column, "own": each.own, "theirs": each.theirs}
            for each in self.differences
        ]
        columns = list(map(asdict, self.columns))
        return {"coder": self.coder, "columns": columns, "differences": differences}


def coder_agreement(project: Project, coder: str, hits: Hits | None = None) -> CoderAgreement:
    """Over these hits or, by default, all that the coder has coded. A blank is no disagreement."""
    coder, names = find_coder(project, coder), list(coded_columns(project))
    with project.database.lock:
        own = {(code.words, code.variable): code.value for code in project.codes.of(names)}
        theirs = project.codes.of(names, coder)
    if hits is not None:
        rows = rows_by_words(hits, {code.sentence for code in theirs})
        theirs = [code for code in theirs if rows[code.words]]
    both = [(own[key], code) for code in theirs if (key := (code.words, code.variable)) in own]
    columns = []
    for name in names:
        if given := sum(code.variable == name for code in theirs):
            pairs = [(value, code.value) for value, code in both if code.variable == name]
            agreed, kappa = sum(a == b for a, b in pairs), cohens_kappa(pairs)
            columns.append(ColumnAgreement(name, len(pairs), agreed, kappa, given - len(pairs)))
    differing = [(stored_place(project, c), value, c) for value, c in both if value != c.value]
    words = coded_words(project, {place: code.sentence for place, _, code in differing})
    differences = [
        Disagreement(p, words[p], whereabouts(project, words[p]), c.variable, value, c.value)
        for p, value, c in differing
        if p in words
    ]
    differences.sort(key=lambda each: place_in_corpus(project, each.words))
    return CoderAgreement(coder, columns, differences)


def find_coder(project: Project, name: str) -> str:
    if as_stored(name) not in (coders := project.codes.coders()):
        known = f"it has those of {', '.join(coders)}" if coders else "import their sheet first"
        raise WorkbenchError(f"the project has no codes by “{name}”; {known}")
    return as_stored(name)


def take_theirs(project: Project, differences: Sequence[Disagreement]) -> None:
    with project.history.edit(f"Take {counted(len(differences), 'code')}", Topic.CODES):
        for each in differences:
            set_code(project, [each.place], each.column, each.theirs)


def remove_coder(project: Project, name: str) -> None:
    with project.history.edit("Remove a coder's codes", Topic.CODES):
        project.codes.remove_coder(find_coder(project, name))
