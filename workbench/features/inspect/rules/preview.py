"""What some rules would do to the annotated sentences, given the rest of the table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.core.steps import Steps
from workbench.features.inspect.rules.conflicts import conflicts
from workbench.features.inspect.rules.corpus_strings import CorpusStrings
from workbench.features.inspect.rules.examples import (
    Example,
    Listing,
    count_text,
    one_sentence,
    pruned_examples,
)
from workbench.features.inspect.rules.reparsing import Reparser
from workbench.grammar.rule_editing import Rule, adding, effective, removing, table_of
from workbench.grammar.rules import Rules
from workbench.models.parse import Parse


class Preview:
    """The table with the `tried` rules against the table without them."""

    def __init__(self, corpus: CorpusStrings, table: Rules, tried: Sequence[Rule]) -> None:
        tried = [replace(rule, enabled=True) for rule in tried]
        self._corpus, self._alone = corpus, table_of(tried, table.limits)
        self._before = effective(removing(table, tried))
        self._after = effective(adding(table, tried))
        self._counts = had, has = corpus.counts(self._before), corpus.counts(self._after)
        self.strings = float((had - has).sum())  # pruned, in all
        self.median = (float(np.median(had)), float(np.median(has))) if len(had) else (0, 0)
        self.share = corpus.share_pruned(self._before, self._after)
        self.excluded = conflicts(corpus, tried, "Excluded")
        self.pruned = self._pruned()

    def parses(self, reparser: Reparser) -> Steps[tuple[Listing, Listing]]:
        """The parses that the rules fix, and those that they break."""
        corpus = self._corpus
        old = yield from reparser.under(self._before)
        new = yield from reparser.under(self._after)

        def row(place: int) -> list[Example]:
            words = corpus.sentences[place].words
            earlier = Example.of(words, old[place], "Without").with_violations(
                self._alone, corpus.tagset
            )
            return [earlier, Example.of(words, new[place], "With")]

        def turned(title: str, right: list[Parse], wrong: list[Parse], how: str) -> Listing:
            subjects = enumerate(zip(corpus.gold, right, wrong, strict=False))
            places = [p for p, (gold, a, b) in subjects if a.subject == gold.subject != b.subject]
            note = f"{'Subjects that' if places else 'No subjects'} go from {how}."
            return Listing.of(title, corpus.sentences, places, row, note)

        fixed = turned("Fixed", new, old, "wrong to right")
        return fixed, turned("Broken", old, new, "right to wrong")

    def _pruned(self) -> Listing:
        corpus, (had, has) = self._corpus, self._counts
        lattice, places = corpus.lattice(self._before), np.flatnonzero(has < had).tolist()

        def row(place: int) -> list[Example]:
            sentence, own = corpus.sentences[place], one_sentence(lattice, place)
            examples = pruned_examples(own, sentence, self._alone, corpus.tagset)
            example = next(examples, Example(sentence.words, (), None))
            caption = (
                f"{count_text(had[place] - has[place])} of {count_text(had[place])} strings pruned"
            )
            return [replace(example, caption=caption)]

        note = "One pruned string of each sentence that loses some."
        if not places:
            note = "No string is pruned that the other rules and the limits allow."
        return Listing.of("Pruned", corpus.sentences, places, row, note)
