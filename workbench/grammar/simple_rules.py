"""The simplest rules that an analysis breaks."""

from collections.abc import Iterator, Sequence

from workbench.corpus.analysis import ROOT, Arc
from workbench.corpus.spans import SUBJECT, Span
from workbench.corpus.tagset import ANY_TAG, CLOSE, OPEN
from workbench.grammar.kinds.arc_prohibition import ArcProhibition, side_of
from workbench.grammar.kinds.at_most_one import AtMostOneRule
from workbench.grammar.kinds.constituent import ConstituentRule
from workbench.grammar.kinds.prohibition import Prohibition
from workbench.grammar.relations import ANY_RELATION
from workbench.grammar.rule import NO_SUBJECT, PRE_SUBJECT, PREDICATE, Rule
from workbench.grammar.strings import string_of
from workbench.grammar.vocabulary import with_label, word_symbol, written_label


def simple_rules(
    words: Sequence[str],
    tags: Sequence[str | None],
    span: Span | None,
    label: str = "",
    language: str = "",
) -> Iterator[Rule]:
    """Each tuple of tags, each pair with one word, and each word or tag in its constituent.

    `span` is the main subject or, with a `label`, one of that label's spans. A rule may repeat.
    """
    named = [_named(word, language) for word in words]
    by_tag, by_word = string_of(tags, span), string_of(named, span)
    for at in range(len(by_tag) - 1):
        tuples = [by_tag[at : at + 2], by_tag[at : at + 3]]
        tuples += [(by_word[at], by_tag[at + 1]), (by_tag[at], by_word[at + 1])]
        if by_word[at : at + 3 : 2] == (OPEN, CLOSE):
            tuples.append(by_word[at : at + 3])
        for symbols in tuples:
            if all(symbols) and (not label or OPEN in symbols or CLOSE in symbols):
                yield Prohibition(tuple(with_label(symbol or "", label) for symbol in symbols))
    for word in range(*span) if label and span else range(len(words)):
        constituent = written_label(label) or _constituent(word, span)
        yield from (ConstituentRule(s, constituent) for s in (named[word], tags[word]) if s)


def simple_arc_rules(
    words: Sequence[str],
    tags: Sequence[str | None],
    arcs: Sequence[Arc],
    arc: Arc,
    language: str = "",
) -> Iterator[Rule]:
    """The rules that one of the `arcs` breaks, and that name its tags or one of its words."""
    is_root, relation = arc.governor == ROOT, arc.relation
    governor = None if is_root else tags[arc.governor]
    for parts in arc_tuples(governor, relation, tags[arc.word], side_of(arc)):
        yield ArcProhibition(*parts)
    if word := _named(words[arc.word], language):
        yield ArcProhibition(ANY_TAG, relation, word)
    if not is_root and (word := _named(words[arc.governor], language)):
        yield ArcProhibition(word, relation, ANY_TAG)
    if not is_root and sum(each[1:] == arc[1:] for each in arcs) > 1:
        yield AtMostOneRule(relation)


def arc_tuples(
    governor: str | None, relation: str, dependant: str | None, side: str
) -> list[tuple[str, str, str, str]]:
    """An arc's tuple of governor, relation, dependant and side, and each with parts left open.

    The widest come first. `None` is an end without a tag, such as the governor of the root.
    """
    governors, dependants = ([ANY_TAG, tag] if tag else [ANY_TAG] for tag in (governor, dependant))
    tuples = [
        (own_governor, relation, own_dependant, own_side)
        for own_governor in governors
        for own_dependant in dependants
        for own_side in dict.fromkeys(("", side))
    ]
    # The first would forbid the relation altogether.
    return [(governor, ANY_RELATION, ANY_TAG, ""), *tuples[1:]] if governor else tuples[1:]


def _named(word: str, language: str) -> str | None:
    """The word as a rule names it. No rule can name one that has a space in it."""
    return word_symbol(word, language) if word.split() == [word] else None


def _constituent(word: int, subject: Span | None) -> str:
    if subject is None:
        return NO_SUBJECT
    return PRE_SUBJECT if word < subject[0] else SUBJECT if word < subject[1] else PREDICATE
