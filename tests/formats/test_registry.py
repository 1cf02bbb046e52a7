import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from tests.formats.toy_format import FORMAT
from workbench.core.errors import WorkbenchError
from workbench.formats import read_text
from workbench.formats.registry import FORMATS, format_for, readable_suffixes, readers, writers

WITH_TOY = """
import sys
from tests.formats.toy_format import FORMAT
from workbench.formats.registry import FORMATS
FORMATS["toy"] = FORMAT
from workbench.cli import main
try:
    main()
finally:
    print(*sys.modules, file=sys.stderr)
"""


def hypertag(*arguments):
    command, root = [sys.executable, "-c", WITH_TOY, *arguments], Path(__file__).parents[2]
    return subprocess.run(command, capture_output=True, text=True, cwd=root, check=True)


def test_one_line_gives_the_command_line_a_format(tmp_path):
    project, given, out = (tmp_path / name for name in ("p.hypertag", "in.txt", "out.toy"))
    given.write_text("It|hums\n")
    assert "Read as: Toy" in hypertag("import", project, given, "--format", "toy").stdout
    hypertag("export", project, "-o", out)
    assert out.read_text() == "It|hums\n"


@pytest.mark.parametrize("command", ["import", "export", "parse"])
def test_help_lists_it_and_loads_no_heavy_library(command):
    result = hypertag(command, "--help")
    assert "|toy" in result.stdout
    loaded = set(result.stderr.split())
    assert "typer" in loaded
    assert loaded.isdisjoint({"numpy", "numba", "scipy", "PySide6", "lxml", "docx"})


def test_a_format_is_offered_only_for_what_it_does(monkeypatch):
    monkeypatch.setitem(FORMATS, "toy", replace(FORMAT, read=None, corpus=None))
    assert "toy" not in readers() | writers("corpus")
    assert ".toy" not in readable_suffixes()
    assert (format_for(".TOY", "parses"), format_for(".toy", "corpus")) == ("toy", "conllu")
    with pytest.raises(WorkbenchError, match="written, but not read"):
        read_text("It|hums", format="toy")


def test_the_first_releases_choices_remain():
    corpus = {"conllu", "jsonl", "tagged", "brackets", "cg3", "csv"}
    assert readers().keys() >= corpus | {"text", "tokenized", "penn"}
    assert writers("corpus").keys() >= corpus
    assert writers("parses").keys() >= {"text", "jsonl", "conllu", "csv"}
