"""What rules do to a model's parses of annotated sentences that it did not learn from."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from typing import NamedTuple

from workbench.core.caching import cached_method
from workbench.core.wording import counted
from workbench.corpus.sentence import Sentence, fingerprint
from workbench.evaluation.scorer import gain
from workbench.features.inspect.rules.analysis_index import AnalysisIndex
from workbench.grammar.binding import is_checked_for
from workbench.grammar.rule import Rule
from workbench.grammar.rule_editing import adding, alone, removing
from workbench.grammar.rules import Rules
from workbench.grammar.vocabulary import written_label
from workbench.models.model import Level, Model
from workbench.models.parse import Parse
from workbench.reporting.figures import Column

EFFECT = Column(
    "Effect",
    about="The parses by the model in use that it mends and breaks, "
    "in annotated sentences that the model did not learn from. Those that a candidate or a made "
    "rule came from are left out too; those behind a typed or imported rule cannot be known.",
)
MAX_SENTENCES = 3_000
"""More unseen sentences than this are thinned out evenly."""


class ChangedParse(NamedTuple):
    sentence: Sentence
    before: Parse
    after: Parse


@dataclass(frozen=True)
class Effect:
    sentences: int  # how many it was measured on
    mended: Sequence[ChangedParse] = ()
    broken: Sequence[ChangedParse] = ()
    source_known: bool = True  # if not, the rule may have come from these very sentences

    @property
    def gain(self) -> int:
        return len(self.mended) - len(self.broken)

    def __str__(self) -> str:
        if not self.sentences:
            return "untested"
        counts = {"mends": len(self.mended), "breaks": len(self.broken)}
        return ", ".join(f"{verb} {n:,}" for verb, n in counts.items() if n) or "no effect"

    def in_words(self) -> str:
        if not self.sentences:
            return "Untested: every annotated sentence has taught the model in use or this rule."
        where = counted(self.sentences, "test sentence")
        if not (self.mended or self.broken):
            return f"No effect on the model in use, in {where}."
        may_flatter = self.gain > 0 and not self.source_known
        caveat = " If any of them prompted the rule, that flatters it." if may_flatter else ""
        return f"With the model in use, in {where}, it {self}.{caveat}"

    def to_dict(self) -> dict[str, int]:
        counts = {"unseen": self.sentences, "mends": len(self.mended), "breaks": len(self.broken)}
        return counts | {"source_known": self.source_known}


class UnseenParses:
    """A model's parses of the sentences that it did not learn from, under one table or another."""

    def __init__(self, model: Model, sentences: Iterable[Sentence], label: str = "") -> None:
        """A parse is right if its main subject is or, given a `label`, all its spans of that."""
        self._label, known = label, label in ("", *map(written_label, model.labels))
        unseen = [
            sentence
            for sentence in sentences
            if known and sentence.annotation and is_checked_for(sentence.annotation, label)
            if not model.lexicon.has_seen(sentence)
        ]
        kept = min(len(unseen), MAX_SENTENCES)
        self._model, self._sentences = model, [unseen[n * len(unseen) // kept] for n in range(kept)]
        self._fingerprints = [fingerprint(sentence.words) for sentence in self._sentences]
        self._all = cached_method(self._parse_all, 3)
        self._binding = cached_method(self._find_binding, 2)

    def effect(
        self,
        table: Rules,
        tried: Sequence[Rule],
        sources: Set[int] = frozenset(),
        quickly: bool = False,
    ) -> Effect:
        """The table with the `tried` rules against the table without them.

        `sources` are the fingerprints of the sentences that the rules came from. For a long list
        of rules, `quickly` parses a sentence again only if a rule forbids its parse or the
        lattice's proposal. It misses the rare change that comes of forbidding a rival.
        """
        now, added = table.effective, alone(table, tried).effective
        new = {place for place, key in enumerate(self._fingerprints) if key not in sources}
        if not new:
            return Effect(0)
        places = self._forbidden_by(added, now) if quickly else new
        if not (wanted := sorted(places & new)):
            return Effect(len(new))
        before, after = (
            [self._all(now)[0][p] for p in wanted] if rules == now else self._parse(rules, wanted)
            for rules in (removing(now, tried), adding(now, added.listed).effective)
        )
        changes = list(map(ChangedParse, (self._sentences[p] for p in wanted), before, after))
        gains = list(map(self._gain, changes))
        mended, broken = (
            [c for c, g in zip(changes, gains, strict=True) if g == n] for n in (1, -1)
        )
        return Effect(len(new), mended, broken)

    def _forbidden_by(self, added: Rules, now: Rules) -> set[int]:
        """The places of the sentences in which the added rules forbid a winner."""
        places = self._breaking(self._all(now)[1], added)
        if not set(added.listed).isdisjoint(now.listed):
            binding, bound = self._binding(now)
            places.update(() if binding.isdisjoint(added.listed) else bound)
        return places

    def _breaking(self, index: AnalysisIndex, rules: Rules) -> set[int]:
        return set((index.breaking(rules) // 2).tolist())

    def _gain(self, change: ChangedParse) -> int:
        gold = change.sentence.annotation
        assert gold is not None
        labels = [label for label in gold.checked if written_label(label) == self._label]
        return gain(gold, change.before, change.after, labels)

    def _find_binding(self, table: Rules) -> tuple[set[Rule], list[int]]:
        """The few rules of the table that change some parse, and the places of those parses."""
        parses, index = self._all(table.only(()))
        places, binding = sorted(self._breaking(index, table)), set[Rule]()
        parses = [parses[place] for place in places]
        while broken := self._broken(table, parses) - binding:
            binding |= broken
            parses = self._parse(table.only(binding), places)
        return binding, places

    def _broken(self, table: Rules, parses: Sequence[Parse]) -> set[Rule]:
        index = self._index(parses)
        return {rule for rule in table.listed if len(index.breaking(table.only([rule])))}

    def _parse_all(self, rules: Rules) -> tuple[list[Parse], AnalysisIndex]:
        parses = self._parse(rules, range(len(self._sentences)))
        return parses, self._index(parses)

    def _index(self, parses: Sequence[Parse]) -> AnalysisIndex:
        """Each parse has two places in it: its own, and then that of the lattice's proposal."""
        winners = [each for parse in parses for each in (parse, _as_proposed(parse))]
        return AnalysisIndex(self._model.tagset, [parse.words for parse in winners], winners)

    def _parse(self, rules: Rules, places: Iterable[int]) -> list[Parse]:
        sentences, model = [self._sentences[place] for place in places], self._model.using(rules)
        tags = [s.annotation.tags for s in sentences if s.annotation and model.settings.given_tags]
        words = [sentence.words for sentence in sentences]
        return model.parse(words, tags or None, until=Level.needed_for(self._label))


def _as_proposed(parse: Parse) -> Parse:
    return parse.proposal or parse
