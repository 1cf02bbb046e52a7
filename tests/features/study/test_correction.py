import numpy as np
import pytest

from workbench.core.steps import finish
from workbench.corpus.sentence import Sentence
from workbench.features.study.report import study_report
from workbench.features.study.statistics.correction import CorrectionState, CorrectSettings, correct
from workbench.features.study.statistics.estimator import corrected_mean, sample_mean
from workbench.features.study.statistics.groups import CompareSettings
from workbench.features.study.statistics.samples import draw_sample, enlarge_sample
from workbench.features.study.studies import Study, find_study, save_study
from workbench.store.changes import Topic

QUERY = "<subject/>"


def sums(counts):
    return np.column_stack([np.full(len(counts), 10.0), counts, counts])


@pytest.fixture
def population():
    """True counts, and those of a parser that misses a tenth of the hits."""
    random = np.random.default_rng(0)
    true = random.poisson(1.5, 3000)
    return sums(true), sums(random.binomial(true, 0.9) + (random.random(3000) < 0.03))


def test_the_interval_covers_the_truth_and_is_narrower_than_the_sample_s_own(population):
    (true, parsed), random, frame = population, np.random.default_rng(1), np.ones(3000, bool)
    truth, estimates, covered = true[:, 1].mean() / 10, [], 0
    for _ in range(600):
        sample = random.permutation(3000) < 150
        read = np.where(sample[:, None], true, parsed)
        found = corrected_mean(read, parsed, frame, sample)
        covered += found.interval[0] <= truth <= found.interval[1]
        estimates.append(found.mean)
    assert 0.93 <= covered / 600 <= 0.97
    assert np.mean(estimates) == pytest.approx(truth, rel=0.005)
    assert parsed[:, 1].mean() / 10 < 0.95 * truth
    assert np.ptp(found.interval) < 0.5 * np.ptp(sample_mean(read, frame, sample).interval)


def test_checking_as_many_more_as_it_says_halves_the_interval(population):
    (true, parsed), frame, places = population, np.ones(3000, bool), np.arange(3000)
    first = corrected_mean(true, parsed, frame, places < 400)
    second = corrected_mean(true, parsed, frame, places < 400 + first.to_halve)
    assert np.ptp(second.interval) == pytest.approx(np.ptp(first.interval) / 2, rel=0.1)
    assert np.ptp(corrected_mean(true, true, frame, places < 400).interval) > 0
    assert corrected_mean(true, parsed, frame, frame).interval == (true[:, 1].mean() / 10,) * 2


@pytest.fixture
def parsed(make_corpus):
    """Each of 200 sentences has two subjects. The parser finds one, and too short."""
    corpus = make_corpus()
    corpus.gold = make_corpus.marked("[S0 The/DET pump/NOUN ] [V0 says/VERB ] [S1 it/PRON ]")
    corpus.guess = make_corpus.marked("The/DET [S0 pump/NOUN ] [V0 says/VERB ] it/PRON")
    ids = corpus.add(*(Sentence(corpus.gold.words, document="ab"[n % 2]) for n in range(200)))
    corpus.parse(dict.fromkeys(ids, corpus.guess))
    return corpus


def corrected(corpus, **settings):
    return finish(correct(corpus.project, corpus.search(QUERY), CorrectSettings(**settings)))


def check(corpus, ids):
    with corpus.project.history.edit("Check", Topic.ANNOTATIONS):
        for number in ids:
            corpus.project.sentences.annotate(int(number), corpus.gold.annotation)


def test_a_checked_sample_takes_the_parser_s_bias_out(parsed):
    check(parsed, range(1, 31))  # before the draw, and not at random
    invitation = corrected(parsed)
    assert invitation.stage is CorrectionState.NO_SAMPLE
    sample = draw_sample(parsed.project, parsed.search(QUERY), invitation.parts, 25, seed=1)
    drawn = corrected(parsed)
    assert (len(drawn.ids), drawn.whole) == (25, None)
    assert drawn.ids.min() > 30
    check(parsed, drawn.ids[1:])
    found = corrected(parsed)
    assert "Corrected hits: 400 (95% interval" in found.message
    assert "against 254" in found.message
    assert "1 passed over" in found.message
    assert f"{found.whole.to_halve} more would halve" in found.message
    enlarge_sample(parsed.project, sample, 45)
    larger = corrected(parsed)
    assert larger.ids[:25].tolist() == drawn.ids.tolist()
    check(parsed, [*larger.ids, *range(31, 60)])  # Corrections outside it must not count twice.
    table = corrected(parsed, measure="words", field="document").table
    assert [(row[0], row[3]) for row in table.rows] == [("All", 1.5), ("a", 1.5), ("b", 1.5)]


def test_a_model_that_has_learned_the_sample_does_not_hide_its_errors(parsed):
    draw_sample(parsed.project, parsed.search(QUERY), corrected(parsed).parts, 30)
    ids = corrected(parsed).ids.tolist()
    check(parsed, ids)
    learned = dict.fromkeys(range(1, 201), parsed.guess) | dict.fromkeys(ids, parsed.gold)
    parsed.parse(learned, "learned")
    assert "Corrected hits: 400" in corrected(parsed).message
    parsed.parse(learned, "learned again")
    assert "Corrected hits: 400" in corrected(parsed).message


def test_later_sentences_do_not_count_as_having_no_hit(parsed):
    draw_sample(parsed.project, parsed.search(QUERY), corrected(parsed).parts, 30)
    check(parsed, corrected(parsed).ids)
    parsed.add(*[Sentence(parsed.gold.words)] * 100)
    for _ in ("before they are parsed", "and after"):
        found = corrected(parsed)
        assert found.whole.mean == pytest.approx(2 / 4)
        assert "Corrected hits: 400" in found.message
        assert "no parse in the sample's analysis: 100 sentences" in found.message
        parsed.parse(dict.fromkeys(range(1, 301), parsed.gold), "better")
    assert "against 400 as the corpus reads now" in found.message


def test_there_is_nothing_to_correct_without_a_parse_to_read(corpus):
    assert corrected(corpus).stage is CorrectionState.EXACT
    corpus.add(Sentence(("New",)))
    assert corrected(corpus).stage is CorrectionState.UNPARSED


def test_a_saved_study_runs_again_and_its_report_names_model_query_and_counts(parsed):
    study = Study(QUERY, compare=CompareSettings("document", "words"))
    save_study(parsed.project, "Weight", study)
    assert find_study(parsed.project, "Weight") == study
    check(parsed, [1])
    report = finish(study_report(parsed.project, parsed.search(study.query), study))
    method = dict(report["What was searched"][0].rows)
    assert (method["Query"], method["Found"][:8]) == (QUERY, "201 hits")
    assert method["Model"].startswith("toy")
    assert "Too few documents" in report["Comparison"][0]
    assert report["Counts"][0].rows[0][:2] == ("pump", 199)
