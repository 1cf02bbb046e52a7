"""The model of a study, whose cases are its hits and whose columns are any variables."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.features.study.hits import Hits, HitSelection
from workbench.features.study.regression.design import Columns, Design, Part, make_design
from workbench.features.study.regression.formula import Factor, Formula
from workbench.features.study.variables.finding import find_variable
from workbench.features.study.variables.variable import Kind, Values

Interaction = tuple[str, ...]


@dataclass(frozen=True)
class RegressionSettings:
    """Each name is one that `find_variable` takes."""

    outcome: Factor | None = None
    predictors: tuple[Factor, ...] = ()
    interactions: tuple[Interaction, ...] = ()
    groups: tuple[str, ...] = ()

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "RegressionSettings":
        return cls(
            Factor(**data["outcome"]) if data.get("outcome") else None,
            tuple(Factor(**each) for each in data.get("predictors", ())),
            tuple(map(tuple, data.get("interactions", ()))),
            tuple(data.get("groups", ())),
        )

    @property
    def formula(self) -> Formula:
        if self.outcome is None:
            raise WorkbenchError("choose an outcome")
        joint = sorted(self.interactions, key=len)
        terms = [tuple(each for each in self.predictors if each.name in names) for names in joint]
        alone = ((each,) for each in self.predictors)
        return Formula(self.outcome, (*alone, *terms), tuple((name,) for name in self.groups))

    def further_interactions(self) -> list[Interaction]:
        """Any two predictors, and any three whose pairs are all in the model."""
        names, present = [each.name for each in self.predictors], set(self.interactions)
        triples = (
            three
            for three in itertools.combinations(names, 3)
            if present.issuperset(itertools.combinations(three, 2))
        )
        return [own for own in (*itertools.combinations(names, 2), *triples) if own not in present]

    def with_outcome(self, outcome: Factor | None) -> "RegressionSettings":
        return replace(self.without(outcome.name) if outcome else self, outcome=outcome)

    def with_predictor(self, predictor: Factor) -> "RegressionSettings":
        """One of the same variable is replaced, and keeps its place and its interactions."""
        predictors = {each.name: each for each in (*self.predictors, predictor)}
        groups = tuple(name for name in self.groups if name != predictor.name)
        return replace(self, predictors=tuple(predictors.values()), groups=groups)

    def with_interaction(self, names: Interaction) -> "RegressionSettings":
        return replace(self, interactions=(*self.interactions, names))

    def with_group(self, name: str) -> "RegressionSettings":
        others = self.without(name)
        return replace(others, groups=(*others.groups, name))

    def without(self, *names: str) -> "RegressionSettings":
        """Without a variable or an interaction, and without the interactions that hold it."""
        return RegressionSettings(
            self.outcome,
            tuple(each for each in self.predictors if (each.name,) != names),
            tuple(own for own in self.interactions if not set(names) <= set(own)),
            tuple(name for name in self.groups if (name,) != names),
        )


def column_of(hits: Hits, name: str) -> Values:
    """Yes and no are categories, so that the model's terms are named by them."""
    variable = find_variable(hits, name)
    values = variable.of(hits)
    if variable.kind is Kind.NUMBER:
        return Values.of_numbers(values.numbers)
    return replace(values, amounts=None)


def design_of(hits: Hits, settings: RegressionSettings) -> Design:
    return make_design(settings.formula, _columns(hits, settings.formula))


def selections(design: Design) -> list[HitSelection]:
    """For each coefficient, the cases that have its levels."""
    chosen = []
    for coefficient in design.coefficients:
        parts = [part for part in coefficient.parts if part.level is not None]
        title = "".join(f", {part.factor.name}: {part.level}" for part in parts)
        chosen.append(HitSelection(f"In the model{title}", partial(_cases, design.formula, parts)))
    return chosen


def _columns(hits: Hits, formula: Formula) -> Columns:
    return {name: column_of(hits, name) for name in formula.names}


def _cases(formula: Formula, parts: list[Part], hits: Hits) -> Hits:
    columns = _columns(hits, formula)
    complete = [~column.missing for column in columns.values()]
    having = [columns[part.factor.name].having(part.level or "") for part in parts]
    return hits[np.all([*complete, *having], axis=0)]
