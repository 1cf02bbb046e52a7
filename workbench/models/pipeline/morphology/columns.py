"""What this stage's templates may name, beside all that the earlier stages put in the table."""

import numpy as np

from workbench.corpus.tagset import UNIVERSAL_TAGS
from workbench.models.linear.templates import SIZE_NAMES, Attribute, NameList
from workbench.models.linear.word_table import (
    NOWHERE,
    Columns,
    Indices,
    Pointer,
    TableSchema,
    WordTable,
)
from workbench.models.pipeline.morphology.readings import SIGHTINGS
from workbench.models.pipeline.spans import columns as earlier

UPOS = tuple(sorted(UNIVERSAL_TAGS))
UPOS_NUMBERS = {name: number for number, name in enumerate(("none", *UPOS))}
CASINGS = ("small letters", "a capital, like the word", "a capital, unlike the word", "capitals")
FAMILIARITY = ("unknown", "a word", "a lemma of another UPOS", "a lemma")
_YES = ("no", "yes")

_COLUMNS: Columns = {
    "suffix4": Attribute("last 4 letters", NameList.ENDINGS),
    "suffix5": Attribute("last 5 letters", NameList.ENDINGS),
    # In a word with several suffixes, these hold the earlier ones.
    "inner2": Attribute("3 letters before the last 2", NameList.ENDINGS),
    "inner3": Attribute("3 letters before the last 3", NameList.ENDINGS),
    "inner5": Attribute("3 letters before the last 5", NameList.ENDINGS),
    "listed": Attribute("being in the dictionary in small letters", _YES),
    "usual_upos": Attribute("usual UPOS", tuple(UPOS_NUMBERS)),
    "spelled_upos": Attribute("usual UPOS in this letter case", tuple(UPOS_NUMBERS)),
    "subject": Pointer("subject"),
    "auxiliary": Pointer("auxiliary"),
    # From the decisions of this stage, as they are made.
    "upos": Attribute("UPOS", tuple(UPOS_NUMBERS)),
    "dictionary_edit": Attribute("edit in the dictionary", NameList.EDITS),
    "feats": Attribute("features", NameList.BUNDLES),
    # These hold values of the one feature that is being decided.
    "usual": Attribute("usual value", NameList.VALUES),
    "second": Attribute("second value", NameList.VALUES),
    "lemma_value": Attribute("lemma’s usual value", NameList.VALUES),
}
AGREEING = {
    "parent": "governor",
    "subject": "subject",
    "leftmost": "first dependant",
    "previous": "previous word",
    "next": "next word",
}
"""The words with which a bundle's agreement is measured."""
BUNDLE_SLOTS = {
    "bundle": Attribute("features", NameList.BUNDLES),
    "bundle_seen": Attribute("seen with the word:", SIGHTINGS),
    "rank": Attribute("rank", ("1", "2", "3", "4", "5", "6")),
    **{
        f"with_{name}": Attribute(f"beside the {label}:", NameList.AGREEMENTS, structural=True)
        for name, label in AGREEING.items()
    },
}
LEMMA_SLOTS = {
    "edit": Attribute("edit", NameList.EDITS),
    "casing": Attribute("with", CASINGS),
    "seen": Attribute("seen with the word:", SIGHTINGS),
    "seen_alike": Attribute("seen with these features:", _YES),
    "familiar": Attribute("in training it is", FAMILIARITY),
    "suggested": Attribute("suggested by the dictionary:", _YES),
    "headword": Attribute("a lemma of the dictionary:", _YES),
    "length": Attribute("letters", SIZE_NAMES),
}
SCHEMA = TableSchema(
    {**earlier.SCHEMA.columns, **_COLUMNS}, earlier.SCHEMA.measures, BUNDLE_SLOTS | LEMMA_SLOTS
)


def widened(table: WordTable) -> WordTable:
    """A copy of the earlier stages' table, with this stage's columns and its pointers filled in."""
    wide = WordTable(SCHEMA.columns, table.lengths.tolist())
    wide.cells[: len(table.cells)] = table.cells
    rows, parents = wide.rows, wide["parent"]
    relations = wide["relation"][rows]

    def having(*names: str) -> Indices:
        return rows[np.isin(relations, [earlier.RELATIONS.index(name) + 1 for name in names])]

    for column, dependants in ("subject", having("nsubj")), ("auxiliary", having("aux", "cop")):
        wide[column][parents[dependants]] = dependants  # Of several, the last is kept.
        wide[column][NOWHERE] = NOWHERE
    # A conjunct shares the subject of the first, and an auxiliary that of its verb.
    for heirs in having("conj"), having("aux", "cop"):
        lacking = heirs[wide["subject"][heirs] == NOWHERE]
        wide["subject"][lacking] = wide["subject"][parents[lacking]]
    return wide
