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
from workbench.grammar.rule_editing import Rule, acting, adding, removing, table_of
from workbench.grammar.rules import Rules
from workbench.models.parse import Parse


class Preview:
    """The table with the `tried` rules against the table without them."""

    def __init__(self, corpus_strings: CorpusStrings, table: Rules, tried: Sequence[Rule]) -> None:
        tried = [replace(rule, enabled=True) for rule in tried]
        self._corpus_strings, self._alone = corpus_strings, table_of(tried, table.limits)
        self._before, self._after = acting(removing(table, tried)), acting(adding(table, tried))
        self._counts = had, has = (
            corpus_strings.counts(self._before),
            corpus_strings.counts(self._after),
        )
        self.strings = float((had - has).sum())  # pruned, in all
        self.median = (float(np.median(had)), float(np.median(has))) if len(had) else (0, 0)
        self.share = corpus_strings.share_pruned(self._before, self._after)
        self.excluded = conflicts(corpus_strings, tried, "Excluded")
        self.pruned = self._pruned()

    def parses(self, reparser: Reparser) -> Steps[tuple[Listing, Listing]]:
        """Those that the rules fix, and those that they break."""
        corpus_strings = self._corpus_strings
        old = yield from reparser.under(self._before)
        new = yield from reparser.under(self._after)

        def row(place: int) -> list[Example]:
            words = corpus_strings.sentences[place].words
            earlier = Example.of(words, old[place], "Without").breaking(
                self._alone, corpus_strings.tagset
            )
            return [earlier, Example.of(words, new[place], "With")]

        def turned(title: str, right: list[Parse], wrong: list[Parse], how: str) -> Listing:
            subjects = enumerate(zip(corpus_strings.gold, right, wrong, strict=False))
            places = [p for p, (gold, a, b) in subjects if a.subject == gold.subject != b.subject]
            note = f"{'Subjects that' if places else 'No subjects'} go from {how}."
            return Listing.of(title, corpus_strings.sentences, places, row, note)

        return turned("Fixed", new, old, "wrong to right"), turned(
            "Broken", old, new, "right to wrong"
        )

    def _pruned(self) -> Listing:
        corpus_strings, (had, has) = self._corpus_strings, self._counts
        lattice, places = corpus_strings.lattice(self._before), np.flatnonzero(has < had).tolist()

        def row(place: int) -> list[Example]:
            sentence, own = corpus_strings.sentences[place], one_sentence(lattice, place)
            examples = pruned_examples(own, sentence, self._alone, corpus_strings.tagset)
            example = next(examples, Example(sentence.words, (), None))
            caption = (
                f"{count_text(had[place] - has[place])} of {count_text(had[place])} strings pruned"
            )
            return [replace(example, caption=caption)]

        note = "One pruned string of each sentence that loses some."
        if not places:
            note = "No string is pruned that the other rules and the limits allow."
        return Listing.of("Pruned", corpus_strings.sentences, places, row, note)
