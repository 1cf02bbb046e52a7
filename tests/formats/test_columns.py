"""Files with a word a line, and trees."""

import pytest

from workbench.formats.brackets import marked

WORDS = [("Oil", "drips", "."), ("It", "stops", ".")]


def rows(*lines):
    return "\n".join(line.replace(" ", "\t") for line in lines) + "\n"


@pytest.mark.parametrize(
    "text",
    [
        "# global.columns = FORM UPOS DEPREL HEAD\n"
        + rows("Oil NOUN nsubj 2", "drips VERB root 0", ". PUNCT punct 2"),
        "# global.columns = ID FORM NE UPOS HEAD DEPREL\n"
        + rows("1 Oil B-X NOUN 2 nsubj", "2 drips O VERB 0 root", "3 . O PUNCT 2 punct"),
        rows("1 Oil _ oil _ NN _ _ _ 2 _ SBJ _ _", "2 drips _ drip _ VBZ _ _ _ 0 _ ROOT _ _")
        + rows("3 . _ . _ . _ _ _ 2 _ P _ _"),
        rows("1 Oil oil NN NN Oil oil NN 2 SBJ _", "2 drips drip VBZ VBZ drips drip VBZ 0 ROOT _")
        + rows("3 . . . . . . . 2 P _"),
        "a/b 0 0 Oil NN (TOP(S(NP*) - - - Ann * -\na/b 0 1 drips VBZ (VP*) drip 01 - Ann * -\n"
        "a/b 0 2 /. . *)) - - - Ann * -\n",
        "#FORMAT=WebAnno TSV 3.2\n#T_SP=x.POS|PosValue\n"
        "#T_RL=x.Dependency|DependencyType|flavor|BT_x.POS\n\n#Text=Oil drips.\n"
        + rows("1-1 0-3 Oil NN nsubj basic 1-2 ", "1-2 4-9 drips VBZ root basic 1-2 ")
        + rows("1-2.1 4-8 drip _ _ _ _ ", "1-3 9-10 . . punct basic 1-2 "),
        "doc_id,sentence_id,token_id,token,upos,head_token_id,dep_rel\n"
        "d,1,1,Oil,NOUN,2,nsubj\nd,1,2,drips,VERB,0,root\nd,1,3,.,PUNCT,2,punct\n",
    ],
)
def test_trees_in_other_columns(saved, text):
    read = saved("a.txt", text)
    [sentence] = read.sentences
    assert (marked(sentence.words, sentence.annotation), read.problems) == (
        "[ { Oil } ] drips .",
        [],
    )
    assert sentence.annotation.tags == ("NOUN", "VERB", "STOP")


def test_webanno_with_escapes_and_a_layer_of_its_own(saved):
    head = "#FORMAT=WebAnno TSV 3.3\n#T_SP=webanno.custom.Place|value\n\n\n#Sentence.id=s1\n"
    text = "#Text=\\[New York\\]\n" + rows(
        "1-1 0-1 \\[ _", "1-2 1-4 New LOC[1]", "", "1-3 5-9 York LOC[1]", "1-4 9-10 \\] _"
    )
    [sentence] = saved("a.tsv", head + text).sentences
    assert (sentence.words, sentence.text) == (("[", "New", "York", "]"), "[New York]")
    assert sentence.metadata == {"sent_id": "s1", "Place": "_ LOC LOC _"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "<text id='a'>\n<s>\nOil\ndrips\n.\n</s>\n<s>\nIt\nstops\n.\n</s>\n</text>\n"),
        ("a.xml", "<doc>\n<p>\n" + rows("Oil oil NN", "drips drip VBZ", ". . .", "It it PRP")
         + "<hi>\n" + rows("stops stop VBZ", "</hi>", ". . .", "</p>", "</doc>")),
        ("a.tsv", rows("Oil B-X", "drips O", ". O", "", "It O", "stops O", ". O")),
        ("a.conll", "-DOCSTART- O\n\nOil B-X\ndrips O\n. O\n\nIt O\nstops O\n. O\n"),
        ("a.txt", rows("1 Oil NN", "2 drips VVFIN", "3 . $.")
         + rows("1 It PPER", "2 stops VVFIN", "3 . $.")),
        ("a.txt", rows("word pos", "Oil NN", "drips VBZ", ". .", "It PRP", "stops VBZ", ". .")),
        ("a.csv", "Sentence #,Word,POS\nSentence: 1,Oil,NN\n,drips,VBZ\n,.,.\n"
         "Sentence: 2,It,PRP\n,stops,VBZ\n,.,.\n"),
        ("a.csv", "id;token\n1;Oil\n2;drips\n3;.\n4;It\n5;stops\n6;.\n"),
        ("a.csv", "Oil,NN\ndrips,VBZ\n.,.\n,\nIt,PRP\nstops,VBZ\n.,.\n"),
        ("a.csv", "sentence,word\n" + "".join(f"{' '.join(s)},{w}\n" for s in WORDS for w in s)),
    ],
)  # fmt: skip
def test_a_word_a_line(saved, name, text):
    assert [sentence.words for sentence in saved(name, text).sentences] == WORDS


def test_a_vertical_file_keeps_attributes_glue_and_odd_words(saved):
    text = '<doc id="d" genre="a &amp; b">\n<u who="Li">\n<s id="1">\n'
    text += rows("# SYM #", "< SYM <", "&amp; CC &amp;", "Stop VV stop", "<g/>", "! SENT !")
    read = saved("a.vrt", text + "He\tPP\the\n</s>\n</u>\n</doc>")
    [sentence] = read.sentences
    assert (sentence.text, sentence.document, sentence.lemmas[3]) == ("# < & Stop! He", "d", "stop")
    assert (read.field("genre"), read.field("speaker")) == (["a & b"], ["Li"])


def test_hashtags_are_words_and_comments_are_not(saved):
    text = "# speaker = Li\n" + rows("#pumps NN", "leak VBP", "# SYM", "1 CD", "", "Oil NN", ". .")
    read = saved("a.txt", text)
    assert (read.texts, read.field("speaker")) == (["#pumps leak # 1", "Oil ."], ["Li", None])


@pytest.mark.parametrize(
    ("tree", "spans"),
    [
        (
            "(S (SBAR (IN If) (S (NP-SBJ (PRP it)) (VP (VBZ loses) (NP (NN oil))))) (NP-SBJ (NP "
            "(NNS valves)) (SBAR (WHNP-1 (WDT that)) (S (NP-SBJ (-NONE- *T*-1)) (VP (VBP feed) "
            "(NP (PRP it)))))) (VP (MD will) (VP (VB shut) (NP-TMP (NN today)))))",
            "subject 1 it, verb 1 loses, object 1 oil, subject 0 valves, subject 2 that, "
            "verb 2 feed, object 2 it, verb 0 shut",
        ),
        (
            "(S (NP (PRP It)) (VP (VP (VBZ is) (NP (NN oil))) (CC and) "
            "(VP (VBZ has) (NP (NN lead)))))",
            "subject 0 It, verb 0 is, verb 1 has, object 1 lead",
        ),
        (
            "(SBARQ (WHNP-1 (WP What)) (SQ (VBD did) (NP-SBJ (PRP he)) (VP (VB fix) "
            "(NP (-NONE- *T*-1)))) (. ?))",
            "object 0 What, subject 0 he, verb 0 fix",
        ),
        (
            "/~*\nHe hath (it).\n*~/\n( (IP-MAT (CODE {COM:note}) (NP-SBJ (PRO He)) (HVP hath) "
            "(VBN $seen) (NP-OB1 (D the) (N man) (CP-REL (WNP-1 0) (C 0) (IP-SUB (NP-OB1 *T*-1) "
            "(NP-SBJ (PRO I)) (VBD knew))))) (ID X,1))",
            "subject 0 He, verb 0 seen, object 0 man, subject 1 I, verb 1 knew",
        ),
        (
            "( (CP-QUE (WADVP-1 (WADV Why)) (IP-SUB (ADVP *T*-1) (VBP weepest) (NP-SBJ (PRO thou)))"
            " (. ?)) (ID X,2))",
            "verb 0 weepest, subject 0 thou",
        ),
        (
            "( (IP-MAT (NP-SBJ (PRO-N Hann-hann)) (VBDI kom-koma)) (ID X,3))",
            "subject 0 Hann, verb 0 kom",
        ),
    ],
)
def test_trees_bring_every_clause(saved, tree, spans):
    read = saved("a.psd", tree)
    [sentence] = read.sentences
    found = (f"{s.label} {s.clause} {sentence.words[s.head]}" for s in sentence.annotation.spans)
    assert (", ".join(found), read.problems) == (spans, [])
    assert sentence.annotation.checked == {"subject", "verb", "object"}
    assert None not in sentence.annotation.tags


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "He\nleft\n.\n\nWe\nstayed\n.\n"),
        ("a.csv", 'text\n"<p>He left.</p>"\n"<p>We stayed.</p>"\n'),
        (
            "a.txt",
            "***START**THE SMALL PRINT!**FOR PUBLIC DOMAIN ETEXTS**START***\n"
            + "Some terms.\n" * 300
            + "*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*END*\n\nHe left. We stayed.\n",
        ),
    ],
    ids=["bare words", "cells like cohorts", "long licence"],
)
def test_files_that_look_like_another_format(saved, name, text):
    words = [each.words for each in saved(name, text).sentences]
    assert words == [("He", "left", "."), ("We", "stayed", ".")]
