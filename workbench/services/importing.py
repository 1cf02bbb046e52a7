"""Bringing files into a project: a preview of what they hold, and the import itself."""

import itertools
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from workbench.core.errors import WorkbenchError
from workbench.core.steps import Progress, Steps
from workbench.core.wording import some_of
from workbench.corpus.analysis import Kind
from workbench.corpus.combining import combined, contradict
from workbench.corpus.sentence import Annotation, Sentence
from workbench.corpus.tokens import tokens_of
from workbench.formats.context import UNANNOTATED
from workbench.formats.inputs import Input, in_language
from workbench.formats.reading import as_problem, batches, require_empty_treebank
from workbench.formats.records import Guess, Problem
from workbench.formats.registry import FORMATS
from workbench.formats.span_fields import has_spans
from workbench.languages import get_language
from workbench.services.document_matching import COMPARED, DocumentMatcher
from workbench.services.language import project_language
from workbench.store.changes import Topic
from workbench.store.project import Project
from workbench.store.schema import OWN

ALL = "all"
IMPORTED, REPEATED = "imported before", "other duplicates"
COMPLETED = "gain spans"
"""Imported before, but the file has labels that the project's copies were not checked for."""

EXAMPLES = 500
"""How many sentences of each group a report keeps."""

LISTED_PROBLEMS = 5_000
_LISTED_CHOICES = 200


class Duplicates(StrEnum):
    """Which sentences are left out because their words have been seen."""

    IMPORTED = "imported"  # The project has them in the same document, and they add nothing.
    ALL = "all"
    NONE = "none"

    @property
    def groups(self) -> tuple[str, ...]:
        known = IMPORTED, COMPLETED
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
        order = (ALL, *(kind.value for kind in Kind), UNANNOTATED, IMPORTED, COMPLETED, REPEATED)
        return [group for group in order if self.counts[group]]

    @property
    def renaming(self) -> str:
        """What to tell the user of `renamed`, if anything."""
        return f"Named apart from other documents: {some_of(self.renamed)}" if self.renamed else ""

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


class Import:
    """A preview or an import of the inputs, which are streamed and never all in memory."""

    def __init__(self, project: Project, inputs: Sequence[Input]) -> None:
        self.report = Report()
        self.added: range | None = None  # the new sentences' ids, once they are committed
        self._project, self._inputs = project, inputs
        self._words: set[int] = set()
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
        unwanted = duplicates.groups
        read = (pair for source in self._inputs for pair in self._read(source, documents))
        wanted = (sentence for sentence, duplicate in read if duplicate not in unwanted)
        self.added = yield from self._project.sentences.add(
            wanted, "Import", documents.source_paths
        )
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
            self._words.add(hash(wording := _wording(sentence)))
            wordings[sentence.document].append(hash(wording))
            for identity in _identities(wording, sentence):
                self._ids.setdefault(identity, []).append(sentence.id or 0)
            if count % 2_000 == 0:
                yield Progress("Looking through the project", count, len(sentences))
        documents = DocumentMatcher(self._project, dict(wordings), self.report.note)
        self.report.renamed = documents.renamed
        return documents

    def _read(self, source: Input, documents: DocumentMatcher) -> Iterator[tuple[Sentence, str]]:
        """Each sentence in its document, with its group of duplicates if it has one."""
        is_english = get_language(self._project.language).is_english
        for file, read in itertools.groupby(self._sentences(source), key=lambda pair: pair[0]):
            self._met.clear()
            for given, wording, wordings in _looking_ahead(sentence for _, sentence in read):
                sentence = documents.place(
                    file, given if is_english else _in_any_order(given), wordings
                )
                duplicate = self._known_as(sentence, _identities(wording, sentence)[-1])
                if not duplicate and hash(wording) in self._words:
                    duplicate = REPEATED
                self._words.add(hash(wording))
                self.report.count(sentence, duplicate)
                yield sentence, duplicate

    def _sentences(self, source: Input) -> Iterator[tuple[Input, Sentence]]:
        """Each sentence with its file, which is the source itself or a member of that archive."""
        summary, titles, file = FileReport(source), dict[str, None](), source
        self.report.files.append(summary)

        def detected(member: Input, format: str) -> None:
            nonlocal file
            file, titles[FORMATS[format].title] = member, None
            summary.format = ", ".join(titles)

        for batch in batches(source, self._project.tagset, detected):
            for item in batch():
                if isinstance(item, Problem):
                    self.report.note(item)
                elif isinstance(item, Guess):
                    self.report.note_guess(item)
                else:
                    yield file, item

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


def _looking_ahead(sentences: Iterable[Sentence]) -> Iterator[tuple[Sentence, str, list[int]]]:
    """Each sentence, its wording, and its document's wordings as hashes, read `COMPARED` ahead."""
    waiting, hashes = deque[tuple[Sentence, str, list[int]]](), defaultdict[str, list[int]](list)
    for sentence in sentences:
        hashes[sentence.document].append(hash(wording := _wording(sentence)))
        waiting.append((sentence, wording, hashes[sentence.document]))
        if len(waiting) > COMPARED:
            yield waiting.popleft()
    yield from waiting


def _in_any_order(sentence: Sentence) -> Sentence:
    """Outside English, a verb before its subject is an ordinary order, and no inversion."""
    if sentence.annotation and sentence.annotation.kind is Kind.INVERTED:
        return replace(sentence, annotation=replace(sentence.annotation, kind=Kind.DECLARATIVE))
    return sentence


def _wording(sentence: Sentence) -> str:
    """The sentence's characters without spaces, which stay the same however it is split."""
    is_plain = sentence.given_offsets is None
    return "".join(sentence.words if is_plain else (each.written for each in tokens_of(sentence)))


def _identities(wording: str, sentence: Sentence) -> list[int]:
    """Hashes of the bare sentence, then with its tags and main subject."""
    found = [hash((wording, sentence.document))]
    if analysis := sentence.annotation:
        marks = analysis.kind, analysis.tags, analysis.subject, analysis.head
        found.append(hash((sentence.words, sentence.document, marks)))
    return found
