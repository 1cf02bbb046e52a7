from workbench.core.steps import finish
from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import Sentence
from workbench.features.study.statistics.correction import draw_sample
from workbench.features.study.statistics.groups import CompareSettings, compare
from workbench.features.study.summary import why_analyse
from workbench.models.parse import Parse


def test_the_warning_names_a_newer_model_and_analysing_keeps_the_parses_of_a_sample(corpus):
    words, tags = ("Oil", "drips"), ("NOUN", "VERB")
    (number,) = corpus.add(Sentence(words))
    parses = [(number, Parse(Kind.NO_SUBJECT, tags, tags, (), words, 0.0, 0.5))]

    def analysed_by(model):
        finish(corpus.project.parses.add("toy", {"model": model}, parses))
        hits = corpus.search('[tag="NOUN"]')
        return hits, why_analyse(corpus.project, hits)

    assert analysed_by("run None")[1] == analysed_by("file other.npz")[1] == ""
    hits, warning = analysed_by("run 7")
    assert warning == "The parses were made before the model in use changed"
    sample = finish(draw_sample(corpus.project, finish(compare(hits, CompareSettings()))))
    *_, latest = [analysed_by("run 7")[0].index.layer.id for _ in range(3)]
    kept = [layer.id for layer in corpus.project.parses.layers()]
    assert kept == [latest, latest - 1, sample.layer]
