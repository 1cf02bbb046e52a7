"""What the templates of the spans may name: the columns of the word table, and its measures."""

from workbench.models.linear import word_table
from workbench.models.linear.templates import COUNT_NAMES, Attribute, NameList
from workbench.models.linear.word_table import Columns, PairMeasure, Pointer, TableSchema, counter
from workbench.models.pipeline.subject import feature_matrix as marks

BANDS = (0.02, 0.1, 0.3, 0.5, 0.8, 0.95, 0.99)
"""The least probability in each band after the first."""
_BAND_NAMES = ("under 2%", *(f"{100 * least:g}% or more" for least in BANDS))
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

COLUMNS: Columns = {
    # From the spelling.
    **marks.SPELLING_ATTRIBUTES,
    "prefix4": Attribute("first 4 letters", NameList.TERMS),
    "landmark": Attribute("landmark", marks.LANDMARKS),
    # From the tag.
    "tag": Attribute("tag", NameList.TAGS),
    "fine": Attribute("fine tag", NameList.FINE_TAGS),
    "gloss": Attribute("form", NameList.GLOSSES),
    "number": Attribute("number", ("none", "singular", "plural")),
    **word_table.EDGES,
    # From the main subject that the structured net proposes.
    "proposal": Attribute("place in the proposed subject", PROPOSALS, structural=True),
    "confidence": Attribute("proposal’s confidence", _BAND_NAMES, structural=True),
    "proposed_first": Pointer("proposed subject’s first word"),
    "proposed_last": Pointer("proposed subject’s last word"),
    # From the attachment of words to one another.
    "relation": Attribute("relation", ("none", *RELATIONS), structural=True),
    "left_count": Attribute("dependants before", COUNT_NAMES, structural=True),
    "right_count": Attribute("dependants after", COUNT_NAMES, structural=True),
    "parent": Pointer("governor"),
    "below": Pointer("phrase before"),  # on the stack, while the word waits for its governor
    "leftmost": Pointer("first dependant"),
    "leftmost2": Pointer("second dependant"),
    "rightmost": Pointer("last dependant"),
    "rightmost2": Pointer("last dependant but one"),
    "marker": Pointer("preposition or subordinator"),
    "phrase_first": Pointer("phrase’s first word"),
    "phrase_last": Pointer("phrase’s last word"),
    "phrase_from": Pointer("head of the phrase it begins"),
    "phrase_to": Pointer("head of the phrase it ends"),
    # From the decisions on clauses, as they are made.
    "verb": Attribute("being a clause’s verb", _YES, structural=True),
    "last_verb": Pointer("last verb"),
    "next_verb": Pointer("next verb"),
    "role": Attribute("role", ROLES),
    "subject_probability": Attribute("probability as a subject", _BAND_NAMES),
    "object_probability": Attribute("probability as an object", _BAND_NAMES),
    "own_verb": Pointer("own verb"),
    "own_subject": Pointer("own subject"),
    "own_object": Pointer("own object"),
    "inside": Attribute("lying inside", ROLES, structural=True),
    # From the tree, which also takes the place of the attachment in the columns above.
    "deprel": Attribute("relation", NameList.RELATIONS, structural=True),
    "attached": Pointer("governor in the first attachment"),
    "backwards": Pointer("governor when reading backwards"),
    "favoured": Pointer("governor by the two words alone"),
}
NUMBERS = {name: number for number, name in enumerate(COLUMNS)}

_PHRASES, _CLAUSES = Attribute("phrases", marks.AHEAD), Attribute("clauses", marks.AHEAD)
_KINSHIP = Attribute("kinship", word_table.KINSHIPS, structural=True)
_STRAYS = Attribute("words attached elsewhere", COUNT_NAMES, structural=True)
_BRACKETS = Attribute("brackets", ("paired", "opened", "closed"))
_MEASURES = {
    **word_table.POSITIONS,
    "phrases": PairMeasure(_PHRASES, word_table.OUTLINE, "landmark", marks.PHRASE_LANDMARKS),
    "clauses": PairMeasure(_CLAUSES, word_table.OUTLINE, "landmark", marks.CLAUSE_LANDMARKS),
    "verbs": counter("verbs", "verb", 1),
    "subjects": counter("subjects", "role", ROLES.index("subject")),
    "objects": counter("objects", "role", ROLES.index("object")),
    "commas": counter("commas", "landmark", marks.COMMA),
    "quotes": counter("quotes", "landmark", marks.QUOTE),
    "nominals": counter("nominals", "landmark", marks.NOMINAL),
    "kinship": PairMeasure(_KINSHIP, word_table.KINSHIP, "parent"),
    "strays": PairMeasure(_STRAYS, word_table.STRAYS, "parent"),
    "brackets": PairMeasure(
        _BRACKETS, word_table.BALANCE, "landmark", marks.OPENING_BRACKET, marks.CLOSING_BRACKET
    ),
}
_VALUE_SLOTS = {
    "label": Attribute("label", ROLES),
    "probability": Attribute("probability", _BAND_NAMES),
    "likeliest": Attribute("likeliest relation", NameList.RELATIONS),
    "taken": Attribute("other dependants with that relation", COUNT_NAMES, structural=True),
}
SCHEMA = TableSchema(COLUMNS, _MEASURES, _VALUE_SLOTS)
