from collections import Counter
from dataclasses import replace

import pytest

from benchmarks.construction_oracle import SCRIPTS, scripted_hits, trees
from benchmarks.constructions import examples_lost, found_hits
from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.corpus.sentence import Sentence
from workbench.features.study.constructions import shelf_for
from workbench.features.study.example import corpus_example, typed_example
from workbench.features.study.example_pattern import (
    ANY_WORD,
    LEMMA,
    WORD,
    Arrangement,
    Picks,
    criteria,
)
from workbench.features.study.variables.defining import with_variables
from workbench.features.study.variables.finding import find_variable
from workbench.formats import read_sentences
from workbench.languages import get_language
from workbench.services.parsed_layer import analyse

# Each word is form/lemma/UPOS/governor/relation, and perhaps /features.
PASSIVE = "VerbForm=Part|Voice=Pass"
ENGLISH = [
    f"It/it/PRON/3/nsubj:pass was/be/AUX/3/aux:pass built/build/VERB/0/root/{PASSIVE} "
    "by/by/ADP/5/case monks/monk/NOUN/3/obl:agent",
    "It/it/PRON/5/nsubj:pass was/be/AUX/5/aux:pass not/not/PART/5/advmod/Polarity=Neg "
    f"getting/get/AUX/5/aux:pass mended/mend/VERB/0/root/{PASSIVE}",
    "pumps/pump/NOUN/0/root that/that/PRON/3/nsubj/PronType=Rel leak/leak/VERB/1/acl:relcl",
    "pumps/pump/NOUN/0/root we/we/PRON/3/nsubj mended/mend/VERB/1/acl:relcl",
    "days/day/NOUN/0/root we/we/PRON/3/nsubj left/leave/VERB/1/acl:relcl",
    "towns/town/NOUN/0/root we/we/PRON/3/nsubj live/live/VERB/1/acl:relcl in/in/ADP/3/obl",
    "men/man/NOUN/0/root whose/whose/PRON/3/nmod:poss/PronType=Rel pumps/pump/NOUN/4/nsubj "
    "leak/leak/VERB/1/acl:relcl",
    "I/I/PRON/2/nsubj know/know/VERB/0/root that/that/SCONJ/5/mark there/there/PRON/5/expl "
    "are/be/VERB/2/ccomp leaks/leak/NOUN/5/nsubj",
    "I/I/PRON/2/nsubj think/think/VERB/0/root it/it/PRON/4/nsubj leaks/leak/VERB/2/ccomp",
    "I/I/PRON/2/nsubj know/know/VERB/0/root who/who/PRON/4/nsubj/PronType=Int "
    "left/leave/VERB/2/ccomp",
    "Give/give/VERB/0/root her/she/PRON/1/iobj lifts/lift/NOUN/1/obj to/to/ADP/5/case "
    "town/town/NOUN/1/obl",
    "Send/send/VERB/0/root it/it/PRON/1/obj to/to/ADP/4/case Ann/Ann/PROPN/1/obl "
    "on/on/ADP/6/case Monday/Monday/PROPN/1/obl",
    "What/what/PRON/0/root/PronType=Int is/be/AUX/1/cop it/it/PRON/1/nsubj ?/?/PUNCT/1/punct "
    "?/?/PUNCT/1/punct",
    "You/you/PRON/2/nsubj saw/see/VERB/0/root big/big/ADJ/5/amod red/red/ADJ/5/amod "
    "pumps/pump/NOUN/2/obj ?/?/PUNCT/2/punct",
]
AWKWARD = ["it’s", "C++", '"', "\\", "a/b", "İz", "50%", "x;y", "{", "a|b", "Zoe\u0308", "ß", "*"]


@pytest.fixture
def treebank(make_corpus, tmp_path):
    def make(sentences, language="en"):
        blocks = []
        for sentence in sentences:
            words = sentence.split() if isinstance(sentence, str) else sentence
            cells = ([*(w.split("/") if isinstance(w, str) else w), "_"] for w in words)
            blocks += (
                f"{n}\t{form}\t{lemma}\t{upos}\t_\t{feats}\t{head}\t{relation}\t_\t_\n"
                for n, (form, lemma, upos, head, relation, feats, *_) in enumerate(cells, 1)
            )
            blocks.append("\n")
        path = tmp_path / "trees.conllu"
        path.write_text("".join(blocks), encoding="utf-8")
        corpus = make_corpus(language=language)
        corpus.add(*read_sentences(path, corpus.project.tagset, language=get_language(language)))
        corpus.path, corpus.shelf = path, shelf_for(corpus.project, corpus.index)
        return corpus

    return make


def test_each_construction_equals_the_script_and_brings_variables_that_work(treebank):
    corpus = treebank(ENGLISH)
    sentences, counts = list(trees(corpus.path)), {}
    for each in corpus.shelf.constructions:
        hits = with_variables(corpus.search(each.query), each.variables)
        for name in filter(None, (each.count_by, each.outcome, *each.predictors, *each.groups)):
            assert len(find_variable(hits, name).of(hits).codes) == len(hits)
        if each.reads_trees:
            expected = scripted_hits(sentences, each.title)
            assert Counter(found_hits(corpus.index, each)) == Counter(expected), each.title
            counts[each.title] = len(hits)
    assert counts.keys() == SCRIPTS.keys() and all(counts.values())
    assert counts["Passive clauses"] == counts["Questions"] == 2  # however many marks each has
    assert counts["Double object or “to”?"] == counts["“That” or nothing?"] == 2
    assert counts["The gap is the object"] == 1


@pytest.mark.parametrize(
    ("opening", "expected"),
    [
        ("which/which/PRON/4/obj/PronType=Rel", "yes"),
        ("that/that/SCONJ/4/mark", "yes"),
        (",/,/PUNCT/4/punct", "no"),
    ],
)
def test_a_conjunction_counts_as_the_relative_word_of_an_object_gap(treebank, opening, expected):
    clause = "we/we/PRON/4/nsubj mended/mend/VERB/1/acl:relcl"
    corpus = treebank([f"pumps/pump/NOUN/0/root {opening} {clause}"])
    gap = corpus.shelf["The gap is the object"]
    hits = with_variables(corpus.search(gap.query), gap.variables)
    values = find_variable(hits, "relative_word").of(hits)
    assert [values.values[code] for code in values.codes] == [expected]


def test_a_treebank_without_the_agents_relation_is_searched_for_by_phrases(treebank):
    corpus = treebank([sentence.replace("obl:agent", "obl") for sentence in ENGLISH[:2]])
    assert corpus.found(corpus.shelf["Passives with an agent"].query) == ["built by monks"]
    assert corpus.found(corpus.shelf["Passives without an agent"].query) == ["mended"]


def test_another_language_gets_what_its_trees_can_show(treebank):
    corpus = treebank(["Ev/ev/NOUN/2/nsubj yapıldı/yap/VERB/0/root/Voice=Pass"], "tr")
    shelf = corpus.shelf
    assert corpus.found(shelf["Passive clauses"].query) == ["yapıldı"]
    assert not shelf["Passives without an agent"].query
    assert "never have obl:agent" in shelf["Passives without an agent"].about
    assert shelf["Questions"].query and not shelf["Yes/no questions"].query
    assert not [each for each in shelf.constructions if "“to”" in each.title or each.accuracy]
    for each in shelf.constructions:
        if each.query:
            with_variables(corpus.search(each.query), each.variables)


def test_accuracy_is_given_only_for_the_parses_that_it_was_measured_on(make_corpus, treebank):
    assert not any(each.accuracy for each in treebank(ENGLISH).shelf.constructions)
    corpus = make_corpus(sentence := Sentence(("It", "was", "mended", ".")))
    assert shelf_for(corpus.project, corpus.index).lacks_trees
    finish(analyse(corpus.project))
    shelf = shelf_for(corpus.project, corpus.index)
    assert "GUM" in shelf.measured_on and not shelf.lacks_trees
    # A query that has changed has no figure until benchmarks/constructions.py is run again.
    assert all(each.accuracy for each in shelf.constructions if each.reads_trees)
    corpus.parse({1: corpus.marked(" ".join(f"{word}/NOUN" for word in sentence.words))})
    assert not shelf_for(corpus.project, corpus.index).measured_on


def test_words_that_are_not_directly_linked_are_connected(treebank):
    corpus = treebank(ENGLISH)
    picks = Picks.none_of(corpus_example(corpus.index, 11)).picking(1, ANY_WORD).picking(2)
    assert picks.pattern == (
        'pattern { Object []; Adposition [lemma="to"]; Head -[obj]-> Object; '
        "Oblique -[case]-> Adposition; Head -[obl]-> Oblique }"
    )
    assert corpus.found(picks.pattern) == ["Give her lifts to town", "Send it to Ann"]
    assert corpus.found(picks.picking(0, WORD).pattern) == ["Send it to Ann"]
    assert not picks.toggling(1).toggling(2).pattern


def test_two_words_that_are_asked_the_same_give_one_hit(treebank):
    corpus = treebank(ENGLISH)
    picks = Picks.none_of(corpus_example(corpus.index, 13)).picking(2).picking(3)
    assert corpus.found(picks.pattern) == ["big red pumps"]


def test_order_counts_only_if_it_is_asked_for(treebank):
    corpus = treebank([*ENGLISH, "came/come/VERB/0/root we/we/PRON/1/nsubj"])
    picks = Picks.none_of(corpus_example(corpus.index, 3)).picking(1, LEMMA).picking(2)
    counts = [len(corpus.search(replace(picks, arrangement=a).pattern)) for a in Arrangement]
    assert counts == [4, 3, 3, 3]


def test_a_pattern_always_finds_its_example(treebank):
    awkward = [
        (form, form, "X", min(n, 1), "dep" if n else "root", "Number[psor]=Sing|Case=Acc,Dat")
        for n, form in enumerate(AWKWARD)
    ]
    corpus = treebank([awkward, *ENGLISH])
    assert examples_lost(corpus.index, 100) == []
    example = corpus_example(corpus.index, 0)
    for word in range(len(AWKWARD)):
        for counting in criteria(example, word):
            hits = corpus.search(Picks.none_of(example).picking(word, counting).pattern)
            assert word in hits.starts, (word, counting)


def test_an_example_needs_no_tree_and_no_model(corpus, make_corpus):
    picks = Picks.none_of(corpus_example(corpus.index, 1)).picking(0, WORD).picking(3)
    assert corpus.found(picks.pattern) == ["The big red pumps", "the seal ( A"]
    raw = make_corpus(Sentence(("Det", "regnar", "inte")), language="sv")
    picks = Picks.none_of(finish(typed_example(raw.project, "det regnar"))).picking(0).picking(1)
    assert raw.found(picks.pattern) == ["Det regnar"]
    with pytest.raises(WorkbenchError, match="at most 100 words"):
        finish(typed_example(raw.project, "ord " * 101))
