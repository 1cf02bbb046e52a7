"""The list of sentences: its queue, filters and progress, and which sentence comes next."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QProgressBar

from workbench.features.annotate.checking.finding import check_project
from workbench.features.annotate.checking.suspect import Suspect
from workbench.features.annotate.queues import (
    Queue,
    QueueRanking,
    parsers_disagree,
    random_order,
    rank,
)
from workbench.features.annotate.search import STATUSES, Ids, SentenceFilter, done, to_do
from workbench.store.catalogue import Places, State
from workbench.store.changes import Change, Topic
from workbench.ui.annotate.payoff_panel import PayoffPanel
from workbench.ui.panel import Panel
from workbench.ui.session import Checklist, Session
from workbench.ui.subcorpus_choice import SubcorpusChoice
from workbench.ui.widgets.cards import Card, OrEmpty
from workbench.ui.widgets.controls import (
    action,
    choice,
    choose,
    chosen,
    column,
    confirmed,
    field,
    label,
    offer,
    row,
)
from workbench.ui.widgets.marked_sentence import MarkedSentence
from workbench.ui.widgets.meter import Meter
from workbench.ui.widgets.row_drawing import Row
from workbench.ui.widgets.sentence_list import SentenceList

# The first that applies.
_BADGES = {
    State.FLAGGED: ("flag", "bad"),
    State.MARKED: ("circle-edit-outline", "warning"),
    State.OUT_OF_SCOPE: ("minus-circle-outline", "muted"),
    State.DONE: ("check-circle", "good"),
    State.SKIPPED: ("debug-step-over", "muted"),
}
_QUEUES = {queue.value: queue for queue in Queue}
_TO_DO_BADGE = ("circle-outline", "faint")
_EMPTY_QUEUES = {
    Queue.LEAST_CONFIDENT: "Every sentence here is annotated or skipped",
    Queue.NETS_DISAGREE: "The nets agree on every sentence that is left to do here",
    Queue.PARSERS_DISAGREE: "The parsers agree on every sentence that is left to do here",
    Queue.LIKELY_ERRORS: "No annotation here breaks a rule or is doubted by a model",
}
_RANKED_BY = {
    Queue.LEAST_CONFIDENT: {Topic.LABELS},
    Queue.PARSERS_DISAGREE: {Topic.LABELS, Topic.PARSES},
}


class Worklist(Panel):
    """A sentence that an edit takes out of the filter stays listed until the filter changes."""

    watches = frozenset({Topic.SENTENCES, Topic.LABELS, Topic.METADATA})
    sentence_chosen = Signal(int)  # by the user
    sentence_due = Signal(int)  # as the first of a new list
    sentence_opened = Signal()
    relisted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.ids: Ids = self.project.sentences.catalogue.ids
        self._scope, self._places = self.ids, Places(self.ids)
        self._current: int | None = None
        self._ranking: Mapping[int, float | None] | None = None
        self._ranker, self._sifter = self.worker("Ranking sentences"), self.worker()
        self._checker = self.worker("Checking the annotations", background=True)
        self.meter = Meter(self._checker, "Cancel")
        self.suspects: dict[int, list[Suspect]] = {}  # by sentence, in the queue of likely errors
        self._deleter = self.worker("Deleting sentences")
        self.queue = choice("Queue", _QUEUES)
        for given_up in self._ranker.failed, self._checker.failed, self.meter.stop.clicked:
            given_up.connect(lambda: choose(self.queue, Queue.CORPUS))
        self.status = choice("Status", {name: name for name in STATUSES})
        self.document = choice("Document", {})
        self.subcorpus = SubcorpusChoice(session, hide_if_none=True)
        self._boxes = [self.queue, self.status, self.document, self.subcorpus]
        self.search = field("Find in sentences and notes", "magnify")
        self.search.setClearButtonEnabled(True)
        self.list = SentenceList("Sentences", max_lines=2, lead=3)
        self.progress, self._bar = label(role="caption"), QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Sentences annotated")
        self.counted_for = label(role="caption", wrap=True)
        self.payoff, self._held_out = PayoffPanel(session), session.in_use.held_out
        self._content = OrEmpty(self.list, "filter-outline")
        self.find_action = action(self, "&Find", self._focus_search, QKeySequence.StandardKey.Find)
        self.delete_action = action(self, "Delete all &listed sentences", self._delete_listed)
        self._lay_out()
        self.queue.currentIndexChanged.connect(self._change_queue)
        for changed in (
            self.status.currentIndexChanged,
            self.document.currentIndexChanged,
            self.subcorpus.changed,
            self.search.textChanged,
        ):
            changed.connect(lambda: self._sift(go_to_first=True))
        # The annotator's keys go on working after a click or a choice here.
        self.list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for control in self.search, self.list, *self._boxes:
            leave = action(control, "Back to the sentence", self.sentence_opened.emit, "Esc")
            leave.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)  # not in an open box
        for box in self._boxes:
            box.activated.connect(lambda: self.sentence_opened.emit())
        self.search.returnPressed.connect(self.sentence_opened)
        self.list.row_chosen.connect(lambda place: self.sentence_chosen.emit(int(self.ids[place])))
        self.list.row_opened.connect(self.sentence_opened)
        session.changed.connect(self._follow)
        session.in_use.started.connect(self._rank_if_waiting)
        session.in_use.improved.connect(self._rerank)
        session.in_use.summarised.connect(self._mark_held_out)

    @property
    def record(self) -> str:
        """What an annotation keeps of the order that led to it. A search spoils a random sample."""
        queue = chosen(self.queue)
        is_sample = queue in (Queue.CORPUS, Queue.RANDOM)
        return "search" if is_sample and self.search.text().strip() else queue.record

    @property
    def narrowed(self) -> bool:
        return any(box.currentIndex() for box in self._boxes) or bool(self.search.text().strip())

    def take(self, checklist: Checklist) -> None:
        """List all its sentences and no others, until the user chooses another queue."""
        self.search.clear()
        for box in self._boxes:
            box.setCurrentIndex(0)
        offer(self.queue, _QUEUES | {checklist.title: checklist})
        choose(self.queue, checklist)

    def refresh(self) -> None:
        catalogue = self.project.sentences.catalogue
        present = np.unique(catalogue.document_numbers).tolist()
        names = [catalogue.documents[number] for number in present]
        offer(
            self.document, {"All documents": None} | {name or "(unnamed)": name for name in names}
        )
        if chosen(self.queue) is Queue.RANDOM:
            self._ranking = dict.fromkeys(random_order(catalogue.ids.tolist()))
        self._sift()

    def point_at(self, number: int | None) -> None:
        self._current = number
        self.list.select(self._place(), quietly=True)

    def neighbour(self, step: int) -> int | None:
        place = self._place()
        place = 0 if place is None else place + step
        return int(self.ids[place]) if 0 <= place < len(self.ids) else None

    def next_to_do(self) -> int | None:
        """From the top of a ranked queue; otherwise onwards, and round to the start."""
        catalogue = self.project.sentences.catalogue
        place = self._place() if self._ranking is None else None
        places = catalogue.places.of_each(np.roll(self.ids, 0 if place is None else -place - 1))
        found = places[to_do(self.project)[places]]
        return int(catalogue.ids[found[0]]) if len(found) else None

    def _lay_out(self) -> None:
        filters = row(self.status, self.document, gap=4)
        footer = row(self._bar, self.progress, grow=self._bar)
        order = row(label("Queue", "title"), self.queue, grow=self.queue)
        above = (order, self.search, filters, self.subcorpus, self.notice, self.meter)
        below = (footer, self.counted_for)
        card = Card("", column(*above, self._content, *below, grow=self._content, gap=6))
        self.setLayout(column(card, self.payoff, grow=card))

    def _place(self) -> int | None:
        return self._places.of(self._current or 0)

    def _change_queue(self) -> None:
        self._ranker.stop()
        self._checker.stop()
        self.suspects = {}
        self.relisted.emit()
        queue, ids = chosen(self.queue), self.project.sentences.catalogue.ids.tolist()
        if queue is Queue.CORPUS:
            self._ranking = None
            self._sift()
        elif queue is Queue.RANDOM or isinstance(queue, Checklist):
            self._ranking = dict.fromkeys(random_order(ids) if queue is Queue.RANDOM else queue.ids)
            self._sift(go_to_first=True)
        else:
            self.notice.clear()
            title = "Looking for errors…" if queue is Queue.LIKELY_ERRORS else "Ranking…"
            self._content.say(title, "You can go on annotating meanwhile")
            self._rank(go_to_first=True)

    def _rank_if_waiting(self) -> None:
        if self._content.empty and chosen(self.queue) in _EMPTY_QUEUES and not self._checker.busy:
            self._rank(go_to_first=True)

    def _rerank(self) -> None:
        if chosen(self.queue) is Queue.LEAST_CONFIDENT and not self._ranker.busy:
            self._rank(go_to_first=False)

    def _rank(self, go_to_first: bool) -> None:
        def ranked(ranking: QueueRanking) -> None:
            # What has been worked through stays at the top, so that Page Up leads back to it.
            earlier, place = self._ranking or {}, self._place()
            passed = [] if go_to_first or place is None else self.ids[: place + 1].tolist()
            self._ranking = {n: earlier[n] for n in passed if n in earlier} | ranking
            self._sift(go_to_first)

        suggester = self.session.in_use.suggester
        if chosen(self.queue) is Queue.LIKELY_ERRORS:
            self._checker.run(partial(check_project, self.project), self._list_suspects)
        elif chosen(self.queue) is Queue.PARSERS_DISAGREE:
            if suggester or not self.session.in_use.is_awaited:
                self._ranker.run(partial(parsers_disagree, self.project, suggester), ranked)
        elif suggester is not None:
            work = partial(rank, self.project, chosen(self.queue), suggester)
            self._ranker.background = not go_to_first  # The user waits for a newly chosen queue.
            self._ranker.run(work, ranked)

    def _list_suspects(self, suspects: list[Suspect]) -> None:
        self.suspects = {}
        for suspect in suspects:
            self.suspects.setdefault(suspect.sentence.id or 0, []).append(suspect)
        self._ranking = dict.fromkeys(self.suspects)
        # Nobody can judge an arc, or its mend, without seeing the tree.
        if any(suspect.is_arc for suspect in suspects) and not self.project.labels.trees:
            with self.notice.catching():
                self.project.labels.show_trees()
        self._sift(go_to_first=True)

    def _sift(self, go_to_first: bool = False) -> None:
        wanted = SentenceFilter(
            chosen(self.status), chosen(self.document), self.search.text(), self.subcorpus.subcorpus
        )
        work, show = partial(wanted.scope, self.project), partial(self._show, wanted, go_to_first)
        if wanted.text or wanted.subcorpus:
            self._sifter.run(work, show)
        else:
            self._sifter.stop()
            show(work())

    def _show(self, wanted: SentenceFilter, go_to_first: bool, scope: Ids) -> None:
        ranking = None if self._ranking is None else np.fromiter(self._ranking, np.int64)
        if isinstance(queue := chosen(self.queue), Checklist):
            scope = np.intersect1d(scope, queue.ids)
        self.ids = ids = wanted.listed(self.project, scope, ranking)
        self._scope, self._places = scope, Places(ids)
        self._show_progress()
        has_figures = queue in (Queue.LEAST_CONFIDENT, Queue.NETS_DISAGREE, Queue.PARSERS_DISAGREE)
        self.list.set_margins(len(str(len(self.project.sentences))), 5 if has_figures else 0)
        self.list.show_rows(len(ids), self._row, keep_place=not go_to_first)
        if len(ids):
            self._content.fill()
            if go_to_first and (self._ranking is not None or self._place() is None):
                self.sentence_due.emit((ranking is not None and self.next_to_do()) or int(ids[0]))
        else:
            hint = _EMPTY_QUEUES.get(chosen(self.queue), "No sentence passes these filters")
            self._content.say("Nothing to list", hint)
        self.point_at(self._current)
        self.relisted.emit()

    def _row(self, place: int) -> Row:
        number, catalogue = int(self.ids[place]), self.project.sentences.catalogue
        position, sentence = catalogue.place(number), self.session.sentence(number)
        state = 0 if position is None else int(catalogue.states[position])
        if parts := self.project.labels.parts:
            checked = sentence.annotation and sentence.annotation.checked_parts.issuperset(parts)
            state = state & ~State.DONE.value | (State.WITH_SUBJECT if checked else 0)
        name, tone = next((b for part, b in _BADGES.items() if state & part), _TO_DO_BADGE)
        figure = (self._ranking or {}).get(number)
        doubted = frozenset(s.word for s in self.suspects.get(number, ()) if s.is_in(sentence))
        return Row(
            (replace(MarkedSentence.of(sentence), tags=(), doubted=doubted),),
            ("Held out",) if number in self._held_out else (),
            lead="" if position is None else str(position + 1),
            trail="" if figure is None else f"{figure:.0%}",
            icon=name,
            tone=tone,
        )

    def _mark_held_out(self) -> None:
        if self._held_out != self.session.in_use.held_out:
            self._held_out = self.session.in_use.held_out
            self.list.redraw()

    def _follow(self, change: Change) -> None:
        if Topic.TAGSET in change.topics:
            self._ranker.stop()  # Its suggester knows only the old tags.
            self._checker.restart()
        if change.topics & _RANKED_BY.get(chosen(self.queue), set()):
            self._rank(go_to_first=False)
        if change.topics & {Topic.ANNOTATIONS, Topic.NOTES}:
            if change.sentence is None:
                self.list.redraw()
            elif (place := self._places.of(change.sentence)) is not None:
                self.list.redraw_row(place)
            self._show_progress()

    def _show_progress(self) -> None:
        catalogue, labels = self.project.sentences.catalogue, self.project.labels.shown
        places, trees = catalogue.places.of_each(self._scope), self.project.labels.trees
        count, total = int(np.count_nonzero(done(self.project)[places])), len(places)
        self._bar.setRange(0, max(total, 1))
        self._bar.setValue(count)
        self.progress.setText(f"{count:,} of {total:,} annotated")
        subjects = int(np.count_nonzero(catalogue.done()[places]))
        which = "with a whole tree" if trees else f"checked for {', '.join(labels)}"
        self.counted_for.setText(
            f"That counts those {which}. For the main subject alone it is {subjects:,}."
        )
        self.counted_for.setVisible(bool(labels) and subjects > count)

    def _focus_search(self) -> None:
        self.reveal()
        self.search.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def _delete_listed(self) -> None:
        ids = self.ids.tolist()
        message = f"Deleted {len(ids):,} sentences. Undo brings them back."
        question = f"Delete the {len(ids):,} listed sentences? Undo lasts until the project closes."
        if not self._content.empty and confirmed(self, "Delete sentences", question):
            work = partial(self.project.sentences.delete, ids)
            self.session.edit(self._deleter, work, lambda _: self.session.say(message))
