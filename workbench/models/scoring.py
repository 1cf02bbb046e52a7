"""The one scorer. Every sentence in scope counts, whatever kept the model from its answer."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps
from workbench.corpus.one_label import as_subjects
from workbench.corpus.sentence import Annotation, Kind, Sentence
from workbench.corpus.spans import main_subject
from workbench.models.model import Model, Signs
from workbench.models.parse import Parse
from workbench.models.span_scoring import evaluate_spans

SENTENCE_MEASURES = ("correct_a", "correct_b", "correct_c", "head", "no_subject")
TAGS_PAST_SUBJECT = 3
_BATCH = 200


def judge(gold: Annotation, parse: Parse) -> dict[str, bool]:
    """Right or wrong, by each measure that applies to the sentence."""
    if gold.subject is None:
        return {"no_subject": parse.subject is None}
    first, end = gold.subject
    agree = [tag is None or tag == found for tag, found in zip(gold.tags, parse.tags, strict=True)]
    placed = parse.subject == gold.subject
    verdicts = {"correct_a": placed}
    if any(gold.tags):
        verdicts["correct_b"] = placed and all(agree[first:end])
        verdicts["correct_c"] = placed and all(agree[: end + TAGS_PAST_SUBJECT])
    if gold.head is not None:
        verdicts["head"] = parse.head == gold.head or parse.head in gold.name_words
    return verdicts


def percentages(verdicts: Iterable[Mapping[str, bool]]) -> dict[str, float]:
    """Each measure that applied to some sentence, in percent."""
    right, judged = Counter[str](), Counter[str]()
    for verdict in verdicts:
        for measure, is_right in verdict.items():
            judged[measure] += 1
            right[measure] += is_right
    return {measure: 100 * right[measure] / judged[measure] for measure in judged}


@dataclass(frozen=True)
class Evaluation:
    sentences: Sequence[Sentence]  # those in scope
    parses: Sequence[Parse]
    verdicts: Sequence[dict[str, bool]]
    signs: Signs
    excluded: Counter[str]  # correct strings that the model could not reach, by cause
    span_scores: Mapping[str, float] = field(default_factory=dict)  # over sentences of every kind

    @property
    def scores(self) -> dict[str, float | None]:
        """In percent; `None` where no sentence applies."""
        found = percentages(self.verdicts)
        if any(p.subject and p.head is None for p in self.parses):  # It has no head stage.
            found.pop("head", None)
        if self.signs.strings:
            found["correct_d"] = 100 * self.signs.right_sign / self.signs.strings
            found["always_no"] = 100 * self.signs.wrong_strings / self.signs.strings
        names = ("correct_a", "correct_b", "correct_c", "correct_d", "always_no", "head")
        return {name: found.get(name) for name in (*names, "no_subject")} | dict(self.span_scores)


def evaluate(
    model: Model, sentences: Iterable[Sentence], given_tags: bool = False
) -> Steps[Evaluation]:
    sentences = as_subjects(sentences, model.settings.label)
    scored = [(s, s.annotation) for s in sentences if s.annotation and s.annotation.kind.in_scope]
    if not scored:
        raise WorkbenchError("no sentence is annotated with a subject or as having none")
    parses: list[Parse] = []
    verdicts, signs, excluded = [], Signs(0, 0, 0), Counter[str]()
    for done in range(0, len(scored), _BATCH):
        yield Progress("Scoring", done, len(scored))
        batch = scored[done : done + _BATCH]
        tags = [gold.tags for _, gold in batch] if given_tags else None
        found = [p.as_subject() for p in model.parse([s.words for s, _ in batch], tags)]
        for (_, gold), parse in zip(batch, found, strict=True):
            verdicts.append(judge(gold, parse))
            if not verdicts[-1].get("correct_c", verdicts[-1].get("correct_a", True)):
                excluded.update(_exclusions(model, gold, parse, given_tags))
        parses += found
        declaratives = [sentence for sentence, gold in batch if gold.kind is Kind.DECLARATIVE]
        signs = Signs(*map(sum, zip(signs, model.signs(declaratives, given_tags), strict=True)))
    return Evaluation([sentence for sentence, _ in scored], parses, verdicts, signs, excluded)


def evaluate_fully(
    model: Model, sentences: Iterable[Sentence], given_tags: bool = False
) -> Steps[Evaluation]:
    """The paper's measures, and those of every label and of sentences of every kind."""
    sentences = list(sentences)
    span_scores = yield from evaluate_spans(model, sentences, given_tags)
    if span_scores and not any(sentence.in_scope for sentence in sentences):
        return Evaluation((), (), (), Signs(0, 0, 0), Counter(), span_scores)
    return replace((yield from evaluate(model, sentences, given_tags)), span_scores=span_scores)


def _exclusions(model: Model, gold: Annotation, found: Parse, given_tags: bool) -> set[str]:
    assert gold.subject is not None
    words = found.words
    tags = tuple(tag or guess for tag, guess in zip(gold.tags, found.tags, strict=True))
    fine = tuple(map(model.lexicon.refine, words, tags))
    correct = Parse(gold.kind, tags, fine, main_subject(gold.subject, gold.head), words, 0.0, 1.0)
    causes = {
        "the length limits" if broken.rule is model.rules.limits else broken.message
        for broken in model.violations(correct)
    }
    read = zip(words, gold.tags[: gold.subject[1] + TAGS_PAST_SUBJECT], strict=False)
    if not given_tags and any(t and t not in model.lexicon.candidates(word) for word, t in read):
        causes.add("a tag that the lexicon lacks")
    return causes
