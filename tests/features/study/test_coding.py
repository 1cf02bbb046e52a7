import csv
import io
from collections import Counter

import pytest

from tests.formats.files import workbook
from tests.toy_datives import QUERY, datives
from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.corpus import editing
from workbench.corpus.sentence import Sentence
from workbench.features.annotate.revising import revise
from workbench.features.study.coding.agreement import coder_agreement, take_theirs
from workbench.features.study.coding.columns import (
    CodedColumn,
    coded_columns,
    delete_column,
    save_column,
)
from workbench.features.study.coding.edits import set_code, set_discarded
from workbench.features.study.coding.line_codes import with_same_lemma
from workbench.features.study.coding.lost import carry_over, lost_hits, lost_records
from workbench.features.study.coding.places import hit_ids, hit_places
from workbench.features.study.coding.sheet_writing import sheet_texts
from workbench.features.study.coding.sheets import import_codes
from workbench.features.study.coding.sifting import sift
from workbench.features.study.coding.state import CodingSettings
from workbench.features.study.running import run_study
from workbench.features.study.statistics.counts import frequencies
from workbench.features.study.studies import Study, delete_study, find_study, save_study
from workbench.features.study.tidy import tidy_rows
from workbench.features.study.variables.finding import find_variable
from workbench.formats.inputs import Choices

TEXTS = "We gave the dog a bone .", "They gave up and gave the cook a rest .", "She gave it away ."
ANIMACY = CodedColumn.of("animacy", [("human", ""), ("animal", ""), ("thing", "")])
CODES = ["animal", "", "human", "thing"]


def plain(text):
    return Sentence(tuple(text.split()), text=text, document="tale")


@pytest.fixture
def uncoded(make_corpus):
    corpus = make_corpus(*map(plain, TEXTS))
    save_column(corpus.project, ANIMACY)
    corpus.sift = lambda query="gave", **settings: sift(
        corpus.project, corpus.search(query), CodingSettings(**settings)
    )
    corpus.codes = lambda query="gave": values(corpus.sift(query).kept)
    return corpus


@pytest.fixture
def coded(uncoded):
    for place, value in zip(hit_places(uncoded.search("gave")), CODES, strict=True):
        set_code(uncoded.project, [place], "animacy", value)
    return uncoded


@pytest.fixture
def trees(make_corpus):
    return make_corpus(*(each.sentence for each in datives(100)))


def values(hits, name="animacy"):
    return find_variable(hits, name).of(hits).texts()


def retype(project, number, text):
    revise(project, [number], editing.rewrite(project.sentences[number], plain(text)), "Edit")


def test_codes_are_a_variable_and_a_column_of_the_tidy_table(coded):
    hits = coded.sift().kept
    assert values(hits) == CODES
    headings, *rows = tidy_rows(coded.project, hits)
    assert [row[headings.index("animacy")] or "" for row in rows] == CODES
    assert [row[headings.index("hit_id")] for row in rows] == hit_ids(hits)
    coded.project.history.undo()
    assert coded.codes() == [*CODES[:3], ""]


def test_codes_and_ids_outlast_another_query_and_edits_elsewhere(coded):
    project, ids = coded.project, hit_ids(coded.search("gave"))
    retype(project, 2, "Then they all gave up and gave the cook a rest .")
    revise(project, [2], editing.split_sentence(project.sentences[2], 5), "Split")
    merged = editing.merge_sentences(project.sentences[1], project.sentences[2])
    revise(project, [1, 2], merged, "Merge")
    revise(project, [3], editing.split_word(project.sentences[3], 0, ["S", "he"]), "Split")
    assert coded.codes() == coded.codes('"g.ve"') == CODES
    assert hit_ids(coded.search("gave")) == ids
    assert not lost_hits(project, coded.sift())


def test_codes_outlast_a_new_analysis(make_corpus):
    def parsed(text):
        corpus.parse({1: make_corpus.marked(text)})
        return sift(corpus.project, corpus.search("<subject/>|<object/>"), settings)

    corpus, settings = make_corpus(plain("Dogs chase cats today")), CodingSettings()
    save_column(corpus.project, ANIMACY)
    first = parsed("[S0 Dogs/NOUN ] [V0 chase/VERB ] [O0 cats/NOUN* today/NOUN ]")
    set_code(corpus.project, hit_places(first.kept), "animacy", "animal")
    second = parsed("[S0 Dogs/NOUN ] [V0 chase/VERB ] [O0 cats/NOUN ] today/ADV")
    assert values(second.kept) == ["animal", ""]
    [record] = lost_records(corpus.project, lost_hits(corpus.project, second))
    assert record["sentence"] == "Dogs chase ⟦cats today⟧"
    assert record["heir"] == hit_ids(second.kept)[1]


def test_codes_outlast_a_new_division_into_words(make_corpus):
    corpus = make_corpus(plain("Il boit l'eau et l'huile ."), language="fr")
    project = corpus.project
    save_column(project, ANIMACY)
    set_code(project, hit_places(corpus.search("huile")), "animacy", "thing")
    revise(project, [1], editing.split_word(project.sentences[1], 2, ["l'", "eau"]), "Split")
    assert values(sift(project, corpus.search("eau|huile")).kept) == ["", "thing"]


def test_a_coded_hit_that_is_not_found_is_listed_and_can_be_carried_over(coded):
    project = coded.project
    sifted = coded.sift('"gave" "the"', columns=("animacy",))
    lost = lost_hits(project, sifted)
    assert [(r["sentence"], r["codes"], bool(r["heir"])) for r in lost_records(project, lost)] == [
        ("We ⟦gave⟧ the dog a bone .", {"animacy": "animal"}, True),
        ("They gave up and ⟦gave⟧ the cook a rest .", {"animacy": "human"}, True),
        ("She ⟦gave⟧ it away .", {"animacy": "thing"}, False),
    ]
    assert values(sifted.kept) == ["", ""]
    assert carry_over(project, lost, sifted.lists) == 2
    assert coded.codes('"gave" "the"') == ["animal", "human"]
    assert [hit.sentence for hit in lost_hits(project, coded.sift('"gave" "the"'))] == [3]
    assert coded.codes() == CODES
    assert not lost_hits(project, coded.sift())


def test_a_code_whose_word_was_replaced_is_listed_and_not_given_to_the_new_word(coded):
    retype(coded.project, 3, "She threw it away .")
    sifted = coded.sift("gave|threw")
    assert values(sifted.kept) == [*CODES[:3], ""]
    [record] = lost_records(coded.project, lost_hits(coded.project, sifted))
    assert (record["where"], record["codes"]) == ("tale:3", {"animacy": "thing"})


def test_a_discard_belongs_to_its_study(coded):
    project, draft = coded.project, coded.sift()
    places = hit_places(draft.found)
    set_discarded(project, [places[1]], draft.lists)
    assert len(coded.sift().kept) == 3
    assert len(coded.sift('"gave"').kept) == 4
    save_study(project, "datives", Study("gave"))
    save_study(project, "phrasal verbs", Study("gave"))
    save_study(project, "copy", find_study(project, "datives"))
    set_discarded(project, [places[3]], find_study(project, "copy").discard_lists)

    def kept(name):
        return values(finish(run_study(project, find_study(project, name))).kept)

    assert kept("datives") == ["animal", "human", "thing"]
    assert kept("phrasal verbs") == CODES
    assert kept("copy") == ["animal", "human"]
    delete_study(project, "copy")
    save_study(project, "copy", Study("gave"))
    assert kept("copy") == CODES


def test_the_same_words_in_other_roles_are_coded_apart(trees):
    hits = trees.search("pattern { N -[amod]-> A; N -[amod]-> B }")
    assert len(set(hit_ids(hits))) == len(hits) > 0
    save_column(trees.project, ANIMACY)
    drawn = sift(trees.project, hits).kept
    set_code(
        trees.project, hit_places(drawn[drawn.parts["A"] > drawn.parts["B"]]), "animacy", "human"
    )
    again = sift(trees.project, hits).kept
    assert [bool(code) for code in values(again)] == list(hits.parts["A"] > hits.parts["B"])


@pytest.mark.parametrize(("order", "value"), [("A << B", "thing"), ("B << A", "human")])
def test_a_query_that_finds_one_of_two_roles_never_takes_the_other_s_code(trees, order, value):
    project, both = trees.project, "pattern { N -[amod]-> A; N -[amod]-> B }"
    save_column(project, ANIMACY)
    hits = sift(project, trees.search(both)).kept
    is_reversed = hits.parts["A"] > hits.parts["B"]
    set_code(project, hit_places(hits[is_reversed]), "animacy", "human")
    set_code(project, hit_places(hits[~is_reversed]), "animacy", "thing")
    reordered = sift(project, trees.search("pattern { N -[amod]-> B; N -[amod]-> A }")).kept
    is_human = [code == "human" for code in values(reordered)]
    assert is_human == list(reordered.parts["A"] > reordered.parts["B"])
    narrower = sift(project, trees.search(f"{both} with {{ {order} }}"))
    assert set(values(narrower.kept)) == {""}
    assert carry_over(project, lost_hits(project, narrower), narrower.lists) == len(hits) / 2
    assert set(values(sift(project, narrower.found).kept)) == {value}


def test_a_pattern_keeps_its_codes_when_its_parts_are_renamed(trees):
    save_column(trees.project, ANIMACY)
    hits = trees.search(QUERY)
    set_code(trees.project, hit_places(hits[with_same_lemma(hits, 0, "R")]), "animacy", "human")
    renamed = sift(trees.project, trees.search("pattern { X -[iobj|obl]-> A; X -[obj]-> B }")).kept
    lemmas = values(hits, "R.lemma")
    assert values(renamed) == ["human" if lemma == lemmas[0] else "" for lemma in lemmas]


def test_a_sample_stays_as_it_grows_and_as_hits_come_and_go(trees):
    def drawn(size, seed=1, query=QUERY):
        settings = CodingSettings(size, seed)
        return set(hit_ids(sift(trees.project, trees.search(query), settings).drawn))

    first = drawn(20)
    assert len(first) == 20 and first < drawn(30) and first != drawn(20, seed=2)
    narrower = QUERY + " without { V [lemma=give] }"
    assert first & drawn(0, query=narrower) <= drawn(20, query=narrower)


def test_every_hit_is_as_likely_to_be_drawn(trees):
    found, times = trees.search(QUERY), Counter()
    for seed in range(400):
        times.update(sift(trees.project, found, CodingSettings(20, seed)).drawn.starts.tolist())
    # Each of 80 hits is expected 100 times, with a variance of 75. The sum is χ² with 79 degrees.
    assert len(times) == len(found) == 80
    assert 45 < sum((count - 100) ** 2 / 75 for count in times.values()) < 125


def test_the_counts_add_up_and_a_sample_estimates_the_whole_rate(trees):
    project, found, settings = trees.project, trees.search(QUERY), CodingSettings(40, 7)
    sifted = sift(project, found, settings)
    set_discarded(project, hit_places(sifted.drawn)[:10], sifted.lists)
    sifted = sift(project, found, settings)
    counts = {"found": 80, "drawn": 40, "thinned": 40, "discarded": 10, "kept": 30}
    assert sifted.attrition.record() == counts and len(sifted.kept) == 30
    assert str(sifted.attrition) == (
        "The query found 80 hits, which were thinned to a random sample of 40 (seed 7). "
        "Of these, 10 were discarded, which left 30."
    )
    [whole], [kept] = (frequencies(hits, "analysis").records() for hits in (found, sifted.kept))
    assert kept["per_million"] == pytest.approx(0.75 * whole["per_million"], rel=0.01)


def test_a_column_is_renamed_and_its_values_merged_with_their_codes(coded):
    project = coded.project
    with pytest.raises(WorkbenchError, match="hits are coded “animal”"):
        save_column(project, CodedColumn.of("animacy", [("human", ""), ("thing", "")]), "animacy")
    merged = CodedColumn.of("alive", [("yes", ""), ("no", "")])
    save_column(project, merged, "animacy", {"human": "yes", "animal": "yes", "thing": "no"})
    assert values(coded.sift().kept, "alive") == ["yes", "", "yes", "no"]
    delete_column(project, "alive")
    assert not coded_columns(project) and not project.codes.of(["alive"])
    project.history.undo()
    project.history.undo()
    assert coded.codes() == CODES


@pytest.mark.parametrize(
    ("name", "typed", "cause"),
    [
        ("Animacy", [("a", "")], "a coded column called"),
        ("document", [("a", "")], "a field called"),
        ("left", [("a", "")], "tidy table"),
        ("given or new", [("a", "")], "call the column given_or_new"),
        ("x", [(" ", "")], "at least one value"),
        ("x", [("a", "k"), ("b", "K")], "both have the key k"),
        ("x", [("old", ""), ("Old", "")], "twice"),
        ("x", [("a", "?")], "one letter"),
    ],
)
def test_a_column_that_could_not_work_is_refused(uncoded, name, typed, cause):
    with pytest.raises(WorkbenchError, match=cause):
        save_column(uncoded.project, CodedColumn.of(name, typed))


def test_values_get_free_keys():
    column = CodedColumn.of("x", [("theme", ""), ("thing", ""), ("人", ""), ("time", "t")])
    assert column.keys == {"theme": "h", "thing": "i", "人": "1", "time": "t"}


def filled_sheet(corpus, codes, **columns):
    rows = list(csv.DictReader(sheet_texts(corpus.project, corpus.sift().kept)))
    for name, cells in {"animacy": codes, **columns}.items():
        rows = [row | {name: cell} for row, cell in zip(rows, cells, strict=True)]
    return [list(rows[0]), *(list(row.values()) for row in rows)]


def saved(tmp_path, rows, encoding="utf-8", **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    (path := tmp_path / "sheet.csv").write_bytes(text.getvalue().encode(encoding))
    return path


@pytest.mark.parametrize(
    ("change", "options"),
    [
        (lambda rows: rows, {"delimiter": ";", "encoding": "cp1252"}),
        (lambda rows: [rows[0], *rows[:0:-1]], {"delimiter": "\t", "encoding": "utf-16"}),
        (lambda rows: [["My codes"], [], *rows, [], ["Total", "4"]], {}),
        (lambda rows: [[cell.upper() + " " for cell in row[::-1]] for row in rows], {}),
        (lambda rows: [rows[0], *([n, *row] for n, row in enumerate(rows[1:], 1))], {}),
        (lambda rows: [["Id", "Animacy"], *([r[0], r[4][:1] or "NA"] for r in rows[1:])], {}),
        (lambda rows: rows + rows, {}),
    ],
)
def test_a_sheet_comes_back_as_people_save_it(uncoded, tmp_path, change, options):
    path = saved(tmp_path, change(filled_sheet(uncoded, CODES)), **options)
    retype(uncoded.project, 2, "They gave in , gave up and gave the cook a rest .")
    assert str(import_codes(uncoded.project, path)) == "Read 3 codes of animacy."
    assert [code for code in uncoded.codes() if code] == ["animal", "human", "thing"]
    assert uncoded.codes()[3] == "human"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda rows: rows[1].__setitem__(4, "hunan"), "line 2: “hunan” is no value of animacy"),
        (lambda rows: rows[3].__setitem__(0, ""), "line 4: it has a code but no hit_id"),
        (lambda rows: rows[3].__setitem__(0, rows[1][0]), "lines 2 and 4: the hit .* is both"),
        (lambda rows: rows[0].__setitem__(1, "animacy"), "2 of its columns are headed animacy"),
        (lambda rows: rows[1].__setitem__(5, "x"), "name the study"),
        (lambda rows: rows.pop(0), "needs a row of headings"),
        (lambda rows: [row.pop(0) for row in rows], "no column holds ids"),
    ],
)
def test_a_sheet_that_is_unclear_changes_nothing(uncoded, tmp_path, change, cause):
    change(rows := filled_sheet(uncoded, CODES))
    with pytest.raises(WorkbenchError, match=cause):
        import_codes(uncoded.project, saved(tmp_path, rows))
    assert uncoded.codes() == [""] * 4


def test_the_ids_of_other_words_or_another_project_are_not_taken(uncoded, make_corpus, tmp_path):
    path = saved(tmp_path, filled_sheet(uncoded, CODES))
    other = make_corpus(*(plain(text.replace("gave", "sent")) for text in TEXTS))
    save_column(other.project, ANIMACY)
    with pytest.raises(WorkbenchError, match="not those of hits in this project"):
        import_codes(other.project, path)
    uncoded.project.sentences.delete([3])
    [warning] = import_codes(uncoded.project, path).warnings
    assert warning.startswith("1 row could not be used, from line 5 on")
    assert uncoded.codes() == CODES[:3]


def test_a_workbook_gives_numbers_and_may_have_several_sheets(uncoded, tmp_path):
    project, ids = uncoded.project, hit_ids(uncoded.search("gave"))
    save_column(project, CodedColumn.of("grade", [("01", "a"), ("2.50", "b")]))
    rows = [["hit_id", "grade"], [ids[0], 1], [ids[1], 2.5]]
    (path := tmp_path / "codes.xlsx").write_bytes(workbook({"first": rows[:2], "second": rows}))
    with pytest.raises(WorkbenchError, match="“first”, “second” have hits"):
        import_codes(project, path)
    import_codes(project, path, choices=Choices(sheet="second"))
    assert values(uncoded.sift().kept, "grade") == ["01", "2.50", "", ""]


def test_values_that_a_spreadsheet_would_take_for_formulas_or_blanks_come_back(uncoded, tmp_path):
    project, signs = uncoded.project, ["+def", "-def", "-", "NA"]
    save_column(project, CodedColumn.of("sign", [(sign, "") for sign in signs]))
    for place, sign in zip(hit_places(uncoded.search("gave")), signs, strict=True):
        set_code(project, [place], "sign", sign)
    rows = list(csv.reader(sheet_texts(project, uncoded.sift().kept)))
    set_code(project, hit_places(uncoded.search("gave")), "sign", "")
    import_codes(project, saved(tmp_path, rows))
    assert values(uncoded.sift().kept, "sign") == signs


def test_a_sheet_discards_and_is_one_step_of_undo(coded, tmp_path):
    path = saved(tmp_path, filled_sheet(coded, ["thing", "", "", ""], discard=["", "X", "", "no"]))
    read = import_codes(coded.project, path, lists=coded.sift().lists)
    assert (read.replaced, read.discarded, read.brought_back) == (1, 1, 0)
    assert coded.codes() == ["thing", "human", "thing"]
    coded.project.history.undo()
    assert coded.codes() == CODES


def test_a_second_coder_gives_kappa_and_the_differences(trees, tmp_path):
    project = trees.project
    save_column(project, CodedColumn.of("given", [("yes", ""), ("no", "")]))
    hits = sift(project, trees.search(QUERY), CodingSettings(50)).kept
    places = hit_places(hits)
    set_code(project, places[:25], "given", "yes")
    set_code(project, places[25:], "given", "no")
    hits = sift(project, trees.search(QUERY), CodingSettings(50)).kept
    blind = list(csv.DictReader(sheet_texts(project, hits, blind=True)))
    assert {row["given"] for row in blind} == {""}
    theirs = ["yes"] * 20 + ["no"] * 5 + ["yes"] * 10 + ["no"] * 15
    rows = [["hit_id", "given"], *zip((row["hit_id"] for row in blind), theirs, strict=True)]
    import_codes(project, saved(tmp_path, rows), "B")
    agreement = coder_agreement(project, "B", hits)
    [column] = agreement.columns
    # They agree on 0.7 of the hits, and would on 0.5 × 0.6 + 0.5 × 0.4 = 0.5 by chance.
    assert (column.hits, column.agreed, column.kappa) == (50, 35, pytest.approx(0.4))
    assert [each.words.id for each in agreement.differences] == hit_ids(hits)[20:35]
    assert coder_agreement(project, "B").columns == agreement.columns
    take_theirs(project, agreement.differences)
    assert values(sift(project, trees.search(QUERY), CodingSettings(50)).kept, "given") == theirs
