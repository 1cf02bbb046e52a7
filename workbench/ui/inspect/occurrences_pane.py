"""The chosen input's sentences: the correct strings above, the wrong ones below."""

from collections.abc import Callable

from PySide6.QtCore import Signal

from workbench.core.steps import Steps
from workbench.core.wording import counted
from workbench.features.inspect.rules.examples import Listing
from workbench.features.inspect.weights.occurrences import CORRECT, WRONG
from workbench.ui.inspect.context import InspectContext
from workbench.ui.inspect.listings import NOTHING, ListingView, row_of
from workbench.ui.inspect.weight_figures import WeightsPane
from workbench.ui.session import Evidence
from workbench.ui.tasks.worker import Worker
from workbench.ui.widgets.cards import OrEmpty
from workbench.ui.widgets.controls import action, boxed, button, column, label, row, split
from workbench.ui.widgets.row_drawing import Row

CorrectAndWrong = tuple[Listing, Listing]


class OccurrencesPane(WeightsPane):
    string_chosen = Signal(str)

    def __init__(self, context: InspectContext) -> None:
        super().__init__(context)
        self._name, self._heading = "", label(role="heading", wrap=True)
        self.correct, self.wrong = (ListingView(self.session, title) for title in (CORRECT, WRONG))
        self._titles = {view: label(role="title", wrap=True) for view in (self.correct, self.wrong)}
        self.draw = action(self, "Draw its links", self._draw, "L", "graph-outline", local=True)
        self._lay_out()
        self._finder = Worker(self, "Finding sentences")
        self._opener = self.worker("Finding sentences")
        self._finder.failed.connect(lambda cause: self.body.say("No sentences", cause))
        for view in self._titles:
            view.list.row_chosen.connect(lambda _, view=view: self._choose(view))

    def follow(self, name: str) -> None:
        self._name = name
        self.invalidate()

    def refresh(self) -> None:
        self._finder.stop()
        self.draw.setEnabled(False)
        if self.reading and self._name:
            self._heading.setText(self._name)
            for view, title in self._titles.items():
                title.setText("Searching…")
                view.show_listing(NOTHING)
            self.body.fill()
            self._finder.run(self._search(self._name), self._present)
        else:
            self.body.say("No input is selected", "Choose one to see the strings that hold it.")

    def open_drawer(self, name: str) -> None:
        def present(listings: CorrectAndWrong) -> None:
            correct, wrong = listings

            def row_at(place: int) -> Row:
                if place < len(correct.ids):
                    return row_of(correct.row(place), "check", "good")
                return row_of(wrong.row(place - len(correct.ids)), "close", "bad")

            title = (
                f"{name}: {len(correct.ids):,} in correct strings, {len(wrong.ids):,} in wrong ones"
            )
            self.session.show_evidence(Evidence(title, [*correct.ids, *wrong.ids], row_at))

        self._opener.run(self._search(name), present)

    def _lay_out(self) -> None:
        halves = {
            boxed(column(title, view, grow=view, gap=2)): 1 for view, title in self._titles.items()
        }
        both = split("occurrences", halves, upright=True)
        top = row(self._heading, button(self.draw), grow=self._heading)
        self.body = OrEmpty(column(top, both, grow=both, gap=2), "text-search")
        self.body.say("Searching…")
        self.setLayout(column(self.notice, self.body, grow=self.body))

    def _search(self, name: str) -> Callable[[], CorrectAndWrong | Steps[CorrectAndWrong]]:
        inspection, reading = self.context.inspection, self.reading
        assert reading is not None
        return lambda: inspection.find(reading.source, reading.stage, name)

    def _present(self, listings: CorrectAndWrong) -> None:
        if not any(listing.ids for listing in listings):
            hint = "No string of this project's annotated sentences holds it."
            self.body.say(self._name, hint)
            return
        for (view, title), listing in zip(self._titles.items(), listings, strict=True):
            title.setText(f"{listing.title}: {counted(len(listing.ids))}")
            view.show_listing(listing)

    def _choose(self, view: ListingView) -> None:
        for other in self._titles:
            if other is not view:
                other.list.select(None)
        self.draw.setEnabled(self.reading is not None and self.reading.weights.yes is not None)

    def _draw(self) -> None:
        for view in self._titles:
            if (place := view.list.current) is not None:
                self.string_chosen.emit(" ".join(view.listing.row(place)[0].string))
