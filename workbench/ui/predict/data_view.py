"""The tab that shows what the chosen text holds."""

from workbench.features.predict.views.data import distinct_sequences, frequencies, overview
from workbench.reporting.figures import Table
from workbench.ui.predict.data_form import DataForm
from workbench.ui.predict.views import ShownRuns, View, table_card
from workbench.ui.widgets.controls import column, label, split


class DataView(View):
    title, icon_name = "Text", "text-box-outline"
    about = (
        "Each word becomes its category, and a model must guess every category from those before."
    )

    def __init__(self, runs_shown: ShownRuns, data: DataForm) -> None:
        super().__init__(runs_shown)
        self._data = data
        self.overview = label(wrap=True)
        self.frequencies = self.table("Category frequencies", wide_column=1)
        self.sequences = self.table("Distinct sequences", wide_column=2)
        tables = split("text", {table_card(self.frequencies): 9, table_card(self.sequences): 11})
        self.lay_out(column(self.overview, tables, grow=tables))
        data.text_changed.connect(self.invalidate)

    def refresh(self) -> None:
        self.analyst.stop()
        if (text := self._data.text) is not None:
            self.analyst.run(
                lambda: (overview(text), frequencies(text), distinct_sequences(text)), self._show
            )
        elif self._data.notice.text:
            self.body.say("No text", "mend the problem that is shown under Data", False)
        elif self.body.empty:
            self.body.say("Reading the text", remedies=False)

    def _show(self, result: tuple[str, Table, Table]) -> None:
        summary, categories, sequences = result
        self.overview.setText(summary)
        self.frequencies.show_table(categories)
        self.sequences.show_table(sequences)
        self.body.fill()
