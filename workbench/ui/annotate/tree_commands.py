"""The keys, clicks and drags that correct a tree. They work while trees are shown."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from workbench.core.errors import WorkbenchError
from workbench.corpus.analysis import ROOT
from workbench.corpus.tagset import UNIVERSAL_TAGS
from workbench.features.annotate.revising import remove_tree
from workbench.features.annotate.tree_draft import TreeDraft
from workbench.features.annotate.typed_cells import known_relations, read_arc, read_cell
from workbench.ui.annotate.cell_editor import CellEditor
from workbench.ui.annotate.draft_keeper import DraftEdit, DraftKeeper
from workbench.ui.annotate.draft_view import DraftView
from workbench.ui.panel import Panel
from workbench.ui.widgets.controls import action, button, icon_button
from workbench.ui.widgets.tree_files import export_tree

TreeEdit = Callable[[TreeDraft], TreeDraft]

_ARC = "relations"
_NAMES = {_ARC: "Governor, relation", "lemmas": "Lemma", "upos": "UPOS", "feats": "Features"}


class TreeCommands(QObject):
    def __init__(
        self, panel: Panel, view: DraftView, keeper: DraftKeeper, mark: Callable[[DraftEdit], None]
    ) -> None:
        super().__init__(panel)
        self._panel, self._view, self._keeper, self._mark = panel, view, keeper, mark
        self.editor = CellEditor(view.sentence)
        self._column, self._relations = _ARC, list[str]()  # of the open editor
        self._typed_for: tuple[object, ...] = ()  # the sentence and the word
        self.menu = QMenu("T&ree", panel)
        self._declare_commands()
        sentence = view.sentence
        sentence.cursor_moved.connect(self._follow_cursor)
        sentence.arc_dragged.connect(lambda *arc: self._edit(lambda draft: draft.with_arc(*arc)))
        sentence.cell_clicked.connect(lambda _, column: self._run(partial(self._open, column)))
        sentence.word_double_clicked.connect(lambda: self._run(partial(self._open, _ARC)))
        self.editor.entered.connect(lambda text: self._run(partial(self._enter, text)))
        self.editor.closed.connect(lambda: sentence.show_numbers(False))
        keeper.changed.connect(self._close_if_left)

    def offer(self, trees: bool) -> None:
        for command in self.menu.actions():
            command.setEnabled(trees)
        self._view.tree_tools.setVisible(trees)

    def _declare_commands(self) -> None:
        def command(text: str, do: Callable[[TreeDraft], object], *keys_and_icon: str) -> QAction:
            keys, icon_name = (*keys_and_icon, "")[:2]
            added = action(self._view, text, partial(self._run, do), keys, icon_name, local=True)
            self.menu.addAction(added)
            return added

        def edit(text: str, change: TreeEdit, keys: str) -> QAction:
            return command(text, lambda _: self._edit(change), keys)

        unsure = edit("&Least sure arc", TreeDraft.at_next_unsure, "Tab")
        edit("&Back to the arc before", TreeDraft.at_last_visited, "Shift+Tab")
        typing = command("&Type the governor or relation…", partial(self._open, _ARC), "Space")
        edit("Make the word the tree’s &root", lambda draft: draft.with_arc(draft.word, ROOT), "0")
        command("Type the le&mma…", partial(self._open, "lemmas"), "Shift+L")
        command("Type the &UPOS…", partial(self._open, "upos"), "Shift+U")
        command("Type the &features…", partial(self._open, "feats"), "Shift+F")
        export = command("&Export the tree…", self._export, "Ctrl+Shift+E", "tray-arrow-down")
        command("Remo&ve the tree", self._remove, "Shift+Del")
        tools = button(unsure, "Least sure  Tab"), button(typing, "Type an arc  Space")
        for tool in tools:
            tool.setObjectName("tag")
        for each in *tools, icon_button(export):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self._view.tree_tools.layout().addWidget(each)  # type: ignore[union-attr]

    def _run(self, do: Callable[[TreeDraft], object]) -> None:
        if isinstance(draft := self._keeper.draft, TreeDraft):
            with self._panel.notice.catching():
                do(draft)

    def _edit(self, change: TreeEdit) -> None:
        self._mark(lambda draft: change(draft) if isinstance(draft, TreeDraft) else draft)

    def _follow_cursor(self, word: int) -> None:
        if isinstance(draft := self._keeper.draft, TreeDraft) and draft.word != word:
            self._run(lambda draft: self._keeper.edit(lambda _: draft.at_word(word)))

    def _open(self, column: str, draft: TreeDraft) -> None:
        sentence, word = self._view.sentence, draft.word
        self._column, self._typed_for = column, (draft.sentence, word)
        cells = getattr(draft.shown, column)
        text, box = (cells and cells[word]) or "", sentence.drawing.column_box(column, word)
        names = sorted(UNIVERSAL_TAGS) if column == "upos" else []
        if column == _ARC:
            if (governor := draft.tree.governors.get(word)) is not None:
                text = f"{governor + 1} {text}".strip()
            model, shown = self._panel.session.in_use.model, draft.tree.relations.values()
            self._relations = names = known_relations(self._panel.project, model, shown)
            box = sentence.drawing.relation_box(word)
        sentence.show_numbers(column == _ARC)
        self.editor.open(_NAMES[column], text, box, names)

    def _enter(self, text: str, draft: TreeDraft) -> None:
        """A text that cannot be read leaves the editor open, to be put right."""
        word, column = draft.word, self._column
        if column != _ARC:
            value = read_cell(column, text)
            self.editor.finish()
            self._edit(lambda draft: draft.with_cell(column, word, value))
            return
        governor, relation = read_arc(text, len(draft.sentence.words))
        if governor == word:
            raise WorkbenchError(f"{word + 1} is this word's own number; type its governor's")
        self.editor.finish()
        self._edit(lambda draft: draft.with_arc(word, governor, relation).at_next_open_word())
        if relation and relation not in self._relations and not self._panel.notice.text:
            self._panel.notice.say(f"“{relation}” is a new relation. Undo takes it back")

    def _close_if_left(self, draft: object) -> None:
        if not isinstance(draft, TreeDraft) or (draft.sentence, draft.word) != self._typed_for:
            self.editor.finish()

    def _export(self, _: TreeDraft) -> None:
        if path := export_tree(self._view, self._view.sentence.shown):
            self._panel.session.say(f"Exported the tree to {path.name}")

    def _remove(self, draft: TreeDraft) -> None:
        remove_tree(self._panel.project, draft.sentence.id or 0)
