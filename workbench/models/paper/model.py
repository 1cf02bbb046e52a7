"""A trained parser of the paper's kind. It always marks a subject: the least bad string wins."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from workbench.core.batches import batched
from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps
from workbench.corpus.analysis import Kind
from workbench.corpus.marks import NO_MARKS, Marks
from workbench.corpus.sentence import Sentence
from workbench.corpus.spans import LabelledSpan, Span, main_subject
from workbench.corpus.tagset import START
from workbench.corpus.treebank import is_question
from workbench.grammar.lattice import Candidates, CompiledRules, Lattice
from workbench.grammar.rules import Limits, Rules, Violation
from workbench.grammar.strings import string_of
from workbench.grammar.tails import tail_tags
from workbench.lexicon.lexicon import Lexicon
from workbench.models.calibration import Calibration, as_probabilities
from workbench.models.checks import Checks
from workbench.models.model import (
    Alternative,
    Arrays,
    GivenTags,
    Level,
    Model,
    Part,
    Signs,
    Weights,
)
from workbench.models.paper.confidence import CONFIDENCE_FEATURES, confidence_features
from workbench.models.paper.limits import limit_note
from workbench.models.paper.selector import PLACEMENTS, Selector, checked_array
from workbench.models.paper.stages import candidates, head_grammar, head_lattice
from workbench.models.paper.training_set import TrainingSet
from workbench.models.parse import Parse
from workbench.models.settings import Settings, Stage
from workbench.models.tag_sources import TagSources

_BATCH = 500
_OUT_OF_SCOPE = "outside this net's scope: it seems to be a question"


@dataclass(frozen=True, eq=False)
class PaperModel(Model):
    settings: Settings
    lexicon: Lexicon
    rules: Rules
    subject_selector: Selector
    head_selector: Selector | None = None
    calibration: Calibration = Calibration(np.zeros(CONFIDENCE_FEATURES + 1))  # noqa: RUF009

    @classmethod
    def train(
        cls,
        sentences: Sequence[Sentence],
        settings: Settings,
        lexicon: Lexicon,
        rules: Rules,
        test: Sequence[Sentence] = (),
    ) -> Steps[Model]:
        from workbench.models.paper.training import train_staged

        trained = yield from train_staged(sentences, settings, lexicon, rules, test)
        probe = cls(settings, trained.probe_lexicon, rules, trained.probe)
        calibration = yield from probe._calibrate(trained.unseen)
        return cls(settings, lexicon, rules, trained.subject, trained.head, calibration)

    def fine_tune(
        self, sentences: Sequence[Sentence], settings: Settings, test: Sequence[Sentence] = ()
    ) -> Steps[Model]:
        from workbench.models.paper.training import fine_tune_staged

        start = self.subject_selector, self.head_selector
        steps = fine_tune_staged(*start, sentences, settings, self.lexicon, self.rules, test)
        subject, head = yield from steps
        return replace(self, settings=settings, subject_selector=subject, head_selector=head)

    def _calibrate(self, unseen: Sequence[Sentence]) -> Steps[Calibration]:
        features, right = [np.empty((0, CONFIDENCE_FEATURES))], list[bool]()
        for batch in batched(unseen, _BATCH):
            yield Progress("Calibrating the confidence", len(right), len(unseen))
            golds = [sentence.annotation for sentence in batch if sentence.annotation]
            tags = [gold.tags for gold in golds] if self.settings.given_tags else None
            parses, of_winners = self.winners([sentence.words for sentence in batch], tags)
            features.append(of_winners)
            right += [p.subject == gold.subject for p, gold in zip(parses, golds, strict=True)]
        return Calibration.fit(np.concatenate(features), right)

    def retagged(self, tags: TagSources, lexicon: Lexicon, rules: Rules) -> Self:
        subject = self.subject_selector.retagged(tags.new.symbols, tags.symbol_places)
        if (head := self.head_selector) is not None:
            hypertags = range(len(tags.old.fine_names), len(head.space.symbols))
            head = head.retagged(head_grammar(tags.new).symbols, [*tags.fine_places, *hypertags])
        return replace(
            self, lexicon=lexicon, rules=rules, subject_selector=subject, head_selector=head
        )

    def parse(
        self,
        sentences: Sequence[Sequence[str]],
        tags: GivenTags | None = None,
        *,
        until: Level = Level.MAIN_SUBJECT,
    ) -> list[Parse]:
        parses = []
        for done in range(0, len(sentences), _BATCH):
            batch = slice(done, done + _BATCH)
            winners, features = self.winners(sentences[batch], tags[batch] if tags else None)
            self._complete(winners, self.calibration.probabilities(features))
            parses += winners
        return parses

    def alternatives(
        self,
        parse: Parse,
        span: LabelledSpan | None = None,
        marks: Marks = NO_MARKS,
        count: int = 9,
    ) -> list[Alternative]:
        if span is not None and not span.is_main_subject:
            return []
        words = parse.words
        (options,) = self._candidates([words], [[marks.tags.get(i) for i in range(len(words))]])
        if marks.no_subject:
            return [Alternative.of(self._without_subject(words, options))][:count]
        (parses,), features = self._ranked([words], [options], marks, count)
        probabilities = self.calibration.probabilities(features)
        if len(probabilities) and probabilities[1:].sum() > 1 - probabilities[0]:
            probabilities = np.array(as_probabilities(probabilities[0], probabilities[1:]))
        probabilities = np.minimum.accumulate(probabilities)
        self._complete(parses, probabilities, marks.head)
        return list(map(Alternative.of, parses))

    def winners(
        self, sentences: Sequence[Sequence[str]], tags: GivenTags | None = None
    ) -> tuple[list[Parse], NDArray[np.float64]]:
        """The first stage alone: each sentence's best subject, and its confidence features."""
        if not all(sentences):
            raise WorkbenchError("the sentence has no words")
        ranked, features = self._ranked(sentences, self._candidates(sentences, tags), NO_MARKS, 1)
        return [parses[0] for parses in ranked], features

    def parts(self, parse: Parse, span: LabelledSpan | None = None) -> list[Part]:
        if parse.subject is None or span is not None:
            return []
        string = string_of(parse.tags, parse.subject, self.rules.limits.past)
        return self.subject_selector.parts(string)

    @property
    def has_limits(self) -> bool:
        return True

    def limit_notes(self, parse: Parse) -> list[str]:
        def unlimited() -> Span | None:
            return self._unlimited.winners([parse.words])[0][0].subject

        note = limit_note(parse, self.rules.limits, self.tagset, unlimited)
        notes = [_OUT_OF_SCOPE] if parse.kind is Kind.QUESTION else []
        return [*notes, note] if note else notes

    def violations(self, parse: Parse) -> list[Violation]:
        return self.rules.violations(self.tagset, parse.words, parse.tags, parse.spans, whole=False)

    def signs(self, sentences: Sequence[Sentence], given_tags: bool = False) -> Signs:
        training_set = TrainingSet.of_subjects(sentences, self.lexicon, self.rules, given_tags)
        examples = training_set.examples(self.subject_selector.space, training_set.sample())
        right_signs = self.subject_selector.net.right_signs(examples)
        return Signs(right_signs, len(examples) - len(training_set), len(examples))

    def weights(self, stage: Stage = Stage.SUBJECT, label: str = "") -> Weights:
        if label:
            raise WorkbenchError(f"the model has not learned the label “{label}”")
        selector = self.subject_selector if stage is Stage.SUBJECT else self.head_selector
        if selector is None:
            raise WorkbenchError("this model was trained without the head stage")
        return selector.weights()

    def using(self, rules: Rules | None = None, lexicon: Lexicon | None = None) -> Self:
        return replace(self, rules=rules or self.rules, lexicon=lexicon or self.lexicon)

    def to_arrays(self) -> Arrays:
        arrays = self.subject_selector.to_arrays(Stage.SUBJECT)
        if self.head_selector is not None:
            arrays |= self.head_selector.to_arrays(Stage.HEAD)
        return arrays | {"calibration": self.calibration.weights}

    @classmethod
    def from_arrays(
        cls, settings: Settings, lexicon: Lexicon, rules: Rules, arrays: Arrays
    ) -> Self:
        tagset, head = lexicon.tagset, None
        subject = Selector.from_arrays(settings, tagset.symbols, arrays, Stage.SUBJECT)
        if any(name.startswith(Stage.HEAD) for name in arrays):
            head = Selector.from_arrays(settings, head_grammar(tagset).symbols, arrays, Stage.HEAD)
        calibration = Calibration(checked_array(arrays, "calibration", (CONFIDENCE_FEATURES + 1,)))
        return cls(settings, lexicon, rules, subject, head, calibration)

    def _candidates(
        self, sentences: Sequence[Sequence[str]], tags: GivenTags | None
    ) -> list[Candidates]:
        options = candidates(self.lexicon, sentences, tags)
        if self.settings.given_tags:  # Such a net has never learned to choose between tags.
            return [[word[:1] for word in words] for words in options]
        return options

    def _ranked(
        self,
        sentences: Sequence[Sequence[str]],
        options: Sequence[Candidates],
        marks: Marks,
        count: int,
    ) -> tuple[list[list[Parse]], NDArray[np.float64]]:
        """Each sentence's `count` best placements, and their confidence features in order."""
        ranked: list[list[Parse]] = [[] for _ in sentences]
        margins: list[list[float]] = [[] for _ in sentences]
        questions = list(map(is_question, sentences))
        for of_questions, relaxed, grammar in self._attempts:
            waiting = [
                index
                for index, parses in enumerate(ranked)
                if not parses and questions[index] == of_questions
            ]
            if not waiting:
                continue
            words = [sentences[index] for index in waiting]
            lattice = Lattice.of(
                grammar, [options[i] for i in waiting], [marks] * len(words), words
            )
            ranking = self.subject_selector.rank(lattice, max(count, PLACEMENTS))
            strings = ranking.strings
            rows = np.flatnonzero(strings.ranks() < count)
            columns = strings.sentences, strings.spans(), ranking.gammas, ranking.margins
            for row, place, span, gamma, margin in zip(
                rows, *(column[rows].tolist() for column in columns), strict=True
            ):
                index, tags = waiting[place], strings.tags(row)
                if grammar.binds_tails and not relaxed:
                    if (tail := tail_tags(lattice, place, strings[row])) is None:
                        continue
                    tags += tail
                parse = self._parse(sentences[index], options[index], tags, tuple(span))
                parse.gamma, parse.rules_relaxed = gamma, relaxed
                ranked[index].append(parse)
                margins[index].append(margin)
        likeliest = [[tags[0] for tags in words] for words in options]
        return ranked, confidence_features(
            self.tagset,
            [parse for parses in ranked for parse in parses],
            [tags for tags, parses in zip(likeliest, ranked, strict=True) for _ in parses],
            [margin for of_sentence in margins for margin in of_sentence],
        )

    def _without_subject(self, words: Sequence[str], options: Candidates) -> Parse:
        grammar = self._grammars[is_question(words)]
        tags = tail_tags(Lattice.of(grammar, [options], words=[words]), 0, [START])
        return replace(self._parse(words, options, tags or ()), rules_relaxed=tags is None)

    def _parse(
        self,
        words: Sequence[str],
        options: Candidates,
        chosen: tuple[str, ...] = (),
        subject: Span | None = None,
    ) -> Parse:
        """A parse with the `chosen` tags, and the likeliest for the words past the string's cut."""
        tags = (*chosen, *(word[0] for word in options[len(chosen) :]))
        fine = tuple(map(self.lexicon.refine, words, tags))
        kind = Kind.DECLARATIVE if subject else Kind.NO_SUBJECT
        if subject and is_question(words):
            kind = Kind.QUESTION
        return Parse(kind, tags, fine, main_subject(subject), tuple(words), 0.0, 0.0)

    def _complete(
        self, parses: Sequence[Parse], probabilities: NDArray[np.float64], head: int | None = None
    ) -> None:
        """Add to each parse its confidence, its head unless one is given, and its warnings."""
        heads = self._heads(parses) if head is None else [head] * len(parses)
        for parse, confidence, head in zip(parses, probabilities.tolist(), heads, strict=True):
            parse.confidence, parse.spans = confidence, main_subject(parse.subject, head)
            self._checks.apply(parse)

    def _heads(self, parses: Sequence[Parse]) -> Sequence[int | None]:
        if self.head_selector is None:
            return [None] * len(parses)
        spans = [parse.subject for parse in parses if parse.subject]
        subjects = [p.fine_tags[first:end] for p, (first, end) in zip(parses, spans, strict=True)]
        ranking = self.head_selector.rank(head_lattice(self._head_grammar, subjects))
        inside = ranking.strings.spans()[ranking.winning, 0].tolist()
        return [first + place for (first, _), place in zip(spans, inside, strict=True)]

    @cached_property
    def _checks(self) -> Checks:
        return Checks(self.lexicon)

    @cached_property
    def _unlimited(self) -> Self:
        return self.using(replace(self.rules, limits=Limits(None, None, self.rules.limits.past)))

    @cached_property
    def _grammars(self) -> dict[bool, CompiledRules]:
        """The rules, by whether the sentence is a question."""
        tables = {False: self.rules, True: self.rules.for_questions}
        return {key: CompiledRules.of(self.tagset, rules) for key, rules in tables.items()}

    @cached_property
    def _attempts(self) -> list[tuple[bool, bool, CompiledRules]]:
        """The grammars to try in turn until one leaves a string.

        Each comes with whether it is for questions, and whether it relaxes the rules.
        """
        free = CompiledRules.free(self.tagset.symbols, Limits(None, None, self.rules.limits.past))
        attempts = []
        for of_questions, grammar in self._grammars.items():
            # The tail is the words past a string's cut. If the best strings' tails break a rule,
            # search whole sentences, and failing that let only the tail break it.
            for_tails = [(False, grammar.reading_to_the_end()), (True, grammar)]
            own = [(False, grammar), *(for_tails if grammar.binds_tails else []), (True, free)]
            attempts += [(of_questions, *attempt) for attempt in own]
        return attempts

    @cached_property
    def _head_grammar(self) -> CompiledRules:
        return head_grammar(self.tagset)
