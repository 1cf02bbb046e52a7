"""One parse explained: the alternatives of a span or an arc, and why it beat a rival."""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from workbench.core.direction import isolated
from workbench.corpus.checked import Origin
from workbench.corpus.labels import TreeWork
from workbench.corpus.spans import SUBJECT, LabelledSpan, Span, main_subject
from workbench.features.parse import alternatives
from workbench.features.parse.alternatives import Alternatives
from workbench.features.parse.explained_tree import ExplainedTree
from workbench.features.parse.parsed_text import ParsedText, constituents, warnings_of
from workbench.features.parse.sending import CorrectionConflict, accepted_tree, store_parse
from workbench.models.model import Model
from workbench.models.parse import Parse
from workbench.services.mistake import Mistake, NamedModel
from workbench.services.shown import percent
from workbench.services.suggester import suggester_of
from workbench.store.changes import Topic
from workbench.ui.make_rule_action import make_rule_action
from workbench.ui.panel import Panel
from workbench.ui.session import Session
from workbench.ui.widgets.arc_rows import arc_row
from workbench.ui.widgets.cards import Card, OrEmpty, sentence_case
from workbench.ui.widgets.controls import action, button, column, icon_button, label, split
from workbench.ui.widgets.marked_sentence import MarkedSentence, MarkedTree
from workbench.ui.widgets.row_drawing import Row
from workbench.ui.widgets.sentence_list import SentenceList
from workbench.ui.widgets.sentence_view import SentenceView
from workbench.ui.widgets.tree_files import export_tree
from workbench.ui.widgets.why import Why

_QUEUE = "parse"
_WORDS_OF_A_PART = 7
_WORDS_AT_AN_EDGE = 2


class Explainer(Panel):
    watches = frozenset({Topic.LABELS})

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._case: tuple[ParsedText, int, Sequence[str]] | None = None
        self._side = 0  # which of two models is explained
        self.explained: Alternatives | None = None
        self.tree: ExplainedTree | None = None  # in its place, while trees are shown
        self._explainer = self.worker()
        self.sentence, self.why = SentenceView(interactive=True, scale=1.2), Why()
        self.parts = label(role="caption", wrap=True)
        self.alternatives = SentenceList("Alternatives", max_lines=2, lead=1, trail=8)
        self._declare_commands()
        self._lay_out()
        self.focus_target = self.sentence
        self.sentence.span_dragged.connect(lambda first, end: self._ask((first, end)))
        self.sentence.word_double_clicked.connect(self._ask_head)
        self.sentence.span_clicked.connect(self._explain_span)
        self.sentence.cursor_moved.connect(self._explain_arc)
        self.sentence.arc_dragged.connect(lambda *arc: self._change_tree(lambda t: t.asking(*arc)))
        self.alternatives.row_chosen.connect(self._choose)
        self.alternatives.row_opened.connect(lambda: self._send())
        self.why.words_changed.connect(self._draw)
        self.clear()

    def refresh(self) -> None:
        self._draw()

    def clear(self) -> None:
        self._explainer.stop()
        self._case = self.explained = self.tree = None
        self._export.setEnabled(False)
        self.send_action.setEnabled(False)
        self.make_rule.setEnabled(False)
        self._content.say(
            "Every decision can be explained",
            "Choose a sentence to see its alternatives and the reasons behind them",
        )

    def present(self, text: ParsedText, index: int, names: Sequence[str]) -> None:
        """Of two models, one's own parse is shown, and the other's is its rival."""
        self._case, self.explained, self.tree = (text, index, names), None, None
        side = self._side = self._side % len(names)
        self._top.title.setText(f"Parse by {names[side]}" if len(names) > 1 else "Parse")
        self._swap_button.setVisible(len(names) > 1)
        self._swap.setEnabled(len(names) > 1)
        self._explainer.run(partial(text.explain, index, side), self._show)

    def _declare_commands(self) -> None:
        command = partial(action, self, local=True)
        self.send_action = command("&Send to the corpus", self._send, "C; Ctrl+Return", "check")
        self._swap = command("The other &model", self._swap_models, "M", "swap-horizontal")
        self.make_rule = make_rule_action(self, self.session, self._mistake)
        self._export = command(
            "E&xport the tree…", self._export_tree, "Ctrl+Shift+E", "tray-arrow-down"
        )
        self.commands = [
            self.send_action,
            self.make_rule,
            command("Why not “&no such span”?", partial(self._ask, None), "0"),
            command("Why not this &head?", self._ask_head, "H"),
            command("Explain the &next span, or unsure arc", self._explain_next, "N"),
            self._swap,
            self._export,
            self.why.turn,
        ]
        for place in range(9):
            command(f"Alternative {place + 1}", partial(self._choose, place), str(place + 1))

    def _lay_out(self) -> None:
        self._swap_button = button(self._swap)
        body = column(self.sentence, self.parts, self.notice, gap=4)
        self._export_button = icon_button(self._export)
        tools = (
            self._export_button,
            self._swap_button,
            button(self.make_rule),
            button(self.send_action),
        )
        self._top = Card("Parse", body, *tools)
        self._own_span = label("or drag your own", "caption")
        self._ranked = Card("Alternatives", self.alternatives, self._own_span)
        lower = split("alternatives and why", {self._ranked: 48, self.why: 52})
        self._content = OrEmpty(column(self._top, lower, grow=lower), "scale-balance")
        self.setLayout(column(self._content))

    def _swap_models(self) -> None:
        if self._case is not None:
            self._side += 1
            self.present(*self._case)

    def _change(self, change: Callable[[Alternatives], Alternatives]) -> None:
        if self.explained is not None:
            self._explainer.run(partial(change, self.explained), self._show)

    def _change_tree(self, change: Callable[[ExplainedTree], ExplainedTree]) -> None:
        """At once, so that a key which follows a move of the cursor works on the new word."""
        if self.tree is not None:
            with self.notice.catching():
                self._show(change(self.tree))

    def _explain_arc(self, word: int) -> None:
        if self.tree is not None and word != self.tree.arc.word:
            self._change_tree(lambda tree: tree.at_word(word))

    def _export_tree(self) -> None:
        with self.notice.catching():
            if path := export_tree(self, self.sentence.shown):
                self.session.say(f"Exported the tree to {path.name}")

    def _ask(self, span: Span | None, head: int | None = None) -> None:
        wanted = span and LabelledSpan(SUBJECT, span, head)
        self._change(lambda explained: explained.asking(wanted))

    def _ask_head(self) -> None:
        word, chosen = self.sentence.cursor_word, self.explained and self.explained.chosen.span
        first, end = chosen.span if chosen else (word, word + 1)
        self._ask((min(first, word), max(end, word + 1)), word)

    def _explain_span(self, span: LabelledSpan) -> None:
        """Explain this span next. Whatever was chosen for the other spans stays."""
        if (old := self.explained) and old.label and span != old.chosen.span:
            parse = old.chosen.parse
            self._change(lambda old: alternatives.explain_span(old.model, parse, span))

    def _explain_next(self) -> None:
        self._change_tree(ExplainedTree.at_next_unsure)
        if self.explained and (spans := self.sentence.shown.spans_drawn):
            current = self.explained.chosen.span
            self._explain_span(
                spans[(spans.index(current) + 1) % len(spans) if current in spans else 0]
            )

    def _choose(self, place: int) -> None:
        self._change_tree(lambda tree: tree.choosing(place))
        if self.explained is not None and place < len(self.explained.ranked):
            self._explainer.stop()
            self._show(self.explained.choosing(place))

    def _show(self, explained: Alternatives | ExplainedTree) -> None:
        is_tree = isinstance(explained, ExplainedTree)
        self._export.setEnabled(is_tree)
        self._export_button.setVisible(is_tree)
        self._own_span.setVisible(not is_tree)  # The title needs the room to name its word.
        if isinstance(explained, ExplainedTree):
            self._show_tree(explained)
        else:
            self._show_spans(explained)
        self.send_action.setEnabled(True)
        self._content.fill()

    def _show_tree(self, tree: ExplainedTree) -> None:
        self.tree, rivals, words = tree, tree.rivals, tree.parse.words
        self.why.show_reasons_soon(rivals)
        self._draw()
        if self.sentence.cursor_word != tree.arc.word:
            self.sentence.move_cursor(tree.arc.word)
        self.parts.setText("Click a word to see its other arcs, or drag it onto another governor")
        self._ranked.title.setText(f"Arcs for “{isolated(words[tree.arc.word])}”")
        rows = [arc_row(words, arc, n, p, "asked") for n, (arc, p) in enumerate(rivals.ranked)]
        self.alternatives.show_rows(len(rows), rows.__getitem__)
        self.alternatives.select(rivals.place, quietly=True)
        self.notice.clear()
        self._say_warnings(tree.parse, tree.model)
        self.make_rule.setEnabled(tree.parse.arcs != tree.own.arcs)

    def _show_spans(self, explained: Alternatives) -> None:
        self.explained = explained
        self.why.show_reasons(explained)
        self._draw()
        self.parts.setText(_parts(explained))
        self._ranked.title.setText(f"This {explained.label}" if explained.label else "Alternatives")
        self.alternatives.show_rows(len(explained.ranked), partial(_row, explained), True)
        self.alternatives.select(explained.place, quietly=True)
        self._warn(explained)
        if self.project.labels.trees and not self.notice.text:
            self.notice.say("This model has learned no trees")
        self.make_rule.setEnabled(bool(explained.place))

    def _draw(self) -> None:
        if (explained := self.explained) is not None and self._case is not None:
            parse, span, _ = explained.chosen
            shown = MarkedSentence.of(parse).written_as(self._case[0].sentence(self._case[1]))
            current = span if explained.label else None
            self.sentence.show_sentence(replace(shown, lit=self.why.words, current=current))
        elif self.tree is not None and self._case is not None:
            parse, work = self.tree.parse, self.project.labels.trees
            tree = MarkedTree.of(parse, work is TreeWork.MORPHOLOGY)
            shown = replace(
                MarkedSentence.of(parse).written_as(self._case[0].sentence(self._case[1])),
                spans=accepted_tree(parse, work, self.tree.model.tagset).spans,
                lit=self.why.words if self.why.reasons.selectedItems() else frozenset(),
                tree=replace(tree, marked=set(self.tree.marks.governors)),
            )
            self.sentence.show_sentence(shown)

    def _warn(self, explained: Alternatives) -> None:
        self.notice.clear()
        if forbidding := explained.forbidding:
            rule = forbidding[0].rule
            remedy = action(self.notice, "Open the rule", partial(self.session.open_rule, rule))
            self.notice.say(
                f"Ruled out: {'; '.join(v.message for v in forbidding)}", "warning", remedy
            )
        else:
            self._say_warnings(explained.chosen.parse, explained.model)

    def _say_warnings(self, parse: Parse, model: Model) -> None:
        if warnings := warnings_of(parse, model):
            self.notice.say("; ".join(warnings), "warning")

    def _chosen(self) -> tuple[Model, Parse, Parse] | None:
        """The model, its own parse, and the parse on screen."""
        if (explained := self.explained) is not None:
            return explained.model, explained.ranked[0].parse, explained.chosen.parse
        return (self.tree.model, self.tree.own, self.tree.parse) if self.tree else None

    def _mistake(self) -> Mistake | None:
        """The model's choice, against the alternative that the user has chosen."""
        if (chosen := self._chosen()) is None or self._case is None:
            return None
        model, wrong, right = chosen
        made_by = NamedModel(self._case[2][self._side], lambda: model)
        return Mistake(
            right.words, right, wrong, made_by, self.tree.arc.word if self.tree else None
        )

    def _send(self, overwrite: bool = False) -> None:
        if self._case is None or (chosen := self._chosen()) is None or self._explainer.busy:
            return
        sentence = self._case[0].sentence(self._case[1])
        with self.notice.catching():
            parse = suggester_of(self.project, chosen[0]).retagged(chosen[2])
            own = self._case[0].parses(self._case[1])[self._side]
            is_own = (parse.spans, parse.arcs) == (own.spans, own.arcs)
            origin = Origin.ACCEPTED if is_own else Origin.MARKED
            trees = self.project.labels.trees if self.tree else TreeWork.NONE
            try:
                number = store_parse(
                    self.project, sentence, parse, _QUEUE, origin, overwrite, trees
                )
            except CorrectionConflict as conflict:
                remedy = action(self.notice, "Replace it", partial(self._send, overwrite=True))
                self.notice.say(f"{conflict}. Nothing was changed", "warning", remedy)
            else:
                remedy = action(self.notice, "Open it", partial(self.session.open_sentence, number))
                self.notice.say("This analysis is now in the corpus", "good", remedy)


def _parts(explained: Alternatives) -> str:
    if explained.label is not None:
        return "Click a span, or press N, for its alternatives and reasons"
    if only_label := explained.chosen.parse.only_label:
        return f"This model marks only the first {only_label}"
    parts = constituents(explained.chosen.parse).items()
    listed = "   ·   ".join(f"{name}: {_short(text)}" for name, text in parts)
    return listed or "No subject: an imperative, heading or fragment"


def _short(text: str) -> str:
    """A long part keeps the words at both ends, since those are what was decided."""
    words = text.split()
    return text if len(words) <= _WORDS_OF_A_PART else " ".join([*words[:3], "…", *words[-2:]])


def _row(explained: Alternatives, place: int) -> Row:
    parse, span, probability = explained.ranked[place]
    if span is None:
        shown = MarkedSentence((explained.name(place),), faded_from=0)
    else:
        shown = _abridged(parse.words, span)
    if forbidding := explained.rules_against(place):
        return Row(
            (shown,),
            (sentence_case(forbidding[0].message),),
            str(place + 1),
            "ruled out",
            tone="bad",
        )
    unranked = "asked" if place else ""
    trail = unranked if math.isnan(probability) else percent(probability)
    return Row((shown,), (), str(place + 1), trail)


def _abridged(words: Sequence[str], span: LabelledSpan) -> MarkedSentence:
    """The span alone on one line: its edges, its head, and how many words lie between."""
    inside = range(*span.span)
    edge = _WORDS_AT_AN_EDGE if len(inside) <= 2 * _WORDS_AT_AN_EDGE + 1 else 1
    kept = {*inside[:edge], *inside[-_WORDS_AT_AN_EDGE:], span.head}
    places = [i for i in inside if i in kept or i - 1 in kept]
    gaps = {i: following - i for i, following in itertools.pairwise(places)}
    short = [words[i] if gaps.get(i, 1) == 1 else f"({gaps[i]} more)" for i in places]
    head = None if span.head is None else places.index(span.head)
    return MarkedSentence(short, (), main_subject((0, len(short)), head), labels=())
