"""For the tour: a prohibition that mends a parse, and a parse that the user's own has changed."""

import itertools
from collections.abc import Iterator, Sequence

from workbench.core.steps import Progress, Steps
from workbench.corpus.tagset import CLOSE, OPEN
from workbench.features.inspect.inspection import Inspection
from workbench.features.inspect.rules.english_counts import COMMON
from workbench.features.inspect.rules.ranking import candidate_rule
from workbench.features.inspect.weights.table import Links, linked
from workbench.grammar.rule_editing import adding
from workbench.grammar.rules import Rules
from workbench.grammar.strings import string_of
from workbench.models.settings import Net
from workbench.services.changed_parse import ChangedParse
from workbench.services.runs.parser_lab import ParserLab
from workbench.services.runs.plan import Plan
from workbench.store.project import Project
from workbench.store.runs import Run

_NETS = (Net.HODYNE, Net.PERCEPTRON, Net.LMS)
_MOST_RUNS = 6
_MOST_SENTENCES = 1_000  # The user may have imported a large corpus into the sample.


def mending_tuple(inspection: Inspection, hodyne: int) -> Steps[tuple[str, ...]]:
    """A tuple that this Hodyne links to “no” alone, and whose prohibition mends a net's parse.

    It holds a hypertag, no annotated sentence has it, and it is as rare in English as can be.
    It is empty if there is none.
    """
    project, corpus = inspection.project, inspection.corpus_strings()
    weights, rules = inspection.model(hodyne).weights(), project.rules
    no_only = set(itertools.compress(weights.tuples, linked(weights, Links.NO_ONLY)))
    sentences = [each for each in corpus.sentences[:_MOST_SENTENCES] if each.declarative]
    for run in _newest_runs(project):
        yield Progress("Looking for a mistake")
        model, mending = inspection.model(run.id).using(rules), []
        for sentence, gold, parse in zip(
            sentences, corpus.gold, model.parse([each.words for each in sentences]), strict=False
        ):
            if parse.subject == gold.subject:
                continue
            string = string_of(parse.tags, parse.subject, rules.limits.past)
            for symbols in no_only.intersection(_tuples_with_hypertag(string)):
                in_english = inspection.english.count(rule := candidate_rule(symbols, "")) or 0
                if in_english >= COMMON or len(corpus.holding(symbols)):
                    continue
                [mended] = model.using(adding(rules, [rule])).parse([sentence.words])
                if mended.subject == gold.subject:
                    mending.append((in_english, len(sentence.words), symbols))
        if mending:
            return min(mending)[-1]
    return ()


def changed_subject(project: Project, earlier: Rules) -> Steps[tuple[Run, ChangedParse] | None]:
    """A run and its parse that has changed since the `earlier` rules: if possible a mended one."""
    ids = project.sentences.catalogue.ids[:_MOST_SENTENCES].tolist()
    sentences, changes = list(project.sentences.each(ids)), list[tuple[Run, ChangedParse]]()
    words = [sentence.words for sentence in sentences]
    for run in _newest_runs(project):
        yield Progress("Parsing")
        model = project.runs.model(run.id)
        before, after = (model.using(rules).parse(words) for rules in (earlier, project.rules))
        changes += [
            (run, ChangedParse(sentence, old, new))
            for sentence, old, new in zip(sentences, before, after, strict=True)
            if old.subject != new.subject
        ]
        if any(change.has_right_subject for _, change in changes):
            break
    mended = [(run, change) for run, change in changes if change.has_right_subject]
    return min(mended or changes, key=lambda each: len(each[1].sentence.words), default=None)


def _newest_runs(project: Project) -> list[Run]:
    """The three nets' latest runs on main subjects in the project's tags, Hodyne's first."""
    places, tagset = dict[Run, int](), project.stamp.tagset
    for run in reversed(project.runs.all(ParserLab.name)):
        plan = Plan.from_dict(run.record["settings"])
        if plan.settings.net in _NETS and run.stamp.tagset == tagset and not plan.label:
            places[run] = _NETS.index(plan.settings.net)
    return sorted(list(places)[:_MOST_RUNS], key=places.__getitem__)


def _tuples_with_hypertag(string: Sequence[str | None]) -> Iterator[tuple[str | None, ...]]:
    for size in (2, 3):
        for first in range(len(string) - size + 1):
            if {OPEN, CLOSE}.intersection(symbols := tuple(string[first : first + size])):
                yield symbols
