import os
import subprocess
import sys

# Compiled code reads out of range in silence. Interpreted, the same code raises IndexError.
SCRIPT = """
from workbench.models.explanation import ranked_parses
from workbench.corpus.marks import Marks
from workbench.formats import read_sentences
from workbench.grammar.rule_file import default_rules
from workbench.corpus.tagset import default_tagset
from workbench.models.settings import Net, Settings
from workbench.models.training import train
from workbench.core.paths import DATA
from workbench.core.steps import finish
from workbench.lexicon.lexicon import Lexicon

sentences = sorted(read_sentences(DATA / "starter-manuals.brackets"), key=lambda s: len(s.words))
settings, lexicon = Settings(Net.STRUCTURED, epochs=1), Lexicon(default_tagset())
model = finish(train(sentences[:90:15], settings, lexicon, default_rules()))
parses = model.parse([["."], ["that", "zorbs", "that", "zorb"]])
for marks in (Marks(0, 2, 1), Marks(no_subject=True), Marks(tags={1: "CONJ"}), Marks(1, 1)):
    parses += ranked_parses(model, ["It", "leaks"], marks)
print(sum(bool(model.parts(parse)) for parse in parses))
"""


def test_no_kernel_reads_out_of_range():
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1", "PYTHONWARNINGS": "ignore"}
    assert int(subprocess.check_output([sys.executable, "-c", SCRIPT], env=environment)) >= 5
