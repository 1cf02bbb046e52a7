"""Regular expressions over lists of words. RE2 runs them, in linear time whatever they say."""

import re
from collections.abc import Sequence

import numpy as np
import re2

from workbench.core.arrays import Mask
from workbench.corpus.folding import composed, fold, unaccented
from workbench.features.study.queries.query import QueryError, Test

_TOKENS = re.compile(r"\\[pPx]\{[^}]*\}|\\[pP].|\\.|\(\?\w+[:)]|[^\\\[\]()]+|.", re.DOTALL)
_WORD_LIST = re.compile(r"[^\\.^$*+?()\[\]{}]*")
_ESCAPED = re.compile(r"\\(.)")
# RE2's own \w and \d know only ASCII.
_CLASSES = {r"\w": r"\pL\pM\pN_", r"\d": r"\p{Nd}"}
_LARGEST_PROGRAM = 100_000  # instructions, of which \w takes some 1,500
_TOO_LARGE = "the pattern is too large; repeat less in it"


def matching(test: Test, values: Sequence[str], language: str) -> Mask:
    """Which of `values` the test's pattern matches from end to end."""

    def normal(text: str) -> str:
        text = fold(text, language) if "c" in test.flags else composed(text)
        return unaccented(text) if "d" in test.flags else text

    if "l" in test.flags or _WORD_LIST.fullmatch(test.pattern):
        literal = "l" in test.flags
        words = [_ESCAPED.sub(r"\1", test.pattern)] if literal else test.pattern.split("|")
        return np.fromiter(map({*map(normal, words)}.__contains__, map(normal, values)), np.bool_)
    tokens = [t if t[0] in "\\(" else normal(t) for t in _TOKENS.findall(test.pattern)]
    options = re2.Options()
    options.log_errors, options.never_capture = False, True
    try:
        expression = re2.compile(_in_any_script(tokens).encode(errors="replace"), options)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace").partition(":")[0]
        if "too large" in cause:
            raise QueryError(_TOO_LARGE, test.place) from None
        advice = "put \\ before a sign that stands for itself"
        raise QueryError(f"the pattern is faulty ({cause}); {advice}", test.place) from None
    if expression.programsize > _LARGEST_PROGRAM:
        raise QueryError(_TOO_LARGE, test.place)
    encoded = (normal(value).encode(errors="replace") for value in values)
    return np.array([expression.fullmatch(value) is not None for value in encoded], np.bool_)


def _in_any_script(tokens: list[str]) -> str:
    parts, in_class = [], False
    for token in tokens:
        in_class = token == "[" or (in_class and token != "]")
        if token in _CLASSES:
            token = _CLASSES[token] if in_class else f"[{_CLASSES[token]}]"
        elif token.lower() in _CLASSES and not in_class:
            token = f"[^{_CLASSES[token.lower()]}]"
        parts.append(token)
    return "".join(parts)
