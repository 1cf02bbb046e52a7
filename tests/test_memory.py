"""What is replaced is freed at once, since the window can seldom run the garbage collector."""

import gc
import weakref
from dataclasses import replace

import pytest

from workbench.features.inspect.rules.corpus_strings import CorpusStrings
from workbench.features.inspect.rules.effects import UnseenParses
from workbench.grammar.rule_file import read_rules
from workbench.models.model import Level
from workbench.store.model_file import shipped_model


@pytest.fixture(autouse=True)
def no_collector():
    was_enabled = gc.isenabled()
    gc.disable()
    yield
    if was_enabled:
        gc.enable()


def test_the_evidence_on_rules_is_freed_with_its_caches_full(small_corpus, hodyne):
    rules = read_rules('[ DET\n"the" ]\n[:object DET', hodyne.tagset)
    corpus = CorpusStrings(small_corpus[:20], hodyne.lexicon)
    unseen = UnseenParses(shipped_model(), small_corpus[:20])
    for rule in rules.listed:
        corpus.prunes(rules.only([rule]))
        corpus.correct.breaking(rules.only([rule]))
        unseen.effect(rules, [rule])
    references = list(map(weakref.ref, (corpus, corpus.correct, unseen)))
    del corpus, unseen
    assert [reference() for reference in references] == [None] * 3


def test_a_model_that_has_parsed_and_explained_is_freed_with_its_stages(hodyne, small_corpus):
    for start in hodyne, shipped_model():
        model = start.using(lexicon=replace(start.lexicon))
        parses = model.parse([s.words for s in small_corpus[:5]], until=max(Level))
        for span in None, *parses[0].spans:
            model.alternatives(parses[0], span)
            model.parts(parses[0], span)
        references = weakref.ref(model), weakref.ref(model.lexicon)
        del model
        assert [reference() for reference in references] == [None, None]


def test_a_lexicon_that_goes_on_learning_keeps_only_the_first_of_its_line(small_corpus, hodyne):
    lexicon, references = hodyne.lexicon.without(small_corpus[:5]), []
    same_tags = {tag: tag for tag in lexicon.tagset.fine_names}
    for sentence in small_corpus[:5]:
        references.append(weakref.ref(lexicon))
        lexicon = lexicon.retagged(lexicon.tagset, same_tags).including([sentence])
    assert [reference() for reference in references] == [None] * 5
