"""No copy of a project is open to anyone who cannot read the project."""

import os
import shutil
import stat
from pathlib import Path

import pytest

from workbench.core.files import atomic_write
from workbench.core.steps import finish
from workbench.store import backups
from workbench.store.project import Project

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture(autouse=True)
def usual_umask():
    former = os.umask(0o022)
    yield
    os.umask(former)


def modes(folder):
    return {stat.S_IMODE(path.stat().st_mode) for path in folder.rglob("*")}


@pytest.mark.parametrize(("file", "folder"), [(0o600, 0o700), (0o660, 0o770), (0o644, 0o755)])
def test_every_copy_and_lock_has_the_projects_mode(tmp_path, file, folder):
    path = Path(shutil.copy(FIXTURES / "format-1.hypertag", tmp_path))
    path.chmod(file)
    seen = set()
    with Project(path) as project:
        finish(backups.back_up(project.database), lambda _: seen.update(modes(tmp_path)))
        backups.restore(path, backups.backups_of(path)[0])
        project.save_as(tmp_path / "copy.hypertag")
        assert len(backups.backups_of(path)) == 2
        assert seen | modes(tmp_path) == {file, folder}


def test_older_backups_become_private_with_the_project(project):
    finish(backups.back_up(project.database))
    project.path.chmod(0o600)
    finish(backups.back_up(project.database))
    folder = backups.backups_of(project.path)[0].path.parent
    assert (stat.S_IMODE(folder.stat().st_mode), modes(folder)) == (0o700, {0o600})


def test_the_draft_of_a_private_file_is_private(tmp_path):
    path = tmp_path / "out.csv"
    path.touch(0o600)
    with atomic_write(path):
        assert modes(tmp_path) == {0o600}
    assert modes(tmp_path) == {0o600}
