"""Fields as variables."""

from functools import partial

import numpy as np

from workbench.features.study.index import Index
from workbench.features.study.variables.variable import Kind, Values, Variable

OF_A_FIELD = "meta."
"""This prefix, as in Grew, tells a field from any other variable of the same name."""


def field_variable(index: Index, name: str) -> Variable:
    kind = Kind.CATEGORY if index.fields.amounts(name) is None else Kind.NUMBER
    return Variable.of_each_sentence(name, name, kind, partial(_values, name))


def _values(name: str, index: Index) -> Values:
    """Numbers keep their spelling, and are put in order. Those that are missing come last."""
    column, amounts = index.fields.column(name), index.fields.amounts(name)
    if amounts is None:
        return Values(column.values, column.codes)
    order = np.argsort(amounts, kind="stable")
    texts = [column.values[code] for code in order.tolist()]
    return Values(texts, np.argsort(order)[column.codes], amounts[order], is_ordered=True)
