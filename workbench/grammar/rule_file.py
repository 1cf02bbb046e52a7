"""Rules as plain text: a rule a line, so that two tables diff well, and as people type them."""

import contextlib
import difflib
import functools
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from workbench.core.errors import WorkbenchError
from workbench.core.paths import RESOURCES
from workbench.corpus.tagset import ANY_TAG, CLASS_PREFIX, START, Tagset, default_tagset
from workbench.grammar.rule_editing import Rule, listed, table_of
from workbench.grammar.rules import Limits, Prohibition, Rules, SemiLocalRule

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


def write_rules(rules: Rules) -> str:
    values = {name: getattr(rules.limits, field) for name, field in _LIMITS.items()}
    lines = [f"limit {name} {'none' if most is None else most}" for name, most in values.items()]
    return "\n".join([*lines, *map(rule_line, listed(rules))]) + "\n"


def rule_line(rule: Rule) -> str:
    body = f"prohibit {rule}" if isinstance(rule, Prohibition) else str(rule)
    notes = "".join(
        f"  {name}={json.dumps(text, ensure_ascii=False)}"
        for name, text in (("origin", rule.origin), ("reason", rule.reason))
        if text
    )
    return ("" if rule.enabled else "off ") + body + notes


def read_rules(
    text: str, tagset: Tagset, limits: Limits | None = None, origin: str = "user"
) -> Rules:
    """The rules in the text. `limits` (or the paper's) and `origin` are the defaults."""
    rules, limits = [], limits or Limits()
    # Penn's tagset has the tag #, which then opens a comment only at the start of a line.
    notes_start = re.compile(rf"(?i)\s(?={_NOTE_NAME})" + "|(?=#)" * ("#" not in tagset.names))
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        body, *rest = notes_start.split(line.strip(), maxsplit=1)
        words = body.split()
        keyword = _keyword(words[0], tagset)
        try:
            if keyword == "limit":
                limits = _with_limit(limits, " ".join(words[1:]))
            else:
                notes: dict[str, Any] = {"origin": origin, **_notes("".join(rest))}
                rule = parse_rule(" ".join(words[keyword == "off" :]), tagset)
                rules.append(replace(rule, enabled=keyword != "off", **notes))
                if isinstance(rule, SemiLocalRule):
                    table_of(rules, limits)  # refuses one too many, while its line is known
        except WorkbenchError as error:
            raise WorkbenchError(f"line {number}: {error}") from error
    return table_of(rules, limits)


def parse_rule(text: str, tagset: Tagset, reason: str = "") -> Rule:
    """`A B`, `A B C` or `after A need B`, in any case. Also `(A, B)`, `[A]` and `["A", "B"]`."""
    words, reason = text.split(), _encodable(reason.strip())
    match [_keyword(word, tagset) for word in words]:
        case ["after", _, "need" | "needs", _]:
            opener, closer = (_known_symbol(word, tagset) for word in words[1::2])
            if not {*tagset.expand(opener), *tagset.expand(closer)} <= {*tagset.names}:
                raise WorkbenchError("a semi-local rule names tags or classes, not hypertags")
            return SemiLocalRule(opener, closer, reason)
        case ["after", *_]:
            raise WorkbenchError("a semi-local rule reads “after A need B”")
        case ["prohibit", *_]:
            words = words[1:]
    typed = _json_strings(" ".join(words)) or _split_symbols(words, tagset)
    symbols = tuple(_known_symbol(symbol, tagset) for symbol in typed)
    if len(symbols) not in (2, 3):
        raise WorkbenchError(
            f"a prohibition has 2 or 3 symbols, as DET VERB has, not {len(symbols)}"
        )
    if START in symbols[1:]:
        raise WorkbenchError(f"{START} opens a string, so it can only come first")
    return Prohibition(symbols, reason)


@functools.cache
def default_rules() -> Rules:
    text = (RESOURCES / "rules" / "english.rules").read_text(encoding="utf-8")
    return read_rules(text, default_tagset())


def _keyword(word: str, tagset: Tagset) -> str:
    return word if word in tagset.names else word.lower().removesuffix(":")


def _json_strings(text: str) -> list[str]:
    """The items of a JSON array of strings, or none for any other text."""
    with contextlib.suppress(ValueError, RecursionError):
        found = json.loads(text)
        if isinstance(found, list) and all(isinstance(each, str) for each in found):
            return list(map(_encodable, found))
    return []


def _split_symbols(words: list[str], tagset: Tagset) -> Iterator[str]:
    """The words, cut at hypertags and at punctuation that is no tag."""
    tags = {name.casefold() for name in tagset.names}
    gaps = re.escape("".join({*" ,;()"} - tags))
    for word in words:
        # A comma on its own may be meant as the tag for commas, so it is not passed over.
        if word.casefold() in tags or word in ",;":
            yield word
        else:
            yield from re.findall(rf"[<\[\]]|[^<\[\]{gaps}]+", word)


def _known_symbol(word: str, tagset: Tagset) -> str:
    """The symbol in the tagset's own spelling."""
    known = (*tagset.symbols, ANY_TAG, *(CLASS_PREFIX + name for name in tagset.classes))
    if word in known:
        return word
    by_case = {name.casefold(): name for name in known}
    if word.casefold() in by_case:
        return by_case[word.casefold()]
    close = difflib.get_close_matches(word.casefold(), by_case, 1, 0.7)
    advice = f"; did you mean {by_case[close[0]]}?" if close else ""
    raise WorkbenchError(
        f"“{word[:40]}” is no tag, class or hypertag of the tagset {tagset.name}{advice}"
    )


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
