"""Study's counts against a script that reads GUM's trees, and its hits against brute force."""

import argparse
import contextlib
import itertools
import math
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.stats import fisher_exact

from benchmarks import grew_oracle
from benchmarks.common import report, treebank, treebank_path
from benchmarks.cql_oracle import Generator
from workbench.core.steps import finish
from workbench.corpus.sentence import Sentence
from workbench.features.study.hits import search
from workbench.features.study.index import Index
from workbench.features.study.indexer import Indexer
from workbench.features.study.statistics.association import collocates
from workbench.features.study.statistics.collocation import CollocateSettings, Method
from workbench.features.study.statistics.counts import CountSettings, frequencies
from workbench.features.study.statistics.cross_table import count
from workbench.store.project import Project

SUBJECT = re.compile(r"[nc]subj(:.*)?|expl(:subj)?")
OBJECT = re.compile(r"obj(:.*)?")
SHORT = 14  # Brute force takes the fourth power of a sentence's length.


class Row(NamedTuple):
    word: str
    lemma: str
    upos: str
    head: int
    relation: str


class Phrase(NamedTuple):
    words: range
    head: int
    main: bool


def trees() -> Iterator[tuple[str, list[Row]]]:
    genre = ""
    for block in treebank_path("gum-ud-dev").read_text(encoding="utf-8").strip().split("\n\n"):
        genre = next(iter(re.findall(r"^# meta::genre = (.*)", block, re.MULTILINE)), genre)
        cells = [line.split("\t") for line in block.splitlines() if re.match(r"\d+\t", line)]
        yield genre, [Row(c[1], c[2], c[3], int(c[6]) - 1, c[7]) for c in cells]


def is_word(row: Row) -> bool:
    return any(map(str.isalnum, row.word))


def is_under(rows: list[Row], word: int, head: int) -> bool:
    return 0 <= word < len(rows) and (word == head or is_under(rows, rows[word].head, head))


def phrases(rows: list[Row], relation: re.Pattern[str]) -> Iterator[Phrase]:
    """Each word's first such dependant, with the run of its descendants less outer punctuation."""
    heads = {
        row.head: n for n, row in reversed([*enumerate(rows)]) if relation.fullmatch(row.relation)
    }

    for governor, head in heads.items():
        first = next(n for n in range(head, -2, -1) if not is_under(rows, n, head)) + 1
        end = next(n for n in range(head, len(rows) + 1) if not is_under(rows, n, head))
        kept = [n for n in range(first, end) if is_word(rows[n]) or n == head]
        yield Phrase(range(kept[0], kept[-1] + 1), head, rows[governor].head < 0)


def scripted_counts() -> dict[tuple[str, str], Counter[str]]:
    """By query, and what it is counted by."""
    counts = dict[tuple[str, str], Counter[str]]()
    for genre, rows in trees():
        subjects, objects = list(phrases(rows, SUBJECT)), list(phrases(rows, OBJECT))
        inside = {n for subject in subjects for n in subject.words}
        words = [row.word.lower() for row in rows]
        by_genre = {
            "[]": len(rows),
            '[word="we|they"%c]': sum(word in ("we", "they") for word in words),
            "of the": list(itertools.pairwise(words)).count(("of", "the")),
            '[lemma="be"]': sum(row.lemma == "be" for row in rows),
            '[tag="NOUN"]': sum(row.upos in ("NOUN", "PROPN") for row in rows),
            "<subject/>": len(subjects),
            '<subject clause="main"/>': sum(subject.main for subject in subjects),
            "<object/>": len(objects),
            "<subject> [] </subject>": sum(len(subject.words) == 1 for subject in subjects),
            '"the"%c within <subject/>': sum(words[n] == "the" for n in inside),
            '<object/> containing "of"%c': sum(
                any(words[n] == "of" for n in o.words) for o in objects
            ),
        }
        values = {(query, "genre"): [genre] * size for query, size in by_genre.items()}
        values["<subject/>", "length"] = [
            str(sum(is_word(rows[n]) for n in s.words)) for s in subjects
        ]
        values["<object/>", "head_lemma"] = [rows[each.head].lemma for each in objects]
        for asked, found in values.items():
            counts.setdefault(asked, Counter()).update(found)
    return counts


@contextlib.contextmanager
def indexed(sentences: list[Sentence]) -> Iterator[Index]:
    with tempfile.TemporaryDirectory() as folder, Project.create(Path(folder) / "a") as project:
        finish(project.sentences.add(sentences))
        yield finish(Indexer(project).index())


def compare_counts(index: Index) -> None:
    for (query, by), expected in scripted_counts().items():
        records = frequencies(finish(search(index, query)), by).records()
        found = Counter({record["value"]: record["hits"] for record in records})
        wrong = sum(found[value] != expected[value] for value in {*found, *expected})
        report(
            f"{query} by {by}: of {expected.total():,} hits, values that differ", wrong, at_most=0
        )


def compare_variables(index: Index) -> None:
    """The verbs' objects, crossed by each of their variables and genre, and their collexemes."""
    expected, verbs, in_slot = dict[str, Counter[tuple[str, str]]](), Counter[str](), Counter[str]()
    for genre, rows in trees():
        verbs.update(row.lemma for row in rows if row.upos == "VERB")
        arcs = [(row.head, n) for n, row in enumerate(rows) if row.relation == "obj"]
        arcs = [(verb, own) for verb, own in arcs if rows[verb].upos == "VERB"]
        in_slot.update(rows[verb].lemma for verb in dict(arcs))
        for verb, own in arcs:
            lengths = [
                sum(is_word(row) and is_under(rows, n, head) for n, row in enumerate(rows))
                for head in (verb, own)
            ]
            has_determiner = any(row.head == own and row.relation == "det" for row in rows)
            values = {
                "V.lemma": rows[verb].lemma,
                "O.upos": rows[own].upos,
                "O.length": lengths[1],
                "V.length - O.length": lengths[0] - lengths[1],
                "order(V, O)": "V O" if verb < own else "O V",
                "distance(V, O)": abs(verb - own),
                "whether { O -[det]-> D }": "yes" if has_determiner else "no",
            }
            for name, value in values.items():
                expected.setdefault(name, Counter())[str(value), genre] += 1
    hits = finish(search(index, "pattern { V [upos=VERB]; V -[obj]-> O }"))
    for name, cells in expected.items():
        records = count(hits, CountSettings(name, "genre")).records()
        found = Counter({(each["value"], each["second_value"]): each["hits"] for each in records})
        wrong = sum(found[cell] != cells[cell] for cell in {*found, *cells})
        report(f"{name} by genre: of {len(cells):,} cells, those that differ", wrong, at_most=0)
    table = collocates(
        hits, CollocateSettings(lemmas=True, least=1, method=Method.SIMPLE, slot="V")
    )
    column, gaps = [each.title for each in table.columns].index("Fisher's exact test"), []
    strengths = {row[0]: row[column] for row in table.rows}
    for verb, here in in_slot.items():
        others, elsewhere = in_slot.total() - here, verbs[verb] - here
        cells_of_verb = [[here, others], [elsewhere, verbs.total() - in_slot.total() - elsewhere]]
        sign = 1 if here * verbs.total() >= verbs[verb] * in_slot.total() else -1
        p = fisher_exact(cells_of_verb, "greater" if sign > 0 else "less").pvalue
        gaps.append(abs(strengths[verb] + sign * math.log10(p)))
    report(f"Strengths of {len(gaps)} collexemes: largest gap to SciPy's", max(gaps), at_most=1e-6)


def compare_hits(index: Index, sentences: list[Sentence], queries: int) -> None:
    generator, wrong, sizes = Generator(sentences, seed=0), 0, []
    for _ in range(queries):
        query = generator.query()
        hits = finish(search(index, query.text))
        starts = index.starts[hits.sentences]
        found = list(zip(hits.sentences, hits.starts - starts, hits.ends - starts, strict=True))
        if found != generator.hits(query):
            wrong += 1
            print("differs:", query.text)
        sizes.append(len(found))
    tried = (
        f"{queries:,} generated queries ({sum(map(bool, sizes))} with hits, {sum(sizes):,} in all)"
    )
    report(f"Of {tried}, differing", wrong, at_most=0)


def compare_tree_patterns(index: Index, patterns: int) -> None:
    """On every fifth short sentence, since the oracle tries every assignment of words."""
    trees = grew_oracle.read_trees(treebank_path("gum-ud-dev").read_text(encoding="utf-8"))
    places = [place for place, tree in enumerate(trees) if len(tree) <= SHORT][::5]
    chosen, wrong, sizes = [trees[place] for place in places], 0, []
    generator = grew_oracle.Generator(chosen, seed=0)
    for request in (generator.request() for _ in range(patterns)):
        hits = finish(search(index, request.text))
        found = grew_oracle.found_by(hits[np.isin(hits.sentences, places)])
        if found != [(places[number], words) for number, words in request.hits(chosen)]:
            wrong += 1
            print("differs:", request.text)
        sizes.append(len(found))
    tried = f"{patterns:,} tree patterns ({sum(map(bool, sizes))} with hits, {sum(sizes):,} in all)"
    report(f"Of {tried}, differing", wrong, at_most=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--queries", type=int, default=1000)
    queries = parser.parse_args().queries
    sentences = treebank("gum-ud-dev")
    short = [s for s in sentences if len(s.words) <= SHORT and len(s.annotation.spans) > 3][::5]
    with indexed(sentences) as index:
        compare_counts(index)
        compare_variables(index)
        compare_tree_patterns(index, queries)
    with indexed(short) as index:
        compare_hits(index, short, queries)


if __name__ == "__main__":
    main()
