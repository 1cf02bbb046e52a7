import random

import numpy as np
import pytest

from benchmarks import grew_oracle
from tests.five_trees import conllu
from workbench.core.errors import WorkbenchError
from workbench.core.steps import finish
from workbench.features.study import summary
from workbench.features.study.hits import search
from workbench.features.study.queries import matcher, tree_matcher
from workbench.features.study.queries.completion import Completer
from workbench.features.study.queries.query import QueryError
from workbench.features.study.variables.finding import find_variable
from workbench.features.study.variables.whether import whether
from workbench.formats import read_sentences


@pytest.fixture
def trees(make_corpus, tmp_path):
    (path := tmp_path / "trees.conllu").write_text(conllu(), encoding="utf-8")
    return make_corpus(*read_sentences(path))


def named(hits):
    forms, words = hits.index.vocabulary.forms, hits.index.words
    rows = zip(*hits.parts.values(), strict=True)
    return [" ".join(forms[words[at]] or "-" for at in row) for row in rows]


def test_generated_patterns_find_what_a_brute_force_matcher_finds(trees, monkeypatch):
    monkeypatch.setattr(tree_matcher, "_RUN", 14)
    monkeypatch.setattr(tree_matcher, "_BATCH", 20)
    gold, with_hits = grew_oracle.read_trees(conllu()), 0
    generator = grew_oracle.Generator(gold, seed=1)
    for request in (generator.request() for _ in range(300)):
        hits = trees.search(request.text)
        assert grew_oracle.found_by(hits) == request.hits(gold), request.text
        assert (np.diff(hits.starts) >= 0).all()
        with_hits += bool(hits)
    assert with_hits > 100


FINDS = {
    "pattern { V [upos=VERB]; V -[aux:pass]-> A } without { V -[obl:agent]-> B }": ["sold were"],
    "pattern { N -[amod]-> A; N -[amod]-> B }": ["pump big red", "pump red big"],
    "pattern{N-[amod]->A;N-[amod]->B$;A[form=big]}": ["pump big big", "pump big red"],
    "pattern { N -[amod]-> A } without { N -[amod]-> B }": [],
    'pattern { X -[root]-> Y; Y [upos=INTJ] } % a "comment" }': ["- Yes"],
    "% first\npattern {\n V [lemma=see] % why\n V -[obj]-> O\n}\npattern { V < O }": ["saw them"],
    "pattern { V -[1=nsubj, 2=pass]-> S; meta.genre = news; S.Number <> Sing }": ["sold Seals"],
    'pattern { X [form="%"] }': ["%"],
    'pattern { A -> X; A [form="__0__"]; X [upos=INTJ] }': ["- Yes"],
    'pattern { X [form<>"__0__", upos=DET] } without { Y < X }': ["The", "A"],
    "pattern { X [!lemma] }": ["%"],
    "pattern { X [Number__psor=Sing] }": ["hers"],
    "pattern { X [PronType=Rel] }": ["who"],
    'pattern { X [form="\'s"] }': [],
    "pattern { X [Polarity=Neg] }": [],
    r'pattern { X [lemma=re"\(see\|say\)"] }': ["says", "saw"],
    "pattern { X [form=/SEALS|yes/i] }": ["Seals", "Yes"],
    "pattern { X [tag=NOUN, Number=Plur] }": ["Seals"],
    "pattern { e.label = obj|mark; e: X -> Y; e.length > 1 }": ["hers that"],
    "pattern { e: N -> A; f: N -> B; e.label = f.label; A << B }": ["pump big red"],
    "pattern { e: A -[acl:relcl]-> B; f: C -> D; e >< f }": ["man saw - came"],
    "'pattern { X [upos=INTJ] }'": ["Yes"],
}


def test_what_each_form_finds(trees):
    assert {query: named(trees.search(query)) for query in FINDS} == FINDS


def test_a_request_without_words_counts_sentences_and_rates_are_of_those_allowed(trees):
    assert trees.found("without { X [upos=VERB] }") == ["Yes"]
    hits = trees.search("pattern { meta.genre = news }")
    assert (len(hits), hits.tokens_searched.sum()) == (3, 13)
    assert trees.search("pattern { X [] } without { meta.genre = news }").scope.sum() == 2
    assert trees.found("with {be}") == []  # It is a plain query.


MISTAKES = {
    "pattern { V [upos=VERB }": ("}", "needs ]"),
    "pattern { V [upos=VERB]": ("{", "needs }"),
    "pattern { V -[obj]> O }": ("]", "needs ]->"),
    "pattern { V [] O [] }": ("O", "ends with ;"),
    "pattern { V [upos!=VERB] }": ("!", "<>"),
    "pattern { V [lemma='be'] }": ("'be'", "double quotes"),
    'pattern { V [lemma="be] }': ('"', "never closed"),
    "pattern { V [Number[psor]=Sing] }": ("Number[psor]", "Number__psor"),
    "pattern { V [SpaceAfter=No] }": ("SpaceAfter", "MISC"),
    "pattern { V [deprel=obj] }": ("deprel", "write an arc"),
    "pattern { V -[E:nsubj]-> S }": ("E:nsubj", "enhanced"),
    "pattern { V -[1=nsubj, enhanced=yes]-> S }": ("enhanced", "enhanced"),
    'pattern { V [lemma=re"see|say"] }': ('re"see|say"', "/see|say/"),
    "pattern { V [lemma=/(?=a)/] }": ("/(?=a)/", "look-ahead"),
    "pattern { V [lemma=/(?<=a)b/] }": ("/(?<=a)b/", "look-behind"),
    'pattern { V [lemma=re"se+?"] }': ('re"se+?"', "none or more"),
    r'pattern { V [lemma=re"s\(e\)\1"] }': (r're"s\(e\)\1"', "back-references"),
    'pattern { A [form="__0__"]; A < X }': ('"__0__"', "without { Y < X }"),
    "pattern { V [] } global { is_projective }": ("global", "not supported"),
    "pattern { V [] } commands { del_node V }": ("commands", "not supported"),
    "pattern { X []; Y []; X.__id__ < Y.__id__ }": ("<", "X << Y"),
    "pattern { e: X -> Y; Z []; Z << e }": ("Z << e", "not supported"),
    "pattern { e: X -> Y; e [] }": ("e", "names an arc"),
    "pattern { X []; meta.age = 3 }": ("age", "no field"),
    "pattern { V -> hit }": ("hit", "whole hit"),
    'hit:"red" []': ("hit:", "whole hit"),
    "Pattern { X [] }": ("Pattern", "begins with pattern"),
    "V -[obj]-> O": ("-[obj]->", "pattern {"),
    "BE_v sold": ("BE_v", "_TAG"),
    "pump NEAR seal": ("NEAR", "NEAR"),
    '"pump" NEAR "seal"': ("NEAR", "NEAR"),
    "pump OR seal": ("OR", "one|two"),
    "the NOUN": ("NOUN", "upos"),
    '[Tens="Past"]': ('Tens="Past"', "Tense"),
}


def test_a_mistake_or_what_is_not_supported_is_pointed_at(trees):
    for query, (stretch, cause) in MISTAKES.items():
        with pytest.raises(QueryError) as raised:
            trees.search(query)
        assert query[slice(*raised.value.place)] == stretch, query
        assert cause in raised.value.cause, query
    with pytest.raises(QueryError, match="line 2, character 8"):
        trees.search("pattern {\n  V -> }")
    assert "did you mean “nsubj”?" in summary.overview(trees.search("pattern { V -[nsbj]-> S }"))


def test_a_mangled_pattern_is_searched_or_refused(trees):
    draw, index = random.Random(2), trees.index
    for _ in range(600):
        text, other = draw.sample([*FINDS, *MISTAKES], 2)
        cut, start = draw.randrange(len(text)), draw.randrange(len(other))
        text = (
            text[:cut]
            + other[start : start + draw.randint(0, 5)]
            + text[cut + draw.randint(0, 3) :]
        )
        try:
            finish(search(index, text))
        except QueryError as error:
            assert 0 <= error.place[0] <= error.place[1] <= len(text), text


def test_a_query_that_explodes_is_refused(trees, monkeypatch):
    monkeypatch.setattr(matcher, "_LEAST_ROOM", 0)
    monkeypatch.setattr(tree_matcher, "_LEAST_ALLOWANCE", 1_000)
    refusals = {
        "pattern { A []; B [] }": "too many hits",
        "(?all) a:[] []* b:[]": "too many hits",
        "without { A$[]; B$[]; C$[]; D$[]; E$[]; F$[]; G$[] }": "too many ways",
        "pattern {" + ";".join(f"X{n} []" for n in range(31)) + "}": "more than 30 words",
        "pattern { X [form=" + "|".join(["/a/"] * 300) + "] }": "more than 300",
    }
    for query, cause in refusals.items():
        with pytest.raises(WorkbenchError, match=cause):
            trees.search(query)
    assert trees.search("pattern { A -> B }")


def test_a_corpus_without_trees_says_so(corpus):
    hits = corpus.search("pattern { V -[obj]-> O }")
    assert "5 of 5 sentences are left out" in summary.unanalysed(hits)
    assert summary.unanalysed(hits).endswith("trees") and summary.analysing_helps(hits)
    corpus.parse({1: corpus.project.sentences[1]})
    assert "train it on trees" in summary.unanalysed(corpus.search("pattern { V -> O }"))


def holds(hits, pattern):
    return whether(hits, pattern).of(hits).numbers == 1


def test_a_further_pattern_is_tested_with_the_names_bound(trees):
    hits = trees.search("pattern { e: V -[1=nsubj]-> S }")[np.array([5, 0, 1, 2])]
    assert named(hits) == ["saw who", "mended pump", "sold Seals", "says She"]
    assert holds(hits, "V -[aux:pass]-> A").tolist() == [False, True, True, False]
    assert holds(hits, "with { e.2 = pass } without { S -> * }").tolist() == [0, 0, 1, 0]
    assert not holds(hits, "V -[1=nsubj]-> Other").any()
    variable = find_variable(hits, 'whether { V -[ccomp]-> C; C -> T; T [lemma="that"] }')
    assert variable.of(hits).numbers.tolist() == [0, 0, 0, 1]
    assert find_variable(hits, 'whether { V [lemma="say", Tense] }').reads == ("<feats>",)
    with pytest.raises(WorkbenchError, match="further pattern: the pattern is faulty"):
        find_variable(hits, "whether { V [lemma=/(a/] }")
    of_cql = trees.search('a:[upos="AUX"]? v:[Voice="Pass"] | v:"saw"')
    assert np.isnan(find_variable(of_cql, "whether { v -> a }").of(of_cql).numbers[2])
    assert holds(of_cql, "v -> a").tolist() == [True, True, False]


def test_a_name_with_a_hyphen_has_its_variables(trees):
    plain, hyphened = (trees.search(f"pattern {{ V -[nsubj]-> {name} }}") for name in ("S", "S-1"))
    for name in "{}.lemma", "{}.length - V.length", "V.length - {}.length", "delta(V, {})":
        values = find_variable(hyphened, name.format("S-1")).of(hyphened)
        assert values.texts() == find_variable(plain, name.format("S")).of(plain).texts()


NAMED = {
    'a:[upos="ADJ"]+ n:[upos="NOUN"]': ["red pump"],
    '1:[upos="DET"] 2:[upos="ADJ"]? []{0,2} @[deprel="nsubj.*"]': ["The big pump", "A - man"],
    '(a:"big" | b:"were") []': ["big -", "- were"],
    'v:[Tense="Past" & Voice!="Pass" & xpos="V"]': ["came", "saw"],
    'p:[PronType="Rel"]': ["hers", "who"],
    's:<subject/> "was" v:[]': ["pump mended"],
    '<subject> d:[] []* </subject> "was"': ["The"],
    '<s/> containing p:[Number="Plur"]': ["us", "Seals", "them"],
    'a:"red" within (d:"The" []* "pump")': ["red The"],
    'x:("by" [] "never"?)': ["us"],
}


def test_cql_names_its_parts_and_tests_features(trees):
    assert {query: named(trees.search(query)) for query in NAMED} == NAMED


COMPLETED = {
    "pattern { V [up": ["pattern { V [upos"],
    "pattern { V [upos=VERB, !Te": ["pattern { V [upos=VERB, !Tense"],
    "pattern { V [Tense=": ["pattern { V [Tense=Past", "pattern { V [Tense=Pres"],
    "pattern { V -[obj|aux": ["pattern { V -[obj|aux:pass"],
    "pattern { V -[1=ns": ["pattern { V -[1=nsubj"],
    'pattern { V.lemma = "sel': ['pattern { V.lemma = "sell"'],
    "pattern { meta.genre = t": ["pattern { meta.genre = talk"],
    "pattern { meta.ge": ["pattern { meta.genre"],
    "pattern { V [] } witho": ["pattern { V [] } without { "],
    "pattern { V [upos=VERB": [],
    'pattern { V [form="a, u': [],
    "pattern { length(X,": [],
    "[dep": ["[deprel"],
    '[word="a" & Voice=': ['[word="a" & Voice="Pass"'],
    '[upos="NOUN|VE': ['[upos="NOUN|VERB"'],
    '[upos="NOUN"': [],
    '"the" <sub': ['"the" <subject'],
    '<subject clause="m': ['<subject clause="main"'],
    '<s genre="n': ['<s genre="news"'],
    "up": [],
}


def test_names_and_values_are_completed(trees):
    completer = Completer(trees.index)
    offered = {typed: completer.complete(typed) for typed in COMPLETED}
    whole = {typed: [typed[:at] + o for o in options] for typed, (at, options) in offered.items()}
    assert whole == COMPLETED
