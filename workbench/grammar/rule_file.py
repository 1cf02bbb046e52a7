"""Rules as plain text: a rule a line, so that two tables diff well."""

import functools
import json
import re
from dataclasses import replace
from typing import Any

from workbench.corpus.tagset import Tagset, default_tagset
from workbench.errors import WorkbenchError
from workbench.grammar.rules import Limits, Prohibition, Rules, SemiLocalRule
from workbench.paths import RESOURCES

_NOTE = re.compile(r'\s(reason|origin)=("(?:[^"\\]|\\.)*")')
_LIMITS = {"pre-subject": "pre_subject", "subject": "subject", "past": "past"}


def write_rules(rules: Rules) -> str:
    values = {name: getattr(rules.limits, field) for name, field in _LIMITS.items()}
    lines = [f"limit {name} {'none' if most is None else most}" for name, most in values.items()]
    for rule in rules.semi_local + rules.prohibitions:
        body = f"prohibit {rule}" if isinstance(rule, Prohibition) else str(rule)
        notes = "".join(
            f"  {name}={json.dumps(text, ensure_ascii=False)}"
            for name, text in (("origin", rule.origin), ("reason", rule.reason))
            if text
        )
        lines.append(("" if rule.enabled else "off ") + body + notes)
    return "\n".join(lines) + "\n"


def read_rules(
    text: str, tagset: Tagset, limits: Limits | None = None, origin: str = "user"
) -> Rules:
    """`limits`, or else the paper's, and `origin` stand for those that the text does not state."""
    prohibitions, semi_local, limits = [], [], limits or Limits()
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        try:
            notes = {name: json.loads(quoted, strict=False) for name, quoted in _NOTE.findall(line)}
            words = _NOTE.sub("", line).split()
            notes.setdefault("origin", origin)
            notes["enabled"] = words[:1] != ["off"]
            match words if notes["enabled"] else words[1:]:
                case ["prohibit", *symbols]:
                    prohibitions.append(Prohibition(tuple(symbols), **notes))
                    Rules(prohibitions=(prohibitions[-1],)).check(tagset)
                case ["after", opener, "need", closer]:
                    semi_local.append(SemiLocalRule(opener, closer, **notes))
                    Rules(semi_local=tuple(semi_local)).check(tagset)
                case ["limit", name, most] if name in _LIMITS and most.isdecimal():
                    limits = _with_limit(limits, name, int(most))
                case ["limit", "pre-subject" | "subject" as name, "none"]:
                    limits = _with_limit(limits, name, None)
                case _:
                    raise WorkbenchError("expected “prohibit A B”, “after A need B” or a limit")
        except (WorkbenchError, ValueError) as error:
            raise WorkbenchError(f"line {number}: {error}") from error
    return Rules(tuple(prohibitions), tuple(semi_local), limits)


def _with_limit(limits: Limits, name: str, most: Any) -> Limits:
    return replace(limits, **{_LIMITS[name]: most})


@functools.cache
def default_rules() -> Rules:
    text = (RESOURCES / "rules" / "english.rules").read_text(encoding="utf-8")
    return read_rules(text, default_tagset())
