"""Parsing and training beside a release: python -m benchmarks.last_release [REVISION]

Both versions are driven through the public API and the command line, in turns, in processes of
their own. Times are the processor's, and the shortest of the rounds counts.
"""

import argparse
import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from benchmarks.common import ROOT, report, treebank_path

RELEASE = "c4f9540"  # 1.0.0
SLOWEST = 1.05

_MEASURE = """
import json, sys, time
import workbench

training, dev = workbench.read(sys.argv[1])[: int(sys.argv[3])], workbench.read(sys.argv[2])
dev = [sentence for sentence in dev if sentence.declarative]
words, times, scores = [sentence.words for sentence in dev], {}, {}

def timed(name, work, repeats):
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        times[name] = min(times.get(name, float("inf")), time.process_time() - start)
    return result

def parse(name, parser):
    parses = timed(f"parsing, {name}", lambda: parser.parse_words(words), 5)
    right = sum(parse.subject == s.annotation.subject for parse, s in zip(parses, dev))
    scores[name] = 100 * right / len(dev)

parse("shipped model", workbench.load())
for net in "structured", "hodyne":
    workbench.train(training[:40], net=net)  # loads the kernels
    parse(net, timed(f"training, {net}", lambda: workbench.train(training, net=net), 1))
print(json.dumps([times, scores]))
"""


def unpacked(revision: str, folder: Path) -> Path:
    """The tree of that revision, in a new folder inside this one."""
    archive = subprocess.check_output(["git", "archive", revision], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder / revision, filter="data")
    return folder / revision


def run(tree: Path, *arguments: object, text: str = "") -> tuple[str, float]:
    """What Python prints when it is run in that tree, and the processor time that it takes."""
    environment, before = os.environ | {"PYTHONPATH": str(tree)}, os.times()
    command = [sys.executable, *map(str, arguments)]
    output = subprocess.check_output(command, cwd=tree, env=environment, input=text, text=True)
    after = os.times()
    return output, sum(after[2:4]) - sum(before[2:4])


def measure(tree: Path, sentences: int) -> tuple[dict[str, float], dict[str, float]]:
    """The seconds of each task, and each model's correct-a on EWT dev."""
    files = treebank_path("ewt-ud-train"), treebank_path("ewt-ud-dev")
    times, scores = json.loads(run(tree, "-c", _MEASURE, *files, sentences)[0])
    _, times["starting, and parsing one sentence"] = run(
        tree, "main.py", "parse", "-", text="The pump leaks."
    )
    return times, scores


def compare(release: Path, sentences: int, rounds: int) -> None:
    results = [[measure(tree, sentences) for tree in (release, ROOT)] for _ in range(rounds)]
    old, new = zip(*results, strict=True)
    for task in old[0][0]:
        before, now = (min(times[task] for times, _ in side) for side in (old, new))
        report(f"{task}: {now:.2f} s to {before:.2f} s", now / before, "x", at_most=SLOWEST)
    for model, before in old[0][1].items():
        report(f"correct-a, {model}: the release has {before:.2f}", new[0][1][model], "%")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("revision", nargs="?", default=RELEASE)
    parser.add_argument("--unpacked", type=Path, help="a folder that holds the release already")
    parser.add_argument("--sentences", type=int, default=4_000, help="to train on")
    parser.add_argument("--rounds", type=int, default=3)
    chosen = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        release = chosen.unpacked or unpacked(chosen.revision, Path(folder))
        compare(release, chosen.sentences, chosen.rounds)


if __name__ == "__main__":
    main()
