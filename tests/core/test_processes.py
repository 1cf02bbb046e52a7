import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from workbench.core.processes import in_processes


@pytest.mark.parametrize(("share", "most"), [(3, 0), (5, 2)])
def test_spawned_workers_take_no_more_than_half_the_memory(share, most):
    def run():
        results = in_processes(abs, range(-30, 0), 8, psutil.virtual_memory().total // share)
        return [(result, len(multiprocessing.active_children())) for result in results]

    with ThreadPoolExecutor(1) as thread:  # Only the main thread forks.
        results, workers = zip(*thread.submit(run).result(), strict=True)
    assert results == tuple(range(30, 0, -1)) and max(workers) == most


INTERRUPTED_AS_IT_STARTS = """
import multiprocessing, os, signal
from workbench.core.processes import in_processes

if __name__ == "__main__":
    multiprocessing.set_start_method("spawn")
    print(sum(in_processes(abs, range(-6, 0), 2)))
    assert signal.SIGINT not in signal.pthread_sigmask(signal.SIG_BLOCK, [])
else:  # A worker imports this file before it is given any work.
    os.kill(os.getpid(), signal.SIGINT)
"""


@pytest.mark.skipif(os.name != "posix", reason="it uses POSIX signals")
def test_a_worker_that_is_still_starting_ignores_ctrl_c(tmp_path):
    (script := tmp_path / "script.py").write_text(INTERRUPTED_AS_IT_STARTS)
    done = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("21\n", "")
