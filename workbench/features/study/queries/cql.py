"""Reading a query: CQL, or a plain word or phrase. docs/study.md describes the language."""

import functools
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken, v_args

from workbench.corpus.sentence import MAX_WORDS
from workbench.features.study.queries import query as q
from workbench.features.study.queries.query import Condition, Pattern, QueryError

MAX_CHARACTERS, MAX_TERMS, MAX_DEPTH = 10_000, 200, 30
Splitter = Callable[[str], Sequence[Sequence[str]]]

_GRAMMAR = r"""
?start: query
?query: either | query RELATION either -> filter
?either: chain ("|" chain)*
chain: item+
?item: term | term REPETITION -> repeat
?term: "[" condition? "]" -> word
    | STRING FLAGS? -> quoted
    | BARE -> bare
    | "(" query ")"
    | "<" label span_condition "/>" -> region
    | "<" label span_condition ">" -> opening
    | "</" label ">" -> closing
label: NAME | STRING
span_condition: condition*
?condition: conjunction ("|" conjunction)*
?conjunction: negation ("&" negation)*
?negation: "!" negation -> negated
    | "(" condition ")"
    | (NAME | STRING) EQUALS STRING FLAGS? -> test

RELATION.2: /(!\s*|not\s+)?(within|containing)\b/
REPETITION: /[?*+]|\{\s*\d{1,9}\s*\}|\{\s*\d{0,9}\s*,\s*\d{0,9}\s*\}/
EQUALS: /[!=]?=/
STRING: /"(\\.|[^"\\])*"|[“„](\\.|[^“”"\\])*[”“"]|'(\\.|[^'\\])*'/
FLAGS: /%\w*/
NAME: /[^\s"“„'<>\[\]{}()\/|&!=%]+/
BARE: /[^\s"“„'<>\[\]{}()\/|&!=%?*+][^\s"“„<>\[\]{}()|&!=%?+]*/
%ignore /\s+/
"""
_SIGNS_OF_CQL = re.compile(r"""[\[\]]|<\S|^\W*["“„]|=\s*["“„']""")
# The quotes of a shell that kept them, and the semicolon that ends a query in CWB.
_SURROUNDED = re.compile(r"""\s*+(')?((?(1)[\[<"]).*?);?(?(1)')""", re.DOTALL)
_QUOTED_PHRASE = re.compile(r"""["“„]([\w'’,-]+(?: [\w'’,-]+)+)["”“]""")
# What to ask for, by the first of these that the parser would have taken next.
_ADVICE = {
    "EQUALS": 'an attribute needs = and a value, as in [word="pump"]',
    "RSQB": "this needs ] to close the word, or & or | before another condition",
    "MORETHAN": "this needs /> or > to close the label",
    "LSQB": 'a word or a label should stand here, such as [tag="NOUN"] or <subject/>',
    "NAME": 'a name should stand here, as in [word="pump"] or <subject/>',
    "RPAR": "this needs ) to close the group",
    "STRING": 'a value stands in double quotes, as in [word="pump"]',
}
_SHORTHANDS = {"?": (0, 1), "*": (0, MAX_WORDS), "+": (1, MAX_WORDS)}


def parse_query(text: str, split: Splitter = lambda typed: [[typed]]) -> Pattern:
    """`split` gives each run of words for which a part of a plain phrase may stand."""
    if len(text) > MAX_CHARACTERS:
        raise QueryError(f"it is over the limit of {MAX_CHARACTERS:,} characters", (0, len(text)))
    if not text.strip():
        raise QueryError("it is empty; type a word, a phrase or CQL", (0, 0))
    if quoted := _QUOTED_PHRASE.fullmatch(text.strip()):
        pattern = _phrase(quoted[1], split)
    elif len(text.strip()) > 1 and _SIGNS_OF_CQL.search(text):
        pattern = _cql(text)
    else:
        pattern = _phrase(text, split)
    _check_size(pattern, len(text))
    return pattern


def escaped(text: str) -> str:
    """A pattern for just this text, fit to stand between double quotes."""
    return re.sub(r'[\\.^$*+?()\[\]{}|"]', r"\\\g<0>", text)


def wildcards(typed: str) -> str:
    """The pattern for a plain word, in which `*` is any letters and `|` parts alternatives."""
    options = [option for option in typed.split("|") if option] or [typed]
    patterns = (".*".join(map(escaped, option.split("*"))) for option in options)
    return re.sub("['’]", "['’]", "|".join(patterns))


def _phrase(text: str, split: Splitter) -> Pattern:
    parts: list[Pattern] = []
    for typed in text.split():
        runs = [[typed]] if "*" in typed or "|" in typed else split(typed)
        parts.append(q.Either(tuple(q.Chain(tuple(map(_plain_word, run))) for run in runs)))
    return q.Chain(tuple(parts))


def _plain_word(typed: str) -> Pattern:
    return q.Word(q.Test("word", wildcards(typed), "c"))


def _cql(text: str) -> Pattern:
    if found := _SURROUNDED.fullmatch(text.rstrip()):
        text = " " * found.start(2) + found[2]
    try:
        pattern: Any = _parser().parse(text)
    except UnexpectedInput as error:
        raise _explained(error, text) from None
    assert isinstance(pattern, Pattern)
    return _whole(pattern)


def _whole(pattern: Pattern) -> Pattern:
    """An edge on its own holds no word, so `<subject>` can only mean `<subject/>`."""
    if isinstance(pattern, q.Edge) and pattern.closing:
        cause = "an edge needs a word beside it, as in [] </subject>"
        raise QueryError(cause, pattern.region.place)
    return pattern.region if isinstance(pattern, q.Edge) else pattern


@functools.cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", transformer=_Builder(), maybe_placeholders=False)


def _explained(error: UnexpectedInput, text: str) -> QueryError:
    start = error.pos_in_stream or 0
    end = start + 1
    if isinstance(error, UnexpectedToken):
        at_end = error.token.type == "$END"
        end = len(text.rstrip()) if at_end else start + len(error.token)
        start = end - 1 if at_end else start
    elif text[start] in "\"“„'":
        return QueryError("this quotation mark is never closed", (start, len(text)))
    expected = error.interactive_parser.accepts()
    if "$END" in expected:
        return QueryError(f"“{text[start:end]}” cannot stand here", (start, end))
    if {"RPAR", "LSQB"} <= expected:
        expected = {"RPAR"}
    advice = (said for terminal, said in _ADVICE.items() if terminal in expected)
    return QueryError(next(advice, "this cannot stand here"), (start, end))


def _check_size(pattern: Pattern, length: int) -> None:
    level: list[q.Node] = [pattern]
    for _ in range(MAX_DEPTH):
        level = [child for node in level for child in q.children(node)]
    if level:
        raise QueryError(f"it is nested more than {MAX_DEPTH} deep", (0, length))
    if sum(isinstance(node, q.Test | q.Region) for node in q.nodes(pattern)) > MAX_TERMS:
        cause = f'it has more than {MAX_TERMS} terms; write a list of words as "one|two|three"'
        raise QueryError(cause, (0, length))


def _place(first: Token, last: Token | None = None) -> tuple[int, int]:
    return first.start_pos or 0, (last or first).end_pos or 0


def _name(token: Token) -> str:
    return str(token[1:-1] if token.type == "STRING" else token)


class _BareWord(q.Word):
    """A plain word among CQL. After `within`, it names a label."""


@v_args(inline=True)
class _Builder(Transformer[Token, Pattern]):
    """A method for each rule of the grammar."""

    def filter(self, pattern: Pattern, relation: Token, other: Pattern) -> Pattern:
        within, pattern, other = relation.endswith("within"), _whole(pattern), _whole(other)
        if within and isinstance(other, _BareWord) and isinstance(name := other.condition, q.Test):
            other = q.Region(name.pattern, place=name.place)  # as in `within s`
        if within and isinstance(other, q.Region) and other.label in ("doc", "text"):
            other = replace(other, label=q.SENTENCE)  # No hit leaves its sentence.
        return q.Filter(pattern, other, within, negated=relation.startswith(("!", "not")))

    def either(self, *options: Pattern) -> Pattern:
        return q.Either(options)

    def chain(self, *items: Pattern) -> Pattern:
        """A closing edge and the last opening one of its label belong to one span."""
        parts: list[Pattern] = []
        for item in items:
            parts.append(item)
            if not (isinstance(item, q.Edge) and item.closing):
                continue
            for place, edge in reversed(list(enumerate(parts))):
                if isinstance(edge, q.Edge) and edge.opens(item.region.label):
                    content = q.Chain(tuple(parts[place + 1 : -1]))
                    parts[place:] = [replace(edge.region, content=content)]
                    break
        return parts[0] if len(parts) == 1 else q.Chain(tuple(parts))

    def repeat(self, pattern: Pattern, sign: Token) -> Pattern:
        if sign in _SHORTHANDS:
            return q.Repeat(pattern, *_SHORTHANDS[sign])
        bounds = [bound.strip() for bound in sign[1:-1].split(",")]
        least, most = int(bounds[0] or 0), int(bounds[-1] or MAX_WORDS)
        if least > min(most, MAX_WORDS):
            cause = f"the first number may be neither above the second nor above {MAX_WORDS:,}"
            raise QueryError(cause, _place(sign))
        return q.Repeat(pattern, least, min(most, MAX_WORDS))

    def word(self, condition: Condition = q.ANYTHING) -> Pattern:
        return q.Word(condition)

    def quoted(self, value: Token, flags: Token | None = None) -> Pattern:
        return q.Word(self._test("word", value, flags, _place(value)))

    def bare(self, word: Token) -> Pattern:
        return _BareWord(q.Test("word", wildcards(word), "c", _place(word)))

    def region(self, label: Token, condition: Condition = q.ANYTHING) -> q.Region:
        return q.Region(_name(label), condition, place=_place(label))

    def opening(self, label: Token, condition: Condition) -> Pattern:
        return q.Edge(self.region(label, condition), closing=False)

    def closing(self, label: Token) -> Pattern:
        return q.Edge(self.region(label), closing=True)

    def label(self, name: Token) -> Token:
        return name

    def span_condition(self, *conditions: Condition) -> Condition:
        return q.And(conditions)

    def condition(self, *conditions: Condition) -> Condition:
        return q.Or(conditions)

    def conjunction(self, *conditions: Condition) -> Condition:
        return q.And(conditions)

    def negated(self, condition: Condition) -> Condition:
        return q.Not(condition)

    def test(self, name: Token, sign: Token, value: Token, flags: Token | None = None) -> Condition:
        test = self._test(_name(name), value, flags, _place(name, value))
        return q.Not(test) if sign == "!=" else test

    def _test(self, name: str, value: Token, flags: Token | None, place: tuple[int, int]) -> q.Test:
        if flags is not None and not re.fullmatch("%[cdl]+", flags):
            cause = "the flags are %c (any case), %d (any accents) and %l (literally)"
            raise QueryError(cause, _place(flags))
        return q.Test(name, value[1:-1], flags[1:] if flags else "", place)
