import os
import random
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from workbench.core.paths import DATA
from workbench.core.steps import finish
from workbench.corpus.analysis import Kind
from workbench.corpus.marks import Marks
from workbench.corpus.sentence import Sentence
from workbench.corpus.tagset import Tag, Tagset, default_tagset
from workbench.evaluation.testing import evaluate
from workbench.formats import read_text
from workbench.grammar.rule_file import default_rules
from workbench.grammar.rules import Rules
from workbench.lexicon.lexicon import Lexicon
from workbench.models.explanation import ranked_parses
from workbench.models.pipeline.subject.augmentation import augment
from workbench.models.pipeline.subject.phrases import PhraseType, phrases_of
from workbench.models.settings import Net, Settings, Tuples
from workbench.models.training import fine_tune, train
from workbench.store.model_file import load_model

STRUCTURED = Settings(Net.STRUCTURED)
TREE = """\
If if SCONJ _ 3 mark
it it PRON Number=Sing|Person=3|PronType=Prs 3 nsubj
rains rain VERB Number=Sing|Person=3|Tense=Pres|VerbForm=Fin 8 advcl
, , PUNCT _ 3 punct
water water NOUN Number=Sing 8 nsubj
from from ADP _ 7 case
roofs roof NOUN Number=Plur 5 nmod
filled fill VERB Tense=Past|VerbForm=Fin 0 root
tanks tank NOUN Number=Plur 8 obj
made make VERB Tense=Past|VerbForm=Part|Voice=Pass 9 acl
of of ADP _ 12 case
steel steel NOUN Number=Sing 10 obl
. . PUNCT _ 8 punct"""


@pytest.fixture(scope="module")
def word_list():
    return Lexicon.from_word_list(default_tagset())


@pytest.fixture(scope="module")
def tree():
    rows = (
        "{}\t{}\t{}\t{}\t_\t{}\t{}\t{}\t_\t_\n".format(number, *line.split())
        for number, line in enumerate(TREE.splitlines(), 1)
    )
    return read_text("".join(rows))[0]


def test_a_tree_is_cut_into_its_phrases(tree, word_list):
    phrases = phrases_of([tree], word_list).items()
    texts = {
        phrase_type: {" ".join(w for w, _ in phrase.tokens) for phrase in own}
        for phrase_type, own in phrases
    }
    assert texts == {
        PhraseType.PRONOUN: {"it"},
        PhraseType.NOUN_PHRASE: {"roofs", "steel"},
        PhraseType.LONG_NOUN_PHRASE: {"water from roofs"},
        PhraseType.NOUN_WITH_CLAUSE: {"tanks made of steel"},
        PhraseType.PARTICIPLE: {"made of steel"},
        PhraseType.VERB_PHRASE: {"rain", "fill tanks made of steel"},
        PhraseType.PAST_VERB_PHRASE: {"filled tanks made of steel"},
        PhraseType.OPENING_CLAUSE: {"if it rains"},
        PhraseType.OPENING_PHRASE: {"of steel"},
    }


def test_every_phrase_holds_its_head_however_the_arcs_cross(tree, word_list):
    rng, gold, trees = random.Random(0), tree.annotation, []
    for _ in range(300):
        order = rng.sample(range(len(tree.words)), len(tree.words))
        governors = [-1] * len(order)
        for place, word in enumerate(order[1:], 1):
            governors[word] = rng.choice(order[:place])
        trees.append(replace(tree, annotation=replace(gold, governors=governors)))
    phrases = [phrase for own in phrases_of(trees, word_list).values() for phrase in own]
    assert len(phrases) > 300 and all(0 <= each.head < len(each.tokens) for each in phrases)


def test_a_partly_checked_tree_gives_no_pieces(tree, word_list):
    governors = (None, *tree.annotation.governors[1:])
    partial = replace(tree, annotation=replace(tree.annotation, governors=governors))
    assert not any(phrases_of([partial], word_list).values())


def test_nothing_is_made_up_without_trees(small_corpus, word_list):
    assert augment(small_corpus, word_list, 50, seed=0) == []


def test_made_up_sentences_are_new_and_have_longer_subjects(treebank, english):
    real = treebank("ewt-ud-dev")
    made = augment(real, english.lexicon, 600, seed=0)
    assert (
        made
        == augment(real, english.lexicon, 600, seed=0)
        != augment(real, english.lexicon, 600, 1)
    )
    assert {s.annotation.kind for s in made} == {Kind.DECLARATIVE, Kind.NO_SUBJECT, Kind.INVERTED}
    assert len({s.words for s in made} - {s.words for s in real}) > 550
    real_length, made_length = (
        np.mean([np.diff(s.annotation.subject) for s in own if s.declarative])
        for own in (real, made)
    )
    assert made_length > 1.5 * real_length


def test_500_sentences_are_enough(treebank, word_list):
    model = finish(
        train(treebank("ewt-ud-train")[::25][:500], STRUCTURED, word_list, default_rules())
    )
    assert finish(evaluate(model, treebank("ewt-ud-dev"))).measures["correct_a"] >= 87
    assert len(model.lexicon.seen) <= 500  # Made-up sentences are never counted.


@pytest.mark.parametrize(("tuples", "sizes"), [("pairs", {2}), ("triples", {3}), ("both", {2, 3})])
def test_only_the_chosen_tuples_get_weights(small_corpus, word_list, tuples, sizes):
    settings = replace(STRUCTURED, tuples=Tuples(tuples))
    model = finish(train(small_corpus[:30], settings, word_list, Rules()))
    assert set(map(len, model.weights().tuples)) - {0} == sizes


def test_it_learns_with_a_tagset_that_has_no_classes():
    tagset = Tagset("Toy", (Tag("A"), Tag("B")))
    lines = (
        f"{'x/B ' * before}[ {{ a/A }} {'a/A ' * more}] b/B\n"
        for before in (0, 1)
        for more in (0, 1, 2)
    )
    model = finish(
        train(read_text("".join(lines) * 5, tagset), STRUCTURED, Lexicon(tagset), Rules())
    )
    (parse,) = model.parse([["x", "a", "a", "b"]])
    assert (parse.subject, parse.head) == ((1, 3), 1)


def test_fine_tuning_learns_corrections_and_forgets_little(english, small_corpus):
    def accuracy(model, sentences):
        return finish(evaluate(model, sentences)).measures["correct_a"]

    corrections = []
    for noun in ("pumps", "valves", "seals", "pipes", "tanks", "belts", "fans", "hoses"):
        words = f"Both {noun} leak .".split()
        (parse,) = ranked_parses(english, words, Marks(1, 2), count=1)  # a convention of one's own
        corrections.append(Sentence(parse.words, parse.accepted()))
    before = accuracy(english, small_corpus)
    tuned = finish(fine_tune(english, corrections, english.lexicon, english.rules))
    assert accuracy(english, corrections) == 0 and accuracy(tuned, corrections) == 100
    assert accuracy(tuned, small_corpus) > before - 3
    assert accuracy(english, small_corpus) == before


def test_the_rebuild_command_gives_the_same_file_each_time(shared, tmp_path):
    text = (shared / "treebanks" / "en_ewt-ud-train.conllu").read_text(encoding="utf-8")
    (tmp_path / "few.conllu").write_text("\n\n".join(text.split("\n\n")[:40]), encoding="utf-8")
    for seed in "12":
        command = [sys.executable, DATA / "rebuild.py", "few.conllu", "-o", f"{seed}.npz"]
        subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": seed}, check=True)
    assert (tmp_path / "1.npz").read_bytes() == (tmp_path / "2.npz").read_bytes()
    assert load_model(tmp_path / "1.npz").labels == ("subject", "verb", "object")
