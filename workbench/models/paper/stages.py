"""What each stage reads: its symbols, and its lattice of a sentence."""

from collections.abc import Sequence

from workbench.corpus.tagset import CLOSE, CLOSE_HEAD, OPEN, OPEN_HEAD, Tagset
from workbench.grammar.lattice import Candidates, CompiledRules, Lattice
from workbench.grammar.rules import Limits
from workbench.lexicon.lexicon import Lexicon

HEAD_LIMITS = Limits(pre_subject=None, subject=1, past=3)


def candidates(
    lexicon: Lexicon,
    sentences: Sequence[Sequence[str]],
    given: Sequence[Sequence[str | None]] | None = None,
) -> list[Candidates]:
    """Each word's tags: the one that is given, or else the lexicon's."""
    looked_up = {word: lexicon.candidates(word) for word in set[str]().union(*sentences)}
    if given is None:
        return [[looked_up[word] for word in words] for words in sentences]
    return [
        [(tag,) if tag else looked_up[word] for word, tag in zip(words, tags, strict=True)]
        for words, tags in zip(sentences, given, strict=True)
    ]


def head_grammar(tagset: Tagset) -> CompiledRules:
    """A head string is the subject in fine tags: [ is its start symbol, and ] its last word."""
    return CompiledRules.free((*tagset.fine_names, CLOSE, OPEN, OPEN_HEAD, CLOSE_HEAD), HEAD_LIMITS)


def head_lattice(grammar: CompiledRules, subjects: Sequence[Sequence[str]]) -> Lattice:
    """Every placement of the head in each subject, which is given as its fine tags."""
    lattice = Lattice.of(grammar, [[(tag,) for tag in (*tags, CLOSE)] for tags in subjects])
    lattice.marked[:, 1] -= 1  # ] cannot be the head
    return lattice


def head_string(tags: Sequence[str], head: int) -> tuple[str, ...]:
    rest = (*tags[head + 1 :], CLOSE)[: HEAD_LIMITS.past]
    return (OPEN, *tags[:head], OPEN_HEAD, tags[head], CLOSE_HEAD, *rest)
