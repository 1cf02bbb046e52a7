"""Reading a tree pattern, in the notation of Grew's requests. docs/queries.md describes it."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import TypeAlias

from workbench.features.study.queries import request as r
from workbench.features.study.queries.grew_text import Scanner
from workbench.features.study.queries.query import QueryError, Stretch, check_length, check_name

MAX_IN_A_BLOCK, MAX_NAMES, MAX_TERMS = 30, 100, 300
_NAME = r"\w+(?:-\w+)*'*\$?"
_FEATURE = r"\w+(?:-\w+)*"
_COMPARISON = r"<=|>=|<>|[=<>≤≥]"
_SPELLED = {"≤": "<=", "≥": ">="}
_ORDERS = {"<": ("=", 1), ">": ("=", -1), "<<": (">", 0), ">>": ("<", 0)}
_FIELDS = "meta"
_STATEMENT = "a statement should stand here, such as V [upos=VERB] or V -[obj]-> O"
_ENHANCED = "enhanced dependencies are not supported; only the basic tree is searched"
_OTHER_BLOCKS = {
    "global": "Grew's “global” is not supported; test a field inside pattern { }, as in "
    "meta.genre = news, and find crossing arcs with e >< f",
    "match": "Grew's old “match” is not supported; write pattern",
    **dict.fromkeys(
        ("rule", "commands", "package", "strat"),
        "Grew's rules are not supported; give only pattern, with and without",
    ),
}
_Arcs: TypeAlias = Mapping[str, tuple[str, str]]
# An arc may be named after a statement that uses its name, so clauses are made in a second pass.
_Pending: TypeAlias = Callable[[_Arcs], r.Clause]


@dataclass
class _Draft:
    negated: bool = False
    clauses: list[_Pending] = field(default_factory=list)
    arcs: dict[str, tuple[str, str]] = field(default_factory=dict)
    arc_places: dict[str, Stretch] = field(default_factory=dict)

    def block(self, outer_words: Collection[str], outer_arcs: _Arcs) -> r.Block:
        arcs = {**outer_arcs, **self.arcs}
        block = r.Block(tuple(make(arcs) for make in self.clauses), self.negated)
        for name in arcs:
            is_twice = name in self.arcs and (name in outer_arcs or name in outer_words)
            if is_twice or name in block.words:
                cause = f"{name} names an arc, so it cannot name a word or another arc"
                raise QueryError(cause, self.arc_places.get(name, (0, 0)))
        return block


def parse_request(text: str, words: Collection[str] = (), arcs: _Arcs | None = None) -> r.Request:
    """`words` and `arcs` are the names that are bound already, when hits are tested further."""
    check_length(text)
    # A shell may have kept the quotes round the query.
    scanner = Scanner(re.sub(r"(?s)^(\s*)'(.*)'(\s*)$", r"\1 \2 \3", text))
    pattern, filters = _Draft(), list[_Draft]()
    while not scanner.at_end:
        if other := scanner.take(rf"(?:{'|'.join(_OTHER_BLOCKS)})\b"):
            raise QueryError(_OTHER_BLOCKS[other], scanner.place)
        kind = scanner.need(
            r"(?:pattern|without|with)\b", "a block begins with pattern, with or without"
        )
        if kind != "pattern":
            filters.append(_Draft(negated=kind == "without"))
        _BlockReader(scanner, pattern if kind == "pattern" else filters[-1]).read()
    main = pattern.block(words, arcs or {})
    bound, bound_arcs = {*words, *main.words}, {**(arcs or {}), **pattern.arcs}
    request = r.Request(main, tuple(f.block(bound, bound_arcs) for f in filters), pattern.arcs)
    _check_size(request, (0, len(text)))
    _check_anchor(request)
    return request


def _check_size(request: r.Request, place: Stretch) -> None:
    named = request.pattern.words
    sizes = [len(named), *(len(set(block.words).difference(named)) for block in request.filters)]
    if max(sizes) > MAX_IN_A_BLOCK or sum(sizes) > MAX_NAMES:
        cause = f"it names more than {MAX_IN_A_BLOCK} words in a block, or {MAX_NAMES} in all"
        raise QueryError(cause, place)
    tests = [test for clause in request.clauses for test in r.tests_of(clause)]
    expressions = sum("l" not in value.flags for test in tests for value in test.values)
    if max(len(request.clauses) + len(request.filters), len(tests) + expressions) > MAX_TERMS:
        raise QueryError(f"it has more than {MAX_TERMS} statements or tests", place)


def _check_anchor(request: r.Request) -> None:
    """In Grew, `A [form="__0__"]; A < X` finds first words. Here it would just find nothing."""
    governors = {clause.governor for clause in request.clauses if isinstance(clause, r.Arc)}
    for clause in request.clauses:
        if not isinstance(clause, r.WordClause) or clause.word in governors:
            continue
        asked = (value for test in r.tests_of(clause) if not test.negated for value in test.values)
        if anchor := next((value for value in asked if value.pattern == r.ANCHOR_FORM), None):
            cause = (
                "Grew's anchor is supported only as the governor of the root; "
                "to make X the first word, write without { Y < X }"
            )
            raise QueryError(cause, anchor.place)


class _BlockReader:
    def __init__(self, scanner: Scanner, draft: _Draft) -> None:
        self._text, self._draft = scanner, draft

    def read(self) -> None:
        text = self._text
        text.need(r"\{", "this needs { to open the block")
        opening = text.place
        while not text.take(r"\}"):
            if text.at_end or text.sees(r"(?:pattern|without|with)\s*\{"):
                raise QueryError("this block needs } to close it", opening)
            if text.take(";"):
                continue
            self._draft.clauses.append(self._statement())
            if not (text.at_line_end or text.at_end or text.sees(r"[;}]|with(?:out)?\s*\{")):
                raise text.mistake("a statement ends with ; or at the end of its line")

    def _statement(self) -> _Pending:
        text = self._text
        if text.take(r"\*"):
            return self._arc(None)
        if text.take("!"):
            owner = self._name("! stands before a feature, as in !V.Tense")
            text.need(r"\.", "! stands before a feature, as in !V.Tense")
            return partial(_tested, owner, r.FeatureTest(self._feature(), negated=True))
        name = self._name(_STATEMENT)
        place = text.place
        if text.take(r"\("):
            return self._distance(name, place)
        if text.take(":"):
            return self._named_arc(name, place)
        if text.take(r"\."):
            return self._comparison(name)
        if text.sees(r"\["):
            return self._word(name)
        if text.take("->>"):
            return _ready(r.Dominance(name, self._name()))
        if text.sees(r"-[\[>]"):
            return self._arc(name)
        if sign := text.take("><|<>|<<|>>|<(?!-)|>"):
            return partial(_ordered, name, sign, self._name(), (place[0], text.place[1]))
        raise text.mistake(f"{name} needs features, an arc or an order, as in {name} [upos=VERB]")

    def _name(self, advice: str = "a word's name should stand here, such as Y") -> str:
        name = self._text.need(_NAME, advice)
        check_name(name, self._text.place)
        return name

    def _word(self, name: str) -> _Pending:
        text, options = self._text, list[tuple[r.FeatureTest, ...]]()
        while not options or text.take(r"\|"):
            text.need(r"\[", "this needs [ and another choice of features")
            options.append(() if text.sees(r"\]") else self._tests(of_arc=False))
            text.need(r"\]", "this needs ] to close the word, or a comma before another feature")
        return _ready(r.WordClause(name, tuple(options)))

    def _tests(self, of_arc: bool) -> tuple[r.FeatureTest, ...]:
        tests = list[r.FeatureTest]()
        while not tests or self._text.take(","):
            is_absent = bool(self._text.take("!"))
            feature = self._feature(of_arc)
            tests.append(r.FeatureTest(feature, (), True) if is_absent else self._test(feature))
        return tuple(tests)

    def _feature(self, of_arc: bool = False) -> r.Feature:
        text = self._text
        name = text.need(_FEATURE, "a feature should stand here, such as upos, lemma or Tense")
        feature = r.Feature(name, of_arc, text.place)
        if layer := text.take(r"\[\w+\]"):
            cause = f"{name}{layer} is written {name}__{layer[1:-1]}"
            raise QueryError(cause, (feature.place[0], text.place[1]))
        if text.sees("!=|=="):
            raise text.mistake("write = for “is”, and <> for “is not”")
        return feature

    def _test(self, feature: r.Feature) -> r.FeatureTest:
        sign = self._text.take("=|<>")
        if not sign or (sign == "=" and self._text.take(r"\*")):
            return r.FeatureTest(feature)
        return r.FeatureTest(feature, self._text.values(feature.name), sign == "<>")

    def _named_arc(self, name: str, place: Stretch) -> _Pending:
        pending = self._arc(None if self._text.take(r"\*") else self._name())
        arc = pending({})
        if not isinstance(arc, r.Arc) or arc.governor is None or arc.dependant is None:
            raise QueryError("an arc with * at one end cannot be named", place)
        if name in self._draft.arcs:
            raise QueryError(f"{name} names two arcs", place)
        self._draft.arcs[name], self._draft.arc_places[name] = (arc.governor, arc.dependant), place
        return pending

    def _arc(self, governor: str | None) -> _Pending:
        text, tests = self._text, tuple[r.FeatureTest, ...]()
        if text.need(r"->(?!>)|-\[", "an arc should stand here: -> or -[obj]->") == "-[":
            tests = self._label()
            text.need(r"\]->", "this needs ]-> to close the arc")
            if text.sees(">"):
                raise text.mistake("a label on ->> is not supported")
        is_open = governor is not None and text.take(r"\*")
        return _ready(r.Arc(governor, None if is_open else self._name(), tests))

    def _label(self) -> tuple[r.FeatureTest, ...]:
        text = self._text
        if text.sees(r"!|\w+\s*(?:=|<>|,)|\d\s*\]"):
            return tuple(map(_of_arc, self._tests(of_arc=True)))
        negated, start = bool(text.take(r"\^")), text.next_start
        values = text.values(r.LABEL)
        label = r.Feature(r.LABEL, True, (start, text.place[1]))
        return (_of_arc(r.FeatureTest(label, values, negated)),)

    def _distance(self, function: str, place: Stretch) -> _Pending:
        text = self._text
        if function not in ("length", "delta"):
            cause = f"“{function}( )” is not supported; there are length(X,Y) and delta(X,Y)"
            raise QueryError(cause, place)
        first = self._name()
        text.need(",", f"{function} takes two words, as in {function}(X,Y)")
        second = self._name()
        text.need(r"\)", "this needs )")
        return _ready(r.Distance(first, second, *self._amount(), signed=function == "delta"))

    def _amount(self) -> tuple[str, int]:
        sign = self._text.need(_COMPARISON, "a comparison should stand here, such as <= 4")
        number = self._text.need(r"-?[0-9]{1,9}(?![\w.])", "only a whole number is supported here")
        return _SPELLED.get(sign, sign), int(number)

    def _comparison(self, owner: str) -> _Pending:
        text, feature = self._text, self._feature()
        if feature.name in ("length", "delta") and owner != _FIELDS:
            return partial(_arc_distance, owner, feature, *self._amount())
        if text.sees(r"(?!<>)[<>≤≥]"):
            advice = "write X << Y for the order of words, or make a subcorpus for a field's range"
            raise text.mistake(f"comparing features by size is not supported; {advice}")
        if not text.sees(rf"(?:=|<>)\s*(?!\d+\.\d){_NAME}\.\w"):
            return partial(_tested, owner, self._test(feature))
        negated, other = text.take("=|<>") == "<>", self._name()
        if _FIELDS in (owner, other):
            cause = "comparing a field with a feature is not supported; put a value in quotes"
            raise QueryError(cause, text.place)
        text.take(r"\.")
        return partial(_agreement, owner, feature, other, self._feature(), negated)


def _ready(clause: r.Clause) -> _Pending:
    return lambda arcs: clause


def _of_arc(test: r.FeatureTest) -> r.FeatureTest:
    for value in test.values:
        if value.pattern.startswith("E:"):
            raise QueryError(_ENHANCED, value.place)
    return r.FeatureTest(_arc_feature(test.feature), test.values, test.negated)


def _arc_feature(feature: r.Feature) -> r.Feature:
    if feature.name not in (r.LABEL, "1", "2", "3", "deep"):
        other = f"an arc's “{feature.name}” is not supported; it has label, 1, 2 and deep"
        raise QueryError(_ENHANCED if feature.name == "enhanced" else other, feature.place)
    return r.Feature(feature.name, True, feature.place)


def _tested(owner: str, test: r.FeatureTest, arcs: _Arcs) -> r.Clause:
    if owner in arcs:
        return r.Arc(*arcs[owner], (_of_arc(test),))
    return r.FieldClause(test) if owner == _FIELDS else r.WordClause(owner, ((test,),))


def _agreement(
    first: str, one: r.Feature, second: str, other: r.Feature, negated: bool, arcs: _Arcs
) -> r.Clause:
    def side(owner: str, feature: r.Feature) -> tuple[str, r.Feature]:
        return (arcs[owner][1], _arc_feature(feature)) if owner in arcs else (owner, feature)

    return r.Agreement(*side(first, one), *side(second, other), negated)


def _arc_distance(arc: str, feature: r.Feature, sign: str, amount: int, arcs: _Arcs) -> r.Clause:
    if arc not in arcs:
        cause = f"a word's {feature.name} is not supported; an arc has one, as in e: X -> Y"
        raise QueryError(cause, feature.place)
    return r.Distance(*arcs[arc], sign, amount, signed=feature.name == "delta")


def _ordered(first: str, sign: str, second: str, place: Stretch, arcs: _Arcs) -> r.Clause:
    if sign == "><" and first in arcs and second in arcs:
        return r.Crossing(arcs[first], arcs[second])
    if first in arcs or second in arcs:
        raise QueryError(f"{sign} with an arc is not supported; compare its words", place)
    if sign not in _ORDERS:
        raise QueryError(f"{sign} between words is not supported; it compares named arcs", place)
    return r.Distance(first, second, *_ORDERS[sign])
