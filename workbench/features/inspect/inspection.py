"""A project's models and annotated sentences, with what has been worked out from them."""

import functools
import threading
from collections import defaultdict
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps
from workbench.core.wording import counted
from workbench.corpus.sentence import fingerprint
from workbench.corpus.spans import SUBJECT
from workbench.features.inspect.hodyne_runs import held_out, hodyne_runs
from workbench.features.inspect.rules.candidates import Candidate, find_candidates, measured
from workbench.features.inspect.rules.corpus_strings import CorpusStrings
from workbench.features.inspect.rules.effects import Effect, UnseenParses
from workbench.features.inspect.rules.english_counts import EnglishCounts
from workbench.features.inspect.rules.examples import Listing
from workbench.features.inspect.weights.occurrences import Occurrences, search_for_input
from workbench.features.inspect.weights.table import SpansOf, WeightGroup, weights_of
from workbench.grammar.binding import is_checked_for
from workbench.grammar.rule import Rule
from workbench.grammar.rule_editing import alone
from workbench.grammar.rules import Prohibition, Rules
from workbench.models.model import Model, Weights
from workbench.models.settings import Net, Stage
from workbench.services.in_use import ModelSource, has_model, model_in_use
from workbench.services.rule_sources import sources_of
from workbench.store.model_file import load_model, shipped_model
from workbench.store.project import Project

Value = TypeVar("Value")


@dataclass(frozen=True)
class RankedCandidates:
    candidates: list[Candidate]
    set_aside: int | None  # test sentences left out of the ranking; `None` if they are not known
    sources: frozenset[int]  # the fingerprints of the annotated sentences that it was ranked on

    @property
    def basis(self) -> str:
        if self.set_aside is None:
            return "Ranked on all the sentences, so a test on any of them will flatter these rules."
        if not self.set_aside:
            return "Its test sentences are not in the project."
        return (
            f"Ranked without its test sentences ({self.set_aside:,}). "
            "The advice counts conflicts with them, so a test on them flatters what is recommended."
        )


class Inspection:
    """Every method may take long the first time, and is safe on any thread."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._cache: dict[str, tuple[object, Any]] = {}
        self._locks = defaultdict[str, threading.Lock](threading.Lock)

    @property
    def english(self) -> EnglishCounts:
        return EnglishCounts(self.project.tagset, self.project.language)

    def corpus_strings(self) -> CorpusStrings:
        def read() -> CorpusStrings:
            with self.project.snapshot() as snapshot:
                return CorpusStrings(snapshot.sentences.annotated(), snapshot.lexicon())

        return self._cached("corpus", replace(self.project.stamp, rules=""), read)

    def model(self, source: ModelSource) -> Model:
        """The model, under the rules that it was trained with."""
        if isinstance(source, Path):
            return self._cached("file", source, lambda: load_model(source))
        with self._locks["model"]:  # Threads that read it together would each get a copy.
            return shipped_model() if source is None else self.project.runs.model(source)

    def forget_file(self) -> None:
        """Have a model file read again the next time that it is wanted."""
        self._cache.pop("file", None)

    def weights(self, source: ModelSource, part: WeightGroup) -> Weights:
        model = self.model(source)

        def with_counts() -> Weights:
            weights = weights_of(model, part)
            if isinstance(part, Stage) and weights.in_correct is None and self._fits(model):
                return self.occurrences(source, part).counted(weights)
            return weights

        return self._cached("weights", (model, part, self.project.stamp.corpus), with_counts)

    def occurrences(self, source: ModelSource, stage: Stage) -> Occurrences:
        model, corpus = self._fitting(source), self.corpus_strings()
        corpus = corpus.of_label(label) if (label := model.rules.label) else corpus
        key = model, stage, corpus
        return self._cached("occurrences", key, lambda: Occurrences(model, stage, corpus))

    def find(
        self, source: ModelSource, part: WeightGroup, name: str
    ) -> Steps[tuple[Listing, Listing]]:
        """The correct strings that hold an input, and the wrong ones."""
        weight = self.weights(source, part).named(name)
        if (
            isinstance(part, Stage)
            and weight.symbols
            and (listings := self.occurrences(source, part).of_tuple(weight.symbols))
        ):
            return listings
        model, label = self._fitting(source), part.label if isinstance(part, SpansOf) else ""
        corpus = self.corpus_strings()
        pairs = zip(corpus.sentences, corpus.gold, strict=True)
        checked = [sentence for sentence, gold in pairs if is_checked_for(gold, label)]
        return (yield from search_for_input(model, checked, weight, label))

    def hodyne(self, preferred: ModelSource) -> ModelSource:
        """That source if it is a Hodyne, else the newest run that is, else `None`."""
        if preferred is not None and self.model(preferred).settings.net is Net.HODYNE:
            return preferred
        return next((run.id for run in hodyne_runs(self.project)), None)

    def ranking(self, source: ModelSource) -> RankedCandidates:
        model, corpus, project = self._fitting(source), self.corpus_strings(), self.project
        limits, label = project.rules.limits, model.rules.label

        def rank() -> RankedCandidates:
            run = project.runs.get(source) if isinstance(source, int) else None
            tested = held_out(project, run, project.sentences.annotated()) if run else None
            wordings = {sentence.words for sentence in tested or ()}
            rest = [sentence for sentence in corpus.sentences if sentence.words not in wordings]
            evidence = corpus
            if tested or label:
                evidence = CorpusStrings(rest, project.lexicon().without(tested or ()), label)
            ranked = measured(find_candidates(model, evidence, self.english), corpus, limits)
            set_aside = None if tested is None else len(corpus.sentences) - len(rest)
            # Hodyne learns from no question or inversion, so all of those can test its candidates.
            sources = frozenset(fingerprint(s.words) for s in rest if s.in_scope)
            return RankedCandidates(ranked, set_aside, sources)

        return self._cached("ranking", (model, corpus, limits), rank)

    def model_in_use(self) -> Model | None:
        """`None` if the project has none whose tags its rules can name."""
        project = self.project

        def load() -> Model | None:
            if not has_model(project):
                return None
            model = model_in_use(project)
            return model if self._fits(model) else None

        return self._cached("in use", (project.parsing_run, self.corpus_strings()), load)

    def effect(
        self, table: Rules, tried: Sequence[Rule], sources: Set[int] = frozenset()
    ) -> Effect:
        """What the `tried` rules do to the model in use, given the rest of the table.

        It is not measured on the sentences that they came from, which `sources` may add to.
        """
        return self._effect(self._unseen(_scored_label(tried)), table, tried, sources)

    def effects(
        self, table: Rules, rules: Sequence[Rule], sources: Set[int] = frozenset()
    ) -> Steps[dict[str, Effect]]:
        """The effect of each rule by itself, by its text."""
        effects: dict[str, Effect] = {}
        unseen_for = functools.cache(self._unseen)
        for done, rule in enumerate(rules):
            yield Progress("Trying the rules on unseen sentences", done, len(rules))
            unseen = unseen_for(_scored_label([rule]))
            effects[str(rule)] = self._effect(unseen, table, [rule], sources, quickly=True)
        return effects

    def harm(self, table: Rules, rule: Rule) -> str:
        """Why a user should think again before adding the rule, or else ""."""
        count = len(self.corpus_strings().correct.breaking(alone(table, [rule])))
        harms = [f"It contradicts {counted(count, 'annotated sentence')}."] if count else []
        if (effect := self.effect(table, [rule])).broken:
            harms.append(effect.in_words())
        return " ".join(harms) if count or effect.gain < 0 else ""

    def _effect(
        self,
        unseen: UnseenParses | None,
        table: Rules,
        tried: Sequence[Rule],
        sources: Set[int],
        quickly: bool = False,
    ) -> Effect:
        stored, are_known = sources_of(self.project, tried)
        effect = unseen.effect(table, tried, stored | sources, quickly) if unseen else Effect(0)
        return replace(effect, source_known=are_known or bool(sources))

    def _unseen(self, label: str) -> UnseenParses | None:
        if (model := self.model_in_use()) is None:
            return None
        corpus = self.corpus_strings()
        return self._cached(
            f"unseen {label}", (model, corpus), lambda: UnseenParses(model, corpus.sentences, label)
        )

    def _fits(self, model: Model) -> bool:
        return model.tagset.fine == self.project.tagset.fine

    def _fitting(self, source: ModelSource) -> Model:
        if not self._fits(model := self.model(source)):
            raise WorkbenchError("the model has another tagset than the project; train a new one")
        return model

    def _cached(self, name: str, key: object, make: Callable[[], Value]) -> Value:
        with self._locks[name]:
            if (entry := self._cache.get(name)) is None or entry[0] != key:
                entry = self._cache[name] = key, make()
            value: Value = entry[1]
            return value


def _scored_label(rules: Sequence[Rule]) -> str:
    """The label by which the rules are judged. "" is the main subject, which `in subject` binds."""
    labels = {rule.label for rule in rules}
    is_main = len(labels) > 1 or (labels == {SUBJECT} and not isinstance(rules[0], Prohibition))
    return "" if is_main else max(labels)
