import csv
import math
import random
from collections import Counter
from dataclasses import asdict, replace

import numpy as np
import pytest

from tests.toy_datives import QUERY, datives
from workbench.core.errors import WorkbenchError
from workbench.corpus.analysis import ROOT, Kind
from workbench.corpus.sentence import Annotation, Sentence
from workbench.features.study.exports import tidy_texts
from workbench.features.study.field_views import document_table
from workbench.features.study.statistics.counts import BARS, CountSettings, frequencies
from workbench.features.study.statistics.cross_table import count
from workbench.features.study.studies import Study, save_study, studies
from workbench.features.study.variables.defining import defined, removed, with_variables
from workbench.features.study.variables.finding import find_variable
from workbench.features.study.variables.offers import offers
from workbench.services.numbers import Range, read_numbers
from workbench.services.subcorpora import find_subcorpus, save_subcorpus, subcorpora

MADE = datives()
FACTS = [each for each in MADE if each.theme]


@pytest.fixture
def corpus(make_corpus):
    return make_corpus(*(each.sentence for each in MADE))


@pytest.fixture
def hits(corpus):
    return corpus.search(QUERY)


def texts(hits, name):
    return find_variable(hits, name).of(hits).texts()


def tokens(wanted):
    return sum(len(each.sentence.words) for each in MADE if wanted(each))


def test_variables_give_the_facts_from_which_the_sentences_were_made(hits):
    def to_recipient(d):
        return d.recipient_length + (0 if d.double else d.theme_length)

    expected = {
        "V.lemma": lambda d: d.verb,
        "V.Tense": lambda d: d.tense,
        "T.Tense": lambda d: "",
        "T.upos": lambda d: "NOUN",
        "T.pronoun": lambda d: "no",
        "T.letters": lambda d: len(d.theme),
        "V.position": lambda d: 2,
        "T.length": lambda d: d.theme_length,
        "T.phrase": lambda d: "the " + "old " * (d.theme_length - 2) + d.theme,
        "e.label": lambda d: "iobj" if d.double else "obl",
        "e.length": to_recipient,
        "order(T, V, R)": lambda d: "V R T" if d.double else "V T R",
        "distance(R,V)": to_recipient,
        "delta(R, V)": lambda d: -to_recipient(d),
        "R.length - T.length": lambda d: d.recipient_length - d.theme_length,
        "R.length-T.length": lambda d: d.recipient_length - d.theme_length,
        "cut(T.length, 3)": lambda d: "under 3" if d.theme_length < 3 else "3 and over",
        'whether { R -[case]-> P; P [lemma="to"] }': lambda d: "no" if d.double else "yes",
        "head_lemma": lambda d: d.verb,
        "tag": lambda d: "VERB NOUN NOUN",
        "meta.genre": lambda d: d.genre,
    }
    for name, fact in expected.items():
        assert texts(hits, name) == [str(fact(each)) for each in FACTS], name


def test_every_variable_on_offer_counts_each_hit_once_and_serves_for_no_hits_too(hits):
    listed = offers(hits)
    assert {"V.Tense", "e.label", "order(T, R)", "bins(age)"} <= {offer.name for offer in listed}
    for offer in listed:
        assert find_variable(hits, offer.name).kind is offer.kind
        for own in hits, hits[np.zeros(0, int)]:
            counts = frequencies(own, offer.name)
            assert sum(row[1] for row in counts.table().rows) == len(own), offer
            assert counts.figure().data().columns
            crossed = count(own, CountSettings("V.lemma", offer.name))
            assert crossed.table().rows[-1][-1] == len(own)
            assert crossed.figure().data().columns


def test_a_plot_says_how_many_values_it_has_no_room_for(make_corpus):
    corpus = make_corpus(*(Sentence((f"w{n}",), metadata={"who": f"s{n % 12}"}) for n in range(50)))
    hits = corpus.search("[]")
    words = f"The plot shows {BARS} of the 50 values of “Words, in any case”"
    assert frequencies(hits, "word").figure().caption == f"{words}."
    assert not frequencies(hits, "who").figure().caption
    crossed = count(hits, CountSettings("word", "who")).figure()
    assert crossed.caption == f"{words} and 10 of the 12 values of “who”."


def test_a_phrase_is_a_word_s_descendants_in_any_tree(make_corpus):
    chance, sentences, expected = random.Random(2), [], []
    for _ in range(40):
        words = [chance.choice(["a", "b", "c", ","]) for _ in range(chance.randint(1, 9))]
        order = chance.sample(range(len(words)), len(words))
        above = {word: chance.choice(order[:n] or [ROOT]) for n, word in enumerate(order)}

        def is_under(word, head, above=above):
            return word == head or (word != ROOT and is_under(above[word], head))

        for head in range(len(words)):
            expected.append([w for n, w in enumerate(words) if w != "," and is_under(n, head)])
        governors = tuple(above[n] for n in range(len(words)))
        relations = tuple("root" if each == ROOT else "dep" for each in governors)
        tags = (None,) * len(words)
        tree = Annotation(Kind.TAGS_ONLY, tags, governors=governors, relations=relations)
        sentences.append(Sentence(tuple(words), tree, document=str(len(sentences))))
    hits = make_corpus(*sentences, Sentence(("treeless",))).search("X:[]")
    assert texts(hits, "X.phrase") == [*map(" ".join, expected), ""]
    assert texts(hits, "X.length") == [*(str(len(each)) for each in expected), ""]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("Q.lemma", "names no word “Q”; it names"),
        ("V.Tens", "V has no “Tens”.*Tense"),
        ("e.lemma", "it has label"),
        ("V", r"as in V\.lemma"),
        ("order(V, V)", "named twice"),
        ("bins(genre)", "not numeric: it has “talk”"),
        ("bins(age, 0)", "more than 0"),
        ("bins(age, 0.001)", "more than 1,000 bins"),
        ("cut(age, old)", "“old” is not a number"),
        ("V.lemma - age", "not numbers"),
        ("mean(age)", "not understood"),
        ("whether { V -[obj }", "in the further pattern: .* close the arc"),
        ("bins(" * 30 + "age" + ")" * 30, "too intricate"),
    ],
)
def test_a_mistaken_variable_is_refused_with_its_cause(hits, name, cause):
    with pytest.raises(WorkbenchError, match=cause):
        frequencies(hits, name)


def test_a_study_s_variables_have_names_that_fit_a_formula_and_are_saved(corpus, hits):
    hits = with_variables(
        hits, {"": "R.length - T.length", "weight": "T.length", "heavy": "cut(weight, 4)"}
    )
    assert [each.name for each in hits.variables] == ["R_length_minus_T_length", "weight", "heavy"]
    assert set(texts(hits, "heavy")) == {"under 4", "4 and over"}
    for name in "my name", "2nd", "if", "TRUE":
        with pytest.raises(WorkbenchError, match="cannot stand in a formula"):
            defined(hits, "V.lemma", name)
    for name in "weight", "genre", "text", "length":
        with pytest.raises(WorkbenchError, match="already"):
            defined(hits, "V.lemma", name)
    with pytest.raises(WorkbenchError, match="“heavy” is made from “weight”"):
        removed(hits, "weight")
    with pytest.raises(WorkbenchError, match="no field or variable “heavy”"):
        defined(hits, "heavy", "weight", replacing="weight")
    study = Study(
        QUERY, counts=CountSettings("heavy", "genre", "row-share"), variables=hits.variables
    )
    save_study(corpus.project, "Datives", study)
    assert studies(corpus.project)["Datives"] == study


def test_a_measure_that_release_2_saved_is_not_taken_for_a_field():
    record = asdict(Study("<subject/>")) | {"compare": {"field": "genre", "measure": "words"}}
    assert Study.from_dict(record).compare.measure == "hit.length"


@pytest.mark.parametrize(
    ("by", "across"),
    [("V.lemma", "e.label"), ("genre", "e.label"), ("V.lemma", "genre"), ("age", "genre")],
)
def test_each_cell_of_a_crossed_table_has_its_own_denominator_and_lines(hits, by, across):
    facts = {
        "V.lemma": lambda d: d.verb,
        "e.label": lambda d: "iobj" if d.double else "obl",
        "genre": lambda d: d.genre,
        "age": lambda d: d.age or "(none)",
    }

    def fits(d, name, value):
        return value == "All" or facts[name](d) == value

    def found(row, column):
        return sum(fits(d, by, row) and fits(d, across, column) for d in FACTS)

    def searched(*values):
        fields = [pair for pair in zip((by, across), values, strict=True) if "." not in pair[0]]
        return tokens(lambda d: all(fits(d, *pair) for pair in fields))

    wholes = {
        "hits": lambda row, column: 1,
        "share": lambda row, column: len(FACTS) / 100,
        "row-share": lambda row, column: found(row, "All") / 100,
        "column-share": lambda row, column: found("All", column) / 100,
        "per-million": lambda row, column: searched(row, column) / 1e6,
    }
    for unit, whole in wholes.items():
        table = count(hits, CountSettings(by, across, unit)).table()
        for (name, *cells), key in zip(table.rows, table.keys, strict=True):
            for place, cell in enumerate(cells, 1):
                pair = str(name), table.columns[place].title
                if pair[1] == "Hits":
                    assert cell == found(pair[0], "All")
                elif searched(*pair):
                    assert cell == pytest.approx(found(*pair) / whole(*pair))
                    assert len(key.cell(place).pick(hits)) == found(*pair)
                else:
                    assert cell is None
    records = list(count(hits, CountSettings(by, across)).records())
    assert sum(record["hits"] for record in records) == len(FACTS)
    for record in records:
        pair = record["value"] or "(none)", record["second_value"]
        assert (record["hits"], record["words"]) == (found(*pair), searched(*pair))


def test_a_pattern_that_keeps_to_a_field_s_sentences_is_a_rate_of_their_tokens(corpus):
    [record] = frequencies(
        corpus.search('pattern { X [form="the"]; meta.genre = news }'), "word"
    ).records()
    assert record["words"] == tokens(lambda d: d.genre == "news")


def test_a_numeric_field_is_counted_in_order_and_a_missing_number_is_not_zero(hits):
    counts = frequencies(hits, "age")
    ages = Counter(each.age for each in FACTS)
    assert [(r["value"], r["hits"]) for r in counts.records()] == [
        (age, ages[age]) for age in ("9", "28", "35", "61", "100", "NA", "")
    ]
    line = counts.figure().series[0]
    assert (line.style, list(line.x)) == ("line", [9, 28, 35, 61, 100])
    assert line.y[1] == pytest.approx(1e6 * ages["28"] / tokens(lambda d: d.age == "28"))
    assert f"{ages['NA'] + ages['']} hits" in counts.figure().caption
    assert [(r["value"], r["words"]) for r in frequencies(hits, "cut(age, 60, 28)").records()] == [
        ("under 28", tokens(lambda d: d.age == "9")),
        ("28–59", tokens(lambda d: d.age in ("28", "35"))),
        ("60 and over", tokens(lambda d: d.age in ("61", "100"))),
        ("", tokens(lambda d: d.age in ("NA", ""))),
    ]
    bins = [record["value"] for record in frequencies(hits, "bins(age, 30)").records()]
    assert bins == ["0–29", "30–59", "60–89", "90–119", ""]


@pytest.mark.parametrize(
    ("written", "numbers"),
    [
        (["28", " 3.5", "−2", "n/a", "1e+03"], [28, 3.5, -2, math.nan, 1000]),
        (["3,5", "1,250"], [3.5, 1.25]),
        (["1,250", "12,000.5", "7", "1\u00a0200"], [1250, 12000.5, 7, 1200]),
        (["007", "12"], None),
        (["28", "thirty"], None),
        (["2015-09-21"], None),
        (["inf", "1_000"], None),
        (["", "NA"], None),
    ],
)
def test_numbers_are_read_as_people_write_them(written, numbers):
    np.testing.assert_equal(read_numbers(written), numbers and np.array(numbers))


def test_a_subcorpus_takes_a_range_of_numbers(corpus):
    project = corpus.project
    expected = {
        "age=28..61": {"28", "35", "61"},
        "age = 28 - 35": {"28", "35"},
        "age<=28": {"9", "28"},
        "age=..9": {"9"},
        "age>=61": {"61", "100"},
    }
    for written, ages in expected.items():
        hits = corpus.search(QUERY, find_subcorpus(project, written))
        assert set(texts(hits, "age")) == ages
        assert hits.tokens_searched.sum() == tokens(lambda d, ages=ages: d.age in ages)
    young = replace(find_subcorpus(project, "age<=28"), name="Young")
    save_subcorpus(project, young)
    assert subcorpora(project)["Young"].fields == {"age": Range(None, 28)}
    refused = {
        "age=61..28": "smaller number first",
        "genre>=3": "not numeric",
        "age>=x": "not a number",
    }
    for written, cause in refused.items():
        with pytest.raises(WorkbenchError, match=cause):
            find_subcorpus(project, written)


def test_the_tidy_table_has_the_context_and_a_column_for_each_variable(corpus, hits):
    expressions = {
        "gap": "R.length - T.length",
        "to": "whether { R -[case]-> P }",
        "genre": "genre",
    }
    rows = list(csv.DictReader(tidy_texts(corpus.project, with_variables(hits, expressions))))
    assert len({row["hit_id"] for row in rows}) == len(FACTS)
    assert list(rows[0])[-4:] == ["gap", "to", "genre", "age"]
    for row, made in zip(rows, FACTS, strict=True):
        number = MADE.index(made, int(row["sentence_id"]) - 1)
        before, own = (MADE[n].sentence.written for n in (number - 1, number))
        after = "" if number % 10 == 9 else MADE[number + 1].sentence.written
        assert (row["previous_sentence"], row["sentence_text"], row["next_sentence"]) == (
            before,
            own,
            after,
        )
        assert " ".join([row["left"], row["hit"], row["right"]]) == own
        assert row["gap"] == str(made.recipient_length - made.theme_length)  # −1 is no formula.
        assert (row["to"], row["V_lemma"], row["V_index"]) == (
            str(int(not made.double)),
            made.verb,
            "1",
        )
        assert row["age"] == made.age.replace("NA", "")


def test_a_field_s_numbers_sort_by_size_and_reach_r_as_numbers(make_corpus):
    written = ["10", "1.10", "−2", "1.1", "3,25", "?"]
    corpus = make_corpus(
        *(Sentence(("x",), document=n, document_metadata={"n": n}) for n in written)
    )
    cells = [row[-1] for row in document_table(corpus.index, None).rows[:-1]]
    assert list(map(str, sorted(cells))) == ["−2", "1.10", "1.1", "3,25", "10"]
    rows = csv.DictReader(tidy_texts(corpus.project, corpus.search("x")))
    assert [row["n"] for row in rows] == ["10", "1.10", "-2", "1.1", "3.25", ""]
