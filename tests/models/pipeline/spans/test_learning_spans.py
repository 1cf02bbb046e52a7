import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.spans import LabelledSpan, main_subject
from workbench.corpus.treebank import tree_of
from workbench.evaluation.testing import score_sheet
from workbench.models.explanation import ranked_parses
from workbench.models.linear.word_table import WordTable
from workbench.models.model import Level
from workbench.models.pipeline.spans import attachment
from workbench.models.pipeline.spans.columns import COLUMNS
from workbench.models.pipeline.spans.gold import gold_parents
from workbench.models.pipeline.spans.net import STORED_NAMES, ClauseNet, blank_attachment
from workbench.models.settings import Net, Settings, SpanChoice
from workbench.models.training import fine_tune
from workbench.store.model_file import model_from_bytes, model_to_bytes

EVERY_LABEL = Settings(Net.STRUCTURED, spans=SpanChoice.ALL)


def scores(model, sentences):
    measures = finish(score_sheet(model, sentences)).measures
    return {name: measures[name] for name in measures if name.endswith(("_f1", "main_subject"))}


def continued(model, sentences, lexicon=None):
    return finish(fine_tune(model, sentences, lexicon or model.lexicon, model.rules, EVERY_LABEL))


def with_places(sentence, checked=True):
    """Only the words, and a span for each preposition, article and word after them."""
    words, tags = sentence.words, sentence.annotation.tags
    starts = [at for at in range(len(words) - 2) if tags[at : at + 2] == ("PREP", "DET")]
    spans = tuple(LabelledSpan("place", (at, at + 3)) for at in starts if checked)
    labels = frozenset(["place"] * checked)
    return Sentence(
        words, Annotation(Kind.TAGS_ONLY, (None,) * len(words), spans=spans, checked=labels)
    )


@pytest.fixture(scope="module")
def placer(english, small_corpus):
    return continued(english, [with_places(sentence) for sentence in small_corpus[:240:3]])


@pytest.mark.parametrize("order", ["VSO", "SOV", "free"])
def test_word_order_is_learned(made_up, trained, order):
    model, unseen = trained(made_up(order, 120)), made_up(order, 100, seed=1)
    assert min(scores(model, unseen).values()) > 90
    plain = model.parse([sentence.words for sentence in unseen])
    assert sum(p.subject == s.annotation.subject for p, s in zip(plain, unseen, strict=True)) > 90
    assert all(len(parse.spans) <= 1 and parse.kind.in_scope for parse in plain)


def test_main_subjects_alone_are_enough_with_no_tree(made_up, trained):
    def bare(gold):
        return Annotation(gold.kind, gold.tags, spans=main_subject(gold.subject, gold.head))

    model = trained([Sentence(s.words, bare(s.annotation)) for s in made_up("VOS", 80)])
    assert model.labels == ()
    assert scores(model, made_up("VOS", 100, seed=1))["main_subject"] > 85


@pytest.mark.parametrize("count", [1, 3])
def test_a_few_sentences_give_a_model(made_up, trained, count):
    sentences = [s for s in made_up("VSO", 10) if s.annotation.subject][:count]
    model = trained(sentences)
    (parse,) = model.parse([sentences[0].words], until=Level.LABELS)
    assert parse.tags == sentences[0].annotation.tags
    assert count == 1 or parse.subject == sentences[0].annotation.subject
    assert ranked_parses(model, ["zzz"])[0].words == ("zzz",)


def test_going_on_learns_what_is_new_and_keeps_the_rest(made_up, trained):
    first = trained(made_up("SOV", 80))
    second = continued(first, made_up("OVS", 60, seed=2))
    old, new = made_up("SOV", 100, seed=1), made_up("OVS", 100, seed=3)
    assert scores(second, new)["subject_f1"] > max(90, scores(first, new)["subject_f1"])
    assert scores(second, old)["subject_f1"] > 85


def test_an_own_label_is_learned_from_words_and_spans_alone(english, placer, small_corpus):
    unseen = [with_places(sentence) for sentence in small_corpus[240:]]
    assert placer.labels == ("subject", "verb", "object", "place")
    assert scores(placer, unseen)["place_f1"] > 70
    words = ["The", "oil", "drains", "into", "the", "tank", "."]
    (parse,), (before,) = (
        placer.parse([words], until=Level.LABELS),
        english.parse([words], until=Level.LABELS),
    )
    assert parse.spans == (*before.spans, place := LabelledSpan("place", (3, 6)))
    assert placer.alternatives(parse, place)[0].span == place
    assert sum(part.value for part in placer.parts(parse, place)) > 0


@pytest.mark.parametrize("words", [["."], ["Go"], ["?"], ["of", "the", "pump"] * 60])
def test_odd_sentences_are_parsed_and_explained(placer, words):
    (parse,) = placer.parse([words], until=Level.LABELS)
    for label in placer.labels:
        span = placer.complete_span(parse, label, (0, len(words)))
        assert span[:2] == (label, (0, len(words)))
        assert placer.alternatives(parse, span) and placer.parts(parse, span)


def test_sentences_that_were_not_checked_for_a_label_do_not_train_it(english, small_corpus):
    late = [with_places(s, checked=number % 5 == 0) for number, s in enumerate(small_corpus[:240])]
    unseen = [with_places(sentence) for sentence in small_corpus[240:]]
    assert scores(continued(english, late), unseen)["place_f1"] > 60


def test_a_renamed_tagset_gives_the_same_spans(english):
    renamed = english.tagset.from_toml(english.tagset.to_toml().replace('"PREP"', '"ADP"'))
    lexicon, words = replace(english.lexicon, tagset=renamed), ["It", "feeds", "oil", "to", "us"]
    model = finish(fine_tune(english, [], lexicon, english.rules.only(())))
    (parse,) = model.parse([words], until=Level.LABELS)
    assert (
        "ADP" in parse.tags and parse.spans == english.parse([words], until=Level.LABELS)[0].spans
    )


def test_a_saved_model_parses_alike(made_up, trained):
    model, words = trained(made_up("SOV", 30)), [s.words for s in made_up("SOV", 20, seed=1)]
    assert model_from_bytes(model_to_bytes(model)).parse(words, until=Level.LABELS) == model.parse(
        words, until=Level.LABELS
    )


@pytest.mark.parametrize(
    ("name", "spoil"),
    [
        ("clauses_1_link_keys", lambda keys: keys[::-1] * -1),
        ("clauses_1_link_weights", lambda weights: weights[:, 1:]),
        (STORED_NAMES, lambda text: text.tobytes().replace(b"head-1.", b"head-9.")),
        (STORED_NAMES, lambda text: text.tobytes().replace(b"head.fine", b"label.fine")),
    ],
)
def test_arrays_that_do_not_fit_are_refused(english, name, spoil):
    arrays = dict(english.first.span_net.to_arrays())
    spoiled = spoil(arrays[name])
    arrays[name] = np.frombuffer(spoiled, np.uint8) if name == STORED_NAMES else spoiled
    with pytest.raises((ValueError, KeyError, WorkbenchError)):
        ClauseNet.from_arrays(english.tagset, arrays)


def test_marked_governors_lead_an_untrained_attachment_to_their_tree(made_up):
    sentences = made_up("free", 50)
    table = WordTable(COLUMNS, [len(sentence.words) for sentence in sentences])
    moves = attachment.MoveWeights.of(blank_attachment()["move"], attachment.WIDTH)
    attachment.attach(moves, table, np.arange(len(sentences)), gold_parents(table, sentences))
    found = table["parent"][table.rows] - table.by_word(table.firsts)
    assert found.tolist() == [
        len(s.words) if word.parent < 0 else word.parent for s in sentences for word in tree_of(s)
    ]


def test_no_kernel_reads_out_of_range():
    """Compiled code does so in silence. Interpreted, the same code raises IndexError."""
    script = """if True:
        from workbench.models.model import Level
        from workbench.store.model_file import shipped_model
        from workbench.models.linear import hashing
        hashing._fill = lambda index, keys: None  # slow when interpreted, and tested elsewhere
        words = [["?"], "Is ( it ) the pump , that he saw ?".split(), ["Go"]]
        print(len(shipped_model().parse(words, until=Level.TREES)))"""
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1", "PYTHONWARNINGS": "ignore"}
    assert int(subprocess.check_output([sys.executable, "-c", script], env=environment)) == 3
