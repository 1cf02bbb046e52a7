"""The Tagset tab: add, edit, rename and merge tags, or bring in another tagset."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from workbench.core.errors import WorkbenchError
from workbench.core.files import atomic_write
from workbench.corpus.tagset import Tag, Tagset
from workbench.features.annotate import tagset_edits
from workbench.features.annotate.search import sentences_with_tag
from workbench.formats.inputs import Input
from workbench.formats.reading import Warn, lines_of
from workbench.languages import get_language
from workbench.reporting.figures import Column, Table
from workbench.store.changes import Topic
from workbench.ui.panel import Panel
from workbench.ui.session import Session
from workbench.ui.widgets.cards import Card
from workbench.ui.widgets.controls import (
    STRETCH,
    action,
    button,
    choice,
    chosen,
    column,
    confirmed,
    field,
    form,
    label,
    offer,
    row,
    split,
)
from workbench.ui.widgets.file_dialogs import ask_to_open, ask_to_save
from workbench.ui.widgets.table_view import TableView

_ABOUT_RENAMING = (
    "Renaming or merging updates annotations, rules and the lexicon, and marks older runs as out "
    "of date. Undo takes it back."
)
_KINDS = {"Tagsets": ".toml"}
_COLUMNS = (
    Column("Tag", strong=True),
    Column("Key"),
    Column("Description"),
    Column("Fine tags"),
    Column("Words", 0, "In this project's annotations."),
)


class TagsetPanel(Panel):
    watches = frozenset({Topic.TAGSET, Topic.ANNOTATIONS})

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._counter, self._editor = self.worker(), self.worker("Changing the tagset")
        self._finder = self.worker("Searching the corpus")
        self._counts = Counter[str]()
        self.table = TableView("Tags", wide_column=2)
        self.fields = {name: field("") for name in ("Name", "Key", "Description", "Classes")}
        self.fields["Key"].setMaxLength(1)
        self.target = choice("Merge into", {})
        self.apply_action = action(self, "Apply", self._apply)
        self.merge_action = action(self, "Merge", self._merge, "", "call-merge")
        tools = (
            action(self, "New tag", self._begin_new, "", "plus"),
            action(self, "Load a tagset…", self._load, "", "folder-open-outline"),
            action(self, "Export…", self._export, "", "tray-arrow-down"),
        )
        self._listing = Card("Tagset", self.table, *map(button, tools))
        body = column(
            form(self.fields),
            row(STRETCH, button(self.apply_action, primary=True)),
            row(
                label("Merge into", "muted"),
                self.target,
                button(self.merge_action),
                grow=self.target,
            ),
            label(_ABOUT_RENAMING, "caption", wrap=True),
            self.notice,
            STRETCH,
        )
        self._card = Card("Tag", body)
        self.setLayout(column(split("tagset", {self._listing: 7, self._card: 3})))
        self.focus_target = self.table
        self.table.selection_changed.connect(self._show_tag)
        self.table.cell_opened.connect(self._show_sentences)
        for edit in self.fields.values():
            edit.returnPressed.connect(self._apply)

    @property
    def _tag(self) -> Tag | None:
        return next(
            (t for t in self.project.tagset.tags if t.name in self.table.selected_keys), None
        )

    def refresh(self) -> None:
        self._counter.run(partial(tagset_edits.tag_counts, self.project), self._show)

    def _show(self, counts: Counter[str]) -> None:
        self._counts, tagset = counts, self.project.tagset
        rows = [
            (t.name, t.key, t.description, " ".join(t.fine), counts[t.name]) for t in tagset.tags
        ]
        typed = self.fields["Name"].text()
        self.table.show_table(Table(f"Tagset {tagset.name}", _COLUMNS, rows, keys=tagset.names))
        self._listing.title.setText(f"Tagset: {tagset.name}")
        kept = self.table.selected or [tagset.names.index(typed) if typed in tagset.names else 0]
        self.table.select(kept)

    def _show_tag(self) -> None:
        tag, tagset = self._tag or Tag(""), self.project.tagset
        classes = " ".join(name for name, members in tagset.classes.items() if tag.name in members)
        for edit, text in zip(
            self.fields.values(), (tag.name, tag.key, tag.description, classes), strict=True
        ):
            edit.setText(text)
            edit.setCursorPosition(0)
        offer(self.target, {name: name for name in tagset.names if name != tag.name})
        self.merge_action.setEnabled(bool(tag.name) and len(tagset.names) > 1)
        self._card.title.setText(f"Tag {tag.name}" if tag.name else "New tag")

    def _begin_new(self) -> None:
        self.table.select([])
        self.fields["Name"].setFocus()

    def _apply(self) -> None:
        name, key, description, classes = (edit.text().strip() for edit in self.fields.values())
        old = self._tag
        tag = replace(old or Tag(name), name=name, key=key.lower(), description=description)
        names = classes.replace(",", " ").replace("@", " ").split()
        self._edit(
            partial(tagset_edits.put_tag, self.project, tag, names, old.name if old else None)
        )

    def _merge(self) -> None:
        if self._tag is not None:
            self._edit(
                partial(tagset_edits.merge_tag, self.project, self._tag.name, chosen(self.target))
            )

    def _edit(self, work: Callable[[], None]) -> None:
        self.notice.clear()
        self.session.edit(self._editor, work)

    def _load(self) -> None:
        for path in ask_to_open(self, "Load a tagset", _KINDS):
            with self.notice.catching():
                source = Input(str(path), path, language=get_language(self.project.language))
                problems: list[object] = []
                tagset = _read(source, problems.append)
                losses = ", ".join(tagset_edits.losses(self.project, tagset, self._counts))
                question = (
                    f"The new tagset lacks tags that are in use, so this removes {losses}. "
                    "Subjects and heads stay, and Undo lasts until the project closes. Go on?"
                )
                if not losses or confirmed(self, "Load a tagset", question):
                    self._edit(partial(tagset_edits.replace_tagset, self.project, tagset))
                    if problems:
                        self.notice.say(str(problems[0]), "warning")

    def _export(self) -> None:
        tagset = self.project.tagset
        if path := ask_to_save(self, "Export the tagset", _KINDS, tagset.name):
            with self.notice.catching(), atomic_write(path) as file:
                file.write(tagset.to_toml().encode())

    def _show_sentences(self) -> None:
        [name] = self.table.selected_keys
        work = partial(sentences_with_tag, self.project, name)
        self._finder.run(
            work, lambda ids: self.session.show_sentences(f"Sentences with {name}", ids, [name])
        )


def _read(source: Input, warn: Warn) -> Tagset:
    text = "\n".join(line for _, line in lines_of(source, warn))
    try:
        tagset = Tagset.from_toml(text)
        for tag in tagset.tags:
            tagset_edits.check_key(tagset, tag)
        return tagset
    except WorkbenchError as error:
        raise WorkbenchError(f"{source.name}: {error}") from error
