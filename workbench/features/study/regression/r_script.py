"""An R script that fits a study's model to its tidy table.

The user's names and values stand only in strings, with all but plain ASCII escaped.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from workbench.features.study.regression.design import Design
from workbench.features.study.regression.formula import Factor, Transform
from workbench.features.study.variables.definition import short_name

_OPENING = """\
# Fits the model of this report with R. Run it with Rscript, or in R from this folder.
script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
if (length(script)) setwd(dirname(gsub("~+~", " ", script, fixed = TRUE)))

# Every cell is read as text, and only an empty one is missing.
hits <- read.csv({file}, colClasses = "character", na.strings = "",
                 check.names = FALSE, encoding = "UTF-8")
# In some locales, R keeps the file's byte order mark in the first heading.
names(hits)[1] <- {first}
"""


@dataclass(frozen=True)
class TableColumn:
    heading: str
    cells: Mapping[str, str]  # how the table writes each value that it does not write as it is


def r_script(design: Design, file: str, first: str, columns: Mapping[str, TableColumn]) -> str:
    """`first` is the table's first heading, and `columns` has each variable's column."""
    formula, names = design.formula, dict[Factor, str]()
    groups = [Factor(name, Transform.FACTOR) for own in formula.groupings for name in own]
    for factor in formula.outcome, *formula.predictors, *groups:
        plain = factor.name.encode("ascii", "ignore").decode()
        names.setdefault(factor, short_name(plain or "x", names.values()))
    vectors = (f"  {name} = {_vector(design, f, columns[f.name])}" for f, name in names.items())

    def in_formula(factor: Factor) -> str:
        is_function = factor.transform in (Transform.LOG, Transform.SCALE)
        return f"{factor.transform}({names[factor]})" if is_function else names[factor]

    parts = [":".join(map(in_formula, term)) for term in formula.terms] or ["1"]
    for grouping in formula.groupings:
        parts.append(f"(1 | {':'.join(names[Factor(n, Transform.FACTOR)] for n in grouping)})")
    return "\n".join(
        [
            _OPENING.format(file=_string(file), first=_string(first)),
            "# A category's first level is its reference. Cases that lack a value are dropped.",
            "cases <- na.omit(data.frame(\n" + ",\n".join(vectors) + "\n))\n",
            'options(contrasts = c("contr.treatment", "contr.poly"))',
            f"model <- {_call(design, in_formula(formula.outcome), ' + '.join(parts))}",
            "print(summary(model))\n",
        ]
    )


def _vector(design: Design, factor: Factor, column: TableColumn) -> str:
    texts = f"hits[[{_string(column.heading)}]]"
    if factor == design.formula.outcome and design.modelled is not None:
        cell = column.cells.get(design.modelled, design.modelled)
        return f"as.numeric({texts} == {_string(cell)})"
    if factor in design.references:
        levels = design.predictors[factor].values
        cells = [column.cells.get(level, level) for level in levels]
        labels = "" if cells == levels else f", labels = {_strings(levels)}"
        return f"factor({texts}, levels = {_strings(cells)}{labels})"
    is_number = factor == design.formula.outcome or factor in design.predictors
    return f"as.numeric({texts})" if is_number else f"factor({texts})"


def _call(design: Design, outcome: str, terms: str) -> str:
    arguments = f"{outcome} ~ {terms}, data = cases"
    if not design.is_logistic:
        return f"{'lme4::lmer' if design.groups else 'lm'}({arguments})"
    if not design.groups:
        return f"glm({arguments}, family = binomial)"
    # With its defaults, lme4 often stops short of the maximum.
    control = 'lme4::glmerControl("bobyqa", tolPwrss = 1e-10, optCtrl = list(maxfun = 1e5))'
    return f"lme4::glmer(\n  {arguments}, family = binomial,\n  control = {control}\n)"


def _strings(texts: Iterable[str]) -> str:
    return f"c({', '.join(map(_string, texts))})"


def _string(text: str) -> str:
    quoted = re.sub(r'["\\]', r"\\\g<0>", text)
    return '"' + re.sub(r"[^ -~]", lambda found: f"\\U{{{ord(found[0]):x}}}", quoted) + '"'
