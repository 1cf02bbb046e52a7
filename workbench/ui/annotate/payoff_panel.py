"""Under the list: how often the suggestions are right, and what the last correction changed."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QSizePolicy

from workbench.core.wording import shortened
from workbench.corpus.checked import Origin
from workbench.corpus.sentence import Sentence
from workbench.features.annotate.payoff import (
    RECENT,
    Acceptance,
    ChangedSuggestions,
    StartingModel,
    acceptance,
    changed_suggestions,
    starting_model,
)
from workbench.services.changed_parse import ChangedParse
from workbench.store.changes import Change, Topic
from workbench.ui.panel import Panel
from workbench.ui.session import Evidence, Session
from workbench.ui.theme import colour
from workbench.ui.widgets.cards import Card
from workbench.ui.widgets.controls import action, button, column, label, row, tooltip
from workbench.ui.widgets.marked_sentence import MarkedSentence
from workbench.ui.widgets.row_drawing import Row

_LONGEST_NAME = 18  # letters
_ABOUT = (
    "A tall bar is a sentence whose suggestion needed no change, and the latest is at the right. "
    "Each was suggested before it was learned. The starting model is tried on the same sentences; "
    "a mistake that you let pass counts against it. Click the bars for the wrong sentences."
)


class OutcomeBars(QAbstractButton):
    """A bar for each recent sentence: tall if a model had it right, and short if not."""

    def __init__(self, tone: str) -> None:
        super().__init__()
        self.outcomes: Sequence[bool] = ()
        self._tone = tone
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(4 * RECENT, self.fontMetrics().ascent())

    def paintEvent(self, event: QPaintEvent) -> None:
        step, full = self.width() // RECENT, self.height()
        with QPainter(self) as painter:
            for place, is_right in enumerate(self.outcomes):
                height = full if is_right else 3
                bar = QRectF(place * step, full - height, step - 2, height)
                painter.fillRect(bar, colour(self._tone if is_right else "faint"))


class OutcomeLine:
    """A model's name, its bars and its share, in one row of a grid."""

    def __init__(self, grid: QGridLayout, place: int, tone: str) -> None:
        self.name, self.bars = label(role="caption"), OutcomeBars(tone)
        self.share = label(role="caption")
        self.share.setAlignment(Qt.AlignmentFlag.AlignRight)
        for number, widget in enumerate((self.name, self.bars, self.share)):
            grid.addWidget(widget, place, number)

    def show(self, name: str, outcomes: Sequence[bool]) -> None:
        self.name.setText(shortened(name, _LONGEST_NAME))
        self.share.setText(f"{sum(outcomes)} of {len(outcomes)}")
        self.bars.outcomes = outcomes
        self.bars.setAccessibleName(f"{name}: {self.share.text()} right")
        self.bars.update()
        for widget in self.name, self.bars, self.share:
            widget.setVisible(bool(outcomes))


class PayoffPanel(Panel):
    watches = frozenset({Topic.ANNOTATIONS})

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._suggester = session.in_use.suggester
        self._start: StartingModel | None = None
        self._acceptance = Acceptance((), ())
        self._edited: set[int] = set()  # the sentences that were stored since the last new model
        self._changed: Sequence[ChangedParse] = ()
        self._counter, self._loader, self._comparer = (
            self.worker(background=True) for _ in range(3)
        )
        self.heading, self.news = label(role="caption", wrap=True), label(role="caption", wrap=True)
        self.show_changed = button(action(self, "Show", self._show_changed))
        self.show_changed.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.show_changed.setAccessibleName("Show the suggestions that changed")
        grid = QGridLayout()
        grid.setVerticalSpacing(3)
        self.own, self.start = OutcomeLine(grid, 0, "accent"), OutcomeLine(grid, 1, "muted")
        news = row(self.news, self.show_changed, grow=self.news)
        self._card = Card("", column(self.heading, grid, news, self.notice, gap=4))
        self._card.setToolTip(tooltip(_ABOUT))
        self._card.hide()
        self.setLayout(column(self._card))
        self._tell("")
        for line in self.own, self.start:
            line.bars.clicked.connect(partial(self._show_wrong, line))
        session.changed.connect(self._note_edit)
        session.in_use.started.connect(partial(self._follow_model, learned=False))
        session.in_use.improved.connect(partial(self._follow_model, learned=True))
        session.in_use.summarised.connect(self._tell_held_out)
        self._follow_model(learned=False)

    def refresh(self) -> None:
        self._counter.run(partial(acceptance, self.project, self._start), self._show_acceptance)

    def _show_acceptance(self, recent: Acceptance) -> None:
        self._acceptance, heading = recent, "Accepted unchanged"
        if recent.earlier:
            was, now = sum(recent.earlier), sum(recent.unchanged)
            trend = "up from" if now > was else "down from" if now < was else "steady at"
            heading += f", {trend} {was} of {len(recent.earlier)}"
        self.heading.setText(heading)
        self.own.show("Suggestions", recent.unchanged)
        self.start.show(recent.start_name, recent.start_right)
        self._card.setVisible(bool(recent.ids))

    def _show_wrong(self, line: OutcomeLine) -> None:
        outcomes = zip(self._acceptance.ids, line.bars.outcomes, strict=True)
        who = self._acceptance.start_name if line is self.start else "the suggestion"
        ids = [number for number, is_right in outcomes if not is_right]
        self.session.show_sentences(f"Recent sentences that {who} had wrong", ids)

    def _note_edit(self, change: Change) -> None:
        if Topic.ANNOTATIONS in change.topics and change.sentence is not None:
            self._edited.add(change.sentence)

    def _corrections(self) -> list[Sentence]:
        stored = self.project.sentences.each(sorted(self._edited))
        return [s for s in stored if s.annotation and s.annotation.origin is Origin.MARKED]

    def _follow_model(self, learned: bool) -> None:
        before, after = self._suggester, self.session.in_use.suggester
        self._suggester = after
        self._loader.run(partial(starting_model, self.project), self._take_start)
        if after is None:
            return
        # A correction that was made while this model was learning waits for the next one.
        corrections = self._corrections()
        waiting = {s.id or 0 for s in corrections if not after.model.lexicon.has_seen(s)}
        count, self._edited = len(corrections) - len(waiting), waiting
        if not learned or before is None:
            self._comparer.stop()
            self._tell("")
        elif count:
            work = partial(changed_suggestions, self.project, before, after)
            self._comparer.run(work, partial(self._tell_changed, count))

    def _take_start(self, start: StartingModel | None) -> None:
        self._start = start
        self.invalidate()

    def _tell_changed(self, corrections: int, changed: ChangedSuggestions) -> None:
        cause = "correction" if corrections == 1 else f"{corrections} corrections"
        among = "next" if changed.compared < changed.waiting else "other"
        count = f"{len(changed.parses):,}" if changed.parses else "none"
        text = f"Your last {cause} changed {count} of the {among} {changed.compared:,} suggestions."
        self._tell(text if changed.compared else "", changed.parses)

    def _tell_held_out(self) -> None:
        held_out = self.session.in_use.held_out
        if held_out & self._edited and {s.id for s in self._corrections()} & held_out:
            self._tell("A correction was held out: it tests the model, and changes nothing.")
        self._edited -= held_out

    def _tell(self, text: str, changed: Sequence[ChangedParse] = ()) -> None:
        self._changed = changed
        self.news.setText(text)
        self.news.setVisible(bool(text))
        self.show_changed.setVisible(bool(changed))

    def _show_changed(self) -> None:
        changed, trees = self._changed, bool(self.project.labels.trees)

        def both(place: int) -> Row:
            sentence, *parses = changed[place]
            before, after = (MarkedSentence.of(each, trees).written_as(sentence) for each in parses)
            pair = before.differing_from(after), after.differing_from(before)
            return Row(pair, ("Before", "Now"))

        ids = [each.sentence.id for each in changed]
        self.session.show_evidence(Evidence("Suggestions that changed", ids, both))
