"""From lists of words to the arrays that the lattice reads."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from workbench.core.errors import WorkbenchError
from workbench.corpus.sentence import MAX_WORDS
from workbench.grammar.rules import Rules
from workbench.lexicon.lexicon import Lexicon
from workbench.models.pipeline.subject import tagger
from workbench.models.pipeline.subject.decoder import (
    FREE,
    LatticeBatch,
    word_rows,
)
from workbench.models.pipeline.subject.feature_matrix import describe_sentences
from workbench.models.pipeline.subject.net import StructuredNet
from workbench.models.pipeline.subject.states import local_bans, rule_arrays
from workbench.models.pipeline.subject.words import Describer, WordRows, tag_numbers


class Batcher:
    def __init__(self, net: StructuredNet, lexicon: Lexicon, rules: Rules) -> None:
        self._net, self._lexicon, tagset = net, lexicon, lexicon.tagset
        self._grammar, self._local_bans = rule_arrays(tagset, Rules()), local_bans(tagset, rules)
        self._rows = WordRows(Describer(lexicon), net.term_numbers)
        self._tag_numbers = tag_numbers(tagset)

    def matrix(
        self, sentences: Sequence[Sequence[str]], given: Sequence[Mapping[int, str | None]]
    ) -> tuple[NDArray[np.uint16], NDArray[np.int64]]:
        """The words' own features, and each sentence's first row and last + 1."""
        if not all(sentences):
            raise WorkbenchError("the sentence has no words")
        if (longest := max(map(len, sentences))) > MAX_WORDS:
            raise WorkbenchError(f"a sentence has {longest:,} words; the limit is {MAX_WORDS:,}")
        rows, bounds = self._rows.matrix(sentences)
        if marked := list(self._marked(sentences, bounds, given)):
            places, tags, _ = zip(*marked, strict=True)
            tagger.add_given_tags(rows, np.array(places, np.int64), np.array(tags, np.int64))
        return rows, bounds

    def _marked(
        self,
        sentences: Sequence[Sequence[str]],
        bounds: NDArray[np.int64],
        given: Sequence[Mapping[int, str | None]],
    ) -> Iterable[tuple[int, int, bool]]:
        """For each given tag: its row, a fine tag that fits it, and whether no other does."""
        for words, first, tags in zip(sentences, bounds[:, 0].tolist(), given, strict=False):
            for word, tag in tags.items():
                if tag is not None and 0 <= word < len(words):
                    if tag not in self._lexicon.tagset.coarse:
                        raise WorkbenchError(f"{tag} is no tag of the model's tagset")
                    exact = tag in self._tag_numbers
                    fine = tag if exact else self._lexicon.refine(words[word], tag)
                    yield first + word, self._tag_numbers[fine], exact

    def batch(
        self, sentences: Sequence[Sequence[str]], given: Sequence[Mapping[int, str | None]]
    ) -> LatticeBatch:
        """The sentences with their tags scored. A `given` tag is its word's only choice."""
        grammar, (rows, bounds) = self._grammar, self.matrix(sentences, given)
        # The lexicon's likeliest tags describe the surroundings first, and then the guesses do.
        describe_sentences(rows, bounds, grammar.landmarks)
        layer, unsure = self._net.layers["tag"], tagger.ambiguous_rows(rows)
        totals = layer.scores(layer.inputs(rows, unsure), *tagger.candidates(rows, unsure))
        scores = tagger.guess_tags(rows, unsure, totals)
        describe_sentences(rows, bounds, grammar.landmarks)
        inputs = self._net.layers["role"].inputs(rows, word_rows(rows))
        bans = self._local_bans.by_word(sentences, bounds[:, 0].tolist(), len(rows))
        batch = LatticeBatch(
            rows, bounds, scores, inputs, np.full((len(bounds), 3), FREE, np.int64), bans
        )
        if marked := list(self._marked(sentences, bounds, given)):
            tagger.keep_tags(
                rows, batch.tag_scores, grammar.symbols, *map(np.array, zip(*marked, strict=True))
            )
        return batch
