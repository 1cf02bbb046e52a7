import itertools
from dataclasses import replace

import numpy as np
import pytest

from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.corpus.retagging import retag
from workbench.corpus.tagset import default_tagset
from workbench.features.inspect.rules.candidates import (
    Advice,
    Candidate,
    find_candidates,
    measured,
    not_yet_banned,
    ranked,
)
from workbench.features.inspect.rules.corpus_strings import CorpusStrings
from workbench.features.inspect.rules.english_counts import EnglishCounts, count_rules
from workbench.features.inspect.rules.preview import Preview
from workbench.features.inspect.rules.tradeoff import tradeoff
from workbench.grammar.rule_editing import adding
from workbench.grammar.rule_file import parse_rule
from workbench.grammar.rules import Prohibition, Rules
from workbench.grammar.strings import string_of
from workbench.models.settings import Net, Settings, Stage
from workbench.models.training import train

ENGLISH, NO_COUNTS = (EnglishCounts(default_tagset(), code) for code in ("en-GB", "de"))


def holds(string, symbols):
    return f" {' '.join(symbols)} " in f" {' '.join(string)} "


@pytest.fixture(scope="module")
def candidates(hodyne, corpus_strings):
    return find_candidates(hodyne, corpus_strings, NO_COUNTS)


def test_every_no_only_tuple_is_a_candidate_or_folded_into_one(hodyne, candidates):
    weights = hodyne.weights()
    no_only = {t for t, yes in zip(weights.tuples, weights.yes, strict=True) if np.isnan(yes)}
    found = {candidate.symbols for candidate in candidates}
    folded = no_only - found
    assert folded and found <= no_only
    assert all({triple[:2], triple[1:]} & found for triple in folded)
    pair = next(c for c in candidates if len(c.symbols) == 2 and c.advice is Advice.RECOMMENDED)
    assert pair.covers == sum(holds(triple, pair.symbols) for triple in folded)


def test_shares_are_those_of_the_listed_strings(hodyne, short_strings, every_string):
    sentences = [sentence for sentence in short_strings.sentences if sentence.declarative]
    listed = [every_string(sentence, hodyne.lexicon, hodyne.rules) for sentence in sentences]
    few = [sentence for sentence, own in zip(sentences, listed, strict=True) if len(own) <= 200]
    listed, better = [own for own in listed if len(own) <= 200], []
    assert len(few) > 2
    for candidate in find_candidates(hodyne, CorpusStrings(few, hodyne.lexicon), NO_COUNTS)[:12]:
        pruned = [{s for s in own if holds(s, candidate.symbols)} for own in listed]
        new = [{s for s in own if not any(holds(s, t) for t in better)} for own in pruned]
        sizes = zip(map(len, new), map(len, listed), strict=True)
        assert candidate.adds == pytest.approx(
            100 * np.mean([part / whole for part, whole in sizes])
        )
        better.append(candidate.symbols)


def test_exclusions_are_counted_in_whole_strings(corpus_strings, candidates):
    whole = [string_of(gold.tags, gold.subject) for gold in corpus_strings.gold]
    suspects = [candidate for candidate in candidates if candidate.excludes][:20]
    assert suspects
    for candidate in suspects + candidates[:20]:
        assert candidate.excludes == sum(holds(string, candidate.symbols) for string in whole)


def test_doubts_lower_a_rank(hodyne, corpus_strings, candidates):
    sample = corpus_strings.sample(hodyne.rules)
    shares = {c.symbols: sample.share_holding([[[s] for s in c.symbols]]) for c in candidates[:30]}
    more, less = next(
        (a, b) for a, b in itertools.permutations(shares, 2) if 1 < shares[a] / shares[b] < 1.5
    )

    def best(expected=50.0, excludes=0, english=0):
        rivals = Candidate(less, 50.0, 0, 0), Candidate(more, expected, excludes, english)
        return next(ranked(rivals, sample)).symbols

    assert (best(), best(excludes=1), best(expected=0.0), best(english=1)) == (more, *[less] * 3)


def test_what_is_common_in_english_says_so_and_ranks_last(hodyne, corpus_strings):
    found = find_candidates(hodyne, corpus_strings, ENGLISH)
    common = [candidate for candidate in found if candidate.english >= 10]
    assert common and found[-len(common) :] == common
    assert {str(candidate.advice) for candidate in common} == {"common in English"}
    recommended = [candidate for candidate in found if candidate.advice is Advice.RECOMMENDED]
    assert len(recommended) > 20
    assert all(c.prunes > c.english and not c.excludes for c in recommended)
    costly = replace(recommended[0], english=3)
    assert [str(replace(costly, prunes=p).advice) for p in (3.4, 3.5)] == [
        "plausible",
        "recommended",
    ]
    (first,) = measured(found[:1], corpus_strings, hodyne.rules.limits)
    assert first.prunes == Preview(corpus_strings, hodyne.rules, [first.rule]).prunes > 1


def test_the_english_counts_follow_a_renamed_tag_and_serve_no_other_language():
    renamed = EnglishCounts(retag(default_tagset(), "PRON", "PRO").tagset, "en")
    rule = Prohibition(("[", "PRON", "]"))
    assert renamed.count(rule.with_terms(["[", "PRO", "]"])) == ENGLISH.count(rule) > 4000
    assert NO_COUNTS.count(rule) is ENGLISH.count(rule.with_label("topic")) is None


def test_a_rules_count_is_that_of_the_sentences_that_it_contradicts(corpus_strings):
    counts, vocabulary = (
        count_rules(corpus_strings.sentences[:30]),
        Rules().vocabulary(default_tagset()),
    )
    some = CorpusStrings(corpus_strings.sentences[:30], corpus_strings.lexicon)
    assert '"the" in subject' in counts
    for text, count in counts.items():
        assert len(some.correct.breaking(Rules((parse_rule(text, vocabulary),)))) == count, text


def test_a_net_trained_after_candidates_are_accepted_has_the_same_weights(
    hodyne, small_corpus, candidates
):
    rules = adding(hodyne.rules, [candidate.accepted("Hodyne") for candidate in candidates[:50]])
    settings = Settings(stage=Stage.SUBJECT, epochs=2)
    before, after = (
        finish(train(small_corpus[:30], settings, hodyne.lexicon, each))
        for each in (hodyne.rules, rules)
    )
    assert after.rules == rules
    assert np.array_equal(before.weights().values, after.weights().values)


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
            replace(hodyne, settings=replace(hodyne.settings, net=Net.LMS)),
            corpus_strings,
            NO_COUNTS,
        )


def test_without_annotated_sentences_the_commonest_in_training_comes_first(hodyne):
    weights = hodyne.weights()
    times = dict(zip(weights.tuples, weights.in_wrong, strict=True))
    counts = [
        times[c.symbols]
        for c in find_candidates(hodyne, CorpusStrings([], hodyne.lexicon), NO_COUNTS)
    ]
    assert len(counts) > 100
    assert counts == sorted(counts, reverse=True)


def test_the_tradeoff_falls_in_strings_and_expects_losses_on_new_text(
    hodyne, corpus_strings, candidates
):
    figure = finish(tradeoff(corpus_strings, hodyne.rules, candidates, NO_COUNTS))
    known, unseen, points, _ = figure.series
    assert list(known.y) == sorted(known.y, reverse=True)
    assert list(unseen.x) == sorted(unseen.x)
    assert unseen.x[0] == 0
    assert unseen.x[-1] > known.x[-1]
    fifty = adding(hodyne.rules, [Prohibition(c.symbols) for c in candidates[:50]])
    assert known.y[points.keys.index(candidates[:50])] == np.median(corpus_strings.counts(fifty))
