"""Two runs head to head: whether they differ, and on which sentences."""

from PySide6.QtWidgets import QComboBox

from workbench.features.train.cases import Answer
from workbench.features.train.experiment import MEASURES
from workbench.features.train.significance import PairedComparison
from workbench.models.scoring import SENTENCE_MEASURES
from workbench.ui.runs.queue import RunEntry
from workbench.ui.runs.run_list import RunList
from workbench.ui.runs.views import RunsPanel
from workbench.ui.train.answers import Answers, shown_found
from workbench.ui.widgets.cards import Card, OrEmpty
from workbench.ui.widgets.controls import STRETCH, choice, choose, chosen, column, label, offer, row
from workbench.ui.widgets.row_drawing import Row
from workbench.ui.widgets.sentence_list import SentenceList


class PairedComparisonPanel(RunsPanel):
    def __init__(self, runs: RunList, answers: Answers) -> None:
        super().__init__(runs)
        self._answers, self._comparing = answers, self.worker()
        self._pairs: list[tuple[Answer, Answer]] = []
        self.first, self.second = choice("First run", {}), choice("Second run", {})
        self.measure = choice("Measure", {MEASURES[m].title: m for m in SENTENCE_MEASURES})
        self.side = choice("Sentences", {})
        self.verdict, self.reasons = label(role="heading", wrap=True), label("", "muted", True)
        self.sentences = SentenceList("Sentences that one run has right and the other wrong")
        pickers = self.first, label("against", "muted"), self.second, label("by", "muted")
        controls = row(*pickers, self.measure, STRETCH, self.side)
        words = column(self.verdict, self.reasons, gap=2)
        content = column(controls, words, self.sentences, grow=self.sentences)
        self._body = OrEmpty(content, "sword-cross")
        self.setLayout(column(self.notice, Card("", self._body)))
        for box in self.first, self.second, self.measure:
            box.activated.connect(self._compare)
        for box in self.first, self.second, self.side:
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            box.setMinimumWidth(90)
        self.side.activated.connect(self._list)
        self.sentences.row_opened.connect(self._open)

    def refresh(self) -> None:
        finished = [entry for entry in self.queue.entries if entry.run]
        if len(finished) < 2:
            self._body.say("This takes two finished runs", "“Compare all nets” trains one of each")
            return
        picked = [entry for entry in self.runs.selected if entry.run]
        kept = [chosen(self.first), chosen(self.second)]
        wanted = dict.fromkeys(e for e in (*picked, *kept, *finished[::-1]) if e in finished)
        for box, entry in zip((self.first, self.second), wanted, strict=False):
            offer(box, {entry.name: entry for entry in finished})
            choose(box, entry)
        self._body.fill()
        self._compare()

    def _compare(self) -> None:
        entries: tuple[RunEntry, RunEntry] = chosen(self.first), chosen(self.second)
        names, measure = (entries[0].name, entries[1].name), chosen(self.measure)

        def work() -> tuple[PairedComparison, str]:
            first, second = map(self._answers.of, entries)
            paired = PairedComparison.between(names, first, second, measure)
            return paired, paired.verdict

        self._comparing.run(work, lambda found: self._show(*found))

    def _show(self, paired: PairedComparison, verdict: str) -> None:
        self._paired = paired
        self.verdict.setText(verdict)
        self.reasons.setText(paired.reasons)
        sides = {"Either alone is right": [*paired.wins, *paired.losses]}
        sides |= {"Only the first is right": [*paired.wins], "Only the second": [*paired.losses]}
        offer(self.side, sides)
        self._list()

    def _list(self) -> None:
        self._pairs, paired = chosen(self.side), self._paired

        def row_at(place: int) -> Row:
            pair = self._pairs[place]
            marks = ("✓" if answer.verdict[paired.measure] else "✗" for answer in pair)
            captions = tuple(
                f"{mark} {name}" for mark, name in zip(marks, paired.names, strict=True)
            )
            return Row(tuple(map(shown_found, pair)), captions)

        self.sentences.show_rows(len(self._pairs), row_at)

    def _open(self, place: int) -> None:
        if (number := self._pairs[place][0].sentence.id) is not None:
            self.session.open_sentence(number)
