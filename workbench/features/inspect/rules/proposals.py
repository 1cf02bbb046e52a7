"""The simplest rules that forbid a wrong parse and allow the right one, with their evidence."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps
from workbench.corpus.analysis import Analysis
from workbench.corpus.checked import TREE
from workbench.corpus.sentence import fingerprint
from workbench.corpus.tagset import ANY_TAG
from workbench.features.inspect import curation
from workbench.features.inspect.inspection import Inspection
from workbench.features.inspect.rules.effects import EFFECT, Effect, UnseenParses
from workbench.features.inspect.rules.english_counts import COMMON, IN_ENGLISH
from workbench.features.inspect.rules.obstacles import TEACH, obstacle, wrong_choice
from workbench.features.inspect.rules.usage import CONFLICTS
from workbench.grammar.rule import Rule
from workbench.grammar.rule_editing import adding, alone
from workbench.grammar.rules import Rules
from workbench.grammar.simple_rules import simple_arc_rules, simple_rules
from workbench.grammar.vocabulary import Vocabulary
from workbench.models.model import Level, Model
from workbench.models.parse import Parse
from workbench.reporting.figures import Column, Table
from workbench.services.in_use import name_of
from workbench.services.mistake import Mistake
from workbench.store.project import Project

OFFERED = 5

_TRIED = 120  # of the safest and simplest rules, on this sentence
_MEASURED = 10  # of the best of those, on the other sentences
_COLUMNS = (
    Column("Rule"),
    Column("In words"),
    Column("This sentence", about="What the model makes of it under the rule."),
    replace(EFFECT, about="The model’s other parses that it mends and breaks, in test sentences."),
    CONFLICTS,
    IN_ENGLISH,
)


@dataclass(frozen=True)
class RuleProposal:
    rule: Rule
    conflicts: int  # annotated sentences
    english: int | None
    content_word: str  # one that it names, which makes it a rule for few other sentences
    complexity: float
    still_wrong: str = ""  # what the model makes of the sentence under it, unless that is right
    effect: Effect = Effect(0)  # noqa: RUF009

    @property
    def mends_sentence(self) -> bool:
        return not self.still_wrong

    @property
    def doubt(self) -> int:
        """0 if neither the project nor the English treebank speaks against it."""
        return self.conflicts + (self.english or 0) // COMMON

    @property
    def does_harm(self) -> bool:
        return bool(self.doubt) or self.effect.gain < 0

    @property
    def is_sound(self) -> bool:
        """Whether it mends the sentence, names no content word and is not seen to do harm."""
        return self.mends_sentence and not (self.does_harm or self.content_word)

    @property
    def rank(self) -> tuple[float, ...]:
        """The least is the best."""
        is_safe, is_general = not self.does_harm, not self.content_word
        merits = (
            self.is_sound,
            is_safe and is_general and self.effect.gain > 0,
            is_safe and self.mends_sentence,
            self.mends_sentence,
            is_safe and is_general,
            is_safe,
        )
        return (*merits, True).index(True), self.doubt, -self.effect.gain, self.complexity


@dataclass(frozen=True)
class RuleOffers:
    mistake: Mistake  # with its wrong parse
    model_name: str
    proposals: Sequence[RuleProposal]  # the best first
    obstacle: str  # why a rule is not the remedy for this mistake; empty if it is

    def advises(self, rule: Rule) -> bool:
        return not self.obstacle and any(p.is_sound for p in self.proposals if p.rule == rule)


def propose(inspection: Inspection, mistake: Mistake) -> Steps[RuleOffers]:
    """The best few rules against a mistake, each tried on the model that made it."""
    table = inspection.project.rules
    name, model = _mistaken_model(inspection, mistake)
    wrong = mistake.wrong or _wrong_parse(model, mistake)
    mistake = mistake.made_in(wrong)
    proposals = _untried(inspection, mistake, wrong)[:_TRIED]
    for done, each in enumerate(proposals):
        yield Progress("Trying rules on this sentence", done, len(proposals))
        parse = _parse(model, mistake, adding(table, [each.rule]))
        proposals[done] = replace(each, still_wrong=wrong_choice(mistake, parse))
    proposals = _best(proposals, _MEASURED)
    sentences, source = inspection.corpus_strings().sentences, {fingerprint(mistake.words)}
    unseen = functools.cache(lambda label: UnseenParses(model, sentences, label))
    has_wrong_label = any(label for _, label in mistake.wrong_spans(wrong))
    for done, each in enumerate(proposals):
        yield Progress("Trying rules on other sentences", done, len(proposals))
        label = each.rule.label if has_wrong_label else ""
        effect = unseen(label if mistake.word is None else TREE).effect(table, [each.rule], source)
        proposals[done] = replace(each, effect=effect)
    why_not = _why_not(model, mistake, table, _best(proposals, _MEASURED))
    return RuleOffers(mistake, name, _best(proposals, OFFERED), why_not)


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
            str(each.rule.in_words(vocabulary)),
            f"still wrong: {each.still_wrong}" if each.still_wrong else "mended",
            str(each.effect),
            each.conflicts,
            each.english,
        )
        for each in proposals
    ]
    return Table("Rules", _COLUMNS, rows, keys=[each.rule for each in proposals])


def _mistaken_model(inspection: Inspection, mistake: Mistake) -> tuple[str, Model]:
    """The name of the model that made the mistake, and that model under the project's rules."""
    project = inspection.project
    if mistake.made_by is None:
        if (model := inspection.model_in_use()) is None:
            raise WorkbenchError(
                "the project has no model in use, so there is none to try rules on"
            )
        return name_of(project, project.parsing_run), model
    if (model := mistake.made_by.load()).tagset.fine != project.tagset.fine:
        raise WorkbenchError("this model has other tags than the project's, which rules name")
    return mistake.made_by.name, model.using(project.rules)


def _untried(inspection: Inspection, mistake: Mistake, wrong: Analysis) -> list[RuleProposal]:
    """Each rule that tells the wrong parse from the right one, the safest and simplest first."""
    project, correct = inspection.project, inspection.corpus_strings().correct
    table, vocabulary, english = project.rules, curation.vocabulary(project), inspection.english
    content, proposals = _content_words(mistake, wrong, vocabulary), []
    for rule in _separating(project, mistake, wrong):
        words = [word for term in rule.terms for word in vocabulary.slot(term).words or ()]
        conflicts = len(correct.breaking(alone(table, [rule])))
        content_word = next((content[word] for word in words if word in content), "")
        complexity = sum(term != ANY_TAG for term in rule.terms) + len(words) / 2
        proposals.append(
            RuleProposal(rule, conflicts, english.count(rule), content_word, complexity)
        )
    return sorted(
        proposals, key=lambda each: (each.doubt, bool(each.content_word), each.complexity)
    )


def _best(proposals: Sequence[RuleProposal], count: int) -> list[RuleProposal]:
    """Of the rules that name a content word, and of those that do harm, one each is enough."""
    ranked = sorted(proposals, key=lambda each: each.rank)
    harmful = [each for each in ranked if each.does_harm]
    narrow = [each for each in ranked if each.content_word and not each.does_harm]
    return [each for each in ranked if each not in (*harmful[1:], *narrow[1:])][:count]


def _why_not(
    model: Model, mistake: Mistake, table: Rules, proposals: Sequence[RuleProposal]
) -> str:
    """Why even the best of the rules is not advised, or else ""."""
    if mistake.is_mended_in(_parse(model, mistake, table)):
        return (
            "this model now gets the sentence right without a new rule, "
            "since it has learned the sentence or the rules have changed"
        )
    if (mending := next((each for each in proposals if each.mends_sentence), None)) is None:
        instead = proposals[0].still_wrong if proposals else ""
        return f"no simple rule mends this parse: {obstacle(model, mistake, instead)}"
    if mending.does_harm:
        return f"every rule that mends this parse would forbid correct parses too. {TEACH}"
    if word := mending.content_word:
        return f"only a rule about “{word}” mends this safely, and it will seldom apply. {TEACH}"
    return ""


def _separating(project: Project, mistake: Mistake, wrong: Analysis) -> list[Rule]:
    """The simple rules that forbid `wrong`, allow the right analysis, and are not on already."""
    table, (words, right, *_) = project.rules, mistake
    tags = [tag or guess for tag, guess in zip(right.tags, wrong.tags, strict=True)]
    if not {*wrong.tags, *tags} <= {*project.tagset.names, None}:
        raise WorkbenchError("this parse has other tags than the project's, which rules name")
    spans = mistake.wrong_spans(wrong)
    if arc := mistake.wrong_arc(wrong):
        broken = table.only(simple_arc_rules(words, wrong.tags, wrong.arcs, arc, table.language))
        tags = list(wrong.tags)  # Those are what the parser of trees will read again.
    elif spans or mistake.has_wrong_tags(wrong):
        broken = table.only(
            rule
            for span in spans or [(wrong.subject, "")]
            for rule in simple_rules(words, wrong.tags, *span, table.language)
        )
    else:
        raise WorkbenchError(
            "the parse has no wrong tag, span or arc to forbid: correct it first. "
            "A rule can neither move a head nor demand a span"
        )
    violations = broken.violations(project.tagset, words, tags, right.spans, arcs=right.arcs)
    unfit = {str(each.rule) for each in violations} | set(map(str, table.enabled))
    return [rule for rule in broken.listed if str(rule) not in unfit]


def _content_words(mistake: Mistake, wrong: Analysis, vocabulary: Vocabulary) -> dict[str, str]:
    """The sentence's words of open classes, by their spelling in a rule."""
    tagset = vocabulary.tagset
    open_tags = tagset.expand("@open") if "open" in tagset.classes else tagset.names
    tags = (tag or guess for tag, guess in zip(mistake.right.tags, wrong.tags, strict=True))
    pairs = zip(mistake.words, tags, strict=True)
    return {vocabulary.folded(word): word for word, tag in pairs if tag in (None, *open_tags)}


def _wrong_parse(model: Model, mistake: Mistake) -> Parse:
    """The model's parse, with its other spans if its main subject is right."""
    if mistake.word is not None:
        return model.parse([mistake.words], until=Level.TREES)[0]
    [parse] = model.parse([mistake.words])
    if mistake.labels and not mistake.wrong_spans(parse):
        [parse] = model.parse([mistake.words], until=Level.LABELS)
    return parse


def _parse(model: Model, mistake: Mistake, rules: Rules) -> Parse:
    """The model's parse under these rules, as far as the mistake lies."""
    with_labels = mistake.wrong and any(label for _, label in mistake.wrong_spans(mistake.wrong))
    tags = [mistake.right.tags] if model.settings.given_tags else None
    level = Level.needed_for(with_labels) if mistake.word is None else Level.TREES
    return model.using(rules).parse([mistake.words], tags, until=level)[0]
