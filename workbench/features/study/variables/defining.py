"""Adding, changing and removing a study's variables. Each function gives the new definitions."""

from collections.abc import Mapping
from dataclasses import replace

from workbench.core.errors import WorkbenchError
from workbench.corpus.folding import composed
from workbench.features.study.hits import Hits
from workbench.features.study.tidy import FIXED_COLUMNS
from workbench.features.study.variables.definition import Definition, fits_a_formula, short_name
from workbench.features.study.variables.finding import find_variable, if_found, study_variables
from workbench.features.study.variables.whole_hit import OF_THE_WHOLE_HIT

Definitions = tuple[Definition, ...]


def defined(hits: Hits, expression: str, name: str = "", replacing: str = "") -> Definitions:
    """Without a `name`, one is made from the expression. `replacing` is an earlier one's name."""
    if not (expression := composed(expression).strip()):
        raise WorkbenchError("say what the variable is")
    names = [each.name for each in hits.variables]
    place = names.index(replacing) if replacing in names else len(names)
    earlier, later = hits.variables[:place], hits.variables[place + 1 :]
    find_variable(replace(hits, variables=earlier), expression)
    others = replace(hits, variables=earlier + later)
    name = composed(name).strip() or suggested_name(others, expression)
    if not fits_a_formula(name):
        raise WorkbenchError(
            f"“{name}” cannot stand in a formula; use letters, digits and _, "
            f"as in {suggested_name(others, name)}"
        )
    if name in _taken(others, expression):
        raise WorkbenchError(
            f"a column or variable is called “{name}” already; choose another name"
        )
    return _still_whole(hits, (*earlier, Definition(name, expression), *later), replacing)


def removed(hits: Hits, name: str) -> Definitions:
    return _still_whole(hits, tuple(each for each in hits.variables if each.name != name), name)


def with_variables(hits: Hits, expressions: Mapping[str, str]) -> Hits:
    """The hits with further variables, from their names to their expressions."""
    for name, expression in expressions.items():
        hits = replace(hits, variables=defined(hits, expression, name))
    return hits


def with_written(hits: Hits, written: list[str]) -> Hits:
    """The hits with further variables, each written `NAME=EXPRESSION` or as an expression alone."""
    for text in written:
        name, equals, expression = text.partition("=")
        is_named = equals and "{" not in name and text not in hits.index.fields.names
        own = defined(hits, expression, name) if is_named else defined(hits, text)
        hits = replace(hits, variables=own)
    return hits


def suggested_name(hits: Hits, expression: str) -> str:
    return short_name(expression, _taken(hits, expression))


def _taken(hits: Hits, expression: str) -> set[str]:
    """A field may keep its own name."""
    fields = set(hits.index.fields.names) - {expression}
    own = [*(each.name for each in hits.variables), *(hits.coding.columns if hits.coding else ())]
    return {*FIXED_COLUMNS, *OF_THE_WHOLE_HIT, *fields, *own}


def _still_whole(hits: Hits, definitions: Definitions, changed: str) -> Definitions:
    after = replace(hits, variables=definitions)
    for variable in study_variables(hits):
        if variable.name != changed and not if_found(after, variable.name):
            raise WorkbenchError(f"“{variable.name}” is made from “{changed}”; change that first")
    return definitions
