"""The dynamic programme against a listing of every path, scored without the lattice's code."""

import itertools
import math

import numpy as np
import pytest
from pytest import approx

from workbench.corpus.spans import main_subject
from workbench.corpus.tagset import default_tagset
from workbench.grammar.kinds.constituent import ConstituentRule
from workbench.grammar.kinds.semi_local import SemiLocalRule
from workbench.grammar.rule import CONSTITUENTS
from workbench.grammar.rules import Prohibition, Rules
from workbench.models.pipeline.subject import feature_matrix, states
from workbench.models.pipeline.subject.lattice import (
    PART,
    TAG,
    Scores,
    SearchLimits,
    best_paths,
    tuple_links,
)
from workbench.models.pipeline.subject.states import MEMORIES, ROLES, rule_arrays, tuple_shapes

TAGSET = default_tagset()
FINE = ("", *TAGSET.fine_names)
SYMBOLS = (*TAGSET.symbols, "end")
POOL = ("DET", "NOUN-SG", "CONJ", "REL", "SUB", "VERB-SG", "MODAL", "PASTP", "COMMA")
EVERY_PATH = SearchLimits(200, np.inf, np.inf)


class Case:
    """A short sentence with random candidates, weights and rules."""

    def __init__(self, seed):
        random = np.random.default_rng(seed)
        self.length = length = int(random.integers(1, 6))
        self.options = [
            list(random.choice(POOL, random.integers(1, 3), False)) for _ in range(length)
        ]
        self.blocks = [random.normal(size=shape).astype("f4") for shape in tuple_shapes(TAGSET)]
        self.roles = random.normal(size=(length + 1, len(ROLES))).astype("f4")
        self.roles[-1, : states.GAP] = self.roles[1:, states.LACKS] = -np.inf
        self.tags = np.full((length + 1, feature_matrix.OPTIONS), -np.inf, "f4")
        self.tags[-1, 0], self.rows = 0, np.zeros((length + 1, feature_matrix.WIDTH), np.uint16)
        for word, options in enumerate(self.options):
            self.tags[word, : len(options)] = random.normal(size=len(options))
            self.rows[word, feature_matrix.TAGS :][: len(options)] = list(map(FINE.index, options))
        self.words = list(map(str, random.choice(["x", "y", "z"], length)))
        symbols = [
            "[",
            "]",
            "<",
            "@verb",
            *['"x"', '"y"'] * (seed % 2 * 2),
            *(TAGSET.coarse[tag] for tag in POOL),
        ]
        bans = (random.choice(symbols, random.integers(2, 4)) for _ in range(seed % 3 * 6))
        semi_local = (SemiLocalRule("@clause-opener", "@verb"), SemiLocalRule("DET", "NOUN"))
        held = [ConstituentRule(s, random.choice(CONSTITUENTS)) for s in ('"z"', "@verb")]
        tuples = (Prohibition(tuple(map(str, b))) for b in bans)
        self.rules = Rules((*tuples, *semi_local[: seed % 3], *held[: seed % 4]))
        self.grammar = rule_arrays(TAGSET, self.rules)
        self.tuples = np.concatenate([block.ravel() for block in self.blocks])

    def search(self, limits):
        bans = states.local_bans(TAGSET, self.rules).by_word([self.words], [0], len(self.rows))
        scores = Scores(self.tags, self.roles, bans)
        return best_paths(self.grammar, self.tuples, self.rows, scores, limits)

    def best_by_placement(self):
        spans = itertools.combinations(range(self.length + 1), 2)
        placements = [(-1, -1, -1), *((a, z, head) for a, z in spans for head in range(a, z))]
        best = {}
        for placement, tags in itertools.product(placements, itertools.product(*self.options)):
            subject = placement[:2] if placement[0] >= 0 else None
            coarse = [TAGSET.coarse[tag] for tag in tags]
            if not self.rules.violations(TAGSET, self.words, coarse, main_subject(subject)):
                best[placement] = max(best.get(placement, -math.inf), self.score(tags, placement))
        return best

    def score(self, tags, placement):
        pairs, triples, placed, remembered, fine_pairs = self.blocks
        total = sum(self.tags[word, self.options[word].index(t)] for word, t in enumerate(tags))
        string, part, memory, last_tag = [("<", 0)] * 2, states.START, "no verb yet", ""
        for word, (tag, role) in enumerate(
            zip((*tags, ""), roles_of(tags, placement), strict=True)
        ):
            follower, where = ROLES.index(role), constituent_of(role)
            total += self.roles[word, follower]
            total += remembered[part, MEMORIES.index(memory), follower, FINE.index(tag)]
            total += fine_pairs[part, follower, FINE.index(last_tag), FINE.index(tag)]
            if where != string[-1][1]:
                total += self.roles[word, states.OPENS + where - 1]
                string += {1: [("[", 0)], 2: [("]", 1)], 3: []}[where]
                memory = "no verb yet"
            string.append((TAGSET.coarse.get(tag, "end"), where))
            memory = "no verb yet" if role == "verb" else memory_after(memory, tag)
            part, last_tag = follower, tag
        for run in zip(string, string[1:], string[2:], strict=False):
            a, b, c = (SYMBOLS.index(symbol) for symbol, _ in run)
            total += pairs[b, c] + triples[a, b, c] + placed[run[2][1], a, b, c]
        return float(total)


def roles_of(tags, placement):
    first, end, head = placement
    if head < 0:
        return ["no subject"] * (len(tags) + 1)
    verbs = [word for word in range(end, len(tags)) if tags[word] in TAGSET.fine_members("verb")]
    verb = min(verbs, default=len(tags) + 1)
    sizes = first, head - first, 1, end - head - 1, verb - end, 1, len(tags)
    roles = [role for role, size in zip(ROLES, sizes, strict=False) for _ in range(size)]
    return roles[: len(tags) + 1]


def constituent_of(role):
    return {"pre-subject": 0, "no subject": 3}.get(role, 1 if "head" in role else 2)


def memory_after(memory, tag):
    if memory == "free verb":
        return memory
    if tag in ("REL", "SUB"):
        return "open clause"
    if (tag, memory) == ("CONJ", "closed clause"):
        return "joined clause"
    if tag in TAGSET.fine_members("finite"):
        return "closed clause" if memory in ("open clause", "joined clause") else "free verb"
    return "non-finite verb" if (tag, memory) == ("PASTP", "no verb yet") else memory


@pytest.fixture(scope="module")
def cases():
    return [(case, case.best_by_placement()) for case in map(Case, range(60))]


def scored(paths):
    return list(zip(map(tuple, paths.placements.tolist()), paths.scores.tolist(), strict=True))


def test_it_finds_the_best_path_of_every_placement_that_the_rules_allow(cases):
    for case, best in cases:
        found = scored(case.search(EVERY_PATH))
        assert dict(found) == approx(best, abs=1e-3) and len(found) == len(best)
    counts = [len(best) for case, best in cases if case.length == 5]
    assert min(counts) < max(counts) == 36  # Some rules bit, and some did not.


@pytest.mark.parametrize(("count", "margin"), [(1, 0.0), (3, np.inf), (9, 4.0)])
def test_a_short_list_is_the_top_of_the_whole_list(cases, count, margin):
    for case, best in cases:
        ranked = sorted(best, key=best.get, reverse=True)[:count]
        wanted = [placement for placement in ranked if best[placement] >= best[ranked[0]] - margin]
        assert [p for p, _ in scored(case.search(SearchLimits(count, margin, np.inf)))] == wanted


def test_each_path_has_the_score_and_the_links_of_its_own_tags(cases):
    for case, _ in cases:
        paths = case.search(SearchLimits(4, np.inf, np.inf))
        for (placement, score), nodes in zip(scored(paths), paths.nodes, strict=True):
            tags = [FINE[tag] for tag in nodes[1:-1, TAG]]
            assert [ROLES[part] for part in nodes[1:, PART]] == roles_of(tags, placement)
            assert case.score(tags, placement) == approx(score, abs=1e-3)
            blocks, case.blocks = case.blocks, [np.zeros_like(block) for block in case.blocks]
            rest, case.blocks = case.score(tags, placement), blocks
            read = case.tuples[tuple_links(case.grammar, nodes)].sum()
            assert rest + read == approx(score, abs=1e-3)


def test_the_narrowest_beam_still_finds_a_lawful_path_if_there_is_one(cases):
    for case, best in cases:
        found = scored(case.search(SearchLimits(1, 0.0, 1e-3)))
        assert len(found) == min(len(best), 1)
        assert all(score <= best[placement] + 1e-3 for placement, score in found)
