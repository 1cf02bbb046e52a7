"""Projects of millions of words, made cheaply by copying the rows of EWT's training set.

The first copy is checked, and every copy has its trees as its parses. Each copy respells the rare
words, so that the vocabulary grows as a real one does.
"""

import functools
import itertools
import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

from benchmarks.common import treebank, treebank_path
from workbench.core.steps import finish
from workbench.corpus.sentence import fingerprint
from workbench.services.learning import set_learning
from workbench.store.changes import Topic
from workbench.store.project import Project
from workbench.store.rows import pack

WORDS_IN_A_COPY = 205_000
_ANALYSIS = "kind, tags, fine_tags, spans, lemmas, upos, xpos, feats, governors, relations"


@functools.cache
def _counts() -> Counter[str]:
    return Counter(word for sentence in treebank("ewt-ud-train") for word in sentence.words)


def _respelled(word: str, copy: int) -> str:
    return f"{word}x{copy}" if copy and _counts()[word] == 1 else word


def write_conllu(path: Path, copies: int) -> None:
    """The same words and trees, without comments, enhanced dependencies or the MISC column."""
    lines = treebank_path("ewt-ud-train").read_text(encoding="utf-8").splitlines()
    rows = [line.split("\t") for line in lines if not line or line.split("\t")[0].isdigit()]
    with path.open("w", encoding="utf-8") as file:
        for copy, row in itertools.product(range(copies), rows):
            cells = [row[0], _respelled(row[1], copy), *row[2:8], "_", "_"] if row[0] else []
            file.write("\t".join(cells) + "\n")


def build(path: Path, copies: int) -> None:
    sentences = [
        replace(s, document_metadata={"genre": s.document.partition("-")[0]}, source=None)
        for s in treebank("ewt-ud-train")
    ]
    with Project.create(path) as project:
        set_learning(project, False)  # The window would train a model while it is timed.
        ids = list(finish(project.sentences.add(sentences)))
        layer = finish(project.parses.add("trees", {}, [])).id
        with project.history.edit("Copy", Topic.SENTENCES, undoable=False) as sql:
            documents = sql.execute("SELECT name, metadata FROM documents").fetchall()
            for copy in range(copies):
                shift = copy * len(ids)
                words = [[_respelled(word, copy) for word in s.words] for s in sentences]
                if copy:
                    sql.executemany(
                        "INSERT INTO documents (name, metadata) VALUES (?, ?)",
                        ((f"{name}-{copy}", metadata) for name, metadata in documents),
                    )
                    sql.executemany(
                        "INSERT INTO sentences (id, position, words, text, document) "
                        "VALUES (?1, ?1, ?2, ?3, ?4)",
                        (
                            (n + shift, pack(own), " ".join(own), f"{s.document}-{copy}")
                            for n, own, s in zip(ids, words, sentences, strict=True)
                        ),
                    )
                sql.execute(
                    f"INSERT INTO parses (layer, sentence, wording, {_ANALYSIS}, gamma, confidence,"
                    f" rules_relaxed) SELECT ?, sentence + ?, value, {_ANALYSIS}, 0, 1, 0 "
                    "FROM json_each(?) CROSS JOIN annotations ON sentence = key + 1",
                    (layer, shift, json.dumps([fingerprint(own) for own in words])),
                )
