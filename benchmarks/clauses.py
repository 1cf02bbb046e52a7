"""Every clause's spans by the English model, beside spaCy's small model. Linux only."""

import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks.common import DEV_TREEBANKS, report, treebank
from benchmarks.parser_commands import arguments, spacys
from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.spans import CLAUSE_LABELS
from workbench.corpus.treebank import TreeWord, tree_spans
from workbench.evaluation.scorer import ANY_KIND
from workbench.evaluation.scores import ParserScores, percent_right
from workbench.models.calibration import expected_error
from workbench.models.model import Level
from workbench.models.parse import Parse
from workbench.store.model_file import shipped_model

_UD = {"nsubjpass": "nsubj", "csubjpass": "csubj", "dobj": "obj"}
_KINDS = {
    "main subject": tuple(Kind),
    "– declaratives": (Kind.DECLARATIVE,),
    "– no subject": (Kind.NO_SUBJECT,),
    "– questions, inversions, verbless": (Kind.QUESTION, Kind.INVERTED, Kind.VERBLESS),
}
_TARGETS = {"main subject": 91, "– questions, inversions, verbless": 75}
_TARGETS |= {"subject F1": 92, "object F1": 75}


def spacys_spans(python: str, sentences: Sequence[Sequence[str]]) -> list[Annotation]:
    """Its relations are mapped to UD's, and its spans are cut as a treebank's are."""
    with tempfile.TemporaryDirectory() as folder:
        lines = (" ".join(word.replace(" ", "_") for word in words) for words in sentences)
        (file := Path(folder, "sentences.txt")).write_text("\n".join(lines), encoding="utf-8")
        output = subprocess.check_output(spacys(python, file, "--tokenized", "--trees"))
    trees = (
        [
            TreeWord(word, "", "", "", parent, _UD.get(relation, relation))
            for word, (parent, relation) in zip(words, json.loads(line), strict=True)
        ]
        for words, line in zip(sentences, output.splitlines(), strict=True)
    )
    return [Annotation(Kind.TAGS_ONLY, (None,) * len(t), spans=tree_spans(t)) for t in trees]


def scores(sentences: Sequence[Sentence], parses: Sequence[Annotation | Parse]) -> dict[str, float]:
    every, found = ParserScores.of(sentences, parses, CLAUSE_LABELS), {}
    for name, kinds in _KINDS.items():
        found[name] = percent_right((a for a in every.answers if a.gold.kind in kinds), ANY_KIND)
    return found | {f"{label} F1": own.f1 for label, own in every.tallies.items()}


def accuracy(python: str) -> None:
    model, columns = shipped_model(), {"all spans": [], "spaCy": []}
    for name in DEV_TREEBANKS:
        words, golds = zip(*((s.words, s.annotation) for s in treebank(name)), strict=True)
        parses = model.parse(words, until=Level.LABELS), spacys_spans(python, words)
        pairs = zip(model.parse(words), parses[0], strict=True)
        changed = sum(
            (main.leading, main.tags) != (full.leading, full.tags) for main, full in pairs
        )
        report(f"{name}: main subjects that a later stage changed", changed, at_most=0)
        for column, found in zip(columns.values(), parses, strict=True):
            column.append(scores(treebank(name), found))
        judged = [
            (chance, span[:2] in {marked[:2] for marked in gold.spans})
            for gold, parse in zip(golds, parses[0], strict=True)
            for span, chance in zip(parse.spans, parse.span_confidences, strict=True)
        ]
        report(f"{name}: calibration error of spans", expected_error(*zip(*judged, strict=True)))
        warned = statistics.mean(bool(parse.disagreements) for parse in parses[0])
        report(f"{name}: sentences with an agreement warning", 100 * warned, "%")
    for parser, column in columns.items():
        for measure in column[0]:
            if any(each := [own[measure] for own in column]):
                title = f"{parser}: {measure} ({' / '.join(f'{score:.1f}' for score in each)})"
                least = _TARGETS.get(measure) if parser == "all spans" else None
                report(title, statistics.mean(each), "%", at_least=least)


def growth() -> None:
    """The same running text, cut into sentences of 20 words and of 200."""
    words = [word for sentence in treebank("gum-ud-dev") for word in sentence.words][:20_000]
    times = {}
    for length in (20, 20, 200):  # The first round fills the caches of words.
        sentences = [words[at : at + length] for at in range(0, len(words), length)]
        began = time.process_time()
        shipped_model().parse(sentences, until=Level.LABELS)
        times[length] = (time.process_time() - began) / len(sentences)
    report("a 200-word sentence over a 20-word one", times[200] / times[20], "x", at_most=30)


def main() -> None:
    accuracy(arguments(__doc__).parse_args().spacy)
    growth()


if __name__ == "__main__":
    main()
