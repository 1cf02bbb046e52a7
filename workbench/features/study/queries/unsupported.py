"""Other tools' query syntax that is lacking here, so that it is named and never just finds nothing.

Much of it can also be ordinary text, as `C++` and `cut 5` are. It is then a mistake only if the
corpus has no such text.
"""

import re

from workbench.features.study.queries.query import QueryError, Stretch

_LETTER = r"[^\W\d_]"
_UPOS = "ADJ|ADP|ADV|AUX|CCONJ|DET|INTJ|NOUN|NUM|PRON|PROPN|PUNCT|SCONJ|VERB"
_NEAR = 'write a gap, as in "cat" []{0,2} "dog" | "dog" []{0,2} "cat"'
# For each construct: an expression that finds it, its name, and what to write in its place.
_OF_QUERIES = (
    (
        r"-\[[^\]]*\]->|[\w*\]]\s*->>?\s*[\w*]",
        "an arc outside a tree pattern",
        "write pattern { V -[obj]-> O }",
    ),
    (r"(?<=\S\s)(?:NEAR|NEAR/\d+|[wW]/\d+)(?=\s+\S)", "the operator NEAR", _NEAR),
    (
        r"(?<=[\w\"\])>*]\s)(?:AND|OR|NOT)(?=\s+\S)",
        "AND, OR or NOT as an operator",
        'write one|two, or <s/> containing "one" !containing "two"',
    ),
    (r"\bMU\s*\(", "CQP's MU query", _NEAR),
    (r'\(\s*meet\s*["\[(]|^\s*meet\s*["\[(].*\s-?\d+\s*$', "“meet”", _NEAR),
    (r'\(\s*union\s*["\[(]|["\])]\s*union\s*["\[(]', "“union”", "put | between the queries"),
    (r"^\s*TAB\b", "CQP's TAB query", "write a gap, as in []{0,2}"),
    (r"\bcut\s+\d+(?:\s+\d+)?\s*;?\s*$", "CQP's “cut”", "draw a random sample of the lines"),
    (r"\bexpand\s+(?:(?:left|right)\s+)?to\s+\w", "CQP's “expand to”", "write <s/> containing …"),
    (
        r"\bwithin\s+(?:(?:left|right)\s+)?\d+(?:\s+\w+)?",
        "“within” with a number",
        "a hit lies in one sentence, and []{0,5} limits a gap",
    ),
    (r"::|&\s*\w+\.\w+|\b\w+\.\w+\s*!?=\s*\w+\.\w", "a global constraint", "test each word in [ ]"),
    (r"(?:<<|>>)\w+(?:<<|>>)", "CQPweb's proximity operator", _NEAR),
    (r'~\d*"', "Sketch Engine's thesaurus", "list the words"),
    (r'["\]>]\s+#', "a comment", "leave it out"),
    (r"\[:|:\]", "CQP's look-ahead", "match the word itself"),
    (r"(?<![<\w])/\w+\[", "a macro of CQP", "write a span as <subject/>"),
    (r"\b(?:contains|matches)\s*\"", "a test of a set", 'use =, which also finds "lie" in lay|lie'),
    (
        r"\b(?:sort|count|group)\s+by\s+\w|[\"\]>];\s*\S",
        "a further command of CQP",
        "give one query",
    ),
    (r"\w\[\w*,[\w,]*\]|^\s*\[\w+,", "CQPweb's [a,b]", "write sing|sang"),
)
_OF_PLAIN_QUERIES = (
    (r"\b(?:within|containing)\s+s\s*$", "“within” after plain words", "write within <s/>"),
    (r"\((?:meet|union)\s", "“meet” or “union”", _NEAR),
    (r"\)[?*+{]", "repetition in a plain query", 'write CQL, as in "very"? "good"'),
    (r"^\s*'\S+'|\s\"\S+\"", "a quoted word in a plain query", 'write CQL, as in "the" "pump"'),
)
_OF_WORDS = (
    (rf"_(?:[{{*+?\[]|{_LETTER})", "CQPweb's _TAG", 'write [word="can" & tag="NOUN"]'),
    (rf"^(?:{_UPOS})$", "a tag as a plain word", 'write CQL, as in "the" [upos="NOUN"]'),
    (r"^NEAR$", "the operator NEAR", _NEAR),
    (r"\{.*\}", "this use of { }", 'write {be}, [lemma="light" & tag="ADJ"] or []{2}'),
    (r"\.[*+?]|\\.|^\^\w|\w\$$", "a regular expression without quotes", 'write "pump.*"'),
    (r"\+", "CQPweb's wildcard +", 'write * for any letters or any word, or "over.+"'),
    (rf"{_LETTER}\?+$", "the wildcard ? at the end of a word", 'write CQL, as in "pump."'),
    (r"\w:[cdCD]{1,2}$", "CQPweb's :c or :d", 'write "cafe"%cd'),
    (r"\w%[cdl]+$", "a flag without quotes", 'write "cafe"%cd'),
    (rf"{_LETTER}--{_LETTER}", "Sketch Engine's --", "write e-mail|email|e mail"),
    (rf"^\${_LETTER}", "a word list of CQP", "write one|two|three"),
    (rf"^\w+[:=]{_LETTER}", "an attribute or a name before a plain word", 'write [lemma="be"]'),
)


def in_query(text: str, plain: bool) -> QueryError | None:
    """The first such construct in a whole query. In CQL, the strings must have been blanked."""
    for expression, name, advice in _OF_QUERIES + (_OF_PLAIN_QUERIES if plain else ()):
        if match := re.search(expression, text):
            return _refusal(name, advice, match.span())
    return None


def in_word(typed: str, place: Stretch) -> QueryError | None:
    for expression, name, advice in _OF_WORDS:
        if re.search(expression, typed):
            return _refusal(f"the corpus has no “{typed}”, and {name}", advice, place)
    return None


def _refusal(name: str, advice: str, place: Stretch) -> QueryError:
    return QueryError(f"{name} is not supported; {advice}", place)
