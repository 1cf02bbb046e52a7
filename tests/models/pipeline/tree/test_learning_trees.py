import json
import random
from dataclasses import replace

import numpy as np
import pytest

from workbench.core.steps import finish
from workbench.corpus.analysis import ROOT, Kind
from workbench.corpus.marks import Marks
from workbench.corpus.sentence import Annotation
from workbench.corpus.spans import LabelledSpan
from workbench.corpus.treebank import phrase_span, tree_of
from workbench.models.model import Level
from workbench.models.settings import Net, Settings, SpanChoice
from workbench.models.training import fine_tune
from workbench.store.model_file import model_from_bytes, model_to_bytes


def right_arcs(model, sentences, relation=""):
    """The share of the sentences' arcs, or of those with this relation, that the model finds."""
    parses = model.parse([sentence.words for sentence in sentences], until=Level.TREES)
    verdicts = [
        arc in parse.arcs
        for sentence, parse in zip(sentences, parses, strict=True)
        for arc in sentence.annotation.arcs
        if relation in ("", arc.relation)
    ]
    return sum(verdicts) / len(verdicts)


def with_columns(sentence, **columns):
    return replace(sentence, annotation=replace(sentence.annotation, **columns))


def tuned(model, sentences, **settings):
    settings = Settings(Net.STRUCTURED, **settings)
    return finish(fine_tune(model, sentences, model.lexicon, model.rules, settings))


@pytest.fixture(scope="module")
def verb_last(made_up, trained):
    return trained(made_up("SOV", 150), trees=True)


def test_trees_are_learned_from_nothing(verb_last, made_up, trained):
    assert right_arcs(verb_last, made_up("SOV", 50, seed=1)) > 0.97
    verb_first = trained(made_up("VSO", 150), trees=True)
    assert right_arcs(verb_first, made_up("VSO", 50, seed=1)) > 0.97


def test_a_single_tree_gives_a_model_and_a_dozen_a_useful_one(made_up, trained):
    sentences, test = [s for s in made_up("SOV", 40) if s.declarative], made_up("SOV", 50, seed=1)
    of_one, of_dozen = (right_arcs(trained(sentences[:n], trees=True), test) for n in (1, 12))
    assert of_one < of_dozen
    assert of_dozen > 0.6


def test_crossing_arcs_and_a_treebanks_own_relations_are_learned(made_up, trained):
    def with_extraposed_clause(sentence):
        """The last clause now modifies the subject, across the main verb."""
        gold = sentence.annotation
        if "advcl" not in gold.relations or gold.head is None:
            return sentence
        word, governors = gold.relations.index("advcl"), list(gold.governors)
        governors[word] = gold.head
        relations = tuple(own.replace("advcl", "acl:far") for own in gold.relations)
        return with_columns(sentence, governors=tuple(governors), relations=relations)

    training, test = (list(map(with_extraposed_clause, made_up("SOV", n, n))) for n in (200, 60))
    assert right_arcs(trained(training, trees=True), test, "acl:far") > 0.9


def test_partly_checked_trees_teach_their_arcs(made_up, trained):
    generator = random.Random(0)

    def partly(sentence):
        gold = sentence.annotation
        governors, relations = (
            tuple(cell if generator.random() < 0.5 else None for cell in cells)
            for cells in (gold.governors, gold.relations)
        )
        return with_columns(sentence, governors=governors, relations=relations)

    model = trained(list(map(partly, made_up("SOV", 200))), trees=True)
    assert right_arcs(model, made_up("SOV", 50, seed=1)) > 0.95


def test_corrections_teach_a_new_relation_and_keep_the_others(verb_last, made_up):
    def renamed(sentence):
        relations = (own.replace("mark", "mark:ke") for own in sentence.annotation.relations)
        return with_columns(sentence, relations=tuple(relations))

    model = tuned(verb_last, list(map(renamed, made_up("SOV", 150, seed=2))), trees=True)
    assert model.relations == (*verb_last.relations, "mark:ke")
    test = list(map(renamed, made_up("SOV", 50, seed=1)))
    assert right_arcs(model, test, "mark:ke") > 0.9
    assert right_arcs(model, test) > 0.95


def test_learning_spans_alone_keeps_the_trees(verb_last, made_up):
    model = tuned(verb_last, made_up("SOV", 20, seed=2), spans=SpanChoice.ALL)
    assert right_arcs(model, made_up("SOV", 50, seed=1)) > 0.97


def test_a_stored_model_gives_the_same_trees(verb_last, made_up):
    words = [sentence.words for sentence in made_up("SOV", 20, seed=1)]
    stored = model_from_bytes(model_to_bytes(verb_last))
    assert stored.parse(words, until=Level.TREES) == verb_last.parse(words, until=Level.TREES)
    shorter = model_from_bytes(model_to_bytes(verb_last), trees=False)
    assert shorter.parse(words, until=Level.TREES) == verb_last.parse(words, until=Level.CLAUSES)


def test_a_users_label_reads_the_tree(verb_last, made_up):
    def labelled(sentence):
        tree, gold = tree_of(sentence), sentence.annotation
        heads = [word for word, own in enumerate(tree) if own.relation == "advcl"]
        spans = tuple(LabelledSpan("aside", phrase_span(tree, head)) for head in heads)
        return with_columns(sentence, spans=gold.spans + spans, checked=gold.checked | {"aside"})

    model = tuned(verb_last, list(map(labelled, made_up("SOV", 40, 2))), spans=SpanChoice.ALL)
    model = model_from_bytes(model_to_bytes(model), trees=False)  # The label needs them.
    sentence = next(s for s in map(labelled, made_up("SOV", 20, 1)) if "ke" in s.words)
    (parse,) = model.parse([sentence.words], until=Level.LABELS)
    (span,) = [span for span in parse.spans if span.label == "aside"]
    assert span in sentence.annotation.spans
    atoms = [atom for part in model.parts(parse, span) for atom in part.weight.atoms]
    assert ("deprel", "advcl") in [(atom.attribute, atom.value) for atom in atoms]
    assert model.alternatives(parse, span)[0].probability == pytest.approx(
        parse.confidence_of(span), abs=1e-4
    )


def in_scheme(sentence, names):
    """With other names for the relations, and with nothing said of its clauses."""
    gold = sentence.annotation
    relations = tuple(map(names.get, gold.relations))
    columns = {"upos": gold.upos, "governors": gold.governors, "relations": relations}
    return replace(sentence, annotation=Annotation(Kind.TAGS_ONLY, gold.tags, **columns))


@pytest.mark.parametrize("of_other_clauses", ["k9", "Pred"])
def test_a_scheme_without_subjects_is_learned_with_its_own_name_for_the_root(
    made_up, trained, of_other_clauses
):
    names = {"nsubj": "k1", "obj": "k2", "amod": "k3", "mark": "k4"}
    names |= {"root": "Pred", "advcl": of_other_clauses}
    training, test = ([in_scheme(s, names) for s in made_up("SOV", n, n)] for n in (150, 50))
    model = model_from_bytes(model_to_bytes(trained(training, trees=True)))
    assert "root" not in model.relations
    assert min(right_arcs(model, test, own) for own in ("", "Pred", of_other_clauses)) > 0.9


def test_governors_are_learned_without_relations(made_up, trained):
    model, test = (
        trained([in_scheme(s, {}) for s in made_up("SOV", 150)], trees=True),
        made_up("SOV", 50, 1),
    )
    parses = model.parse([sentence.words for sentence in test], until=Level.TREES)
    right = sum(p.governors == s.annotation.governors for p, s in zip(parses, test, strict=True))
    assert right >= 45 and set(model.relations) == {"root", "dep"}


@pytest.mark.parametrize("relation", ["ROOT", "obj"])
def test_a_marked_root_binds_whatever_its_relation(verb_last, made_up, relation):
    for parse in verb_last.parse([s.words for s in made_up("SOV", 10, 1)], until=Level.CLAUSES):
        marks = Marks(governors={0: ROOT}, relations={0: relation})
        assert verb_last.with_tree(parse, marks).arcs[0] == (0, ROOT, relation)


@pytest.mark.parametrize("are_roots", [True, False])
def test_relations_that_allow_no_tree_are_refused(verb_last, are_roots):
    arrays = dict(verb_last.to_arrays())
    names = json.loads(arrays["tree_names"].tobytes())
    names["roots"] = [names["relations"] if are_roots else [], []]
    arrays["tree_names"] = np.frombuffer(json.dumps(names).encode(), np.uint8)
    with pytest.raises(ValueError, match="no relation"):
        verb_last.from_arrays(verb_last.settings, verb_last.lexicon, verb_last.rules, arrays)
