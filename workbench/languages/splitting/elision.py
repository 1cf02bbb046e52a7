"""Words that lose a vowel and are written with their neighbour, as in *l'eau*. ICU joins them."""

import functools
import re

from workbench.corpus.folding import normalised

_ANY_BEFORE_A_VOWEL = r"(?!o')[^\W\d_]+(?='[aeiouhàáèéìíòóùúïy\d])"  # O'Hara is one word.
# What is elided at the start of a token. Any other apostrophe is inside a word: aujourd'hui.
_PROCLITICS = {
    code: expression
    for codes, expression in {
        "fr frm fro frp nrf pcd wa": "[cçdjlmnstz]|ch|qu|jusqu|lorsqu|puisqu|quoiqu",
        "it co fur lij lld lmo nap pms rm sc scn vec": f"[cdlmnstv]|{_ANY_BEFORE_A_VOWEL}",
        "ca oc an ast": "[dlmnst]|qu",
        "ga": "[bdm]",
        "mt": "[bfmstx]",
        "gl lb pt": "d",
    }.items()
    for code in codes.split()
}
_ENCLITICS = {"ca": "ls|ns|[lmnst]", "cy": "ch|[imnruw]"}


def elides(code: str) -> bool:
    """Whether the language with this code has such words."""
    return any(_expressions(code))


def split_elisions(token: str, code: str) -> list[str]:
    """The token's words, which spell it: `l'`, `eau`; or `porta`, `'l`."""
    if token.isalpha() or not elides(code):
        return [token]
    proclitic, enclitic = _expressions(code)
    text = _straightened(token)
    cuts = [0]
    while proclitic and (match := proclitic.match(text, cuts[-1])):
        cuts.append(match.end())
    if enclitic and (match := enclitic.search(text, cuts[-1])):
        cuts.append(match.start())
    return [token[start:end] for start, end in zip(cuts, [*cuts[1:], None], strict=True)]


def host_place(words: list[str]) -> int:
    """Which of a token's words is not elided."""
    return sum(_straightened(word).endswith("'") for word in words[:-1])


def _straightened(token: str) -> str:
    """The token with one kind of apostrophe. Its length is kept."""
    return "".join("'" if normalised(f"a{c}a") == "a'a" else c for c in token)


@functools.cache
def _expressions(code: str) -> tuple[re.Pattern[str] | None, re.Pattern[str] | None]:
    before, after = (table.get(code.partition("-")[0]) for table in (_PROCLITICS, _ENCLITICS))
    return (
        re.compile(rf"(?:{before})'(?=\w)", re.IGNORECASE) if before else None,
        re.compile(rf"(?<=[^\W\d])'(?:{after})$", re.IGNORECASE) if after else None,
    )
