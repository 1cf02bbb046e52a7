import numpy as np
import pytest

from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.corpus.sentence import Sentence
from workbench.features.study.report import study_report
from workbench.features.study.statistics.group_figures import distribution_figure, group_figure
from workbench.features.study.statistics.group_views import caution, finding, group_table
from workbench.features.study.statistics.groups import CompareSettings, compare
from workbench.features.study.statistics.resampling import interval, resampled_sums
from workbench.features.study.studies import Study


def compared(corpus, query='(?longest) "x"+', **settings):
    return finish(compare(corpus.search(query), CompareSettings(**settings)))


def run_of(length, document, **fields):
    return Sentence(("x",) * length + (".",), document=document, metadata=fields)


def test_means_difference_and_effect_size_are_the_textbook_s(make_corpus):
    lengths = {"heavy": np.array([3, 5, 4, 8, 6, 2]), "light": np.array([1, 2, 1, 3, 1])}
    corpus = make_corpus(
        *(run_of(n, f"{g}{d}", genre=g) for g in lengths for d, n in enumerate(lengths[g]))
    )
    found, (heavy, light) = compared(corpus, measure="words"), lengths.values()
    pooled = (5 * heavy.var(ddof=1) + 4 * light.var(ddof=1)) / 9
    assert found.contrast.difference.value == pytest.approx(heavy.mean() - light.mean())
    assert found.contrast.effect.value == pytest.approx(
        found.contrast.difference.value / np.sqrt(pooled)
    )
    assert (
        0
        < found.contrast.difference.interval[0]
        < found.contrast.difference.value
        < found.contrast.difference.interval[1]
    )
    assert finding(found).startswith(
        "Length in words: 4.67 in heavy and 1.60 in light. The difference is 3.07"
    )
    assert "rough" in caution(found)
    bars, hits = distribution_figure(found).series[1], found.hits
    assert list(bars.y[:4]) == [60, 20, 20, 0]
    assert corpus.texts(bars.keys[0].pick(hits)) == ["x"] * 3
    assert len(group_table(found).keys[0].pick(hits)) == 6
    rate = compared(corpus, "x", first="light")
    assert rate.contrast.effect.value == pytest.approx((8 / 13) / (28 / 34))
    assert corpus.texts(distribution_figure(rate).series[0].keys[1].pick(hits)) == ["x x"]


def test_one_plot_has_every_group_and_any_variable_may_make_the_groups(make_corpus):
    corpus = make_corpus(
        *(run_of(1 + d % 5 + d % 2, f"d{d}", genre="abcde"[d % 5]) for d in range(30))
    )
    found = compared(corpus, measure="words")
    figure = group_figure(found)
    assert figure.y.names == list("abcde")  # By size, the last would be first.
    share = group_table(compared(corpus, measure="word", outcome="x")).rows[-1][3]
    assert f"{share:.1f}" == "10.0 ({:.1f}–{:.1f})".format(*share.interval)
    points = figure.series[-1]
    assert dict(zip(figure.y.names, points.x, strict=True)) == {
        genre: 1.5 + n for n, genre in enumerate("abcde")
    }
    assert all(points.band[0] < points.x) and all(points.x < points.band[1])
    assert [len(key.pick(found.hits)) for key in points.keys] == [6] * 5
    rates = {row[0]: row[3] for row in group_table(compared(corpus, field="hit.word")).rows}
    assert (rates["x"], rates["x x"], rates["All"]) == pytest.approx(
        (3e6 / 135, 6e6 / 135, 3e7 / 135)
    )
    shares = group_table(compared(corpus, measure="hit.word", outcome="x x")).rows
    assert {row[0]: row[3] for row in shares if row[3]} == {"a": 50, "b": 50, "All": 20}


def test_many_sentences_of_a_few_documents_give_no_interval(make_corpus):
    corpus = make_corpus(
        *(run_of(1 + d, f"d{d}", genre="ab"[d % 2]) for d in range(4) for _ in range(50))
    )
    found = compared(corpus, measure="words")
    assert (
        found.contrast.difference.interval
        is found.contrast.effect.interval
        is found.contrast.first.mean.interval
        is None
    )
    assert "Too few documents" in caution(found)


def test_repeating_each_document_s_sentences_leaves_the_interval_as_wide(make_corpus):
    once = [run_of(1 + d * d % 7, f"d{d}", genre="ab"[d % 2]) for d in range(20)]
    few, many = (compared(make_corpus(*once * n), measure="words") for n in (1, 20))
    assert many.contrast.difference.interval == pytest.approx(few.contrast.difference.interval)


def test_groups_that_share_their_documents_are_compared_within_them(make_corpus):
    corpus = make_corpus(
        *(
            run_of(1 + 3 * d + more * (1 + d % 2), f"d{d}", speaker=who)
            for d in range(8)
            for more, who in enumerate("AB")
        )
    )
    found = compared(corpus, field="speaker", measure="words")
    assert 1 <= found.contrast.difference.interval[0] < found.contrast.difference.interval[1] <= 2


def test_the_interval_covers_the_truth_when_documents_differ():
    random, covered = np.random.default_rng(0), 0
    for seed in range(300):
        sizes = random.integers(20, 60, 10)
        rows = np.column_stack([sizes, sizes * random.normal(5, 1, 10)])
        low, high = interval(lambda s: s[:, 1] / s[:, 0], finish(resampled_sums([rows], seed)), 10)
        covered += low <= 5 <= high
    assert 0.91 < covered / 300 < 0.98


def test_named_groups_are_compared_before_the_sentences_without_a_value(make_corpus):
    named = run_of(2, "a", genre="news"), run_of(1, "b", genre="story")
    found = compared(make_corpus(run_of(9, "c"), *named))
    assert (found.contrast.first.name, found.contrast.second.name) == ("news", "story")
    measurable = compared(make_corpus(*named), '<s> "x" "\\."', measure="words")
    assert measurable.contrast.first.name == "story"


def test_right_to_left_text_keeps_its_order_in_a_finding_and_a_report(make_corpus):
    words = ("הוא", "קרא", "ספר")
    corpus = make_corpus(*(Sentence(words, document=name) for name in ("סיפור", "news")))
    assert "in \u2067סיפור\u2069" in finding(compared(corpus, "קרא"))
    report = finish(study_report(corpus.project, corpus.search("קרא"), Study("קרא")))
    [table] = report["Lines"]
    assert [column.title for column in table.columns[2:]] == ["After", "Hit", "Before"]
    assert table.rows[0][2:] == words[::-1]


@pytest.mark.parametrize(("first", "second"), [("yes", "no"), ("1", "2")])
def test_a_value_that_says_nothing_alone_is_given_with_its_variable(make_corpus, first, second):
    corpus = make_corpus(run_of(3, "a", draft=first), run_of(1, "b", draft=second))
    found = compared(corpus, measure="words", field="category(draft)", first=first)
    by = "where category(draft) ="
    assert f"3.00 {by} “{first}” and 1.00 {by} “{second}”." in finding(found)


def test_what_cannot_be_compared_says_why(corpus, make_corpus):
    with pytest.raises(WorkbenchError, match="whole spans"):
        compared(corpus, "big red", measure="noun_head")
    assert finding(compared(make_corpus(run_of(1, "a")))) == "Hits per million tokens: 500,000.0."
    assert "lack of a value: 3 hits" in caution(
        compared(corpus, "the [] | we", measure="noun_head")
    )
    one_sided = compared(corpus, "the", measure="noun_head")
    assert "undefined in personal" in finding(one_sided)
    assert {row[0]: row[3] for row in group_table(one_sided).rows}["personal"] is None
