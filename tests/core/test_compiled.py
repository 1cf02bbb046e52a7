import builtins
import errno
import importlib.util
import os
import re
import subprocess
import sys
from pathlib import Path

import numba
import platformdirs
import pytest

from workbench.core import compiled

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
NESTED = """\
from workbench.core.compiled import kernel
@kernel
def double(number):
    return 2 * number
@kernel
def quadruple(number):
    return double(double(number))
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
    assert run(5, "BASE = 20") == "25 compiled"  # The damaged files have been cleared away.
    assert run(5, "BASE = 20") == "25 cached"


@pytest.fixture
def refuse(monkeypatch):
    """Makes the system refuse to open or make the paths that pass a test."""

    def start(is_refused, code):
        def guarded(function):
            def call(path, *arguments, **options):
                if not isinstance(path, int) and is_refused(os.fspath(path)):
                    raise OSError(code, os.strerror(code), path)
                return function(path, *arguments, **options)

            return call

        for module, name in (builtins, "open"), (os, "open"), (os, "mkdir"):
            monkeypatch.setattr(module, name, guarded(getattr(module, name)))

    return start


@pytest.fixture
def load_kernels(tmp_path, monkeypatch):
    """Loads a module, in which one kernel calls another, from a folder of that name."""
    if numba.config.BOUNDSCHECK or numba.config.DISABLE_JIT:
        pytest.skip("nothing is cached")
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda *_, **__: tmp_path / "user")

    def load(folder="package"):
        source = tmp_path / folder / "nested.py"
        source.parent.mkdir(parents=True, exist_ok=True)
        source.write_text(NESTED)
        specification = importlib.util.spec_from_file_location("nested", source)
        module = importlib.util.module_from_spec(specification)
        monkeypatch.setitem(sys.modules, "nested", module)
        specification.loader.exec_module(module)
        return module

    return load


@pytest.mark.parametrize(
    ("part", "code"),
    [(".tmp.", errno.ENOSPC), (".nbi", errno.EIO)],
    ids=["writing", "reading"],
)
def test_a_failing_cache_stops_no_kernel(load_kernels, refuse, part, code):
    refuse(lambda path: part in path, code)
    assert load_kernels().quadruple(3) == 12


def test_a_wrong_call_is_still_an_error(load_kernels):
    with pytest.raises(numba.TypingError):
        load_kernels().quadruple(None)


def test_under_windows_limit_on_paths_a_deep_package_caches_in_the_users_folder(
    load_kernels, refuse, tmp_path
):
    limit = len(str(tmp_path)) + 260 - len(r"C:\Users\Maria\AppData\Local\hypertag")
    refuse(lambda path: len(path) >= limit, errno.ENOENT)
    deep = "Downloads/" + "hypertag-workbench-main/" * 6 + "package"
    assert load_kernels(deep).quadruple(3) == 12
    again = load_kernels(deep).quadruple
    assert again(3) == 12 and again.stats.cache_hits
    assert Path(again.stats.cache_path).is_relative_to(tmp_path / "user")


def test_a_closed_folder_gives_way_to_the_users(load_kernels, refuse, tmp_path):
    refuse(lambda path: re.search("__pycache__.[^.]+.[^.]+$", path), errno.EACCES)
    quadruple = load_kernels().quadruple
    assert quadruple(3) == 12
    assert Path(quadruple.stats.cache_path).is_relative_to(tmp_path / "user")


def test_a_bundle_brings_kernels_that_were_compiled_elsewhere(load_kernels, tmp_path, monkeypatch):
    load_kernels("build").quadruple(3)
    monkeypatch.setattr(compiled, "_BUNDLED", tmp_path / "build" / "__pycache__")
    quadruple = load_kernels("installed").quadruple
    assert quadruple(3) == 12 and quadruple.stats.cache_hits
    assert not list((tmp_path / "installed").rglob("*.nbi"))
