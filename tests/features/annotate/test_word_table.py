from dataclasses import replace

from workbench.corpus.tagset import default_tagset
from workbench.features.annotate.word_table import word_table
from workbench.formats import read_text
from workbench.lexicon.lexicon import Lexicon

TEXT = """\
[ The/DET { pump/NOUN } ] glorps/VERB ./STOP
[ { Glorps/NOUN } ] leak/VERB ./STOP
[ { It/PRON } ] glorps/VERB ./STOP
[ The/DET { blicket/NOUN } ] leaks/VERB ./STOP
"""


def tags_of(lexicon, word):
    return dict(each.split(" ", 1) for each in word_table(lexicon, word).rows[0][1].split("   "))


def test_only_a_tag_that_was_met_has_a_count():
    lexicon = Lexicon.from_word_list(default_tagset()).including(read_text(TEXT))
    assert tags_of(lexicon, "glorps").items() >= {("VERB", "2"), ("NOUN", "1")}
    assert tags_of(lexicon, "pump") == {"NOUN": "1", "VERB": "(word list)"}
    rare = tags_of(lexicon, "blicket")
    assert rare.pop("NOUN") == "1" and set(rare.values()) == {"(guessed)"}
    edited = replace(lexicon, edits={"blicket": ("NOUN", "PREP")})
    assert tags_of(edited, "blicket") == {"NOUN": "1", "PREP": "(yours)"}
