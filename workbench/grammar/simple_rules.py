"""The simplest rules that an analysis breaks."""

from collections.abc import Iterator, Sequence

from workbench.corpus.spans import SUBJECT, Span
from workbench.corpus.tagset import CLOSE, OPEN
from workbench.grammar.kinds.constituent import ConstituentRule
from workbench.grammar.kinds.prohibition import Prohibition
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
    named = [word_symbol(word, language) if word.split() == [word] else None for word in words]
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


def _constituent(word: int, subject: Span | None) -> str:
    if subject is None:
        return NO_SUBJECT
    return PRE_SUBJECT if word < subject[0] else SUBJECT if word < subject[1] else PREDICATE
