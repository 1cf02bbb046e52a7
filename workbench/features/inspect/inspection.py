"""A project's models and annotated sentences, with what has been worked out from them."""

import functools
import threading
from collections import defaultdict
from collections.abc import Callable, Sequence, Set
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, SharedSteps, Steps, finish
from workbench.core.wording import counted
from workbench.corpus.checked import TREE
from workbench.corpus.sentence import fingerprint
from workbench.corpus.spans import SUBJECT
from workbench.features.inspect.hodyne_runs import held_out, hodyne_runs
from workbench.features.inspect.rules.arc_candidates import divided, rank_arcs
from workbench.features.inspect.rules.candidates import Candidate
from workbench.features.inspect.rules.corpus_strings import CorpusStrings
from workbench.features.inspect.rules.cross_validation import (
    ENOUGH_SENTENCES,
    TrainedFold,
    cross_validate,
)
from workbench.features.inspect.rules.effects import Effect, UnseenParses
from workbench.features.inspect.rules.english_counts import EnglishCounts
from workbench.features.inspect.rules.examples import Listing
from workbench.features.inspect.rules.ranking import Ranking, measured
from workbench.features.inspect.rules.tradeoff import OnNewText, on_new_text
from workbench.features.inspect.weights.occurrences import (
    Occurrences,
    search_for_arcs,
    search_for_input,
    search_for_words,
)
from workbench.features.inspect.weights.table import (
    ArcsOf,
    SpansOf,
    WeightGroup,
    WordsOf,
    weights_of,
)
from workbench.grammar.binding import is_checked_for
from workbench.grammar.rule import ArcRule, Rule
from workbench.grammar.rule_editing import alone
from workbench.grammar.rules import Prohibition, Rules
from workbench.grammar.vocabulary import Vocabulary, written_label
from workbench.models.model import Model, Weights
from workbench.models.settings import Net, Stage
from workbench.services.in_use import (
    ModelSource,
    base_of,
    base_version,
    name_of,
    project_model,
    stored_model,
)
from workbench.services.rule_sources import sources_of
from workbench.store.model_file import load_model
from workbench.store.project import Project

Value = TypeVar("Value")

_STORED_RANKING = "ranked candidates"


@dataclass(frozen=True)
class RankedCandidates:
    candidates: list[Candidate]
    set_aside: int | None  # test sentences left out of the ranking; `None` if they are not known
    sources: frozenset[int]  # the fingerprints of the annotated sentences that it was ranked on

    @property
    def basis(self) -> str:
        if self.set_aside is None:
            return "They were ranked on all the sentences, so any test will flatter them."
        if not self.set_aside:
            return "Its test sentences are not in the project."
        return f"They were ranked without its {counted(self.set_aside, 'test sentence')}."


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

        key = replace(self.project.stamp, rules=""), base_version(self.project)
        return self._cached("corpus", key, read)

    def model(self, source: ModelSource) -> Model:
        """The model, under the rules that it was trained with."""
        if isinstance(source, Path):
            return self._cached("file", source, lambda: load_model(source))
        with self._locks["model"]:  # Threads that read it together would each get a copy.
            return stored_model(self.project, source)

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
        if isinstance(part, ArcsOf):
            return (yield from search_for_arcs(model, corpus.sentences, weight))
        if isinstance(part, WordsOf):
            return (yield from search_for_words(model, corpus.sentences, weight, part.column))
        pairs = zip(corpus.sentences, corpus.gold, strict=True)
        checked = [sentence for sentence, gold in pairs if is_checked_for(gold, label)]
        return (yield from search_for_input(model, checked, weight, label))

    def hodyne(self, preferred: ModelSource) -> ModelSource:
        """That source if it is a Hodyne, else the newest run that is, else `None`."""
        if preferred is not None and self.model(preferred).settings.net is Net.HODYNE:
            return preferred
        return next((run.id for run in hodyne_runs(self.project)), None)

    def ranking(self, source: ModelSource) -> RankedCandidates:
        model, project = self._fitting(source), self.project
        state, vocabulary = self._ranking_state(source), Vocabulary(project.tagset)

        def rank() -> RankedCandidates:
            if (stored := project.values.get(_STORED_RANKING)) and stored["state"] == state:
                candidates = [Candidate.from_dict(c, vocabulary) for c in stored["candidates"]]
                return RankedCandidates(candidates, stored["aside"], frozenset(stored["sources"]))
            corpus, label = self.corpus_strings(), model.rules.label
            run = project.runs.get(source) if isinstance(source, int) else None
            tested = held_out(project, run, project.sentences.annotated()) if run else None
            wordings = {sentence.words for sentence in tested or ()}
            rest = [sentence for sentence in corpus.sentences if sentence.words not in wordings]
            evidence = corpus
            if tested or label:
                evidence = CorpusStrings(rest, project.lexicon().without(tested or ()), label)
            ranked = Ranking(model, evidence, self.english).candidates()
            set_aside = None if tested is None else len(corpus.sentences) - len(rest)
            # Hodyne learns from no question or inversion, so all of those can test its candidates.
            sources = frozenset(fingerprint(s.words) for s in rest if s.in_scope)
            candidates = measured(ranked, corpus, project.rules.limits)
            return RankedCandidates(candidates, set_aside, sources)

        return self._cached("ranking", (model, state), rank)

    def arc_ranking(self) -> Steps[RankedCandidates]:
        """The candidates of a Hodyne that is trained here, on the checked arcs and their rivals."""
        corpus, model, english = self.corpus_strings(), self.model_in_use(), self.english
        vocabulary = Vocabulary(corpus.tagset)

        def rank() -> Steps[RankedCandidates]:
            training, tested = divided(corpus.sentences)
            candidates = yield from rank_arcs(training, model, english, corpus.correct, vocabulary)
            sources = frozenset(fingerprint(sentence.words) for sentence in training)
            return RankedCandidates(candidates, len(tested), sources)

        shared = self._cached("arc ranking", (corpus, model), lambda: SharedSteps(rank))
        return (yield from shared.result())

    def store_ranking(self, run: int) -> None:
        """Keep the run's candidates in the project until its sentences change.

        The sample has them, so that it shows them before any kernel has compiled.
        """
        ranking = self.ranking(run)
        stored = {
            "state": self._ranking_state(run),
            "candidates": [each.to_dict() for each in ranking.candidates],
            "aside": ranking.set_aside,
            "sources": sorted(ranking.sources),
        }
        self.project.values.put(_STORED_RANKING, stored)

    def on_new_text(self, source: ModelSource) -> Steps[OnNewText]:
        """What the candidates of a Hodyne like this one do to sentences that they never saw."""
        folds, english = self._folds(source), self.english

        def estimate() -> Steps[OnNewText]:
            return (yield from on_new_text((yield from folds.result()), english))

        return (yield from self._cached("new text", folds, lambda: SharedSteps(estimate)).result())

    def model_in_use(self) -> Model | None:
        """`None` if the project has none whose tags its rules can name."""
        return self._parser(self.project.parsing_run)

    def effect(
        self, net: ModelSource, table: Rules, tried: Sequence[Rule], sources: Set[int] = frozenset()
    ) -> Steps[Effect]:
        """What the `tried` rules do to that net, given the rest of the table.

        The sentences that they came from, which `sources` may add to, are left out. If they are
        most of the corpus, as those behind a candidate are, cross-validation keeps them.
        Rules on arcs are tried on the model in use if that net has no trees.
        """
        label = _scored_label(tried)
        if label == TREE and not self._has_trees(net):
            net = self.project.parsing_run
            if not self._has_trees(net):
                return Effect(0, lacks_trees=True)
        name = name_of(self.project, net)
        stored, are_known = sources_of(self.project, tried)
        left_out, are_known = stored | sources, are_known or bool(sources)
        parts, cross_validated = yield from self._unseen(net, label)
        if cross_validated and 2 * len(left_out) > sum(map(len, parts)):
            left_out, are_known = frozenset(), False
        return replace(
            Effect.pooled([part.effect(table, tried, left_out) for part in parts]),
            source_known=are_known,
            net=f"the {name}" if (base := base_of(self.project)) and name == base.name else name,
            cross_validated=cross_validated,
        )

    def effects(
        self, net: ModelSource, table: Rules, rules: Sequence[Rule], sources: Set[int] = frozenset()
    ) -> Steps[dict[str, Effect]]:
        """The effect of each rule by itself, by its text."""
        effects: dict[str, Effect] = {}
        for done, rule in enumerate(rules):
            yield Progress("Trying the rules on unseen sentences", done, len(rules))
            effects[str(rule)] = yield from self.effect(net, table, [rule], sources)
        return effects

    def harm(self, table: Rules, rule: Rule) -> str:
        """Why a user should think again before adding the rule, or else ""."""
        count = len(self.corpus_strings().correct.breaking(alone(table, [rule])))
        harms = [f"It contradicts {counted(count, 'annotated sentence')}."] if count else []
        if (effect := finish(self.effect(self.project.parsing_run, table, [rule]))).broken:
            harms.append(effect.in_words())
        return " ".join(harms) if count or effect.gain < 0 else ""

    def _ranking_state(self, source: ModelSource) -> str:
        """All that a ranking depends on, besides the net's weights."""
        stamp, limits = replace(self.project.stamp, rules=""), self.project.rules.limits
        return repr((source or base_version(self.project) or None, astuple(stamp), astuple(limits)))

    def _parser(self, source: ModelSource) -> Model | None:
        """The model as the project parses with it. `None` if the rules cannot name its tags."""
        if source is None and not base_of(self.project):
            return None

        def load() -> Model | None:
            model = project_model(self.project, source)
            return model if self._fits(model) else None

        key = self.model(source), self.corpus_strings()
        return self._cached(f"parser {self._role(source)}", key, load)

    def _has_trees(self, source: ModelSource) -> bool:
        return bool((model := self._parser(source)) and model.relations)

    def _unseen(self, source: ModelSource, label: str) -> Steps[tuple[list[UnseenParses], bool]]:
        """The parses that rules are tried on, and whether they come from cross-validation."""
        if (model := self._parser(source)) is None:
            return [], False
        corpus = self.corpus_strings()
        sentences, name = corpus.sentences, f"{self._role(source)} {label}"
        unseen = self._cached(
            f"unseen {name}", (model, corpus), lambda: UnseenParses(model, sentences, label)
        )
        # The structured net takes too long to train five times, and may have learned from more.
        is_quick = not model.settings.net.whole_sentence
        are_few = len(unseen) < min(ENOUGH_SENTENCES, len(sentences) / 2)
        if not (is_quick and are_few and label == written_label(model.settings.label)):
            return [unseen], False
        folds = yield from (shared := self._folds(source)).result()
        parts = self._cached(
            f"unseen in folds {name}",
            shared,
            lambda: [UnseenParses(fold.model, fold.test, label) for fold in folds],
        )
        return (parts, True) if parts else ([unseen], False)

    def _folds(self, source: ModelSource) -> SharedSteps[list[TrainedFold]]:
        model, corpus = self._fitting(source), self.corpus_strings()
        work = functools.partial(cross_validate, model, corpus.sentences, corpus.lexicon)
        return self._cached(
            f"folds {model.settings.net}", (model, corpus), lambda: SharedSteps(work)
        )

    def _role(self, source: ModelSource) -> str:
        """The model in use and the inspected one are wanted in turn, so they are cached apart."""
        return "in use" if source == self.project.parsing_run else "inspected"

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
    if all(isinstance(rule, ArcRule) for rule in rules):
        return TREE
    labels = {rule.label for rule in rules}
    is_main = len(labels) > 1 or (labels == {SUBJECT} and not isinstance(rules[0], Prohibition))
    return "" if is_main else max(labels)
