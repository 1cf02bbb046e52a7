"""The time and memory of `hypertag import`: on real files, and on those that it must refuse.

With `--release DIR`, it compares the speed of import and export with that release's.
"""

import argparse
import gzip
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import closing
from pathlib import Path

from benchmarks.common import ROOT, report, treebank_path
from benchmarks.last_release import run
from workbench.core.batches import batched
from workbench.formats import limits


def imported(file: Path, status: int = 0) -> tuple[float, float]:
    """The wall seconds and peak megabytes of importing it into a new project."""
    project = file.with_suffix(".hypertag")
    start = time.perf_counter()
    command = [sys.executable, str(ROOT / "main.py"), "import", str(project), str(file)]
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, ending, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(ending) != status:
        sys.exit(f"Importing {file.name} did not end with status {status}")
    project.unlink(missing_ok=True)
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.perf_counter() - start, peak


def repeated(path: Path, data: bytes, times: int) -> Path:
    with path.open("wb") as file:
        file.writelines([data] * times)
    return path


def measure(folder: Path) -> None:
    train = treebank_path("ewt-ud-train").read_bytes()
    once, _ = imported(repeated(folder / "once.conllu", train, 1))
    report("EWT train", once, "s", at_most=10)
    tenfold, peak = imported(repeated(folder / "tenfold.conllu", train, 10))
    report("Ten times as much: times as long", tenfold / once, at_most=12)
    report("Ten times as much: peak memory", peak, "MB", at_most=1024)

    with zipfile.ZipFile(folder / "bomb.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", bytes(limits.MAX_DOCUMENT_BYTES + 1))
    with gzip.open(folder / "bomb.txt.gz", "wb") as packed:
        packed.writelines([b"Oil drips.\n" * 100_000] * 200)
    with zipfile.ZipFile(folder / "many.zip", "w") as archive:
        for number in range(limits.MAX_MEMBERS + 1):
            archive.writestr(f"{number}.txt", "Oil drips.")
    refusals = {
        "a megabyte without a full stop": repeated(folder / "a.txt", b"word ", 200_000),
        "100 MB on one line": repeated(folder / "b.txt", b"word " * 200_000, 100),
        "a million open brackets": repeated(folder / "c.mrg", b"(S\n", 1_000_000),
        "a Word file that unpacks past the limit": folder / "bomb.docx",
        "gzip that unpacks past the limit": folder / "bomb.txt.gz",
        "a zip of too many members": folder / "many.zip",
        "XML of too many elements": repeated(folder / "d.xml", b"<a/>" * 1_000_000, 7),
    }
    for name, file in refusals.items():
        taken, peak = imported(file, status=1)
        report(f"Refusing {name}", taken, "s")
        report("  peak memory", peak, "MB")


def elapsed(tree: Path, *arguments: object) -> float:
    """The wall seconds of a command that is run from that source tree."""
    start = time.perf_counter()
    run(tree, "main.py", *arguments)
    return time.perf_counter() - start


def compare_imports(release: Path, file: Path, rounds: int, target: float | None) -> None:
    """The versions take turns, each with a new project, and the shortest time of each counts."""
    turns = {
        "release": (release,),
        "one core": (ROOT, "--jobs", 1),
        "two cores": (ROOT, "--jobs", 2),
    }
    times: dict[str, list[float]] = {name: [] for name in turns}
    projects = {name: file.with_name(f"{name}.hypertag") for name in turns}
    for _ in range(rounds):
        for name, (tree, *options) in turns.items():
            projects[name].unlink(missing_ok=True)
            times[name].append(elapsed(tree, "import", projects[name], file, *options))
    before, one, two = map(min, times.values())
    report(f"Importing {file.name} on one core: {one:.1f} s to {before:.1f} s", before / one, "x")
    report(f"  on two cores: {two:.1f} s", before / two, "x", at_least=target)
    if content(projects["one core"]) != content(projects["two cores"]):
        sys.exit("One core and two store different rows")


def content(project: Path) -> list[list[object]]:
    """The checksum of every row that an import adds."""
    with closing(sqlite3.connect(project)) as sql:
        tables = "documents", "sentences", "sources", "annotations"
        return [sql.execute(f"SELECT id, checksum FROM {table}").fetchall() for table in tables]


def compare_exports(release: Path, treebank: Path, folder: Path, rounds: int) -> None:
    times, exports = [], set()
    for number, tree in enumerate((release, ROOT)):
        project, output = folder / f"{number}.hypertag", folder / f"{number}.conllu"
        run(tree, "main.py", "import", project, treebank)
        command = "main.py", "export", project, "--output", output
        times.append(min(run(tree, *command)[1] for _ in range(rounds)))
        exports.add(output.read_bytes())
    before, now = times
    report(f"Exporting EWT train: {now:.2f} s to {before:.2f} s", before / now, "x", at_least=1)
    if len(exports) > 1:
        sys.exit("The two versions export different bytes")


def compare(release: Path, folder: Path, rounds: int, copies: int) -> None:
    """Each ratio says how many times as fast as the release this version is."""
    treebank = treebank_path("ewt-ud-train").resolve()
    lines = treebank.read_text(encoding="utf-8").splitlines()
    sentences = (line.partition("=")[2] for line in lines if line.startswith("# text ="))
    text = "".join(f"{''.join(paragraph)}\n\n" for paragraph in batched(sentences, 5))
    compare_exports(release, treebank, folder, rounds)
    trees = repeated(folder / "trees.conllu", treebank.read_bytes(), copies)
    compare_imports(release, trees, rounds, target=2)
    compare_imports(release, repeated(folder / "raw.txt", text.encode(), copies), rounds, None)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--release", type=Path, help="a folder that holds another release")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--copies", type=int, default=10, help="of EWT train, 205,000 words each")
    chosen = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if chosen.release:
            compare(chosen.release.resolve(), Path(scratch), chosen.rounds, chosen.copies)
        else:
            measure(Path(scratch))
