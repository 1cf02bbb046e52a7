"""The Lines tab: the concordance with its columns, coding by key, and the chosen line's context."""

import html
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QMenu

from workbench.core.wording import counted, shortened
from workbench.corpus.spans import SUBJECT, LabelledSpan
from workbench.features.study.coding.coded_words import words_of_hits
from workbench.features.study.coding.sifting import codes_of, without_discarded
from workbench.features.study.exports import tidy_texts
from workbench.features.study.hits import Hits, HitSelection, LineSettings, Order
from workbench.features.study.index import PART_OF, labels_among
from workbench.features.study.line_columns import ArrangedLines, arranged_lines
from workbench.features.study.lines import context_of, lines
from workbench.formats.writing import save
from workbench.ui.session import Session
from workbench.ui.study.coding_files import CodingFiles
from workbench.ui.study.concordance import Concordance
from workbench.ui.study.context_panel import ContextPanel
from workbench.ui.study.field_dialog import edit_sentences
from workbench.ui.study.key_bar import KeyBar
from workbench.ui.study.line_coder import LineCoder
from workbench.ui.study.line_columns import ColumnChoice
from workbench.ui.study.line_drawing import MOST_LEVELS
from workbench.ui.study.result_panel import ResultPanel
from workbench.ui.study.study_coding import CodingResult, StudyCoding
from workbench.ui.study.thinning import Thinning
from workbench.ui.theme import theme
from workbench.ui.widgets.controls import (
    STRETCH,
    action,
    boxed,
    button,
    choice,
    column,
    icon_button,
    literal,
    menu_button,
    row,
    split,
)
from workbench.ui.widgets.file_dialogs import ask_to_save

QUEUE = "concordance"
"""What `Annotation.queue` says of a sentence that was corrected from here."""
_ORDERS = {
    "In corpus order": Order.CORPUS,
    "By what comes before": Order.LEFT,
    "By the hit": Order.HIT,
    "By what comes after": Order.RIGHT,
}
_ANY_CASE = "A word in quotes must match in case too, unless %c follows it"
_KEY = '<span style="color: {}">━</span>&nbsp;{}'
_TITLE_LETTERS, _NARROWEST_CHIP = 36, 80
_MOST_COPIED = 5_000  # lines


class LinesPanel(ResultPanel):
    """Its `hits` are those that are kept. It also lists the discarded ones, struck out."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, LineSettings())
        self.selection: HitSelection | None = None
        self._asked: object = None  # what the lines in sight answer
        self._saving = self.worker("Exporting the lines")
        self.list = self.focus_target = Concordance(self.project, self._is_drawn)
        self.coding = StudyCoding(self)
        self.coder = LineCoder(self, self.list, self.coding, lambda: self.settings.hidden)
        self.files, self.thinning = CodingFiles(self, self.coding), Thinning(self.coding)
        self.columns, self.key_bar = ColumnChoice(self, self.list, self.coder), KeyBar()
        self.order = self.bind("order", choice("Order", _ORDERS))
        self.narrowed = button(action(self, "Show all the hits", self._widen, "", "close"))
        self.lost = button(self.files.lost_action)
        self._declare_commands()
        self.context = ContextPanel(self._is_drawn, icon_button(self.correct_action))
        self._lay_out()
        self._connect()

    def select(self, selection: HitSelection | None = None) -> None:
        """Show only the lines behind a number, or all."""
        self.selection = selection
        self.invalidate()

    def show_hits(self, hits: Hits | None) -> None:
        """Codes are drawn as they are made. The lines stay put, even if they no longer fit."""
        result, before = self.coding.result, self.hits
        if hits and before and result and result.same_lines and hits.variables == before.variables:
            self.hits = hits
        else:
            super().show_hits(hits)
        for command in self._commands:
            command.setEnabled(result is not None and hits is not None)
        self._show_coding()

    def work(self, hits: Hits, settings: LineSettings) -> ArrangedLines:
        selection, result = self.selection, self.coding.result  # A change starts this work again.
        if selection is not None:
            hits = selection.pick(hits)
        elif result is not None:
            hits = replace(result.sifted.drawn, variables=hits.variables)
        arranged = arranged_lines(hits, settings)
        next(lines(self.project, arranged.hits), None)  # It makes the arrays that every line needs.
        if len(arranged.hits):
            context_of(self.project, arranged.hits, 0)
        return arranged

    def show_result(self, result: ArrangedLines) -> None:
        hits, settings, drawn = result.hits, self.settings, self.coding.settings
        order = replace(settings, hidden=())
        asked = hits.query, hits.subcorpus, self.selection, drawn.sample, drawn.seed, order
        self.coder.forget_lines()
        self.list.show_hits(hits, drawn.discards, keep_place=asked == self._asked)
        self._asked, self.columns.values = asked, result.columns
        # A study that release 2.0.0 saved may list a sample of its lines, which thins nothing else.
        title = self.selection.title if self.selection else "At random"
        self.narrowed.setVisible(bool(self.selection or settings.sample))
        lines_shown = counted(len(hits), "line")
        self.narrowed.setText(literal(f"{shortened(title, _TITLE_LETTERS)} · {lines_shown}"))
        if not len(hits):
            advice = hits.hint or (_ANY_CASE if '"' in hits.query else "")
            self.content.say("No hits", advice)
        self._redraw()

    @property
    def _reads_trees(self) -> bool:
        return self.hits is not None and PART_OF["relations"] in self.hits.reads

    @property
    def _labels(self) -> tuple[str, ...]:
        """The labels that the query reads, and those that the user works on.

        The latter are left out under a tree pattern, whose named words have the same colours.
        """
        reads = self.hits.reads if self.hits is not None else frozenset()
        worked_on = () if self._reads_trees else theme().labels_shown
        return tuple(dict.fromkeys((*worked_on, *labels_among(reads))))

    def _is_drawn(self, span: LabelledSpan) -> bool:
        return span.label in self._labels or (span.is_main_subject and not self._reads_trees)

    def _declare_commands(self) -> None:
        self.correct_action = action(
            self, "Correct in Annotate (Enter)", self._correct, "", "pencil-outline"
        )
        self.queue_action = action(
            self,
            "Check all these &hits in Annotate",
            self._queue,
            "Ctrl+Return; Ctrl+Enter",
            "playlist-edit",
        )
        self.export_action = action(self, "Export &lines…", self._export, "", "tray-arrow-down")
        self.field_action = action(
            self, "Set a &field of these sentences…", self._set_field, "", "tag-outline"
        )
        self._copy_action = action(
            self.list, "Copy", self._copy, QKeySequence.StandardKey.Copy, local=True
        )
        self._leave_action = action(self, "Leave the discards behind", self.coding.leave_inherited)
        self.coding_menu = QMenu("Codin&g", self)
        for command in (*self.coder.commands, None, *self.files.commands):
            if command is None:
                self.coding_menu.addSeparator()
            else:
                self.coding_menu.addAction(command)
        self._commands = [self.queue_action, *self.coding_menu.actions()]

    def _lay_out(self) -> None:
        self.narrowed.setMinimumWidth(_NARROWEST_CHIP)
        for chip in self.narrowed, self.lost:
            chip.hide()
        listing = column(self.list.headings, self.list, grow=self.list, gap=0)
        left = boxed(column(listing, self.key_bar, grow=listing, gap=4))
        menus = self.columns, menu_button("Coding", "keyboard-outline", self.coding_menu)
        tools = map(icon_button, (self.queue_action, self.field_action, self.export_action))
        choices = self.order, self.thinning, self.narrowed, self.lost
        body = split("lines and context", {left: 68, self.context: 32})
        body.setCollapsible(1, True)
        self.lay_out([*choices, STRETCH, *menus, row(*tools, gap=0)], body, "text-search")

    def _connect(self) -> None:
        self.list.row_chosen.connect(self._show_context)
        self.list.row_opened.connect(self._correct)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(self._offer_menu)
        self.coding.done.connect(self._tell_of_inherited)
        self.coder.columns_changed.connect(self._show_coding)
        self.key_bar.key_clicked.connect(self.coder.press)
        self.key_bar.discard_clicked.connect(self.coder.discard)
        for changed in theme().changed, theme().labels_changed:
            # The next project's labels are announced before this panel has been deleted.
            self.session.closing.connect(partial(QObject.disconnect, changed.connect(self._redraw)))

    def _widen(self) -> None:
        self.change(sample=0)
        self.select(None)

    def _redraw(self) -> None:
        names = {name: name for name in self._labels}
        if not self._reads_trees:
            names.setdefault(SUBJECT, "main subject")
        self.context.legend.setVisible(bool(names))
        keys = (
            _KEY.format(theme().label_colour(name).name(), html.escape(text))
            for name, text in names.items()
        )
        self.context.legend.setText("&nbsp;&nbsp; ".join((*keys, "╍&nbsp;parsed, not checked")))
        self.list.levels = MOST_LEVELS if self._labels else 1
        self._show_coding()
        self._show_context()

    def _show_coding(self) -> None:
        result, coded = self.coding.result, self.coder.column
        self.thinning.show_settings()
        self.columns.show_columns()
        self.key_bar.show_column(coded)
        for command in self.coder.edit_action, self.coder.delete_action:
            command.setEnabled(result is not None and coded is not None)
        self.lost.setVisible(bool(result and result.lost) and self.narrowed.isHidden())
        if result is None:
            return
        self.lost.setText(f"{len(result.lost):,} not found")
        if coded and (codes := codes_of(result.sifted.kept).columns.get(coded.name)):
            count = len(codes.codes) - int(codes.having("").sum())
            self.key_bar.progress.setText(f"{count:,} of {len(codes.codes):,} coded")

    def _tell_of_inherited(self, result: CodingResult) -> None:
        if result.same_lines:
            return
        self.notice.clear()
        if count := result.inherited:
            stay = f"{counted(count, 'hit')} {'stays' if count == 1 else 'stay'} discarded"
            message = f"{stay}, as under the earlier query. Does this one begin another study?"
            self.notice.say(message, "accent", self._leave_action)

    def _show_context(self) -> None:
        hits, number, line = self.list.hits, self.list.current, self.list.current_line
        if hits is not None and number is not None and line is not None:
            labels = self._labels and (*self._labels, SUBJECT)
            self.context.show_line(line, context_of(self.project, hits, number), labels)

    def _offer_menu(self, point: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions([self.correct_action, self._copy_action])
        menu.addSeparator()
        menu.addActions(self.coder.line_commands)
        for part in self.list.hits.parts if self.list.hits is not None else ():
            title = literal(f"Select all with the same lemma of {part}")
            menu.addAction(title, partial(self.coder.select_lemma, part))
        menu.popup(self.list.viewport().mapToGlobal(point))

    def _lines_kept(self) -> Hits | None:
        """The lines in sight, in their order, but for the discarded ones."""
        hits = self.list.hits
        return (
            None
            if hits is None
            else without_discarded(self.project, hits, self.coding.settings.discards)
        )

    def _correct(self) -> None:
        hits, number, line = self.list.hits, self.list.current, self.list.current_line
        if hits is not None and line is not None and line.sentence.id is not None:
            self._check(line.place, hits[np.array([number])])

    def _queue(self) -> None:
        if hits := self._lines_kept():
            self._check(f"Hits of {shortened(' '.join(hits.query.split()), _TITLE_LETTERS)}", hits)

    def _check(self, title: str, hits: Hits) -> None:
        ids = list(dict.fromkeys(hits.index.ids[hits.sentences].tolist()))
        if PART_OF["relations"] in hits.reads and not self.project.labels.trees:
            self.project.labels.show_trees()
        words = partial(words_of_hits, self.project, hits)
        self.session.check_sentences(title, ids, QUEUE, "Study", self._labels, words)

    def _copy(self) -> None:
        if (hits := self.list.hits) is not None and len(rows := self.list.selected_rows):
            if len(rows) > _MOST_COPIED:
                self.notice.say(
                    f"At most {_MOST_COPIED:,} lines are copied", "bad", self.export_action
                )
                return
            texts = (f"{line.text} ({line.place})" for line in lines(self.project, hits[rows]))
            QApplication.clipboard().setText("\n".join(texts))

    def _set_field(self) -> None:
        if hits := self._lines_kept():
            ids = hits.index.ids[np.unique(hits.sentences)].tolist()
            edit_sentences(self, hits.index.fields, ids)

    def _export(self) -> None:
        """The tidy table of the lines that are listed, in their order."""
        hits = self._lines_kept()
        if hits is not None and (
            path := ask_to_save(self, "Export lines", {"CSV": ".csv"}, "lines")
        ):
            self._saving.run(
                lambda: save(path, tidy_texts(self.project, hits), len(hits)),
                lambda _: self.session.say(f"Exported to {path}"),
            )
