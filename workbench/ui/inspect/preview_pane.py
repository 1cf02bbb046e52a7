"""What some rules do: the strings pruned, the parses changed and the sentences excluded."""

from collections.abc import Sequence

from workbench.analysis.rules.preview import Preview, preview
from workbench.analysis.rules.trace import count_text
from workbench.grammar.rule_editing import Rule
from workbench.grammar.rules import Rules
from workbench.project.inspection import Source
from workbench.steps import Steps
from workbench.ui.inspect.bench import InspectPanel
from workbench.ui.inspect.listings import ListingTabs
from workbench.ui.widgets.cards import OrEmpty
from workbench.ui.widgets.controls import column, label, restyle


class PreviewPane(OrEmpty):
    def __init__(self, panel: InspectPanel) -> None:
        self.title, self.summary = label(role="heading", wrap=True), label(role="muted", wrap=True)
        self.verdict, self.tabs = label(wrap=True), ListingTabs(panel.session)
        parts = self.title, self.summary, self.verdict, self.tabs
        super().__init__(column(*parts, grow=self.tabs, gap=3), "filter-outline")
        self._bench, self._worker = panel.bench, panel.worker("Previewing")
        self.shown: Preview | None = None

    def show_rules(self, tried: Sequence[Rule], table: Rules, source: Source) -> None:
        """The rules that are `tried`, given the rest of the `table`, with that model's parses."""
        inspection, name = self._bench.inspection, self._bench.name_of(source)

        def work() -> Steps[Preview]:
            return preview(inspection.survey(), inspection.reparser(source), table, tried)

        self.title.setText(str(tried[0]) if len(tried) == 1 else f"{len(tried):,} rules together")
        self.summary.setText("Working it out…")
        self.verdict.setText("")
        self.tabs.setEnabled(False)
        self.fill()
        self._worker.run(work, lambda found: self._present(found, name))

    def clear(self, title: str, hint: str) -> None:
        self._worker.stop()
        self.say(title, hint)

    def _present(self, found: Preview, model: str) -> None:
        self.shown = found
        total, median = (
            " → ".join(map(count_text, pair)) for pair in (found.strings, found.median)
        )
        self.summary.setText(
            f"Prunes {found.share:.2f}% of a sentence's strings. Median {median}; in all {total}."
        )
        listings = found.pruned, found.fixed, found.broken, found.excluded
        _, fixed, broken, excluded = (len(listing.ids) for listing in listings)
        self.verdict.setText(
            f"Excludes {excluded:,} annotated sentence{'s' * (excluded != 1)}. "
            f"With {model}, it fixes {fixed:,} and breaks {broken:,}."
        )
        restyle(self.verdict, "role", "bad" if excluded or broken > fixed else "good")
        self.tabs.show_listings(listings)
        self.tabs.setEnabled(True)
        if excluded:
            self.tabs.setCurrentWidget(self.tabs.views[found.excluded.title])
        elif not listings[self.tabs.currentIndex()].ids:
            self.tabs.setCurrentIndex(0)
