"""The decisions that find spans, in the order in which they are made.

Each asks its questions of a whole batch, and records the answers where later ones read them.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from workbench.models.linear.softmax import ByAnswer, softmax
from workbench.models.linear.word_table import NOWHERE, Indices, Questions, WordTable, ranges
from workbench.models.pipeline.spans.columns import PROPOSED_HEAD, ROLES
from workbench.models.pipeline.spans.table import band
from workbench.models.pipeline.subject.feature_matrix import FINITE, NONFINITE

NONE, SUBJECT, OBJECT = range(len(ROLES))
VERB_PRIOR = 2.0
"""The log odds for a word that is tagged as a verb, and against any other."""

_VERB, _HEAD, _SPAN = 0.4, 0.015, 0.03  # the least probabilities that are followed up
_SURE = 0.5  # the probability above which a span's words count as lying inside it
_LINK_WEIGHT = 0.7  # of the log of a clause's probability, in its score as the main one
_OVER_MAIN_CLAUSE = 10.0  # taken from the score of such an edge
_VERBS_A_SIDE = 4
_REACH = 30  # words from a head to an edge, where words are not attached to governors
_PAST_PHRASE = [8, 12]  # where they are: words before and after the head's phrase


class Answers(NamedTuple):
    questions: Questions
    scores: ByAnswer
    probabilities: ByAnswer


class CandidateHeads(NamedTuple):
    """The heads whose edges are sought."""

    heads: Indices
    labels: Indices
    verbs: Indices
    probabilities: NDArray[np.float32]
    options: NDArray[np.intp]  # of the decision that found each


@dataclass
class SpanScores:
    """What has been decided of a batch, for the three labels of clauses or for one other."""

    table: WordTable
    wanted: Indices  # by row: a label for which this head is followed up, however unlikely it is
    marked: tuple[int, int] | None = None  # rows that the edges of `wanted` heads must reach
    main_only: bool = False  # whether no span but the main subject will be chosen from it
    answers: dict[str, Answers] = field(default_factory=dict)
    inputs: dict[str, Indices] | None = None  # the rows of weights behind them, if they are wanted
    candidates: CandidateHeads = field(init=False)

    @classmethod
    def of(cls, table: WordTable, main_only: bool = False) -> "SpanScores":
        return cls(table, np.zeros_like(table.sentences), main_only=main_only)

    def record(self, decision: "Decision", questions: Questions, scores: ByAnswer) -> None:
        answers = Answers(questions, scores, softmax(scores, questions.bounds))
        self.answers[decision.name] = answers
        decision.record(self, answers)

    def likeliest(self, edge: str) -> Indices:
        """Each candidate's likeliest first or last word."""
        questions, _, probabilities = self.answers[edge]
        words: Indices = questions.slots[0, best_options(probabilities[:, 0], questions.bounds)]
        return words


class Decision(ABC):
    slots: Sequence[str] = ("head",)
    answers: Sequence[str] = ("yes",)

    def __init__(self, name: str) -> None:
        self.name = name

    @abstractmethod
    def ask(self, decided: SpanScores) -> Questions:
        """The options, with no weights added to them yet."""

    def record(self, decided: SpanScores, answers: Answers) -> None:  # noqa: B027
        """Write what later decisions read into the table."""


def each_word(table: WordTable, answers: int) -> Questions:
    count = len(table.rows)
    return Questions(table.rows[None], np.arange(count + 1), np.zeros((count, answers), np.float32))


def best_options(probabilities: NDArray[np.float32], bounds: NDArray[np.int64]) -> NDArray[np.intp]:
    """Each question's likeliest option, and the first of them in a tie."""
    best = np.flatnonzero(
        probabilities == np.maximum.reduceat(probabilities, bounds[:-1]).repeat(np.diff(bounds))
    )
    return best[np.searchsorted(best, bounds[:-1])]


def questions_of(sizes: NDArray[np.integer], slots: ArrayLike, answers: int) -> Questions:
    bounds = np.concatenate([[0], np.cumsum(sizes)])
    return Questions(np.array(slots, np.int32), bounds, np.zeros((bounds[-1], answers), np.float32))


class Verb(Decision):
    """Whether a word is the verb of a clause."""

    slots, answers = ("verb",), ("none", "verb")

    def ask(self, decided: SpanScores) -> Questions:
        questions = each_word(table := decided.table, len(self.answers))
        landmarks = table["landmark"][table.rows]
        tagged = (landmarks == FINITE) | (landmarks == NONFINITE)
        questions.priors[:, 1] = np.where(tagged, VERB_PRIOR, -VERB_PRIOR)
        return questions

    def record(self, decided: SpanScores, answers: Answers) -> None:
        table, rows = decided.table, decided.table.rows
        table["verb"][rows] = answers.probabilities[:, 1] >= _VERB
        verbs = np.concatenate([[NOWHERE], np.flatnonzero(table["verb"]), [NOWHERE]])
        so_far = np.cumsum(table["verb"])
        last, following = verbs[so_far[rows - 1]], verbs[so_far[rows] + 1]
        table["last_verb"][rows] = np.where(last > table["start"][rows], last, NOWHERE)
        table["next_verb"][rows] = np.where(following < table["stop"][rows], following, NOWHERE)


class Role(Decision):
    """Whether a word looks like the head of a subject or an object, whatever its verb."""

    answers = ROLES

    def ask(self, decided: SpanScores) -> Questions:
        return each_word(decided.table, len(self.answers))

    def record(self, decided: SpanScores, answers: Answers) -> None:
        _record_roles(decided.table, decided.table.rows, answers.probabilities)


def _record_roles(table: WordTable, heads: Indices, probabilities: ByAnswer) -> None:
    table["role"][heads] = probabilities.argmax(axis=1)
    table["subject_probability"][heads] = band(probabilities[:, SUBJECT])
    table["object_probability"][heads] = band(probabilities[:, OBJECT])


class Link(Decision):
    """Which verb a head is the subject or object of. Its first option has no verb."""

    slots, answers = ("head", "verb"), ROLES

    def ask(self, decided: SpanScores) -> Questions:
        table, role = decided.table, decided.answers["role"]
        is_head = (table["proposal"] == PROPOSED_HEAD) | (decided.wanted > 0)
        words = np.flatnonzero((role.probabilities[:, NONE] < 1 - _HEAD) | is_head[table.rows])
        heads, so_far = table.rows[words], np.cumsum(table["verb"], dtype=np.int32)
        low = np.maximum(so_far[table["start"][heads]], so_far[heads - 1] - _VERBS_A_SIDE)
        high = np.minimum(so_far[table["stop"][heads]], so_far[heads] + _VERBS_A_SIDE)
        sizes = high - low + 1
        verbs = np.concatenate([[NOWHERE], np.flatnonzero(table["verb"])])[ranges(low, high + 1)]
        questions = questions_of(sizes, (heads.repeat(sizes), verbs), len(self.answers))
        questions.slots[1, questions.bounds[:-1]] = NOWHERE
        questions.priors[:] = role.scores[words].repeat(sizes, axis=0)
        questions.priors[questions.slots[1] != NOWHERE, NONE] = -np.inf
        questions.priors[questions.slots[0] == questions.slots[1]] = -np.inf
        return questions

    def record(self, decided: SpanScores, answers: Answers) -> None:
        table, (slots, bounds, _), probabilities = (
            decided.table,
            answers.questions,
            answers.probabilities,
        )
        heads, totals = slots[0, bounds[:-1]], np.add.reduceat(probabilities, bounds[:-1])
        _record_roles(table, heads, totals)
        parts = []
        for label, column in ((SUBJECT, "own_subject"), (OBJECT, "own_object")):
            likely = np.flatnonzero((probabilities[:, label] > _SPAN) & (slots[1] != NOWHERE))
            likely = likely[np.argsort(-probabilities[likely, label], kind="stable")]
            verbs, likeliest = np.unique(slots[1, likely], return_index=True)
            table[column][:] = NOWHERE
            table[column][verbs] = slots[0, likely[likeliest]]
            kept = (totals[:, label] > _SPAN) | (decided.wanted[heads] == label)
            kept |= (table["proposal"][heads] == PROPOSED_HEAD) & (label == SUBJECT)
            best = best_options(probabilities[:, label], bounds)[kept]
            labels = np.full(len(best), label, np.int32)
            parts.append((heads[kept], labels, slots[1, best], totals[kept, label], best))
        candidates = CandidateHeads(*map(np.concatenate, zip(*parts, strict=True)))
        chosen = table["role"][candidates.heads] == candidates.labels
        table["own_verb"][:] = NOWHERE
        table["own_verb"][candidates.heads[chosen]] = candidates.verbs[chosen]
        if decided.main_only:  # The choice of the main clause reads no doubtful object's edges.
            needed = (candidates.labels == SUBJECT) | (candidates.probabilities > _SURE)
            candidates = CandidateHeads._make(column[needed] for column in candidates)
        decided.candidates = candidates


class Relink(Link):
    """The same again, now that each head can see its rivals for a verb."""

    def ask(self, decided: SpanScores) -> Questions:
        questions, scores, _ = decided.answers["link"]
        return questions._replace(priors=scores)


class Anchor(Decision):
    """Whether a word heads a span of a user's own label."""

    answers = ("none", "head")

    def ask(self, decided: SpanScores) -> Questions:
        return each_word(decided.table, len(self.answers))

    def record(self, decided: SpanScores, answers: Answers) -> None:
        rows, probabilities = decided.table.rows, answers.probabilities[:, 1]
        words = np.flatnonzero((probabilities > _SPAN) | (decided.wanted[rows] > 0))
        labels, verbs = np.ones(len(words), np.int32), np.full(len(words), NOWHERE, np.int32)
        decided.candidates = CandidateHeads(rows[words], labels, verbs, probabilities[words], words)


class Edge(Decision):
    """Which word is a span's first, or its last. A span never holds its own verb."""

    slots = ("edge", "head", "verb", "label")

    def ask(self, decided: SpanScores) -> Questions:
        table, (heads, labels, verbs, _, _) = decided.table, decided.candidates
        step, limit = (-1, "start") if self.name == "first" else (1, "stop")
        phrase, proposed = (table[f"{of}_{self.name}"][heads] for of in ("phrase", "proposed"))
        reach = np.where(
            phrase == NOWHERE, _REACH, step * (phrase - heads) + _PAST_PHRASE[step > 0]
        )
        is_proposed = table["proposal"][heads] == PROPOSED_HEAD
        reach = np.maximum(reach, np.where(is_proposed, step * (proposed - heads), 0))
        sizes = np.minimum(reach + 1, step * (table[limit][heads] - heads))
        to_verb = np.where(verbs == NOWHERE, 0, step * (verbs - heads))
        sizes = np.where(to_verb > 0, np.minimum(sizes, to_verb), sizes)
        if decided.marked:
            needed = step * (decided.marked[step > 0] - heads) + 1
            sizes = np.where(decided.wanted[heads], np.maximum(sizes, needed), sizes)
        slots = [column.repeat(sizes) for column in (heads, verbs, labels)]
        edges = slots[0] + step * ranges(np.zeros_like(sizes), sizes)
        return questions_of(sizes, (edges, *slots), 1)


class MainClause(Decision):
    """Which clause is the main one: a subject with its verb, a verb alone, or none."""

    slots = ("head", "verb", "first", "last", "opening", "probability")

    def ask(self, decided: SpanScores) -> Questions:
        table, candidates = decided.table, decided.candidates
        firsts, lasts = decided.likeliest("first"), decided.likeliest("last")
        for label in (OBJECT, SUBJECT):
            sure = (candidates.labels == label) & (candidates.probabilities > _SURE)
            table["inside"][ranges(firsts[sure], candidates.heads[sure])] = label
            table["inside"][ranges(candidates.heads[sure] + 1, lasts[sure] + 1)] = label
        offered = (candidates.probabilities > _SPAN) | (
            table["proposal"][candidates.heads] == PROPOSED_HEAD
        )
        if decided.marked:  # In training the right heads are wanted, which would give them away.
            offered |= decided.wanted[candidates.heads] == SUBJECT
        offered &= candidates.labels == SUBJECT
        openings = table["start"][candidates.heads] + 1
        paired = np.array(
            (
                candidates.heads,
                candidates.verbs,
                firsts,
                lasts,
                openings,
                band(candidates.probabilities),
            )
        )
        alone, alone_probabilities = self._without_subject(decided)
        slots = np.hstack([paired[:, offered], alone])
        order = np.argsort(slots[-2], kind="stable")
        sizes = np.bincount(table.sentences[slots[-2]])
        questions = questions_of(sizes, slots.take(order, axis=1), 1)
        probabilities = np.append(candidates.probabilities[offered], alone_probabilities)[order]
        questions.priors[:, 0] = _LINK_WEIGHT * np.log(probabilities.clip(_HEAD, 1))
        return questions

    def _without_subject(self, decided: SpanScores) -> tuple[Indices, NDArray[np.float64]]:
        """The slots of each verb alone and of no clause at all, and the probability of each."""
        table, (links, _, probabilities) = decided.table, decided.answers["relink"]
        verbs = np.flatnonzero(table["verb"])
        claimed = np.bincount(links.slots[1], probabilities[:, SUBJECT], len(table.sentences))[
            verbs
        ]
        slots = np.full((len(self.slots), len(verbs) + len(table.firsts)), NOWHERE, np.int32)
        slots[1, : len(verbs)], slots[-1] = verbs, 0
        slots[-2] = np.append(table["start"][verbs] + 1, table.firsts)
        return slots, np.append(1 - claimed, np.ones(len(table.firsts)))


def settle_main_clauses(decided: SpanScores, heads: Indices, verbs: Indices) -> None:
    """Make the other spans give way to each sentence's main clause, given its head and verb."""
    # No span runs over that head or that verb.
    marks = np.zeros_like(decided.table.sentences)
    marks[np.append(heads, verbs)] = 1
    so_far = np.cumsum(marks)
    for name, shift in (("first", 1), ("last", 0)):
        questions, scores, _ = decided.answers[name]
        edges, own_heads = questions.slots[:2] - shift
        scores[so_far[edges] != so_far[own_heads]] -= _OVER_MAIN_CLAUSE
        decided.answers[name] = Answers(questions, scores, softmax(scores, questions.bounds))
    # A head that has lost the main verb to another is the likelier to be an object.
    candidates, subjects = decided.candidates, np.full_like(marks, NOWHERE)
    subjects[verbs[verbs != NOWHERE]] = heads[verbs != NOWHERE]
    winners = subjects[candidates.verbs]
    lost = (candidates.labels == SUBJECT) & (winners != NOWHERE) & (winners != candidates.heads)
    left = np.ones(len(subjects), np.float32)
    left[candidates.heads[lost]] -= candidates.probabilities[lost]
    raised = np.minimum(candidates.probabilities / left[candidates.heads].clip(_HEAD), 1)
    candidates.probabilities[candidates.labels == OBJECT] = raised[candidates.labels == OBJECT]


CLAUSE_DECISIONS = (
    *(Verb("verb"), Role("role"), Link("link"), Relink("relink")),
    *(Edge("first"), Edge("last"), MainClause("main")),
)
OWN_DECISIONS = (Anchor("head"), Edge("first"), Edge("last"))
