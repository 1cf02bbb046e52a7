import os
import subprocess
import sys

HELPER = "from workbench.core.compiled import kernel\n@kernel\ndef step():\n    return {}\n"
CALLER = (
    "from helper import step\nfrom workbench.core.compiled import kernel\n"
    "@kernel\ndef total():\n    return step() + 1\n"
    "print(total(), sum(total.stats.cache_hits.values()))\n"
)


def test_a_kernel_is_cached_until_a_helper_in_another_file_changes(tmp_path):
    def run(step):
        (tmp_path / "helper.py").write_text(HELPER.format(step))
        environment = {k: v for k, v in os.environ.items() if not k.startswith("NUMBA")}
        command = [sys.executable, "-B", tmp_path / "caller.py"]
        return subprocess.check_output(command, text=True, env=environment).split()

    (tmp_path / "caller.py").write_text(CALLER)
    assert [run(1), run(1), run(5)] == [["2", "0"], ["2", "1"], ["6", "0"]]


def test_a_cached_kernel_loads_without_scipy_and_a_broken_cache_is_replaced(tmp_path):
    def run():
        environment = {k: v for k, v in os.environ.items() if not k.startswith("NUMBA")}
        command = [sys.executable, "-B", tmp_path / "caller.py"]
        return subprocess.check_output(command, text=True, env=environment).split()

    (tmp_path / "helper.py").write_text(HELPER.format(1).replace("kernel", "inner"))
    (tmp_path / "caller.py").write_text(CALLER + "import sys\nprint('scipy.linalg' in sys.modules)")
    run()
    (index,) = tmp_path.glob("__pycache__/*.nbi")
    index.write_bytes(index.read_bytes()[:-20])
    assert [run()[:2], run()] == [["2", "0"], ["2", "1", "False"]]
