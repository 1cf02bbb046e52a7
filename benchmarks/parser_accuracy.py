"""The English model beside spaCy: accuracy, confidence, agreement and scope."""

import json
import statistics
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks.common import DEV_TREEBANKS, report, treebank
from benchmarks.flipped_verbs import flipped
from benchmarks.parser_commands import arguments, spacys
from workbench.core.paths import DATA
from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import MAX_WORDS, Sentence
from workbench.corpus.spans import main_subject
from workbench.evaluation.scores import ParserScores
from workbench.formats import read_sentences
from workbench.models.calibration import expected_error
from workbench.models.explanation import ranked_parses
from workbench.models.model import Model
from workbench.models.parse import Parse
from workbench.store.model_file import SHIPPED_MODEL, shipped_model

_LENGTHS = {"1": range(1, 2), "2-3": range(2, 4), "4-7": range(4, 8), "8+": range(8, MAX_WORDS)}
_EXPOSITORY = ("academic", "bio", "news", "textbook", "voyage", "whow")

Scored = list[tuple[Sentence, Parse, Parse]]
"""Each sentence with our parse and spaCy's."""


def scored(model: Model, python: str, sentences: list[Sentence]) -> Scored:
    sentences = [sentence for sentence in sentences if sentence.in_scope]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "sentences.txt")
        lines = (" ".join(word.replace(" ", "_") for word in s.words) for s in sentences)
        file.write_text("\n".join(lines), encoding="utf-8")
        output = subprocess.check_output(spacys(python, file, "--tokenized")).splitlines()
    parses = model.parse([sentence.words for sentence in sentences])
    return [
        (s, parse, _as_parse(parse, json.loads(line)))
        for s, parse, line in zip(sentences, parses, output, strict=True)
    ]


def _as_parse(ours: Parse, theirs: dict) -> Parse:
    subject = theirs["subject"] and tuple(theirs["subject"])
    return replace(ours, spans=main_subject(subject, theirs["head"]))


def beside_spacy(name: str, rows: Scored) -> list[dict[str, float]]:
    sentences, *sides = zip(*rows, strict=True)
    both = [ParserScores.of(sentences, parses).measures for parses in sides]
    cells = (
        " / ".join(f"{scores[m]:.1f}" for m in ("correct_a", "head", "no_subject") if m in scores)
        for scores in both
    )
    print(f"{name:<34}{len(rows):>6,}" + "".join(f"{cell:>22}" for cell in cells), flush=True)
    return both


def accuracy(model: Model, python: str) -> None:
    print(f"{'correct-a / head / no subject':<40}{'ours':>22}{'spaCy':>22}")
    rows = {name: scored(model, python, treebank(name)) for name in DEV_TREEBANKS}
    scores = [beside_spacy(name, own) for name, own in rows.items()]
    prose = [row for row in rows["gum-ud-dev"] if row[0].document.split("_")[1] in _EXPOSITORY]
    beside_spacy("GUM's news and expository prose", prose)
    manuals = read_sentences(DATA / "starter-manuals.brackets")
    beside_spacy("starter manuals (model-labelled)", scored(model, python, manuals))
    declaratives = [row for own in rows.values() for row in own if row[0].declarative]
    for band, lengths in _LENGTHS.items():
        own = [row for row in declaratives if len(range(*row[0].annotation.subject)) in lengths]
        beside_spacy(f"dev subjects of {band} words", own)
    for measure, least in (("correct_a", 94), ("head", 94)):
        ours, theirs = (statistics.mean(both[side][measure] for both in scores) for side in (0, 1))
        report(f"mean {measure} (spaCy: {theirs:.1f})", ours, "%", at_least=least)
    report("EWT no subject", scores[0][0]["no_subject"], "%", at_least=95)
    report("LinES no subject", scores[2][0]["no_subject"], "%", at_least=88)


def warnings(model: Model, name: str) -> None:
    sentences = treebank(name)
    pairs = list(zip(sentences, model.parse([s.words for s in sentences]), strict=True))
    judged = [(p.confidence, p.subject == s.annotation.subject) for s, p in pairs if s.in_scope]
    error = expected_error(*zip(*judged, strict=True))
    report(f"{name}: expected calibration error", error, "pts", at_most=2)
    alarms = statistics.mean(parse.disagreement is not None for _, parse in pairs)
    report(f"{name}: sentences with an agreement warning", 100 * alarms, "%", at_most=2)
    texts, verbs = zip(*flipped(sentences), strict=True)
    found = (parse.disagreement and parse.disagreement.verb for parse in model.parse(texts))
    caught = statistics.mean(at == verb for at, verb in zip(found, verbs, strict=True))
    report(f"{name}: caught, of {len(verbs)} flipped verbs", 100 * caught, "%")
    ranked = (
        ranked_parses(model, parse.words, count=2) for _, parse in pairs if not parse.proposal
    )
    missed = sum(parses[-1].gamma > parses[0].gamma for parses in ranked)
    report(f"{name}: winners that the beam missed, of {len(pairs):,}", missed)
    flags = [not parse.kind.in_scope for s, parse in pairs if s.annotation.kind is Kind.INVERTED]
    report(f"{name}: flagged, of {len(flags)} inverted", 100 * statistics.mean(flags), "%")
    flags = [not parse.kind.in_scope for sentence, parse in pairs if sentence.in_scope]
    report(f"{name}: flagged though in scope", 100 * statistics.mean(flags), "%")


def main() -> None:
    python, model = arguments(__doc__).parse_args().spacy, shipped_model()
    accuracy(model, python)
    for name in DEV_TREEBANKS:
        warnings(model, name)
    report("the model's file", SHIPPED_MODEL.stat().st_size / 1e6, "MB", at_most=40)


if __name__ == "__main__":
    main()
