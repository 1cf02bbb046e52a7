"""The drop-down in which any variable is chosen."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu

from workbench.features.study.hits import Hits
from workbench.features.study.variables.finding import if_found
from workbench.features.study.variables.offers import OF_THE_STUDY, Offer, offers
from workbench.features.study.variables.variable import Kind
from workbench.ui.widgets.controls import choose, chosen, literal, tooltip
from workbench.ui.widgets.eliding import DropDown


class VariableChoice(DropDown):
    """Its value, which `chosen` reads and `choose` sets, is a name that `find_variable` takes.

    A pattern has scores of variables, so it opens as a menu with a branch for each part.
    """

    new_wanted = Signal()  # The user has asked to define a variable.

    def __init__(
        self,
        name: str,
        kinds: Collection[Kind] = tuple(Kind),
        first: Mapping[str, str | None] | None = None,
        allows_new: bool = True,
    ) -> None:
        """`first` has options that are no variables, such as “Nothing”, with their values."""
        super().__init__(name)
        self.setToolTip(tooltip(name))
        self._kinds, self._first, self._allows_new = kinds, dict(first or {}), allows_new
        self._offers: list[Offer] = []
        self._list()

    def offer_variables(self, hits: Hits, wanted: str | None = None) -> None:
        """Silently. `wanted` is chosen, even if it is an expression that is not on offer."""
        self._offers = offers(hits, self._kinds)
        is_listed = wanted in [*self._first.values(), *(offer.name for offer in self._offers)]
        if wanted is not None and not is_listed and (own := if_found(hits, wanted)):
            self._offers.insert(0, Offer(OF_THE_STUDY, wanted, own.title, own.kind))
        self._list(chosen(self) if wanted is None else wanted)

    def showPopup(self) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for title, value in self._first.items():
            menu.addAction(literal(title), partial(choose, self, value))
        add_offers(menu, self._offers, partial(choose, self))
        if self._allows_new:
            menu.addSeparator()
            menu.addAction("New variable…", self.new_wanted.emit)
        menu.setMinimumWidth(self.width())
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))

    def _list(self, kept: str | None = None) -> None:
        blocked = self.blockSignals(True)
        self.clear()
        for title, value in [*self._first.items(), *((o.title, o.name) for o in self._offers)]:
            self.addItem(title, lambda value=value: value)  # as `offer` holds a value
        choose(self, kept)
        self.blockSignals(blocked)


def add_offers(menu: QMenu, listed: Sequence[Offer], pick: Callable[[str], object]) -> None:
    """The study's own variables stand in the menu itself, and each other group in a branch."""
    branches, features = {OF_THE_STUDY: menu}, dict[str, QMenu]()
    for offer in listed:
        if offer.group not in branches:
            if len(branches) == 1:
                menu.addSeparator()
            branches[offer.group] = menu.addMenu(literal(offer.group))
        text = literal(" ".join(offer.title.split())) + (f"\t{offer.about}" if offer.about else "")
        if offer.is_feature and offer.group not in features:  # A word may have dozens.
            features[offer.group] = branches[offer.group].addMenu("One feature")
        branch = (features if offer.is_feature else branches)[offer.group]
        branch.addAction(text, partial(pick, offer.name))
