"""Annotated sentences as the correct and wrong strings that a net learns from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from workbench.core.compiled import kernel
from workbench.corpus.sentence import Sentence
from workbench.grammar.lattice import CompiledRules, Lattice
from workbench.grammar.rules import Rules
from workbench.grammar.strings import PAD, Strings, string_of
from workbench.lexicon.lexicon import Lexicon
from workbench.models.paper.stages import candidates, head_grammar, head_lattice, head_string
from workbench.models.paper.tuples import Examples, TupleSpace

SAMPLED_STRINGS = 20


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """Some sentences' lattices at one stage, each with its correct string."""

    sentences: Sequence[Sentence]
    lattice: Lattice
    correct: Strings  # even where the rules, the limits or the lexicon exclude it
    known: Strings  # the same, with padding for each tag that nobody has given

    @classmethod
    def of_subjects(
        cls, sentences: Sequence[Sentence], lexicon: Lexicon, rules: Rules, given_tags: bool = False
    ) -> "TrainingSet":
        """The subject stage's set, of the declaratives among `sentences`."""
        kept = [(s, s.annotation) for s in sentences if s.annotation and s.declarative]
        given = [gold.tags for _, gold in kept] if given_tags else None
        options = candidates(lexicon, [sentence.words for sentence, _ in kept], given)
        grammar, past = CompiledRules.of(lexicon.tagset, rules), rules.limits.past
        known, correct = [], []
        for (_, gold), words in zip(kept, options, strict=True):
            filled = [tag or tags[0] for tag, tags in zip(gold.tags, words, strict=True)]
            known.append(string_of(gold.tags, gold.subject, past))
            correct.append(string_of(filled, gold.subject, past))
        return cls(
            [sentence for sentence, _ in kept],
            Lattice.of(grammar, options, words=[sentence.words for sentence, _ in kept]),
            Strings.of(grammar.symbols, correct),
            Strings.of(grammar.symbols, known),
        )

    @classmethod
    def of_heads(cls, sentences: Sequence[Sentence], lexicon: Lexicon) -> "TrainingSet":
        """The head stage's set, of the declaratives among `sentences` whose head is marked."""
        kept, subjects, written = [], [], []
        for sentence in sentences:
            gold = sentence.annotation
            if sentence.declarative and gold and gold.subject and gold.head is not None:
                given = list(zip(sentence.words, lexicon.fine_tags(sentence), strict=True))
                inside = given[slice(*gold.subject)]
                subjects.append([tag or lexicon.fine_candidates(word)[0] for word, tag in inside])
                written.append(head_string(subjects[-1], gold.head - gold.subject[0]))
                kept.append(sentence)
        grammar = head_grammar(lexicon.tagset)
        correct = Strings.of(grammar.symbols, written)
        return cls(kept, head_lattice(grammar, subjects), correct, correct)

    def __len__(self) -> int:
        return len(self.sentences)

    def is_placed(self, strings: Strings) -> NDArray[np.bool_]:
        """Whether each string has its hypertags in the right places."""
        return (strings.spans() == self.correct.spans()[strings.sentences]).all(axis=1)

    def is_correct(self, strings: Strings) -> NDArray[np.bool_]:
        return _matches(strings.rows, strings.sentences, self.known.rows, strings.opening)

    def wrong(self, strings: Strings) -> Strings:
        return strings.take(~self.is_correct(strings))

    def sample(self, seed: int = 0, count: int = SAMPLED_STRINGS) -> Strings:
        """Each sentence's correct string, then the wrong ones among `count` from its lattice."""
        return Strings.joined([self.correct, self.wrong(self.lattice.sample(count, seed))])

    def examples(self, space: TupleSpace, strings: Strings) -> Examples:
        return Examples(space.vectors(strings), self.is_correct(strings))


@kernel
def _matches(
    rows: NDArray[np.int8], sentences: NDArray[np.int64], known: NDArray[np.int8], opening: int
) -> NDArray[np.bool_]:
    """Whether each row has all that is known of its sentence's string, both hypertags included."""
    matches = np.empty(len(rows), np.bool_)
    for row in range(len(rows)):
        wanted, hypertags = known[sentences[row]], 0
        for column in range(min(len(wanted), rows.shape[1])):
            if wanted[column] != PAD and wanted[column] != rows[row, column]:
                hypertags = 0
                break
            hypertags += wanted[column] >= opening
        matches[row] = hypertags == 2
    return matches
