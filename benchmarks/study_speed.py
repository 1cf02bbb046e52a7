"""Searching two and twenty million words, in CPU time: python -m benchmarks.study_speed

It compares the closed file with release 2.0.0, a tree pattern with treesearch-ud, and the window
on twenty million words with the window on two. The projects need 6 GB of disk.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks import big_corpus
from benchmarks.common import ROOT, SHARED, cpu, report
from benchmarks.last_release import run, unpacked
from workbench.core.steps import finish
from workbench.features.study.hits import search
from workbench.features.study.indexer import Indexer
from workbench.store.index_folder import IndexFolder
from workbench.store.project import Project

RELEASE = "df8317f"  # 2.0.0
SMALL, LARGE = 10, 100  # copies of EWT's training set, which has 205,000 words
CLAUSES = "{ V [upos=VERB]; V -[nsubj]-> S; V -[obj]-> O; }"
QUERIES = (
    "of the",
    '[lemma="be"] [tag="PASTP"]',
    '[tag="ADJ"]+ [tag="NOUN"]',
    '[tag="PRON"] within <subject/>',
    f"pattern {CLAUSES}",
    "pattern { V -[aux:pass]-> A } without { V -[obl:agent]-> B }",
)
RARE = "zealotx9"  # It has no hit at the start of the corpus.
_BUILD_RELEASED = (
    "import sys, pathlib, benchmarks.study_speed as own; own.build(pathlib.Path(sys.argv[1]), 10)"
)
_TREESEARCH = """
import sys, time, treesearch
start = time.process_time()
count = sum(1 for _ in treesearch.search(sys.argv[1], sys.argv[2]))
print(count, time.process_time() - start)
"""


def project_in(folder: Path, copies: int) -> Path:
    if not (path := folder / f"{copies}.hypertag").exists():
        big_corpus.build(path, copies)
    return path


def closed_file(folder: Path) -> None:
    """The release's project has the same words and spans, but no trees to read."""
    release, ours, theirs = (
        unpacked(RELEASE, folder),
        project_in(folder, SMALL),
        folder / "released.hypertag",
    )
    if not theirs.exists():
        if not (beside := folder / SHARED.name).exists():  # where the release looks for treebanks
            beside.symlink_to(SHARED)
        run(release, "-c", _BUILD_RELEASED, theirs)

    def count(tree: Path, path: Path) -> float:
        return run(tree, "main.py", "search", path, QUERIES[3], "--count-by", "genre")[1]

    IndexFolder(ours).discard(".words", ".fields")
    report("A count from the closed file, which makes the index", count(ROOT, ours), "s")
    rounds = [(count(ROOT, ours), count(release, theirs)) for _ in range(3)]
    now, then = map(min, zip(*rounds, strict=True))
    report("A count from the closed file, with the index", now, "s")
    report("  as fast as release 2.0.0, times", then / now, "×", at_least=5)
    with Project(ours) as project:
        correct(project)
    report("A count from the closed file, after a correction", count(ROOT, ours), "s")


def correct(project: Project) -> None:
    annotation = project.sentences[1].annotation
    tag = "NOUN" if annotation.tags[0] != "NOUN" else "ADJ"
    tags = (tag, *annotation.tags[1:])
    project.sentences.annotate(1, replace(annotation, tags=tags, fine_tags=None))


def beside_treesearch(folder: Path, python: Path) -> None:
    big_corpus.write_conllu(file := folder / "trees.conllu", SMALL)
    theirs = "MATCH " + CLAUSES.replace("VERB", '"VERB"').replace("{", "{ S []; O [];")
    found, seconds = subprocess.check_output([python, "-c", _TREESEARCH, file, theirs]).split()
    with Project.for_searching(project_in(folder, SMALL)) as project:
        index = finish(Indexer(project).index())
        own = cpu(lambda: finish(search(index, QUERIES[4])))
        differing = abs(len(finish(search(index, QUERIES[4]))) - int(found))
    report(f"A pattern of three words, with {int(found):,} hits, in the index", own, "s")
    report("  as fast as treesearch-ud's scan, times", float(seconds) / own, "×", at_least=10)
    report("  the difference of the counts", differing, at_most=0)


def work_the_window(path: Path) -> dict[str, float]:
    """In a process of its own, so that the peak of memory is this project's."""
    from PySide6.QtCore import QTimer

    from benchmarks.window import pause, press, wait_until, window_on

    times, own_memory = {}, [0]

    def note_memory() -> None:
        """Mapped files are left out, since the system takes their pages back at need."""
        _, resident, mapped = Path("/proc/self/statm").read_text().split()[:3]
        own_memory.append((int(resident) - int(mapped)) * resource.getpagesize())

    with window_on(path) as window:
        watch = QTimer(interval=50, timeout=note_memory)
        watch.start()
        wait_until()  # for the backup, which is no part of a search
        times["Opening Study"] = cpu(lambda: (press("Ctrl+5"), wait_until()))
        study = window.workspace("Study")

        def first_lines(query: str) -> None:
            study.search(query)
            lines = study.lines.list
            wait_until(lambda: lines.hits and lines.hits.query == query and lines.current_line)

        for query in *QUERIES, RARE:
            study.search("")
            wait_until()
            times[query] = cpu(partial(first_lines, query))
            times[f"all of {query}"] = times[query] + cpu(wait_until)
            times.setdefault("first memory", peak_megabytes())
        study.search(QUERIES[4])
        wait_until()
        times["Counts"] = cpu(lambda: (study.counts.reveal(), wait_until()))
        times["A correction"] = cpu(
            lambda: (correct(window.session.project), pause(300), wait_until())
        )
    return times | {"own memory": max(own_memory) / 1e6, "memory": peak_megabytes()}


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6


def in_the_window(folder: Path) -> None:
    os.environ["HYPERTAG_HOME"], figures = str(folder), []
    for path in project_in(folder, SMALL), project_in(folder, LARGE):
        command = "main.py", "search", path, QUERIES[4], "--count-by", "V.lemma"
        first, later = (run(ROOT, *command)[1] for _ in range(2))
        own = json.loads(run(ROOT, "-m", __spec__.name, "--window", path)[0])
        size = sum(file.stat().st_size for file in IndexFolder(path).path.iterdir())
        figures.append(own)
        print(f"{int(path.stem) * big_corpus.WORDS_IN_A_COPY:,} words")
        report("  The project", path.stat().st_size / 1e6, "MB")
        report("  Its index", size / 1e6, "MB")
        report("  A count from the closed file, which makes or updates the index", first, "s")
        report("  A later one", later, "s")
        for name in "Opening Study", *(f"all of {q}" for q in QUERIES), "Counts", "A correction":
            report(f"  {name}", own[name], "s")
        report("  The window's own memory at its peak", own["own memory"], "MB", at_most=1_500)
        report("  – with mapped files, after a query", own["first memory"], "MB", at_most=1_500)
        report("  – with mapped files, after them all", own["memory"], "MB", at_most=1_500)
    small, large = figures
    for query in *QUERIES, RARE:
        name = f"First lines of {query[:24]}: {small[query]:.2f} s, then {large[query]:.2f} s"
        report(name, large[query] / small[query], "×", at_most=2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["closed", "window"], help="closed, window")
    parser.add_argument("--keep", type=Path, help="A folder in which to keep the projects.")
    parser.add_argument("--treesearch", type=Path, help="A Python that has treesearch-ud.")
    parser.add_argument("--window", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.window:
        json.dump(work_the_window(options.window), sys.stdout)
        return
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        if "closed" in options.parts:
            closed_file(folder)
        if options.treesearch:
            beside_treesearch(folder, options.treesearch)
        if "window" in options.parts:
            in_the_window(folder)


if __name__ == "__main__":
    main()
