"""Why one analysis beat another, in a few plain sentences that each name a fact."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import NamedTuple

from workbench.core.wording import with_article
from workbench.corpus.spans import SUBJECT, VERB
from workbench.corpus.tagset import Tagset
from workbench.corpus.word_classes import word_class
from workbench.models.explanation import Contender, Contest
from workbench.models.facts import Fact, fact_of, quoted
from workbench.models.linear.names import Basis
from workbench.models.model import Aspect, Part

_FEWEST, _MOST = 3, 4
_SLIGHT = 0.03  # as a share of the weightiest reason
_MINOR = 0.2  # as a share of the topic that is divided
_LEAST = 0.05  # Anything less would be shown as 0.0.
_ASIDE, _COMMON = 0.5, 0.2
"""How much a fact counts if it is about another word, and if it is true of both sides."""
_NORMALISED = (Aspect.START, Aspect.END, Aspect.LINK)
"""These may have a term for what the other options take away, which offsets all their weights."""
_ROLES = {
    Aspect.START: "begin the {}",
    Aspect.END: "end the {}",
    Aspect.HEAD: "head the {}",
    Aspect.LINK: "be a verb’s {}",
    Aspect.VERB: "be the main verb",
}


class Reason(NamedTuple):
    text: str
    value: float  # its part of the difference in score; below 0, it speaks for the rival
    words: tuple[int, ...]  # the positions of the words that it speaks of


class _Topic(NamedTuple):
    """One of the differences between two analyses."""

    aspect: Aspect
    word: int = -1  # of a tag


class _Share(NamedTuple):
    """The weights of each side that make up one reason."""

    topic: _Topic
    ours: list[Part]
    theirs: list[Part]

    @property
    def value(self) -> float:
        return sum(part.value for part in self.ours) - sum(part.value for part in self.theirs)

    def divided(self) -> list["_Share"]:
        """A share for each kind of evidence. The slight kinds go with the weightiest."""
        terms = [p for p in (*self.ours, *self.theirs) if not p.weight.atoms[0].attribute]
        if terms and self.topic.aspect in _NORMALISED:
            return [self]
        kinds = [self._where(partial(_has_basis, [basis])).value for basis in Basis]
        largest = max(Basis, key=lambda basis: kinds[basis] * self.value)
        least = max(_MINOR * abs(self.value), _LEAST)
        apart = [b for b in Basis if b is not largest and abs(kinds[b]) > least]
        rest = self._where(lambda part: not _has_basis(apart, part))
        shares = [rest, *(self._where(partial(_has_basis, [basis])) for basis in apart)]
        return shares if abs(rest.value) > _LEAST else [self]

    def _where(self, wanted: Callable[[Part], bool]) -> "_Share":
        return _Share(self.topic, *(list(filter(wanted, side)) for side in self[1:]))


def _has_basis(kinds: Collection[Basis], part: Part) -> bool:
    """A term that reads no feature, such as a prior, is of no kind."""
    return bool(part.weight.atoms[0].attribute) and part.weight.basis in kinds


class _Evidence(NamedTuple):
    fact: Fact
    side: Contender  # the analysis of which it is true
    favours: bool  # whether it speaks for that side, or against it


class _Claim(NamedTuple):
    """What a reason concludes."""

    subject: str  # empty if the fact itself is the subject
    predicate: str
    words: range = range(0)


def reasons(contest: Contest, count: int = _MOST) -> list[Reason]:
    """The weightiest reasons first. Each sums the weights that bear on one of the differences.

    It names the fact that counts for most among them, unless an earlier reason has named that.
    """
    worded, told, previous = [], set[object](), None
    for share in _weightiest(contest)[:count]:
        sides = [(contest.winner, share.ours), (contest.rival, share.theirs)]
        (better, pros), (worse, cons) = sides if share.value > 0 else sides[::-1]
        ranked = _evidence(share.topic, better, pros, worse, cons, contest.tagset)
        if evidence := next((each for each in ranked if each.fact.gist not in told), None):
            told.add(evidence.fact.gist)
        if share.topic.aspect is Aspect.TAG:
            claim = _of_tag(share.topic.word, better, worse, contest.tagset)
        else:
            claim = _of_placement(share.topic.aspect, better, worse, evidence)
        fact = evidence.fact if evidence else None
        text = _sentence(fact, claim, is_repeated=claim == previous)
        words = tuple(sorted({*claim.words, *(fact.words if fact else ())}))
        worded.append(Reason(text[0].upper() + text[1:], share.value, words))
        previous = claim
    return worded


def _sentence(fact: Fact | None, claim: _Claim, is_repeated: bool) -> str:
    """The fact and what follows from it, which is not said twice running."""
    named, predicate, words = claim
    if fact is None:
        return f"all in all, {named or 'the sentence'} {predicate}"
    if fact.is_bare and (fact.text == named or not named):
        return f"the word {fact.text} in itself {predicate}"
    if fact.is_bare:
        return f"the word {fact.text} makes {named} {predicate.removeprefix('is ')}"
    if is_repeated:
        return f"also, {fact.text}"
    if not named:
        return f"{fact.text}, which {predicate}"
    is_subject = list(words) == [fact.subject] or fact.text.startswith(f"{named} ")
    return f"{fact.text}, so {'it' if is_subject else named} {predicate}"


def _weightiest(contest: Contest) -> list[_Share]:
    """The parts by topic, the largest sum first. Too few topics are divided by kind of evidence."""
    winner, rival = contest.winner, contest.rival
    tags = zip(winner.parse.fine_tags, rival.parse.fine_tags, strict=True)
    retagged = [at for at, (ours, theirs) in enumerate(tags) if ours != theirs]
    weighs_absence = any(part.aspect is Aspect.NO_SUBJECT for part in (*winner.parts, *rival.parts))
    by_topic = dict[_Topic, _Share]()
    for side, other in ((winner, rival), (rival, winner)):
        for part in _unshared(side, other):
            topic = _topic(part, winner, rival, retagged, weighs_absence)
            share = by_topic.setdefault(topic, _Share(topic, [], []))
            (share.ours if side is winner else share.theirs).append(part)
    shares = sorted(by_topic.values(), key=lambda share: -abs(share.value))
    least = max(_SLIGHT * abs(shares[0].value), _LEAST) if shares else _LEAST
    shares, kept = [share for share in shares if abs(share.value) > least], list[_Share]()
    for place, share in enumerate(shares):
        too_few = len(kept) + len(shares) - place < _FEWEST
        kept += share.divided() if too_few else [share]
    return sorted(kept, key=lambda share: -abs(share.value))


def _unshared(side: Contender, other: Contender) -> Iterator[Part]:
    """The side's parts, less those that the other has too, which decide nothing."""
    shared = Counter((part.name, part.value) for part in other.parts)
    at_same_word = {(part.name, part.word) for part in other.parts}
    for part in sorted(side.parts, key=lambda part: (part.name, part.word) not in at_same_word):
        shared[part.name, part.value] -= 1
        if shared[part.name, part.value] < 0:
            yield part


def _topic(
    part: Part, one: Contender, other: Contender, retagged: list[int], weighs_absence: bool
) -> _Topic:
    """The difference between the two parses that this weight has most to do with."""
    aspect, word = part.aspect, part.word
    if aspect in (Aspect.TAG, Aspect.STRETCH) and word in retagged:
        return _Topic(Aspect.TAG, word)
    if one.span is None or other.span is None:
        # The lattice has weights for a parse without a subject, which count only against the rest.
        return _Topic(
            Aspect.NO_SUBJECT if weighs_absence and aspect is not Aspect.WHOLE else aspect
        )
    ours, theirs = one.span.span, other.span.span
    alike = {
        Aspect.START: ours[0] == theirs[0],
        Aspect.END: ours[1] == theirs[1],
        Aspect.HEAD: one.span.head == other.span.head,
        Aspect.VERB: ours[1] == theirs[1],
        Aspect.STRETCH: ours == theirs,
    }
    if not alike.get(aspect, aspect is Aspect.TAG):
        return _Topic(aspect)
    # Both have this mark in one place, so its weights differ only by the tags around it.
    if retagged:
        return _Topic(Aspect.TAG, min(retagged, key=lambda at: abs(at - word)))
    return _Topic(Aspect.WHOLE)


def _evidence(
    topic: _Topic,
    better: Contender,
    pros: list[Part],
    worse: Contender,
    cons: list[Part],
    tagset: Tagset,
) -> list[_Evidence]:
    """The facts that favour the better side, with the weightiest and plainest first."""
    of_tag = topic.aspect is Aspect.TAG
    weighed: list[tuple[_Evidence, float]] = []
    for side, parts, sign in ((better, pros, 1), (worse, cons, -1)):
        about = topic.word if of_tag else _word_in_role(topic.aspect, side)
        span = side.span.span if side.span else None
        for part in parts:
            if fact := fact_of(part, side.parse, tagset, span, about, of_tag):
                relevance = 1 if about in (-1, fact.subject) else _ASIDE
                weighed.append((_Evidence(fact, side, sign > 0), sign * part.value * relevance))
    subjects = defaultdict[str, set[int | str]](set)
    for (fact, *_), _ in weighed:
        subjects[fact.predicate].add(fact.subject if fact.subject >= 0 else fact.text)
    sums = defaultdict[str, float](float)
    for (fact, *_), value in weighed:
        # What is as true of the rival's word does not tell a reader why one of them won.
        is_common = fact.predicate and len(subjects[fact.predicate]) > 1
        sums[fact.text] += value * fact.clarity * (_COMMON if is_common else 1)
    favouring = [each for each, value in weighed if value > 0 and sums[each.fact.text] > 0]
    return sorted(favouring, key=lambda each: -sums[each.fact.text])


def _word_in_role(aspect: Aspect, side: Contender) -> int:
    """The word that a side has in this role, or -1."""
    if aspect is Aspect.VERB:
        return max((part.word for part in side.parts if part.aspect is aspect), default=-1)
    if side.span is None:
        return -1
    (first, end), head = side.span.span, -1 if side.span.head is None else side.span.head
    roles = {Aspect.START: first, Aspect.END: end - 1, Aspect.HEAD: head, Aspect.LINK: head}
    return roles.get(aspect, -1)


def _of_placement(
    aspect: Aspect, better: Contender, worse: Contender, evidence: _Evidence | None
) -> _Claim:
    """The claim for `better` or, if the fact is one that counts against `worse`, against that."""
    side, favours = evidence[1:] if evidence else (better, True) if better.span else (worse, False)
    if side.name:
        return _Claim("", f"{'speaks for' if favours else 'counts against'} {side.name}")
    other = worse if side is better else better
    if side.span is None and other.span and not favours:  # This avoids a double negative.
        side, other, favours, aspect = other, side, True, Aspect.WHOLE
    words, role = _role(aspect, side, other, evidence.fact.subject if evidence else -1)
    named = quoted(side.parse.words, words.start, words.stop) if words else "the sentence"
    return _Claim(named, f"is {'more' if favours else 'less'} likely to {role}", words)


def _role(aspect: Aspect, side: Contender, other: Contender, word: int) -> tuple[range, str]:
    """What one side claims, as some words and what they do. `word` is what the fact is about."""
    either = side.span or other.span
    label = either.label if either else SUBJECT
    if (in_role := _word_in_role(aspect, side)) >= 0:
        return range(in_role, in_role + 1), _ROLES[aspect].format(label)
    if side.span is None:
        is_main = either is None or either.is_main_subject
        return range(0), f"have no {label}" if is_main else f"have no such {label}"
    inside = range(*side.span.span)
    if aspect is Aspect.STRETCH and other.span:
        edges = zip(side.span.span, other.span.span, strict=True)
        for disputed in (range(*sorted(pair)) for pair in edges):
            is_one_sided = set(disputed) <= set(inside) or set(disputed).isdisjoint(inside)
            if word in disputed and is_one_sided:
                return disputed, f"lie {'inside' if word in inside else 'outside'} the {label}"
    return inside, "be a clause’s verb" if label == VERB else f"be the {label}"


def _of_tag(word: int, better: Contender, worse: Contender, tagset: Tagset) -> _Claim:
    parses, text = (better.parse, worse.parse), better.parse.words[word]
    is_fine = better.parse.tags[word] == worse.parse.tags[word]
    tags = [parse.fine_tags[word] if is_fine else parse.tags[word] for parse in parses]
    classes = [with_article(word_class(tagset, tag, text)) for tag in tags]
    ours, theirs = classes if classes[0] != classes[1] else (f"tagged {tags[0]}", tags[1])
    return _Claim(f"“{text}”", f"is more likely to be {ours} than {theirs}", range(word, word + 1))
