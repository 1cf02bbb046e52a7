"""The folder that a report is written to, where the user may keep files of their own."""

import contextlib
import hashlib
import itertools
import json
import re
import shutil
from collections.abc import Collection, Iterator
from pathlib import Path

from workbench.core.errors import WorkbenchError
from workbench.core.files import new_draft, unused_path

PAGE = "report.html"
MANIFEST = ".hypertag-report.json"
"""The name and SHA-256 of each file of the folder's report."""
_KEPT = "earlier report"
# A report without a manifest, as releases 1 and 2 wrote them, is known by its page.
_PAGE_MARK = b"h3 span { font-weight: normal; font-size: .75rem; margin-left: 1rem; }"
_PAGE_LINK = re.compile(r'<a href="([^"]+)">(?:CSV|TEX|PDF|PNG|SVG)</a>')
_UNLINKED = "hits.csv"


class ReportFolder:
    """A new report takes the place of the earlier one, and no other file is lost.

    An earlier file that may have been changed moves to a folder of its own. The user's files and
    the `inputs` of the command stay where they are, and the report's files take other names.
    """

    def __init__(self, path: Path, inputs: Collection[Path] = ()) -> None:
        self.path = path
        self.remarks: list[str] = []
        """What the user should be told about names and files that were in the way."""
        self._inputs = {each.resolve() for each in inputs}
        self._draft = new_draft(path)
        self._taken: set[str] = set()
        self._users: set[str] = set()

    def make(self) -> None:
        try:
            self.path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise WorkbenchError(
                f"{self.path}: cannot make the folder: {error.strerror}"
            ) from error

    def earlier_files(self) -> dict[Path, str | None]:
        """The files of the earlier report, each with its digest as written, if that is known."""
        digests = _manifest(self.path / MANIFEST) or dict.fromkeys(_linked(self.path / PAGE))
        return {
            file: digests[file.name]
            for file in self.path.glob("*")
            if file.name in digests and file.is_file() and file.resolve() not in self._inputs
        }

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        """Write to the `new_files` in the block. If it fails, the folder stays as it was."""
        self.make()
        try:
            self._users = {file.name.casefold() for file in self._others(self.earlier_files())}
            self._draft.mkdir()
            yield
            self._publish()
        except OSError as error:
            where = error.filename or self.path
            raise WorkbenchError(f"{where}: cannot write the report: {error.strerror}") from error
        finally:
            shutil.rmtree(self._draft, ignore_errors=True)

    def new_files(self, stem: str, *suffixes: str) -> list[Path]:
        """Where to write one item in several formats. Their stem is numbered if it is taken."""
        numbered = (f"{stem}-{number}" for number in itertools.count(2))
        stems = itertools.chain([stem], numbered)
        # Windows and macOS take names that differ only in letter case for the same file.
        taken = self._taken | self._users
        free = next(s for s in stems if taken.isdisjoint((s + x).casefold() for x in suffixes))
        self._taken.update((free + suffix).casefold() for suffix in suffixes)
        self.remarks += [
            f"{stem}{suffix} was there already and is kept, so the report's is {free}{suffix}"
            for suffix in suffixes
            if (stem + suffix).casefold() in self._users
        ]
        return [self._draft / (free + suffix) for suffix in suffixes]

    def _others(self, earlier: Collection[Path]) -> list[Path]:
        return [file for file in self.path.iterdir() if file not in earlier]

    def _publish(self) -> None:
        earlier = self.earlier_files()
        for file in self._others(earlier):
            if file.name.casefold() in self._taken:
                raise WorkbenchError(f"{file}: it appeared while the report was written; try again")
        digests = {file.name: _digest(file) for file in sorted(self._draft.iterdir())}
        (self._draft / MANIFEST).write_text(json.dumps(digests, indent=0), encoding="utf-8")
        changed = sorted(file for file, digest in earlier.items() if _digest(file) != digest)
        if changed:
            (kept := unused_path(self.path / _KEPT)).mkdir()
            for file in changed:
                file.rename(kept / file.name)
            self.remarks.append(
                f"files of the earlier report that may have been changed are now in {kept}"
            )
        for file in earlier.keys() - changed:
            file.unlink()
        # The manifest goes first, so that after a crash no file of ours is taken for the user's.
        for name in MANIFEST, *digests:
            (self._draft / name).replace(self.path / name)


def _manifest(path: Path) -> dict[str, str | None]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _linked(page: Path) -> list[str]:
    try:
        content = page.read_bytes()
    except OSError:
        return []
    if _PAGE_MARK not in content:
        return []
    return [PAGE, _UNLINKED, *_PAGE_LINK.findall(content.decode(errors="replace"))]


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
