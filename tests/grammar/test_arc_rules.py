"""Rules on arcs: what is typed, and what is forbidden, against a plain reading of each rule."""

import random
import re

import numpy as np
import pytest

from workbench.core.errors import WorkbenchError
from workbench.corpus.analysis import ROOT, Arc
from workbench.corpus.tagset import Tag, Tagset, default_tagset
from workbench.grammar.cg3_grammar import cg3_grammar
from workbench.grammar.rule_file import parse_rule, read_rules, write_rules
from workbench.grammar.rules import Prohibition, Rules, WordList

ENGLISH, TOY = default_tagset(), Tagset("toy", tuple(map(Tag, "ABC")), {"ab": ("A", "B")})
LISTS = Rules(word_lists=(WordList("xy", ("x", "y")),))
VOCABULARY = LISTS.vocabulary(ENGLISH, relations=lambda: ["comp:obj", "SB"])
RELATIONS = ["root", "obj", "nsubj", "nsubj:pass", "det"]
# Each is a regular expression, for a word written as “x/A” and for a relation.
ENDS = {"*": ".*", "A": "./A", "C": "./C", "@ab": "./[AB]", '"x"': "x/.*", "$xy": "[xy]/.*"}
NAMED = {
    "*": ".*",
    "obj": "obj",
    "nsubj": "nsubj",
    "nsubj:*": "nsubj(:.*)?",
    "det|root": "det|root",
    "^det|nsubj:*": "obj|root",
}


def random_rule(rng):
    """Its text, and its parts. An “at most one” rule has no dependant."""
    governor, dependant = rng.choices(list(ENDS), k=2)
    relation, side = rng.choice(list(NAMED)), rng.choice(["", "", "before", "after"])
    if rng.random() < 0.3 and (governor != "*" or relation[0] not in "*^"):
        return f"at most one {relation} for {governor}", (governor, relation, None, "")
    if (governor, relation, dependant, side) == ("*", "*", "*", ""):
        return random_rule(rng)
    return f"{governor} -[{relation}]-> {dependant} {side}", (governor, relation, dependant, side)


def random_words(rng, count):
    return rng.choices("xXyz", k=count), rng.choices(["A", "B", "C", None], k=count)


def selects(parts, words, tags, arc):
    governor, relation, dependant, side = parts
    written = [f"{word.lower()}/{tag}" for word, tag in zip(words, tags, strict=True)]
    if not re.fullmatch(NAMED[relation], arc.relation):
        return False
    if not re.fullmatch(ENDS[dependant or "*"], written[arc.word]):
        return False
    if arc.governor == ROOT:
        return governor == "*" and not side and dependant is not None
    wrong_side = "after" if arc.word < arc.governor else "before"
    return side != wrong_side and bool(re.fullmatch(ENDS[governor], written[arc.governor]))


def table(texts):
    return read_rules("\n".join(texts), TOY, LISTS)


@pytest.mark.parametrize("seed", range(60))
def test_the_masks_of_a_batch_are_what_the_rules_say(seed):
    rng = random.Random(seed)
    made = dict(random_rule(rng) for _ in range(rng.randint(1, 4)))
    rules, (words, tags) = table(made), random_words(rng, 7)
    pairs = [(word, governor) for word in range(7) for governor in range(-1, 7) if word != governor]
    bans = [parts for parts in made.values() if parts[2]]
    expected = [
        [any(selects(parts, words, tags, Arc(*pair, r)) for parts in bans) for r in RELATIONS]
        for pair in pairs
    ]
    mask = rules.forbidden_arcs(TOY, RELATIONS, words, tags, *np.array(pairs, np.int32).T)
    assert (mask.tolist() == expected) if bans else (mask is None)
    singles = [
        [[selects(parts, words, tags, Arc(0, g, r)) for r in RELATIONS] for g in range(7)]
        for parts in made.values()
        if not parts[2]
    ]
    masks = rules.single_relations(TOY, RELATIONS, words, tags)
    assert [np.outer(*pair).tolist() for pair in masks] == singles


def broken_words(parts, words, tags, arcs):
    chosen = [arc for arc in arcs if selects(parts, words, tags, arc)]
    if not parts[2]:
        chosen = [a for a in chosen if any(a != b and a.governor == b.governor for b in chosen)]
    return {end for arc in chosen for end in arc[:2]} - {ROOT}


def random_tree(rng):
    order = rng.sample(range(6), 6)
    arcs = [Arc(order[0], ROOT, "root")]
    arcs += [Arc(order[n], rng.choice(order[:n]), rng.choice(RELATIONS[1:])) for n in range(1, 6)]
    return *random_words(rng, 6), arcs


def test_a_tree_breaks_a_rule_at_the_ends_of_its_forbidden_arcs():
    rng, broken = random.Random(0), 0
    for _ in range(600):
        (text, parts), (words, tags, arcs) = random_rule(rng), random_tree(rng)
        violations = table([text]).violations(TOY, words, tags, (), arcs=arcs)
        expected = broken_words(parts, words, tags, arcs)
        assert [each.places for each in violations] == ([expected] if expected else []), text
        broken += bool(expected)
    assert 100 < broken < 500


def test_a_rule_that_covers_another_is_broken_wherever_that_is():
    rng, covered = random.Random(1), 0
    trees, vocabulary = [random_tree(rng) for _ in range(60)], LISTS.vocabulary(TOY)
    for _ in range(1500):
        (wide, wide_parts), (narrow, narrow_parts) = random_rule(rng), random_rule(rng)
        if parse_rule(wide, vocabulary).covers(parse_rule(narrow, vocabulary), vocabulary):
            covered += 1
            for words, tags, arcs in trees:
                tree = words, [tag or "A" for tag in tags], arcs
                assert broken_words(wide_parts, *tree) >= broken_words(narrow_parts, *tree)
    assert covered > 20


def test_an_empty_batch_has_an_empty_mask():
    none = np.zeros(0, np.int64)
    assert table(["A -> B"]).forbidden_arcs(TOY, RELATIONS, [], [], none, none).shape == (0, 5)


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ('* -[case]-> "In"', '* -[case]-> "in"'),
        ("prohibit verb-[DET]->*", "VERB -[det]-> *"),
        ("@verb -[ obj | iobj, obj ]-> $xy BEFORE", "@verb -[iobj|obj]-> $xy before"),
        ("DET -> *", "DET -[*]-> *"),
        ("DET –[1=nsubj]→ “it”", 'DET -[nsubj:*]-> "it"'),
        ('"->" -[^punct]-> "]"', '"->" -[^punct]-> "]"'),
        ("* -[obl:arg|comp:*|sb]-> DET", "* -[SB|comp:*|obl:arg]-> DET"),
        ("At most 1 nsubj | csubj per verb", "at most one csubj|nsubj for VERB"),
        ("at most one obj for each *", "at most one obj"),
    ],
)
def test_a_rule_has_one_text_however_it_is_typed(typed, text):
    assert str(parse_rule(typed, VOCABULARY)) == text
    assert str(parse_rule(text, VOCABULARY)) == text


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("VERB -[nsbj]-> *", "“nsbj” is no relation .* did you mean nsubj"),
        ("VERB -[nsubj:]-> *", "is no relation"),
        ("VERB -[]-> *", "relations are written as"),
        ("VERB -[obj|]-> *", "relations are written as"),
        ("VERB -[obj] NOUN", "GOVERNOR -"),
        ("VERB -[obj]> NOUN", "GOVERNOR -"),
        ("VERB [obj]-> NOUN", "GOVERNOR -"),
        ("NOUN <-[obj]- VERB", "GOVERNOR -"),
        ("VERB -> NOUN -> DET", "GOVERNOR -"),
        ("VERB -[obj]->", "each end is one"),
        ("VERB -[obj]-> NOUN left", "only “before” or “after”"),
        ("* -[case]-> in", 'double quotes, as "in"'),
        ("VERBB -[obj]-> *", "did you mean VERB"),
        ("< -[obj]-> *", "an arc ends at"),
        ("DET -[root]-> *", r"reads \* -\[root\]-> DET"),
        ("ROOT -> DET", r"reads \* -\[root\]-> DET"),
        ("* -> *", "every arc"),
        ("at most two obj", "at most one obj for VERB"),
        ("at most one object", "“object” is no relation"),
        ("at most one *", "nearly every tree"),
        ("at most one ^punct for *", "nearly every tree"),
        ("at most one root", "just one root"),
    ],
)
def test_a_mistyped_rule_is_explained(typed, message):
    with pytest.raises(WorkbenchError, match=message):
        parse_rule(typed, VOCABULARY)


def test_words_and_tags_that_look_like_arrows_still_make_tuples():
    vocabulary = Rules().vocabulary(Tagset("odd", tuple(map(Tag, ["-LRB-", "->", "AT", "NN"]))))
    for text in ('"->" ]', "-LRB-[NN", "-> NN", "AT NN"):
        assert isinstance(parse_rule(text, vocabulary), Prohibition)


def test_they_are_stored_and_exported_and_ban_nothing_in_a_string():
    rules = table(['off A -[obj]-> "x" after # why', "at most one det for $xy", "* -[root]-> C"])
    assert read_rules(write_rules(rules), TOY) == rules == Rules.from_dict(rules.to_dict())
    assert "\nat most one det" in write_rules(rules)
    assert not rules.bans(TOY) and not rules.for_label("object").listed
    export = cg3_grammar(rules, TOY)
    assert not export.exported and all("about arcs" in line for line in export.left_out)
