"""Rules as plain text: a rule a line, so that two tables diff well, and as people type them."""

import contextlib
import functools
import json
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

from workbench.core.errors import WorkbenchError
from workbench.core.paths import RESOURCES
from workbench.corpus.spans import CLAUSE_LABELS
from workbench.corpus.tagset import Tagset
from workbench.grammar.kinds.semi_local import SemiLocalRule
from workbench.grammar.rule import Rule, keyword
from workbench.grammar.rule_editing import with_word_lists, word_list
from workbench.grammar.rules import KINDS, Limits, Rules, WordList
from workbench.grammar.vocabulary import LIST_PREFIX, QUOTED, Vocabulary, word_symbol
from workbench.languages import ENGLISH, Language

_LIMITS = {"pre-subject": "pre_subject", "subject": "subject", "past": "past"}
_NOTE_NAME = r"(?:reason|origin)\s*[=:]"
_NOTE = re.compile(
    rf"""(?P<name>reason|origin)\s*[=:]\s*
    (?: (?P<quoted>"(?:[^"\\]|\\.)*") (?=\s*(?:$|\#|{_NOTE_NAME}))
      | (?P<loose>.*?) (?=$|\s(?:reason|origin)=) )
    | \#(?P<comment>.*)""",
    re.IGNORECASE | re.VERBOSE,
)
_QUOTES = ('""', "''", "“”", "‘’")
_WORD_LIST = re.compile(r"(?i)list\s+(?P<name>[^\s=]+)\s*=(?P<words>.*)")


def write_rules(rules: Rules) -> str:
    values = {name: getattr(rules.limits, field) for name, field in _LIMITS.items()}
    lines = [f"limit {name} {'none' if most is None else most}" for name, most in values.items()]
    lines += [f"list {LIST_PREFIX}{each.name} = {list_text(each)}" for each in rules.word_lists]
    return "\n".join([*lines, *map(rule_line, rules.listed)]) + "\n"


def list_text(words: WordList) -> str:
    """The words, with quotes round any that would otherwise be read wrongly."""
    return " ".join(w if re.fullmatch(r"[\w'-]+", w) else word_symbol(w) for w in words.words)


def rule_line(rule: Rule) -> str:
    body = str(rule) if rule.IS_DEMAND else f"prohibit {rule}"
    notes = "".join(
        f"  {name}={json.dumps(text, ensure_ascii=False)}"
        for name, text in (("origin", rule.origin), ("reason", rule.reason))
        if text
    )
    return ("" if rule.enabled else "off ") + body + notes


def read_rules(
    text: str,
    tagset: Tagset,
    table: Rules | None = None,
    origin: str = "user",
    labels: Sequence[str] = CLAUSE_LABELS,
    relations: Callable[[], Collection[str]] = tuple,
) -> Rules:
    """The rules in the text, with the limits and word lists of `table` where it states none."""
    table, rules = table or Rules(), list[Rule]()
    lines = list(_lines(text, tagset))
    for number, body, _ in lines:  # A rule may come before the list that it names.
        if match := _WORD_LIST.fullmatch(body):
            with _at_line(number):
                read = word_list(match["name"], match["words"], table.language)
                table = with_word_lists(table, [read])
    vocabulary = table.vocabulary(tagset, labels, relations)
    for number, body, rest in lines:
        first, *words = body.split()
        with _at_line(number):
            if keyword(first, vocabulary) == "limit":
                table = replace(table, limits=_with_limit(table.limits, " ".join(words)))
            elif not _WORD_LIST.fullmatch(body):
                is_off = keyword(first, vocabulary) == "off"
                rule = parse_rule(" ".join(words) if is_off else body, vocabulary)
                notes: dict[str, Any] = {"origin": origin, **_notes(rest)}
                rules.append(replace(rule, enabled=not is_off, **notes))
                if isinstance(rule, SemiLocalRule):
                    table.only(rules)  # refuses one too many, while its line is known
    return table.only(rules)


def parse_rule(text: str, vocabulary: Vocabulary, reason: str = "") -> Rule:
    """The rule of whichever kind was typed. Raises `WorkbenchError` with what is wrong."""
    typed = _encodable(text).split()
    rule = next(filter(None, (kind.parse(typed, vocabulary) for kind in KINDS)))
    return replace(rule, reason=_encodable(reason.strip()))


@functools.cache
def default_rules(language: Language = ENGLISH) -> Rules:
    text = (RESOURCES / "rules" / language.rules_file).read_text(encoding="utf-8")
    return read_rules(text, language.tagset())


def _lines(text: str, tagset: Tagset) -> Iterator[tuple[int, str, str]]:
    """Of each line that is no comment: its number, what it states, and its notes."""
    # Penn's tagset has the tag #, which then opens a comment only at the start of a line.
    comment = "" if "#" in tagset.names else "|#"
    quotes_or_notes = re.compile(rf"(?i){QUOTED}|(?P<notes>\s{_NOTE_NAME}{comment})")
    for number, line in enumerate(map(str.strip, re.split(r"\r\n?|\n", text)), 1):
        if line and not line.startswith("#"):
            starts = (match.start() for match in quotes_or_notes.finditer(line) if match["notes"])
            end = next(starts, len(line))
            yield number, line[:end].strip(), line[end:]


@contextlib.contextmanager
def _at_line(number: int) -> Iterator[None]:
    try:
        yield
    except WorkbenchError as error:
        raise WorkbenchError(f"line {number}: {error}") from error


def _notes(text: str) -> dict[str, str]:
    """A rule's notes by name. Its comment serves as the reason if it states none."""
    notes: dict[str, str] = {}
    for note in _NOTE.finditer(text):
        if note["name"]:
            notes[note["name"].lower()] = _encodable(_unquoted(note["quoted"] or note["loose"]))
        else:
            notes.setdefault("reason", note["comment"].strip())
    return notes


def _unquoted(text: str) -> str:
    text = text.strip()
    if len(text) < 2 or text[0] + text[-1] not in _QUOTES:
        return text
    with contextlib.suppress(ValueError):
        return str(json.loads(text, strict=False))
    return text[1:-1]


def _encodable(text: str) -> str:
    """The text without lone surrogates, which no file could hold."""
    return text.encode(errors="replace").decode()


def _with_limit(limits: Limits, text: str) -> Limits:
    words = re.sub(r"pre\W?_?subject", "pre-subject", re.sub("[=:]", " ", text.lower())).split()
    most: Any
    match words:
        case [name, digits] if name in _LIMITS and digits.isdecimal() and len(digits) < 10:
            most = int(digits)
        case ["pre-subject" | "subject" as name, "none"]:
            most = None
        case _:
            raise WorkbenchError(
                "a limit reads “limit pre-subject 15”, “limit subject none” or “limit past 3”"
            )
    return replace(limits, **{_LIMITS[name]: most})
