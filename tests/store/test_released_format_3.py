"""A project and a model that release 3.0.0 wrote open whole. The fixtures are never made again.

Their Spanish is model-labelled, nearly all by the grammar in `toy_spanish.py`. The parser learned
that a phrase with “de” belongs to the verb, so some hits of the saved study are false.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import workbench
from workbench.core.steps import finish
from workbench.corpus.analysis import ROOT
from workbench.corpus.checked import TAGS, TREE, Origin
from workbench.corpus.labels import TreeWork
from workbench.corpus.marks import Marks
from workbench.features.inspect.curation import find_rule
from workbench.features.study.regression.formula import Factor
from workbench.features.study.regression.of_hits import RegressionSettings, design_of
from workbench.features.study.running import run_study
from workbench.features.study.statistics.correction import correct
from workbench.features.study.statistics.cross_table import count
from workbench.features.study.statistics.groups import compare
from workbench.features.study.studies import find_study
from workbench.formats import read_text
from workbench.grammar.rule_editing import RuleDecision
from workbench.models.model import Level
from workbench.services.exporting import exported
from workbench.services.in_use import model_in_use
from workbench.services.numbers import Range
from workbench.services.runs.run_files import stored_answers
from workbench.services.subcorpora import find_subcorpus
from workbench.store.base_models import base_model
from workbench.store.checking import find_damage
from workbench.store.project import Project
from workbench.store.sentences import Notes

FIXTURES = Path(__file__).parents[1] / "fixtures"
COLUMNS = ("tags", "lemmas", "upos", "feats", "relations")


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copy(FIXTURES / "format-3.hypertag", tmp_path))


@pytest.fixture
def old(path):
    with Project(path) as project:
        yield project


@pytest.fixture
def study(old):
    """The saved study, and its hits in the project's own parses."""
    old.parses.use(None)
    saved = find_study(old, "Places")
    return saved, finish(run_study(old, saved)).kept


def test_its_imported_trees_and_their_lines(old):
    first = old.sentences[1]
    tree = first.annotation
    assert (old.language, len(old.sentences), len(old.sentences.annotated())) == ("es", 171, 52)
    assert first.written == "La Mtra. Luna habla del mercado."
    assert first.multiword_tokens == (((4, 6), "del"),)
    assert tree.governors == (1, 3, 1, ROOT, 6, 6, 3, 3)
    assert tree.relations == ("det", "nsubj", "flat", "root", "case", "det", "obl", "punct")
    assert (tree.lemmas[1], tree.upos[2]) == ("maestra", "PROPN")
    assert (tree.feats[6], tree.fine_tags[6]) == ("Gender=Masc|Number=Sing", "NOUN-SG")
    lines = "".join(exported(old, "conllu")[1]).split("\n\n")[0]
    assert "# sent_id = uno" in lines and "\t2\tflat\t2:flat\tGloss=moon" in lines
    assert old.documents.source_paths()["trees"] == "trees.conllu"


def test_its_own_label_mended_arc_partial_tree_and_draft(old):
    whole, mended, partial = (s.annotation for s in old.sentences.each([1, 6, 52]))
    assert whole.spans[-1] == ("place", (4, 7), None, None)
    assert [label.name for label in old.labels.own] == ["place"]
    assert old.labels.trees is TreeWork.MORPHOLOGY
    assert (mended.relations[4], mended.origin) == ("obj", Origin.MARKED)
    assert {TREE, "place"} <= mended.checked_parts
    assert (partial.arcs, partial.checked_parts) == ([(0, 1, "det")], {TAGS})
    arc = {"governors": {0: 1}, "relations": {0: "det"}}
    cells = {"lemmas": {0: "el"}, "upos": {1: "NOUN"}, "feats": {1: "Number=Sing"}}
    draft = Marks(tags={1: "NOUN"}, **arc, **cells)
    assert old.sentences.notes(53) == Notes(draft, flagged=True, note="¿Y el resto?")


def test_its_rules_and_rejected_arc(old):
    assert list(map(str, old.rules.enabled)) == ["VERB -[det]-> *", "] NOUN except questions"]
    assert find_rule(old, "VERB -[det]-> *").reason == "A verb has no article."
    assert old.verdicts == {("NOUN", "-[obj]->", "*"): RuleDecision.REJECTED}


def test_its_model_in_use_gives_the_stored_parses(old):
    sentences, [run] = list(old.sentences), old.runs.all("parser")
    assert old.parsing_run == run.id and len(stored_answers(old, run)) == 11
    stored = old.parses.of(old.parses.layers()[0], sentences)
    parses = model_in_use(old).parse([s.words for s in sentences], until=Level.TREES)
    assert stored[55].spans[-1] == ("place", (5, 8), None, None)
    assert stored[55].arc_confidences[:3] == pytest.approx((0.992, 0.979, 1), abs=1e-3)
    for parse, own in zip(parses, stored, strict=True):
        for name in (*COLUMNS, "governors", "fine_tags", "spans"):
            assert getattr(parse, name) == getattr(own, name)
        assert parse.arc_confidences == pytest.approx(own.arc_confidences, abs=2e-3)


def test_another_parsers_layer_is_the_chosen_one(old):
    layer = old.parses.in_use()
    assert (layer.model, layer.is_imported, old.parses.count(layer)) == ("Toy grammar", True, 5)
    [parse] = old.parses.of(layer, [old.sentences[52]])
    assert parse.lemmas == ("el", "niña", "mirar", "el", "ventana", ".")
    assert parse.governors == (1, 2, ROOT, 4, 2, 2)


def test_its_numeric_field_and_subcorpus(old):
    adults = find_subcorpus(old, "Adults")
    assert adults.fields == {"age": Range(18, 99)}
    ages = [sentence.fields["age"] for sentence in old.sentences.each(adults.ids(old).tolist())]
    assert ages == [age for age in ("23", "28", "35", "47", "61") for _ in range(15)]


def test_its_study_gives_the_same_counts_and_model(study):
    saved, hits = study
    assert count(hits, saved.counts).table().rows == [
        ["de", 8, 8, 16],
        ["en", 10, 3, 13],
        ["All", 18, 11, 29],
    ]
    groups = finish(compare(hits, saved.compare)).groups
    assert [(group.name, group.hits) for group in groups] == [("north", 16), ("south", 13)]
    predictors = Factor("gender", level="Masc"), Factor("age", "log")
    outcome = Factor("preposition", level="en")
    assert saved.regression == RegressionSettings(outcome, predictors, groups=("document",))
    design = design_of(hits, saved.regression)
    assert (design.cases, design.outcome.sum(), len(design.coefficients)) == (29, 13, 3)


def test_its_checked_sample_gives_the_same_estimate(old, study):
    saved, hits = study
    correction = finish(correct(old, finish(compare(hits, saved.compare))))
    truths, rate = correction.standing.truths, correction.rate
    assert (len(truths), sum(map(len, truths.values())), correction.tokens) == (45, 20, 634)
    # The parser finds 52 hits, and the grammar made 37.
    estimates = [634 * each for each in (rate.value, *rate.interval)]
    assert estimates == pytest.approx([32.62, 25.79, 39.71], abs=0.01)


def test_its_codes_discards_and_second_coder(path):
    with Project(path) as project:
        project.parses.use(None)
    coding = workbench.coding(path, study="Places")
    assert coding.counts() == {"found": 52, "drawn": 40, "thinned": 12, "discarded": 11, "kept": 29}
    assert coding.columns() == {"building": {"public": "p", "private": "r"}}
    codes = {hit["sentence_id"]: hit["building"] for hit in coding.hits() if hit["building"]}
    # A word of sentence 67 was retyped after it had been coded.
    private, public = (67, 69, 73, 82), (70, 72, 76, 78, 81, 85)
    assert codes == dict.fromkeys(private, "private") | dict.fromkeys(public, "public")
    [column] = coding.agreement("B")["columns"]
    assert (column["hits"], column["agreed"], coding.lost()) == (10, 8, [])


def test_its_checksums_still_tell_a_sound_row_from_a_changed_one(path):
    assert find_damage(path) == ""
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE annotations SET lemmas = replace(lemmas, 'Luna', 'Lupa')")
    assert "damaged in sentence 1 " in find_damage(path)


def test_an_added_language_keeps_its_card_and_splits_and_parses_as_it_did(user_folder):
    (user_folder / "languages").mkdir()
    shutil.copy(FIXTURES / "format-3-language.npz", user_folder / "languages" / "es.npz")
    card, model = base_model("es").card(), base_model("es").load()
    assert (card.treebank, card.words, card.scores["las"]) == ("UD_Spanish-Toy", 772, 100)
    lines = (FIXTURES / "format-3-language-parses.jsonl").read_text("utf-8").splitlines()
    records = list(map(json.loads, lines))
    text = " ".join(record["text"] for record in records)
    sentences = read_text(text, model.tagset, "text", language=model.lexicon.language)
    assert sentences[8].words == ("La", "Mtra.", "Vega", "regresa", "de", "el", "teatro", ".")
    parses = model.parse([sentence.words for sentence in sentences], until=Level.TREES)
    for parse, record in zip(parses, records, strict=True):
        for name in ("words", *COLUMNS):
            assert list(getattr(parse, name)) == record[name]
        assert [None if n == ROOT else n for n in parse.governors] == record["governors"]
        spans = [(s["label"], tuple(s["span"]), s["head"], s["clause"]) for s in record["spans"]]
        assert list(parse.spans) == spans
        wanted = record["gamma"], record["confidence"]
        assert (parse.gamma, parse.confidence) == pytest.approx(wanted, abs=1e-3)
