"""What some rules do: the strings pruned, the sentences excluded and the parses changed."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from workbench.features.inspect.inspection import ModelSource
from workbench.features.inspect.rules.examples import Listing, count_text
from workbench.features.inspect.rules.preview import Preview
from workbench.grammar.rule_editing import Rule
from workbench.grammar.rules import Rules
from workbench.ui.inspect.context import InspectPanel
from workbench.ui.inspect.listings import NOTHING, ListingTabs
from workbench.ui.tasks.worker import Worker
from workbench.ui.widgets.cards import OrEmpty, sentence_case
from workbench.ui.widgets.controls import column, label, restyle

_UNKNOWN = [replace(NOTHING, title=title) for title in ("Pruned", "Excluded", "Fixed", "Broken")]


class PreviewPane(OrEmpty):
    def __init__(self, panel: InspectPanel) -> None:
        self.title, self.tabs = label(role="heading", wrap=True), ListingTabs(panel.session)
        self.strings, self.exclusions, self.parses = (label(wrap=True) for _ in range(3))
        self.reason = label(role="muted", wrap=True)
        parts = self.title, self.reason, self.strings, self.exclusions, self.parses, self.tabs
        super().__init__(column(*parts, grow=self.tabs, gap=3), "filter-outline")
        self._context, self._counting = panel.context, Worker(self, "Counting strings")
        self._counting.failed.connect(lambda cause: self.say("No preview", cause))
        # Apart, since the first preview with a model must wait for it to parse every sentence.
        self._parsing = Worker(self, "Parsing")
        self._parsing.failed.connect(lambda cause: self.parses.setText(sentence_case(cause)))
        self._preparing = Worker(self)  # Its failures are those that the preview then reports.

    def prepare(self, table: Rules, source: Callable[[], ModelSource]) -> None:
        """Begin that parse before any preview needs it. `source` is called on the worker."""
        self._preparing.run(lambda: self._context.inspection.reparser(source()).under(table), id)

    def show_rules(self, tried: Sequence[Rule], table: Rules, source: ModelSource) -> None:
        """The rules that are `tried`, given the rest of the `table`, with that model's parses."""
        self.title.setText(str(tried[0]) if len(tried) == 1 else f"{len(tried):,} rules together")
        self.reason.setText(tried[0].reason if len(tried) == 1 else "")
        self.reason.setVisible(bool(self.reason.text()))
        waits = {self.strings: "Counting strings…\n", self.exclusions: " ", self.parses: "Parsing…"}
        for line, text in waits.items():
            line.setText(text)
            restyle(line, "role", "muted")
        self.tabs.show_listings(_UNKNOWN, counted=False)
        self.fill()
        self._parsing.stop()
        self._counting.run(
            lambda: Preview(self._context.inspection.corpus_strings(), table, tried),
            lambda preview: self._show_strings(preview, source),
        )

    def clear(self, title: str, hint: str) -> None:
        self._counting.stop()
        self._parsing.stop()
        self.say(title, hint)

    def _show_strings(self, preview: Preview, source: ModelSource) -> None:
        median = " → ".join(map(count_text, preview.median))
        self.strings.setText(
            f"Prunes {preview.share:.{0 if preview.share >= 10 else 2}f}% of a sentence's strings, "
            f"{count_text(preview.strings)} in all.\nMedian strings per sentence: {median}."
        )
        lost = len(preview.excluded.ids)
        self.exclusions.setText(f"Excludes {lost:,} annotated sentence{'s' * (lost != 1)}.")
        restyle(self.strings, "role", "")
        restyle(self.exclusions, "role", "bad" if lost else "good")
        self.tabs.show_listings([preview.pruned, preview.excluded])
        if lost or self.tabs.currentWidget() is self.tabs.views[preview.excluded.title]:
            self.tabs.setCurrentIndex(int(lost > 0))
        model = self._context.name_of(source)
        self._parsing.run(
            lambda: preview.parses(self._context.inspection.reparser(source)),
            lambda listings: self._show_parses(listings, model),
        )

    def _show_parses(self, listings: tuple[Listing, Listing], model: str) -> None:
        fixed, broken = (len(listing.ids) for listing in listings)
        self.parses.setText(f"Of the parses by {model}, it fixes {fixed:,} and breaks {broken:,}.")
        restyle(self.parses, "role", "bad" if broken > fixed else "good" if fixed > broken else "")
        self.tabs.show_listings(listings)
