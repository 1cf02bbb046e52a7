"""The command “Make a rule”, for any panel that shows a wrong parse."""

from collections.abc import Callable

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from workbench.features.inspect.rules.mistake import Mistake
from workbench.ui.session import Session
from workbench.ui.widgets.controls import action


def make_rule_action(
    owner: QWidget, session: Session, mistake: Callable[[], Mistake | None]
) -> QAction:
    """`mistake` gives the one that is in view, if there is one."""

    def offer_rules() -> None:
        # Imported late, so that the window starts without Inspect's modules.
        from workbench.ui.inspect.make_rule import MakeRuleDialog

        if found := mistake():
            MakeRuleDialog(owner, session, found).open()

    return action(owner, "Make a &rule…", offer_rules, "Ctrl+M", "cancel", local=True)
