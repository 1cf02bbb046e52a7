from collections import Counter

import pytest

from workbench.corpus.sentence import Kind
from workbench.corpus.tagset import default_tagset
from workbench.corpus.treebank import TreeWord, annotate_tree


def annotate(text):
    """Each word is form:UPOS:parent:relation, with parents counted from 1."""
    rows = [word.split(":") for word in text.split()]
    tree = [TreeWord(form, upos, "_", "_", int(up) - 1, how) for form, upos, up, how in rows]
    return annotate_tree(default_tagset(), tree, [None] * len(tree))


@pytest.mark.parametrize(
    ("text", "kind", "subject"),
    [
        (
            "“:PUNCT:3:punct Old:ADJ:3:amod pumps:NOUN:4:nsubj leak:VERB:0:root",
            "declarative",
            (1, 3),
        ),
        ("Open:VERB:0:root it:PRON:1:obj", "no subject", None),
        ("It:PRON:2:nsubj hums:VERB:0:root ?:PUNCT:2:punct", "question", (0, 1)),
        ("Pump:NOUN:2:nsubj faulty:ADJ:0:root", "verbless", (0, 1)),
        ("Here:ADV:0:root is:AUX:1:cop one:NUM:1:nsubj", "inverted", (2, 3)),
        ("There:PRON:2:expl is:VERB:0:root oil:NOUN:2:nsubj", "declarative", (0, 1)),
        ("Oil:NOUN:2:nsubj came:VERB:0:root hot:ADJ:1:amod", "declarative", (0, 1)),
    ],
)
def test_kind_and_span(text, kind, subject):
    found = annotate(text)
    assert (found.kind, found.subject) == (kind, subject)


def test_ewt_has_the_published_count_of_each_kind(treebank):
    assert Counter(sentence.annotation.kind for sentence in treebank("ewt-ud-train")) == {
        Kind.DECLARATIVE: 7489,
        Kind.NO_SUBJECT: 4020,
        Kind.QUESTION: 837,
        Kind.INVERTED: 180,
        Kind.VERBLESS: 18,
    }
