"""The lexicon as a table."""

import fnmatch
import heapq

from workbench.corpus.folding import lower_case
from workbench.lexicon.lexicon import Lexicon, plain
from workbench.reporting.figures import Cell, Column, Table

MOST_LISTED = 500
_COLUMNS = (
    Column("Word"),
    Column("Candidate tags"),
    Column("Occurrences", 0, "In the text that the lexicon came from, and in your annotations."),
    Column("Source"),
)


def word_table(lexicon: Lexicon, sought: str, edited_only: bool = False) -> Table:
    """The commonest words that begin with `sought`, or that fit it if it has a wildcard.

    The word itself comes first, even if the lexicon could only guess at it.
    """
    typed, sought = plain(sought.strip()), lexicon.folded(sought.strip())
    wild = "*" in sought
    known = lexicon.edited if edited_only else {*lexicon.any_case, *lexicon.listed, *lexicon.edited}
    found = fnmatch.filter(known, sought) if wild else [w for w in known if w.startswith(sought)]
    occurrences = {word: sum(lexicon.any_case.get(word, {}).values()) for word in found}
    words = heapq.nsmallest(MOST_LISTED, found, key=lambda word: (-occurrences[word], word))
    if sought and not wild:
        words = list(dict.fromkeys([sought, *words]))
    # Folding loses ß and final ς, so a word is shown as it was met.
    met = (word for word in (typed, *lexicon.counts, *lexicon.edits) if not word.isascii())
    spellings = {lexicon.folded(word): lower_case(word, lexicon.language.code) for word in met}
    rows = [_row(lexicon, spellings.get(word, word), occurrences.get(word, 0)) for word in words]
    more = len(found) > MOST_LISTED
    caption = f"The {MOST_LISTED} commonest of {len(found):,} words." if more else ""
    return Table("Lexicon", _COLUMNS, rows, caption, [row[0] for row in rows])


def _row(lexicon: Lexicon, word: str, occurrences: int) -> tuple[Cell, ...]:
    shares = dict.fromkeys(lexicon.candidates(word), 0.0)
    for fine, share in lexicon.likelihoods(word):
        if (tag := lexicon.tagset.coarse[fine]) in shares:
            shares[tag] += share
    sources = {
        "edited": lexicon.folded(word) in lexicon.edited,
        "counted": occurrences,
        "word list": word in lexicon.listed,
    }
    source = next((name for name, applies in sources.items() if applies), "guessed")
    return (
        word,
        "   ".join(f"{tag} {share:.0%}" for tag, share in shares.items()),
        occurrences,
        source,
    )
