"""Finding a variable by its name, or by the expression that defines it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from workbench.core.errors import WorkbenchError
from workbench.core.wording import shortened
from workbench.corpus.folding import composed
from workbench.features.study.hits import Hits
from workbench.features.study.index import Index
from workbench.features.study.queries.query import QueryError
from workbench.features.study.variables import of_parts
from workbench.features.study.variables.bins import cut_at, in_bins
from workbench.features.study.variables.definition import Definition
from workbench.features.study.variables.of_fields import OF_A_FIELD, field_variable
from workbench.features.study.variables.variable import Kind, Values, Variable
from workbench.features.study.variables.whether import is_further_pattern, whether
from workbench.features.study.variables.whole_hit import OF_THE_HIT, OF_THE_WHOLE_HIT
from workbench.services.numbers import read_number

LONGEST_EXPRESSION, _MOST_BRACKETS = 10_000, 20
_CALL = re.compile(r"(\w+)\s*\((.*)\)", re.DOTALL)
_SYNONYMS = {"words": "length"}  # The tidy table calls the length so.


def find_variable(hits: Hits, name: str) -> Variable:
    """`name` is that of one of the study's variables, or an expression such as `V.lemma`.

    A study's own names come first, then coded columns, fields, and the whole hit's variables.
    """
    if len(name) > LONGEST_EXPRESSION:
        raise WorkbenchError(f"a variable has at most {LONGEST_EXPRESSION:,} characters")
    try:
        return replace(_Finder(hits, hits.variables).find(composed(name)), name=name)
    except QueryError as mistake:  # Its place is not one in the study's query.
        raise WorkbenchError(f"in the further pattern: {mistake.cause}") from None


def study_variables(hits: Hits) -> list[Variable]:
    """The study's own and its coded columns, but for any that name what these hits lack."""
    coded = hits.coding.in_use if hits.coding else ()
    names = dict.fromkeys([*(definition.name for definition in hits.variables), *coded])
    variables = (if_found(hits, name) for name in names)
    return [variable for variable in variables if variable is not None]


def if_found(hits: Hits, name: str) -> Variable | None:
    try:
        return find_variable(hits, name)
    except WorkbenchError:
        return None


class _Finder:
    def __init__(self, hits: Hits, definitions: Sequence[Definition]) -> None:
        self._hits, self._definitions = hits, definitions

    def find(self, text: str) -> Variable:
        hits, fields = self._hits, self._hits.index.fields.names
        text = text if text in fields else text.strip()
        for place, definition in enumerate(self._definitions):
            if definition.name == text:  # It may use those before it, so none can use itself.
                own = _Finder(hits, self._definitions[:place]).find(definition.expression)
                return replace(own, title=text)
        if hits.coding and text in hits.coding.columns:
            return Variable(text, text, Kind.CATEGORY, partial(_coded, text))
        for name in text, text.removeprefix(OF_A_FIELD):
            if name in fields:
                return field_variable(hits.index, name)
        plain = text.removeprefix(OF_THE_HIT)
        if whole := OF_THE_WHOLE_HIT.get(_SYNONYMS.get(plain, plain)):
            return whole
        if is_further_pattern(text):
            return whether(hits, text)
        if text.count("(") > _MOST_BRACKETS or text.count(" - ") > _MOST_BRACKETS:
            raise WorkbenchError("the variable is too intricate; give a part of it a name")
        return self._compound(text)

    def _compound(self, text: str) -> Variable:
        part, dot, attribute = text.partition(".")
        is_of_a_part = part in self._hits.parts or part in self._hits.arcs
        # A minus needs no spaces round it, unless the name of a field or a part has a hyphen.
        for minus in (" - ",) if is_of_a_part and "-" in part else (" - ", "-"):
            *minuend, subtrahend = _split(text, minus)
            if minuend and (minus == " - " or ("." in subtrahend and len(minuend) == 1)):
                return self._difference(text, minus.join(minuend), subtrahend)
        if call := _CALL.fullmatch(text):
            return self._call(text, call[1], [each.strip() for each in _split(call[2], ",")])
        if is_of_a_part:
            if not dot:
                example = "lemma" if part in self._hits.parts else "label"
                raise WorkbenchError(f"say what of {part} is meant, as in {part}.{example}")
            return of_parts.part_variable(self._hits, part, attribute)
        if dot and part.isidentifier() and part + dot not in (OF_A_FIELD, OF_THE_HIT):
            raise self._no_part(part)
        raise self._unknown(text)

    def _call(self, text: str, function: str, arguments: list[str]) -> Variable:
        match function, arguments:
            case "order", [_, _, *_]:
                parts = self._parts(arguments)
                return Variable(text, text, Kind.CATEGORY, partial(of_parts.order, parts))
            case (("distance" | "length" | "delta"), [_, _]):
                first, second = self._parts(arguments)
                apart = partial(of_parts.distance, first, second, signed=function == "delta")
                return Variable(text, text, Kind.NUMBER, apart)
            case "bins", [name]:
                return _derived(text, self._numeric(name), in_bins)
            case "bins", [name, typed]:
                if (width := _number(typed)) <= 0:
                    raise WorkbenchError(f"the width of a bin is more than 0, not {typed}")
                return _derived(text, self._numeric(name), partial(in_bins, width=width))
            case "cut", [name, _, *_]:
                points = sorted(set(map(_number, arguments[1:])))
                return _derived(text, self._numeric(name), partial(cut_at, points=points))
            case "category", [name]:
                return _derived(text, self.find(name), lambda own: replace(own, amounts=None))
        raise WorkbenchError(
            f"“{shortened(text, 60)}” is not understood; write order(V, O), distance(V, O), "
            "delta(V, O), bins(age, 10), cut(age, 30, 60) or category(age)"
        )

    def _difference(self, text: str, *names: str) -> Variable:
        one, other = map(self._numeric, names)

        def of(hits: Hits) -> Values:
            return Values.of_numbers(one.of(hits).numbers - other.of(hits).numbers)

        variable = Variable(text, text, Kind.NUMBER, of, (*one.reads, *other.reads))
        if (first := one.of_sentences) is None or (second := other.of_sentences) is None:
            return variable

        def of_sentences(index: Index) -> Values:
            return Values.of_numbers(first(index).numbers - second(index).numbers)

        return Variable.of_each_sentence(text, text, Kind.NUMBER, of_sentences)

    def _numeric(self, name: str) -> Variable:
        fields, variable = self._hits.index.fields, self.find(name := name.strip())
        if variable.kind is Kind.CATEGORY:
            if variable.name in fields.names:
                fields.numbers(variable.name)  # Its refusal names the values that are no numbers.
            raise WorkbenchError(f"the values of “{name}” are not numbers")
        return variable

    def _parts(self, names: list[str]) -> list[str]:
        for name in names:
            if name not in self._hits.parts:
                raise self._no_part(name)
            if names.count(name) > 1:
                raise WorkbenchError(f"{name} is named twice; name different parts")
        return names

    def _no_part(self, name: str) -> WorkbenchError:
        if names := ", ".join([*self._hits.parts, *self._hits.arcs]):
            return WorkbenchError(f"the query names no word “{name}”; it names {names}")
        return WorkbenchError(
            f'the query names no word “{name}”; name one, as in {name}:[tag="VERB"] or in a pattern'
        )

    def _unknown(self, text: str) -> WorkbenchError:
        names = [definition.name for definition in self._definitions]
        names += self._hits.coding.columns if self._hits.coding else ()
        names += [f"{part}.lemma" for part in self._hits.parts]
        known = ", ".join(
            dict.fromkeys([*names, *OF_THE_WHOLE_HIT, *self._hits.index.fields.names])
        )
        return WorkbenchError(
            f"there is no field or variable “{shortened(text, 60)}”; there are {known}"
        )


def _coded(name: str, hits: Hits) -> Values:
    """The values keep the order that they have in their column."""
    if hits.coding is None or (codes := hits.coding.columns.get(name)) is None:
        raise WorkbenchError(f"these hits have no coded column “{name}”")
    return Values(codes.values, codes.codes, is_ordered=True)


def _derived(text: str, source: Variable, change: Callable[[Values], Values]) -> Variable:
    """Categories made of another variable's values. Those of a field keep their own tokens."""
    if (values := source.of_sentences) is not None:
        return Variable.of_each_sentence(text, text, Kind.CATEGORY, lambda ix: change(values(ix)))
    return Variable(text, text, Kind.CATEGORY, lambda hits: change(source.of(hits)), source.reads)


def _number(text: str) -> float:
    if (number := read_number(text)) is None:
        raise WorkbenchError(f"“{text}” is not a number")
    return number


def _split(text: str, separator: str) -> list[str]:
    """The pieces between those separators that stand in no bracket."""
    pieces, start, depth = [], 0, 0
    for found in re.finditer(rf"[(){{}}]|{separator}", text):
        if found[0] != separator:
            depth += 1 if found[0] in "({" else -1
        elif not depth:
            pieces.append(text[start : found.start()])
            start = found.end()
    return [*pieces, text[start:]]
