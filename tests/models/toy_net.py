"""A net that always takes the commonest span of its training sentences."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from workbench.core.steps import Progress
from workbench.corpus.analysis import Kind
from workbench.corpus.spans import main_subject
from workbench.models.model import Alternative, Model, Signs, Weights
from workbench.models.parse import Parse


@dataclass(frozen=True)
class ToyModel(Model):
    settings: object
    lexicon: object
    rules: object
    span: tuple

    @classmethod
    def train(cls, sentences, settings, lexicon, rules, test=()):
        yield Progress("Counting")
        [(span, _)] = Counter(s.annotation.subject for s in sentences).most_common(1)
        return cls(settings, lexicon, rules, span)

    def parse(self, sentences, tags=None, *, until=None):
        return list(map(self._parse, sentences))

    def alternatives(self, parse, span=None, marks=None, count=9):
        return [Alternative.of(parse)]

    def _parse(self, words):
        fine = tuple(self.lexicon.fine_candidates(word)[0] for word in words)
        tags, spans = (
            tuple(map(self.tagset.coarse.get, fine)),
            main_subject(self.span, self.span[0]),
        )
        return Parse(Kind.DECLARATIVE, tags, fine, spans, tuple(words), 0.0, 1.0)

    def parts(self, parse, span=None):
        return []

    def violations(self, parse):
        return []

    def signs(self, sentences, given_tags=False):
        return Signs(0, 0, 0)

    def weights(self, stage=None, label=""):
        return Weights.of([], np.empty(0))

    def using(self, rules=None, lexicon=None):
        return replace(self, rules=rules or self.rules, lexicon=lexicon or self.lexicon)

    def to_arrays(self):
        return {"span": np.array(self.span)}

    @classmethod
    def from_arrays(cls, settings, lexicon, rules, arrays):
        return cls(settings, lexicon, rules, tuple(arrays["span"].tolist()))
