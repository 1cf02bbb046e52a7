"""How many sentences of UD English EWT's training file break each simple rule."""

import functools
import gzip
import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from workbench.core.files import atomic_write
from workbench.core.paths import DATA
from workbench.corpus.analysis import ROOT_RELATION
from workbench.corpus.retagging import from_english
from workbench.corpus.sentence import Sentence
from workbench.corpus.spans import CLAUSE_LABELS
from workbench.corpus.tagset import ANY_TAG, Tagset, default_tagset
from workbench.grammar.kinds.arc_prohibition import AFTER, BEFORE
from workbench.grammar.kinds.prohibition import EXCEPT_QUESTIONS
from workbench.grammar.rule import ArcRule, Rule
from workbench.grammar.simple_rules import simple_arc_rules, simple_rules
from workbench.grammar.vocabulary import is_boundary, names_words
from workbench.languages import get_language
from workbench.reporting.figures import Column

SHIPPED_COUNTS = DATA / "english-rule-counts.json.gz"
IN_ENGLISH = Column(
    "In English",
    0,
    "The sentences that contradict it among some 12,500 of UD English EWT. "
    "For a rule that names a word, fewer than 3 count as 0.",
)
COMMON = 10
"""What so many of those sentences hold, about one in a thousand, is common in English."""

_LEAST_FOR_A_WORD = 3


class EnglishCounts:
    """The counts in a project's tags. There are none for another language or unrelated tags."""

    def __init__(self, tagset: Tagset, language: str) -> None:
        self._english_tags = _english_tags(tagset) if get_language(language).is_english else {}

    def count(self, rule: Rule) -> int | None:
        """The count for one of `simple_rules`, with questions. `None` if there can be none."""
        if not self._english_tags or rule.label not in ("", *CLAUSE_LABELS):
            return None
        tags = self._english_tags | ({ANY_TAG: ANY_TAG} if isinstance(rule, ArcRule) else {})
        terms = [
            term if is_boundary(term) or names_words(term) else tags.get(term)
            for term in rule.terms
        ]
        if not all(terms):
            return None
        rule = rule.with_terms(list(filter(None, terms)))
        if isinstance(rule, ArcRule):
            return _count_on_arcs(rule)
        return _shipped().get(str(rule).removesuffix(f" {EXCEPT_QUESTIONS}"), 0)


def _count_on_arcs(rule: ArcRule) -> int | None:
    """The counts of several relations are added up, so a sentence may count twice."""
    if not _relations().issuperset(rule.relations.names):
        return None  # The project follows other conventions.
    if not rule.relations.names:
        return _shipped().get(str(rule), 0)
    named = (relation for relation in _relations() if relation in rule.relations)
    return sum(_shipped().get(str(replace(rule, relation=relation)), 0) for relation in named)


def _english_tags(tagset: Tagset) -> dict[str, str | None]:
    """The English tag that each of a project's tags stands for; `None` if it merges several."""
    english: dict[str, str | None] = {}
    for english_fine, own_fine in from_english(tagset).items():
        own, tag = tagset.coarse[own_fine], default_tagset().coarse[english_fine]
        english[own] = tag if english.get(own, tag) == tag else None
    return english


def count_rules(sentences: Iterable[Sentence]) -> dict[str, int]:
    """By a simple rule's text: the checked sentences, of every kind, whose annotation breaks it."""
    counts = Counter[Rule]()
    for sentence in sentences:
        if (gold := sentence.annotation) and gold.main_subject_checked:
            spans = [(gold.subject, ""), *((each.span, each.label) for each in gold.spans)]
            counts.update({r for s in spans for r in simple_rules(sentence.words, gold.tags, *s)})
            words, arcs = sentence.words, gold.arcs
            counts.update({r for a in arcs for r in simple_arc_rules(words, gold.tags, arcs, a)})
    return {
        str(rule): count
        for rule, count in counts.items()
        if count >= _LEAST_FOR_A_WORD or not any(map(names_words, rule.terms))
    }


def write_counts(counts: dict[str, int], path: Path) -> None:
    with atomic_write(path) as file:
        file.write(gzip.compress(json.dumps(counts, sort_keys=True).encode(), mtime=0))


@functools.cache
def _relations() -> frozenset[str]:
    """Those of the treebank. Each but the root's has a rule that names just it and a side."""
    named = (re.fullmatch(rf"\* -\[(.+)\]-> \* (?:{BEFORE}|{AFTER})", text) for text in _shipped())
    return frozenset([ROOT_RELATION, *(match[1] for match in named if match)])


@functools.cache
def _shipped() -> dict[str, int]:
    return dict(json.loads(gzip.decompress(SHIPPED_COUNTS.read_bytes())))
