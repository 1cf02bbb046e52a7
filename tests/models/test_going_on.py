from dataclasses import replace

import numpy as np
import pytest

import workbench
from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.corpus.retagging import retag
from workbench.corpus.tagset import Tag, Tagset
from workbench.evaluation.testing import evaluate
from workbench.grammar.rules import Rules
from workbench.lexicon.lexicon import Lexicon
from workbench.models.training import fine_tune, why_not_fine_tune
from workbench.store.model_file import model_from_bytes, model_to_bytes, shipped_model


@pytest.fixture(params=["english", "hodyne"])
def model(request):
    return shipped_model() if request.param == "english" else request.getfixturevalue("hodyne")


def converted(model, tagset, sentences=()):
    return finish(fine_tune(model, sentences, Lexicon(tagset), Rules(limits=model.rules.limits)))


def test_renaming_tags_changes_nothing_but_their_names(model, small_corpus):
    tagset, names = model.tagset, {"DET": "ART", "NOUN": "N", "ADJ": "DET"}
    for old, new in names.items():
        tagset = retag(tagset, old, new).tagset
    tagset = replace(tagset, tags=tagset.tags[::-1])  # Their numbers change too.
    words = [sentence.words for sentence in small_corpus[:60]]
    before, after = (converted(model, own).parse(words) for own in (model.tagset, tagset))
    same = [
        (new.spans, new.tags) == (old.spans, tuple(names.get(tag, tag) for tag in old.tags))
        and new.gamma == pytest.approx(old.gamma, abs=1e-3)
        for old, new in zip(before, after, strict=True)
    ]
    assert sum(same) >= 58  # The tagset's order breaks ties between equally likely tags.


def test_a_model_serves_merged_tags(small_corpus):
    merged = converted(shipped_model(), retag(shipped_model().tagset, "REL", "PRON").tagset)
    words = [sentence.words for sentence in small_corpus]
    before, after = shipped_model().parse(words), merged.parse(words)
    pairs = list(zip(before, after, strict=True))
    assert sum(old.subject == new.subject for old, new in pairs) > 0.9 * len(pairs)
    tags = [
        tag for p in after for word, tag in zip(p.words, p.tags, strict=True) if word == "which"
    ]
    assert tags.count("PRON") > 0.9 * len(tags) > 0


def test_a_tag_that_was_split_off_is_learned_and_subjects_stay_right(small_corpus):
    english = shipped_model()
    tagset = replace(english.tagset, tags=(*english.tagset.tags, Tag("DEF")))

    def split(sentence):
        gold, words = sentence.annotation, sentence.words
        tags = ["DEF" if w.lower() == "the" else t for w, t in zip(words, gold.tags, strict=True)]
        return replace(sentence, annotation=replace(gold, tags=tuple(tags), fine_tags=None))

    own, test = list(map(split, small_corpus[:40])), list(map(split, small_corpus[-60:]))
    tuned = model_from_bytes(model_to_bytes(converted(english, tagset, own)))
    result, before = finish(evaluate(tuned, test)), finish(evaluate(english, small_corpus[-60:]))
    parses = [answer.analysis for answer in result.answers]
    tags = [t for p in parses for w, t in zip(p.words, p.tags, strict=True) if w == "the"]
    assert tags.count("DEF") > 0.9 * len(tags) > 0
    assert result.measures["correct_a"] >= before.measures["correct_a"] - 4


def test_an_unrelated_tagset_is_refused_with_the_tags_that_it_lacks(model):
    toy = Tagset("toy", (Tag("N"), Tag("V")))
    with pytest.raises(WorkbenchError, match="toy has no counterpart of the model's DET, NOUN-SG"):
        converted(model, toy)
    assert why_not_fine_tune(model, toy) and not why_not_fine_tune(model, model.tagset)


def test_a_net_of_the_papers_stays_near_its_weights(hodyne, treebank):
    few = [sentence for sentence in treebank("gum-ud-dev") if sentence.declarative][:20]
    tuned = finish(fine_tune(hodyne, few, hodyne.lexicon, hodyne.rules))
    before, after = (model.subject_selector.net.tuple_weights() for model in (hodyne, tuned))
    assert 0.99 < np.corrcoef(before, after)[0, 1] < 1
    assert tuned.lexicon.has_seen(few[0]) and not hodyne.lexicon.has_seen(few[0])


def test_the_api_goes_on_from_a_name_and_refuses_another_net(small_corpus):
    parser = workbench.train(small_corpus[:3], start="english")
    assert parser.evaluate(small_corpus[-50:])["correct_a"] > 85
    with pytest.raises(WorkbenchError, match="is a structured net, not lms"):
        workbench.train(small_corpus[:3], start=parser, net="lms")
