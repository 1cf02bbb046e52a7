"""The recipe's conversion of the teacher's trees to Universal Dependencies."""

import runpy

import pytest

from workbench.core.paths import DATA
from workbench.formats import read_text

Tree = runpy.run_path(str(DATA / "to_ud.py"))["Tree"]


def tree_of(text):
    """Each word is form/lemma/UPOS/XPOS/parent/relation."""
    rows = [word.split("/") for word in text.split()]
    tree = [(lemma, upos, xpos, "", int(up), name) for _, lemma, upos, xpos, up, name in rows]
    return Tree({"words": [row[0] for row in rows], "tree": tree})


@pytest.mark.parametrize(
    ("teacher", "wanted"),
    [
        (
            "Oil/oil/NOUN/NN/1/nsubj is/be/AUX/VBZ/1/ROOT in/in/ADP/IN/1/prep "
            "it/it/PRON/PRP/2/pobj",
            "4:nsubj 4:cop 4:case 0:root",
        ),
        (
            "It/it/PRON/PRP/1/nsubj ran/run/VERB/VBD/4/ccomp ;/;/PUNCT/:/4/punct "
            "we/we/PRON/PRP/4/nsubj left/leave/VERB/VBD/4/ROOT",
            "2:nsubj 0:root 5:punct 5:nsubj 2:parataxis",
        ),
        (
            "It/it/PRON/PRP/1/nsubj ran/run/VERB/VBD/4/ccomp ,/,/PUNCT/,/4/punct "
            "we/we/PRON/PRP/4/nsubj said/say/VERB/VBD/4/ROOT",
            "2:nsubj 5:ccomp 5:punct 5:nsubj 0:root",
        ),
        (
            "Oil/oil/NOUN/NN/0/ROOT gas/gas/NOUN/NN/0/conj and/and/CCONJ/CC/1/cc "
            "air/air/NOUN/NN/1/conj",
            "0:root 1:conj 4:cc 1:conj",
        ),
    ],
)
def test_content_words_and_first_clauses_become_the_heads(teacher, wanted):
    text = tree_of(teacher).converted()
    assert " ".join(":".join(line.split("\t")[6:8]) for line in text.splitlines()) == wanted
    assert read_text(text + "\n", format="conllu")[0].annotation


def test_a_sentence_left_in_pieces_is_not_sure():
    assert not tree_of("Oil/oil/NOUN/NN/0/ROOT Gas/gas/NOUN/NN/1/ROOT").is_sure
