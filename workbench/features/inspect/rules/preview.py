"""What some rules would do to the annotated sentences, given the rest of the table."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.features.inspect.rules.conflicts import conflicts
from workbench.features.inspect.rules.corpus_strings import CorpusStrings
from workbench.features.inspect.rules.effects import Effect
from workbench.features.inspect.rules.examples import (
    Example,
    Listing,
    count_text,
    pruned_examples,
    rebracketed,
)
from workbench.grammar.rule import Rule
from workbench.grammar.rule_editing import adding, alone, removing
from workbench.grammar.rules import Rules
from workbench.services.changed_parse import ChangedParse


class Preview:
    """The table with the `tried` rules against the table without them."""

    def __init__(self, corpus: CorpusStrings, table: Rules, tried: Sequence[Rule]) -> None:
        self._alone = alone(table, tried)
        self.is_on_arcs = not self._alone.on_strings
        self.prunes = corpus.prunes(self._alone)
        self.excluded = conflicts(corpus, self._alone)
        self._corpus = corpus = corpus.about(self._alone)
        self._before = removing(table, tried).effective.for_label(corpus.label)
        after = adding(table, self._alone.listed).effective.for_label(corpus.label)
        self._counts = had, has = corpus.counts(self._before), corpus.counts(after)
        self.median = (float(np.median(had)), float(np.median(has))) if len(had) else (0, 0)
        self.pruned = self._pruned()

    def parses(self, effect: Effect) -> tuple[Listing, Listing]:
        """The parses that the rules mend, and those that they break."""

        def listing(title: str, changes: Sequence[ChangedParse], how: str) -> Listing:
            def row(place: int) -> list[Example]:
                sentence, before, after = changes[place]
                without = Example.of(sentence.words, before, "Without")
                without = without.with_violations(self._alone, self._corpus.tagset)
                with_rules = Example.of(sentence.words, after, "With")
                drawn = {*without.arcs_drawn, *(a.word for a in {*before.arcs} - {*after.arcs})}
                return [
                    replace(example, labels=without.labels, arcs_drawn=drawn)
                    for example in (without, with_rules)
                ]

            note = f"{'Parses that go' if changes else 'No parse goes'} from {how}."
            return Listing(title, [change.sentence.id for change in changes], row, note)

        up, down = "wrong to right", "right to wrong"
        if self.is_on_arcs:
            up, down = "a worse tree to a better one", "a better tree to a worse one"
        return listing("Mended", effect.mended, up), listing("Broken", effect.broken, down)

    def _pruned(self) -> Listing:
        corpus, (had, has) = self._corpus, self._counts
        rules = self._alone.for_label(corpus.label)
        lattice, places = corpus.lattice(self._before), np.flatnonzero(has < had).tolist()

        def row(place: int) -> list[Example]:
            sentence, own = corpus.sentences[place], lattice.of_sentence(place)
            examples = pruned_examples(own, sentence, rules, corpus.tagset)
            lost, total = count_text(had[place] - has[place]), count_text(had[place])
            moved = rebracketed(sentence, rules, self._before, corpus.tagset)
            example = next(itertools.chain(examples, moved), Example(sentence.words, ()))
            return [replace(example, caption=f"{lost} of {total} strings pruned")]

        note = "" if places else "No string is pruned that the other rules and the limits allow."
        return Listing.of("Pruned", corpus.sentences, places, row, note)
