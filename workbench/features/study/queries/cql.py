"""Reading a query: CQL, or a plain word or phrase. docs/queries.md describes the language."""

import functools
import re
from dataclasses import replace

from lark import Lark, Token, UnexpectedInput, UnexpectedToken, v_args
from lark.exceptions import VisitError
from lark.visitors import Transformer_NonRecursive

from workbench.corpus.sentence import MAX_WORDS
from workbench.features.study.queries import query as q
from workbench.features.study.queries import unsupported
from workbench.features.study.queries.plain import PlainReader, Splittings
from workbench.features.study.queries.query import Condition, Pattern, QueryError, Stretch

MAX_TERMS, MAX_DEPTH = 200, 30
TARGET = "target"
"""The name that `@` gives, as in CQP."""
_STRING = re.compile(r"""(?<!\w)'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[“„](?:\\.|[^“”"\\])*[”“"]""")

_GRAMMAR = r"""
start: query
?query: either | query RELATION either -> filter
?either: chain ("|" chain)*
chain: item+
?item: term | term REPETITION -> repeat | PART_NAME item -> named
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
PART_NAME.2: /(@\d?|\w+\s*:)(?=\s*(@|\w+:)?["“„'\[(<])/
EQUALS: /!?==?/
STRING: /"(\\.|[^"\\])*"|[“„](\\.|[^“”"\\])*[”“"]|'(\\.|[^'\\])*'/
FLAGS: /%\w*/
NAME: /[^\s"“„'<>\[\]{}()\/|&!=%]+/
BARE: /[^\s"“„'<>\[\]{}()\/|&!=%?*+]([^\s"“„<>\[\]{}()|&!=%?+]|\?(?=\w))*|\{[^\W\d][^\s{}]*\}/
%ignore /\s+/
"""
_SIGNS_OF_CQL = re.compile(r"""[\[\]]|<\S|^\W*(?:\w+:)?["“„]|=\s*["“„']""")
# The quotes of a shell that kept them, and the semicolon that ends a query in CWB.
_SURROUNDED = re.compile(r"""\s*+(')?((?(1)[\[<"(]).*?);?(?(1)')""", re.DOTALL)
_STRATEGY = re.compile(r"\s*\(\?\s*(\w+)\s*\)")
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


def parse_query(text: str, split: Splittings = lambda typed: [[typed]]) -> q.Query:
    q.check_length(text)
    strategy, text = _strategy(unwrapped(text) if is_cql(text) else text)
    if not text.strip():
        raise QueryError("it is empty; type a word, a phrase, CQL or a tree pattern", (0, 0))
    reader = PlainReader(split)
    if is_cql(text):
        pattern = _cql(text, reader)
        query = q.Query(pattern, doubts=tuple(reader.doubts))
    else:
        quoted = _QUOTED_PHRASE.fullmatch(text.strip())
        query = reader.query(quoted[1] if quoted else text)
    _check_size(query, len(text))
    return replace(query, strategy=strategy or query.strategy)


def is_cql(text: str) -> bool:
    text = text.strip()
    return len(text) > 1 and bool(_SIGNS_OF_CQL.search(text)) and not _QUOTED_PHRASE.fullmatch(text)


def without_strings(text: str) -> str:
    """CQL with each string blanked, so that only its syntax is left, in the same places."""
    return _STRING.sub(lambda string: f'"{" " * (len(string[0]) - 2)}"', text)


def unwrapped(text: str) -> str:
    """CQL without a shell's quotes or a final semicolon. The rest stays in its place."""
    surrounded = _SURROUNDED.fullmatch(text.rstrip())
    return " " * surrounded.start(2) + surrounded[2] if surrounded else text


def _strategy(text: str) -> tuple[q.Strategy | None, str]:
    """The strategy that the query begins with, if any, and the query with that blanked."""
    if not (named := _STRATEGY.match(text)):
        return None, text
    if named[1].lower() not in list(q.Strategy):
        known = ", ".join(f"(?{strategy})" for strategy in q.Strategy)
        raise QueryError(f"there is no such matching strategy; there are {known}", named.span())
    return q.Strategy(named[1].lower()), " " * named.end() + text[named.end() :]


def _cql(text: str, reader: PlainReader) -> Pattern:
    if mistake := unsupported.in_query(without_strings(text), plain=False):
        raise mistake
    try:
        return _Builder(reader).transform(_parser().parse(text))
    except UnexpectedInput as error:
        raise _explained(error, text) from None
    except VisitError as error:
        raise error.orig_exc from None


def _whole(pattern: Pattern) -> Pattern:
    """An edge on its own holds no word, so `<subject>` can only mean `<subject/>`."""
    if isinstance(pattern, q.RegionEdge) and pattern.closing:
        cause = "an edge needs a word beside it, as in [] </subject>"
        raise QueryError(cause, pattern.region.place)
    return pattern.region if isinstance(pattern, q.RegionEdge) else pattern


@functools.cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", maybe_placeholders=False)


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


def _check_depth(pattern: Pattern, place: Stretch) -> None:
    level: list[q.Node] = [pattern]
    for _ in range(MAX_DEPTH):
        level = [child for node in level for child in q.children(node)]
    if level:
        raise QueryError(f"it is nested more than {MAX_DEPTH} deep", place)


def _check_size(query: q.Query, length: int) -> None:
    _check_depth(pattern := query.pattern, (0, length))
    if len(q.names_in(pattern)) > MAX_DEPTH:
        raise QueryError(f"it names more than {MAX_DEPTH} parts", (0, length))
    terms = sum(isinstance(node, q.Test | q.Region) for node in q.nodes(pattern))
    if max(terms, len(query.doubts)) > MAX_TERMS:
        cause = f'it has more than {MAX_TERMS} terms; write a list of words as "one|two|three"'
        raise QueryError(cause, (0, length))


def _place(first: Token, last: Token | None = None) -> Stretch:
    return first.start_pos or 0, (last or first).end_pos or 0


def _name(token: Token) -> str:
    return str(token[1:-1] if token.type == "STRING" else token)


@v_args(inline=True)
class _Builder(Transformer_NonRecursive[Token, Pattern]):
    """A method for each rule of the grammar."""

    def __init__(self, reader: PlainReader) -> None:
        super().__init__()
        self._reader = reader
        self._last_bare: tuple[Token, Pattern] | None = None

    def start(self, pattern: Pattern) -> Pattern:
        return _whole(pattern)

    def named(self, name: Token, pattern: Pattern) -> Pattern:
        _check_depth(pattern, _place(name))
        own = {"@": TARGET, "@0": TARGET, "@1": "keyword"}.get(name, name.strip("@: \t\n"))
        q.check_name(own, _place(name))
        return q.with_name(pattern, own)

    def filter(self, pattern: Pattern, relation: Token, other: Pattern) -> Pattern:
        within, pattern, other = relation.endswith("within"), _whole(pattern), _whole(other)
        if within and self._last_bare and other is self._last_bare[1]:  # as in `within s`
            other = q.Region(str(self._last_bare[0]), place=_place(self._last_bare[0]))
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
            if not (isinstance(item, q.RegionEdge) and item.closing):
                continue
            for place, edge in reversed(list(enumerate(parts))):
                if isinstance(edge, q.RegionEdge) and edge.opens(item.region.label):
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
        self._last_bare = word, self._reader.word(str(word), _place(word))
        return self._last_bare[1]

    def region(self, label: Token, condition: Condition = q.ANYTHING) -> q.Region:
        return q.Region(_name(label), condition, place=_place(label))

    def opening(self, label: Token, condition: Condition) -> Pattern:
        return q.RegionEdge(self.region(label, condition), closing=False)

    def closing(self, label: Token) -> Pattern:
        return q.RegionEdge(self.region(label), closing=True)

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
        if sign.endswith("=="):
            test = replace(test, flags=f"{test.flags}l")
        return q.Not(test) if sign.startswith("!") else test

    def _test(self, name: str, value: Token, flags: Token | None, place: Stretch) -> q.Test:
        if flags is not None and not re.fullmatch("%[cdl]+", flags):
            cause = "the flags are %c (any case), %d (any accents) and %l (literally)"
            raise QueryError(cause, _place(flags))
        test = q.Test(name, value[1:-1], flags[1:] if flags else "", place)
        self._reader.doubt_one_word(test)
        return test
