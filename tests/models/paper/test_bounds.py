"""numba reads past an array's end in silence, so this runs the kernels with its checks on."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from workbench.core.paths import DATA
from workbench.core.steps import finish
from workbench.corpus.marks import Marks
from workbench.corpus.tagset import default_tagset
from workbench.evaluation.testing import evaluate
from workbench.formats import read_sentences
from workbench.grammar.kinds.semi_local import SemiLocalRule
from workbench.grammar.lattice import CompiledRules, Lattice
from workbench.grammar.rule_file import default_rules
from workbench.grammar.rules import Limits, Prohibition, Rules
from workbench.lexicon.lexicon import Lexicon
from workbench.models.paper.tuples import Vectors, unit_sums
from workbench.models.settings import Net, Settings
from workbench.models.training import train

TAGSET = default_tagset()
EXTREME_RULES = (
    Rules(limits=Limits(0, 1, 1)),
    Rules(limits=Limits(None, None, 10**9)),
    Rules((Prohibition(("*", "]")),)),
    Rules(tuple(SemiLocalRule(tag, "*") for tag in TAGSET.names[:4])),
)


def search_extreme_lattices():
    sentences = [[], [TAGSET.names], [TAGSET.names] * 4, [("NOUN", "VERB")] * 200]
    tied = np.zeros((len(TAGSET.symbols),) * 3)
    for rules in EXTREME_RULES:
        for marks in (Marks(), Marks(start=9, end=3), Marks(head=199), Marks(end=10**6)):
            lattice = Lattice.of(
                CompiledRules.of(TAGSET, rules), sentences, [marks] * len(sentences)
            )
            possible = set(np.flatnonzero(lattice.counts()))
            for strings in (lattice.sample(5), lattice.best(tied, 40), lattice.best(tied, 2, 9)):
                assert set(strings.sentences) == possible


def train_every_net():
    corpus = read_sentences(DATA / "starter-manuals.brackets")[:24]
    nets = [Settings(net, epochs=2) for net in Net if net is not Net.STRUCTURED]
    for settings in (*nets, Settings(Net.LMS, epochs=2, conjugate_gradients=True)):
        model = finish(train(corpus[:16], settings, Lexicon(TAGSET), default_rules()))
        finish(evaluate(model, corpus[16:]))
        model.parse([["."], ["zorp"] * 30])


def test_no_kernel_reads_or_writes_out_of_bounds():
    root = Path(__file__).parents[3]
    environment = os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_OPT": "0", "PYTHONPATH": str(root)}
    run = subprocess.run([sys.executable, __file__], env=environment, capture_output=True)
    assert run.returncode == 0, run.stderr.decode()


if __name__ == "__main__":
    with pytest.raises(IndexError):  # So the checks are on.
        unit_sums(Vectors(np.array([1], np.uint32), np.array([0, 1])), np.zeros(1))
    search_extreme_lattices()
    train_every_net()
