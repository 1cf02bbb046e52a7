import shutil
from pathlib import Path

import numpy as np
import pytest

from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.corpus.analysis import ROOT, Kind
from workbench.corpus.sentence import Sentence
from workbench.features.study.coding.columns import CodedColumn, save_column
from workbench.features.study.coding.discards import list_of_query
from workbench.features.study.coding.edits import set_code, set_discarded
from workbench.features.study.coding.places import hit_places
from workbench.features.study.coding.sifting import sift
from workbench.features.study.coding.state import CodingSettings
from workbench.features.study.hits import search_project
from workbench.features.study.regression.formula import Factor
from workbench.features.study.regression.of_hits import RegressionSettings
from workbench.features.study.renaming import Renaming, edit_column
from workbench.features.study.report import study_report
from workbench.features.study.statistics.checks import Asking
from workbench.features.study.statistics.correction import (
    CorrectionState,
    begin_checking,
    correct,
    draw_sample,
    extend_sample,
    sample_weights,
)
from workbench.features.study.statistics.group_figures import CORRECTED, group_figure
from workbench.features.study.statistics.group_views import (
    corrected_count,
    group_table,
    progress,
)
from workbench.features.study.statistics.groups import CompareSettings, compare
from workbench.features.study.statistics.observations import WHOLE
from workbench.features.study.studies import Study, find_study, save_study, studies
from workbench.models.parse import Parse
from workbench.store.changes import Topic
from workbench.store.imported_parses import ImportedParses
from workbench.store.project import Project

QUERY = "<subject/>"


class Sampler:
    """A corpus, one comparison of it, and a person who answers the questions."""

    def __init__(self, corpus, query=QUERY, **settings):
        self.corpus, self.project, self.query = corpus, corpus.project, query
        self.settings, self.coding = CompareSettings(**settings), CodingSettings()

    @property
    def comparison(self):
        hits = sift(self.project, self.corpus.search(self.query), self.coding).kept
        return finish(compare(hits, self.settings))

    @property
    def correction(self):
        return finish(correct(self.project, self.comparison))

    @property
    def count(self):
        correction = self.correction
        return correction.rate.value * correction.tokens

    def draw(self, seed=1):
        finish(draw_sample(self.project, self.comparison, seed))
        return self.correction.checks.lottery.order

    def check(self, count, reply):
        """Answer until so many sentences are checked, and return the questions."""
        checks, asked = self.correction.checks, []
        while len((standing := checks.standing()).truths) < count:
            asked.append(standing.question)
            checks.answer(standing.question, reply(standing.question))
        return asked


def two_subjects(question):
    """The hit is a subject of two words, and one of one word is missed."""
    if question.asking is Asking.VALUE:
        return "1" if question.missed else "2"
    return "no" if question.missed else "yes"


@pytest.fixture
def parsed(make_corpus):
    """Each of 60 sentences has two subjects. The parser finds one, and too short."""
    corpus = make_corpus()
    corpus.gold = make_corpus.marked("[S0 The/DET pump/NOUN ] [V0 says/VERB ] [S1 it/PRON ]")
    corpus.guess = make_corpus.marked("The/DET [S0 pump/NOUN ] [V0 says/VERB ] it/PRON")
    ids = corpus.add(*(Sentence(corpus.gold.words, document="ab"[n % 2]) for n in range(60)))
    corpus.parse(dict.fromkeys(ids, corpus.guess))
    return corpus


def annotate(corpus, ids):
    with corpus.project.history.edit("Check", Topic.ANNOTATIONS):
        for number in ids:
            corpus.project.sentences.annotate(int(number), corpus.gold.annotation)


def test_answers_take_the_parser_s_bias_out_and_are_exact_at_the_end(parsed):
    annotate(parsed, range(1, 11))  # before the draw, and not at random
    sampler = Sampler(parsed)
    assert sampler.correction.state is CorrectionState.NO_SAMPLE
    assert sorted(sampler.draw()) == list(range(10, 60))
    asked = sampler.check(19, two_subjects)
    assert [question.asking for question in asked] == [Asking.HIT, *[Asking.MISSED] * 2] * 19
    assert sampler.correction.rate is None
    assert "An estimate needs 20" in progress(sampler.correction)
    sampler.check(30, two_subjects)
    low, high = np.multiply(sampler.correction.rate.interval, 240)
    assert 80 <= low < 120 < high
    assert "against 70 uncorrected" in corrected_count(sampler.comparison, sampler.correction)
    sampler.check(50, two_subjects)
    assert (sampler.count, sampler.correction.standing.question) == (120, None)
    assert progress(sampler.correction) == "Every sentence has been checked."
    sampler.project.history.undo()
    assert sampler.correction.standing.question.asking is Asking.MISSED


def test_another_measure_asks_only_for_its_values_and_is_drawn_beside_the_uncorrected(parsed):
    sampler = Sampler(parsed)
    sampler.draw()
    sampler.check(60, two_subjects)
    sampler.settings = CompareSettings("document", "words")
    correction = sampler.correction
    assert "Your other answers stand" in progress(correction)
    with pytest.raises(WorkbenchError, match="“two” is not a number"):
        correction.checks.answer(correction.standing.question, "two")
    asked = sampler.check(60, two_subjects)
    assert [(q.asking, q.suggested) for q in asked] == [
        (Asking.VALUE, "1"),
        (Asking.VALUE, ""),
    ] * 60
    comparison, correction = sampler.comparison, sampler.correction
    rows = group_table(comparison, correction).rows
    assert [row[3:] for row in rows] == [[1, 1.5, 30], [1, 1.5, 30], [1, 1.5, 60]]
    *_, points = group_figure(comparison, correction).series
    assert (points.name, list(points.x)) == (CORRECTED, [1.5, 1.5])
    assert len(points.keys[0].pick(comparison.hits)) == 30


def test_saved_studies_and_answers_follow_a_column_and_its_values_to_new_names(parsed):
    project, sampler = parsed.project, Sampler(parsed, measure="kind", outcome="noun")
    save_column(project, CodedColumn.of("kind", [("noun", ""), ("pronoun", "")]))
    set_code(project, hit_places(parsed.search(QUERY)), "kind", "noun")
    model = RegressionSettings(Factor("kind", level="pronoun"), (Factor("length"),))
    save_study(project, "Kinds", before := Study(QUERY, compare=sampler.settings, regression=model))
    sampler.draw()
    sampler.check(30, lambda q: (q.suggested or "pronoun") if q.variable else two_subjects(q))
    share = sampler.correction.estimates[WHOLE].value
    swapped = Renaming("kind", "sort", {"noun": "pronoun", "pronoun": "noun"})
    edit_column(project, CodedColumn.of("sort", [("pronoun", ""), ("noun", "")]), swapped)
    study = find_study(project, "Kinds")
    assert study.compare == CompareSettings(measure="sort", outcome="pronoun")
    assert str(study.regression.formula) == 'sort == "noun" ~ length'
    sampler.settings = study.compare
    assert sampler.correction.estimates[WHOLE].value == share == pytest.approx(0.5, abs=0.1)
    project.history.undo()
    assert find_study(project, "Kinds") == before


def test_a_field_is_measured_without_being_asked_for(parsed):
    sampler = Sampler(parsed, field="", measure="document", outcome="a")
    sampler.draw()
    asked = sampler.check(30, lambda q: two_subjects(q) if q.sentence % 2 == 0 else "no")
    assert Asking.VALUE not in {question.asking for question in asked}
    assert sampler.correction.estimates[WHOLE].interval[0] > 0.7


def test_a_no_discards_the_hit_and_discards_count_once(parsed):
    sampler = Sampler(parsed)
    hits = sampler.comparison.hits
    lists = [list_of_query(QUERY)]
    set_discarded(parsed.project, hit_places(hits[np.arange(20)]), lists)
    order = sampler.draw()
    asked = sampler.check(30, lambda question: "no")
    said = sum(question.asking is Asking.HIT for question in asked)
    assert said == np.count_nonzero(order[:30] >= 20)
    assert len(sampler.comparison.hits) == 40 - said
    chances = sampler.correction.checks.lottery.first(30).probabilities[order[:30]]
    expected = max(40 - (1 / chances)[order[:30] >= 20].sum(), 0)
    assert sampler.count == pytest.approx(expected)
    # Discards outside the sample are not random, and would be subtracted a second time.
    set_discarded(parsed.project, hit_places(hits[order[35:45]]), lists)
    assert sampler.count == pytest.approx(expected)
    brought_back = next(question for question in asked if question.asking is Asking.HIT)
    set_discarded(parsed.project, hit_places(hits[[brought_back.sentence]]), lists, False)
    assert sampler.correction.standing.question == brought_back


def test_thinning_the_hits_changes_no_corrected_count(parsed):
    sampler = Sampler(parsed)
    sampler.draw()
    sampler.check(25, two_subjects)
    whole = sampler.count
    sampler.coding = CodingSettings(sample=15)
    assert (len(sampler.comparison.hits), sampler.count) == (15, whole)
    assert sampler.comparison.whole.mean.value == pytest.approx(1e6 * 60 / 240)


def test_a_model_that_has_learned_the_sample_does_not_hide_its_errors(parsed):
    sampler = Sampler(parsed)
    ids = (sampler.draw()[:30] + 1).tolist()
    annotate(parsed, ids)
    before = sampler.count
    assert before == pytest.approx(120, rel=0.15)
    for model in "learned", "learned again", "and again":
        learned = dict.fromkeys(range(1, 61), parsed.guess) | dict.fromkeys(ids, parsed.gold)
        parsed.parse(learned, model)
    assert sampler.count == before


def test_later_sentences_are_left_out_until_they_are_taken_in(parsed):
    sampler = Sampler(parsed)
    sampler.draw()
    sampler.check(60, two_subjects)
    parsed.add(*[Sentence(parsed.gold.words, document="a")] * 10)
    parsed.parse(dict.fromkeys(range(1, 71), parsed.guess), "later")
    assert sampler.count == 120
    assert "newer than the sample: 10 sentences" in progress(sampler.correction)
    finish(extend_sample(parsed.project, sampler.comparison))
    assert len(sampler.check(70, two_subjects)) == 3 * 10
    assert (sampler.count, sampler.correction.left_out) == (140, 0)


def test_another_parser_has_a_sample_of_its_own_which_outlasts_a_further_import(parsed):
    def import_parses(ids):
        with ImportedParses.gathering(parsed.project) as gathered:
            for number in ids:
                gathered.add("Stanza", number, parsed.gold.words, parsed.gold.annotation)
            gathered.store(range(0))
        parsed.project.parses.use("Stanza")

    sampler = Sampler(parsed)
    sampler.draw()
    sampler.check(20, two_subjects)
    ours = sampler.count
    import_parses(range(1, 51))
    assert sampler.correction.state is CorrectionState.NO_SAMPLE
    sampler.draw(seed=2)
    sampler.check(20, lambda question: "yes" if question.asking is Asking.HIT else "no")
    assert sampler.count == pytest.approx(100)
    import_parses(range(51, 61))
    assert (sampler.count, sampler.correction.left_out) == (pytest.approx(100), 10)
    parsed.project.parses.use(None)
    assert sampler.count == ours


def tree(words, governors, relations, doubt=0.0):
    tags = ("NOUN",) * len(words)
    columns = {"governors": governors, "relations": relations}
    sure = (1 - doubt,) * len(words)
    return Parse(Kind.NO_SUBJECT, tags, tags, (), words, 0, 1, arc_confidences=sure, **columns)


@pytest.fixture
def trees(make_corpus):
    """Half the sentences are a murmur. A tenth are letters, and a quarter are in doubt."""
    murmur = tree(("Mhm",), (ROOT,), ("root",))
    clause = tree(("we", "mend", "pumps"), (1, ROOT, 1), ("nsubj", "root", "obj"), 0.01)
    unsure = tree(("pumps", "we", "mend"), (2, 2, ROOT), ("obj", "nsubj", "root"), 0.3)
    parses = [clause, murmur, unsure, murmur] * 150
    genres = ["talk"] * 540 + ["letter"] * 60
    corpus = make_corpus()
    ids = corpus.add(
        *(Sentence(p.words, metadata={"genre": g}) for p, g in zip(parses, genres, strict=True))
    )
    finish(corpus.project.parses.add("toy", {}, zip(ids, parses, strict=True)))
    return corpus


def test_the_sample_is_spread_over_the_groups_and_leans_to_doubtful_hits(trees):
    sampler = Sampler(trees, "pattern { V -[obj]-> O }")
    drawn = sampler.draw()[:60]
    assert np.count_nonzero(drawn >= 540) >= 20
    clauses, murmurs, unsure = (np.count_nonzero(np.isin(drawn % 4, k)) for k in (0, (1, 3), 2))
    assert murmurs <= 15 < clauses + unsure
    weights = sampler.correction.checks.lottery.weights
    assert weights[2] > 1.5 * weights[0]


def test_a_sample_leans_to_long_arcs_without_probabilities_and_to_far_values(make_corpus):
    words, relations = ("we", "mend", "old", "pumps"), ("nsubj", "root", "dep", "obj")
    near, far = (tree(words, (1, ROOT, governor, 1), relations) for governor in (1, 0))
    long = tree(words, (1, ROOT, 3, 1), relations)
    parses, corpus = [near, far] * 20 + [long], make_corpus()
    ids = corpus.add(*(Sentence(words) for _ in parses))
    finish(corpus.project.parses.add("toy", {}, zip(ids, parses, strict=True)))

    def weights(**settings):
        comparison = Sampler(corpus, "pattern { V -[obj]-> O }", **settings).comparison
        return finish(sample_weights(corpus.project, comparison, comparison.hits))

    assert weights()[1] > weights()[0] == pytest.approx(weights()[-1])
    assert weights(measure="O.length")[-1] > 2 * weights(measure="O.length")[0]


def test_a_sample_is_fitted_to_other_groups_only_until_its_first_answer(trees):
    def letters_among_the_first(field):
        sampler = Sampler(trees, "pattern { V -[obj]-> O }", field=field)
        checks = finish(begin_checking(trees.project, sampler.comparison))
        return np.count_nonzero(checks.lottery.order[:60] >= 540), checks

    Sampler(trees, "pattern { V -[obj]-> O }", field="").draw()
    assert letters_among_the_first("")[0] < 15
    many, checks = letters_among_the_first("genre")
    checks.answer(checks.standing().question, "no")
    assert letters_among_the_first("")[0] == many >= 20


def test_a_measure_that_the_sample_s_parses_lack_gets_a_new_sample(parsed):
    sampler = Sampler(parsed, 'N:[tag="NOUN"]')
    sampler.draw()
    sampler.check(1, two_subjects)
    parse = tree(parsed.gold.words, (1, 2, ROOT, 2), ("det", "nsubj", "root", "obj"))
    finish(parsed.project.parses.add("trees", {}, [(n, parse) for n in range(1, 61)]))
    assert sampler.correction.state is CorrectionState.SAMPLED
    sampler.settings = CompareSettings(measure="N.length")
    assert sampler.correction.state is CorrectionState.NO_SAMPLE
    assert len(sampler.draw(seed=2)) == 60


def test_a_share_of_a_pattern_asks_no_value_that_the_words_settle(trees):
    settings = {"field": "", "measure": "order(V, O)", "outcome": "O V"}
    sampler = Sampler(trees, "pattern { V -[obj]-> O }", **settings)
    sampler.draw()
    # No fronted object is one.
    asked = sampler.check(
        80, lambda q: "yes" if q.asking is Asking.HIT and q.sentence % 4 == 0 else "no"
    )
    assert Asking.VALUE not in {question.asking for question in asked}
    low, high = sampler.correction.estimates[WHOLE].interval
    assert 0 == low < high < 0.4


def test_groups_of_hits_follow_the_corrected_values(trees):
    sampler = Sampler(trees, "pattern { e: V -> O; V [form=mend] }", field="e.label")
    sampler.draw()
    answers = {Asking.HIT: "yes", Asking.VALUE: "nsubj", Asking.MISSED: "no"}
    sampler.check(40, lambda question: answers[question.asking])
    comparison, correction = sampler.comparison, sampler.correction
    assert comparison.contrast.difference.value == 0
    sign = 1 if comparison.contrast.first.name == "nsubj" else -1
    low, high = sorted(sign * end * 1200 for end in correction.difference.interval)
    assert 0 < low < 600 < high


def test_there_is_nothing_to_correct_without_a_parse_to_read(corpus):
    assert Sampler(corpus).correction.state is CorrectionState.EXACT
    corpus.add(Sentence(("New",)))
    assert Sampler(corpus).correction.state is CorrectionState.UNPARSED


def test_a_sample_and_studies_of_release_2_give_the_estimates_that_they_gave(tmp_path):
    fixture = Path(__file__).parents[2] / "fixtures" / "format-2-sample.hypertag"
    with Project(Path(shutil.copy(fixture, tmp_path))) as project:
        saved, hits = studies(project), finish(search_project(project, QUERY))
        assert list(saved) == ["Count", "Length", "Both", "Both, corrected"]
        assert saved["Both, corrected"].compare == CompareSettings("", "hit.length")
        text = finish(study_report(project, hits, saved["Count"]))["Corrected counts"][0]
        assert "Corrected hits: 242 (95% interval" in text
        assert "51 of the sample's 60 sentences checked" in text
        assert "1 passed over" in text
        comparison = finish(compare(hits, saved["Length"].compare))
        correction = finish(correct(project, comparison))
        corrected = [row[4] for row in group_table(comparison, correction).rows]
        assert corrected == pytest.approx([1.5090351176, 1.4976744186, 1.5033273819])
        assert hits.index.ids[correction.standing.question.sentence] == 71
        for reply in "yes", "yes", "no":
            correction = finish(correct(project, finish(compare(hits, CompareSettings()))))
            correction.checks.answer(correction.standing.question, reply)
        assert not correction.checks.standing().passed_over


def test_a_saved_study_runs_again_and_its_report_names_model_query_and_counts(parsed):
    study = Study(QUERY, compare=CompareSettings("document", "words"))
    save_study(parsed.project, "Weight", study)
    assert find_study(parsed.project, "Weight") == study
    annotate(parsed, [1])
    report = finish(study_report(parsed.project, parsed.search(study.query), study))
    method = dict(report["What was searched"][0].rows)
    assert (method["Query"], method["Found"][:7]) == (QUERY, "61 hits")
    assert method["Parser"].startswith("toy")
    assert "Too few documents" in report["Comparison"][0]
    assert report["Counts"][0].rows[0][:2] == ("pump", 59)
