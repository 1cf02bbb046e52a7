"""One module for each file format."""

from pathlib import Path

from workbench.corpus.sentence import Sentence
from workbench.corpus.tagset import Tagset, default_tagset
from workbench.corpus.treebank import TreeWord, annotate_tree, ud_tag


def read_sentences(path: Path, tagset: Tagset | None = None) -> list[Sentence]:
    """The sentences of a CoNLL-U file."""
    tagset = tagset or default_tagset()
    sentences, document = [], ""
    for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
        lines = block.split("\n")
        notes = dict(line[2:].split(" = ", 1) for line in lines if line[0] == "#" and " = " in line)
        document = notes.get("newdoc id", document)
        rows = [row for row in (line.split("\t") for line in lines) if row[0].isdigit()]
        tree = [TreeWord(r[1], r[3], r[4], r[5], int(r[6]) - 1, r[7].split(":")[0]) for r in rows]
        annotation = annotate_tree(tagset, tree, [ud_tag(tagset, word) for word in tree])
        words = tuple(word.form for word in tree)
        sentences.append(Sentence(words, annotation, notes.get("text", ""), document))
    return sentences
