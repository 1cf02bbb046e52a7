"""CHAT transcripts, as in CHILDES. An utterance is a sentence, less its codes and retracings."""

import itertools
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import Sentence
from workbench.formats.columns import word_rows
from workbench.formats.context import Context
from workbench.formats.fields import GLOSS, SPEAKER, TRANSLATION, one_line, seconds, tidy
from workbench.formats.interface import Format
from workbench.formats.limits import check_limit
from workbench.formats.records import Line
from workbench.formats.speech.word_classes import universal_tag

_SIGNATURE = re.compile(r"^@(?:UTF8|Begin|Participants:.*)$(?s:.*)^\*\w+:", re.MULTILINE)
_TIER = re.compile(r"([*%@][^:\s][^:]{0,40}):\s*")
_FIELDS = {"%eng": TRANSLATION, "%xtra": TRANSLATION, "%gls": GLOSS}
_LONGEST_TIER = 20_000  # characters
_HEADERS = ("@Languages", "@Date", "@Location", "@Situation", "@Media", "@Types")
_TERMINATOR = re.compile(r"\+[./\"!?+]+")
# The marks of lengthening, pauses, stress and pitch inside a word.
_PROSODY = re.compile(r"(?<=[^\W\d]):+|[\^ˈˌ↑↓≠⌈⌉⌊⌋‡„]")


def read(lines: Iterable[Line], context: Context) -> Iterator[Sentence]:
    tiers = _tiers(context.whole_text(lines), context)
    context.describe_document({n[1:].lower(): v for _, n, v in reversed(tiers) if n in _HEADERS})
    transcript = _parsed(tiers, context)
    people: dict[str | None, Any] = {each.code: each for each in transcript.participants()}
    numbers = (number for number, name, _ in tiers if name[0] == "*")
    # An utterance whose %mor tier does not fit its words comes without them.
    untagged = _parsed([tier for tier in tiers if tier[1][0] != "%"], context)
    both = ((u for u in each.utterances() if u.participant) for each in (transcript, untagged))
    for number, utterance, bare in zip(numbers, *both, strict=False):
        with context.sentence_at(number):
            rows = list(map(_row, utterance.tokens or bare.tokens))
            text = " ".join(row["FORM"] for row in rows if row["FORM"])
            if any(map(str.isalnum, text)):
                fields = _fields(utterance, people.get(utterance.participant))
                yield word_rows.sentence(_with_clitics(rows, context), context, fields, text)


def _parsed(tiers: Iterable[tuple[int, str, str]], context: Context) -> Any:
    import pylangacq

    text = "".join(f"{name}:\t{value}\n" for _, name, value in tiers)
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


def _row(token: Any) -> word_rows.Row:
    word = _PROSODY.sub("", token.word)
    if _TERMINATOR.fullmatch(word):
        word = "..." if word == "+..." else "?" if "?" in word else "."
    if word and not any(map(str.isalnum, word)):
        return {"FORM": word, "XPOS": "PUNCT" if token.pos is not None else ""}
    lemma = re.split("[-&=~]", token.mor or "")[0]
    return {"FORM": word.replace("+", ""), "LEMMA": lemma, "XPOS": universal_tag(token.pos or "")}


def _with_clitics(rows: Sequence[word_rows.Row], context: Context) -> list[word_rows.Row]:
    """“don't” as two words, as in a treebank. In %mor, a clitic is a row without a word."""
    found: list[word_rows.Row] = []
    for at, row in enumerate(rows):
        word = row["FORM"]
        is_contracted = context.language.is_english and re.search(r"\w['’]\w", word)
        parts = context.tokenise(word) if is_contracted else word.split()
        clitics = itertools.takewhile(lambda each: not each["FORM"], rows[at + 1 :])
        analyses = itertools.chain([row], clitics, itertools.repeat({}))
        found += ({**each, "FORM": part} for part, each in zip(parts, analyses, strict=False))
    return found


def _fields(utterance: Any, person: Any) -> dict[str, str]:
    tiers = {n: v for n, v in utterance.tiers.items() if n[0] == "%" and n not in ("%gra", "%wor")}
    found = {_FIELDS.get(name, name[1:]): value for name, value in tiers.items()}
    found[SPEAKER] = utterance.participant
    if person:
        found |= {"role": person.role, "age": str(person.age or ""), "sex": person.sex}
    found |= zip(("start", "end"), map(seconds, utterance.time_marks or ()), strict=False)
    return tidy(found.items())


FORMAT = Format("CHAT", ".cha", read, signature=_SIGNATURE)
