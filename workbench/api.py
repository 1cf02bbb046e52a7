"""What scripts use, as `workbench.load` and so on. docs/reference.md describes it."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.core.errors import WorkbenchError
from workbench.core.files import is_project
from workbench.core.steps import finish
from workbench.corpus.analysis import Kind
from workbench.corpus.sentence import MAX_WORDS, Annotation, Sentence
from workbench.corpus.spans import LabelledSpan, check_spans, main_subject
from workbench.evaluation.testing import score_sheet
from workbench.formats import read_sentences, read_text, refuse_loss
from workbench.formats.inputs import Choices, Input
from workbench.formats.records import Problem
from workbench.languages import get_language
from workbench.models.checks import foreign_summary
from workbench.models.explanation import Contest, contest, ranked_parses
from workbench.models.model import Alternative, Level, Model
from workbench.models.one_label import as_subject
from workbench.models.parse import Parse
from workbench.models.reasons import Reason, reasons
from workbench.models.settings import Net, Settings, SpanChoice
from workbench.services.in_use import model_in_use
from workbench.services.language import require_language
from workbench.services.training import TrainingData
from workbench.store import base_models, model_file
from workbench.store.project import Project

if TYPE_CHECKING:
    from workbench.features.study.coding.scripting import Coding

__all__ = [
    "Annotation",
    "Kind",
    "LabelledSpan",
    "Parse",
    "Parser",
    "Sentence",
    "add_language",
    "check",
    "coding",
    "list_languages",
    "list_treebanks",
    "load",
    "read",
    "regress",
    "remove_language",
    "search",
    "split_again",
    "train",
]

FilePath = str | PathLike[str]


class Parser:
    """A trained model, from `load` or `train`. Threads may share it."""

    def __init__(self, model: Model) -> None:
        self._model = model

    @property
    def language(self) -> str:
        """A BCP 47 code."""
        return self._model.lexicon.language.code

    @property
    def labels(self) -> tuple[str, ...]:
        """Those that `spans="all"` finds."""
        return self._model.labels

    @property
    def relations(self) -> tuple[str, ...]:
        """Those that `trees=True` gives, the commonest first. A model without trees has none."""
        return self._model.relations

    def parse(self, text: str, *, spans: str = "main", trees: bool = False) -> list[Parse]:
        """Split running text into sentences and words, and parse each sentence.

        With `spans="all"`, a parse's `spans` has every label, and not the main subject alone.
        With `trees`, it has those too, and each word's arc, lemma, UPOS and features.
        """
        if not text.strip():
            return []
        language = self._model.lexicon.language
        found = read_text(text, self._model.tagset, format="text", language=language)
        return self._parse([sentence.words for sentence in found], spans, trees)

    def parse_words(
        self, sentences: Iterable[Sequence[str]], *, spans: str = "main", trees: bool = False
    ) -> list[Parse]:
        """Parse sentences that are lists of words already."""
        return self._parse(list(map(_checked, sentences)), spans, trees)

    def _parse(self, sentences: Sequence[Sequence[str]], spans: str, trees: bool) -> list[Parse]:
        if spans not in list(SpanChoice):
            raise WorkbenchError(f"spans is “main” or “all”, not “{spans}”")
        if trees:
            self._model.require_trees()
        until = Level.TREES if trees else Level.needed_for(spans == SpanChoice.ALL)
        parses = self._model.parse(sentences, until=until)
        if until is Level.MAIN_SUBJECT:  # A model of one label marks it in the subject's place.
            parses = list(map(as_subject, parses))
        if warning := foreign_summary(sum(parse.foreign for parse in parses), len(parses)):
            warnings.warn(warning, stacklevel=3)
        return parses

    def alternatives(self, words: Sequence[str]) -> list[Parse]:
        """Up to nine placements of the subject, the best first."""
        return list(map(as_subject, ranked_parses(self._model, _checked(words))))

    def explain(self, parse: Parse, rival: Parse) -> dict[str, float]:
        """Each input that the two do not share. The values add up to their difference in Γ."""
        return dict(self._contest(parse, rival).differences)

    def reasons(self, parse: Parse, rival: Parse) -> list[Reason]:
        """Up to four plain reasons for `parse` or, with a value below 0, for `rival`."""
        return reasons(self._contest(parse, rival))

    def _contest(self, parse: Parse, rival: Parse) -> Contest:
        """Γ belongs to the tags and the leading span, so any other spans are left out."""
        if parse.words != rival.words:
            raise WorkbenchError("the two parses are of different sentences")
        ours, theirs = (
            replace(own, spans=main_subject(own.subject, own.head), span_confidences=())
            for own in (as_subject(parse), as_subject(rival))
        )
        return contest(self._model, ours, theirs)

    def span_alternatives(
        self, parse: Parse, span: LabelledSpan
    ) -> list[tuple[LabelledSpan | None, float]]:
        """Up to nine pairs of a span that could stand in this one's place, and its probability."""
        check_spans((span,), len(parse.words))
        rivals = self._model.alternatives(parse, span)
        if span.is_main_subject:
            rivals = [Alternative.of(as_subject(rival.parse)) for rival in rivals]
        return [(rival.span, rival.probability) for rival in rivals]

    def explain_span(
        self, parse: Parse, span: LabelledSpan, rival: LabelledSpan | None = None
    ) -> dict[str, float]:
        """The weights that speak for `span` against `rival`, or against having no such span."""
        for each in (span, rival or span):
            check_spans((each,), len(parse.words))
        winner = parse.exchanging(rival, span)
        return dict(contest(self._model, winner, winner.exchanging(span, rival)).differences)

    def evaluate(
        self, sentences: Iterable[Sentence], *, given_tags: bool = False
    ) -> dict[str, float | None]:
        """`sentences`, and each measure in percent; `None` where no sentence applies."""
        sheet = finish(score_sheet(self._model, sentences, given_tags))
        return {"sentences": len(sheet.in_scope), **sheet.measures}

    def save(self, path: FilePath) -> None:
        model_file.save_model(self._model, Path(path))


def load(path: FilePath | None = None, *, language: str | None = None) -> Parser:
    """A model file, a project's model in use or, with no path, the `language`'s or English's."""
    if path is not None and is_project(Path(path)):
        with Project(path, writable=False) as project:
            require_language(project, language)
            return Parser(model_in_use(project))
    return Parser(base_models.chosen_model(None if path is None else Path(path), language))


def read(
    path: FilePath,
    *,
    language: str | None = None,
    text_in: str = "",
    sheet: str = "",
    lines: str = "",
    encoding: str = "",
) -> list[Sentence]:
    """The sentences of a project, or of a file or folder in any format that `import` reads.

    The options give a file's language, and settle an ambiguous one, as those of `import` do.
    """
    if not is_project(Path(path)):
        choices, found = Choices(text_in, sheet, lines, encoding), get_language(language or "en")
        found = base_models.base_language(found)
        return read_sentences(Path(path), None, _warn_or_refuse, choices, found)
    with Project(path, writable=False) as project:
        require_language(project, language)
        return list(project.sentences)


def train(
    corpus: FilePath | Iterable[Sentence],
    *,
    start: "Parser | FilePath | None" = None,
    net: str | None = None,
    tuples: str = "both",
    threshold: float = Settings.threshold,
    given_tags: bool = False,
    seed: int = 0,
    spans: str = "main",
    trees: bool = False,
    label: str = "",
    language: str | None = None,
) -> Parser:
    """A project brings its tagset, lexicon edits and rules. Other corpora get their `language`'s.

    `start` is the model to go on from: a parser, a model file or a language such as "english".
    Other corpora than projects then get its tagset and rules.
    """
    if not isinstance(start, Parser | None):
        start = Parser(base_models.named_model(start))
    base = None if start is None else start._model
    chosen = {"tuples": tuples, "threshold": threshold, "seed": seed, "spans": spans}
    chosen |= {"trees": trees, "given_tags": given_tags, "label": label}
    try:
        settings = Settings.from_dict(chosen)
        asked = None if net is None else Net(net)
    except ValueError as error:
        raise WorkbenchError(str(error)) from error
    if isinstance(corpus, str | PathLike) and is_project(Path(corpus)):
        with Project(corpus, writable=False) as project:
            require_language(project, language)
            data = TrainingData.of_project(project, base)
    else:
        code = language or (base.lexicon.language.code if base else "en")
        sentences = read(corpus, language=code) if isinstance(corpus, str | PathLike) else corpus
        data = TrainingData.of_sentences(sentences, get_language(code), base)
    return Parser(finish(data.train(replace(settings, net=data.net(asked, Net.STRUCTURED)))))


def add_language(
    code: str, treebank: FilePath | Iterable[FilePath] = (), *, download: str = ""
) -> dict[str, Any]:
    """Learn a language, keep its model for every project, and return its entry in `list_languages`.

    It learns from the `treebank`'s files, folder or archive. Given none, it downloads the treebank
    named in `download`, or else the one that is recommended.
    """
    from workbench.features.languages import adding, report

    paths = [Path(treebank)] if isinstance(treebank, str | PathLike) else list(map(Path, treebank))
    source = adding.source_for(code, paths, download)
    return report.model_record(finish(adding.add_language(code, source)))


def list_languages() -> list[dict[str, Any]]:
    """The languages that have a model, each with its treebank, credit, licence and scores."""
    from workbench.features.languages.report import model_record

    return list(map(model_record, base_models.base_models()))


def list_treebanks(code: str) -> list[dict[str, Any]]:
    """Those that `add_language` can download, the recommended one first."""
    from workbench.languages.catalogue import treebanks_of

    return [
        {"name": t.name, "words": t.words, "genres": list(t.genres), "licence": t.licence}
        for t in treebanks_of(get_language(code).code)
    ]


def remove_language(code: str) -> None:
    base_models.remove_base_model(code)


def split_again(project: FilePath) -> int:
    """Back the project up, and split its unchecked text again. Returns how many sentences went."""
    from workbench.features.languages.resplitting import split_after_backup

    with Project(project) as opened:
        return finish(split_after_backup(opened)).before


def search(
    project: FilePath,
    query: str,
    *,
    count_by: str | None = None,
    cross_by: str | None = None,
    variables: Mapping[str, str] | None = None,
    subcorpus: str | None = None,
) -> list[dict[str, Any]]:
    """The records of `hypertag search --format jsonl`: one for each hit, or for each value.

    `variables` has the expression of each further variable under its name.
    """
    from workbench.features.study import exports, hits, summary
    from workbench.features.study.coding.sifting import sift
    from workbench.features.study.statistics import counts, cross_table
    from workbench.features.study.variables import defining

    if cross_by is not None and count_by is None:
        raise WorkbenchError("cross_by needs count_by")
    with Project.for_searching(project) as opened:
        found = finish(hits.search_project(opened, query, subcorpus))
        found = sift(opened, found).kept
        found = counts.countable(
            defining.with_variables(found, variables or {}), count_by, cross_by
        )
        if lacking := summary.why_analyse(opened, found):
            advice = "; analyse the project first" if summary.analysing_helps(found) else ""
            warnings.warn(lacking + advice, stacklevel=2)
        if count_by is not None:
            return list(
                cross_table.count(found, counts.CountSettings(count_by, cross_by)).records()
            )
        return list(exports.line_records(opened, found))


def coding(
    project: FilePath,
    *,
    study: str | None = None,
    query: str | None = None,
    thin: int = 0,
    seed: int = 1,
) -> "Coding":
    """The commands of `hypertag codes`, for a saved study or a query."""
    from workbench.features.study.coding.scripting import Coding

    return Coding(Path(project), study, query, thin, seed)


def regress(
    table: FilePath, formula: str, *, sheet: str = "", encoding: str = ""
) -> dict[str, Any]:
    """The record of `hypertag regress --format json`: a model fitted to a table's columns."""
    from workbench.features.study.regression import tables, views

    source = Input(str(table), Path(table), choices=Choices(sheet=sheet, encoding=encoding))
    record = views.as_record(*finish(tables.regress(source, formula)))
    for warning in record["warnings"]:
        warnings.warn(warning, stacklevel=2)
    return record


def check(project: FilePath, *, limit: int | None = None) -> list[dict[str, Any]]:
    """The records of `hypertag check --format jsonl`: the likeliest annotation errors first."""
    from workbench.features.annotate.checking.finding import check_project

    if limit is not None and limit < 1:
        raise WorkbenchError(f"the limit is 1 or more, not {limit}")
    with Project(project, writable=False) as opened:
        return [suspect.record() for suspect in finish(check_project(opened))[:limit]]


def _checked(words: Sequence[str]) -> tuple[str, ...]:
    if isinstance(words, str):
        raise WorkbenchError("a sentence here is a list of words; `parse` takes running text")
    # `Sentence` gives the refusals, but making one for every list would slow a long text.
    own = tuple(words)
    return own if 0 < len(own) <= MAX_WORDS else Sentence(own).words


def _warn_or_refuse(problem: Problem) -> None:
    """A sentence that cannot be read is an error, and anything that was guessed is a warning."""
    refuse_loss(problem)
    warnings.warn(str(problem), stacklevel=2)
