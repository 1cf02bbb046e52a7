import itertools
from dataclasses import replace

import numpy as np
import pytest

from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.features.inspect.rules.candidates import find_candidates, not_yet_banned, ranked
from workbench.features.inspect.rules.corpus_strings import CorpusStrings
from workbench.features.inspect.rules.tradeoff import tradeoff
from workbench.grammar.rule_editing import adding
from workbench.grammar.rule_file import parse_rule
from workbench.grammar.rules import Prohibition, Rules
from workbench.grammar.strings import string_of
from workbench.models.settings import Net


def holds(string, symbols):
    return f" {' '.join(symbols)} " in f" {' '.join(string)} "


@pytest.fixture(scope="module")
def candidates(hodyne, corpus_strings):
    return find_candidates(hodyne, corpus_strings)


def test_every_no_only_tuple_is_a_candidate_or_folded_into_one(hodyne, candidates):
    weights = hodyne.weights()
    no_only = {t for t, yes in zip(weights.tuples, weights.yes, strict=True) if np.isnan(yes)}
    found = {candidate.symbols for candidate in candidates}
    folded = {t for t in no_only if len(t) == 3 and {t[:2], t[1:]} & found}
    assert folded
    assert found == no_only - folded
    pair = next(candidate for candidate in candidates if len(candidate.symbols) == 2)
    assert pair.covers == sum(holds(triple, pair.symbols) for triple in folded)


def test_shares_are_those_of_the_listed_strings(hodyne, short_strings, every_string):
    sentences = [sentence for sentence in short_strings.sentences if sentence.declarative]
    listed = [every_string(sentence, hodyne.lexicon, hodyne.rules) for sentence in sentences]
    few = [sentence for sentence, own in zip(sentences, listed, strict=True) if len(own) <= 200]
    listed, better = [own for own in listed if len(own) <= 200], []
    assert len(few) > 2
    for candidate in find_candidates(hodyne, CorpusStrings(few, hodyne.lexicon))[:12]:
        pruned = [{s for s in own if holds(s, candidate.symbols)} for own in listed]
        new = [{s for s in own if not any(holds(s, t) for t in better)} for own in pruned]
        for share, parts in ((candidate.prunes, pruned), (candidate.adds, new)):
            sizes = zip(map(len, parts), map(len, listed), strict=True)
            assert share == pytest.approx(100 * np.mean([part / whole for part, whole in sizes]))
        better.append(candidate.symbols)


def test_exclusions_are_counted_in_whole_strings(corpus_strings, candidates):
    whole = [string_of(gold.tags, gold.subject) for gold in corpus_strings.gold]
    suspects = [candidate for candidate in candidates if candidate.excludes][:20]
    assert suspects
    for candidate in suspects + candidates[:20]:
        assert candidate.excludes == sum(holds(string, candidate.symbols) for string in whole)


def test_an_exclusion_or_an_unsurprising_absence_lowers_a_rank(
    hodyne, corpus_strings, candidates, monkeypatch
):
    more, less = next(
        (a.symbols, b.symbols)
        for a, b in itertools.permutations(candidates[:30], 2)
        if b.prunes < a.prunes < 1.5 * b.prunes
    )

    def best(excludes=0, expected=50.0):
        monkeypatch.setattr(corpus_strings, "expected", {more: expected, less: 50.0}.get)
        return next(
            ranked({less: 0, more: excludes}, corpus_strings, corpus_strings.sample(hodyne.rules))
        ).symbols

    assert (best(), best(excludes=1), best(expected=0.0)) == (more, less, less)


def test_the_expected_count_is_that_of_independent_ends(corpus_strings):
    whole = [string_of(gold.tags, gold.subject) for gold in corpus_strings.gold]
    flat = [symbol for string in whole for symbol in string]
    expected = flat.count("DET") * flat.count("VERB") / len(flat)
    assert corpus_strings.expected(("DET", "VERB")) == pytest.approx(expected)
    pairs = list(itertools.pairwise(flat))
    expected = pairs.count(("DET", "NOUN")) * pairs.count(("NOUN", "]")) / flat.count("NOUN")
    assert corpus_strings.expected(("DET", "NOUN", "]")) == pytest.approx(expected)


def test_a_candidate_that_a_rule_covers_is_withdrawn(corpus_strings, candidates):
    rules = Rules().only([parse_rule("[ @verb", Rules().vocabulary(corpus_strings.tagset))])
    verbs = corpus_strings.tagset.expand("@verb")
    left = not_yet_banned(candidates, rules, corpus_strings.tagset)
    assert len(left) < len(candidates)
    assert left == [c for c in candidates if not any(holds(c.symbols, ("[", v)) for v in verbs)]


def test_only_hodyne_has_candidates(hodyne, corpus_strings):
    with pytest.raises(WorkbenchError, match="net is LMS"):
        find_candidates(
            replace(hodyne, settings=replace(hodyne.settings, net=Net.LMS)), corpus_strings
        )


def test_without_annotated_sentences_the_commonest_in_training_comes_first(hodyne):
    weights = hodyne.weights()
    times = dict(zip(weights.tuples, weights.in_wrong, strict=True))
    counts = [times[c.symbols] for c in find_candidates(hodyne, CorpusStrings([], hodyne.lexicon))]
    assert len(counts) > 100
    assert counts == sorted(counts, reverse=True)


def test_the_tradeoff_falls_in_strings_and_expects_losses_on_new_text(
    hodyne, corpus_strings, candidates
):
    figure = finish(tradeoff(corpus_strings, hodyne.rules, candidates))
    known, unseen, points, _ = figure.series
    assert list(known.y) == sorted(known.y, reverse=True)
    assert list(unseen.x) == sorted(unseen.x)
    assert unseen.x[0] == 0
    assert unseen.x[-1] > known.x[-1]
    fifty = adding(hodyne.rules, [Prohibition(c.symbols) for c in candidates[:50]])
    assert known.y[points.keys.index(candidates[:50])] == np.median(corpus_strings.counts(fifty))
