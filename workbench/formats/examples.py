"""A linguist's numbered examples: their labels, judgements, glosses and translations."""

import re
import string
from collections.abc import Sequence

from workbench.formats.fields import GLOSS, TRANSLATION, one_line

# A capital with a stop is left alone, since it may be an initial.
_LABEL = re.compile(
    r"(?:\((\d{1,3}(?:\.\d\d?)*[a-z]?['′]?)\)\s*|\[(\d{1,3})\]\s+"
    r"|(\d{1,3}(?:\.\d\d?)*[a-z]?['′]?)[.)]\s+)?"
    r"(?:\(?([a-z]|[ivx]{2,4}|[A-Z](?=\))|(?<=\) )[A-H])(['′]?)(?:\)|\.(?! \d| [a-z]\.))\s+)?"
)
_JUDGEMENT = re.compile(r"([*?#%]{1,3})\s?(?=[^\W\d_])(?!.*\*)")
_QUOTED = re.compile(r"[‘'“\"`„«](.{1,2000}?)[’'”\"“»]\.?(?:\s*[(\[].{0,200}[)\]])?")
EXAMPLE = "example"


def without_label(text: str, previous: str) -> tuple[str, dict[str, str]]:
    """The text, and its example's number and judgement. A letter goes on from `previous`."""
    number = previous.rstrip(string.ascii_letters + "'′")
    if previous[-1:].isupper() and text.startswith(f"{chr(ord(previous[-1]) + 1)}. "):
        return text[2:].lstrip(), {EXAMPLE: number + text[0]}
    if not (label := _LABEL.match(text)) or not label.end():
        return text, {}
    fields = {EXAMPLE: (label[1] or label[2] or label[3] or number) + "".join(label.groups("")[3:])}
    if judgement := _JUDGEMENT.match(text, label.end()):
        return text[judgement.end() :], fields | {"judgement": judgement[1]}
    return text[label.end() :], fields


def interlinear_fields(lines: Sequence[str]) -> dict[str, str]:
    """The fields of a numbered example that has a gloss of each word, then a quoted translation."""
    if (
        len(lines) < 3
        or _LABEL.sub("", lines[1], count=1) != lines[1]
        or not (quoted := _QUOTED.fullmatch(lines[2]))
    ):
        return {}
    if len(_LABEL.sub("", lines[0], count=1).split()) != len(lines[1].split()):
        return {}
    return {GLOSS: one_line(lines[1]), TRANSLATION: quoted[1]}
