"""No edit leaves a cycle or two roots, and a tree and its spans follow each other."""

import random
from dataclasses import replace

import pytest
from scipy.cluster.hierarchy import DisjointSet

from workbench.core.errors import WorkbenchError
from workbench.corpus.analysis import ROOT, Kind
from workbench.corpus.combining import combined
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.span_editing import with_span
from workbench.corpus.spans import CLAUSE_LABELS, LabelledSpan
from workbench.corpus.tagset import default_tagset
from workbench.corpus.tree_agreement import contradicts, tree_under_spans, with_spans_of_tree
from workbench.corpus.tree_editing import PartialTree
from workbench.corpus.ud_columns import with_columns_of

TAGSET = default_tagset()


def sentence(rows):
    """From “form UPOS head relation” for each word, with heads counted from 1."""
    words, upos, heads, relations = zip(*map(str.split, rows.split("; ")), strict=True)
    governors = tuple(int(head) - 1 for head in heads)
    bare = Annotation(
        Kind.TAGS_ONLY, (None,) * len(words), upos=upos, governors=governors, relations=relations
    )
    return Sentence(words, with_spans_of_tree(words, bare, TAGSET))


VALVE = sentence(
    "Today NOUN 5 obl; the DET 3 det; valve NOUN 5 nsubj:pass; was AUX 5 aux:pass; "
    "shut VERB 0 root; by ADP 7 case; hand NOUN 5 obl; . PUNCT 5 punct"
)
LEAK = sentence("There PRON 2 expl; is VERB 0 root; a DET 4 det; leak NOUN 2 nsubj")


def is_forest(governors, length):
    """By union and find: each word has one arc at most, so any loop of arcs is a cycle."""
    sets = DisjointSet(range(ROOT, length))
    one_root = list(governors.values()).count(ROOT) <= 1
    return one_root and all(sets.merge(word, governor) for word, governor in governors.items())


def random_tree(rng, length, edits):
    tree = PartialTree()
    for _ in range(edits):
        word = rng.randrange(length)
        tree = tree.attached(word, rng.choice([n for n in range(ROOT, length) if n != word]))
        tree = tree.related(word, rng.choice(["nsubj", "obj", "det", "cop", "aux"]))
    return tree


@pytest.mark.parametrize("seed", range(20))
def test_no_run_of_edits_leaves_a_cycle_or_two_roots_and_each_loses_one_arc_at_most(seed):
    rng, tree = random.Random(seed), PartialTree()
    length = rng.randint(2, 9)
    for _ in range(200):
        word, governor = rng.randrange(length), rng.randrange(ROOT, length)
        if word == governor:
            with pytest.raises(WorkbenchError):
                tree.attached(word, governor)
            continue
        plain = {**tree.governors, word: governor}
        tree = tree.related(word, "root") if governor == ROOT else tree.attached(word, governor)
        assert is_forest(tree.governors, length) and tree.governors[word] == governor
        assert tree.governors.items() <= plain.items()
        assert len(plain) - len(tree.governors) == (0 if is_forest(plain, length) else 1)
        roots = {n for n, own in tree.governors.items() if own == ROOT}
        assert {n for n, relation in tree.relations.items() if relation == "root"} == roots


@pytest.mark.parametrize("seed", range(60))
def test_one_tree_over_another_keeps_its_own_arcs_and_every_other_that_fits(seed):
    rng = random.Random(seed)
    top, other = random_tree(rng, 7, 3), random_tree(rng, 7, 30)
    both = top.over(other)
    assert is_forest(both.governors, 7) and top.governors.items() <= both.governors.items()
    for word in other.governors.keys() - both.governors.keys():
        assert not is_forest({**both.governors, word: other.governors[word]}, 7)
        assert word not in both.relations


def edited(old, *spans):
    new = old.annotation
    for span in spans:
        new = replace(new, kind=Kind.TAGS_ONLY, spans=with_span(new.spans, span))
    return with_columns_of(old, new, TAGSET)


def changed_arcs(old, new):
    arcs = [
        list(zip(each.governors, each.relations, strict=True)) for each in (old.annotation, new)
    ]
    return {old.words[n]: b for n, (a, b) in enumerate(zip(*arcs, strict=True)) if a != b}


def test_a_whole_tree_gives_its_spans_as_checked():
    gold = VALVE.annotation
    assert (gold.kind, gold.subject, gold.head) == (Kind.DECLARATIVE, (1, 3), 2)
    assert gold.checked == set(CLAUSE_LABELS) and gold.tree_checked


def test_a_longer_or_shorter_span_opens_only_the_arcs_across_its_edges():
    longer = edited(VALVE, LabelledSpan("subject", (0, 3), 2, 0))
    assert changed_arcs(VALVE, longer) == {"Today": (None, None)} and not longer.tree_checked
    shorter = edited(VALVE, LabelledSpan("subject", (2, 3), 2, 0))
    assert changed_arcs(VALVE, shorter) == {"the": (None, None)}


def test_another_subject_takes_the_arc_of_the_former_with_its_subtype():
    new = edited(VALVE, LabelledSpan("subject", (0, 1), 0, 0))
    assert changed_arcs(VALVE, new) == {"Today": (4, "nsubj:pass"), "valve": (None, None)}


def test_a_new_object_gets_its_arc():
    new = edited(VALVE, LabelledSpan("object", (5, 7), 6, 0))
    assert changed_arcs(VALVE, new) == {"hand": (4, "obj")} and new.tree_checked


def test_either_of_two_subjects_fits_the_tree():
    assert not changed_arcs(LEAK, edited(LEAK, LabelledSpan("subject", (2, 4), 3, 0)))


def test_spans_that_are_merely_absent_or_a_users_own_leave_the_tree():
    bare = Annotation.blank(len(VALVE.words))
    assert not changed_arcs(VALVE, with_columns_of(VALVE, bare, TAGSET))
    assert not changed_arcs(VALVE, edited(VALVE, LabelledSpan("topic", (0, 2))))


def test_relations_of_another_scheme_neither_give_spans_nor_follow_them():
    foreign = sentence("Belts NOUN 2 k1; slip VERB 0 main")
    assert not foreign.annotation.spans and not foreign.annotation.main_subject_checked
    assert not changed_arcs(foreign, edited(foreign, LabelledSpan("subject", (1, 2), 1, 0)))


def test_a_partial_tree_unchecks_only_the_label_that_it_contradicts():
    tree = PartialTree.of(VALVE.annotation).attached(0, 2).without([6])
    new = with_spans_of_tree(VALVE.words, replace(VALVE.annotation, **tree.columns(8)), TAGSET)
    assert new.subject is None and not new.main_subject_checked
    assert new.checked == {"verb", "object"} and [s.label for s in new.spans] == ["verb"]


def test_a_partial_tree_is_combined_with_the_arcs_that_were_checked_before():
    blank = Annotation.blank(8)
    both = combined(replace(blank, **PartialTree({0: 2}).columns(8)), VALVE.annotation)
    assert changed_arcs(VALVE, both) == {"Today": (2, None)}


def test_no_tree_of_a_treebank_contradicts_its_own_spans(treebank):
    for each in treebank("ewt-ud-dev")[:600]:
        gold, tree = each.annotation, PartialTree.of(each.annotation)
        assert not any(contradicts(tree, each.words, span) for span in gold.spans)
        assert (
            tree_under_spans(each.words, replace(gold, kind=Kind.TAGS_ONLY, spans=()), gold) == tree
        )


def test_any_marked_span_leaves_a_forest_that_agrees_with_it(treebank):
    rng = random.Random(0)
    for each in treebank("ewt-ud-dev")[:600]:
        first = rng.randrange(length := len(each.words))
        end = rng.randint(first + 1, min(first + 5, length))
        label = rng.choice(["subject", "object"])
        span = LabelledSpan(label, (first, end), rng.randrange(first, end), rng.randrange(2))
        tree = PartialTree.of(edited(each, span))
        assert is_forest(tree.governors, length) and not contradicts(tree, each.words, span)
        assert tree.governors.items() - PartialTree.of(each.annotation).governors.items() <= {
            (span.head, tree.governors.get(span.head))
        }
