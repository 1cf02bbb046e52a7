import shutil
import subprocess
import sys
from pathlib import Path

from workbench.models import nets

PROGRAM = """
import sys, nets
sys.modules["workbench.models.nets"] = nets
import workbench
from workbench.services.runs.plan import Plan

workbench.train("corpus.brackets", net="toy").save("toy.npz")
parser = workbench.load("toy.npz")
scores = parser.evaluate(workbench.read("corpus.brackets"))
print(parser.parse("Cold water runs.")[0].subject, scores["correct_a"])
print(*(plan.name for plan in Plan().for_every_net() if plan.settings.net == "toy"))
"""


def test_a_new_net_is_one_module_and_one_line(tmp_path):
    shutil.copy(Path(__file__).with_name("toy_net.py"), tmp_path)
    opening, line = "class Net(StrEnum):\n", '    TOY = "toy", Traits("Toy", "toy_net:ToyModel")\n'
    registry = Path(nets.__file__).read_text("utf-8").replace(opening, opening + line)
    (tmp_path / "nets.py").write_text(registry, "utf-8")
    (tmp_path / "corpus.brackets").write_text("[ The/DET { pump/NOUN } ] leaks/VERB ./STOP\n")
    output = subprocess.check_output([sys.executable, "-c", PROGRAM], cwd=tmp_path, text=True)
    assert output.splitlines() == ["(0, 2) 100.0", "Toy"]
