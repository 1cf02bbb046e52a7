import pytest

import workbench
from workbench.core.steps import finish
from workbench.formats import read_text
from workbench.store import backups
from workbench.store.project import Project


def test_the_version(real_program):
    assert real_program("--version").stdout == f"hypertag {workbench.__version__}\n"


@pytest.mark.parametrize(("argument", "status"), [("absent.hypertag", 1), ("prase", 2)])
def test_a_mistake_is_named_without_a_traceback(real_program, argument, status):
    result = real_program(argument)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (status, "", 1)
    assert argument in result.stderr or "libraries" in result.stderr


def test_a_backup_is_listed_and_restored(hypertag, tmp_path):
    with Project.create(tmp_path / "field.hypertag") as project:
        finish(project.sentences.add(read_text("It hums.")))
        finish(backups.back_up(project.database))
    project.path.unlink()
    assert hypertag("restore", "field.hypertag").stdout.startswith("1  20")
    restored = hypertag("restore", "field.hypertag", "1").stdout.strip()
    assert [sentence.text for sentence in workbench.read(tmp_path / restored)] == ["It hums."]


def test_a_command_that_does_not_parse_does_not_load_the_compiler(
    real_program, tmp_path, monkeypatch
):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    (tmp_path / "text.txt").write_text("The pump leaks.")
    commands = (
        "import p.hypertag text.txt",
        "search p.hypertag pump",
        "export p.hypertag -o p.conllu",
    )
    for command in commands:
        done = real_program(*command.split())
        assert done.returncode == 0 and "typer" in done.stderr and "numba" not in done.stderr
