"""spaCy's small model as a finder of subjects. It runs in spaCy's own Python.

Like `hypertag parse --format jsonl`, it writes a line of JSON for each sentence. With
`--trees` the line has each word's governor and relation, to cut any span from.
"""

import argparse
import json
import sys
from pathlib import Path

SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass", "expl")


def record(sentence, root) -> dict:
    head = next((word for word in root.children if word.dep_ in SUBJECTS), None)
    words, subject = [word.text for word in sentence], None
    if head is not None:
        below = {word.i - sentence.start for word in head.subtree}
        first = last = head = head.i - sentence.start
        while first - 1 in below:
            first -= 1
        while last + 1 in below:
            last += 1
        worded = [i for i in range(first, last + 1) if i == head or any(map(str.isalnum, words[i]))]
        subject = worded[0], worded[-1] + 1
    return {"words": words, "tags": [w.tag_ for w in sentence], "subject": subject, "head": head}


def tree(sentence, root) -> list:
    """A later root, where spaCy has split the sentence, is joined to the first."""
    parents = (root if word.head == word else word.head for word in sentence)
    return [
        (-1 if word == root else parent.i - sentence.start, word.dep_)
        for word, parent in zip(sentence, parents, strict=True)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--tokenized", action="store_true")
    parser.add_argument("--trees", action="store_true")
    given = parser.parse_args()

    import spacy
    from spacy.tokens import Doc

    describe, tokenized = tree if given.trees else record, given.tokenized
    nlp = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer", "attribute_ruler"])
    with given.file.open(encoding="utf-8") as file:
        texts = (line.strip() for line in file if line.strip())
        if tokenized:
            texts = (Doc(nlp.vocab, text.split()) for text in texts)
        for doc in nlp.pipe(texts, batch_size=256):
            # If spaCy splits a given sentence, the first part's root scores best.
            parts = [(doc[:], next(doc.sents))] if tokenized else ((s, s) for s in doc.sents)
            sys.stdout.writelines(json.dumps(describe(s, first.root)) + "\n" for s, first in parts)


if __name__ == "__main__":
    main()
