import itertools
import json
import re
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
    grouped,
    matching,
    not_yet_banned,
    recommended,
)
from workbench.features.inspect.rules.corpus_strings import CorpusStrings
from workbench.features.inspect.rules.cross_validation import cross_validate
from workbench.features.inspect.rules.english_counts import EnglishCounts, count_rules
from workbench.features.inspect.rules.preview import Preview
from workbench.features.inspect.rules.ranking import Ranking, measured
from workbench.features.inspect.rules.tradeoff import on_new_text, tradeoff
from workbench.grammar.rule_editing import adding
from workbench.grammar.rule_file import parse_rule
from workbench.grammar.rules import Prohibition, Rules
from workbench.grammar.strings import string_of
from workbench.models.settings import Net, Settings, Stage
from workbench.models.training import train
from workbench.store.model_file import shipped_model

ENGLISH, NO_COUNTS = (EnglishCounts(default_tagset(), code) for code in ("en-GB", "de"))


def holds(string, symbols):
    return f" {' '.join(symbols)} " in f" {' '.join(string)} "


def tuples_of(rule):
    return set(itertools.product(*map(default_tagset().expand, rule.terms)))


def find_candidates(hodyne, corpus, english):
    return list(Ranking(hodyne, corpus, english).candidates())


@pytest.fixture(scope="module")
def candidates(hodyne, corpus_strings):
    return find_candidates(hodyne, corpus_strings, ENGLISH)


def test_every_no_only_tuple_is_forbidden_by_a_candidate_and_no_other_link_is(hodyne, candidates):
    weights = hodyne.weights()
    no_only = {t for t, yes in zip(weights.tuples, weights.yes, strict=True) if np.isnan(yes)}
    forbidden = set().union(*(tuples_of(candidate.rule) for candidate in candidates))
    assert all({each, each[:2], each[1:]} & forbidden for each in no_only)
    assert forbidden.isdisjoint(set(weights.tuples) - no_only)
    assert [candidate.rank for candidate in candidates] == list(range(1, len(candidates) + 1))


def test_the_short_list_is_general_safe_and_without_redundancy(corpus_strings, candidates):
    short_list = recommended(candidates)
    assert 20 < len(short_list) <= 60 and short_list == candidates[: len(short_list)]
    assert sum(not each.rule.is_plain for each in short_list) > len(short_list) / 3
    rules = Rules().only(each.rule for each in short_list)
    assert not len(corpus_strings.correct.breaking(rules))
    for each in short_list:
        assert each.english == sum(ENGLISH.count(Prohibition(t)) for t in tuples_of(each.rule)) < 10
    for wide, narrow in itertools.permutations(short_list, 2):
        assert not tuples_of(wide.rule) >= tuples_of(narrow.rule)


def test_the_recommended_rules_change_no_question(candidates):
    texts = "Is this yours ?", "Which book fell ?", "Is your name John ?", "Who put it there ?"
    questions, model = [text.split() for text in texts], shipped_model()
    rules = [each.rule for each in recommended(candidates)]
    assert model.using(adding(model.rules, rules)).parse(questions) == model.parse(questions)
    strict = [replace(rule, spares_questions=False) for rule in rules]
    assert model.using(adding(model.rules, strict)).parse(questions) != model.parse(questions)


def test_an_example_is_a_stretch_of_a_sentence_with_a_hypertag(corpus_strings, candidates):
    texts = [" ".join(sentence.words) for sentence in corpus_strings.sentences]
    for each in recommended(candidates):
        assert "[" in each.example or "]" in each.example
        words = re.sub(r"/[A-Z]+|[\[\]…]", "", each.example).strip()
        assert any(words in text for text in texts), each.example


def test_candidates_are_grouped_searched_and_stored(candidates):
    groups = [group for group, _ in itertools.groupby(c.wording[:2] for c in grouped(candidates))]
    assert len(groups) == len(set(groups)) > 3
    for first, second in itertools.pairwise(grouped(candidates)):
        assert first.wording[:2] != second.wording[:2] or first.prunes >= second.prunes
    general = next(each for each in candidates if not each.rule.is_plain)
    vocabulary = Rules().vocabulary(default_tagset())
    assert general in matching(candidates, " ".join(min(tuples_of(general.rule))), vocabulary)
    assert general in matching(candidates, general.wording.rest.upper(), vocabulary)
    assert Candidate.from_dict(json.loads(json.dumps(general.to_dict())), vocabulary) == general


def test_exclusions_are_counted_in_whole_strings(corpus_strings, candidates):
    whole = [string_of(gold.tags, gold.subject) for gold in corpus_strings.gold]
    suspects = [candidate for candidate in candidates if candidate.excludes][:20]
    assert suspects
    for candidate in suspects + candidates[:20]:
        tuples = tuples_of(candidate.rule)
        assert candidate.excludes == sum(any(holds(s, t) for t in tuples) for s in whole)


def test_what_is_common_in_english_says_so_and_ranks_last(hodyne, corpus_strings, candidates):
    common = [candidate for candidate in candidates if candidate.english >= 10]
    assert common and candidates[-len(common) :] == common
    assert {candidate.advice for candidate in common} == {Advice.COMMON}
    (first,) = measured(candidates[:1], corpus_strings, hodyne.rules.limits)
    assert first.prunes == Preview(corpus_strings, hodyne.rules, [first.rule]).prunes > 1


def test_without_a_treebank_an_absence_must_be_significant(hodyne, corpus_strings):
    short_list = recommended(find_candidates(hodyne, corpus_strings, NO_COUNTS))
    assert short_list and all(each.expected >= 3 and each.english is None for each in short_list)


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

    def is_covered(symbols):
        return any(holds(symbols, ("[", verb)) for verb in verbs)

    assert left == [c for c in candidates if not all(map(is_covered, tuples_of(c.rule)))]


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
    ranked = find_candidates(hodyne, CorpusStrings([], hodyne.lexicon), NO_COUNTS)
    counts = [times[candidate.rule.terms] for candidate in ranked]
    assert len(counts) > 100
    assert counts == sorted(counts, reverse=True)


def test_the_tradeoff_falls_in_strings_and_expects_losses_on_new_text(
    hodyne, corpus_strings, candidates
):
    sentences = corpus_strings.sentences[::3]
    folds = finish(cross_validate(hodyne, sentences, corpus_strings.lexicon))
    assert sorted(s.words for fold in folds for s in fold.test) == sorted(
        s.words for s in sentences
    )
    assert not any(fold.model.lexicon.has_seen(s) for fold in folds for s in fold.test)
    new_text = finish(on_new_text(folds[:2], ENGLISH))
    assert new_text.effect.sentences == len(new_text.lost_at) == sum(len(f.test) for f in folds[:2])
    figure = finish(tradeoff(corpus_strings, hodyne.rules, candidates, new_text))
    known, unseen, points, _ = figure.series
    assert list(known.y) == sorted(known.y, reverse=True)
    assert list(unseen.x) == sorted(unseen.x)
    assert unseen.x[0] == 0
    assert unseen.x[-1] > known.x[-1]
    sixty = adding(hodyne.rules, [candidate.rule for candidate in candidates[:60]])
    assert known.y[points.keys.index(candidates[:60])] == np.median(corpus_strings.counts(sixty))
