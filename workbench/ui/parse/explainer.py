"""One parse explained: a span's alternatives, and why it beat a rival."""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from workbench.corpus.checked import Origin
from workbench.corpus.spans import SUBJECT, LabelledSpan, Span, main_subject
from workbench.features.parse import alternatives
from workbench.features.parse.alternatives import Alternatives
from workbench.features.parse.parsed_text import ParsedText, constituents, warnings_of
from workbench.features.parse.sending import CorrectionConflict, store_parse
from workbench.services.mistake import Mistake, NamedModel
from workbench.services.shown import percent
from workbench.services.suggester import suggester_of
from workbench.ui.make_rule_action import make_rule_action
from workbench.ui.panel import Panel
from workbench.ui.parse.why import Why
from workbench.ui.session import Session
from workbench.ui.widgets.cards import Card, OrEmpty, sentence_case
from workbench.ui.widgets.controls import action, button, column, label, split
from workbench.ui.widgets.marked_sentence import MarkedSentence
from workbench.ui.widgets.row_drawing import Row
from workbench.ui.widgets.sentence_list import SentenceList
from workbench.ui.widgets.sentence_view import SentenceView

_QUEUE = "parse"
_WORDS_OF_A_PART = 7
_WORDS_AT_AN_EDGE = 2


class Explainer(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._case: tuple[ParsedText, int, Sequence[str]] | None = None
        self._side = 0  # which of two models is explained
        self.explained: Alternatives | None = None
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
        self.alternatives.row_chosen.connect(self._choose)
        self.alternatives.row_opened.connect(lambda: self._send())
        self.why.words_changed.connect(self._draw)
        self.clear()

    def clear(self) -> None:
        self._explainer.stop()
        self._case = self.explained = None
        self.send_action.setEnabled(False)
        self.make_rule.setEnabled(False)
        self._content.say(
            "Every decision can be explained",
            "Choose a sentence to see its alternatives and the reasons behind them",
        )

    def present(self, text: ParsedText, index: int, names: Sequence[str]) -> None:
        """Of two models, one's own parse is shown, and the other's is its rival."""
        self._case, self.explained = (text, index, names), None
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
        self.commands = [
            self.send_action,
            self.make_rule,
            command("Why not “&no such span”?", partial(self._ask, None), "0"),
            command("Why not this &head?", self._ask_head, "H"),
            command("Explain the ne&xt span", self._explain_next, "N"),
            self._swap,
            self.why.turn,
        ]
        for place in range(9):
            command(f"Alternative {place + 1}", partial(self._choose, place), str(place + 1))

    def _lay_out(self) -> None:
        self._swap_button = button(self._swap)
        body = column(self.sentence, self.parts, self.notice, gap=4)
        tools = self._swap_button, button(self.make_rule), button(self.send_action)
        self._top = Card("Parse", body, *tools)
        self._ranked = Card("Alternatives", self.alternatives, label("or drag your own", "caption"))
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
        if self.explained and (spans := self.sentence.shown.spans_drawn):
            current = self.explained.chosen.span
            self._explain_span(
                spans[(spans.index(current) + 1) % len(spans) if current in spans else 0]
            )

    def _choose(self, place: int) -> None:
        if self.explained is not None and place < len(self.explained.ranked):
            self._explainer.stop()
            self._show(self.explained.choosing(place))

    def _show(self, explained: Alternatives) -> None:
        self.explained = explained
        self.why.show_reasons(explained)
        self._draw()
        self.parts.setText(_parts(explained))
        self._ranked.title.setText(f"This {explained.label}" if explained.label else "Alternatives")
        self.alternatives.show_rows(len(explained.ranked), partial(_row, explained), True)
        self.alternatives.select(explained.place, quietly=True)
        self._warn(explained)
        self.send_action.setEnabled(True)
        self.make_rule.setEnabled(bool(explained.place))
        self._content.fill()

    def _draw(self) -> None:
        if (explained := self.explained) is not None and self._case is not None:
            parse, span, _ = explained.chosen
            shown = MarkedSentence.of(parse).written_as(self._case[0].sentence(self._case[1]))
            current = span if explained.label else None
            self.sentence.show_sentence(replace(shown, lit=self.why.words, current=current))

    def _warn(self, explained: Alternatives) -> None:
        self.notice.clear()
        if forbidding := explained.forbidding:
            rule = forbidding[0].rule
            remedy = action(self.notice, "Open the rule", partial(self.session.open_rule, rule))
            self.notice.say(
                f"Ruled out: {'; '.join(v.message for v in forbidding)}", "warning", remedy
            )
        elif warnings := warnings_of(explained.chosen.parse, explained.model):
            self.notice.say("; ".join(warnings), "warning")

    def _mistake(self) -> Mistake | None:
        """The model's choice, against the alternative that the user has chosen."""
        if (explained := self.explained) is None or self._case is None:
            return None
        right, name = explained.chosen.parse, self._case[2][self._side]
        made_by = NamedModel(name, lambda: explained.model)
        return Mistake(right.words, right, explained.ranked[0].parse, made_by)

    def _send(self, overwrite: bool = False) -> None:
        if self._case is None or (explained := self.explained) is None or self._explainer.busy:
            return
        sentence = self._case[0].sentence(self._case[1])
        with self.notice.catching():
            parse = suggester_of(self.project, explained.model).retagged(explained.chosen.parse)
            own = self._case[0].parses(self._case[1])[self._side]
            origin = Origin.ACCEPTED if parse.spans == own.spans else Origin.MARKED
            try:
                number = store_parse(self.project, sentence, parse, _QUEUE, origin, overwrite)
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
