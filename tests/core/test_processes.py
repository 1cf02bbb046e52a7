import multiprocessing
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
