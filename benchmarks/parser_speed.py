"""`hypertag parse` and `analyse` beside the releases and spaCy, as whole commands.

They are timed by the clock, in turns, so the machine must be idle. Linux only.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from benchmarks.common import ROOT, report, seconds
from benchmarks.last_release import unpacked
from benchmarks.parser_commands import arguments, ours, spacys, write_text

SENTENCES = 122_000  # two million words
_FOR_SPACY = 10_000  # Its time is scaled up from so many.
_RELEASES = {"1.0.0": "c4f9540", "2.0.0": "df8317f"}
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def run(command: list[str], cores: int = 1, **settings: str) -> None:
    chosen = sorted(os.sched_getaffinity(0))[-cores:]
    environment = os.environ | _ONE_THREAD | settings
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryFile() as output:
        subprocess.run(
            command,
            stdout=output,
            stderr=subprocess.DEVNULL,
            check=True,
            env=environment,
            preexec_fn=lambda: os.sched_setaffinity(0, chosen),
        )


def hypertag(tree: Path, *words: object, cores: int = 1, **settings: str) -> None:
    run([sys.executable, str(tree / "main.py"), *map(str, words)], cores, **settings)


def in_turns(works: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """The shortest time of each."""
    times = [{name: seconds(work) for name, work in works.items()} for _ in range(rounds)]
    return {name: min(own[name] for own in times) for name in works}


def faster(
    title: str, times: Mapping[str, float], new: str, old: str, target: float | None
) -> None:
    title = f"{title}: {times[new]:.1f} s, and {old} {times[old]:.1f} s"
    report(title, times[old] / times[new], "x", at_least=target)


def starting(folder: Path, release: Path, rounds: int) -> None:
    command = "parse", write_text(folder / "one.txt", 1, False), "--spans=all"

    def first(tree: Path) -> None:
        with tempfile.TemporaryDirectory() as cache:
            hypertag(tree, *command, cores=2, NUMBA_CACHE_DIR=cache)

    trees = {"now": ROOT, "2.0.0": release}
    later = {name: partial(hypertag, tree, *command, cores=2) for name, tree in trees.items()}
    faster("a later parse", in_turns(later, 3 * rounds), "now", "2.0.0", 1)
    times = in_turns({name: partial(first, tree) for name, tree in trees.items()}, rounds)
    faster("a first parse of all spans", times, "now", "2.0.0", 2)


def parsing(folder: Path, release: Path, spacy: str, rounds: int) -> None:
    one, some, whole = (
        write_text(folder / f"{n}.txt", n, True) for n in (1, _FOR_SPACY, SENTENCES)
    )
    options = "--tokenized", "--format=jsonl"
    hypertag(ROOT, "parse", some, *options, "--trees")  # These two compile.
    hypertag(release, "parse", some, *options)
    works = {
        "main subjects": partial(hypertag, ROOT, "parse", whole, *options),
        "1.0.0": partial(hypertag, release, "parse", whole, *options),
        "all spans": partial(hypertag, ROOT, "parse", whole, *options, "--spans=all"),
        "two cores": partial(hypertag, ROOT, "parse", whole, *options, "--spans=all", cores=2),
        "trees": partial(hypertag, ROOT, "parse", whole, *options, "--trees"),
        "its start": partial(run, spacys(spacy, one, "--tokenized", "--trees")),
        "its sample": partial(run, spacys(spacy, some, "--tokenized", "--trees")),
    }
    times = in_turns(works, rounds)
    scaled = (times["its sample"] - times["its start"]) * SENTENCES / _FOR_SPACY
    times["spaCy"] = times["its start"] + scaled
    faster("main subjects", times, "main subjects", "1.0.0", 1.2)
    for name, target in ("main subjects", None), ("all spans", 8), ("trees", 2):
        faster(name, times, name, "spaCy", target)
    faster("two cores", times, "two cores", "all spans", 1.8)


def analysing(folder: Path, release: Path, rounds: int) -> None:
    text = write_text(folder / "corpus.txt", SENTENCES, False)

    def analyse(tree: Path, *options: str) -> None:
        project = folder / f"{tree.name}.hypertag"
        if not project.exists():
            hypertag(tree, "import", project, text)
        copy = shutil.copy(project, folder / "analysed.hypertag")
        hypertag(tree, "analyse", copy, *options, cores=2)

    works = {"now": partial(analyse, ROOT, "--no-trees"), "2.0.0": partial(analyse, release)}
    times = in_turns(works, rounds + 1)  # The first round imports too.
    faster("analysing spans on two cores", times, "now", "2.0.0", 2)


def peak_megabytes(command: list[str]) -> float:
    """Of the command and its workers together, with each shared page counted once."""
    peak = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            try:
                children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text()
                peak = max(peak, sum(map(_kilobytes, [process.pid, *children.split()])))
            except (OSError, IndexError):  # One has just ended.
                pass
            time.sleep(0.2)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return peak / 1024


def _kilobytes(pid: int | str) -> int:
    return int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("\nPss:")[1].split()[0])


def memory(folder: Path) -> None:
    for count in (SENTENCES, 10 * SENTENCES):
        peak = peak_megabytes(ours(write_text(folder / "long.txt", count, False)))
        report(f"memory of all processes, {count:,} raw sentences", peak, "MB", at_most=500)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--only", choices=("starting", "parsing", "analysing", "memory"))
    parser.add_argument("--rounds", type=int, default=2)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        first, second = (unpacked(revision, folder) for revision in _RELEASES.values())
        parts = {
            "starting": partial(starting, folder, second, given.rounds),
            "parsing": partial(parsing, folder, first, given.spacy, given.rounds),
            "analysing": partial(analysing, folder, second, given.rounds),
            "memory": partial(memory, folder),
        }
        for part in [parts[given.only]] if given.only else parts.values():
            part()


if __name__ == "__main__":
    main()
