"""A project: one SQLite file in which each edit is committed as it is made."""

import contextlib
import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Self

from workbench.core.errors import WorkbenchError
from workbench.core.files import remove_abandoned_drafts
from workbench.corpus.folding import fold, lower_case
from workbench.corpus.tagset import Tagset
from workbench.grammar.rule_editing import RuleDecision
from workbench.grammar.rules import Rules
from workbench.languages import ENGLISH, get_language
from workbench.lexicon.lexicon import Lexicon, plain
from workbench.store.backups import keep_old_format
from workbench.store.base_models import base_lexicon, base_rules
from workbench.store.changes import Change, Topic
from workbench.store.checking import damage_in
from workbench.store.codes import Codes
from workbench.store.colleagues import Colleagues
from workbench.store.database import Database, create_file
from workbench.store.documents import Documents
from workbench.store.history import History
from workbench.store.index_folder import FIELDS, IndexFolder, Seal, seal_of
from workbench.store.labels import Labels
from workbench.store.migration import migrate
from workbench.store.parses import Parses
from workbench.store.runs import Runs, Stamp
from workbench.store.schema import VERSION
from workbench.store.sentences import Sentences
from workbench.store.values import Values


class Project:
    """Any thread may read and edit it. Only one program at a time has it open for writing.

    One that is not `writable` is a snapshot: it never shows an edit made after it was opened.
    A damaged project gives no snapshot, so that no result is made from it.
    """

    def __init__(self, source: str | PathLike[str] | Database, writable: bool = True) -> None:
        self.database = source if isinstance(source, Database) else _open(Path(source), writable)
        self.writable = writable
        try:
            if writable and self.database.version < VERSION:
                keep_old_format(self.database)
            migrate(self.database)  # A reader has a snapshot, so the file stays as it is.
            if not writable:  # An editor's project is checked when it is backed up.
                if self.is_checked and (damage := damage_in(self.database)):
                    raise self.database.damaged(damage)
                self.database.rows("PRAGMA query_only = ON")
            self.values = Values(self.database)
            self.history = History(self.database, writable)
            self.documents = Documents(self.database, self.history)
            self.labels = Labels(self.values, self.history)
            self.sentences = Sentences(
                self.database, self.history, self.values, self.documents, self.labels
            )
            self.colleagues = Colleagues(self.database, self.sentences)
            self.codes = Codes(self.database, self.values)
            self.parses = Parses(self.database, self.history, self.values)
            self.runs = Runs(self.database, self.history)
            self.rules.check(self.tagset)
            self.history.listeners.append(self._keep_deleted_text_out_of_index)
        except WorkbenchError:
            self.database.close()
            raise

    @classmethod
    def create(
        cls, path: str | PathLike[str], tagset: Tagset | None = None, language: str = ENGLISH.code
    ) -> Self:
        """A new project, with its language's tagset and rules unless it is given a tagset."""
        if Path(path).exists():
            raise WorkbenchError(f"{path}: it exists already; choose another name")
        found = get_language(language)
        tagset = tagset or found.tagset()
        rules = base_rules(tagset, found)
        values = {"tagset": tagset.to_dict(), "rules": rules.to_dict(), "language": found.code}
        create_file(Path(path), {name: json.dumps(value) for name, value in values.items()})
        return cls(path)

    @classmethod
    def for_searching(cls, path: str | PathLike[str]) -> Self:
        """A project that is not writable. It is a snapshot only if it has changed since a search.

        Otherwise its index holds the state that is searched, and it is not copied or checked again.
        """
        seal = seal_of(path := Path(path))
        if seal and IndexFolder(path).read(FIELDS, {"seal": seal}):
            return cls(Database(path, False, seal), writable=False)
        return cls(path, writable=False)

    @property
    def is_checked(self) -> bool:
        """Whether it is a snapshot, whose every row was found sound when it was opened."""
        return not self.writable and not self.database.is_known_sound

    @property
    def seal(self) -> Seal | None:
        """That of the file when it was opened, if it is only read and its format is the present."""
        return self.database.seal

    def close(self) -> None:
        self.history.listeners.clear()
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def path(self) -> Path:
        return self.database.path

    def find_at(self, path: Path) -> None:
        """Go on in the project's file, which has been moved there. Undo begins anew."""
        with self.database.lock:
            if not self.database.is_stored_in(path):
                raise WorkbenchError(f"{path}: that is not this project's file as it was left")
            self._move_to(path)

    def save_as(self, path: Path) -> None:
        """Go on in a copy. Undo begins anew."""
        if path.exists():
            raise WorkbenchError(f"{path}: it exists already; choose another name")
        with self.database.lock:
            self.database.copy_to(path)
            self._move_to(path)

    @property
    def language(self) -> str:
        """A BCP 47 code."""
        return str(self.values.get("language"))

    @property
    def tagset(self) -> Tagset:
        return self.values.tagset

    @property
    def rules(self) -> Rules:
        return self.values.decoded(
            "rules", lambda data: Rules.from_dict(data | {"language": self.language})
        )

    def set_rules(self, rules: Rules, label: str = "Edit rules") -> None:
        with self.history.edit(label, Topic.RULES):
            rules.check(self.tagset)
            self.values.put("rules", rules.to_dict())

    @property
    def verdicts(self) -> Mapping[tuple[str, ...], RuleDecision]:
        """The candidate prohibitions that the user has turned down or put off."""
        return self.values.decoded(
            "verdicts", lambda found: {tuple(t): RuleDecision(v) for t, v in found or ()}
        )

    def set_verdicts(self, verdicts: Mapping[tuple[str, ...], RuleDecision], label: str) -> None:
        with self.history.edit(label, Topic.REJECTIONS):
            self.values.put("verdicts", sorted(verdicts.items()))

    @property
    def lexicon_edits(self) -> Mapping[str, tuple[str, ...]]:
        """All the tags of each word, in lower case, that the user has edited."""
        return self.values.decoded(
            "lexicon", lambda found: {w: tuple(t) for w, t in (found or {}).items()}
        )

    def set_word_tags(self, word: str, tags: Iterable[str]) -> None:
        """No tags means that the word goes by its counts again."""
        self.set_lexicon_entries({word: tags}, "Edit lexicon")

    def set_lexicon_entries(self, entries: Mapping[str, Iterable[str]], label: str) -> None:
        """Each takes the place of the word's entry, in whatever case that was spelled."""
        with self.history.edit(label, Topic.LEXICON):
            code = self.language
            edits = {
                fold(plain(word), code): (lower_case(plain(word), code), [*dict.fromkeys(tags)])
                for word, tags in (*self.lexicon_edits.items(), *entries.items())
            }
            self.tagset.require(tag for _, tags in edits.values() for tag in tags)
            self.values.put("lexicon", {word: tags for word, tags in edits.values() if tags})

    def lexicon(self) -> Lexicon:
        """What training starts from: the base model's counts, in this tagset, and the edits."""
        with self.database.lock:
            tagset, edits = self.tagset, self.lexicon_edits
        return replace(base_lexicon(tagset, get_language(self.language)), edits=edits)

    @property
    def stamp(self) -> Stamp:
        rules = self.rules
        enabled = sorted(map(str, rules.enabled))
        parts = (
            self.values.get("corpus"),
            (enabled, repr(rules.limits), *map(repr, rules.word_lists)),
            (self.tagset.fine, self.tagset.classes),
            self.lexicon_edits,
        )
        texts = (json.dumps(part, sort_keys=True).encode() for part in parts)
        return Stamp(*(hashlib.sha256(text).hexdigest()[:16] for text in texts))

    @property
    def place(self) -> int | None:
        """The sentence that the annotator last showed."""
        number = self.values.get("place")
        return number if isinstance(number, int) else None

    def keep_place(self, number: int) -> None:
        if number != self.place:
            self.values.put("place", number)

    @property
    def parsing_run(self) -> int | None:
        """The run whose model is in use. `None` is the language's base model."""
        number = self.values.get("parsing run")
        return number if isinstance(number, int) and self.runs.get(number) else None

    @contextlib.contextmanager
    def snapshot(self) -> Iterator["Project"]:
        """The project as it is now, for a long read that must not mix two states.

        Edits go on meanwhile. It copies the file, so call it on a worker.
        """
        with self.database.lock:
            inside_edit = self.database.connection.in_transaction
        if inside_edit or not self.writable:  # Nobody else can change it.
            yield self
        else:
            with Project(self.database.snapshot(), writable=False) as snapshot:
                yield snapshot

    def _keep_deleted_text_out_of_index(self, change: Change) -> None:
        """An open Study still has the index mapped, and so reads only the changed chunks again."""
        if Topic.SENTENCES in change.topics and self.history.took_away("sentences", "words"):
            IndexFolder(self.path).empty()
        elif Topic.METADATA in change.topics:
            IndexFolder(self.path).discard(FIELDS)

    def _move_to(self, path: Path) -> None:
        self.database.move_to(path)
        self.history.begin()


def _open(path: Path, writable: bool) -> Database:
    if not path.is_file():
        cause = "it is a folder, not a project" if path.is_dir() else "no such project"
        raise WorkbenchError(f"{path}: {cause}")
    if writable:
        remove_abandoned_drafts(path.parent)
        return Database(path, writable)
    seal = seal_of(path)
    with contextlib.closing(Database(path, writable)) as database:
        # In one step, since SQLite starts again whenever another program commits between two.
        snapshot = database.snapshot(pages_at_once=-1)
    if snapshot.version == VERSION and seal == seal_of(path):
        snapshot.seal = seal
    return snapshot
