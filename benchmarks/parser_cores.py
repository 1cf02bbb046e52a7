"""`hypertag parse` on two million words: two cores beside one, and one beside the last release.

Whole commands are timed by the clock, so the machine must be idle. Linux only.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.common import ROOT, report, seconds
from benchmarks.parser_commands import write_text

_SENTENCES = 122_000  # two million words


def timed(tree: Path, text: Path, cores: int, rounds: int) -> float:
    chosen = sorted(os.sched_getaffinity(0))[:cores]
    command = [sys.executable, "main.py", "parse", text, "--format=jsonl", f"--jobs={cores}"]

    def run() -> None:
        with tempfile.TemporaryFile() as output:
            subprocess.run(
                command,
                stdout=output,
                stderr=subprocess.DEVNULL,
                check=True,
                cwd=tree,
                env=os.environ | {"PYTHONPATH": str(tree)},
                preexec_fn=lambda: os.sched_setaffinity(0, chosen),
            )

    return seconds(run, rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--release", type=Path, help="a folder that holds the last release")
    parser.add_argument("--rounds", type=int, default=2)
    chosen = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        short = write_text(Path(folder, "short.txt"), 400, tokenized=False)
        text = write_text(Path(folder, "long.txt"), _SENTENCES, tokenized=False)
        for tree in filter(None, (ROOT, chosen.release)):
            timed(tree, short, 1, 1)  # compiles
        one, two = (timed(ROOT, text, cores, chosen.rounds) for cores in (1, 2))
        report(f"two cores over one: {two:.1f} s and {one:.1f} s", one / two, "x", at_least=1.7)
        if chosen.release:
            before = timed(chosen.release, text, 1, chosen.rounds)
            report(
                f"one core's time over the release's {before:.1f} s", one / before, "x", at_most=1
            )


if __name__ == "__main__":
    main()
