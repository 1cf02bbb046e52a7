"""The simplest rules that forbid a wrong parse and allow the right one, with their evidence."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps
from workbench.corpus.analysis import Analysis
from workbench.corpus.sentence import fingerprint
from workbench.features.inspect import curation
from workbench.features.inspect.inspection import Inspection
from workbench.features.inspect.rules.effects import EFFECT, Effect
from workbench.features.inspect.rules.english_counts import COMMON, IN_ENGLISH
from workbench.features.inspect.rules.usage import CONFLICTS
from workbench.grammar.rule import Rule
from workbench.grammar.rule_editing import adding, alone
from workbench.grammar.simple_rules import simple_rules
from workbench.grammar.vocabulary import Vocabulary
from workbench.models.model import Level
from workbench.models.parse import Parse
from workbench.reporting.figures import Column, Table
from workbench.services.mistake import Mistake
from workbench.store.project import Project

OFFERED = 5

_TRIED = 16  # of the safest and simplest rules, which are then tried on the model
_COLUMNS = (
    Column("Rule"),
    Column("Forbids"),
    Column("This sentence", about="Whether the model in use gets it right under the rule."),
    EFFECT,
    CONFLICTS,
    IN_ENGLISH,
)


@dataclass(frozen=True)
class RuleProposal:
    rule: Rule
    conflicts: int  # annotated sentences
    english: int | None
    mends_sentence: bool = False  # whether the model in use gets the sentence right under it
    effect: Effect = Effect(0)  # noqa: RUF009

    @property
    def doubt(self) -> int:
        """0 if neither the project nor the English treebank speaks against it."""
        return self.conflicts + (self.english or 0) // COMMON

    @property
    def does_harm(self) -> bool:
        return bool(self.doubt) or self.effect.gain < 0


def propose(inspection: Inspection, mistake: Mistake) -> Steps[tuple[Mistake, list[RuleProposal]]]:
    """The mistake with its wrong parse, and the best few rules against it, the best first."""
    project, corpus, english = inspection.project, inspection.corpus_strings(), inspection.english
    table, vocabulary = project.rules, curation.vocabulary(project)
    if (wrong := mistake.wrong or _wrong_parse(inspection, mistake)) is None:
        raise WorkbenchError("the project has no model in use, so there is no parse to forbid")
    proposals = [
        RuleProposal(rule, len(corpus.correct.breaking(alone(table, [rule]))), english.count(rule))
        for rule in _separating(project, mistake, wrong)
    ]
    content = _content_words(mistake, vocabulary)
    proposals.sort(key=lambda each: (each.doubt, _complexity(each.rule, content, vocabulary)))
    tried, wrong_spans = [], mistake.wrong_spans(wrong)
    with_labels = any(label for _, label in wrong_spans)
    for done, each in enumerate(proposals[:_TRIED]):
        yield Progress("Trying rules", done, _TRIED)
        effect = inspection.effect(table, [each.rule], {fingerprint(mistake.words)})
        parse = _parse(inspection, mistake.words, with_labels, each.rule)
        mends_sentence = parse is not None and not (
            mistake.wrong_spans(parse) or (not wrong_spans and mistake.has_wrong_tags(parse))
        )
        tried.append(replace(each, mends_sentence=mends_sentence, effect=effect))
    tried.sort(key=lambda each: (each.does_harm, not each.mends_sentence, -each.effect.gain))
    return mistake._replace(wrong=wrong), tried[:OFFERED]


def adopt(project: Project, rule: Rule, mistake: Mistake, reason: str = "") -> None:
    """Add the rule, with the sentence as its origin."""
    origin = f"“{' '.join(mistake.words[:6])}{' …' if len(mistake.words) > 6 else ''}”"
    made = replace(rule, reason=reason.strip(), origin=origin)
    curation.add_rules(project, [made], "Make", {fingerprint(mistake.words)})


def proposal_table(proposals: Sequence[RuleProposal], vocabulary: Vocabulary) -> Table:
    """A row's key is its rule."""
    rows = [
        (
            str(each.rule),
            each.rule.meaning(vocabulary),
            "right" if each.mends_sentence else "still wrong",
            str(each.effect),
            each.conflicts,
            each.english,
        )
        for each in proposals
    ]
    return Table("Rules", _COLUMNS, rows, keys=[each.rule for each in proposals])


def _separating(project: Project, mistake: Mistake, wrong: Analysis) -> list[Rule]:
    """The simple rules that forbid `wrong`, allow the right analysis, and are not on already."""
    table, (words, right, _) = project.rules, mistake
    tags = [tag or guess for tag, guess in zip(right.tags, wrong.tags, strict=True)]
    if not {*wrong.tags, *tags} <= {*project.tagset.names, None}:
        raise WorkbenchError("this parse has other tags than the project's, which rules name")
    spans = mistake.wrong_spans(wrong)
    if not (spans or mistake.has_wrong_tags(wrong)):
        raise WorkbenchError(
            "the parse has no wrong tag or span to forbid: correct it first. "
            "A rule can neither move a head nor demand a span"
        )
    broken = table.only(
        rule
        for span in spans or [(wrong.subject, "")]
        for rule in simple_rules(words, wrong.tags, *span, table.language)
    )
    unfit = {str(v.rule) for v in broken.violations(project.tagset, words, tags, right.spans)}
    unfit |= set(map(str, table.enabled))
    if separating := [rule for rule in broken.listed if str(rule) not in unfit]:
        return separating
    raise WorkbenchError("no new simple rule forbids the wrong parse and allows the right one")


def _content_words(mistake: Mistake, vocabulary: Vocabulary) -> set[str]:
    tagset = vocabulary.tagset
    open_tags = tagset.expand("@open") if "open" in tagset.classes else tagset.names
    pairs = zip(mistake.words, mistake.right.tags, strict=True)
    return {vocabulary.folded(word) for word, tag in pairs if tag is None or tag in open_tags}


def _complexity(rule: Rule, content_words: set[str], vocabulary: Vocabulary) -> float:
    """Its number of symbols. A word counts for more than a tag, and a content word for most."""
    words = [word for term in rule.terms for word in vocabulary.slot(term).words or ()]
    return len(rule.terms) + sum(2.5 if word in content_words else 0.5 for word in words)


def _wrong_parse(inspection: Inspection, mistake: Mistake) -> Parse | None:
    """The parse by the model in use, with its other spans if its main subject is right."""
    parse = _parse(inspection, mistake.words, False)
    if parse and mistake.labels and not mistake.wrong_spans(parse):
        return _parse(inspection, mistake.words, True)
    return parse


def _parse(
    inspection: Inspection, words: Sequence[str], with_labels: bool, *added: Rule
) -> Parse | None:
    """By the model in use, if there is one, under the project's rules and those `added`."""
    if (model := inspection.model_in_use()) is None:
        return None
    model = model.using(adding(inspection.project.rules, added))
    return model.parse([words], until=Level.needed_for(with_labels))[0]
