"""Bringing files into a project: a preview of what they hold, and the import itself."""

import itertools
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps
from workbench.core.wording import some_of
from workbench.corpus.analysis import Kind
from workbench.corpus.combining import combined, contradict
from workbench.corpus.projection import projected
from workbench.corpus.sentence import Annotation, Sentence
from workbench.formats.context import MADE_BY, UNANNOTATED
from workbench.formats.fields import as_stored
from workbench.formats.inputs import PERSON, Input, in_language
from workbench.formats.reading import as_problem, batches, require_empty_treebank
from workbench.formats.records import Guess, Problem
from workbench.formats.registry import FORMATS
from workbench.formats.span_fields import has_spans
from workbench.languages import get_language
from workbench.services.attaching import NEIGHBOURS, SentenceFinder, Unattached, wording_of
from workbench.services.document_matching import COMPARED, DocumentMatcher
from workbench.services.language import project_language
from workbench.store.changes import Topic
from workbench.store.imported_parses import ImportedParses
from workbench.store.project import Project
from workbench.store.schema import OWN

ALL = "all"
IMPORTED, REPEATED = "imported before", "other duplicates"
COMPLETED = "gain spans"
"""Imported before, but the file has labels that the project's copies were not checked for."""
ATTACHED, SPLIT_OTHERWISE = "gain a parse", "cut into other sentences"
"""A parser's analyses of text that the project has: as these very sentences, or not."""

EXAMPLES = 500
"""How many sentences of each group a report keeps."""

LISTED_PROBLEMS = 5_000
_LISTED_CHOICES = 200
_LONGEST_NAME = 60


class Duplicates(StrEnum):
    """Which sentences are left out because their words have been seen."""

    IMPORTED = "imported"  # The project has them in the same document, and they add nothing.
    ALL = "all"
    NONE = "none"

    @property
    def groups(self) -> tuple[str, ...]:
        known = IMPORTED, COMPLETED, ATTACHED, SPLIT_OTHERWISE
        return {"imported": known, "all": (*known, REPEATED), "none": ()}[self]


@dataclass
class FileReport:
    source: Input
    format: str = ""  # its title; none if the file could not be opened
    sentences: int = 0
    problems: int = 0
    refused: bool = False


@dataclass
class Report:
    """A sentence is counted in `ALL`, under its kind, and among the duplicates if it is one."""

    files: list[FileReport] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    examples: dict[str, list[Sentence]] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    lost: int = 0
    makers: Counter[str] = field(default_factory=Counter)  # of the analyses: parsers, or `PERSON`
    other_words: int = 0  # the attached sentences that their parser split into other words
    renamed: list[str] = field(default_factory=list)  # documents whose own name was taken
    fields: dict[str, str] = field(default_factory=dict)  # a value of each of the first ones
    guesses: dict[str, Guess] = field(default_factory=dict)  # by the choice that overrules each
    unmapped: Counter[str] = field(default_factory=Counter)
    first_use: dict[str, Problem] = field(default_factory=dict)  # of each unmapped tag

    @property
    def problem_count(self) -> int:
        return sum(file.problems for file in self.files)

    @property
    def groups(self) -> list[str]:
        """The groups that have sentences, in the order in which they are shown."""
        order = (ALL, *(kind.value for kind in Kind), UNANNOTATED, *Duplicates.ALL.groups)
        return [group for group in order if self.counts[group]]

    @property
    def renaming(self) -> str:
        """What to tell the user of `renamed`, if anything."""
        return f"Named apart from other documents: {some_of(self.renamed)}" if self.renamed else ""

    @property
    def parsers(self) -> list[str]:
        return [maker for maker in self.makers if maker != PERSON]

    def to_attach(self, duplicates: Duplicates) -> int:
        return self.counts[ATTACHED] if ATTACHED in duplicates.groups else 0

    def to_add(self, duplicates: Duplicates) -> int:
        return self.counts[ALL] - sum(self.counts[group] for group in duplicates.groups)

    def to_complete(self, duplicates: Duplicates) -> int:
        return self.counts[COMPLETED] if COMPLETED in duplicates.groups else 0

    def count(self, sentence: Sentence, duplicate: str) -> None:
        self.files[-1].sentences += 1
        if len(self.fields) < _LISTED_CHOICES:
            self.fields.update(sentence.metadata)
            self.fields.update(sentence.document_metadata)
        kind = sentence.annotation.kind.value if sentence.annotation else UNANNOTATED
        for group in filter(None, (ALL, kind, duplicate)):
            self.counts[group] += 1
            if self.counts[group] <= EXAMPLES:
                self.examples.setdefault(group, []).append(sentence)

    def note_guess(self, guess: Guess) -> None:
        """The first file's guess is kept, with what any file offers in its place."""
        first = self.guesses.get(guess.choice, guess)
        possible = tuple(dict.fromkeys(first.possible + guess.possible))
        self.guesses[guess.choice] = replace(first, possible=possible[:_LISTED_CHOICES])

    def note(self, problem: Problem) -> None:
        if problem.tag:
            if problem.tag in self.unmapped or len(self.unmapped) < LISTED_PROBLEMS:
                self.unmapped[problem.tag] += 1
                self.first_use.setdefault(problem.tag, problem)
            return
        self.files[-1].problems += 1
        self.lost += problem.lost
        if len(self.problems) < LISTED_PROBLEMS:
            self.problems.append(problem)


class _Given(NamedTuple):
    file: Input  # the source itself, or a member of that archive
    sentence: Sentence
    maker: str  # of its analysis


class _Read(NamedTuple):
    sentence: Sentence
    group: str  # among the duplicates, if it is one
    maker: str
    attached: Sentence | None  # the project's sentence, with the parser's analysis


class Import:
    """A preview or an import of the inputs, which are streamed and never all in memory."""

    def __init__(self, project: Project, inputs: Sequence[Input]) -> None:
        self.report = Report()
        self.added: range | None = None  # the new sentences' ids, once they are committed
        self._project, self._inputs = project, inputs
        self._words: set[int] = set()
        self._finder = SentenceFinder(project)
        self._ids: dict[int, list[int]] = {}  # of the project's sentences, by identity
        self._met = Counter[int]()  # how often the present file has had each identity
        self._completions: dict[int, Annotation] = {}  # the files' analyses, by the id they add to

    def preview(self) -> Steps[Report]:
        """A file that cannot be read is reported, and stops nothing."""
        documents = yield from self._index_project()
        for source in self._inputs:
            try:
                for count, _ in enumerate(self._read(source, documents)):
                    if count % 500 == 0:
                        yield Progress(f"Read {self.report.counts[ALL]:,} sentences")
            except WorkbenchError as error:
                self.report.note(as_problem(source, error))
                self.report.files[-1].refused = True
        return self.report

    def run(self, duplicates: Duplicates = Duplicates.IMPORTED) -> Steps[Report]:
        """Add every sentence that can be read or, on an error or a stop, none."""
        documents = yield from self._index_project()
        read = (each for source in self._inputs for each in self._read(source, documents))
        with ImportedParses.gathering(self._project) as parses:
            new = _new_sentences(read, duplicates.groups, parses)
            self.added = yield from self._project.sentences.add(
                new, "Import", documents.source_paths
            )
            parses.store(self.added)
        if documents.gained_fields:
            self._project.documents.update(documents.gained_fields, "Import folders")
        if self.report.to_complete(duplicates):
            self._complete()
        if not self.report.counts[ALL]:
            self.report.note(require_empty_treebank(self._inputs, self.report.problems))
        return self.report

    def _index_project(self) -> Steps[DocumentMatcher]:
        """Learns which sentences the project has, and how its checked ones are split."""
        self._inputs = in_language(self._inputs, (yield from project_language(self._project)))
        sentences, wordings = self._project.sentences, defaultdict[str, list[int]](list)
        for count, sentence in enumerate(sentences.each(sentences.catalogue.ids.tolist())):
            self._words.add(hash(wording := wording_of(sentence)))
            self._finder.note(sentence.id or 0, wording)
            wordings[sentence.document].append(hash(wording))
            for identity in _identities(wording, sentence):
                self._ids.setdefault(identity, []).append(sentence.id or 0)
            if count % 2_000 == 0:
                yield Progress("Looking through the project", count, len(sentences))
        documents = DocumentMatcher(self._project, dict(wordings), self.report.note)
        self.report.renamed = documents.renamed
        return documents

    def _read(self, source: Input, documents: DocumentMatcher) -> Iterator[_Read]:
        """Each sentence in its document, with what the project has of it."""
        is_english = get_language(self._project.language).is_english
        for file, read in itertools.groupby(self._sentences(source), key=lambda each: each[0]):
            self._met.clear()
            for (_, given, maker), wording, wordings, place in _looking_ahead(read):
                given, group, attached = given if is_english else _in_any_order(given), "", None
                if maker != PERSON:
                    around = wordings[max(place - NEIGHBOURS, 0) : place + NEIGHBOURS + 1]
                    group, attached = self._attach(given, self._finder.find(maker, wording, around))
                sentence = given if group else documents.place(file, given, wordings)
                if not group:
                    bare = sentence if maker == PERSON else replace(sentence, annotation=None)
                    group = self._known_as(bare, _identities(wording, bare)[-1])
                if not group and hash(wording) in self._words:
                    group = REPEATED
                self._words.add(hash(wording))
                self.report.count(sentence, group)
                if sentence.annotation:
                    self.report.makers[maker] += 1
                yield _Read(sentence, group, maker, attached)

    def _attach(self, given: Sentence, found: int | Unattached) -> tuple[str, Sentence | None]:
        """The group of a parser's sentence, and the project's sentence with that analysis."""
        if isinstance(found, Unattached):
            return SPLIT_OTHERWISE if found is Unattached.SPLIT_OTHERWISE else "", None
        own, analysis = self._project.sentences[found], given.annotation
        if analysis and own.words != given.words:
            analysis = projected(analysis, given, own)
            self.report.other_words += 1
        return ATTACHED, replace(own, annotation=analysis)

    def _sentences(self, source: Input) -> Iterator[_Given]:
        summary, titles, file, maker = FileReport(source), dict[str, None](), source, PERSON
        self.report.files.append(summary)

        def detected(member: Input, format: str) -> None:
            nonlocal file, maker
            file, maker, titles[FORMATS[format].title] = member, PERSON, None
            summary.format = ", ".join(titles)

        for batch in batches(source, self._project.tagset, detected):
            for item in batch():
                if isinstance(item, Problem):
                    self.report.note(item)
                elif isinstance(item, Guess) and item.choice == MADE_BY:
                    maker = item.taken
                elif isinstance(item, Guess):
                    self.report.note_guess(item)
                else:
                    said = source.choices.made_by or maker
                    yield _Given(file, item, said if item.annotation else PERSON)

    def _known_as(self, sentence: Sentence, identity: int) -> str:
        """`IMPORTED` or `COMPLETED` if the project has the sentence, or else nothing."""
        ids, given = self._ids.get(identity, []), sentence.annotation
        if not ids:
            return ""
        self._met[identity] += 1
        if self._met[identity] > len(ids):  # The file has gained another “Yes.”
            return ""
        if given is None or not has_spans(given):
            return IMPORTED
        for number in sorted(ids, key=self._completions.__contains__):  # A sentence may recur.
            own = self._project.sentences[number].annotation
            if own and not contradict(own, given):
                if combined(own, given) == own:
                    return IMPORTED
                self._completions[number] = given
                return COMPLETED
        return ""

    def _complete(self) -> None:
        sentences, topics = self._project.sentences, (Topic.ANNOTATIONS, Topic.LABELS)
        with self._project.history.edit("Import spans", *topics, bulky=True):
            completed = [
                (each.id, combined(own, self._completions[each.id]))
                for each in sentences.each(list(self._completions))
                if each.id
                and (own := each.annotation)
                and not contradict(own, self._completions[each.id])
            ]
            sentences.store_annotations(OWN, completed)


def parser_name(typed: str) -> str:
    if (name := as_stored(typed)) in ("", PERSON) or len(name) > _LONGEST_NAME:
        raise WorkbenchError(f"give the parser a name of 1 to {_LONGEST_NAME} characters")
    return name


def _new_sentences(
    read: Iterable[_Read], unwanted: Sequence[str], parses: ImportedParses
) -> Iterator[Sentence]:
    """The sentences to add. A parser's analyses go to `parses`, and never into an annotation."""
    count = 0
    for sentence, group, maker, attached in read:
        if group not in unwanted:
            count += 1
            if maker != PERSON and sentence.annotation:
                parses.add(maker, -count, sentence.words, sentence.annotation)
                # Its lines in the file hold more of the parser's analysis, and would be exported.
                sentence = replace(sentence, annotation=None, source=None)
            yield sentence
        elif attached and attached.id and attached.annotation:
            parses.add(maker, attached.id, attached.words, attached.annotation)


def _looking_ahead(read: Iterable[_Given]) -> Iterator[tuple[_Given, str, list[int], int]]:
    """Each one's wording, its document's wordings as hashes, and its place among those.

    The hashes are read `COMPARED` ahead.
    """
    waiting = deque[tuple[_Given, str, list[int], int]]()
    hashes = defaultdict[str, list[int]](list)
    for given in read:
        own = hashes[given.sentence.document]
        own.append(hash(wording := wording_of(given.sentence)))
        waiting.append((given, wording, own, len(own) - 1))
        if len(waiting) > COMPARED:
            yield waiting.popleft()
    yield from waiting


def _in_any_order(sentence: Sentence) -> Sentence:
    """Outside English, a verb before its subject is an ordinary order, and no inversion."""
    if sentence.annotation and sentence.annotation.kind is Kind.INVERTED:
        return replace(sentence, annotation=replace(sentence.annotation, kind=Kind.DECLARATIVE))
    return sentence


def _identities(wording: str, sentence: Sentence) -> list[int]:
    """Hashes of the bare sentence, then with its tags and main subject."""
    found = [hash((wording, sentence.document))]
    if analysis := sentence.annotation:
        marks = analysis.kind, analysis.tags, analysis.subject, analysis.head
        found.append(hash((sentence.words, sentence.document, marks)))
    return found
