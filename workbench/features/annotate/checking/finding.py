"""The arcs, tags and main subjects that break a rule, or that a model contradicts."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from workbench.core.batches import batched
from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps, masked
from workbench.corpus.analysis import Arc
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.tagset import Tagset
from workbench.features.annotate.checking.judges import FEWEST_TRAINING, count_teaching, judges
from workbench.features.annotate.checking.suspect import (
    ArcSuspect,
    Breach,
    SubjectSuspect,
    Suspect,
    TagSuspect,
)
from workbench.grammar.binding import binding
from workbench.grammar.rule import ArcRule, Rule
from workbench.grammar.rules import Rules
from workbench.models.model import Level, Model
from workbench.models.parse import Parse
from workbench.services.training import TrainingData
from workbench.store.project import Project

SURE = 0.7
"""A model that finds another main subject with at least this confidence casts doubt on it."""
LEAST_ODDS = 50
"""An arc or a tag is doubted if the model finds another so many times as likely."""
GUESS_DISCOUNT = 10
"""The odds against the tag of a word that the model has never met are divided by this.

It guesses such a tag from the spelling and the neighbours, and is far too sure of the guess.
"""

_TAG_URGENCY = 0.4  # Γ overstates a tag's odds, and would put sound tags before wrong arcs.
_BATCH = 200
_LEAST_PROBABILITY = 1e-12
_UNMET = 1e-4
"""The probability of a relation that the model never met. It may be mistyped, or merely rare."""


def check_project(project: Project) -> Steps[list[Suspect]]:
    """The project's likely errors, the likeliest first."""
    yield Progress("Reading the checked sentences")
    return (yield from find_suspects(TrainingData.of_project(project).with_base_model()))


def find_suspects(data: TrainingData) -> Steps[list[Suspect]]:
    """Those that break a rule of the user's come first, and then those with the highest odds.

    The rules that came with the language have their exceptions, so they move nothing up.
    """
    panel, tagset, suspects = judges(data), data.lexicon.tagset, list[Suspect]()
    if not panel:
        raise WorkbenchError("no sentence is annotated; annotate some, or import a treebank")
    for number, judge in enumerate(panel):
        part, model = f"part {number + 1} of {len(panel)}", None
        if judge.can_learn:
            learning = Progress(f"Learning, {part}", number, len(panel))
            model = yield from masked(judge.model(), learning)
        for sentences in batched(judge.judged, _BATCH):
            yield Progress(f"Checking, {part}", number + 1, len(panel))
            doubts = _disagreements(model, sentences) if model else [[] for _ in sentences]
            for sentence, own in zip(sentences, doubts, strict=True):
                suspects += filter(_is_doubted, _with_rules(sentence, own, data.rules, tagset))
    if not suspects and not any(judge.can_learn for judge in panel):
        raise WorkbenchError(
            "no rule is broken, and a model cannot judge yet: each fold needs at least "
            f"{FEWEST_TRAINING} sentences with a marked subject or a tree to learn from, "
            f"and this project has {count_teaching(data.corpus)}"
        )
    return sorted(suspects, key=_urgency)


def _urgency(suspect: Suspect) -> tuple[bool, float, int, int]:
    breaks_own_rule = any(rule.origin != "default" for rule in suspect.rules)
    log_odds = suspect.log_odds * (_TAG_URGENCY if isinstance(suspect, TagSuspect) else 1)
    return not breaks_own_rule, -log_odds, suspect.sentence.id or 0, suspect.word


def _is_doubted(suspect: Suspect) -> bool:
    odds = SURE / (1 - SURE) if isinstance(suspect, SubjectSuspect) else LEAST_ODDS
    return bool(suspect.rules) or suspect.log_odds >= math.log(odds)


def _disagreements(model: Model, sentences: Sequence[Sentence]) -> list[list[Suspect]]:
    """For each sentence, all in which the model differs from it, however unsure the model is."""
    unseen = [sentence for sentence in sentences if not model.lexicon.has_seen(sentence)]
    parses = model.parse([sentence.words for sentence in unseen])
    of_tags = list(_of_tags(model, unseen, parses))
    of_arcs = _of_arcs(model, unseen, filter(_is_doubted, of_tags))
    by_sentence = defaultdict[int, list[Suspect]](list)
    for suspect in (*of_tags, *of_arcs, *_of_subjects(model, unseen, parses)):
        by_sentence[id(suspect.sentence)].append(suspect)
    return [by_sentence[id(sentence)] for sentence in sentences]


def _of_arcs(
    model: Model, sentences: Sequence[Sentence], doubted_tags: Iterable[Suspect]
) -> Iterator[Suspect]:
    """The model is given the tags that it does not doubt, so no wrong tag counts against an arc."""
    sentences = [sentence for sentence in sentences if _gold(sentence).arcs]
    if not (sentences and model.relations):
        return
    withheld = {(id(suspect.sentence), suspect.word) for suspect in doubted_tags}
    tags = [
        [
            None if (id(sentence), word) in withheld else tag
            for word, tag in enumerate(model.lexicon.fine_tags(sentence))
        ]
        for sentence in sentences
    ]
    parses = model.parse([sentence.words for sentence in sentences], tags, until=Level.ARCS)
    differing = [
        sorted(set(_gold(sentence).arcs).difference(parse.arcs))
        for sentence, parse in zip(sentences, parses, strict=True)
    ]
    probabilities = model.arc_probabilities(parses, differing)
    for sentence, parse, arcs, own in zip(sentences, parses, differing, probabilities, strict=True):
        for arc, asked in zip(arcs, own, strict=True):
            # The parser's last pass never learns from a governor that an earlier one drops, so it
            # may overrate one that it is asked about.
            probability = min(asked, 1 - parse.arc_confidences[arc.word])
            log_odds = _arc_log_odds(parse, arc, probability, arc.relation in model.relations)
            yield ArcSuspect(sentence, arc.word, parse, probability, log_odds=log_odds)


def _arc_log_odds(parse: Parse, arc: Arc, probability: float, is_known: bool) -> float:
    """For the parse's arc against the one that was found, which has that `probability`."""
    log_odds = _log_odds(parse.arc_confidences[arc.word], probability if is_known else _UNMET)
    theirs = parse.arcs[arc.word]
    # A slip in both the governor and the relation is one of many more that could have been made.
    if theirs.governor != arc.governor and theirs.relation != arc.relation:
        log_odds -= math.log(len(parse.words))
    return log_odds


def _of_tags(
    model: Model, sentences: Sequence[Sentence], parses: Sequence[Parse]
) -> Iterator[Suspect]:
    """The odds against a tag are what the best string loses in Γ when it is held to that tag."""
    differing = [
        TagSuspect(sentence, word, parse)
        for sentence, parse in zip(sentences, parses, strict=True)
        if _gold(sentence).tags_checked
        for word, tag in enumerate(_gold(sentence).tags)
        if tag and tag != parse.tags[word]
    ]
    given = [
        [each.found if word == each.word else None for word in range(len(each.parse.words))]
        for each in differing
    ]
    # Without the rules, since a tag that breaks one would bend all the tags around it.
    held = model.using(model.rules.only(())).parse([each.parse.words for each in differing], given)
    for suspect, rival in zip(differing, held, strict=True):
        own, other = (parse.proposal or parse for parse in (suspect.parse, rival))
        is_known = model.lexicon.knows(suspect.parse.words[suspect.word])
        discount = 0 if is_known else math.log(GUESS_DISCOUNT)
        yield replace(suspect, log_odds=own.gamma - other.gamma - discount)


def _of_subjects(
    model: Model, sentences: Sequence[Sentence], parses: Sequence[Parse]
) -> Iterator[Suspect]:
    for sentence, parse in zip(sentences, parses, strict=True):
        gold = _gold(sentence)
        # A tree's subject follows from its arcs, so it is those that are doubted and mended.
        if not gold.kind.in_scope or (gold.tree_checked and model.relations):
            continue
        has_head = gold.head is None or parse.head in (gold.head, *gold.name_words)
        if parse.subject != gold.subject or not has_head:
            first, _ = gold.subject or parse.subject or (0, 0)
            word = first if gold.head is None else gold.head
            log_odds = _log_odds(parse.confidence, 1 - parse.confidence)
            yield SubjectSuspect(sentence, word, parse, log_odds=log_odds)


def _with_rules(
    sentence: Sentence, doubts: Iterable[Suspect], rules: Rules, tagset: Tagset
) -> list[Suspect]:
    """Each broken rule is added to the model's doubt that would mend it, or else stands alone."""
    gold, suspects = _gold(sentence), sorted(doubts, key=lambda each: -each.log_odds)
    rules, words = binding(rules, gold), sentence.words

    def blame(rule: Rule, fitting: Iterable[Suspect], otherwise: Breach) -> None:
        if (suspect := next(iter(fitting), None)) is None:
            suspects.append(suspect := otherwise)
        suspects[suspects.index(suspect)] = replace(suspect, rules=(*suspect.rules, rule))

    def ends_breach(suspect: Suspect, rule: ArcRule, arcs: list[Arc]) -> bool:
        if isinstance(suspect, TagSuspect) and _is_doubted(suspect):
            tags = suspect.mended(gold, tagset).tags
            return not rules.only([rule]).arc_breaches(tagset, words, tags, arcs)
        is_of_arc = suspect.part in ("relation", "governor")
        return is_of_arc and any(arc.word == suspect.word for arc in arcs)

    def ends_violation(suspect: Suspect, rule: Rule) -> bool:
        if not suspect.can_mend:
            return False
        mended = suspect.mended(gold, tagset)
        return not rules.only([rule]).violations(tagset, words, mended.tags, mended.spans)

    for rule, arcs in rules.arc_breaches(tagset, words, gold.tags, gold.arcs):
        fitting = (suspect for suspect in suspects if ends_breach(suspect, rule, arcs))
        blame(rule, fitting, Breach(sentence, arcs[-1].word, arcs[-1]))
    for violation in rules.violations(tagset, words, gold.tags, gold.spans):
        broken = violation.rule
        assert isinstance(broken, Rule)  # A whole string has no limits.
        first, *others = sorted(at for at in violation.places if isinstance(at, int)) or [0]
        fitting = (suspect for suspect in suspects if ends_violation(suspect, broken))
        blame(broken, fitting, Breach(sentence, first, None, tuple(others)))
    return suspects


def _gold(sentence: Sentence) -> Annotation:
    assert sentence.annotation is not None
    return sentence.annotation


def _log_odds(probability: float, other: float) -> float:
    return math.log(max(probability, _LEAST_PROBABILITY) / max(other, _LEAST_PROBABILITY))
