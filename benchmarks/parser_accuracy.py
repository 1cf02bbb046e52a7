"""The English model beside spaCy: main subjects, every clause, confidence and agreement."""

import json
import statistics
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.common import DEV_TREEBANKS, report, treebank
from benchmarks.parser_commands import arguments, spacys
from tests.flipped_verbs import flipped
from workbench.core.paths import DATA
from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import MAX_WORDS, Annotation, Sentence
from workbench.corpus.spans import CLAUSE_LABELS, main_subject
from workbench.corpus.treebank import TreeWord, tree_spans
from workbench.evaluation.scorer import ANY_KIND
from workbench.evaluation.scores import ParserScores, percent_right
from workbench.formats import read_sentences
from workbench.models.calibration import expected_error
from workbench.models.explanation import ranked_parses
from workbench.models.model import Level, Model
from workbench.models.parse import Parse
from workbench.store.model_file import shipped_model

_LENGTHS = {"1": range(1, 2), "2-3": range(2, 4), "4-7": range(4, 8), "8+": range(8, MAX_WORDS)}
_EXPOSITORY = ("academic", "bio", "news", "textbook", "voyage", "whow")

Scored = list[tuple[Sentence, Parse, Parse]]
"""Each sentence with our parse and spaCy's."""
_UD = {"nsubjpass": "nsubj", "csubjpass": "csubj", "dobj": "obj"}
_KINDS = {
    "main subject": tuple(Kind),
    "– declaratives": (Kind.DECLARATIVE,),
    "– no subject": (Kind.NO_SUBJECT,),
    "– questions, inversions, verbless": (Kind.QUESTION, Kind.INVERTED, Kind.VERBLESS),
}
_TARGETS = {"main subject": 91, "– questions, inversions, verbless": 75}
_TARGETS |= {"subject F1": 92, "object F1": 75}


def ask_spacy(python: str, sentences: Sequence[Sequence[str]], *options: str) -> list[Any]:
    """What `spacy_peer.py` writes for each sentence's words."""
    with tempfile.TemporaryDirectory() as folder:
        lines = (" ".join(word.replace(" ", "_") for word in words) for words in sentences)
        (file := Path(folder, "sentences.txt")).write_text("\n".join(lines), encoding="utf-8")
        output = subprocess.check_output(spacys(python, file, "--tokenized", *options))
    return [json.loads(line) for line in output.splitlines()]


def scored(model: Model, python: str, sentences: list[Sentence]) -> Scored:
    sentences = [sentence for sentence in sentences if sentence.in_scope]
    words = [sentence.words for sentence in sentences]
    rows = zip(sentences, model.parse(words), ask_spacy(python, words), strict=True)
    return [(sentence, ours, _as_parse(ours, theirs)) for sentence, ours, theirs in rows]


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


def main_subjects(model: Model, python: str) -> None:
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


def spacys_spans(python: str, sentences: Sequence[Sequence[str]]) -> list[Annotation]:
    """Its relations are mapped to UD's, and its spans are cut as a treebank's are."""
    trees = (
        [
            TreeWord(word, "", "", "", parent, _UD.get(relation, relation))
            for word, (parent, relation) in zip(words, arcs, strict=True)
        ]
        for words, arcs in zip(sentences, ask_spacy(python, sentences, "--trees"), strict=True)
    )
    return [Annotation(Kind.TAGS_ONLY, (None,) * len(t), spans=tree_spans(t)) for t in trees]


def span_scores(
    sentences: Sequence[Sentence], parses: Sequence[Annotation | Parse]
) -> dict[str, float]:
    every, found = ParserScores.of(sentences, parses, CLAUSE_LABELS), {}
    for name, kinds in _KINDS.items():
        found[name] = percent_right((a for a in every.answers if a.gold.kind in kinds), ANY_KIND)
    return found | {f"{label} F1": own.f1 for label, own in every.tallies.items()}


def clauses(model: Model, python: str) -> None:
    columns = {"all spans": [], "spaCy": []}
    for name in DEV_TREEBANKS:
        words, golds = zip(*((s.words, s.annotation) for s in treebank(name)), strict=True)
        parses = model.parse(words, until=Level.LABELS), spacys_spans(python, words)
        pairs = zip(model.parse(words), parses[0], strict=True)
        changed = sum(
            (main.leading, main.tags) != (full.leading, full.tags) for main, full in pairs
        )
        report(f"{name}: main subjects that a later stage changed", changed, at_most=0)
        for column, found in zip(columns.values(), parses, strict=True):
            column.append(span_scores(treebank(name), found))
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


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--only", choices=("main-subjects", "clauses", "warnings"))
    given, model = parser.parse_args(), shipped_model()
    parts = {
        "main-subjects": partial(main_subjects, model, given.spacy),
        "clauses": partial(clauses, model, given.spacy),
        "warnings": lambda: [warnings(model, name) for name in DEV_TREEBANKS],
    }
    for part in [parts[given.only]] if given.only else parts.values():
        part()


if __name__ == "__main__":
    main()
