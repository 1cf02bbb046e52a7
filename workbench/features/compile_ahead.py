"""Compiling kernels on the other cores before they are needed.

numba compiles a kernel when it is first called, one at a time in each process. So other processes
rehearse each kind of work on a few sentences, and leave its kernels in the cache. The rehearsals
import their work when they are called, since every command loads this module.
"""

import multiprocessing
from collections.abc import Callable, Sequence
from typing import TypeAlias

from workbench.core import compiling
from workbench.core.processes import end_with_parent, starting_workers, usable_cores
from workbench.core.steps import finish

Rehearsals: TypeAlias = Sequence[Callable[[], None]]

_WORDS = ("Pumps", "leak", "oil", ".")
_SENTENCES = 40

_shares: list[Rehearsals] = []


def compile_ahead(*shares: Rehearsals) -> None:
    """Once this process has to compile anything, have other processes rehearse these.

    The rehearsals of one share need each other's kernels, and so are done in turn. A later call
    takes the place of an earlier one, or a program that runs many commands would fill the memory.
    """
    _shares[:] = shares
    compiling.watch(_start_helpers)


def compile_everything() -> None:
    for share in EVERYTHING:
        for rehearsal in share:
            rehearsal()


def _start_helpers(step: int) -> None:
    if step == 1 and multiprocessing.parent_process() is None:
        helpers = min(usable_cores() - 1, len(_shares))
        for helper in range(helpers):
            own = [rehearsal for share in _shares[helper::helpers] for rehearsal in share]
            context = multiprocessing.get_context("spawn")
            with starting_workers(context):
                context.Process(target=_help, args=(own,), daemon=True).start()


def _help(rehearsals: Rehearsals) -> None:
    end_with_parent()
    for rehearsal in rehearsals:
        rehearsal()


def _later_stages() -> None:
    """The main process is busy with the first stage, so this starts from a ready parse."""
    from workbench.corpus.analysis import Kind
    from workbench.corpus.spans import main_subject
    from workbench.models.parse import Parse
    from workbench.models.parse_columns import ParseColumns
    from workbench.models.pipeline.main_subject import MainSubjectStage
    from workbench.models.pipeline.model import ParseBatch, Pipeline
    from workbench.store.model_file import shipped_model

    model = shipped_model()
    assert isinstance(model, Pipeline)
    fine = tuple(model.lexicon.likelihoods(word)[0][0] for word in _WORDS)
    tags = tuple(model.tagset.coarse[tag] for tag in fine)
    parse = Parse(Kind.DECLARATIVE, tags, fine, main_subject((0, 1), 0), _WORDS, 0.0, 1.0)
    assert isinstance(model.first, MainSubjectStage) and model.first.span_net
    parses = ParseColumns.of([parse])
    batch = ParseBatch(parses, model.first.span_net.scores(parses))
    for stage in model.stages[1:]:
        stage.run(batch)


def _structured_net() -> None:
    from dataclasses import replace

    from workbench.corpus.marks import Marks
    from workbench.corpus.sentence import Sentence
    from workbench.models.model import Level
    from workbench.models.settings import Net, Settings
    from workbench.models.training import train
    from workbench.store.model_file import shipped_model

    model = shipped_model()
    (parse,) = model.parse([_WORDS], until=Level.TREES)
    model.parts(parse)
    model.with_tree(parse, Marks(governors={0: 1}))
    checked = [Sentence(_WORDS, replace(parse.accepted(), **parse.ud_columns))] * _SENTENCES
    finish(train(checked, Settings(Net.STRUCTURED, trees=True), model.lexicon, model.rules))


def _rules() -> None:
    import numpy as np

    from workbench.grammar.lattice import CompiledRules, Lattice
    from workbench.store.model_file import shipped_model

    model = shipped_model()
    grammar = CompiledRules.of(model.tagset, model.rules)
    lattice = Lattice.of(grammar, [list(map(model.lexicon.candidates, _WORDS))], words=[_WORDS])
    lattice.counts()
    lattice.best(np.zeros((len(grammar.symbols),) * 3))


def _paper_nets() -> None:
    from workbench.features.sample import manuals
    from workbench.models.explanation import ranked_parses
    from workbench.models.settings import Net, Settings
    from workbench.models.training import train
    from workbench.store.model_file import shipped_model

    english = shipped_model()
    sentences = [sentence for sentence in manuals() if sentence.declarative][:_SENTENCES]
    for net in Net:
        for variant in () if net.whole_sentence else net.variants.values():
            settings = Settings(**variant, epochs=1)
            model = finish(train(sentences, settings, english.lexicon, english.rules, sentences))
            model.parts(ranked_parses(model, _WORDS)[0])


def _recurrent_nets() -> None:
    from workbench.features.predict.experiment import fit
    from workbench.models.sequence.settings import PredictionSettings, PredictorKind
    from workbench.models.sequence.text import Stream

    stream = Stream.of([1, 2, 0, 1, 1, 2, 0], 3)
    for learner in PredictorKind:
        finish(fit(stream, PredictionSettings(learner))).score(stream)


PARSER: Rehearsals = (_later_stages, _structured_net)
EVERYTHING: Sequence[Rehearsals] = (PARSER, (_rules, _paper_nets), (_recurrent_nets,))
