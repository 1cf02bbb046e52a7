"""Parse sentences with spaCy's transformer: python teacher.py SENTENCES TREES

This runs in the teacher's own environment. Both files are JSON lines. Sentences that TREES holds
already are skipped, so a run that was stopped goes on where it was.
"""

import json
import sys
from pathlib import Path

import spacy
from spacy.tokens import Doc

_BATCH = 256


def label(sentences: Path, trees: Path) -> None:
    trees.touch()
    done = {tuple(json.loads(line)["words"]) for line in trees.read_text("utf-8").splitlines()}
    records = map(json.loads, sentences.read_text("utf-8").splitlines())
    waiting = [record for record in records if tuple(record["words"]) not in done]
    if not waiting:
        return
    nlp = spacy.load("en_core_web_trf", exclude=["ner"])
    with trees.open("a", encoding="utf-8") as file:
        for start in range(0, len(waiting), _BATCH):
            # Sentences of like length need less padding.
            some = sorted(waiting[start : start + _BATCH], key=lambda record: len(record["words"]))
            docs = (Doc(nlp.vocab, record["words"], record["spaces"]) for record in some)
            for record, doc in zip(some, nlp.pipe(docs, batch_size=16), strict=True):
                tree = [(w.lemma_, w.pos_, w.tag_, str(w.morph), w.head.i, w.dep_) for w in doc]
                print(json.dumps(record | {"tree": tree}), file=file, flush=True)


if __name__ == "__main__":
    label(*map(Path, sys.argv[1:]))
