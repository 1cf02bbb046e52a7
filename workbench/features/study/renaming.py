"""A variable or its values get other names, and all that refers to them follows."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, TypeVar

from workbench.core.errors import WorkbenchError
from workbench.features.study.coding.columns import CodedColumn, save_column
from workbench.features.study.regression.formula import Factor
from workbench.features.study.regression.of_hits import RegressionSettings
from workbench.features.study.statistics.checks import rename_in_answers
from workbench.features.study.studies import Study, save_study, studies
from workbench.store.changes import Topic
from workbench.store.project import Project

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Settings = TypeVar("Settings", bound="DataclassInstance")


@dataclass(frozen=True)
class Renaming:
    old: str
    new: str
    values: Mapping[str, str] = field(default_factory=dict)  # the new spelling of any old one

    def of(self, study: Study) -> Study:
        """Its definitions stay as they are."""
        lines = replace(study.lines, hidden=self._names(study.lines.hidden))
        coding = replace(study.coding, columns=self._names(study.coding.columns))
        compare = self._within(study.compare, "field", "first", "second")
        return replace(
            study,
            lines=self._within(lines, "sorted_by"),
            counts=self._within(self._within(study.counts, "by"), "across"),
            collocates=self._within(study.collocates, "by", "first", "second"),
            compare=self._within(compare, "measure", "outcome"),
            coding=self._within(coding, "column"),
            regression=self._model(study.regression),
        )

    def _model(self, model: RegressionSettings) -> RegressionSettings:
        def factor(own: Factor) -> Factor:
            return self._within(own, "name", "level")

        return RegressionSettings(
            model.outcome and factor(model.outcome),
            tuple(map(factor, model.predictors)),
            tuple(map(self._names, model.interactions)),
            self._names(model.groups),
        )

    def _names(self, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(self.new if name == self.old else name for name in names)

    def _within(self, settings: Settings, variable: str, *values: str) -> Settings:
        """The setting `variable` names a variable, and the settings `values` values of it."""
        if getattr(settings, variable) != self.old:
            return settings
        chosen = {name: getattr(settings, name) for name in values}
        changes = {name: self.values.get(value, value) for name, value in chosen.items()}
        return replace(settings, **changes, **{variable: self.new})


def edit_column(project: Project, column: CodedColumn, renaming: Renaming) -> None:
    """Its codes follow, and so do the saved studies and the answers about samples."""
    with project.history.edit("Edit column", Topic.CODES, Topic.STUDIES):
        save_column(project, column, renaming.old, renaming.values)
        rename_in_answers(project, renaming.old, renaming.new, renaming.values)
        for name, study in studies(project).items():
            own = {definition.name for definition in study.variables}  # They hide a column.
            if renaming.old in own or (renamed := renaming.of(study)) == study:
                continue
            if renaming.new in own:
                raise WorkbenchError(
                    f"the study “{name}” has a variable “{renaming.new}”; choose another name"
                )
            save_study(project, name, renamed)
