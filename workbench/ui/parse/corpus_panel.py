"""The Corpus tab: parse every sentence, and check the parses that a new model or rule changed."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QSignalBlocker

from workbench.core.steps import Steps
from workbench.corpus.checked import Origin
from workbench.corpus.labels import TreeWork
from workbench.features.parse.sending import CorrectionConflict, store_parse
from workbench.services import parsed_layer
from workbench.services.parsed_layer import ParseChange
from workbench.services.shown import percent
from workbench.store.changes import Topic
from workbench.store.parses import ParsedLayer
from workbench.store.project import Project
from workbench.ui.panel import Panel
from workbench.ui.session import Session
from workbench.ui.widgets.cards import Card, Notice, OrEmpty
from workbench.ui.widgets.controls import (
    STRETCH,
    action,
    boxed,
    button,
    choice,
    choose,
    chosen,
    column,
    confirmed,
    icon_button,
    label,
    offer,
    row,
)
from workbench.ui.widgets.marked_sentence import MarkedSentence
from workbench.ui.widgets.meter import Meter
from workbench.ui.widgets.row_drawing import Row
from workbench.ui.widgets.sentence_list import SentenceList

_QUEUE = "changed parses"
_TONES = {ParseChange.MENDED: "good", ParseChange.BROKEN: "bad"}
_FILTERS = {
    "Changed": set(ParseChange) - {ParseChange.TAGS},
    "Mended": {ParseChange.MENDED},
    "Broken": {ParseChange.BROKEN},
    "Changed, not checked": {ParseChange.UNCHECKED},
    "Only tags changed": {ParseChange.TAGS},
}


@dataclass(frozen=True)
class _Layers:
    layers: list[ParsedLayer]  # the one in use, and any that it is set beside
    imported: list[str]  # the names of other parsers
    out_of_date: list[str]
    changes: dict[int, ParseChange]


class CorpusPanel(Panel):
    watches = frozenset(Topic) - {Topic.NOTES, Topic.COLLEAGUES, Topic.REJECTIONS, Topic.METADATA}

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._shown, self.ids = _Layers([], [], [], {}), list[int]()
        self._reader, self._analyser = self.worker(), self.worker("Analysing", background=True)
        self._remover = self.worker("Removing parses")
        self.about, self.stale = label(role="muted", wrap=True), Notice()
        self.parser = choice("The parser whose analyses Study counts and Annotate suggests", {})
        self.remove = action(self, "Remove these parses", self._remove, "", "delete-outline")
        self.filter = choice("Parses listed", {})
        self.list = SentenceList("Parses of the corpus", max_lines=6, trail=14)
        self.analyse = action(self, "&Analyse the corpus", self._analyse, "", "play")
        command = partial(action, self.list, local=True)
        self.check = command("Check in Annotate", self._check, "", "pencil-outline")
        self.accept_old = command("The first parse is right", partial(self._accept, 1), "1")
        self.accept_new = command("The second parse is right", partial(self._accept, 0), "2")
        self.meter = Meter(self._analyser, "Cancel")
        self._lay_out()
        self.focus_target = self.list
        self._analyser.busy_changed.connect(lambda busy: self.analyse.setEnabled(not busy))
        self.filter.currentIndexChanged.connect(lambda: self._list(keep_place=False))
        self.parser.activated.connect(self._use_parser)
        self.list.row_opened.connect(self._check)

    def refresh(self) -> None:
        self._reader.background = bool(self._shown.layers)  # Then it waits while keys are pressed.
        self._reader.run(partial(_read_layers, self.project), self._show)

    def _lay_out(self) -> None:
        self._listed = OrEmpty(self.list, "check-all")
        self._keys = label("Press 1 or 2 to store that parse as checked", "caption", elide=True)
        tools = row(self.filter, self._keys, STRETCH, button(self.check))
        self._parsers = boxed(
            row(label("In use", "muted"), self.parser, icon_button(self.remove), STRETCH)
        )
        body = column(self._parsers, self.about, self.stale, tools, self._listed, grow=self._listed)
        self._content = OrEmpty(body, "layers-outline")
        parts = column(self.meter, self.notice, self._content, grow=self._content)
        self.setLayout(column(Card("Parses of the corpus", parts, button(self.analyse, "", True))))

    def _analyse(self) -> None:
        self.notice.clear()
        self._analyser.run(partial(parsed_layer.analyse, self.project))

    def _use_parser(self) -> None:
        with self.notice.catching():
            self.project.parses.use(chosen(self.parser))

    def _remove(self) -> None:
        parser = chosen(self.parser)
        question = f"Remove the parses by {parser}? Only importing them again brings them back."
        if confirmed(self, "Remove parses", question):
            self.session.edit(self._remover, partial(self.project.parses.remove, parser))

    def _show(self, shown: _Layers) -> None:
        same, self._shown = shown.layers == self._shown.layers, shown
        if not shown.layers:
            self._content.say(
                "The corpus is not analysed yet",
                "Analyse it to store a parse of every sentence, which Study can then search",
            )
            return
        told = (f"{each.model}, {each.created.astimezone():%d %b %H:%M}" for each in shown.layers)
        is_imported = shown.layers[0].is_imported
        link = "; set beside " if is_imported else "; before that by "
        self.about.setText(f"Parsed by {link.join(told)}.")
        offer(self.parser, {"The project's own parser": None} | {n: n for n in shown.imported})
        preferred = self.project.parses.chosen()
        choose(self.parser, preferred and preferred.model)
        self.remove.setEnabled(preferred is not None)
        self._parsers.setVisible(bool(shown.imported))
        self.stale.clear()
        if shown.out_of_date:
            self.stale.say(_stale_note(shown.out_of_date), "warning")
        self._offer_filters(self.filter.currentIndex() if same else 0)
        self._content.fill()
        self._list(keep_place=same)

    def _offer_filters(self, place: int) -> None:
        counts = Counter(self._shown.changes.values())
        options: dict[str, set[ParseChange] | None] = {
            f"{name} ({sum(counts[each] for each in kinds):,})": kinds
            for name, kinds in _FILTERS.items()
            if len(self._shown.layers) > 1
        }
        offer(self.filter, options | {"All sentences": None})
        with QSignalBlocker(self.filter):
            self.filter.setCurrentIndex(place)

    def _list(self, keep_place: bool) -> None:
        kinds, place = chosen(self.filter), (self.list.current or 0) if keep_place else 0
        if kinds is None:
            self.ids = self.project.sentences.catalogue.ids.tolist()
        else:
            self.ids = [number for number, kind in self._shown.changes.items() if kind in kinds]
        self.list.show_rows(len(self.ids), self._row, keep_place)
        self.list.select(min(place, len(self.ids) - 1) if self.ids else None)
        self.check.setEnabled(bool(self.ids))
        for command in self.accept_old, self.accept_new:
            command.setEnabled(bool(self.ids) and kinds is not None)
        self._keys.setVisible(bool(self.ids and kinds))
        if self.ids:
            self._listed.fill()
        else:
            self._listed.say("No such parses")

    def _row(self, place: int) -> Row:
        number = self.ids[place]
        sentence, outcome = self.session.sentence(number), self._shown.changes.get(number)
        new, *old = (self.project.parses.of(each, [sentence])[0] for each in self._shown.layers)
        if new is None:
            return Row((MarkedSentence(sentence.words),), trail="not parsed")
        trees = bool(self.project.labels.trees)
        after = MarkedSentence.of(new, trees).written_as(sentence)
        if chosen(self.filter) is None or outcome is None or old[0] is None:
            sureness = "" if math.isnan(new.confidence) else percent(new.confidence)
            return Row((replace(after, suggested=True),), trail=sureness)
        before = MarkedSentence.of(old[0], trees).written_as(sentence)
        pair = before.differing_from(after), after.differing_from(before)
        tone = _TONES.get(outcome, "muted")
        latest, other = self._shown.layers
        names = (other.model, latest.model) if latest.is_imported else ("Earlier", "Latest")
        return Row(pair, (f"1  {names[0]}", f"2  {names[1]}"), trail=outcome.value, tone=tone)

    def _check(self) -> None:
        if (place := self.list.current) is not None:
            ids = self.ids[place:] + self.ids[:place]
            self.session.check_sentences(self.filter.currentText(), ids, _QUEUE, "Parse")

    def _accept(self, age: int) -> None:
        """Store the latest layer's parse, or the earlier one's, as checked."""
        if (place := self.list.current) is None:
            return
        self.notice.clear()
        with self.notice.catching():
            sentence = self.project.sentences[self.ids[place]]
            [parse] = self.project.parses.of(self._shown.layers[age], [sentence])
            try:
                if parse is not None:
                    has_tree = self.project.labels.trees and len(parse.arcs) == len(parse.words)
                    trees = TreeWork.ARCS if has_tree else TreeWork.NONE  # No lemma is drawn here.
                    store_parse(self.project, sentence, parse, _QUEUE, Origin.MARKED, trees=trees)
            except CorrectionConflict as conflict:
                self.notice.say(f"{conflict}. Press Enter to change it in Annotate", "warning")
                return
            if chosen(self.filter) == {ParseChange.UNCHECKED}:  # It no longer belongs in this list.
                del self.ids[place]
                self.list.show_rows(len(self.ids), self._row, keep_place=True)
            else:
                place += 1
            self.list.select(min(place, len(self.ids) - 1) if self.ids else None)


def _stale_note(changed: list[str]) -> str:
    *others, last = changed
    named = f"{', '.join(others)} and {last}" if others else last
    verb = "have" if others or last.endswith("s") else "has"
    return f"The {named} {verb} changed since these parses were made. Analyse the corpus again"


def _read_layers(project: Project) -> Steps[_Layers]:
    own, imported, in_use = (
        project.parses.layers(),
        project.parses.imported(),
        project.parses.in_use(),
    )
    layers, stale = own[:2], []
    if in_use and in_use.is_imported:
        layers = [in_use, *(other for other in (*own, *imported) if other != in_use)][:2]
    elif in_use:
        stale = parsed_layer.out_of_date(project, in_use)
    changes = (yield from parsed_layer.changes(project, *layers)) if len(layers) > 1 else {}
    return _Layers(layers, [layer.model for layer in imported], stale, changes)
