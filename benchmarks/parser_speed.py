"""`hypertag parse` beside spaCy on one core, start-up and output included. Linux only."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.common import report, seconds
from benchmarks.parser_commands import arguments, ours, spacys, write_text

SENTENCES = 100_000
_PEERS = {"spaCy as it comes": ["--whole-pipeline"], "spaCy's tagger and parser alone": []}
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def timed(command: list[str], repeats: int = 1, one_core: bool = True, **settings: str) -> float:
    cores = sorted(os.sched_getaffinity(0))[-1 if one_core else 0 :]

    def run() -> None:
        with tempfile.TemporaryFile() as output:
            subprocess.run(
                command,
                stdout=output,
                check=True,
                env=os.environ | (_ONE_THREAD if one_core else {}) | settings,
                preexec_fn=lambda: os.sched_setaffinity(0, cores),
            )

    return seconds(run, repeats)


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


def compare(folder: Path, python: str, sample: int, tokenized: bool) -> None:
    what, options = ("tokenised", ["--tokenized"]) if tokenized else ("raw", [])
    one, some, whole = (
        write_text(folder / f"{count}.txt", count, tokenized) for count in (1, sample, SENTENCES)
    )
    our_time = timed(ours(whole, *options), repeats=3)
    report(f"{what}: ours, one core", SENTENCES / our_time, "/s")
    for peer, extra in _PEERS.items():
        start = timed(spacys(python, one, *options, *extra), repeats=2)
        rest = timed(spacys(python, some, *options, *extra)) - start
        their_time = start + rest * SENTENCES / sample
        report(f"{what}: {peer}", SENTENCES / their_time, "/s")
        wanted = (20 if tokenized else 10) if extra else None
        report(f"{what}: ours over {peer}", their_time / our_time, "x", at_least=wanted)
    every_core = timed(ours(whole, *options), one_core=False)
    report(f"{what}: ours, {len(os.sched_getaffinity(0))} cores", SENTENCES / every_core, "/s")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument(
        "--sample", type=int, default=20_000, help="spaCy parses so many; its time is scaled up"
    )
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        one = ours(write_text(folder / "first.txt", 1, False))
        report("one sentence, first run ever", timed(one, NUMBA_CACHE_DIR=name), "s")
        report("one sentence", timed(one, repeats=3), "s")
        for tokenized in (True, False):
            compare(folder, given.spacy, given.sample, tokenized)
        for count in (SENTENCES, 10 * SENTENCES):
            peak = peak_megabytes(ours(write_text(folder / "long.txt", count, False)))
            report(f"memory of all processes, {count:,} raw sentences", peak, "MB", at_most=500)


if __name__ == "__main__":
    main()
