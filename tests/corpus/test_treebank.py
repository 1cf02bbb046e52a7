from collections import Counter

import pytest

from workbench.corpus.analysis import Kind
from workbench.corpus.tagset import default_tagset
from workbench.corpus.treebank import TreeWord, annotate_tree


def annotate(text):
    """Each word is form:UPOS:parent:relation, with parents counted from 1."""
    rows = [word.split(":") for word in text.split()]
    tree = [TreeWord(form, upos, "_", "_", int(up) - 1, *how) for form, upos, up, *how in rows]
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


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        (
            "When:ADV:3:advmod it:PRON:3:nsubj loses:VERB:11:advcl oil:NOUN:3:obj ,:PUNCT:3:punct "
            "the:DET:7:det valve:NOUN:11:nsubj that:PRON:9:nsubj feeds:VERB:7:acl:relcl "
            "it:PRON:9:obj shuts:VERB:0:root",
            "subject 1 2 1, verb 2 3 1, object 3 4 1, subject 5 10 0, subject 7 8 2, verb 8 9 2, "
            "object 9 10 2, verb 10 11 0",
        ),
        (
            "It:PRON:4:nsubj has:AUX:4:aux been:AUX:4:cop hot:ADJ:0:root",
            "subject 0 1 0, verb 2 3 0",
        ),
        ("Pump:NOUN:2:nsubj faulty:ADJ:0:root", "subject 0 1 0"),
        ("Oil:NOUN:0:root we:PRON:3:nsubj use:VERB:1:acl", "subject 1 2 1, verb 2 3 1"),
        ("Se:PRON:2:expl:pv lève:VERB:0:root Jean:PROPN:2:nsubj", "verb 1 2 0, subject 2 3 0"),
        ("Il:PRON:2:expl:subj pleut:VERB:0:root", "subject 0 1 0, verb 1 2 0"),
        ("Si:PRON:2:expl:impers dice:VERB:0:root", "verb 1 2 0"),
        ("Ask:VERB:0:root him:PRON:1:obj that:PRON:1:obj:lvc", "verb 0 1 0, object 1 2 0"),
    ],
)
def test_the_spans_of_every_clause(text, spans):
    found = annotate(text)
    written = (f"{label} {first} {end} {clause}" for label, (first, end), _, clause in found.spans)
    assert ", ".join(written) == spans
    assert found.checked == {"subject", "verb", "object"}


def test_ewt_has_the_published_count_of_each_kind(treebank):
    assert Counter(sentence.annotation.kind for sentence in treebank("ewt-ud-train")) == {
        Kind.DECLARATIVE: 7489,
        Kind.NO_SUBJECT: 4020,
        Kind.QUESTION: 837,
        Kind.INVERTED: 180,
        Kind.VERBLESS: 18,
    }
