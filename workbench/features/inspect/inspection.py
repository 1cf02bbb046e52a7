"""A project's models and annotated sentences, with what has been worked out from them."""

import threading
from collections import defaultdict
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps
from workbench.features.inspect.curation import sources_of
from workbench.features.inspect.hodyne_runs import held_out, hodyne_runs
from workbench.features.inspect.rules.candidates import Candidate, find_candidates, with_exclusions
from workbench.features.inspect.rules.corpus_strings import CorpusStrings
from workbench.features.inspect.rules.effects import Effect, UnseenParses
from workbench.features.inspect.rules.examples import Listing
from workbench.features.inspect.weights.occurrences import Occurrences, search_for_input
from workbench.grammar.rule import Rule
from workbench.grammar.rule_editing import alone
from workbench.grammar.rules import Rules
from workbench.models.model import Model, Weights
from workbench.models.settings import Net, Stage
from workbench.store.model_file import load_model, shipped_model
from workbench.store.project import Project

Value = TypeVar("Value")
ModelSource: TypeAlias = int | Path | None
"""A run's id, a model file, or `None` for the shipped model."""


@dataclass(frozen=True)
class RankedCandidates:
    candidates: list[Candidate]
    set_aside: int | None  # test sentences that had no say; `None` if they cannot be told apart

    @property
    def basis(self) -> str:
        if self.set_aside is None:
            return "Ranked on all the sentences, so a test on any of them will flatter these rules."
        if not self.set_aside:
            return "Its test sentences are not in the project."
        return f"Ranked without its test sentences ({self.set_aside:,})."


class Inspection:
    """Every method may take long the first time, and is safe on any thread."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._cache: dict[str, tuple[object, Any]] = {}
        self._locks = defaultdict[str, threading.Lock](threading.Lock)

    def corpus_strings(self) -> CorpusStrings:
        project, stamp = self._project, replace(self._project.stamp, rules="")
        return self._cached(
            "corpus", stamp, lambda: CorpusStrings(project.sentences.annotated(), project.lexicon())
        )

    def model(self, source: ModelSource) -> Model:
        """The model, under the rules that it was trained with."""
        if isinstance(source, Path):
            return self._cached("file", source, lambda: load_model(source))
        with self._locks["model"]:  # Threads that read it together would each get a copy.
            return shipped_model() if source is None else self._project.runs.model(source)

    def forget_file(self) -> None:
        """Have a model file read again the next time that it is wanted."""
        self._cache.pop("file", None)

    def weights(self, source: ModelSource, stage: Stage) -> Weights:
        model = self.model(source)

        def counted() -> Weights:
            weights = model.weights(stage)
            if weights.in_correct is None and self._fits(model):
                return self.occurrences(source, stage).counted(weights)
            return weights

        return self._cached("weights", (model, stage, self._project.stamp.corpus), counted)

    def occurrences(self, source: ModelSource, stage: Stage) -> Occurrences:
        model, corpus = self._fitting(source), self.corpus_strings()
        key = model, stage, corpus
        return self._cached("occurrences", key, lambda: Occurrences(model, stage, corpus))

    def find(self, source: ModelSource, stage: Stage, name: str) -> Steps[tuple[Listing, Listing]]:
        """The correct strings that hold an input, and the wrong ones."""
        occurrences = self.occurrences(source, stage)
        if found := occurrences.of_tuple(tuple(name.split())):
            return found
        return (
            yield from search_for_input(self.model(source), self.corpus_strings().sentences, name)
        )

    def hodyne(self, preferred: ModelSource) -> ModelSource:
        """That source if it is a Hodyne, else the newest run that is, else `None`."""
        if preferred is not None and self.model(preferred).settings.net is Net.HODYNE:
            return preferred
        return next((run.id for run in hodyne_runs(self._project)), None)

    def ranking(self, source: ModelSource) -> RankedCandidates:
        model, corpus, project = self._fitting(source), self.corpus_strings(), self._project

        def rank() -> RankedCandidates:
            run = project.runs.get(source) if isinstance(source, int) else None
            tested = held_out(project, run, project.sentences.annotated()) if run else None
            if tested is None:
                return RankedCandidates(find_candidates(model, corpus), None)
            wordings = {sentence.words for sentence in tested}
            rest = [sentence for sentence in corpus.sentences if sentence.words not in wordings]
            evidence = CorpusStrings(rest, project.lexicon().without(tested))
            found = with_exclusions(find_candidates(model, evidence), corpus)
            return RankedCandidates(found, len(corpus.sentences) - len(rest))

        return self._cached("ranking", (model, corpus), rank)

    def effect(
        self, table: Rules, tried: Sequence[Rule], sources: Set[int] = frozenset()
    ) -> Effect:
        """What the `tried` rules do to the model in use, given the rest of the table.

        It is not measured on the sentences that they came from, which `sources` may add to.
        """
        project, corpus = self._project, self.corpus_strings()

        def unseen() -> UnseenParses | None:
            model = project.model(project.parsing_run)
            return UnseenParses(model, corpus.sentences) if self._fits(model) else None

        parses = self._cached("unseen", (project.parsing_run, corpus), unseen)
        sources = sources_of(project, tried) | sources
        return parses.effect(table, tried, sources) if parses else Effect(0)

    def effects(
        self, table: Rules, rules: Sequence[Rule], sources: Set[int] = frozenset()
    ) -> Steps[dict[str, Effect]]:
        """The effect of each rule by itself, by its text."""
        found: dict[str, Effect] = {}
        for done, rule in enumerate(rules):
            yield Progress("Trying the rules on unseen sentences", done, len(rules))
            found[str(rule)] = self.effect(table, [rule], sources)
        return found

    def harm(self, table: Rules, rule: Rule) -> str:
        """Why a user should think again before adding the rule, or else ""."""
        count = len(self.corpus_strings().correct.breaking(alone(table, [rule])))
        harms = [f"It contradicts {count:,} annotated sentence{'s' * (count != 1)}."] * bool(count)
        if (effect := self.effect(table, [rule])).broken:
            harms.append(effect.in_words())
        return " ".join(harms) if count or effect.gain < 0 else ""

    def _fits(self, model: Model) -> bool:
        return model.tagset.fine == self._project.tagset.fine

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
