import importlib
import multiprocessing
import pkgutil
from pathlib import Path

import numba
import pytest

import workbench
from workbench.core import compiling
from workbench.features import compile_ahead


def test_the_rehearsals_leave_no_kernel_for_the_user_to_wait_for(monkeypatch):
    if numba.config.DISABLE_JIT:
        pytest.skip("nothing is compiled")
    compile_ahead.compile_everything()
    names = [module.name for module in pkgutil.walk_packages(workbench.__path__, "workbench.")]
    kernels = [
        value
        for name in names
        if name.startswith(("workbench.models.", "workbench.grammar."))
        for value in vars(importlib.import_module(name)).values()
        if numba.extending.is_jitted(value)
    ]
    # A kernel that only other kernels call is loaded from the cache as a part of those.
    callees = {name for kernel in kernels for name in kernel.py_func.__code__.co_names}
    outermost = [kernel for kernel in kernels if kernel.__name__ not in callees]
    assert len(outermost) > 30
    assert [kernel.__name__ for kernel in outermost if not kernel.signatures] == []


def test_helpers_start_only_once_something_has_to_be_compiled(monkeypatch, tmp_path):
    monkeypatch.setattr(compiling, "_watchers", [])
    monkeypatch.setattr(compile_ahead, "usable_cores", lambda: 2)
    first, second = Path(tmp_path, "first"), Path(tmp_path, "second")
    for _ in range(3):  # as when one process runs several commands
        compile_ahead.compile_ahead([first.touch], [second.touch])
    assert not multiprocessing.active_children()
    for step in (1, 2, 0, 3):
        compiling.announce(step)
    (helper,) = multiprocessing.active_children()
    helper.join()
    assert first.exists() and second.exists()
