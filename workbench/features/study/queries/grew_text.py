"""The characters of a tree pattern: telling it from other queries, and reading its values."""

import re

from workbench.features.study.queries.patterns import EXACT
from workbench.features.study.queries.query import QueryError, Stretch, Test

# `with {be}` is a plain query, for “with” before a form of “be”.
_BEGINNING = re.compile(
    r"""(?:\s|%.*\n)*+'?\s*+(?:(?:rule|package|strat)\s+\w+\s*\{\s*(?:pattern|rule)\b"""
    r"|(?i:pattern|with|without|global|match)(?:\s|%.*\n)*+\{(?!(?![A-Z]\})[\w*?'’|-]+\}))"
)
_SPACE = re.compile(r"(?:\s|%.*)*+")
_STRING = r'"(?:\\.|[^"\\\n])*+"|[“„](?:\\.|[^“”"\\\n])*+[”“"]'
_EXPRESSION = r"/(?:\\.|[^/\\\n])++/"
_BARE = r"""(?:[^\s"“„\[\]{}()|,;=<>!%*^/-]|-(?![>\[]))++"""
_OCAML_TOKEN = re.compile(r"\[\^?\]?[^\]]*\]|\\.|\+\?|.", re.DOTALL)


def is_tree_pattern(text: str) -> bool:
    return _BEGINNING.match(text) is not None


def syntax_alone(text: str) -> str:
    """The text with each closed string blanked. A quotation mark that remains is an open one."""
    return re.sub(_STRING, lambda string: "_" * len(string[0]), text)


class Scanner:
    """Reads a text from left to right, passing over spaces and comments."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.place: Stretch = (0, 0)
        """Of what was taken last."""

    @property
    def next_start(self) -> int:
        space = _SPACE.match(self._text, self.place[1])
        return space.end() if space else self.place[1]

    @property
    def at_end(self) -> bool:
        return self.next_start == len(self._text)

    @property
    def at_line_end(self) -> bool:
        return "\n" in self._text[self.place[1] : self.next_start]

    def sees(self, expression: str) -> re.Match[str] | None:
        return re.compile(expression).match(self._text, self.next_start)

    def take(self, expression: str) -> str:
        """What the expression matches next, or else nothing."""
        if not (found := self.sees(expression)):
            return ""
        self.place = found.span()
        return found[0]

    def need(self, expression: str, advice: str) -> str:
        if not (taken := self.take(expression)):
            raise self.mistake(advice)
        return taken

    def mistake(self, cause: str) -> QueryError:
        """A mistake at what comes next or, at the end, at what came last."""
        following = self.sees(r"\w+|\S")
        return QueryError(cause, following.span() if following else self.place)

    def values(self, feature: str) -> tuple[Test, ...]:
        """`Ind|Imp`, where each is bare, quoted or a regular expression."""
        values = [self._value(feature)]
        while self.take(r"\|"):
            values.append(self._value(feature))
        return tuple(values)

    def _value(self, feature: str) -> Test:
        if written := self.take(rf"re(?:{_STRING})"):
            return Test(feature, _from_ocaml(written[3:-1], self.place), EXACT, self.place)
        if written := self.take(rf"{_EXPRESSION}\w*"):
            expression, _, flags = written[1:].rpartition("/")
            if flags not in ("", "i"):
                raise QueryError("the only flag after /…/ is i, for any case", self.place)
            return Test(feature, expression, EXACT + ("c" if flags else ""), self.place)
        if written := self.take(_STRING):
            return Test(feature, written[1:-1], f"{EXACT}l", self.place)
        if self.sees('(?:re)?["“„]'):
            raise self.mistake("this quotation mark is never closed")
        written = self.need(_BARE, 'a value should stand here, such as VERB, "be" or re"s.*"')
        if len(written) > 1 and written[0] in "'‘" and written[-1] in "'’":
            raise QueryError(f'a value stands in double quotes: "{written[1:-1]}"', self.place)
        if self.sees(r"\*") and self.next_start == self.place[1]:
            raise self.mistake(f'a bare value has no wildcard; write re"{written.rstrip(".")}.*"')
        return Test(feature, written, f"{EXACT}l", self.place)


def _from_ocaml(expression: str, place: Stretch) -> str:
    """Grew reads `re"…"` as OCaml does, where `\\|` is the operator and `|` is only a bar.

    What would mean one thing there and another in most tools is refused.
    """

    def translated(found: re.Match[str]) -> str:
        token = found[0]
        if token in (r"\|", r"\(", r"\)"):
            return token[1]
        if token == "+?":
            cause = 'Grew reads “+?” in re"…" as “none or more”; write * for that, or else +'
            raise QueryError(cause, place)
        if re.fullmatch(r"\\[1-9]", token):
            raise QueryError("back-references are not supported", place)
        if token in tuple("|(){}") or re.search(r"\\[^\W_b]|\\[{}]|^\[.*(?:\\|\[:)", token):
            cause = (
                f'“{token}” is not supported in re"…", where Grew gives it no special meaning; '
                f"write /{expression}/, or put a sign that stands for itself in [ ]"
            )
            raise QueryError(cause, place)
        return token

    return _OCAML_TOKEN.sub(translated, expression)
