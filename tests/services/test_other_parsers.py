import random
import tomllib
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

from workbench.cli import app
from workbench.core.errors import WorkbenchError
from workbench.core.paths import RESOURCES
from workbench.core.steps import finish
from workbench.corpus.analysis import ROOT, Kind
from workbench.corpus.projection import projected
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.spans import main_subject
from workbench.evaluation.testing import score
from workbench.features.annotate.queues import parsers_disagree
from workbench.features.annotate.tagset_edits import put_tag
from workbench.features.predict.source import TextSource
from workbench.features.train.other_parsers import with_other_parsers
from workbench.reporting.run_result import BASELINE_COLOUR, RunResult
from workbench.services.parsed_layer import analyse
from workbench.store.model_file import shipped_model
from workbench.store.project import Project

TEXT = "The pump leaks. Thanks. A well-known valve holds the water. It hums."
PUMP = "The DET 2 det", "pump NOUN 3 nsubj", "leaks VERB 0 root", ". PUNCT 3 punct"
THANKS = "Thanks NOUN 0 root", ". PUNCT 1 punct"
VALVE = (
    *("A DET 3 det", "well-known ADJ 3 amod", "valve NOUN 4 nsubj", "holds VERB 0 root"),
    *("the DET 6 det", "water NOUN 4 obj", ". PUNCT 4 punct"),
)
BELL = "Bells NOUN 2 nsubj", "ring VERB 0 root", ". PUNCT 2 punct"


def conllu(*sentences, first_line=""):
    def row(number, given):
        word, upos, head, relation = given.split()
        return f"{number}\t{word}\t{word.lower()}\t{upos}\t_\t_\t{head}\t{relation}\t_\t_\n"

    return first_line + "".join("".join(map(row, range(1, 99), own)) + "\n" for own in sentences)


def filled_in(export):
    """As a parser leaves it, with our marks untouched."""
    rows = [line.split("\t") for line in export.splitlines()]
    for row in (row for row in rows if row[0].isdigit()):
        row[3], row[6:8] = "NOUN", ("0", "root") if row[0] == "1" else ("1", "dep")
    return "\n".join(map("\t".join, rows))


@pytest.fixture
def hypertag(tmp_path, monkeypatch):
    """Runs a command. `P` is the project, and each keyword is a file that it first writes."""
    monkeypatch.chdir(tmp_path)

    def run(command, **files):
        for name, text in files.items():
            (tmp_path / name.replace("_", ".")).write_text(text, encoding="utf-8")
        words = ["p.hypertag" if word == "P" else word for word in command.split()]
        return CliRunner().invoke(app, words, catch_exceptions=False).stdout

    return run


def stored():
    with Project("p.hypertag", writable=False) as project:
        sentences = list(project.sentences)
        layers = {own.model: project.parses.of(own, sentences) for own in project.parses.imported()}
        return sentences, layers


@pytest.mark.parametrize("format", ["text", "jsonl", "csv", "conllu", "conllu --trees"])
def test_our_own_output_is_parsed_unless_the_user_says_that_it_is_checked(hypertag, format):
    output = hypertag(f"parse a.txt --format {format}", a_txt=TEXT)
    assert "Parsed by Hypertag" in hypertag("import P out.txt", out_txt=output)
    sentences, layers = stored()
    assert not any(sentence.annotation for sentence in sentences)
    assert [parse.subject for parse in layers["Hypertag"]] == [(0, 2), None, (0, 5), (0, 1)]
    assert hypertag("search P <subject/>").count("\tparsed\t") == 3
    assert "nsubj" not in (exported := hypertag("export P --format conllu"))
    assert "HtSubject" not in exported
    hypertag("import Q.hypertag out.txt --checked")
    assert hypertag("search Q.hypertag <subject/>").count("\tchecked\t") == 3


def test_a_file_that_names_its_generator_is_parsed_and_checked_work_comes_back_checked(hypertag):
    file = conllu(PUMP, BELL, first_line="# generator = UDPipe 2, https://example.org\n")
    hypertag("import P a.conllu", a_conllu=file)
    assert hypertag("layers P") == "UDPipe 2\timported\t2 sentences\tin use\n"
    assert hypertag('search P [deprel="nsubj"]').count("\tparsed\t") == 2
    hypertag("import Q.hypertag a.conllu --checked")
    hypertag("import R.hypertag b.conllu", b_conllu=hypertag("export Q.hypertag --format conllu"))
    assert hypertag('search R.hypertag [deprel="nsubj"]').count("\tchecked\t") == 2


def test_an_export_of_release_2_with_a_cleared_sentence_is_still_a_persons(hypertag):
    exported = Path(__file__).parents[1] / "fixtures" / "format-2-trees.conllu"
    hypertag("import P a.conllu", a_conllu=exported.read_text("utf-8"))
    sentences, layers = stored()
    assert sentences[0].annotation.tree_checked and not layers


def test_parses_attach_by_text_whatever_the_words_and_sentences(hypertag):
    hypertag("import P a.txt", a_txt=TEXT)
    cut_short = ("It PRON 0 root",), ("hums VERB 0 root", ". PUNCT 1 punct")
    file = conllu(PUMP, THANKS, VALVE, *cut_short, BELL)
    said = hypertag("import P b.conllu --parsed Stanza", b_conllu=file)
    assert "3 gain a parse\n" in said and "2 are cut into other sentences (left out)" in said
    sentences, layers = stored()
    assert [sentence.words[0] for sentence in sentences] == ["The", "Thanks", "A", "It", "Bells"]
    pump, _, valve, hums, bells = layers["Stanza"]
    assert (pump.subject, valve.subject, hums, bells.subject) == ((0, 2), (0, 5), None, (0, 1))
    assert valve.words[1:4] == ("well", "-", "known") and valve.governors[:5] == (4, 3, 3, 4, 5)


def test_a_parse_attaches_though_a_word_holds_a_space_or_an_accent_is_composed(hypertag):
    own = conllu(("Cafe\u0301s X _ _", "10_000 X _ _", "ring X _ _")).replace("10_000", "10 000")
    hypertag("import P a.conllu", a_conllu=own)
    theirs = "Cafés NOUN 4 nsubj", "10 NUM 1 nummod", "000 NUM 2 flat", "ring VERB 0 root"
    hypertag("import P b.conllu --parsed Stanza", b_conllu=conllu(theirs))
    [parse] = stored()[1]["Stanza"]
    assert (parse.governors, parse.lemmas) == ((2, 0, ROOT), ("cafés", None, "ring"))


def test_a_parsers_file_that_predict_adds_to_the_project_is_not_checked(tmp_path):
    with Project.create(tmp_path / "p.hypertag") as project:
        for name, line in ("parsed", "# generator = UDPipe\n"), ("gold", ""):
            (path := tmp_path / name).write_text(conllu(PUMP, first_line=line), "utf-8")
            finish(TextSource(str(path)).add_to(project))
        assert [sentence.has_checked_arcs for sentence in project.sentences] == [False, True]


def test_a_short_sentence_of_a_new_text_is_not_taken_for_one_of_the_projects(hypertag):
    hypertag("import P a.txt", a_txt=TEXT)
    others = [(f"Bell{letter} NOUN 2 nsubj", *BELL[1:]) for letter in "abcd"]
    hypertag("import P b.conllu --parsed Stanza", b_conllu=conllu(*others, THANKS))
    sentences, layers = stored()
    assert [parse is not None for parse in layers["Stanza"]] == [False] * 4 + [True] * 5
    assert sentences[-1].document == "b"


def test_another_parser_does_not_get_the_credit_for_our_marks_in_an_export(hypertag):
    hypertag("import P a.brackets", a_brackets="[The {pump}] leaks.")
    parsed = filled_in(hypertag("export P --format conllu"))
    hypertag("import P b.conllu --parsed Bad", b_conllu=parsed)
    [sentence], layers = stored()
    assert (sentence.annotation.subject, layers["Bad"][0].subject) == ((0, 2), None)


def test_the_checked_start_of_an_export_that_a_parser_filled_in_is_parsed_too(hypertag):
    spans = '[{"label": "verb", "span": [1, 2]}]'
    hypertag("import P a.jsonl", a_jsonl=f'{{"words": ["Bells", "ring"], "spans": {spans}}}')
    hypertag("import P b.txt", b_txt=TEXT)
    before, _ = stored()
    parsed = filled_in(hypertag("export P --format conllu"))
    hypertag("import P c.conllu", c_conllu=parsed)
    sentences, layers = stored()
    assert sentences == before and all(layers["another parser"])
    with zipfile.ZipFile("c.zip", "w") as archive:
        archive.write("c.conllu")
    with pytest.raises(WorkbenchError, match="import it as a file of its own"):
        hypertag("import Q.hypertag c.zip")


def test_a_layer_is_extended_chosen_kept_through_analyses_and_removed(hypertag):
    hypertag("import P a.conllu --parsed Stanza", a_conllu=conllu(PUMP))
    hypertag("import P b.conllu --parsed Stanza", b_conllu=conllu(BELL))
    with Project("p.hypertag") as project:
        for _ in range(3):
            finish(analyse(project, trees=False))
    assert hypertag("layers P").splitlines()[1] == "Stanza\timported\t2 sentences"
    assert not hypertag('search P [deprel="nsubj"]')
    hypertag("layers P --use Stanza")
    assert hypertag('search P [deprel="nsubj"]').count("\tparsed\t") == 2
    assert hypertag("layers P --remove Stanza") == "English model\town\t2 sentences\tin use\n"


def test_a_taggers_layer_says_nothing_of_subjects(hypertag):
    hypertag("import P a.txt --parsed Tagger", a_txt="The/DET pump/NOUN leaks/VERB ./STOP\n" * 2)
    assert hypertag('search P [tag="NOUN"]').count("\tparsed\t") == 2
    assert stored()[1]["Tagger"][0].kind is Kind.TAGS_ONLY
    with Project("p.hypertag") as project:
        assert project.parses.in_use().lacks == {"<main subject>"}


def test_each_imported_parser_has_a_colour_of_its_own(hypertag):
    hypertag("import P a.conllu", a_conllu=conllu(PUMP))
    for parser in "One", "Two", "Three":
        hypertag(f"import P a.conllu --parsed {parser}")
    with Project("p.hypertag") as project:
        answers = finish(score(shipped_model(), project.sentences.annotated())).answers
        runs, _ = with_other_parsers(project, {RunResult("Base", BASELINE_COLOUR, {}): answers})
    for theme in "light", "dark":
        named = tomllib.loads((RESOURCES / "themes" / f"{theme}.toml").read_text("utf-8"))[
            "colours"
        ]
        assert len({named[run.colour] for run in runs}) == 4


def test_a_tag_that_was_renamed_is_not_held_against_a_layer_or_a_model(hypertag):
    def layer_measures():
        gold = project.sentences.annotated()
        runs = {RunResult("Net", "", {}): finish(score(shipped_model(), gold)).answers}
        return list(with_other_parsers(project, runs)[0])[-1].measures

    hypertag("import P a.conllu", a_conllu=conllu(PUMP))
    hypertag("import P a.conllu --parsed Oracle")
    with Project("p.hypertag") as project:
        assert layer_measures()["correct_b"] == 100
        noun = next(tag for tag in project.tagset.tags if tag.name == "NOUN")
        put_tag(project, replace(noun, name="NAME"), [], was="NOUN")
        assert layer_measures()["correct_a"] == 100 and "correct_b" not in layer_measures()
    assert "1  a tag that the model's tagset lacks" in hypertag("evaluate P")


def test_two_imported_parsers_disagree_only_where_they_differ(hypertag):
    wrong = "The DET 3 nsubj", "pump NOUN 3 dep", *PUMP[2:]
    hypertag("import P a.conllu --parsed One", a_conllu=conllu(BELL, PUMP))
    hypertag("import P b.conllu --parsed Two", b_conllu=conllu(BELL, wrong))
    with Project("p.hypertag") as project:
        assert finish(parsers_disagree(project, None)) == {2: 0}


def test_a_tree_carried_over_to_any_other_words_is_still_a_tree():
    draw = random.Random(0)

    def split(text):
        cuts = [0, *sorted(draw.sample(range(1, len(text)), draw.randint(0, 7))), len(text)]
        return Sentence(tuple(map(text.__getitem__, map(slice, cuts, cuts[1:]))))

    for _ in range(300):
        source, target = split("abcdefghijkl"), split("abcdefghijkl")
        order = draw.sample(range(len(source.words)), len(source.words))
        governors = {w: draw.choice(order[:n]) if n else ROOT for n, w in enumerate(order)}
        head = draw.choice(order)
        tree = Annotation(
            Kind.DECLARATIVE,
            source.words,
            spans=main_subject((0, head + 1), head),
            governors=[governors[word] for word in sorted(order)],
            relations=source.words,
        )
        assert projected(tree, source, source) == tree
        new = replace(target, annotation=projected(tree, source, target)).annotation
        assert new.governors.count(ROOT) == 1 and new.tree_checked and new.subject[0] == 0
