"""What the annotated sentences are like: Table 1, Figure 2 and the entropy of their tags."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence

from workbench.corpus.sentence import Sentence
from workbench.corpus.tagset import START
from workbench.features.train.cases import Cases
from workbench.lexicon.lexicon import Lexicon
from workbench.reporting.figures import Axis, Cell, Column, Figure, Series, Table

_CONSTITUENTS = ("pre-subject", "subject", "predicate")
_COORDINATED = "Co-ordinated clauses"


def corpus_table(sentences: Sequence[Sentence], lexicon: Lexicon) -> Table:
    by_clause: dict[str, list[Sentence]] = {
        f"Subordinate clauses in the {c}": [] for c in _CONSTITUENTS
    }
    by_clause[_COORDINATED] = []
    classes = [lexicon.tagset.fine_members(c) for c in ("clause-opener", "coordinator", "finite")]
    for sentence in sentences:
        for name in _clauses(sentence, lexicon.fine_tags(sentence), *classes):
            by_clause[name].append(sentence)
    length = statistics.fmean(len(sentence.words) for sentence in sentences)
    rows: list[tuple[str, Cell]] = [
        ("Declarative sentences", len(sentences)),
        ("Average length in words", f"{length:.2f}"),
    ]
    return Table(
        "Table 1. Corpus statistics",
        [Column("Statistic"), Column("Value", 0)],
        [*rows, *((name, len(holders)) for name, holders in by_clause.items())],
        "Punctuation marks count as words. Clauses are estimated from tags: a subordinate one by "
        "the word that opens it, a co-ordinated one by a conjunction between two finite verbs.",
        [Cases.of("Declarative sentences", sentences)] * len(rows)
        + [Cases.of(name, dict.fromkeys(holders)) for name, holders in by_clause.items()],
    )


def _clauses(
    sentence: Sentence,
    tags: Sequence[str | None],
    openers: frozenset[str],
    coordinators: frozenset[str],
    finite: frozenset[str],
) -> list[str]:
    first, end = _subject(sentence)
    clauses, after_verb, joined = [], False, False
    for place, tag in enumerate(tags):
        if tag in openers:
            part = _CONSTITUENTS[(place >= first) + (place >= end)]
            clauses.append(f"Subordinate clauses in the {part}")
            joined = False
        elif tag in coordinators:
            joined = after_verb
        elif tag in finite and place >= end:
            if joined:
                clauses.append(_COORDINATED)
            after_verb, joined = True, False
    return clauses


def lengths_figure(sentences: Sequence[Sentence]) -> Figure:
    groups = {part: defaultdict[int, list[Sentence]](list) for part in _CONSTITUENTS[:2]}
    for sentence in sentences:
        first, end = _subject(sentence)
        groups["pre-subject"][first].append(sentence)
        groups["subject"][end - first].append(sentence)
    series = []
    for colour, (part, group) in enumerate(groups.items()):
        lengths = sorted(group)
        keys = [Cases.of(f"A {part} of length {length}", group[length]) for length in lengths]
        counts = [len(group[length]) for length in lengths]
        series.append(Series(part, lengths, counts, "bars", colour, keys=keys))
    return Figure("Figure 2. Constituent lengths", Axis("words"), Axis("sentences"), series)


def entropy_table(sentences: Sequence[Sentence]) -> Table:
    strings = [s.annotation.tags for s in sentences if s.annotation]
    rows = [(order, *tag_entropy(strings, order)) for order in (1, 2, 3)]
    return Table(
        "Entropy of tag n-grams",
        [Column("n", 0), Column("Distinct n-grams", 0), Column("Entropy", 3)],
        rows,
        "The uncertainty of a tag, in bits, once the n − 1 tags before it are known. "
        "On a small corpus the figure for triples is too low, since many are seen just once.",
        [Cases.of("Declarative sentences", sentences)] * len(rows),
    )


def tag_entropy(strings: Sequence[Sequence[str | None]], order: int) -> tuple[int, float]:
    """The number of distinct n-grams, and the entropy of their last tag given the others."""
    grams, contexts = Counter[tuple[str | None, ...]](), Counter[tuple[str | None, ...]]()
    for tags in strings:
        padded = (START,) * (order - 1) + tuple(tags)
        windows = (padded[place : place + order] for place in range(len(tags)))
        grams.update(gram for gram in windows if None not in gram)
    for gram, count in grams.items():
        contexts[gram[:-1]] += count
    bits = sum(count * math.log2(contexts[gram[:-1]] / count) for gram, count in grams.items())
    return len(grams), bits / (grams.total() or 1)


def _subject(sentence: Sentence) -> tuple[int, int]:
    assert sentence.annotation is not None and sentence.annotation.subject is not None
    return sentence.annotation.subject
