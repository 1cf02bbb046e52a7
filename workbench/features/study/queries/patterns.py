"""Regular expressions over lists of words. RE2 runs them, in linear time whatever they say."""

import re
from collections.abc import Callable, Sequence
from typing import Any
from unicodedata import category

import numpy as np
import re2

from workbench.core.arrays import Mask
from workbench.corpus.folding import composed, fold, normalised, unaccented
from workbench.features.study.queries.query import QueryError, Test

EXACT = "x"
"""The flag of Grew's values, in which the kinds of apostrophe differ."""
_ESCAPE = r"\\[pPx]\{[^}]*\}|\\[pP].|\\x\w\w|\\."
_POSIX_CLASS = r"\[:\^?\w+:\]"
# An operator, or else an atom: something that matches one character.
_TOKENS = re.compile(
    r"(\(\?P?<\w+>|\(\?[\w-]*[:)]|\(\?.|\{\d+(?:,\d*)?\}|\\[bBAz]|[()|*+?^$])"
    rf"|(\[\^?\]?(?:{_POSIX_CLASS}|\\.|[^\]])*+\]?|{_ESCAPE}|.)",
    re.DOTALL,
)
_CLASS_MEMBER = re.compile(rf"{_POSIX_CLASS}|{_ESCAPE}|.", re.DOTALL)
_QUOTED = re.compile(r"\\Q(.*?)(?:\\E|$)|\\.", re.DOTALL)
_WORD_LIST = re.compile(r"[^\\.^$*+?()\[\]{}]*")
_ESCAPED = re.compile(r"\\(.)")
_BY_NUMBER = re.compile(r"\\x\{?(0*[0-9a-fA-F]{1,5})\}?")

# RE2's own classes know only ASCII, so each is spelled out in Unicode's general categories.
_CATEGORIES = "Lu Ll Lt Lm Lo M Nd Nl No Pc Pd Ps Pe Pi Pf Po S Z C"
_CLASSES = {
    "alpha": ("L", "M"),
    "alnum": ("L", "M", "N"),
    "word": ("L", "M", "N", "Pc"),
    "lower": ("Ll",),
    "upper": ("Lu", "Lt"),
    "digit": ("Nd",),
    "punct": ("P", "S"),
    "space": ("Z",),
    "blank": ("Z",),
    "graph": ("L", "M", "N", "P", "S"),
    "print": ("L", "M", "N", "P", "S", "Z"),
}
_SHORTHANDS = {r"\w": "word", r"\d": "digit", r"\s": "space"}
_SHORTHANDS |= {sign.upper(): f"^{name}" for sign, name in _SHORTHANDS.items()}
_LARGEST_PROGRAM = 100_000  # instructions, of which \w takes some 1,500
_TOO_LARGE = "the pattern is too large; repeat less in it"


def escaped(text: str) -> str:
    """A pattern for just this text, fit to stand between double quotes."""
    return re.sub(r'[\\.^$*+?()\[\]{}|"]', r"\\\g<0>", text)


def caseless_words(test: Test) -> list[str]:
    """The words of a test that only lists words in any case, as a plain query does, or none."""
    is_list = test.flags == "c" and _WORD_LIST.fullmatch(test.pattern)
    return test.pattern.split("|") if is_list else []


def matching(test: Test, values: Sequence[str], language: str, others: Sequence[str] = ()) -> Mask:
    """Which of `values` the test's pattern matches from end to end, or its literal `others`."""
    is_exact = EXACT in test.flags

    def normal(text: str) -> str:
        if is_exact:
            return composed(text)
        text = fold(text, language) if "c" in test.flags else normalised(text)
        return unaccented(text) if "d" in test.flags else text

    if (literal := "l" in test.flags) or (_WORD_LIST.fullmatch(test.pattern) and not is_exact):
        unescaped = [_ESCAPED.sub(r"\1", word) for word in (test.pattern, *others)]
        words = unescaped if literal else test.pattern.split("|")
        return np.fromiter(map({*map(normal, words)}.__contains__, map(normal, values)), np.bool_)
    unquoted = _QUOTED.sub(lambda m: m[0] if m[1] is None else escaped(m[1]), test.pattern)
    tokens = _TOKENS.findall(composed(unquoted))
    if any(re.fullmatch(_POSIX_CLASS, atom) for _, atom in tokens):
        raise QueryError("a named class needs two pairs of brackets: [[:alpha:]]", test.place)
    has_boundary = any(operator in (r"\b", r"\B") for operator, _ in tokens)
    margin = r"\C" if has_boundary else ""
    source = "".join(operator or _atom(atom, normal, margin) for operator, atom in tokens)
    expression, texts = _compiled(source, test), map(normal, values)
    encoded = (text.encode(errors="replace") for text in texts)
    if has_boundary:
        encoded = (_with_margins(text) for text in texts)
    return np.array([expression.fullmatch(text) is not None for text in encoded], np.bool_)


def _compiled(source: str, test: Test) -> Any:
    options = re2.Options()
    options.log_errors, options.never_capture = False, True
    options.case_sensitive = "c" not in test.flags  # so that [[:upper:]] matches folded words
    try:
        expression = re2.compile(source.encode(errors="replace"), options)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace").partition(":")[0]
        if "too large" in cause:
            raise QueryError(_TOO_LARGE, test.place) from None
        advice = "put \\ before a sign that stands for itself"
        if "perl operator" in cause or re.search(r"\\[1-9]|\(\?<[=!]", test.pattern):
            advice = "look-ahead, look-behind and back-references are not supported"
        raise QueryError(f"the pattern is faulty ({cause}); {advice}", test.place) from None
    if expression.programsize > _LARGEST_PROGRAM:
        raise QueryError(_TOO_LARGE, test.place)
    return expression


def _atom(atom: str, normal: Callable[[str], str], margin: str) -> str:
    """The atom for normalised words in any script, with `margin` round each character."""
    if atom in _SHORTHANDS:
        atom = f"[{atom}]"
    if atom.startswith("["):
        parts = ["".join(_class_member(member, normal) for member in _CLASS_MEMBER.findall(atom))]
    elif atom != "." and (character := _character(atom)):
        parts = [*map(escaped, normal(character))]  # One may fold to two, as ß does.
    else:
        parts = [atom]
    return f"(?:{''.join(margin + part + margin for part in parts)})"


def _character(atom: str) -> str:
    """The character that the atom stands for, or nothing if it is a class or a control code."""
    if numbered := _BY_NUMBER.fullmatch(atom):
        return chr(int(numbered[1], 16))
    if len(atom) == 2 and not (atom[1].isascii() and atom[1].isalnum()):
        return atom[1]
    return atom if len(atom) == 1 else ""


def _class_member(member: str, normal: Callable[[str], str]) -> str:
    name = _SHORTHANDS.get(member, member[2:-2] if member.startswith("[:") else "")
    if prefixes := _CLASSES.get(name.removeprefix("^")):
        negated = name.startswith("^")
        held = (each for each in _CATEGORIES.split() if each.startswith(prefixes) != negated)
        return "".join(rf"\p{{{category}}}" for category in held)
    character = _character(member)
    return member if normal(character) == character else normal(character)


def _with_margins(text: str) -> bytes:
    """Each character between two ASCII ones, which are letters if it belongs to a word.

    RE2's \\b knows only ASCII. Between these margins it finds the word boundaries of any script.
    """
    margins = ("a" if c.isalnum() or c == "_" or category(c)[0] == "M" else " " for c in text)
    return "".join(m + c + m for m, c in zip(margins, text, strict=True)).encode(errors="replace")
