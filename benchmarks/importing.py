"""The time and memory of `hypertag import`: on real files, and on those that it must refuse.

With `--release DIR`, it compares the processor time of import and export with that release's.
"""

import argparse
import gzip
import os
import subprocess
import sys
import tempfile
import time
import zipfile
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


def command_times(tree: Path, folder: Path, treebank: Path, text: Path) -> dict[str, float]:
    """The processor seconds of each command, run from that source tree with new projects."""
    trees, raw = folder / "trees.hypertag", folder / "raw.hypertag"
    commands = {
        "Importing CoNLL-U": ("import", trees, treebank),
        "Exporting CoNLL-U": ("export", trees, "--output", folder / "exported.conllu"),
        "Importing raw text": ("import", raw, text),
    }
    times = {name: run(tree, "main.py", *arguments)[1] for name, arguments in commands.items()}
    trees.unlink()
    raw.unlink()
    return times


def compare(release: Path, folder: Path, rounds: int) -> None:
    """The two versions take turns, and the shortest time of each counts."""
    treebank, text = treebank_path("ewt-ud-train").resolve(), folder / "raw.txt"
    lines = treebank.read_text(encoding="utf-8").splitlines()
    sentences = (line.partition("=")[2] for line in lines if line.startswith("# text ="))
    text.write_text("\n\n".join(map("".join, batched(sentences, 5))), encoding="utf-8")
    folders = {release: folder / "release", ROOT: folder / "present"}
    for each in folders.values():
        each.mkdir()
    results = [
        [command_times(tree, own, treebank, text) for tree, own in folders.items()]
        for _ in range(rounds)
    ]
    old, new = zip(*results, strict=True)
    for task in old[0]:
        before, now = (min(times[task] for times in side) for side in (old, new))
        report(f"{task}: {now:.2f} s to {before:.2f} s", now / before, "x", at_most=1)
    if len({(each / "exported.conllu").read_bytes() for each in folders.values()}) > 1:
        sys.exit("The two versions export different bytes")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--release", type=Path, help="a folder that holds another release")
    parser.add_argument("--rounds", type=int, default=3)
    chosen = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if chosen.release:
            compare(chosen.release.resolve(), Path(scratch), chosen.rounds)
        else:
            measure(Path(scratch))
