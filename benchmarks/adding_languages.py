"""Adding a language: its time and memory beside UDPipe 1's, and its scores from raw text.

The models go to a temporary folder, and nothing is downloaded.
"""

import multiprocessing
import os
import resource
import shutil
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.common import LANGUAGES, language_path, report, run_parts, treebank_path
from workbench.core.steps import finish
from workbench.features.languages.adding import add_language

_PEER_WORDS = 800, 2_400
_SHOWN = "raw_sentences", "raw_words", "raw_las", "las", "upos", "lemmas"


def add(code: str, training: Path, test: Path) -> dict[str, float]:
    """The card's scores, and what it took. Call it in a process of its own."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HYPERTAG_HOME"] = folder
        files = [Path(folder, f"{part}.conllu") for part in ("train", "test")]
        for source, copy in zip((training, test), files, strict=True):
            shutil.copyfile(source, copy)
        times = [time.process_time()]
        base = finish(add_language(code, files), lambda _: times.append(time.process_time()))
        times.append(time.process_time())
        return {
            **base.card().scores,
            "words": base.card().words,
            "seconds": times[-1],
            "longest step": max(map(float.__sub__, times[1:], times)),
            "memory": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
            "file": base.path.stat().st_size / 1e6,
        }


def add_apart(code: str, training: Path, test: Path) -> dict[str, float]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(add, code, training, test).result()


def peer_seconds_a_word(treebank: Path) -> float:
    """The slope between two small files, so that UDPipe's fixed costs are not multiplied."""
    from benchmarks import udpipe_peer

    blocks, points = treebank.read_text(encoding="utf-8").split("\n\n")[::20], []
    for size in _PEER_WORDS:
        taken, words = [], 0
        while words < size:
            taken.append(block := blocks[len(taken)])
            words += sum(line.partition("\t")[0].isdecimal() for line in block.split("\n"))
        with tempfile.TemporaryDirectory() as folder:
            (small := Path(folder, "small.conllu")).write_text("\n\n".join([*taken, ""]), "utf-8")
            points.append((words, udpipe_peer.train(small, Path(folder, "model"))))
        report(f"UDPipe's training on {words:,} words, CPU time", points[-1][1], "s")
    return statistics.linear_regression(*zip(*points, strict=True)).slope


def size() -> None:
    """EWT goes under a code for private use, so that nothing that is known of English helps."""
    training = treebank_path("ewt-ud-train")
    ours = add_apart("qaa", training, treebank_path("ewt-ud-dev"))
    report(f"adding a language of {ours['words']:,} words, CPU time", ours["seconds"], "s")
    report("its peak memory", ours["memory"], "MB", at_most=2000)
    report("its longest step, which Cancel must wait for", ours["longest step"], "s")
    report("its model file", ours["file"], "MB")
    for measure in _SHOWN:
        report(f"its {measure}", ours[measure], "%")
    theirs = peer_seconds_a_word(training) * ours["words"]
    report("UDPipe's training, scaled to that size", theirs, "s")
    report("our share of UDPipe's time", ours["seconds"] / theirs, at_most=0.1)


def scores() -> None:
    names, rows = (*_SHOWN, "seconds", "memory"), {}
    print(f"{'':<6}" + "".join(f"{name:>15}" for name in names))
    for code in (*LANGUAGES, "mean"):
        if code in LANGUAGES:
            own = add_apart(code, language_path(code, "train"), language_path(code, "score"))
            rows[code] = own
        else:
            own = {name: statistics.mean(row[name] for row in rows.values()) for name in names}
        print(f"{code:<6}" + "".join(f"{own[name]:>15.1f}" for name in names), flush=True)


if __name__ == "__main__":
    run_parts(__doc__, size, scores)
