"""The shelf: ready constructions from `resources/constructions`, fitted to one corpus."""

import contextlib
import functools
import itertools
import json
import re
import tomllib
import zlib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from workbench.core.errors import WorkbenchError
from workbench.core.paths import RESOURCES
from workbench.corpus.spans import SUBJECT
from workbench.features.study.hits import LineSettings
from workbench.features.study.index import TREES, Index
from workbench.features.study.queries.patterns import escaped
from workbench.features.study.regression.formula import Factor
from workbench.features.study.regression.of_hits import RegressionSettings
from workbench.features.study.statistics.counts import CountSettings
from workbench.features.study.statistics.groups import CompareSettings
from workbench.features.study.studies import Study
from workbench.features.study.variables.definition import Definition
from workbench.features.study.variables.whole_hit import pronoun_tags
from workbench.services import in_use
from workbench.store.project import Project

FOLDER = RESOURCES / "constructions"
MEASURED = FOLDER / "measured.json"
"""Written by `benchmarks/constructions.py`."""
_SPANS = "Subjects and other spans"
_CONVENTION = re.compile(r"@(\w+)(?:\((\w+)\))?")


class Accuracy(NamedTuple):
    """How well a construction is found in raw text."""

    precision: float  # in percent
    recall: float
    cases: int  # in the treebank that it was measured on


@dataclass(frozen=True)
class Construction:
    group: str
    title: str
    about: str
    query: str  # empty if the corpus's trees cannot show it
    variables: Mapping[str, str] = field(default_factory=dict)  # from name to expression
    count_by: str = ""
    tab: str = "lines"  # where its study opens
    outcome: str = ""  # the variable that is the choice, if it is an alternation
    predictors: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()  # for random intercepts
    accuracy: Accuracy | None = None

    @property
    def reads_trees(self) -> bool:
        return self.query.startswith("pattern")

    @property
    def study(self) -> Study:
        """Its query and variables, with each tab set to ask the first question of them."""
        hidden = tuple(name for name in self.variables if name != self.outcome)
        return Study(
            self.query,
            lines=LineSettings(hidden=hidden),  # More columns would leave the lines no room.
            counts=CountSettings(self.count_by) if self.count_by else CountSettings(),
            compare=CompareSettings(measure=self.outcome) if self.outcome else CompareSettings(),
            variables=tuple(itertools.starmap(Definition, self.variables.items())),
            regression=RegressionSettings(
                Factor(self.outcome) if self.outcome else None,
                tuple(map(Factor, self.predictors)),
                groups=tuple(self.groups),
            ),
        )

    @property
    def checksum(self) -> int:
        """Of all that its accuracy depends on, so that no figure outlives its query."""
        return zlib.crc32((self.query + self.variables.get(self.outcome, "")).encode())


@dataclass(frozen=True)
class Shelf:
    constructions: tuple[Construction, ...]
    measured_on: str  # the text that the accuracies are of; empty if none applies here
    lacks_trees: bool  # whether there are sentences, and none has a tree

    def __getitem__(self, title: str) -> Construction:
        return {each.title: each for each in self.constructions}[title]

    def with_query(self, query: str) -> Construction | None:
        return next((each for each in self.constructions if query and each.query == query), None)


class _NotMarkedError(WorkbenchError):
    pass


@dataclass(frozen=True)
class _Conventions:
    """How one corpus marks what treebanks mark in different ways."""

    language: str
    marks: Collection[str] | None  # its relations and features; `None` if it may have any
    given: Mapping[str, str]  # those that the project decides

    def applied(self, text: str) -> str:
        """The text on one line, with each @name replaced."""
        return " ".join(_CONVENTION.sub(self._replacement, text).split())

    def fits(self, entry: Mapping[str, Any]) -> bool:
        if self.language in entry.get("not_in", ()):
            return False
        if self.language not in entry.get("languages", [self.language]):
            return False
        if self.marks is None or "marks" not in entry:
            return True
        return any(mark in self.marks for mark in entry["marks"])

    def _replacement(self, use: re.Match[str]) -> str:
        name, argument = use.groups()
        if name in self.given:
            return self.given[name]
        entries = _data("conventions")[name]
        if (entry := next(filter(self.fits, entries), None)) is None:
            wanted = next(each["marks"][0] for each in entries if "marks" in each)
            raise _NotMarkedError(f"This corpus's trees never have {wanted}.")
        return self.applied(re.sub(r"\bX", argument or "X", entry["text"]))


def shelf_for(project: Project, index: Index | None = None) -> Shelf:
    """Without an `index`, the corpus is taken to follow the commonest conventions."""
    has_trees = index is not None and not index.lacking([TREES]).all()
    is_measured = _is_parsed_by_shipped_model(project, index)
    # The shipped model has every mark, even if a small corpus gives it no use for one.
    marks = _marks(index) if index and has_trees and not is_measured else None
    pronouns = "|".join(map(escaped, sorted(pronoun_tags(project.tagset))))
    language = project.language.partition("-")[0]
    conventions = _Conventions(language, marks, {"pronoun_tags": pronouns})
    measured = json.loads(MEASURED.read_text(encoding="utf-8")) if is_measured else {}
    constructions = list[Construction]()
    for group, entries in _data("shelf").items():
        for entry in filter(conventions.fits, entries):
            constructions.append(_construction(group, entry, conventions, measured))
        if group == _SPANS:
            constructions += _of_labels(project)
    lacks_trees = index is not None and len(index.ids) > 0 and not has_trees
    return Shelf(tuple(constructions), measured.get("text", ""), lacks_trees)


def _construction(
    group: str, entry: Mapping[str, Any], conventions: _Conventions, measured: Mapping[str, Any]
) -> Construction:
    title, outcome = entry["title"], entry.get("outcome", "")
    try:
        query = conventions.applied(entry["query"])
    except _NotMarkedError as error:
        return Construction(group, title, f"{entry['about']} {error}", "")
    variables = {}
    for name, expression in entry.get("variables", {}).items():
        with contextlib.suppress(_NotMarkedError):  # The hits are of use without it.
            variables[name] = conventions.applied(expression)
    count_by = entry.get("count_by", outcome)
    construction = Construction(
        group,
        title,
        entry["about"],
        query,
        variables,
        count_by if count_by in variables else "",
        entry.get("tab", "lines"),
        outcome,
        tuple(entry.get("predictors", ())),
        tuple(entry.get("groups", ())),
    )
    figures = measured.get("constructions", {}).get(title)
    if figures is None or figures["checksum"] != construction.checksum:
        return construction
    return replace(construction, accuracy=Accuracy(*map(figures.get, Accuracy._fields)))


def _of_labels(project: Project) -> Iterator[Construction]:
    for label in project.labels.all:
        if label.name != SUBJECT:
            name = label.name.replace(" ", "_")
            name = name if name.replace("-", "_").isidentifier() else f'"{label.name}"'
            about = f"Each span with the label “{label.name}”."
            yield Construction(_SPANS, f"Every {label.name}", about, f"<{name}/>")


def _is_parsed_by_shipped_model(project: Project, index: Index | None) -> bool:
    """Whether the trees that nobody has checked are that model's, or will be."""
    if index is not None and len(index.ids) and index.checked([TREES]).all():
        return False
    if (base := in_use.base_of(project)) is None or base.path is not None:
        return False
    if index is None or index.layer is None:
        return project.parsing_run is None
    return index.layer.model == base.name and not index.layer.is_imported


def _marks(index: Index) -> set[str]:
    features = (pair for bundle in index.values_of("feats") for pair in bundle.split("|"))
    return {*index.values_of("relations"), *features}


@functools.cache
def _data(name: str) -> dict[str, list[dict[str, Any]]]:
    return tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8"))
