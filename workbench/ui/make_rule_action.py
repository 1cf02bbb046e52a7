"""The command “Make a rule”, for any panel that shows a wrong parse."""

from collections.abc import Callable

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from workbench.services.mistake import Mistake
from workbench.ui.session import Session
from workbench.ui.widgets.controls import action


def make_rule_action(
    owner: QWidget, session: Session, mistake: Callable[[], Mistake | None]
) -> QAction:
    """`mistake` gives the one that is in view, if there is one."""

    def offer_rules() -> None:
        if found := mistake():
            session.rule_offers_wanted.emit(found)

    return action(owner, "Make a &rule…", offer_rules, "Ctrl+M", "cancel", local=True)
