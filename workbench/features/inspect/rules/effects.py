"""What rules do to a model's parses of annotated sentences that it did not learn from."""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass

from workbench.core.caching import cached_method
from workbench.core.wording import counted
from workbench.corpus.checked import TREE
from workbench.corpus.sentence import Sentence, fingerprint
from workbench.evaluation.scorer import is_right
from workbench.features.inspect.rules.analysis_index import AnalysisIndex
from workbench.grammar.binding import is_checked_for
from workbench.grammar.rule import Rule
from workbench.grammar.rule_editing import adding, alone, removing
from workbench.grammar.rules import Rules
from workbench.grammar.vocabulary import written_label
from workbench.models.model import Level, Model
from workbench.models.parse import Parse
from workbench.reporting.figures import Column
from workbench.services.changed_parse import ChangedParse

EFFECT = Column(
    "Effect",
    about="Of the net's parses that the rule forbids, those that become right (mends), were right "
    "(breaks) or stay wrong (alters). If it forbids none, the net already obeys it. "
    "All are of sentences that the net did not learn from. "
    "A tree is mended if more of its arcs become right, and broken if fewer do.",
)
MAX_SENTENCES = 3_000
"""More unseen sentences than this are thinned out evenly."""


@dataclass(frozen=True)
class Effect:
    sentences: int  # how many it was measured on
    mended: Sequence[ChangedParse] = ()
    broken: Sequence[ChangedParse] = ()
    still_wrong: int = 0  # the wrong parses that it forbids, whose replacements are wrong too
    still_right: int = 0  # the right ones whose replacements are right too, as with another tag
    source_known: bool = True  # if not, the rule may have come from these very sentences
    net: str = "the model"  # its name
    cross_validated: bool = False
    lacks_trees: bool = False  # the rule is on arcs, and the net finds none

    @classmethod
    def pooled(cls, effects: Sequence["Effect"]) -> "Effect":
        """The effect on all their sentences."""
        mended = [change for effect in effects for change in effect.mended]
        broken = [change for effect in effects for change in effect.broken]
        still_wrong = sum(effect.still_wrong for effect in effects)
        still_right = sum(effect.still_right for effect in effects)
        sentences = sum(effect.sentences for effect in effects)
        return cls(sentences, mended, broken, still_wrong, still_right)

    @property
    def gain(self) -> int:
        return len(self.mended) - len(self.broken)

    def __str__(self) -> str:
        if not self.sentences:
            return "untested"
        if self.mended or self.broken:
            counts = {"mends": len(self.mended), "breaks": len(self.broken)}
            return ", ".join(f"{verb} {n:,}" for verb, n in counts.items() if n)
        if self.still_wrong:
            return f"alters {counted(self.still_wrong, 'mistake')}"
        return "breaks none" if self.still_right else "already obeyed"

    @property
    def basis(self) -> str:
        """What it was measured on."""
        if self.cross_validated:
            return f"{self.net}, cross-validated on {counted(self.sentences)}"
        return f"{self.net}, in {counted(self.sentences, 'test sentence')}"

    def in_words(self) -> str:
        if self.lacks_trees:
            return "Untested: the model in use has learned no trees."
        if not self.sentences:
            return f"Untested: every annotated sentence has taught {self.net} or this rule."
        if not (self.mended or self.broken):
            if self.still_wrong:
                altered = counted(self.still_wrong, "wrong parse")
                return f"With {self.basis}, it alters {altered}, and mends none."
            if self.still_right:
                altered = counted(self.still_right, "right parse")
                return f"With {self.basis}, it alters {altered}, and breaks none."
            return f"Already obeyed by {self.basis}."
        may_flatter = self.gain > 0 and not self.source_known
        caveat = " If any of them prompted the rule, that flatters it." if may_flatter else ""
        mended = counted(len(self.mended), "parse") if self.mended else "no parse"
        broken = f"{len(self.broken):,}" if self.broken else "none"
        return f"With {self.basis}, it mends {mended} and breaks {broken}.{caveat}"

    def to_dict(self) -> dict[str, int]:
        counts = {"unseen": self.sentences, "mends": len(self.mended), "breaks": len(self.broken)}
        return counts | {"source_known": self.source_known}


class UnseenParses:
    """A model's parses of the sentences that it did not learn from, under one table or another."""

    def __init__(self, model: Model, sentences: Iterable[Sentence], label: str = "") -> None:
        """A parse is right if its main subject is or, given a `label`, all its spans of that.

        With `TREE` for the label, the better of two parses is the one with more right arcs.
        """
        self._label = label
        known = (
            model.relations if label == TREE else label in ("", *map(written_label, model.labels))
        )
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

    def __len__(self) -> int:
        return len(self._sentences)

    def effect(
        self, table: Rules, tried: Sequence[Rule], sources: Set[int] = frozenset()
    ) -> Effect:
        """What becomes of the parses that the `tried` rules forbid, given the rest of the table.

        `sources` are the fingerprints of the sentences that they came from, which are left out.
        """
        now, added = table.effective, alone(table, tried).effective
        new = {place for place, key in enumerate(self._fingerprints) if key not in sources}
        if not new or not (places := sorted(self._forbidden_by(added, now) & new)):
            return Effect(len(new))
        before = self._parses(removing(now, tried), now, places)
        forbidden = sorted(self._breaking(self._index(before), added))
        places, before = [places[at] for at in forbidden], [before[at] for at in forbidden]
        after = self._parses(adding(now, added.listed).effective, now, places)
        outcomes = defaultdict[tuple[bool, bool], list[ChangedParse]](list)
        for place, old, new_parse in zip(places, before, after, strict=True):
            sentence = self._sentences[place]
            if (old.spans, old.tags, old.arcs) != (new_parse.spans, new_parse.tags, new_parse.arcs):
                outcome = self._outcome(sentence, old, new_parse)
                outcomes[outcome].append(ChangedParse(sentence, old, new_parse))
        mended, broken = outcomes[False, True], outcomes[True, False]
        still_wrong, still_right = len(outcomes[False, False]), len(outcomes[True, True])
        return Effect(len(new), mended, broken, still_wrong, still_right)

    def _parses(self, rules: Rules, now: Rules, places: Sequence[int]) -> list[Parse]:
        """The parses under the present table are known already."""
        if rules == now:
            return [self._all(now)[0][place] for place in places]
        return self._parse(rules, places)

    def _forbidden_by(self, added: Rules, now: Rules) -> set[int]:
        """The sentences in which the added rules may forbid the parse that stands without them."""
        places = self._breaking(self._all(now)[1], added)
        if not set(added.listed).isdisjoint(now.listed):
            binding, bound = self._binding(now)
            places.update(() if binding.isdisjoint(added.listed) else bound)
        return places

    def _breaking(self, index: AnalysisIndex, rules: Rules) -> set[int]:
        return set((index.breaking(rules) // 2).tolist())

    def _outcome(self, sentence: Sentence, old: Parse, new: Parse) -> tuple[bool, bool]:
        """Whether each is right or, of two trees, whether each is better than the other."""
        gold = sentence.annotation
        assert gold is not None
        if self._label == TREE:
            had, has = (len(set(gold.arcs).intersection(parse.arcs)) for parse in (old, new))
            return had > has, has > had
        labels = [label for label in gold.checked if written_label(label) == self._label]
        return is_right(gold, old, labels), is_right(gold, new, labels)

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
        winners = [each for parse in parses for each in (parse, parse.proposal or parse)]
        return AnalysisIndex(self._model.tagset, [parse.words for parse in winners], winners)

    def _parse(self, rules: Rules, places: Iterable[int]) -> list[Parse]:
        sentences, model = [self._sentences[place] for place in places], self._model.using(rules)
        tags = [s.annotation.tags for s in sentences if s.annotation and model.settings.given_tags]
        words = [sentence.words for sentence in sentences]
        level = Level.ARCS if self._label == TREE else Level.needed_for(self._label)
        return model.parse(words, tags or None, until=level)
