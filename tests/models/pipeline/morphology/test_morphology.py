"""UPOS, features and lemmas, as the last stage learns them."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.toy_treebank import LANGUAGE, toy_sentences
from workbench.core.steps import finish
from workbench.languages import ENGLISH
from workbench.models.model import Level
from workbench.models.pipeline.morphology.edits import Edit
from workbench.models.pipeline.morphology.net import STORED_NAMES
from workbench.models.settings import Net, Settings
from workbench.services.training import TrainingData
from workbench.store.model_file import model_from_bytes, model_to_bytes

TREES = Settings(Net.STRUCTURED, trees=True)
NEW = toy_sentences(40, seed=1)


def trained(sentences, start=None, language=LANGUAGE, settings=TREES):
    return finish(TrainingData.of_sentences(sentences, language, start).train(settings))


def parsed(model, sentences):
    return model.parse([sentence.words for sentence in sentences], until=Level.TREES)


def share_right(model, sentences, column):
    pairs = zip(sentences, parsed(model, sentences), strict=True)
    cells = ((getattr(s.annotation, column), getattr(parse, column)) for s, parse in pairs)
    return np.mean([a == b for own in cells for a, b in zip(*own, strict=True)])


def with_columns(sentence, **columns):
    return replace(sentence, annotation=replace(sentence.annotation, **columns))


@pytest.fixture(scope="module")
def model():
    return trained(toy_sentences(150))


@pytest.mark.parametrize("column", ["upos", "feats", "lemmas"])
def test_unseen_words_are_analysed_by_their_endings_and_by_agreement(model, column):
    assert share_right(model, NEW, column) > 0.97


def test_the_stage_changes_no_earlier_answer_and_runs_only_when_asked(model):
    earlier = model.parse([sentence.words for sentence in NEW], until=Level.ARCS)
    bare = [replace(parse, upos=None, feats=None, lemmas=None) for parse in parsed(model, NEW)]
    assert bare == earlier


def test_a_sentence_gets_the_same_answers_alone_and_after_storing(model):
    loaded = model_from_bytes(model_to_bytes(model))
    alone = [parsed(loaded, [sentence])[0].ud_columns for sentence in NEW[:10]]
    assert alone == [parse.ud_columns for parse in parsed(model, NEW)[:10]]


def test_unchecked_cells_teach_nothing():
    def blanked(sentence, cells):
        return tuple(
            None if word % 2 else cell for word, cell in enumerate(cells, len(sentence.text))
        )

    halves = [
        with_columns(s, feats=blanked(s, s.annotation.feats), lemmas=blanked(s, s.lemmas))
        for s in toy_sentences(150)
    ]
    bare = [with_columns(s, upos=None, feats=None, lemmas=None) for s in toy_sentences(150, 2)]
    model = trained(bare + halves)
    assert min(share_right(model, NEW, column) for column in ("feats", "lemmas")) > 0.95


def test_fine_tuning_learns_a_new_case_and_keeps_the_old_ones(model):
    tools = toy_sentences(30, 4, cases=["Ins"])
    tuned = trained(toy_sentences(60, 3, cases=["Ins"]), model)
    assert share_right(model, tools, "feats") < 0.92 < 0.96 < share_right(tuned, tools, "feats")
    assert min(share_right(tuned, NEW, column) for column in ("feats", "lemmas")) > 0.95


def test_a_treebank_that_gives_no_features_takes_none_away(model):
    bare = [with_columns(s, feats=("",) * len(s.words)) for s in toy_sentences(300, 3)]
    assert share_right(trained(bare, model), NEW, "feats") > 0.95


def test_a_corrected_lemma_is_remembered(model):
    first, _, *rest = NEW[0].lemmas
    corrected = with_columns(NEW[0], lemmas=(first, "irregular", *rest))
    assert parsed(trained([corrected], model), [corrected])[0].lemmas == corrected.lemmas


def test_without_learned_lemmas_the_dictionary_is_used_with_the_tag(treebank):
    bare = [
        with_columns(s, upos=None, feats=None, lemmas=None) for s in treebank("ewt-ud-dev")[:60]
    ]
    model = trained(bare, language=ENGLISH)
    words, tags = ["She", "felt", "the", "felt", "!"], ["PRON", "VERB", "DET", "NOUN", "STOP"]
    [parse] = model.parse([words], [tags], until=Level.TREES)
    assert parse.lemmas[1:] == ("feel", "the", "felt", "!")
    assert parse.upos == ("PRON", "VERB", "DET", "NOUN", "PUNCT") and parse.feats is None


def test_upos_never_contradicts_the_tag(treebank):
    dev = treebank("ewt-ud-dev")
    model = trained(dev[:100], language=ENGLISH)
    pairs = {
        pair for p in parsed(model, dev[150:450]) for pair in zip(p.fine_tags, p.upos, strict=True)
    }
    assert all(model.tagset.allows_upos(*pair) for pair in pairs)
    assert {("DET", "DET"), ("DET", "PRON"), ("ADV", "PART")} <= pairs


def test_the_weights_are_listed_by_name(model):
    groups = [model.word_weights(column) for column in model.word_columns]
    pairs = [pair for each in groups for pair in zip(each.names, each.values, strict=True)]
    by_name = dict(pairs)
    assert len(by_name) == len(pairs)
    assert by_name["Case=Dat: token’s last 2 letters “ko”, token’s UPOS NOUN"] > 0
    assert by_name["lemma: edit …liko → …, token’s UPOS NOUN"] > 0


def test_the_words_that_read_a_weight_are_those_that_its_name_describes(model):
    name = "Case=Dat: token’s last 2 letters “ko”, token’s UPOS NOUN"
    weight = model.word_weights("feats").named(name)
    readings = model.words_reading([sentence.words for sentence in NEW], weight)
    assert any(words for _, words in readings)
    for (parse, words), plain in zip(readings, parsed(model, NEW), strict=True):
        assert parse.feats == plain.feats
        cells = enumerate(zip(parse.words, parse.upos, strict=True))
        assert words == [n for n, (word, upos) in cells if word.endswith("ko") and upos == "NOUN"]


@pytest.mark.parametrize(
    "entry", [["a", "NONE", "", "a", 1], [1, "NOUN", "", "a", 1], ["a", "X", 3, "a", 1]]
)
def test_damaged_readings_are_refused(model, entry):
    arrays = dict(model.to_arrays())
    names = json.loads(arrays[STORED_NAMES].tobytes()) | {"readings": [entry]}
    arrays[STORED_NAMES] = np.frombuffer(json.dumps(names).encode(), np.uint8)
    with pytest.raises(ValueError, match="do not fit"):
        model.from_arrays(model.settings, model.lexicon, model.rules, arrays)


@given(st.text("abcß", max_size=9), st.text("abcß", max_size=9))
def test_an_edit_turns_its_word_into_its_lemma(word, lemma):
    assert Edit.between(word, lemma).apply(word) == lemma


def test_a_treebank_without_features_teaches_that_there_are_none():
    plain = [with_columns(s, feats=("",) * len(s.words)) for s in toy_sentences(20)]
    model = model_from_bytes(model_to_bytes(trained(plain)))
    assert {feats for parse in parsed(model, NEW) for feats in parse.feats} == {""}
