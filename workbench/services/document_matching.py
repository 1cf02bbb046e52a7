"""Which of a project's documents an imported sentence belongs to.

Different files are different documents, even if they have one name. A file that was imported before
is known by its path or, once it has been moved, by its sentences.
"""

import itertools
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from workbench.corpus.folding import fold
from workbench.corpus.sentence import Metadata
from workbench.formats.fields import as_stored
from workbench.formats.inputs import FOLDER, Input, encodable, is_folder_field
from workbench.formats.reading import Warn
from workbench.formats.records import Problem
from workbench.store.appending import PackedSentence
from workbench.store.project import Project

COMPARED = 2_000
"""How many of a document's first sentences are compared."""

_BEYOND_CHANCE = 5  # Different texts, such as answers to one question, may share fewer sentences.
_NEARLY_ALL = 0.8
_NUMBER = re.compile(r" \(\d+\)$")


class DocumentMatcher:
    """It serves one import. `wordings` has a hash for each sentence of each stored document."""

    def __init__(
        self,
        project: Project,
        wordings: Mapping[str, Sequence[int]],
        warn: Warn,
    ) -> None:
        self.renamed: list[str] = []  # the names that were given in place of one that was taken
        self.source_paths: dict[str, str] = {}  # of the documents that the import reads
        self.gained_fields: dict[str, Metadata] = {}  # of stored documents that had no folder
        self._wordings, self._warn = wordings, warn
        self._folder = project.path.absolute().parent
        self._stored_paths = project.documents.source_paths()
        self._stored_fields = project.documents.metadata(self._stored_paths)
        # For each folder whose files have the field `folder`: how many such fields they have.
        self._folder_depths = {
            Path(self._stored_paths[name]).parent: sum(map(is_folder_field, fields))
            for name, fields in self._stored_fields.items()
            if FOLDER in fields
        }
        self._namesakes = defaultdict[str, list[str]](list)
        for name in wordings:
            self._namesakes[_bare(name)].append(name)
        self._taken = set(map(as_stored, wordings))
        self._claimed = set[str]()
        self._names: dict[tuple[str, str], str] = {}  # by the file and the name that it gives
        self._fields: dict[str, dict[str, str]] = {}
        self._warned = set[tuple[str, str]]()

    def place(
        self, source: Input, sentence: PackedSentence, wordings: Sequence[int]
    ) -> PackedSentence:
        """The sentence in its document. `wordings` are those of the file's document, so far.

        A document keeps the first value of a field. Where a file gives a new document a second
        value, that one becomes the sentence's own.
        """
        if (name := self._names.get(key := (source.name, sentence.document))) is None:
            name = self._names[key] = self._name(source, as_stored(sentence.document), wordings)
            self._give_folders(name, source, sentence)
        stored, fields = self._stored_fields.get(name, {}), self._fields[name]
        own = {}
        for field, value in sentence.document_metadata.items():
            if fields.setdefault(field, value) == value:
                continue
            if field not in stored:
                own[field] = value
            elif (name, field) not in self._warned and field not in source.folder_fields:
                self._warned.add((name, field))
                message = f"“{name}” keeps its {field} “{stored[field]}”, though the file says "
                self._warn(Problem(source.name, 0, f"{message}“{value}”; change it in Study"))
        metadata: Metadata = {**own, **sentence.metadata} if own else sentence.metadata
        if name == sentence.document and not own and not fields:
            return sentence
        return sentence._replace(document=name, metadata=metadata, document_metadata=fields)

    def _name(self, source: Input, given: str, wordings: Sequence[int]) -> str:
        path, new = self._path(source), set(wordings)
        # A document that its file names, as an export does, can come back in any file.
        travels = not source.path or not given.startswith(as_stored(source.document))
        namesakes = sorted(
            self._namesakes.get(_bare(given), ()),
            key=lambda name: (self._stored_paths.get(name) != path, name != given),
        )
        for name in namesakes:
            is_free = travels or name not in self._claimed
            if is_free and self._is_same(name, source, new, travels):
                break
        else:
            name = next(
                each
                for each in _names(given, source)
                # A deleted document leaves its fields behind, which another file must not get.
                if each not in self._taken and (self._stored_paths.get(each) or path) == path
            )
            if name != given:
                self.renamed.append(name)
        self._taken.add(name)
        self._claimed.add(name)
        self._fields.setdefault(name, dict(self._stored_fields.get(name, {})))
        if not (travels and name in self._wordings):
            self.source_paths.setdefault(name, path)
        return name

    def _give_folders(self, name: str, source: Input, first: PackedSentence) -> None:
        """Give a document its file's folders, whether the file came alone or with its folder."""
        if FOLDER in self._fields[name] or self.source_paths.get(name) != self._path(source):
            return
        has_folder = FOLDER in first.metadata or FOLDER in first.document_metadata
        if name in self._wordings:  # Its sentences may all be skipped, and would bring no field.
            if source.folders:
                self.gained_fields[name] = {**source.folder_fields, **self._fields[name]}
        elif source.path and self._folder_depths and not has_folder:
            depth = self._folder_depths.get(Path(self._path(source)).parent, 1)
            folders = Path(source.name).resolve().parts[1:-1][-depth:]
            self._fields[name] |= replace(source, folders=folders).folder_fields

    def _is_same(self, name: str, source: Input, new: set[int], travels: bool) -> bool:
        old, old_path = set(self._wordings[name]), self._stored_paths.get(name, "")
        path = self._path(source)
        shared, fewer = len(old & new), min(len(old), len(new))
        if path and path == old_path:  # It may have been edited, but not replaced by another text.
            return 2 * shared > fewer
        if shared < _NEARLY_ALL * fewer:
            return False
        if travels:
            return True
        if self._exists(old_path):  # This is another file, as when two speakers read one text.
            return False
        in_same_folder = not old_path or Path(old_path).parent.name == Path(path).parent.name
        return shared >= _BEYOND_CHANCE or (in_same_folder and old <= new)

    def _path(self, source: Input) -> str:
        """From the project's folder, so that it holds when both are moved or given away."""
        if source.path is None:
            return ""
        try:
            return encodable(Path(os.path.relpath(source.name, self._folder)).as_posix())
        except ValueError:  # On Windows, it may be on another drive.
            return encodable(Path(source.name).absolute().as_posix())

    def _exists(self, path: str) -> bool:
        """Whether the file, or the archive that held it, is still there."""
        whole = self._folder / path
        return bool(path) and any(map(os.path.isfile, (whole, *whole.parents)))


def _bare(name: str) -> str:
    """A document's name without letter case, or the folder or number that `_names` adds."""
    return fold(_NUMBER.sub("", as_stored(name)).rpartition("/")[2])


def _names(given: str, source: Input) -> Iterator[str]:
    """The given name, then that name after the file's folder, then with a number."""
    yield given
    if source.path and "/" not in given:
        path = Path(source.name).resolve()
        is_files = given.startswith(as_stored(source.document))
        places = [path.parent.name] if is_files else [path.stem, f"{path.parent.name}/{path.stem}"]
        yield from (as_stored(encodable(f"{place}/{given}")) for place in places if place)
    yield from (f"{given} ({number})" for number in itertools.count(2))
