"""The lexicon as a table."""

import fnmatch
import heapq
from collections import Counter

from workbench.corpus.folding import lower_case
from workbench.lexicon.lexicon import Lexicon, plain
from workbench.reporting.figures import Cell, Column, Table

MOST_LISTED = 500
_COLUMNS = (
    Column("Word"),
    Column(
        "Candidate tags",
        about="The tags that the parser may give the word, the likeliest first. Each has the "
        "number of times that the word was met with it, or else the reason that it is offered.",
    ),
    Column("Occurrences", 0, "In the text that the lexicon came from, and in your annotations."),
    Column("Edited"),
)


def word_table(lexicon: Lexicon, sought: str, edited_only: bool = False) -> Table:
    """The commonest words that begin with `sought`, or that fit it if it has a wildcard.

    The word itself comes first, even if the lexicon could only guess at it.
    """
    typed, sought = plain(sought.strip()), lexicon.folded(sought.strip())
    wild = "*" in sought
    known = lexicon.edited if edited_only else {*lexicon.any_case, *lexicon.listed, *lexicon.edited}
    matches = fnmatch.filter(known, sought) if wild else [w for w in known if w.startswith(sought)]
    occurrences = {word: sum(lexicon.any_case.get(word, {}).values()) for word in matches}
    words = heapq.nsmallest(MOST_LISTED, matches, key=lambda word: (-occurrences[word], word))
    if sought and not wild:
        words = list(dict.fromkeys([sought, *words]))
    # Folding loses ß and final ς, so a word is shown as it was met.
    met = (word for word in (typed, *lexicon.counts, *lexicon.edits) if not word.isascii())
    spellings = {lexicon.folded(word): lower_case(word, lexicon.language.code) for word in met}
    rows = [_row(lexicon, spellings.get(word, word), occurrences.get(word, 0)) for word in words]
    more = len(matches) > MOST_LISTED
    caption = f"The {MOST_LISTED} commonest of {len(matches):,} words." if more else ""
    return Table("Lexicon", _COLUMNS, rows, caption, [row[0] for row in rows])


def _row(lexicon: Lexicon, word: str, occurrences: int) -> tuple[Cell, ...]:
    folded, coarse = lexicon.folded(word), lexicon.tagset.coarse
    counts = Counter[str]()
    for fine, times in lexicon.any_case.get(folded, {}).items():
        counts[coarse[fine]] += times
    listed = {coarse[fine] for fine in lexicon.listed.get(folded, ())}

    def evidence(tag: str) -> str:
        if counts[tag]:
            return f"{counts[tag]:,}"
        if folded in lexicon.edited:
            return "(yours)"
        return "(word list)" if tag in listed else "(guessed)"

    tags = "   ".join(f"{tag} {evidence(tag)}" for tag in lexicon.candidates(word))
    return word, tags, occurrences, "yes" if folded in lexicon.edited else ""
