"""Studies: a query and what is asked of its hits, saved in the project by name."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from workbench.core.errors import WorkbenchError
from workbench.features.study.coding.discards import keep_with_study, list_of_query, list_of_study
from workbench.features.study.coding.state import CodingSettings
from workbench.features.study.hits import LineSettings
from workbench.features.study.queries.upgrade import upgraded
from workbench.features.study.regression.of_hits import RegressionSettings
from workbench.features.study.statistics.association import KeywordSettings
from workbench.features.study.statistics.collocation import CollocateSettings
from workbench.features.study.statistics.counts import RATE, CountSettings
from workbench.features.study.statistics.groups import CompareSettings
from workbench.features.study.variables.definition import Definition
from workbench.features.study.variables.whole_hit import OF_THE_HIT
from workbench.store.changes import Topic
from workbench.store.project import Project

_KEY = "studies"
_VERSION = 2  # of a study's record. Those of release 2.0.0 have none, and are version 1.


@dataclass(frozen=True)
class Study:
    """A study holds no results. It is run again on the corpus whenever it is opened."""

    query: str = ""
    subcorpus: str | None = None
    lines: LineSettings = field(default_factory=LineSettings)
    counts: CountSettings = field(default_factory=CountSettings)
    collocates: CollocateSettings = field(default_factory=CollocateSettings)
    keywords: KeywordSettings = field(default_factory=KeywordSettings)
    compare: CompareSettings = field(default_factory=CompareSettings)
    variables: tuple[Definition, ...] = ()  # Give them to the hits as `Hits.variables`.
    coding: CodingSettings = field(default_factory=CodingSettings)
    regression: RegressionSettings = field(default_factory=RegressionSettings)

    @property
    def discard_lists(self) -> tuple[str, ...]:
        return self.coding.discards or (list_of_query(self.query),)

    def saved_as(self, name: str) -> "Study":
        """A saved study has a list of discards of its own."""
        return replace(self, coding=replace(self.coding, discards=(list_of_study(name),)))

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Study":
        if "version" not in data and (measure := data["compare"]["measure"]) != RATE:
            # Release 2.0.0 measured only the hit itself, even if a field had the same name.
            measure = OF_THE_HIT + ("length" if measure == "words" else measure)
            data = data | {"compare": data["compare"] | {"measure": measure}}
        return cls(
            data["query"] if "version" in data else upgraded(data["query"]),
            data["subcorpus"],
            LineSettings(**data["lines"]),
            CountSettings(**data["counts"]),
            CollocateSettings(**data["collocates"]),
            KeywordSettings(**data["keywords"]),
            CompareSettings(**data["compare"]),
            variables=tuple(Definition(**each) for each in data.get("variables", ())),
            coding=CodingSettings.from_dict(data.get("coding", {})),
            regression=RegressionSettings.from_dict(data.get("regression", {})),
        )


def studies(project: Project) -> dict[str, Study]:
    with project.database.decoding():
        saved = project.values.get(_KEY) or {}
        return {name: Study.from_dict(data).saved_as(name) for name, data in saved.items()}


def find_study(project: Project, name: str) -> Study:
    saved = studies(project)
    if name not in saved:
        known = f"it has {', '.join(saved)}" if saved else "save one in the Study workspace"
        raise WorkbenchError(f"the project has no study “{name}”; {known}")
    return saved[name]


def save_study(project: Project, name: str, study: Study) -> None:
    """A saved study of the same name is replaced."""
    if not name.strip():
        raise WorkbenchError("give the study a name")
    record = asdict(study.saved_as(name)) | {"version": _VERSION}
    with project.history.edit("Save study", Topic.STUDIES, Topic.CODES):
        keep_with_study(project, study.discard_lists, name)
        project.values.put(_KEY, (project.values.get(_KEY) or {}) | {name: record})


def delete_study(project: Project, name: str) -> None:
    with project.history.edit("Delete study", Topic.STUDIES, Topic.CODES):
        project.codes.remove(list_of_study(name))
        saved = project.values.get(_KEY) or {}
        project.values.put(_KEY, {other: saved[other] for other in saved if other != name})
