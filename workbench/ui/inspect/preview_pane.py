"""What some rules do: the parses changed, the sentences contradicted and the strings pruned."""

from collections.abc import Sequence, Set
from dataclasses import replace

from workbench.core.wording import counted
from workbench.features.inspect.rules.effects import Effect
from workbench.features.inspect.rules.examples import count_text
from workbench.features.inspect.rules.preview import Preview
from workbench.grammar.rule import Rule
from workbench.grammar.rules import Rules
from workbench.ui.inspect.context import InspectPanel
from workbench.ui.inspect.listings import NOTHING, ListingTabs
from workbench.ui.tasks.worker import Worker
from workbench.ui.widgets.cards import OrEmpty, sentence_case
from workbench.ui.widgets.controls import boxed, column, label, restyle, scrolled

_UNKNOWN = [replace(NOTHING, title=title) for title in ("Pruned", "Conflicts", "Mended", "Broken")]
_LEAST_LINES = 9  # of text: the height below which the listings scroll away, and shrink no further


class PreviewPane(OrEmpty):
    def __init__(self, panel: InspectPanel) -> None:
        self.title, self.tabs = label(role="heading", wrap=True), ListingTabs(panel.session)
        self.strings, self.exclusions, self.parses = (label(wrap=True) for _ in range(3))
        self.notes = label(role="muted", wrap=True)
        parts = self.title, self.notes, self.parses, self.exclusions, self.strings, self.tabs
        super().__init__(scrolled(boxed(column(*parts, grow=self.tabs, gap=3))), "filter-outline")
        self._context = panel.context
        self._counting = Worker(self, "Counting strings")
        self._counting.failed.connect(lambda cause: self.say("No preview", cause))
        # Apart, since the first preview with a model must wait for it to parse the sentences.
        self._parsing = Worker(self, "Parsing")
        self._parsing.failed.connect(lambda cause: self.parses.setText(sentence_case(cause)))

    def show_rules(
        self, tried: Sequence[Rule], table: Rules, note: str = "", sources: Set[int] = frozenset()
    ) -> None:
        """The rules that are `tried`, given the rest of the `table`. See `Inspection.effect`."""
        self.title.setText(str(tried[0]) if len(tried) == 1 else f"{len(tried):,} rules together")
        self.notes.setText(note)
        self.notes.setVisible(bool(note))
        waits = {self.strings: "Counting strings…", self.exclusions: " ", self.parses: "Parsing…"}
        for line, text in waits.items():
            line.setText(text)
            restyle(line, "role", "muted")
        self.tabs.show_listings(_UNKNOWN)
        self.tabs.setMinimumHeight(_LEAST_LINES * self.fontMetrics().height())
        self.fill()
        self._parsing.stop()
        inspection, net = self._context.inspection, self._context.source

        def try_on_model(preview: Preview) -> None:
            self._show_strings(preview)
            self._parsing.run(
                lambda: inspection.effect(net, table, tried, sources),
                lambda effect: self._show_parses(preview, effect),
            )

        self._counting.run(lambda: Preview(inspection.corpus_strings(), table, tried), try_on_model)

    def clear(self, title: str, hint: str) -> None:
        self._counting.stop()
        self._parsing.stop()
        self.say(title, hint)

    def _show_strings(self, preview: Preview) -> None:
        before, after = map(count_text, preview.median)
        typical = f" A typical sentence has {after} instead of {before}." if after != before else ""
        self.strings.setText(f"It prunes {preview.prunes:.2f}% of the strings.{typical}")
        if preview.is_on_arcs:
            self.strings.setText("A rule on arcs changes no tag and no span.")
        lost = len(preview.excluded.ids)
        sentences = counted(lost, "annotated sentence") if lost else "no annotated sentence"
        self.exclusions.setText(f"It contradicts {sentences}.")
        restyle(self.strings, "role", "")
        restyle(self.exclusions, "role", "bad" if lost else "good")
        self.tabs.show_listings([preview.pruned, preview.excluded])
        self.tabs.setTabVisible(0, not preview.is_on_arcs)
        self.tabs.setTabVisible(1, lost > 0)
        if preview.is_on_arcs:
            self.tabs.setCurrentIndex(1 if lost else 2)
        elif lost or self.tabs.currentWidget() is self.tabs.views[preview.excluded.title]:
            self.tabs.setCurrentIndex(int(lost > 0))

    def _show_parses(self, preview: Preview, effect: Effect) -> None:
        self.parses.setText(effect.in_words())
        restyle(self.parses, "role", "bad" if effect.gain < 0 else "good" if effect.gain else "")
        self.tabs.show_listings(preview.parses(effect))
