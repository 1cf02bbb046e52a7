from collections import Counter

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from scipy.stats import entropy

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Epoch, finish
from workbench.corpus.tagset import default_tagset
from workbench.features.predict.experiment import run_experiment
from workbench.features.predict.source import TextSource
from workbench.features.predict.views import data, learning, uncertainty
from workbench.features.predict.views.passages import misses
from workbench.features.predict.views.probe import expect
from workbench.features.predict.views.sequences import learned_sequences
from workbench.features.predict.views.states import dendrogram
from workbench.models.sequence.categories import find_scheme
from workbench.models.sequence.curves import BASELINE, HITS, TRAIN
from workbench.models.sequence.settings import TEN, Holdout, PredictionSettings, PredictorKind
from workbench.models.sequence.text import CategorisedSentence, Text
from workbench.reporting.run_result import RunResult
from workbench.store.model_file import shipped_model


def text_of(*sentences):
    scheme, names = find_scheme(TEN, default_tagset()), [s.split() for s in sentences]
    return Text(
        "",
        scheme,
        tuple(CategorisedSentence(tuple(n), tuple(map(scheme.number, n))) for n in names),
    )


def run(text, settings):
    records = []
    experiment = finish(run_experiment(text, settings), records.append)
    epochs = [record for record in records if isinstance(record, Epoch)]
    return RunResult(settings.title, settings.learner, {}, epochs, experiment.measures), experiment


def ngram(text, order):
    return run(text, PredictionSettings(PredictorKind.NGRAM, Holdout.NONE, order))


def lit_categories(passages):
    lines = passages.text.lines
    spelt = {n: [*passages.text.spell(lines[n].categories), "/S"] for n in passages.sentences}
    return [spelt[line][place] for line in spelt for place in sorted(passages.lit(line))]


@pytest.fixture(scope="module")
def reader():
    return finish(TextSource().read(None))


@pytest.fixture(scope="module")
def elman(reader):
    return run(reader, PredictionSettings())


def test_the_shipped_reader_qualifies_whole_and_uses_every_category(reader):
    assert len(reader.lines) == 115 and not reader.left_out
    table = data.frequencies(reader)
    for (name, _, count, _), passages in zip(table.rows, table.keys, strict=True):
        assert count and lit_categories(passages) == [name] * count
    assert sum(row[3] for row in table.rows) == pytest.approx(100)


def test_distinct_sequences_come_commonest_first_with_their_sentences():
    table = data.distinct_sequences(text_of("NN VB", "PR VB", "PR VB"))
    assert [row[:2] for row in table.rows] == [("PR VB", 2), ("NN VB", 1)]
    assert table.keys[0].sentences == [1, 2]


def test_a_lucky_early_hit_starts_no_phase():
    points = [(1, 9, "RB"), (2, 31, "NN /S"), (3, 30, "NN"), (4, 40, "NN VB"), (5, 45, "NN /S")]
    epochs = [
        Epoch(number, 0, {TRAIN: share, BASELINE: 30} | {HITS + n: 1 for n in names.split()})
        for number, share, names in points
    ]
    assert learning.phases(epochs) == {"NN": 2, "VB": 4, "/S": 5}


def test_the_curves_end_at_what_the_finished_net_does(elman):
    run, experiment = elman
    stream = experiment.train_stream
    outputs, pairs = experiment.model.outputs(stream.inputs), np.zeros((10, 10))
    np.add.at(pairs, (stream.inputs, stream.targets), 1)
    references = np.eye(10)[stream.targets], (pairs / pairs.sum(1, keepdims=True))[stream.inputs]
    for series, reference in zip(learning.errors(run).series, references, strict=False):
        assert series.y[-1] == pytest.approx(np.sqrt(np.mean((outputs - reference) ** 2)))
    mean, deviation = (series.y[-1] for series in learning.output_sum(run).series)
    assert (mean, deviation) == pytest.approx((outputs.sum(1).mean(), outputs.sum(1).std()))
    bits = learning.output_entropy(run).series[0].y[-1]
    assert bits == pytest.approx(entropy(outputs, base=2, axis=1).mean())
    share = learning.share_predicted([run], run)
    assert share.x.log and "NN" in share.notes[0].text


def test_entropy_tells_the_first_verb_from_later_ones():
    _, experiment = ngram(text_of(*["NN VB VB JJ", "NN VB AR NN"] * 4), 3)
    figure = uncertainty.entropy_by_input(experiment)
    [bars] = figure.series
    means = dict(zip(figure.x.names, bars.y, strict=True))
    assert [means[name] for name in ("verb 1", "verb 2+", "VB")] == pytest.approx([1, 0, 2 / 3])
    assert Counter(lit_categories(bars.keys[-2])) == {"VB": 4, "AR": 4}


def test_entropy_along_the_text_starts_at_the_sentence_asked_for(elman):
    _, experiment = elman
    figure = uncertainty.entropy_along_text(experiment, 1)
    assert figure.x.names[:6] == ["/S", "The", "goat", "is", "white", "/S"]
    assert [note.text for note in figure.notes[:5]] == ["AR", "NN", "VB", "JJ", "/S"]
    outputs = experiment.model.outputs(experiment.text.stream().inputs)
    assert figure.series[-1].y[:5] == pytest.approx(entropy(outputs[5:10], base=2, axis=1))


def test_learned_sequences_mark_the_steps_beyond_the_trigram():
    _, experiment = ngram(text_of(*["PR VB AR NN"] * 3, *["NN VB AR JJ"] * 2), 4)
    table = learned_sequences(experiment)
    rows = {row[0]: row[1:] for row in table.rows}
    assert rows["/S > PR > VB > AR > NN > /S"] == (5, 3, 0, "yes")
    assert rows["NN > VB > AR >* JJ > /S"][2] == 1
    assert table.keys[0].sentences == [0, 1, 2]


def test_the_dendrogram_joins_the_two_nearest_states_first(elman):
    _, experiment = elman
    figure, inputs = dendrogram(experiment, depth=1), experiment.text.stream().inputs
    states, scheme = experiment.model.states(inputs), experiment.text.scheme
    means = [states[inputs == scheme.number(name)].mean(axis=0) for name in figure.y.names]
    forks = figure.series[1]
    assert sorted(figure.y.names) == sorted(scheme.names)
    assert forks.x[forks.x > 0].min() == pytest.approx(pdist(means).min())
    one, other = forks.y.reshape(-1, 6)[forks.x[1::6].argmin(), [0, -1]].astype(int)
    assert np.linalg.norm(means[one] - means[other]) == pytest.approx(pdist(means).min())
    with pytest.raises(WorkbenchError, match="no hidden units"):
        dendrogram(ngram(experiment.text, 2)[1])


def test_the_misses_are_the_rest_of_the_test_score(elman):
    run, experiment = elman
    found = misses(experiment)
    assert all(line % 4 == 3 for line in found.sentences)
    assert len(found.places) == (~experiment.test_hits).sum()
    in_training = len(misses(experiment, in_training=True).places) / len(experiment.train_stream)
    assert 100 - 100 * in_training == pytest.approx(run.measures[TRAIN])


def ask(typed, *runs):
    return expect(typed, runs, None, default_tagset(), shipped_model)


def test_a_typed_start_gets_each_models_distribution_and_entropy():
    text = text_of("AR NN VB", "AR JJ NN", "PR VB", "PR VB")
    found = ask("AR", ngram(text, 2), ngram(text, 1))
    assert found.table.rows[0] == ("2-gram, on all", "JJ", 50, 1)
    assert [series.y.sum() for series in found.figure.series] == pytest.approx([100, 100])
    assert found.table.keys[0].sentences == [1]
    assert ask("RB", ngram(text, 2)).table.rows[0][1:] == ("unseen", None, None)
    with pytest.raises(WorkbenchError, match="unknown category “NX”"):
        ask("AR NX", ngram(text, 2))


def test_typed_words_are_tagged(elman):
    found = ask("Mina's happy giraffe eats the", elman)
    assert found.figure.title == "After /S NN PS JJ NN VB AR"
    assert found.table.rows[0][1] == "NN"
    assert [row[0] for row in found.table.rows[1:]] == ["2-gram", "3-gram"]
    assert ask("...", elman).figure.title == ask("", elman).figure.title == "After /S"
