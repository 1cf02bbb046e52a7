"""Tags for the words that a string does not reach, chosen so that the rules hold there too."""

from collections.abc import Sequence

from workbench.corpus.tagset import CLOSE, OPEN, START
from workbench.grammar.bans import is_banned_at
from workbench.grammar.lattice import Lattice
from workbench.grammar.rule import CONSTITUENTS, NO_SUBJECT, PREDICATE
from workbench.grammar.strings import PAD


def tail_tags(lattice: Lattice, place: int, string: Sequence[str]) -> tuple[str, ...] | None:
    """The likeliest tags that may follow `string` to the end of the sentence in that place.

    `None` if the rules allow none. A string of the start symbol alone has no subject.
    """
    symbols, rules, by_word = lattice.grammar.symbols, lattice.grammar.constraints, lattice.by_word
    part = CONSTITUENTS.index(PREDICATE if CLOSE in string else NO_SUBJECT)
    first = lattice.offsets[place] + sum(symbol not in (START, OPEN, CLOSE) for symbol in string)
    one, two = map(symbols.index, (START, *string)[-2:])
    # By the last two symbols: the least sum of the candidates' ranks, and those candidates.
    paths: dict[tuple[int, int], tuple[int, tuple[int, ...]]] = {(one, two): (0, ())}
    for row in range(first, lattice.offsets[place + 1]):
        options = [tag for tag in lattice.options[row].tolist() if tag != PAD]
        steps = (
            (cost + rank, (one, two, tag), tags)
            for (one, two), (cost, tags) in paths.items()
            for rank, tag in enumerate(options)
        )
        paths = {}
        for cost, triple, tags in sorted(steps):
            if not (
                rules.banned[triple] or is_banned_at(rules.patterns, by_word, row, triple, part)
            ):
                paths.setdefault(triple[1:], (cost, (*tags, triple[2])))
    return tuple(symbols[tag] for tag in min(paths.values())[1]) if paths else None
