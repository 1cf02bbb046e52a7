"""A model's parses of the annotated sentences under any rules."""

import functools

from workbench.core.batches import batched
from workbench.core.steps import Progress, Steps
from workbench.features.inspect.rules.corpus_strings import CorpusStrings
from workbench.grammar.rule_editing import effective
from workbench.grammar.rules import Rules
from workbench.models.model import Model
from workbench.models.parse import Parse

_BATCH = 1_000


class Reparser:
    def __init__(self, model: Model, corpus: CorpusStrings) -> None:
        self._model, self._corpus = model, corpus
        finds_no_subject = model.settings.net.whole_sentence
        self._count = len(corpus.sentences) if finds_no_subject else corpus.declaratives
        # Kept by the batch, so that work that was stopped half way is not lost.
        self._parsed = functools.lru_cache(maxsize=3 * (self._count // _BATCH + 1))(self._parse)

    def under(self, rules: Rules) -> Steps[list[Parse]]:
        """The parses, in the order of the corpus's sentences."""
        rules, parses = effective(rules), list[Parse]()
        for places in batched(range(self._count), _BATCH):
            yield Progress("Parsing the annotated sentences", len(parses), self._count)
            parses += self._parsed(rules, tuple(places))
        return parses

    def _parse(self, rules: Rules, places: tuple[int, ...]) -> list[Parse]:
        model, corpus = self._model, self._corpus
        tags = [corpus.gold[place].tags for place in places] if model.settings.given_tags else None
        return model.using(rules).parse_all([corpus.sentences[p].words for p in places], tags)
