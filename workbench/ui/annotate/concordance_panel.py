"""The Concordance tab."""

from functools import partial

from workbench.corpus.concordance import Concordance, Order
from workbench.features.annotate.search import concordance
from workbench.reporting.figures import Column, Table
from workbench.store.changes import Topic
from workbench.ui.panel import Panel
from workbench.ui.session import Session
from workbench.ui.widgets.cards import Card, OrEmpty
from workbench.ui.widgets.controls import choice, chosen, column, field, icon_button, label, row
from workbench.ui.widgets.table_view import TableView

MOST_LISTED = 2_000
_CONTEXT = 52  # characters
_COLUMNS = (
    Column("Left context", digits=0),  # set to the right, as numbers are
    Column("Hit", strong=True),
    Column("Right context"),
    Column("Tags"),
)
_SYNTAX = (
    "Tags and hypertags:   PREP ] AUX     < [ DET     { NOUN }\n"
    "Words, in any case, and any one word:   the * of\n"
    "Any letters, or one:   pump*     valve?\n"
    "A word with a tag, alternatives, a class of tags:   check/NOUN     is|are     @verb"
)


class ConcordancePanel(Panel):
    watches = frozenset({Topic.SENTENCES, Topic.ANNOTATIONS, Topic.TAGSET})

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._index: Concordance | None = None
        self._indexer, self._searcher = self.worker("Indexing the corpus"), self.worker()
        self.query = field("Words, tags and hypertags, such as  PREP ] AUX", "magnify")
        self.query.setClearButtonEnabled(True)
        self.order = choice("Order", {order.value: order for order in Order})
        self.hits, self.summary = TableView("Hits", wide_column=2), label(role="muted")
        self.hits.grid.horizontalHeader().setSectionsClickable(False)
        self._content = OrEmpty(self.hits, "text-search")
        controls = row(self.query, self.order, grow=self.query)
        body = column(controls, self.notice, self._content, grow=self._content)
        tools = (self.summary, icon_button(self.hits.export_action))
        self.setLayout(column(Card("Concordance", body, *tools)))
        self.focus_target = self.query
        self.query.textChanged.connect(self._search)
        self.query.returnPressed.connect(self._enter_hits)
        self.order.currentIndexChanged.connect(self._search)
        self.hits.cell_opened.connect(self._open)
        self._search()

    def refresh(self) -> None:
        self._indexer.run(partial(concordance, self.project), self._take_index)

    def _take_index(self, index: Concordance) -> None:
        self._index = index
        self._search()

    def _search(self) -> None:
        self.notice.clear()
        if not (query := self.query.text().strip()):
            self._searcher.stop()
            self.summary.clear()
            self._content.say("Search the corpus", _SYNTAX)
        elif self._index is not None:
            self._searcher.run(partial(_table, self._index, query, chosen(self.order)), self._show)

    def _show(self, found: tuple[Table, str]) -> None:
        table, summary = found
        self.hits.show_table(table)
        self.summary.setText(summary)
        if table.rows:
            self._content.fill()
        else:
            self._content.say("No hits", _SYNTAX)

    def _enter_hits(self) -> None:
        if not self._content.empty:
            self.hits.select([0])
            self.hits.setFocus()

    def _open(self, place: int) -> None:
        key = self.hits.table.keys[place]
        assert isinstance(key, tuple)
        self.session.open_sentence(key[0])


def _table(index: Concordance, query: str, order: Order) -> tuple[Table, str]:
    hits = index.search(query, order)
    count = len(hits.starts)
    lines = [index.line(hits, place) for place in range(min(count, MOST_LISTED))]
    rows = [
        (
            line.left if len(line.left) <= _CONTEXT else f"…{line.left[1 - _CONTEXT :]}",
            line.hit,
            line.right,
            line.tags,
        )
        for line in lines
    ]
    caption = f"The first {MOST_LISTED:,} hits in this order." if count > MOST_LISTED else ""
    table = Table(f"Concordance of {query}", _COLUMNS, rows, caption, [line[:2] for line in lines])
    return table, f"Hits: {count:,}  ·  sentences: {len(index.sentences(hits)):,}  "
