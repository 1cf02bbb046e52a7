import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

from workbench.cli import main

MAIN = Path(__file__).parents[2] / "main.py"


@pytest.fixture
def hypertag(tmp_path, monkeypatch, capfd):
    """Runs the program in `tmp_path`, but in this process, which saves a second a command."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "argv", ["hypertag", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()), "utf-8"))
        capfd.readouterr()
        with pytest.raises(SystemExit) as ended:
            main()
        status = ended.value.code or 0
        if isinstance(status, str):  # Python does this as it exits.
            print(status, file=sys.stderr)
            status = 1
        return subprocess.CompletedProcess(arguments, status, *capfd.readouterr())

    return run


@pytest.fixture
def real_program(tmp_path):
    """Runs the real program in `tmp_path`, in a locale that knows only ASCII."""

    def run(*arguments, stdin=""):
        ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
        return subprocess.run(
            [sys.executable, MAIN, *arguments],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            env=ascii_only,
        )

    return run
