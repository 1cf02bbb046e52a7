"""A sentence's words, split as UD English EWT splits them. No character is changed."""

import functools
import re

from workbench.corpus.scripts import OTHER_SCRIPT
from workbench.languages.english.abbreviations import is_abbreviation
from workbench.languages.english.word_list import word_set
from workbench.languages.splitting.tokens import icu_tokens

_LETTER = r"[\w\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe20-\ufe2f]"
_PREFIXES = (
    "e|x|non|mid|pre|anti|re|post|co|cross|over|pro|multi|ex|sub|semi|neo|counter|inter|intra|micro|"
    "macro|un|de|bi|tri|mis|mini|ultra|pseudo|quasi|socio|psycho|vice"
)
_UNITS = (
    "[ap]m|[kmcn]m|[km]?g|[kmgt]b|lbs?|oz|ft|ml|mph|rpm|psi|[kmg]?hz|kw|hrs?|mins?|yrs?|"
    "(?:hour|minute|day|week|month|year)s?|k|m|bn?"
)
_TOKEN = re.compile(
    rf"""
      (?:https?://|ftp://|www\.|mailto:) [^<>"“”]* [^<>"“”.,;:!?)\]'’]
    | \w[\w.+-]{{0,63}} @ [\w-]+ (?:\.[\w-]+)*
    | \w[\w\#-]{{0,63}} (?:\.[\w-]{{1,63}}){{0,5}}
      \.(?:com|org|net|edu|gov|uk|docx?|xlsx?|pdf|txt|html?|jpe?g|gif|png|exe|zip|ppt|csv)\b
    | (?-i:[a-z]{{2,20}}(?:\.[a-z]{{2,20}}){{2,9}})\b | [a-z]{{1,3}}\*+[a-z]{{1,4}}\b
    | \^_\^ | [-=]{{1,3}}>
    | (?:ph\.d|[bm]\.sc|[a-z](?:\.[a-z])+) (?!\w)
    | (?:\d-)?(?:\d{{3}}[-/])?\d{{3}}-\d{{4}}\b | \d{{5}}-\d{{4}}\b
    | \d\d?-\d\d?-\d{{2,4}}\b | \d{{4}}-\d\d-\d\d\b
    | \d+(?:[.,:]\d+)* (?=(?:{_UNITS})\b)
    | (?:(?<![\w.])\.)? \d+ (?:[.,:/]\d+)+ | (?<![\w.])\.\d+
    | (?<!\w)['’] (?:\d\ds?|s|m|d|ll|re|ve|em|til)(?![\w'’])
    | \b(?:w/o(?:ut)?|b/c|n/a|c/o)\b | \bw/(?!\w) | \b[a-z]{{1,3}}&[a-z]{{1,2}}\b | \bus\$
    | (?:(?:{_PREFIXES})-(?=\w))? {_LETTER}+ (?:(?:['’`]|(?<=\d)\.(?=\d)){_LETTER}+)*
    | ^[:;=]-?[()dp](?!\w)
    | (?<=\.[a-z])\.(?=[.?!]$) | \.{{2,}} | [.!?]*[!?][.!?]* | ['’‘`]{{2}}
    | (?P<mark>[-=*_+<>~\#$])(?P=mark)*
    | .(?:[\ufe0f\U0001f3fb-\U0001f3ff]|\u200d.)*
    """,
    re.VERBOSE | re.IGNORECASE,
)
_CLITIC = re.compile(
    r"(?<=[\w\u0300-\u036f])(n['’]t|(?<!\d)['’`]s|['’](?:m|d|ll|re|ve))(?=$|['’])", re.IGNORECASE
)
_FUSED = {
    pair.replace("+", ""): pair.index("+")
    for pair in word_set(
        "can+not gon+na wan+na got+ta out+ta do+nt does+nt did+nt is+nt are+nt was+nt were+nt "
        "ca+nt wo+nt could+nt would+nt should+nt have+nt has+nt had+nt ai+nt i+m you+re "
        "they+re that+s what+s there+s a+lot"
    )
}
_LINK = re.compile(r"\W*https?://")
_CLOSERS = frozenset("\"'”’»)]}")
_LIST_LABEL = re.compile(r"\d\d?(?:\.\d\d?)*|[a-z]")
_LONGEST_CACHED = 40


def tokenise(text: str) -> tuple[str, ...]:
    """The words of one sentence. `Sentence.offsets` finds them in its text again."""
    words: list[str] = []
    chunks = text.split()
    for index, chunk in enumerate(chunks, 1):
        if chunk.isalpha() and chunk.isascii() and chunk.lower() not in _FUSED:  # as most are
            words.append(chunk)
            continue
        parts = _split_cached(chunk) if len(chunk) < _LONGEST_CACHED else _split(chunk)
        if "." in parts:
            next_chunk = chunks[index] if index < len(chunks) else ""
            parts = _attach_stops(parts, next_chunk, inside=index > 1)
        words += parts
    return tuple(words)


def _split(chunk: str) -> tuple[str, ...]:
    """The words between two spaces, with every final full stop apart. ICU splits other scripts."""
    if not chunk.isascii() and OTHER_SCRIPT.search(chunk) and not _LINK.match(chunk):
        return tuple(chunk[start:end] for start, end in icu_tokens(chunk, "en"))
    if chunk[-1] in ",.:;" and chunk[:-1].isalpha():  # So common that it is worth a short cut.
        return (*_split(chunk[:-1]), chunk[-1])
    words: list[str] = []
    for word in (chunk,) if chunk.isalpha() else (match[0] for match in _TOKEN.finditer(chunk)):
        if cut := _FUSED.get(word.lower()):
            words += word[:cut], word[cut:]
        else:
            words += [word] if word.isalnum() else filter(None, _CLITIC.split(word))
    return tuple(words)


_split_cached = functools.lru_cache(maxsize=40_000)(_split)


def _attach_stops(parts: tuple[str, ...], next_chunk: str, inside: bool) -> tuple[str, ...]:
    """Give abbreviations and inline list labels their stops, but leave the sentence its last."""
    end = len(parts)
    if not next_chunk:
        while end and parts[end - 1] in _CLOSERS:
            end -= 1
        end -= 1
    words: list[str] = []
    for index, part in enumerate(parts):
        if part == "." and 0 < index < end:
            stem = parts[index - 1]
            following = parts[index + 1] if index + 1 < len(parts) else next_chunk
            is_label = inside and len(parts) == 2 and _LIST_LABEL.fullmatch(stem)
            if is_abbreviation(stem, following) or is_label:
                words[-1] += part
                continue
        words.append(part)
    return tuple(words)
