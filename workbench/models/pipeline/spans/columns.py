"""What is known of each word. A batch of sentences is a table with one of these columns for each.

A column holds a fact about the word, or points to another word.
"""

from enum import Enum, auto
from typing import NamedTuple

from workbench.models.pipeline.subject.feature_matrix import LANDMARKS, SIZES


class Vocabulary(Enum):
    """Names that a net lists for itself."""

    TERMS = auto()
    TAGS = auto()
    FINE_TAGS = auto()
    GLOSSES = auto()
    OUTLINES = auto()


class Column(NamedTuple):
    name: str  # as users read it
    values: Vocabulary | tuple[str, ...] = ()  # their names; none for a pointer


CHANCES = (0.02, 0.1, 0.3, 0.5, 0.8, 0.95, 0.99)
"""The least probability in each band after the first."""
CHANCE_NAMES = ("under 2%", *(f"{100 * least:g}% or more" for least in CHANCES))
SIZE_NAMES = tuple(f"{least}" if least < 4 else f"{least}+" for least in SIZES)
COUNT_NAMES = ("0", "1", "2", "3+")
_YES = ("no", "yes")
ROLES = ("none", "subject", "object")
"""What a word may be the head of."""
RELATIONS = (
    *("other", "root", "nsubj", "obj", "iobj", "obl", "nmod", "appos", "conj", "ccomp", "xcomp"),
    *("advcl", "acl", "parataxis", "compound", "case", "mark", "cop", "aux", "advmod"),
)
"""The relations of Universal Dependencies that are told apart."""
PROPOSALS = ("none proposed", "outside", "in", "head", "in a question")
"""Where a word stands. No proposal is read for a question, which that net is not made for."""
IN_PROPOSAL, PROPOSED_HEAD, IN_QUESTION = range(2, 5)

COLUMNS = {
    # From the spelling.
    "word": Column("word", Vocabulary.TERMS),
    "ending": Column("last 3 letters", Vocabulary.TERMS),
    "ending2": Column("last 2 letters", Vocabulary.TERMS),
    "ending1": Column("last letter", Vocabulary.TERMS),
    "stem": Column("first 4 letters", Vocabulary.TERMS),
    "prefix2": Column("first 2 letters", Vocabulary.TERMS),
    "prefix1": Column("first letter", Vocabulary.TERMS),
    "shape": Column("shape", Vocabulary.TERMS),
    "landmark": Column("landmark", LANDMARKS),
    # From the tag.
    "tag": Column("tag", Vocabulary.TAGS),
    "fine": Column("fine tag", Vocabulary.FINE_TAGS),
    "gloss": Column("form", Vocabulary.GLOSSES),
    "number": Column("number", ("none", "singular", "plural")),
    "start": Column("sentence start"),
    "stop": Column("sentence end"),
    # From the main subject that the structured net proposes.
    "proposal": Column("place in the proposed subject", PROPOSALS),
    "confidence": Column("proposal’s confidence", CHANCE_NAMES),
    "proposed_first": Column("proposed subject’s first word"),
    "proposed_last": Column("proposed subject’s last word"),
    # From the attachment of words to one another.
    "relation": Column("relation", ("none", *RELATIONS)),
    "left_count": Column("dependants before", COUNT_NAMES),
    "right_count": Column("dependants after", COUNT_NAMES),
    "parent": Column("governor"),
    "leftmost": Column("first dependant"),
    "leftmost2": Column("second dependant"),
    "rightmost": Column("last dependant"),
    "rightmost2": Column("last dependant but one"),
    "marker": Column("preposition or subordinator"),
    "phrase_first": Column("phrase’s first word"),
    "phrase_last": Column("phrase’s last word"),
    "phrase_from": Column("head of the phrase it begins"),
    "phrase_to": Column("head of the phrase it ends"),
    # From the decisions on clauses, as they are made.
    "verb": Column("being a clause’s verb", _YES),
    "last_verb": Column("last verb"),
    "next_verb": Column("next verb"),
    "role": Column("role", ROLES),
    "subject_chance": Column("chance as a subject", CHANCE_NAMES),
    "object_chance": Column("chance as an object", CHANCE_NAMES),
    "own_verb": Column("own verb"),
    "own_subject": Column("own subject"),
    "own_object": Column("own object"),
    "inside": Column("lying inside", ROLES),
}
NUMBERS = {name: number for number, name in enumerate(COLUMNS)}

PADDING = 3
"""Blank rows between sentences: a template may look two words past a sentence's edge."""
NOWHERE = 2
"""The blank row that stands for no word."""
