from dataclasses import replace

from workbench.core.steps import finish
from workbench.features.annotate import queues
from workbench.services import learning


def test_no_copy_of_a_doubted_sentence_is_trained_on(small_corpus, hodyne, monkeypatch):
    twice = [s for s in small_corpus[:40] for _ in range(2)]
    sentences, trained = [replace(s, id=number) for number, s in enumerate(twice, 1)], []

    def train(training, *_):
        trained.append({sentence.words for sentence in training})
        yield from ()
        return hodyne

    monkeypatch.setattr("workbench.services.training.train", train)
    learner = learning.BackgroundTraining((), hodyne.lexicon, hodyne.rules)
    finish(queues.likely_errors(learner, sentences))
    assert all(sum(s.words not in fold for fold in trained) == 1 for s in sentences if s.in_scope)
