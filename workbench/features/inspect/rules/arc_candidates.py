"""Hodyne on right and rival arcs. A tuple that it links to “no” alone is a candidate."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.core.batches import batched
from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps, masked
from workbench.corpus.analysis import ROOT, ROOT_RELATION, Analysis, Arc
from workbench.corpus.sentence import Sentence, fingerprint
from workbench.corpus.splits import Fold
from workbench.corpus.tagset import ANY_TAG
from workbench.features.inspect.rules.analysis_index import AnalysisIndex
from workbench.features.inspect.rules.candidates import Advice, Candidate, recommended
from workbench.features.inspect.rules.english_counts import EnglishCounts
from workbench.features.inspect.rules.ranking import best_first
from workbench.grammar.kinds.arc_prohibition import ArcProhibition, side_of
from workbench.grammar.kinds.at_most_one import AtMostOneRule
from workbench.grammar.relations import RelationSet
from workbench.grammar.rule import ArcRule, Rule
from workbench.grammar.rules import Rules
from workbench.grammar.simple_rules import arc_tuples
from workbench.grammar.vocabulary import Vocabulary
from workbench.models.model import Level, Model
from workbench.models.paper.nets.hodyne import NO, YES, Hodyne
from workbench.models.paper.tuples import Examples, Vectors
from workbench.models.parse import Parse
from workbench.models.settings import Settings

ARC_ORIGIN = "Hodyne on arcs"
MOST_RECOMMENDED, MOST_LISTED = 25, 150

_FEWEST_TREES, _MOST_TREES, _TESTED_ONE_IN, _BATCH = 20, 4_000, 4, 250
_NEIGHBOURS = (-2, -1, 1, 2)  # the other governors that each word is tried with
_SIGNIFICANT_ABSENCE = 20  # times that chance would give it; grammar is far from chance
_MOST_IN_ENGLISH = 2  # sentences of the treebank, for a rule that is recommended
_MOST_JOINED = 4  # relations in one rule
_MOST_EXCEPTIONS, _ARCS_FOR_EXCEPTIONS = 3, 200
"""A tag with so few relations, in so many arcs, gets one rule against all its other relations."""


class ArcType(NamedTuple):
    """All that Hodyne reads of an arc."""

    governor: str | None  # the tags at its ends
    relation: str
    dependant: str | None
    side: str
    is_repeated: bool  # whether another dependant of its governor has the same relation

    @classmethod
    def of(cls, arc: Arc, tags: Sequence[str | None], is_repeated: bool) -> "ArcType":
        governor = None if arc.governor == ROOT else tags[arc.governor]
        return cls(governor, arc.relation, tags[arc.word], side_of(arc), is_repeated)

    def inputs(self) -> list[tuple[str, ...]]:
        """Its tuples, each with the parts of the rule that would forbid it."""
        return [*arc_tuples(*self[:4]), *([(self.relation,)] if self.is_repeated else [])]


class RivalArcs:
    """The types of the right arcs, and those of their rivals with how much each matters.

    A rival is a wrong arc of the parser's, a right arc with another relation, or a word attached
    to a neighbour. The parser's mistakes weigh as much as all the other placements together.
    """

    def __init__(self) -> None:
        self.right, self.mistakes = Counter[ArcType](), Counter[ArcType]()
        self.by_chance = defaultdict[ArcType, float](float)  # how often a random arc would be one
        self.examples: dict[ArcType, tuple[Sequence[str], Arc]] = {}

    def add(self, sentence: Sentence, parse: Parse | None) -> None:
        words, gold = sentence.words, sentence.annotation
        assert gold is not None
        right = {arc.word: arc for arc in gold.arcs}
        for arc, kind in _typed(parse) if parse else ():
            if arc == right.get(arc.word):
                # A rule reads the parser's tags, so an arc that is right under those must survive.
                self.right.setdefault(kind, 0)
                self.examples.setdefault(kind, (words, arc))
            elif arc.word in right:
                self.mistakes[kind] += 1
                self.examples[kind] = words, arc
        taken = {arc[1:] for arc in right.values()}
        for arc, kind in _typed(gold):
            self.right[kind] += 1
            self.examples.setdefault(kind, (words, arc))
            for governor in (arc.word + step for step in _NEIGHBOURS if arc.governor != ROOT):
                if governor != arc.governor and 0 <= governor < len(words):
                    rival = arc._replace(governor=governor)
                    own = ArcType.of(rival, gold.tags, rival[1:] in taken)
                    self.by_chance[own] += 1 / (2 * len(_NEIGHBOURS))
                    self.examples.setdefault(own, (words, rival))

    def add_other_relations(self) -> None:
        """Call this last. Each relation is tried on each arc, as often as the relation occurs."""
        relations, ends = Counter[str](), Counter[ArcType]()
        for kind, count in self.right.items():
            if kind.side:
                relations[kind.relation] += count
            ends[bare := kind._replace(relation="", is_repeated=False)] += count
            self.examples.setdefault(bare, self.examples[kind])
        relations[ROOT_RELATION] = ends.total() - relations.total()
        for (bare, count), (relation, share) in itertools.product(ends.items(), relations.items()):
            words, arc = self.examples[bare]
            if relation == ROOT_RELATION:
                kind = ArcType(None, relation, bare.dependant, "", False)
                arc = arc._replace(governor=ROOT)
            elif bare.side:
                kind = bare._replace(relation=relation)
            else:
                continue
            self.by_chance[kind] += count * share / (2 * ends.total())
            self.examples.setdefault(kind, (words, arc._replace(relation=relation)))

    def example(self, kind: ArcType, rule: ArcRule) -> str:
        words, (word, governor, relation) = self.examples[kind]
        if governor == ROOT:
            return f"“{words[word]}” as the root"
        second = "a second " if isinstance(rule, AtMostOneRule) else ""
        return f"“{words[word]}” as {second}{relation} of “{words[governor]}”"


@dataclass(frozen=True, eq=False)
class _ArcPattern:
    rule: ArcRule
    holders: NDArray[np.int64]  # the types of rival that it forbids
    expected: float
    english: int | None

    @property
    def reliability(self) -> float:
        return 1 / (1 + (self.english or 0))


def divided(sentences: Sequence[Sentence]) -> Fold:
    """The sentences with checked arcs that Hodyne learns from, and those that test its rules."""
    with_arcs = [s for s in sentences if s.annotation and s.annotation.arcs]
    if len(with_arcs) < _FEWEST_TREES:
        raise WorkbenchError(
            f"candidates on arcs need {_FEWEST_TREES} sentences with checked arcs, "
            f"and this project has {len(with_arcs)}"
        )
    # A hash decides, so that copies stay together and more sentences move none of the others.
    with_arcs.sort(key=lambda sentence: fingerprint(sentence.words))
    training = [s for s in with_arcs if fingerprint(s.words) % _TESTED_ONE_IN][:_MOST_TREES]
    wordings = {sentence.words for sentence in training}
    return Fold(training, [s for s in with_arcs if s.words not in wordings])


def rank_arcs(
    sentences: Sequence[Sentence],
    parser: Model | None,
    english: EnglishCounts,
    checked: AnalysisIndex,
    vocabulary: Vocabulary,
) -> Steps[list[Candidate]]:
    """The candidates of a Hodyne that learns these sentences' arcs, the best first.

    The advice rests on all the `checked` trees.
    """
    arcs = RivalArcs()
    # Without its rules on arcs, so that adopting one candidate does not change the next ranking.
    parser = parser and parser.using(parser.rules.only(parser.rules.on_strings))
    for number, batch in enumerate(batched(sentences, _BATCH)):
        yield Progress("Placing rival arcs", number * _BATCH, len(sentences))
        parses: Sequence[Parse | None] = [None] * len(batch)
        if parser and parser.relations:
            parses = parser.parse([sentence.words for sentence in batch], until=Level.ARCS)
        for sentence, parse in zip(batch, parses, strict=True):
            arcs.add(sentence, parse)
    arcs.add_other_relations()
    wrong = [kind for kind in {**arcs.mistakes, **arcs.by_chance} if kind not in arcs.right]
    no_only = yield from masked(_linked_to_no(list(arcs.right), wrong), Progress("Training Hodyne"))
    by_chance = np.array([arcs.by_chance.get(kind, 0) for kind in wrong])
    mistakes = np.array([arcs.mistakes[kind] for kind in wrong])
    left = by_chance / (sum(arcs.by_chance.values()) or 1) + mistakes / (arcs.mistakes.total() or 1)
    patterns = [
        _ArcPattern(rule, np.array(own), float(by_chance[own].sum()), english.count(rule))
        for rule, own in (*_exceptions(arcs.right, wrong), *no_only.items())
    ]
    candidates: list[Candidate] = []
    for pattern, worth in best_first(patterns, left):
        if not worth or len(candidates) == MOST_LISTED:
            break
        yield Progress("Ranking the candidates", len(candidates), MOST_LISTED)
        rule, excludes = pattern.rule, len(checked.breaking(Rules((pattern.rule,))))
        advice = _advice(pattern, excludes)
        # What a contradicted rule would forbid is left for a narrower one that holds.
        if advice in (Advice.RECOMMENDED, Advice.PLAUSIBLE):
            left[pattern.holders] = 0
        likeliest = max(pattern.holders.tolist(), key=lambda at: (mistakes[at], by_chance[at]))
        wording, example = rule.in_words(vocabulary), arcs.example(wrong[likeliest], rule)
        evidence, rank = (excludes, pattern.english, pattern.expected), len(candidates) + 1
        _add(
            candidates, Candidate(rule, rank, advice, wording, example, *evidence, None), vocabulary
        )
    return candidates


def _add(candidates: list[Candidate], new: Candidate, vocabulary: Vocabulary) -> None:
    """To keep the recommended rules few, one joins an earlier one that has its ends and side."""
    short_list = recommended(candidates) if new.advice is Advice.RECOMMENDED else []
    for old in short_list:
        if rule := _joined(old.rule, new.rule):
            english = None if old.english is None else old.english + (new.english or 0)
            joined = replace(old, rule=rule, wording=rule.in_words(vocabulary), english=english)
            candidates[old.rank - 1] = replace(joined, expected=old.expected + new.expected)
            return
    is_full = len(short_list) == MOST_RECOMMENDED
    candidates.append(replace(new, advice=Advice.PLAUSIBLE) if is_full else new)


def _joined(old: Rule, new: Rule) -> ArcRule | None:
    """One rule with the relations of both, if they differ in nothing else and it stays short."""
    if not (isinstance(old, ArcProhibition) and isinstance(new, ArcProhibition)):
        return None
    names = sorted({*old.relations.names, *new.relations.names})
    if old.relations.is_complement or new.relations.is_complement or len(names) > _MOST_JOINED:
        return None
    joined = replace(old, relation=str(RelationSet(tuple(names))))
    return joined if replace(new, relation=old.relation) == old else None


def _typed(analysis: Analysis) -> Iterator[tuple[Arc, ArcType]]:
    sisters = Counter(arc[1:] for arc in analysis.arcs)
    for arc in analysis.arcs:
        yield arc, ArcType.of(arc, analysis.tags, sisters[arc[1:]] > 1)


def _linked_to_no(
    right: Sequence[ArcType], wrong: Sequence[ArcType]
) -> Steps[dict[ArcRule, list[int]]]:
    """The rule of each tuple that Hodyne links to “no” alone, and the `wrong` types with it."""
    numbers: dict[tuple[str, ...], int] = {}
    rows = [
        [numbers.setdefault(each, len(numbers)) for each in kind.inputs()]
        for kind in (*right, *wrong)
    ]
    offsets = np.cumsum([0, *map(len, rows)])
    vectors = Vectors(np.fromiter(itertools.chain(*rows), np.uint32), offsets)
    examples = Examples(vectors, np.arange(len(rows)) < len(right))
    # A link is made when its tuple is first presented, so later epochs would only move weights.
    hodyne = yield from Hodyne(Settings(epochs=1), len(numbers)).fit(examples)
    is_no_only = ((hodyne.links[:, YES] == 0) & (hodyne.links[:, NO] != 0)).tolist()
    holders = defaultdict[int, list[int]](list)
    for place, row in enumerate(rows[len(right) :]):
        for number in filter(is_no_only.__getitem__, row):
            holders[number].append(place)
    tuples = list(numbers)
    return {_rule_of(tuples[number]): own for number, own in holders.items()}


def _rule_of(parts: tuple[str, ...]) -> ArcRule:
    if len(parts) == 1:
        return AtMostOneRule(parts[0])
    governor, relation, dependant, side = parts
    return ArcProhibition(governor, relation, dependant, side)


def _exceptions(
    right: Counter[ArcType], wrong: Sequence[ArcType]
) -> Iterator[tuple[ArcRule, list[int]]]:
    """For a tag with few relations, such as a comma: all its links to “no” alone, as one rule."""
    by_tag = defaultdict[str | None, Counter[str]](Counter)
    for kind, count in right.items():
        by_tag[kind.dependant][kind.relation] += count
    for tag, own in by_tag.items():
        if tag and len(own) <= _MOST_EXCEPTIONS and own.total() >= _ARCS_FOR_EXCEPTIONS:
            others = RelationSet(tuple(sorted(own)), is_complement=True)
            holders = [
                place
                for place, kind in enumerate(wrong)
                if kind.dependant == tag and kind.relation not in own
            ]
            if holders:
                yield ArcProhibition(ANY_TAG, str(others), tag), holders


def _advice(pattern: _ArcPattern, excludes: int) -> Advice:
    if (advice := Advice.on_evidence(excludes, pattern.english)) is not Advice.PLAUSIBLE:
        return advice
    is_safe = pattern.expected >= _SIGNIFICANT_ABSENCE
    if pattern.english is not None:
        is_safe = pattern.english <= _MOST_IN_ENGLISH
    return Advice.RECOMMENDED if is_safe else advice
