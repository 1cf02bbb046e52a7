import os
import subprocess
import sys

HELPER = "from workbench.core.compiled import inner\n@inner\ndef step():\n    return {}\n"
CALLER = """\
from constants import BASE
from helper import step
from workbench.core.compiled import kernel
@kernel
def total():
    return step() + BASE
print(total(), "cached" if total.stats.cache_hits else "compiled")
"""


def test_a_kernel_is_cached_until_something_that_it_uses_changes(tmp_path):
    def run(step, constants):
        (tmp_path / "helper.py").write_text(HELPER.format(step))
        (tmp_path / "constants.py").write_text(constants)
        environment = {k: v for k, v in os.environ.items() if not k.startswith("NUMBA")}
        command = [sys.executable, "-B", tmp_path / "caller.py"]
        return subprocess.check_output(command, text=True, env=environment).strip()

    (tmp_path / "caller.py").write_text(CALLER)
    assert run(1, "BASE = 10") == "11 compiled"
    assert run(1, "BASE = 10\nUNUSED = 3") == "11 cached"
    assert run(5, "BASE = 10") == "15 compiled"
    assert run(5, "BASE = 20") == "25 compiled"
    (index,) = tmp_path.rglob("*.nbi")  # The older ones are gone.
    index.write_bytes(index.read_bytes()[:-20])
    assert run(5, "BASE = 20") == "25 compiled"
