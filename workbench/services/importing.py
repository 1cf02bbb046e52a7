"""Bringing files into a project: a preview of what they hold, and the import itself."""

import itertools
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple, NoReturn

from workbench.core.errors import WorkbenchError
from workbench.core.processes import usable_cores
from workbench.core.steps import Progress, Steps
from workbench.corpus.combining import combined, contradict
from workbench.corpus.projection import projected
from workbench.corpus.sentence import Annotation, Sentence
from workbench.formats.context import MADE_BY, UNNAMED_PARSER
from workbench.formats.fields import as_stored
from workbench.formats.inputs import PERSON, Input, in_language
from workbench.formats.reading import as_problem, require_empty_treebank
from workbench.formats.records import Problem
from workbench.formats.registry import FORMATS
from workbench.formats.span_fields import has_spans
from workbench.services.attaching import NEIGHBOURS, SentenceFinder, Unattached, wording_of
from workbench.services.document_matching import COMPARED, DocumentMatcher
from workbench.services.import_reading import Event, Incoming, Opened, marks_of, read_inputs
from workbench.services.import_report import (
    ALL,
    ATTACHED,
    COMPLETED,
    IMPORTED,
    REPEATED,
    SPLIT_OTHERWISE,
    Duplicates,
    FileReport,
    Report,
)
from workbench.services.language import project_language
from workbench.store.appending import NewSentences, PackedSentence
from workbench.store.changes import Topic
from workbench.store.imported_parses import ImportedParses
from workbench.store.project import Project
from workbench.store.schema import OWN
from workbench.store.sentences import CORPUS

_LONGEST_NAME = 60


class _Given(NamedTuple):
    file: Input  # the source itself, or a member of that archive
    incoming: Incoming
    maker: str  # of its analysis


class _Read(NamedTuple):
    sentence: PackedSentence
    group: str  # among the duplicates, if it is one
    maker: str
    attached: Sentence | None  # the project's sentence, with the parser's analysis


class _ParsedThroughout(Exception):
    """An export shows that a parser went over it only at its first unannotated sentence.

    The checked sentences before that have the parser's trees too, so it must be read again.
    """

    def __init__(self, source: Input) -> None:
        self.source = source


class Import:
    """A preview or an import of the inputs, which are streamed and never all in memory."""

    def __init__(self, project: Project, inputs: Sequence[Input], jobs: int | None = None) -> None:
        """`jobs` is how many cores read the inputs, by default all. It changes no result."""
        self.added: range | None = None  # the new sentences' ids, once they are committed
        self._project, self._jobs = project, jobs or usable_cores()
        self._begin(inputs)

    def _begin(self, inputs: Sequence[Input]) -> None:
        self.report, self._inputs = Report(), inputs
        self._words: set[int] = set()
        self._finder = SentenceFinder(self._project)
        self._ids: dict[int, list[int]] = {}  # of the project's sentences, by identity
        self._met = Counter[int]()  # how often the present file has had each identity
        self._completions: dict[int, Annotation] = {}  # the files' analyses, by the id they add to

    def preview(self) -> Steps[Report]:
        """A file that cannot be read is reported, and stops nothing."""
        return self._with_makers_known(self._preview)

    def run(self, duplicates: Duplicates = Duplicates.IMPORTED) -> Steps[Report]:
        """Add every sentence that can be read or, on an error or a stop, none."""
        return self._with_makers_known(lambda: self._run(duplicates))

    def _with_makers_known(self, work: Callable[[], Steps[Report]]) -> Steps[Report]:
        while True:
            try:
                return (yield from work())
            except _ParsedThroughout as found:
                source = found.source
                parsed = replace(source, choices=replace(source.choices, made_by=UNNAMED_PARSER))
                self._begin([parsed if each is source else each for each in self._inputs])

    def _preview(self) -> Steps[Report]:
        documents = yield from self._index_project()
        with closing(read_inputs(self._inputs, self._project.tagset, self._jobs)) as inputs:
            for source, events in inputs:
                try:
                    for count, _ in enumerate(self._read(source, events, documents)):
                        if count % 500 == 0:
                            yield Progress(f"Read {self.report.counts[ALL]:,} sentences")
                except WorkbenchError as error:
                    self.report.note(as_problem(source, error))
                    self.report.files[-1].refused = True
        return self.report

    def _run(self, duplicates: Duplicates) -> Steps[Report]:
        documents = yield from self._index_project()
        with (
            closing(read_inputs(self._inputs, self._project.tagset, self._jobs)) as inputs,
            ImportedParses.gathering(self._project) as parses,
            self._project.sentences.gathering() as new,
        ):
            read = (
                each for source, events in inputs for each in self._read(source, events, documents)
            )
            yield from new.gather(_new_sentences(read, duplicates.groups, parses))
            self.added = self._store(new, parses, documents, duplicates)
        if not self.report.counts[ALL]:
            self.report.note(require_empty_treebank(self._inputs, self.report.problems))
        return self.report

    def _store(
        self,
        new: NewSentences,
        parses: ImportedParses,
        documents: DocumentMatcher,
        duplicates: Duplicates,
    ) -> range:
        """One transaction, so that a kill cannot leave the sentences without their parses."""
        project, completes = self._project, bool(self.report.to_complete(duplicates))
        undoable = bool(new.count or documents.gained_fields or completes)
        topics, bulky = CORPUS if undoable else (), new.are_many or completes
        with project.history.edit("Import", *topics, Topic.PARSES, bulky=bulky, undoable=undoable):
            added = project.sentences.append(new, "Import", documents.source_paths)
            parses.store(added)
            project.documents.update(documents.gained_fields, "Import")
            if completes:
                self._complete()
        return added

    def _index_project(self) -> Steps[DocumentMatcher]:
        """Learns which sentences the project has, and how its checked ones are split."""
        self._inputs = in_language(self._inputs, (yield from project_language(self._project)))
        sentences, wordings = self._project.sentences, defaultdict[str, list[int]](list)
        for count, sentence in enumerate(sentences.each(ids := sentences.ids())):
            self._words.add(hash(wording := wording_of(sentence)))
            self._finder.note(sentence.id or 0, wording)
            wordings[sentence.document].append(hash(wording))
            for marks in {None, marks_of(sentence)}:
                identity = hash((wording, sentence.document, marks))
                self._ids.setdefault(identity, []).append(sentence.id or 0)
            if count % 2_000 == 0:
                yield Progress("Looking through the project", count, len(ids))
        documents = DocumentMatcher(self._project, dict(wordings), self.report.note)
        self.report.renamed = documents.renamed
        return documents

    def _read(
        self, source: Input, events: Iterator[Event], documents: DocumentMatcher
    ) -> Iterator[_Read]:
        """Each sentence in its document, with what the project has of it."""
        given = self._sentences(source, events)
        for file, read in itertools.groupby(given, key=lambda each: each.file):
            self._met.clear()
            for (_, (sentence, wording, marks), maker), wordings, place in _looking_ahead(read):
                group, attached = "", None
                if maker != PERSON:
                    around = wordings[max(place - NEIGHBOURS, 0) : place + NEIGHBOURS + 1]
                    found = self._finder.find(maker, wording, around)
                    group, attached = self._attach(sentence, found)
                if not group:
                    sentence = documents.place(file, sentence, wordings)
                    group = self._known_as(sentence, wording, marks if maker == PERSON else None)
                if not group and hash(wording) in self._words:
                    group = REPEATED
                self._words.add(hash(wording))
                self.report.count(sentence, group)
                if sentence.kind:
                    self.report.makers[maker] += 1
                yield _Read(sentence, group, maker, attached)

    def _attach(
        self, sentence: PackedSentence, found: int | Unattached
    ) -> tuple[str, Sentence | None]:
        """The group of a parser's sentence, and the project's sentence with that analysis."""
        if isinstance(found, Unattached):
            return SPLIT_OTHERWISE if found is Unattached.SPLIT_OTHERWISE else "", None
        own, given = self._project.sentences[found], sentence.unpacked()
        analysis = given.annotation
        if analysis and own.words != given.words:
            analysis = projected(analysis, given, own)
            self.report.other_words += 1
        return ATTACHED, replace(own, annotation=analysis)

    def _sentences(self, source: Input, events: Iterator[Event]) -> Iterator[_Given]:
        """The input's sentences. Its other events go into the report."""
        summary, titles, file, maker = FileReport(source), dict[str, None](), source, PERSON
        self.report.files.append(summary)
        has_checked = False
        for event in events:
            if isinstance(event, Incoming):
                said = source.choices.made_by or maker
                has_checked |= said == PERSON and bool(event.sentence.kind)
                yield _Given(file, event, said if event.sentence.kind else PERSON)
            elif isinstance(event, Opened):
                file, maker, titles[FORMATS[event.format].title] = event.file, PERSON, None
                summary.format, has_checked = ", ".join(titles), False
            elif isinstance(event, Problem):
                self.report.note(event)
            elif isinstance(event, WorkbenchError):
                raise event
            elif event.choice == MADE_BY:
                maker = event.taken
                if maker == UNNAMED_PARSER and has_checked and not source.choices.made_by:
                    self._read_again(source, file)
            else:
                self.report.note_guess(event)

    def _read_again(self, source: Input, file: Input) -> NoReturn:
        if any(each.is_piped for each in self._inputs) or file.name != source.name:
            raise WorkbenchError(
                f"{file.name}: a program has filled in the trees of this export; "
                "import it as a file of its own, or say who made them with --parsed or --checked"
            )
        raise _ParsedThroughout(source)

    def _known_as(self, sentence: PackedSentence, wording: str, marks: int | None) -> str:
        """`IMPORTED` or `COMPLETED` if the project has the sentence, or else nothing.

        Without `marks`, its annotation is not compared.
        """
        ids = self._ids.get(identity := hash((wording, sentence.document, marks)))
        if not ids:
            return ""
        self._met[identity] += 1
        if self._met[identity] > len(ids):  # The file has gained another “Yes.”
            return ""
        given = None if marks is None else sentence.unpacked().annotation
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
        sentences = self._project.sentences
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
) -> Iterator[PackedSentence]:
    """The sentences to add. A parser's analyses go to `parses`, and never into an annotation."""
    count = 0
    for sentence, group, maker, attached in read:
        if group not in unwanted:
            count += 1
            if maker != PERSON and (parsed := sentence.unpacked()).annotation:
                parses.add(maker, -count, parsed.words, parsed.annotation)
                sentence = sentence.without_analysis()
            yield sentence
        elif attached and attached.id and attached.annotation:
            parses.add(maker, attached.id, attached.words, attached.annotation)


def _looking_ahead(read: Iterable[_Given]) -> Iterator[tuple[_Given, list[int], int]]:
    """Each one, its document's wordings as hashes, and its place among those.

    The hashes are read `COMPARED` ahead.
    """
    waiting = deque[tuple[_Given, list[int], int]]()
    hashes = defaultdict[str, list[int]](list)
    for given in read:
        own = hashes[given.incoming.sentence.document]
        own.append(hash(given.incoming.wording))
        waiting.append((given, own, len(own) - 1))
        if len(waiting) > COMPARED:
            yield waiting.popleft()
    yield from waiting
