"""The recipe's conversion of the teacher's trees to Universal Dependencies."""

import runpy
from dataclasses import replace

import pytest

from workbench.core.paths import DATA
from workbench.corpus.sentence import Annotation
from workbench.formats import read_text

Tree = runpy.run_path(str(DATA / "to_ud.py"))["Tree"]


def tree_of(text):
    """Each word is form/lemma/UPOS/XPOS/parent/relation."""
    rows = [word.split("/") for word in text.split()]
    tree = [(lemma, upos, xpos, "", int(up), name) for _, lemma, upos, xpos, up, name in rows]
    return Tree({"words": [row[0] for row in rows], "tree": tree})


def arcs_of(tree):
    return " ".join(f"{word.parent + 1}:{word.relation}" for word in tree.words)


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
        (
            "Let/let/VERB/VB/0/ROOT it/it/PRON/PRP/2/nsubj run/run/VERB/VB/0/ccomp",
            "0:root 1:obj 1:xcomp",
        ),
    ],
)
def test_content_words_and_first_clauses_become_the_heads(teacher, wanted):
    tree = tree_of(teacher)
    tree.convert(Annotation.blank(len(tree.words)))
    assert arcs_of(tree) == wanted
    assert read_text(tree.as_conllu(), format="conllu")[0].annotation


def test_the_student_says_what_is_a_name_and_decides_the_punctuation():
    tree = tree_of(
        "Ada/Ada/PROPN/NNP/1/compound Lin/Lin/PROPN/NNP/2/nsubj left/leave/VERB/VBD/2/ROOT "
        "././PUNCT/./2/punct"
    )
    name = {"governors": (None, 0, None, None), "relations": (None, "flat", None, None)}
    tree.convert(replace(Annotation.blank(4), **name))
    assert arcs_of(tree) == "3:nsubj 1:flat 0:root 3:punct"
    assert tree.marks.governors == {0: 2, 1: 0, 2: -1}


def test_a_sentence_left_in_pieces_is_not_sure():
    assert not tree_of("Oil/oil/NOUN/NN/0/ROOT Gas/gas/NOUN/NN/1/ROOT").is_sure
