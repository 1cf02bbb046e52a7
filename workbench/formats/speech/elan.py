"""ELAN. The transcription tiers are the text, in the order of time, and other tiers its fields.

It is read with `markup`, whose limits on size and nesting pympi would bypass.
"""

import bisect
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from workbench.corpus.sentence import Sentence
from workbench.formats.context import Context
from workbench.formats.fields import GLOSS, SPEAKER, TRANSLATION, seconds, tidy, word_count
from workbench.formats.interface import Format
from workbench.formats.markup import Element, parse_xml, text_of
from workbench.formats.records import NumberedLine

_TEXT, _OTHER = "text", "other"
# The first that is found in a tier's name, or else in its type, tells what the tier holds.
_ROLES = {
    TRANSLATION: r"transl\w*|tradu\w+|übersetzung|free|ft\w?|phrase gls",
    GLOSS: r"gloss\w*|gls|g[elnr]",
    _OTHER: r"notes?|nt|comments?|gest\w+|ref|id|segnum|pos|ps|mb|morph\w*|words?|phon\w*|title",
    _TEXT: r"te?xt?|transcri\w+|utterances?|utt|orth\w*|speech|sentences?|phrases?",
}


class TimedText(NamedTuple):
    start: int
    end: int
    line: int
    text: str
    ids: tuple[str, ...]  # its own, then those of the annotations that it refers to


@dataclass(eq=False)
class Tier:
    name: str
    type: str
    parent: str
    participant: str
    annotations: list[TimedText] = field(default_factory=list)

    @property
    def kind(self) -> str:
        """The tier's name without its speaker: `tx` for `tx@Ann`."""
        return self.name.partition("@")[0]

    @property
    def role(self) -> str:
        for name in (self.kind, self.type):
            words = " ".join(re.findall(r"[^\W_]+", name.lower()))
            for role, pattern in _ROLES.items():
                if re.search(rf"\b(?:{pattern})\b", words):
                    return role
        return ""

    @property
    def words(self) -> int:
        return sum(word_count(each.text) for each in self.annotations)


def read(lines: Iterable[NumberedLine], context: Context) -> Iterator[Sentence]:
    return tier_sentences(_tiers(parse_xml(context.whole_text(lines), context.file)), context)


def tier_sentences(tiers: Mapping[str, Tier], context: Context) -> Iterator[Sentence]:
    texts = _text_tiers(tiers, context)
    beside = _beside(texts, tiers)
    spoken = ((each, tier) for tier in texts for each in tier.annotations)
    for each, tier in sorted(spoken, key=lambda pair: pair[0].start):
        speaker = tier.participant or tier.name.partition("@")[2]
        if not speaker and len(texts) > 1:
            speaker = tier.name
        found = {name: " ".join(values) for name, values in beside[each.ids[0]].items()}
        found |= {SPEAKER: speaker, "start": seconds(each.start), "end": seconds(each.end)}
        yield from context.sentences(each.line, each.text, tidy(found.items()))


def _tiers(root: Element) -> dict[str, Tier]:
    """The file's tiers by name, each with its annotations in the order of time."""
    times, time = {}, 0
    for slot in root.iter("TIME_SLOT"):  # One without a time lies after the one before it.
        value = slot.get("TIME_VALUE", "")
        times[slot.get("TIME_SLOT_ID")] = time = int(value) if value[:12].isdecimal() else time
    kinds = ("ALIGNABLE_ANNOTATION", "REF_ANNOTATION")
    elements = {each.get("ANNOTATION_ID", ""): each for each in root.iter(*kinds)}
    tiers = {}
    for element in root.iter("TIER"):
        keys = ("TIER_ID", "LINGUISTIC_TYPE_REF", "PARENT_REF", "PARTICIPANT")
        tier = Tier(*(element.get(key, "") for key in keys))
        for each in element.iter(*kinds):
            ids, aligned = [each.get("ANNOTATION_ID", "")], each
            while aligned.get("ANNOTATION_REF") in elements and len(ids) < 20:
                ids.append(aligned.get("ANNOTATION_REF"))
                aligned = elements[ids[-1]]
            start, end = (times.get(aligned.get(f"TIME_SLOT_REF{n}"), 0) for n in (1, 2))
            if text := text_of(each):
                tier.annotations.append(TimedText(start, end, each.sourceline, text, (*ids,)))
        tier.annotations.sort(key=lambda each: each.start)
        tiers[tier.name] = tier
    return tiers


def _ancestors(tier: Tier, tiers: Mapping[str, Tier]) -> list[Tier]:
    """The tier itself, then its parent and so on."""
    found = [tier]
    while (parent := tiers.get(found[-1].parent)) and parent not in found:
        found.append(parent)
    return found


def _text_tiers(tiers: Mapping[str, Tier], context: Context) -> list[Tier]:
    """The tiers that hold the text: those that the user chose, or else one for each speaker."""
    filled = [tier for tier in tiers.values() if tier.words]
    possible = list(dict.fromkeys([*(tier.kind for tier in filled), *(t.name for t in filled)]))
    if names := context.chosen("text_in", "tier", possible):
        context.guess("text_in", ", ".join(names), possible)
        return [tier for tier in filled if tier.name in names or tier.kind in names]
    rivals = [tier for tier in filled if tier.role in (_TEXT, "")] or filled
    rivals = [tier for tier in rivals if tier.role == _TEXT] or rivals
    rivals = [tier for tier in rivals if not set(_ancestors(tier, tiers)[1:]) & set(rivals)]
    if not rivals:
        return []
    best = max(rivals, key=lambda tier: tier.words)
    texts: list[Tier] = []
    for tier in rivals:
        is_speech = tier.type == best.type or tier.role == _TEXT or tier.participant
        if is_speech and not any(_is_parallel(tier, other) for other in texts):
            texts.append(tier)
    taken = ", ".join(dict.fromkeys(tier.kind for tier in texts))
    others = [t.name for t in filled if t not in texts and t.role in (_TEXT, "")]
    unsure = others or (len(texts) > 1 and any(not t.role and not t.participant for t in texts))
    doubt = f"“{taken}” is read as the text, of the tiers “{', '.join(t.name for t in filled)}”"
    context.guess("text_in", taken, possible, doubt if unsure else "")
    return texts


def _is_parallel(tier: Tier, other: Tier) -> bool:
    """Whether it is another version of the same speech, by its participant or by its times."""
    if tier.participant and other.participant:
        return tier.participant == other.participant
    times = {(each.start, each.end) for each in other.annotations}
    return 2 * sum((e.start, e.end) in times for e in tier.annotations) > len(tier.annotations)


def _beside(texts: Sequence[Tier], tiers: Mapping[str, Tier]) -> dict[str, dict[str, list[str]]]:
    """For each annotation of the text, the values of the other tiers by their fields' names."""
    found: dict[str, dict[str, list[str]]] = defaultdict(dict)
    text_ids = {each.ids[0] for tier in texts for each in tier.annotations}
    names: dict[tuple[str, Tier | None], Tier] = {}
    for tier in (tier for tier in tiers.values() if tier not in texts):
        family = [t for t in texts if _ancestors(t, tiers)[-1] is _ancestors(tier, tiers)[-1]]
        owners = family or [t for t in texts if tier.participant in ("", t.participant)]
        timed = sorted(each for owner in owners for each in owner.annotations)
        name = tier.role if tier.role in (TRANSLATION, GLOSS) else tier.kind
        if names.setdefault((name, owners[0] if owners else None), tier) is not tier:
            name = tier.kind  # a second translation or gloss
        for each in tier.annotations:
            if owner := next((n for n in each.ids if n in text_ids), "") or _during(each, timed):
                found[owner].setdefault(name, []).append(each.text)
    return found


def _during(annotation: TimedText, timed: Sequence[TimedText]) -> str:
    """The id of the one of `timed` in which the annotation's middle lies, if any."""
    middle = (annotation.start + annotation.end) / 2
    at = bisect.bisect_right(timed, middle, key=lambda each: each.start) - 1
    return timed[at].ids[0] if at >= 0 and middle <= timed[at].end else ""


_SIGNATURE = re.compile(r"\A(?:<[?!][^>]*>\s*)*<ANNOTATION_DOCUMENT\b")
FORMAT = Format("ELAN", ".eaf", read, signature=_SIGNATURE)
