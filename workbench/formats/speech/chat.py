"""CHAT transcripts, as in CHILDES. An utterance is a sentence, less its codes and retracings."""

import itertools
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Sentence
from workbench.corpus.tokens import has_letter_or_digit
from workbench.formats.columns import word_rows
from workbench.formats.context import Context
from workbench.formats.fields import GLOSS, SPEAKER, TRANSLATION, one_line, seconds, tidy
from workbench.formats.interface import Format
from workbench.formats.limits import check_limit
from workbench.formats.records import NumberedLine
from workbench.formats.speech.chat_morphology import word_analyses

_SIGNATURE = re.compile(r"^@(?:UTF8|Begin|Participants:.*)$(?s:.*)^\*\w+:", re.MULTILINE)
_TIER = re.compile(r"([*%@][^:\s][^:]{0,40}):\s*")
_FIELDS = {"%eng": TRANSLATION, "%xtra": TRANSLATION, "%gls": GLOSS}
_LONGEST_TIER = 20_000  # characters
_HEADERS = ("@Languages", "@Date", "@Location", "@Situation", "@Media", "@Types")
_TERMINATOR = re.compile(r"\+[./\"!?+]+")
# A stuttered segment between ↫, a breath, a linker of turns, and the number of an overlap; then
# conversation analysis's marks of pitch, pace, loudness, voice and latching. Two of these marks
# are Greek capitals, and are letters before another Greek one.
_DELIVERY = re.compile(
    r"↫[^↫\s]*↫|(?<!\S)[∙.][hH]+\b|\+[≈≋]|[⌈⌉⌊⌋]\d?|"
    r"[ˈˌ↑↓≠‡„⇗↗→↘⇘∞≈≋≡∙∾↻⤇⤆⁎⁇°◉▁▔☺☻♋∬∮§∆∇⁑]|[ΫἩ](?![\u0370-\u03ff\u1f00-\u1fff])"
)
_PROSODY = re.compile(r"(?<=[^\W\d]):+|[\^<>]")  # lengthening, a pause inside a word, and pace
_CONTENT_WORDS = ("NOUN", "PROPN", "VERB", "ADJ")


def read(lines: Iterable[NumberedLine], context: Context) -> Iterator[Sentence]:
    tiers = _tiers(context.whole_text(lines), context)
    context.describe_document({n[1:].lower(): v for _, n, v in reversed(tiers) if n in _HEADERS})
    # pylangacq gives no words for an utterance whose %mor tier does not fit, so it gets none.
    transcript = _parsed([tier for tier in tiers if tier[1][0] != "%"], context)
    people: dict[str | None, Any] = {each.code: each for each in transcript.participants()}
    utterances = (each for each in transcript.utterances() if each.participant)
    for (number, dependent), utterance in zip(_dependent_tiers(tiers), utterances, strict=False):
        with context.sentence_at(number):
            words = [word for token in utterance.tokens for word in _words(token.word)]
            if any(map(has_letter_or_digit, words)):
                rows = _rows(words, dependent.get("%mor", ""), context)
                fields = _fields(utterance, dependent, people.get(utterance.participant))
                yield word_rows.sentence(rows, context, fields, " ".join(words))


def _dependent_tiers(tiers: Iterable[tuple[int, str, str]]) -> list[tuple[int, dict[str, str]]]:
    """Each utterance's line, and the values of the tiers below it by their names."""
    utterances: list[tuple[int, dict[str, str]]] = []
    for number, name, value in tiers:
        if name[0] == "*":
            utterances.append((number, {}))
        elif name[0] == "%" and utterances:
            dependent = utterances[-1][1]
            dependent[name] = f"{dependent.get(name, '')} {value}"
    return utterances


def _parsed(tiers: Iterable[tuple[int, str, str]], context: Context) -> Any:
    try:
        import pylangacq
    except ModuleNotFoundError as error:
        cause = "reading CHAT needs the library pylangacq, which Windows on Arm lacks"
        raise WorkbenchError(f"{context.file}: {cause}") from error

    text = "".join(
        f"{name}:\t{_DELIVERY.sub('', value) if name[0] == '*' else value}\n"
        for _, name, value in tiers
    )
    try:
        with warnings.catch_warnings(action="ignore"):
            return pylangacq.CHAT.from_strs([text], parallel=False, strict=False)
    except ValueError as error:
        raise WorkbenchError(f"{context.file}: not CHAT: {one_line(str(error))[:200]}") from error


def _tiers(text: str, context: Context) -> list[tuple[int, str, str]]:
    """Each one's line, name and value, however an editor has spaced or wrapped them."""
    tiers = []
    for number, line in enumerate(map(one_line, text.split("\n")), 1):
        if found := _TIER.match(line):
            tiers.append((number, found[1], line[found.end() :]))
        elif tiers and line and line[0] != "@":
            tiers[-1] = (*tiers[-1][:2], f"{tiers[-1][2]} {line}")
    for number, _, value in tiers:
        check_limit(f"{context.file}, line {number}", "a tier's length", len(value), _LONGEST_TIER)
    return tiers


def _words(token: str) -> list[str]:
    """As they are spelled. `=` joins words that were said without a break."""
    if _TERMINATOR.fullmatch(token):
        return ["..." if token == "+..." else "?" if "?" in token else "."]
    return _PROSODY.sub("", token).replace("+", "").replace("=", " ").split()


def _rows(words: Sequence[str], morphology: str, context: Context) -> list[word_rows.WordRow]:
    analyses = word_analyses(morphology, context.language.is_english)
    if analyses and len(analyses) != sum(map(has_letter_or_digit, words)):
        context.warn(context.line, "the %mor tier does not fit the words, so they are untagged")
        analyses = []
    remaining = iter(analyses)
    rows: list[word_rows.WordRow] = []
    for word in words:
        if has_letter_or_digit(word):
            rows += _with_clitics(word, next(remaining, []), context)
        else:
            rows.append({"FORM": word, "UPOS": "PUNCT" if analyses else ""})
    return rows


def _with_clitics(
    word: str, analyses: Sequence[word_rows.WordRow], context: Context
) -> Iterator[word_rows.WordRow]:
    """“don't” as two words, as in a treebank. A word that stays whole has its host's analysis."""
    may_split = len(analyses) > 1 or re.search(r"\w['’]\w", word)
    parts = context.tokenise(word) if may_split else [word]
    if len(parts) == 1:
        analyses = [each for each in analyses if each["UPOS"] in _CONTENT_WORDS] or analyses
    for part, analysis in zip(parts, itertools.chain(analyses, itertools.repeat({})), strict=False):
        yield {**analysis, "FORM": part}


def _fields(utterance: Any, dependent: dict[str, str], person: Any) -> dict[str, str]:
    tiers = {name: value for name, value in dependent.items() if name not in ("%gra", "%wor")}
    found = {_FIELDS.get(name, name[1:]): value for name, value in tiers.items()}
    found[SPEAKER] = utterance.participant
    if person:
        found |= {"role": person.role, "age": str(person.age or ""), "sex": person.sex}
    found |= zip(("start", "end"), map(seconds, utterance.time_marks or ()), strict=False)
    return tidy(found.items())


FORMAT = Format("CHAT", ".cha", read, signature=_SIGNATURE)
