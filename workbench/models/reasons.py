"""Why one span beat another, in a few plain sentences."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from workbench.corpus.spans import SUBJECT
from workbench.models.explanation import Contender, Contest
from workbench.models.linear.names import Basis
from workbench.models.model import Aspect, Part

_FEWEST, _MOST = 3, 4
_SLIGHT = 0.03  # as a share of the weightiest reason
_QUOTED_WORDS = 5
_GROUNDS = {
    Basis.WORDS: ", going by the words",
    Basis.STRUCTURE: ", going by the phrases around",
    Basis.TAGS: ", going by the tags",
}
_ROLES = {
    Aspect.START: "begin the {}",
    Aspect.END: "end the {}",
    Aspect.HEAD: "head the {}",
    Aspect.LINK: "be its verb's {}",
    Aspect.VERB: "be the main verb",
}

_Topic = tuple[Aspect, int]
"""What a reason is about and, for a tag, the word's position."""


class Reason(NamedTuple):
    text: str
    value: float  # its part of the difference in score; below 0, it speaks for the rival
    words: tuple[int, ...]  # the positions of the words that it speaks of


def reasons(contest: Contest, count: int = _MOST) -> list[Reason]:
    """The weightiest reasons first. Each sums the weights that bear on one of the differences."""
    winner, rival = contest.winner, contest.rival
    tags = zip(winner.parse.fine_tags, rival.parse.fine_tags, strict=True)
    retagged = [at for at, (ours, theirs) in enumerate(tags) if ours != theirs]
    parts = *winner.parts, *map(Part.negated, rival.parts)
    by_topic = ((_topic(part, winner, rival, retagged), part) for part in parts)
    worded = []
    for topic, grounds, value in _weightiest(by_topic)[:count]:
        text, words = _wording(topic, *((winner, rival) if value > 0 else (rival, winner)))
        worded.append(Reason(text + grounds, value, tuple(sorted(set(words)))))
    return worded


def _weightiest(parts: Iterable[tuple[_Topic, Part]]) -> list[tuple[_Topic, str, float]]:
    """The parts summed by topic, as topic, grounds and sum; the largest first.

    If the topics are too few, some are divided by their grounds, which are otherwise empty.
    """
    sums = defaultdict[_Topic, dict[str, float]](lambda: defaultdict(float))
    for topic, part in parts:
        sums[topic][_GROUNDS[part.weight.basis]] += part.value
    totals = {topic: sum(by_grounds.values()) for topic, by_grounds in sums.items()}
    least = _SLIGHT * max(map(abs, totals.values()), default=0) + 1e-9
    topics = sorted((t for t in totals if abs(totals[t]) > least), key=lambda t: -abs(totals[t]))
    kept: list[tuple[_Topic, str, float]] = []
    for place, topic in enumerate(topics):
        divided = [(topic, *each) for each in sums[topic].items() if abs(each[1]) > least]
        too_few = len(kept) + len(topics) - place < _FEWEST
        kept += divided if too_few and len(divided) > 1 else [(topic, "", totals[topic])]
    return sorted(kept, key=lambda reason: -abs(reason[2]))


def _topic(part: Part, one: Contender, other: Contender, retagged: list[int]) -> _Topic:
    """The difference between the two parses that this weight has most to do with."""
    aspect, word = part.aspect, part.word
    if aspect in (Aspect.TAG, Aspect.STRETCH) and word in retagged:
        return Aspect.TAG, word
    if one.span is None or other.span is None:
        # A parse without a subject has weights of its own, which count only against all the rest.
        is_weighed = one.parts and other.parts and aspect is not Aspect.WHOLE
        return (Aspect.NO_SUBJECT if is_weighed else aspect), -1
    ours, theirs = one.span.span, other.span.span
    alike = {
        Aspect.START: ours[0] == theirs[0],
        Aspect.END: ours[1] == theirs[1],
        Aspect.HEAD: one.span.head == other.span.head,
        Aspect.VERB: ours[1] == theirs[1],
        Aspect.STRETCH: ours == theirs,
    }
    if not alike.get(aspect, aspect is Aspect.TAG):
        return aspect, -1
    # Both have this mark in one place, so its weights differ only by the tags around it.
    if retagged:
        return Aspect.TAG, min(retagged, key=lambda at: abs(at - word))
    return Aspect.WHOLE, -1


def _wording(topic: _Topic, better: Contender, worse: Contender) -> tuple[str, list[int]]:
    """The reason as it speaks for `better`, and the words that it names."""
    (aspect, word), words, either = topic, better.parse.words, better.span or worse.span
    if aspect is Aspect.TAG:
        return _of_tag(better, worse, word), [word]
    label = either.label if either else SUBJECT
    role = _ROLES.get(aspect, "be the {}").format(label)
    ours, theirs = _words_of(aspect, better), _words_of(aspect, worse)
    if better.span is None:
        if either is None or either.is_main_subject:
            whole = "As a whole it" if aspect is Aspect.WHOLE else "It"
            return f"{whole} reads like a heading, a command or a fragment, with no subject", theirs
        doubt = "is not certain" if aspect in (Aspect.START, Aspect.END) else "is unlikely"
        return f"{_quoted(words, theirs or _span_of(worse))} {doubt} to {role}", theirs
    span = _span_of(better)
    if aspect is Aspect.STRETCH and worse.span:
        if inside := [at for at in ours if at not in theirs]:
            return f"{_quoted(words, inside)} fits better inside the {label} than outside", inside
        outside = [at for at in theirs if at not in ours]
        return f"{_quoted(words, outside)} fits better outside the {label} than inside", outside
    if aspect is Aspect.WHOLE and better.span.is_main_subject:
        return f"With {_quoted(words, span)} as subject, the sentence as a whole is likelier", span
    if aspect is Aspect.VERB and (ours == theirs or not (ours and theirs)):
        return f"What follows {_quoted(words, span)} reads more like a predicate", span
    if not theirs or ours == theirs:
        return f"{_quoted(words, ours)} is likely to {role}", ours
    one, other = _quoted(words, ours), _quoted(words, theirs)
    if one == other:  # They are spelled alike.
        which = ("first", "later") if ours < theirs else ("later", "first")
        one, other = f"The {which[0]} {one}", f"the {which[1]} {other}"
    return f"{one} is likelier than {other} to {role}", ours + theirs


def _words_of(aspect: Aspect, side: Contender) -> list[int]:
    """The words of one side that a reason with this aspect speaks of."""
    span = _span_of(side)
    if aspect is Aspect.VERB:
        return [part.word for part in side.parts if part.aspect is Aspect.VERB][-1:]
    if aspect in (Aspect.HEAD, Aspect.LINK) and side.span and side.span.head is not None:
        return [side.span.head]
    return {Aspect.START: span[:1], Aspect.END: span[-1:]}.get(aspect, span)


def _span_of(side: Contender) -> list[int]:
    return list(range(*side.span.span)) if side.span else []


def _of_tag(better: Contender, worse: Contender, word: int) -> str:
    parses, words = (better.parse, worse.parse), better.parse.words
    is_fine = better.parse.tags[word] == worse.parse.tags[word]
    ours, theirs = (parse.fine_tags[word] if is_fine else parse.tags[word] for parse in parses)
    where = f"after “{words[word - 1]}”" if word else "at the start"
    return f"“{words[word]}” {where} is likelier to be {ours} than {theirs}"


def _quoted(words: Sequence[str], places: list[int]) -> str:
    shown = [words[place] for place in places]
    is_whole = len(shown) <= _QUOTED_WORDS and places[-1] - places[0] < len(places)
    return f"“{' '.join(shown if is_whole else [shown[0], '…', shown[-1]])}”"
