"""Why one parse beat another, in a few plain sentences."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, TypeVar

from workbench.models.linear.names import Basis, WeightName
from workbench.models.model import Aspect, Model, Part
from workbench.models.parse import Parse

_FEWEST, _MOST = 3, 4
_SLIGHT = 0.03  # as a share of the weightiest reason
_QUOTED_WORDS = 5
_GROUNDS = {
    Basis.WORDS: ", going by the words",
    Basis.STRUCTURE: ", going by the phrases around",
    Basis.TAGS: ", going by the tags",
}

About = TypeVar("About")
_Topic = tuple[Aspect, int]
"""What a reason is about and, for a tag, the word's position."""


class Reason(NamedTuple):
    text: str
    value: float  # its part of the difference in Γ; below 0, it speaks for the rival
    words: tuple[int, ...]  # the positions of the words that it speaks of


def reasons(model: Model, winner: Parse, rival: Parse, count: int = _MOST) -> list[Reason]:
    """The weightiest reasons first. Each sums the weights that bear on one of the differences."""
    weights, verbs = [], [-1, -1]
    retagged = [at for at, tag in enumerate(winner.fine_tags) if tag != rival.fine_tags[at]]
    for side, parse in enumerate(parses := (winner, rival)):
        for part in model.parts(parse):
            value = -part.value if side else part.value
            weights.append((_topic(part, winner, rival, retagged), part.weight, value))
            verbs[side] = part.word if part.aspect is Aspect.VERB else verbs[side]
    found = []
    for topic, grounds, value in weightiest(weights, count):
        one, other = (0, 1) if value > 0 else (1, 0)
        text, words = _wording(topic, parses[one], parses[other], verbs[one], verbs[other])
        found.append(Reason(text + grounds, value, tuple(sorted(set(words)))))
    return found


def weightiest(
    weights: Iterable[tuple[About, WeightName, float]], count: int = _MOST
) -> list[tuple[About, str, float]]:
    """The named weights summed by topic, as topic, grounds and sum; the largest first.

    If the topics are too few, some are divided by their grounds, which are otherwise empty.
    """
    sums = defaultdict[About, dict[str, float]](lambda: defaultdict(float))
    for topic, name, value in weights:
        sums[topic][_GROUNDS[name.basis]] += value
    totals = {topic: sum(parts.values()) for topic, parts in sums.items()}
    least = _SLIGHT * max(map(abs, totals.values()), default=0) + 1e-9
    topics = sorted((t for t in totals if abs(totals[t]) > least), key=lambda t: -abs(totals[t]))
    found: list[tuple[About, str, float]] = []
    for place, topic in enumerate(topics):
        parts = [(topic, *part) for part in sums[topic].items() if abs(part[1]) > least]
        too_few = len(found) + len(topics) - place < _FEWEST
        found += parts if too_few and len(parts) > 1 else [(topic, "", totals[topic])]
    return sorted(found, key=lambda reason: -abs(reason[2]))[:count]


def _topic(part: Part, one: Parse, other: Parse, retagged: list[int]) -> _Topic:
    """The difference between the two parses that this weight has most to do with."""
    aspect, word = part.aspect, part.word
    if aspect in (Aspect.TAG, Aspect.STRETCH) and word in retagged:
        return Aspect.TAG, word
    if one.subject is None or other.subject is None:
        return (Aspect.WHOLE if aspect is Aspect.WHOLE else Aspect.NO_SUBJECT), -1
    alike = {
        Aspect.START: one.subject[0] == other.subject[0],
        Aspect.END: one.subject[1] == other.subject[1],
        Aspect.HEAD: one.head == other.head,
        Aspect.VERB: one.subject[1] == other.subject[1],
        Aspect.STRETCH: one.subject == other.subject,
    }
    if not alike.get(aspect, aspect is Aspect.TAG):
        return aspect, -1
    # Both have this mark in one place, so its weights differ only by the tags around it.
    if retagged:
        return Aspect.TAG, min(retagged, key=lambda at: abs(at - word))
    return Aspect.WHOLE, -1


def _wording(
    topic: _Topic, better: Parse, worse: Parse, verb: int, other_verb: int
) -> tuple[str, list[int]]:
    """The reason as it speaks for `better`, and the words that it names."""
    (aspect, word), words = topic, better.words
    if aspect is Aspect.TAG:
        return _of_tag(better, worse, word), [word]
    if better.subject is None or worse.subject is None:
        span = list(range(*(better.subject or worse.subject or (0, 0))))
        if better.subject is None:
            whole = "As a whole it" if aspect is Aspect.WHOLE else "It"
            return f"{whole} reads like a heading, a command or a fragment, with no subject", span
        where = "fits the whole sentence as its" if aspect is Aspect.WHOLE else "reads like a"
        return f"{quoted(words, span)} {where} subject", span
    (first, end), (their_first, their_end) = better.subject, worse.subject
    ours, theirs = list(range(first, end)), list(range(their_first, their_end))
    pairs = {
        Aspect.START: ("A subject is likelier to begin with {} than with {}", first, their_first),
        Aspect.END: ("A subject is likelier to end after {} than after {}", end - 1, their_end - 1),
        Aspect.HEAD: ("{} makes a better head than {}", better.head, worse.head),
        Aspect.VERB: ("{} makes a better main verb than {}", verb, other_verb),
    }
    if aspect in pairs:
        text, one, other = pairs[aspect]
        if one is not None and other is not None and min(one, other) >= 0 and one != other:
            return text.format(_placed(words, one, other), _placed(words, other, one)), [one, other]
        return f"What follows {quoted(words, ours)} reads more like a predicate", ours
    if aspect is Aspect.STRETCH:
        if inside := [at for at in ours if at not in theirs]:
            return f"{quoted(words, inside)} fits better inside the subject than outside", inside
        outside = [at for at in theirs if at not in ours]
        return f"{quoted(words, outside)} fits better outside the subject than inside", outside
    return f"With {quoted(words, ours)} as subject, the sentence as a whole is likelier", ours


def _of_tag(better: Parse, worse: Parse, word: int) -> str:
    is_fine = better.tags[word] == worse.tags[word]
    ours, theirs = (p.fine_tags[word] if is_fine else p.tags[word] for p in (better, worse))
    where = f"after “{better.words[word - 1]}”" if word else "at the start"
    return f"“{better.words[word]}” {where} is likelier to be {ours} than {theirs}"


def _placed(words: tuple[str, ...], word: int, other: int) -> str:
    """The word in quotes, told apart from the other if they are spelled alike."""
    which = "" if words[word] != words[other] else "the first " if word < other else "the later "
    return f"{which}“{words[word]}”"


def quoted(words: tuple[str, ...], places: list[int]) -> str:
    shown = [words[place] for place in places]
    is_whole = len(shown) <= _QUOTED_WORDS and places[-1] - places[0] < len(places)
    return f"“{' '.join(shown if is_whole else [shown[0], '…', shown[-1]])}”"
